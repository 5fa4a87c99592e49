[(name) (variable_name)] @identifier
[(string) (encapsed_string) (heredoc) (nowdoc)] @string
(shell_command_expression) @string
(text) @text
