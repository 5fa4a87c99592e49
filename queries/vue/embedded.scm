([(interpolation (raw_text) @expression)
  (dynamic_directive_value (dynamic_directive_inner_value) @expression)
  (directive_attribute [(attribute_value) @expression (quoted_attribute_value (attribute_value) @expression)])]
  (#set! language typescript))
; `ref="name"` fills the variable of that name.
((attribute (attribute_name) @key [(attribute_value) @expression (quoted_attribute_value (attribute_value) @expression)])
  (#any-of? @key "ref") (#set! language typescript))
