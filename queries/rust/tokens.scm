[(identifier) (type_identifier) (field_identifier) (shorthand_field_identifier) (metavariable)] @identifier @marked
[(string_literal) (raw_string_literal)] @string @format
