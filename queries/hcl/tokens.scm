(identifier) @identifier
; References spell the labels of a block without quotes.
(block (string_lit (template_literal) @identifier)*)
[(string_lit) (quoted_template)] @literal
(heredoc_template) @string
