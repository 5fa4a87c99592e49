((element (start_tag (tag_name) @tag)) @string (#any-of? @tag "pre" "textarea"))
[(quoted_attribute_value) (raw_text)] @literal
(text) @text
