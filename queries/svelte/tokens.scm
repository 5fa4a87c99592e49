(tag_name) @component
(snippet_name) @identifier
(svelte_raw_text) @literal
; Directives that name a function.
((attribute_name) @marked (#starts-with? @marked "use:"))
((attribute_name) @marked (#starts-with? @marked "transition:"))
((attribute_name) @marked (#starts-with? @marked "in:"))
((attribute_name) @marked (#starts-with? @marked "out:"))
((attribute_name) @marked (#starts-with? @marked "animate:"))
