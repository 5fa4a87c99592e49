(comment) @comment
[(string_expression) (indented_string_expression)] @skip

(binding attrpath: (_) @name expression: [(attrset_expression "{" @open "}" @close) (rec_attrset_expression "{" @open "}" @close) (list_expression) @body]) @key
(binding attrpath: (_) @name "=" @open expression: (function_expression)) @function
(binding attrpath: (_) @name "=" @open) @key
