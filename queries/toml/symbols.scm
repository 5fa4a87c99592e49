(comment) @comment

[(table "[" . (_) @name "]" @open) (table_array_element "[[" . (_) @name "]]" @open)] @key
(pair . (_) @name [(array) (inline_table)] @body) @key
(pair . (_) @name "=" @open) @key
(array) @list
(inline_table) @body @element
