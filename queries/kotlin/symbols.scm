[(line_comment) (block_comment)] @comment
(annotation) @attribute
[(import) (class_parameters)] @skip
[(block) (lambda_literal)] @local

(class_declaration "interface" name: (_) @title (class_body)? @body) @interface
(class_declaration name: (_) @title (enum_class_body) @body) @enum
[(class_declaration name: (_) @title (class_body)? @body) (object_declaration name: (_) @title (class_body)? @body)] @class
[(companion_object name: (_) @title (class_body)? @body) (companion_object "companion" @title (class_body)? @body)] @class
(function_declaration name: (_) @title [(function_body "=" @open) (function_body (block) @body)]?) @function
[(secondary_constructor "constructor" @title (block)? @body) (anonymous_initializer "init" @title (block) @body)] @method
(property_declaration (variable_declaration (identifier) @title) "="? @open) @variable
(enum_entry (identifier) @title (class_body)? @body) @field
(type_alias type: (_) @title "=" @open) @type
