((source_file
  [(let_declaration)
   (expression_statement
     [(call_expression) (assignment_expression) (return_expression) (if_expression) (for_expression) (match_expression)])] @broken)
  (#set! message "a statement outside any function"))
((declaration_list (let_declaration) @broken) (#set! message "a statement outside any function"))
