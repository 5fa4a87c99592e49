(comment) @comment
(command) @skip
; Each name of `export A=1 B=2` spans only its own part.
(declaration_command (variable_assignment) (variable_assignment)) @plain
(declaration_command) @wrapper
[(list) (do_group) (c_style_for_statement) (case_statement)] @local

(function_definition name: (_) @title body: (_) @body) @function
(variable_assignment name: (variable_name) @name value: (array) @body) @variable
(variable_assignment name: (variable_name) @name "=" @open) @variable
