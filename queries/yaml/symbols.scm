(comment) @comment

(block_mapping_pair key: (_) @title value: (block_node (block_scalar ["|" ">"] @open))) @key
(block_mapping_pair key: (_) @title ":" @open) @key
(flow_pair key: (_) @title ":" @open) @key
(block_sequence) @list
(block_sequence_item "-" @open (block_node (block_mapping))) @element
