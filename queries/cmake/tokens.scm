[(identifier) (variable) (unquoted_argument)] @identifier
[(quoted_argument) (bracket_argument)] @string
