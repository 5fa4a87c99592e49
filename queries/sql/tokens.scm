(identifier) @identifier
(literal) @string
(marginalia) @comment
