(comment) @comment
(template_expr) @skip

(block . (identifier) @name . [(string_lit) (identifier)]? @name . (string_lit)? @name (block_start) @open (block_end) @close) @key
(attribute (identifier) @title (expression . (collection_value [(object (object_start) @open (object_end) @close) (tuple (tuple_start) @open (tuple_end) @close)]) .)) @key
(attribute (identifier) @title "=" @open) @key
(object_elem key: (_) @title ["=" ":"] @open) @key
[(tuple) (function_call) (for_expr) (conditional)] @skip
