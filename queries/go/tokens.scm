[(identifier) (type_identifier) (field_identifier) (package_identifier) (label_name)] @identifier
(raw_string_literal) @string
[(interpreted_string_literal) (rune_literal)] @literal
