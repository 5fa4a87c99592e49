(comment) @comment

[(script_element (start_tag (tag_name) @title) @open (end_tag) @close)
 (style_element (start_tag (tag_name) @title) @open (end_tag) @close)] @module
((element (start_tag (attribute (attribute_name) @which [(attribute_value) @title (quoted_attribute_value (attribute_value) @title)])) @open (end_tag)? @close) @key
  (#any-of? @which "id"))
((element (self_closing_tag (attribute (attribute_name) @which [(attribute_value) @title (quoted_attribute_value (attribute_value) @title)]))) @key
  (#any-of? @which "id"))
((element (start_tag (tag_name) @title) @open (end_tag) @close) @module
  (#any-of? @title "head" "body" "header" "nav" "main" "footer" "form" "section" "article" "aside" "dialog" "table"))
