((program [(expression_statement) (return_statement) (if_statement) (for_statement) (enhanced_for_statement)] @broken)
  (#set! message "a statement outside any method"))
