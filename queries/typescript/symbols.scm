(ambient_declaration "global" @name (statement_block) @body) @module
(ambient_declaration) @wrapper
[(internal_module name: (_) @name body: (_)? @body) (module name: (_) @name body: (_)? @body)] @module
(abstract_class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(type_alias_declaration name: (_) @name value: (object_type) @body) @type
(type_alias_declaration name: (_) @name "=" @open) @type
(function_signature name: (_) @name) @function
[(method_signature name: (_) @title) (abstract_method_signature name: (_) @title)] @method
(public_field_definition name: (_) @title value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @method
(public_field_definition name: (_) @title "="? @open) @variable
(property_signature name: (_) @title) @field
(enum_assignment name: (_) @title "=" @open) @field
(enum_body) @names
(property_identifier) @title @member
[(type_annotation) (type_arguments) (type_parameters)] @local
