(identifier) @identifier
; A string that is a whole statement is a docstring or a comment.
(expression_statement . (string) .) @docstring
(string) @string
