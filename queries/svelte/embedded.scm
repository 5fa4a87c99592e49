((svelte_raw_text) @expression (#set! language typescript))
; A value with an expression in it is read by that.
(attribute (quoted_attribute_value (attribute_value (expression))))
