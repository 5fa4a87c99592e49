[(identifier) (property_identifier) (statement_identifier)] @identifier
(private_property_identifier) @marked
[(shorthand_property_identifier) (shorthand_property_identifier_pattern)] @identifier
[(template_string) (string)] @string
(regex) @literal
