(identifier) @identifier
; The grammar reads `$name` as plain text.
[(string_literal) (multiline_string_literal)] @expands @string
(character_literal) @literal
