((identifier) @exports (#any-of? @exports "exports"))

((class_declaration name: (_) @define (class_heritage (_) @base)?) @class (#set! kind type))
(class (class_heritage (_) @base)?) @class
; What `[Symbol.iterator]()` returns goes to the language.
((method_definition name: (computed_property_name (member_expression object: (_) @symbol) @returns) @define body: (_) @body) @function
  (#any-of? @symbol "Symbol") (#set! kind function))
((method_definition "get" name: (_) @define body: (_) @body) @function (#set! kind function) (#set! is getter))
((method_definition "set" name: (_) @define body: (_) @body) @function (#set! kind function) (#set! is setter))
((method_definition name: (_) @define body: (_) @body) @function (#set! kind function))
((field_definition property: (_) @define value: (_)? @value) @pattern (#set! kind field))
([(function_declaration name: (_) @define body: (_) @body) (generator_function_declaration name: (_) @define body: (_) @body)] @function
  (#set! kind function) (#set! is unbound))
([(function_expression name: (_)? @local body: (_) @body) (generator_function name: (_)? @local body: (_) @body)] @function (#set! is unbound))
(arrow_function parameter: (_)? @local body: (_) @body) @function
((formal_parameters (_)* @define) @pattern (#set! kind parameter))
((variable_declarator name: (_) @define value: (call_expression function: (identifier) @function_name) @value) @pattern
  (#any-of? @function_name "require") (#set! kind import))
((variable_declarator name: (_) @define value: (_)? @value) @pattern (#set! is unset))
((assignment_expression left: (member_expression object: (this) property: (_) @define) right: (_) @value) @pattern
  (#set! kind field) (#set! is instance))
((assignment_expression
  left: (member_expression object: (_) @object property: (_) @define)
  right: [(function_expression) (arrow_function)] @value) @pattern
  (#any-of? @object "exports" "module.exports") (#set! kind function) (#set! is "export top"))
(assignment_expression left: (identifier) @assign right: (_) @value) @pattern

; A callback gets an element.
((call_expression
  function: (member_expression object: (_) @each @container property: (_) @method) @callee
  arguments: (arguments . [(arrow_function parameter: (_) @given) (arrow_function parameters: (formal_parameters . (identifier) @given))])) @call
  (#any-of? @method "map" "flatMap" "forEach" "some" "every" "findIndex" "then"))
((call_expression
  function: (member_expression object: (_) @each @container property: (_) @method) @callee
  arguments: (arguments . [(arrow_function parameter: (_) @given) (arrow_function parameters: (formal_parameters . (identifier) @given))])) @call
  (#any-of? @method "filter") (#set! gives same))
((call_expression
  function: (member_expression object: (_) @each @container property: (_) @method) @callee
  arguments: (arguments . [(arrow_function parameter: (_) @given) (arrow_function parameters: (formal_parameters . (identifier) @given))])) @call
  (#any-of? @method "find") (#set! gives element))
