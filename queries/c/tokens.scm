[(identifier) (type_identifier) (field_identifier) (statement_identifier) (primitive_type)] @identifier
(preproc_arg) @code
(string_literal) @string
[(char_literal) (system_lib_string)] @literal
