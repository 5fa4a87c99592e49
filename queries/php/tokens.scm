[(name) (variable_name)] @identifier
[(string) (encapsed_string) (heredoc) (nowdoc)] @string
