(setting_value) @text
