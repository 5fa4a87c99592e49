[(identifier) (constant) (instance_variable) (class_variable) (global_variable) (simple_symbol) (hash_key_symbol)] @identifier
[(string) (heredoc_body) (regex) (subshell)] @string
