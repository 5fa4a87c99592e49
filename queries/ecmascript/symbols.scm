; What JavaScript and TypeScript share.
(comment) @comment
(decorator) @attribute
(import_statement) @skip

(export_statement "default" @name value: [(function_expression body: (_) @body) (arrow_function body: (_) @body)]) @function
(export_statement "default" @name value: (class body: (_) @body)) @class
(export_statement "default" @name value: [(object) @body (call_expression arguments: (arguments . (object) @body .))]) @variable
; Each name of `let a, b` spans only its own part.
[(lexical_declaration ",") (variable_declaration ",")] @plain
[(export_statement) (lexical_declaration) (variable_declaration)] @wrapper
(for_statement) @local

(class_declaration name: (_) @name body: (_) @body) @class
[(function_declaration name: (_) @name body: (_) @body) (generator_function_declaration name: (_) @name body: (_) @body)] @function
(method_definition name: (_) @title body: (_) @body) @method

(variable_declarator
  name: (identifier) @name
  value: [
    (arrow_function body: (_) @body)
    (function_expression body: (_) @body)
    (generator_function body: (_) @body)]) @function
; A function inside a wrapper, such as `memo(() => …)` or `useCallback(() => …, [])`.
((variable_declarator
  name: (identifier) @name
  value: (call_expression
    function: [(identifier) @wrap (member_expression property: (_) @wrap)]
    arguments: (arguments . [(arrow_function body: (_) @body) (function_expression body: (_) @body)]))) @function
  (#any-of? @wrap "memo" "forwardRef" "useCallback" "observer" "debounce" "throttle" "cache"))
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @class
(variable_declarator name: (identifier) @name value: [(object) (array)] @body) @variable
((variable_declarator value: (call_expression function: (identifier) @callee)) @skip (#any-of? @callee "require"))
(variable_declarator name: (identifier) @name "="? @open) @variable

((expression_statement
  (assignment_expression
    left: [(identifier) (member_expression)] @name
    right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)])) @function
  (#set! minor))
(expression_statement (assignment_expression left: (member_expression) @name right: (class body: (_) @body))) @class
(expression_statement (assignment_expression left: (member_expression) @name right: (object) @body)) @variable

; Tests, by title: `it("…")`, `it.only("…")`, `it.each(…)("…")`.
((expression_statement
  (call_expression
    function: [
      (identifier) @callee
      (member_expression object: (identifier) @callee)
      (call_expression function: (member_expression object: (identifier) @callee))]
    arguments: (arguments
      . [(string) (template_string)] @title @signature
      [(arrow_function body: (_) @body) (function_expression body: (_) @body)]))) @function
  (#any-of? @callee "describe" "it" "test" "suite" "context" "specify" "bench" "Deno"))

((pair key: (_) @title value: [(arrow_function body: (statement_block) @body) (function_expression body: (_) @body)]) @method
  (#set! minor))
(pair key: (_) @title value: [(object) (array)] @body) @field
(pair key: (_) @title ":" @open) @field

[(arrow_function) (function_expression) (generator_function) (class_static_block) (array)] @local
