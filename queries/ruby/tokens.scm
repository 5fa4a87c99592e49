[(identifier) (constant) (global_variable) (hash_key_symbol)] @identifier
[(instance_variable) (class_variable) (simple_symbol)] @marked
[(string) (heredoc_body) (regex) (subshell)] @string
[(character) (string_array) (symbol_array) (delimited_symbol)] @literal
