(comment) @comment

; A stage, by its name or else by its image.
([(from_instruction as: (_) @title) (from_instruction (image_spec name: (_) @title))] @open @module (#set! level 1))
[(arg_instruction (arg_pair) (arg_pair)) (env_instruction (env_pair) (env_pair))] @plain
[(arg_instruction) (env_instruction)] @wrapper
[(arg_pair name: (_) @title "="? @open) (env_pair name: (_) @title "="? @open)] @variable
