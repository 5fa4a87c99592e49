[(function_name) (command_name) (simple_name) (type_identifier)] @identifier
[(variable) (braced_variable)] @marked
(string_literal) @string
