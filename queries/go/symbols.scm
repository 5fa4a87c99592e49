((comment) @attribute (#starts-with? @attribute "//go:"))
(comment) @comment
(import_declaration) @skip

; A name in a group spans only its own part.
[(type_declaration "(") (const_declaration "(")] @plain
[(type_declaration) (const_declaration) (var_declaration)] @wrapper
[(const_spec ",") (var_spec ",") (field_declaration ",")] @plain

(function_declaration name: (_) @name body: (_)? @body) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @name)) name: (_) @name body: (_)? @body) @method
(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @struct
(type_spec name: (_) @name type: (interface_type "{" @open "}" @close)) @interface
[(type_spec name: (_) @name) (type_alias name: (_) @name "=" @open)] @type
(method_elem name: (_) @name) @method
(field_declaration name: (_) @name) @field
(const_spec name: (_) @name "="? @open) @constant
(var_spec name: (_) @name "="? @open) @variable
[(func_literal) (literal_value)] @local

[(pointer_type (_) @inner) (generic_type type: (_) @inner)]
