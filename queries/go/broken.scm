((source_file
  [(short_var_declaration) (assignment_statement) (expression_statement) (return_statement) (if_statement) (for_statement)] @broken)
  (#set! message "a statement outside any function"))
