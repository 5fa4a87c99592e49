[(identifier) (type_identifier) (identifier_dollar_escaped)] @identifier
[(string_literal_single_quotes) (string_literal_double_quotes) (string_literal_single_quotes_multiple)
 (raw_string_literal_single_quotes) (raw_string_literal_double_quotes) (raw_string_literal_single_quotes_multiple)
 (raw_string_literal_double_quotes_multiple) (string_literal_double_quotes_multiple)] @string
