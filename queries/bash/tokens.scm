[(variable_name) @identifier (function_definition name: (word) @identifier) (command_name (word) @identifier)]
; Commands whose arguments are names.
((command name: (command_name) @command argument: (word)* @identifier)
  (#any-of? @command "read" "mapfile" "readarray" "getopts" "trap" "complete" "type"))
(unset_command (word)* @identifier)
; A bare word in arithmetic is a variable.
[(binary_expression left: (word)? @identifier right: (word)? @identifier) (postfix_expression (word) @identifier)]
[(string) (raw_string) (ansi_c_string) (heredoc_redirect)] @string
