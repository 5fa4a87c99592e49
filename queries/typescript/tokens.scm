(type_identifier) @identifier
(template_literal_type) @literal
