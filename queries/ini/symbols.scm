(comment) @comment

(section (section_name (text) @title "]" @open)) @key
(setting (setting_name) @title "=" @open) @key
