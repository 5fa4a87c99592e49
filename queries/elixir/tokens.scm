(identifier) @identifier
(alias) @words
[(atom) (keyword)] @marked
[(string) (charlist) (sigil) (quoted_atom)] @string
(char) @literal
