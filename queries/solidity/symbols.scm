(comment) @comment
(import_directive) @skip

[(contract_declaration name: (_) @name body: (_) @body) (library_declaration name: (_) @name body: (_) @body)] @class
(interface_declaration name: (_) @name body: (_) @body) @interface
(struct_declaration name: (_) @name body: (_) @body) @struct
(enum_declaration name: (_) @name body: (_) @body) @enum
[(function_definition name: (_) @name body: (_)? @body) (modifier_definition name: (_) @name body: (_)? @body)] @function
[(constructor_definition "constructor" @name body: (_) @body)
 (fallback_receive_definition ["fallback" "receive"] @name body: (_)? @body)] @method
[(event_definition name: (_) @name) (error_declaration name: (_) @name) (user_defined_type_definition name: (_) @name)] @type
[(state_variable_declaration name: (_) @name "="? @open) (constant_variable_declaration name: (_) @name "=" @open)] @variable
[(struct_member name: (_) @name) (enum_value) @name] @field
