(template_element (start_tag (directive_attribute))) @plain
(template_element (start_tag (tag_name) @title) @open (end_tag) @close) @module
