(comment) @comment
(function_definition) @local

((binary_operator
  lhs: [(identifier) (string)] @title
  operator: ["<-" "=" "<<-"]
  rhs: (function_definition body: (_) @body)) @function)
(binary_operator lhs: [(identifier) (string)] @title @signature operator: ["<-" "="] @open) @variable
((argument name: (_) @title value: (function_definition body: (braced_expression) @body)) @method (#set! minor))

; Tests and S4 methods, by title.
((call
  function: (identifier) @callee
  arguments: (arguments
    . (argument value: (string) @title @signature)
    (argument value: [(braced_expression) @body (function_definition body: (_) @body)]))) @function
  (#any-of? @callee "test_that" "describe" "it" "setMethod" "setGeneric"))
[(for_statement) (while_statement)] @local
