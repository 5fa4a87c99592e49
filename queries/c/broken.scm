; Macros excuse most errors, but not these.
((expression_statement [(assignment_expression left: (identifier)) (update_expression)] (MISSING ";") @broken) (#set! message "missing `;`"))
([(return_statement (MISSING ";") @broken) (break_statement (MISSING ";") @broken)] (#set! message "missing `;`"))
((declaration type: (primitive_type) declarator: (init_declarator value: (number_literal)) (MISSING ";") @broken) (#set! message "missing `;`"))
