(identifier) @identifier
(string_expression) @string
[(indented_string_expression) (path_expression) (uri_expression)] @literal
