[(identifier) (type_identifier)] @identifier
(string_literal) @string
(character_literal) @literal
