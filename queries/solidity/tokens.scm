[(identifier) (enum_value)] @identifier
[(string) (hex_string_literal) (unicode_string_literal)] @literal
