[(comment) (multiline_comment)] @comment
(attribute) @attribute
(import_declaration) @skip
[(lambda_literal) (computed_property) (willset_didset_block)] @local

((class_declaration "extension" name: (_) @name body: (_) @body) @class (#set! extends))
(class_declaration "struct" name: (_) @title body: (_) @body) @struct
(class_declaration "enum" name: (_) @title body: (_) @body) @enum
(class_declaration name: (_) @title body: (_) @body) @class
(protocol_declaration name: (_) @title body: (_) @body) @interface
[(function_declaration name: _ @title body: (_)? @body) (protocol_function_declaration name: _ @title)] @function
[(init_declaration "init" @title body: (_)? @body) (deinit_declaration "deinit" @title body: (_) @body)] @method
(subscript_declaration "subscript" @title (computed_property)? @body) @method
[(typealias_declaration name: (_) @title "=" @open) (associatedtype_declaration name: (_) @title)] @type

; `case a, b` has no part that is only `a`.
[(property_declaration ",") (enum_entry ",")] @plain
(property_declaration name: (pattern bound_identifier: (_) @title) [(computed_property) @body "=" @open]?) @variable
(protocol_property_declaration name: (pattern bound_identifier: (_) @title)) @field
(enum_entry name: (_) @title "="? @open) @field

(user_type (type_identifier)* @inner)
