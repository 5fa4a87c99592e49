[(jsx_text) (html_character_reference)] @text
