[(identifier) (implicit_parameter)] @identifier
[(verbatim_string_literal) (raw_string_literal) (interpolated_string_expression)] @string
[(string_literal) (character_literal)] @literal
; The grammar reads only the first branch of an `#if`.
(preproc_else) @code
