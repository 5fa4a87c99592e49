(comment) @comment
(script_block_expression) @local

(function_statement (function_name) @title "{" @open "}" @close) @function
(class_statement (simple_name) @title "{" @open "}" @close) @class
(enum_statement (simple_name) @title "{" @open "}" @close) @enum
(class_method_definition (simple_name) @title "{" @open "}" @close) @method
(class_property_definition (variable) @title "="? @open) @field
(enum_member (simple_name) @title "="? @open) @field
(assignment_expression (left_assignment_expression) @title (assignement_operator "=" @open)) @variable

; Pester's tests, by title.
((command
  (command_name) @callee
  (command_elements
    (array_literal_expression (unary_expression (string_literal) @title @signature))
    (array_literal_expression (unary_expression (script_block_expression "{" @open "}" @close))))) @function
  (#any-of? @callee "Describe" "Context" "It"))
