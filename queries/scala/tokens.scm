[(identifier) (type_identifier) (operator_identifier)] @identifier
(end_marker) @marked
[(string) (interpolated_string_expression)] @string
(character_literal) @literal
