[(line_comment) (bracket_comment)] @comment

[(function_def (function_command (argument_list . (argument) @title)) @open (endfunction_command) @close)
 (macro_def (macro_command (argument_list . (argument) @title)) @open (endmacro_command) @close)] @function
((normal_command (identifier) @command (argument_list . (argument) @title @open) ")" @close) @variable
  (#any-of? @command "set" "SET" "option" "OPTION"))
((normal_command (identifier) @command (argument_list . (argument) @title @open) ")" @close) @type
  (#any-of? @command "add_executable" "add_library" "add_custom_target" "ADD_EXECUTABLE" "ADD_LIBRARY"))
[(foreach_loop) (while_loop)] @local
