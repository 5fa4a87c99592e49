[(line_comment) (block_comment)] @comment
[(marker_annotation) (annotation)] @attribute
(import_declaration) @skip

; Each name of `int a, b;` spans only its own part.
[(field_declaration ",") (constant_declaration ",")] @plain
[(field_declaration) (constant_declaration)] @wrapper
[(block) (lambda_expression) (local_variable_declaration)] @local

[(class_declaration name: (_) @name body: (_) @body) (record_declaration name: (_) @name body: (_) @body)] @class
[(interface_declaration name: (_) @name body: (_) @body) (annotation_type_declaration name: (_) @name body: (_) @body)] @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(method_declaration name: (_) @name body: (_)? @body) @method
[(constructor_declaration name: (_) @name body: (_) @body) (compact_constructor_declaration name: (_) @name body: (_) @body)] @method
(annotation_type_element_declaration name: (_) @name) @method
(enum_constant name: (_) @name body: (_)? @body) @field
(variable_declarator name: (_) @name "="? @open) @variable
