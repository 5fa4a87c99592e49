(comment) @comment
(string) @skip

(pair key: (_) @title value: (_) @body) @key
(array) @list
(object) @body @element
