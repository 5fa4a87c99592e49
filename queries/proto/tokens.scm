(identifier) @identifier
(string) @literal
