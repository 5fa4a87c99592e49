(string) @string
(quoted_key) @literal
