[(identifier) (property_identifier) (private_property_identifier) (statement_identifier)] @identifier
[(shorthand_property_identifier) (shorthand_property_identifier_pattern)] @identifier
[(template_string) (string)] @string
