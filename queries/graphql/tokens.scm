(name) @identifier
(string_value) @literal
