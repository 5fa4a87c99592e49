(field_definition property: (_) @title value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @method
(field_definition property: (_) @title "="? @open) @variable
