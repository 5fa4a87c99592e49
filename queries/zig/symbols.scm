(comment) @comment
(block) @local
((variable_declaration (builtin_function (builtin_identifier) @callee)) @skip (#any-of? @callee "@import"))

(function_declaration name: (_) @title body: (_)? @body) @function
(test_declaration [(string) (identifier)] @title (block) @body) @function
(variable_declaration
  (identifier) @title
  [(struct_declaration "{" @open "}" @close) (union_declaration "{" @open "}" @close) (opaque_declaration "{" @open "}" @close)]) @struct
(variable_declaration (identifier) @title [(enum_declaration "{" @open "}" @close) (error_set_declaration "{" @open "}" @close)]) @enum
(variable_declaration ["const" "var"] . (identifier) @title "="? @open) @variable
(container_field name: (_) @title "="? @open) @field
