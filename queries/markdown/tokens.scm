(document) @text
