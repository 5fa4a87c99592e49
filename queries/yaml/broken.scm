((block_mapping_pair key: (_) @merge) (#any-of? @merge "<<"))
[(block_mapping_pair key: (_) @unique) (flow_pair key: (_) @unique)]
