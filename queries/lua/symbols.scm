(comment) @comment
(variable_declaration) @wrapper

(function_declaration name: (_) @name parameters: (_) @open "end" @close) @function
(assignment_statement
  (variable_list . name: [(identifier) (dot_index_expression)] @name .)
  (expression_list . value: (function_definition parameters: (_) @open "end" @close) .)) @function
((assignment_statement (expression_list . value: (function_call name: (identifier) @callee) .)) @skip (#any-of? @callee "require"))
(assignment_statement
  (variable_list . name: [(identifier) (dot_index_expression)] @name .)
  (expression_list . value: (table_constructor) @body .)) @variable
(assignment_statement (variable_list . name: [(identifier) (dot_index_expression)] @name .) "=" @open) @variable

(field name: [(identifier) (string)] @title value: (function_definition parameters: (_) @open "end" @close)) @function
(field name: [(identifier) (string)] @title value: (table_constructor) @body) @field
(field name: [(identifier) (string)] @title "=" @open) @field

; Tests, by title.
((function_call
  name: (identifier) @callee
  arguments: (arguments . (string) @title @signature (function_definition parameters: (_) @open "end" @close))) @function
  (#any-of? @callee "describe" "it" "test" "context"))

[(function_definition) (for_statement) (while_statement)] @local
