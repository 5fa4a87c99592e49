[(variable) @identifier (arg_pair name: (_) @identifier) (env_pair name: (_) @identifier) (image_alias) @identifier (image_name) @identifier]
((param) @marked (#starts-with? @marked "--from="))
[(shell_command) (path)] @expands
[(double_quoted_string) (json_string)] @expands @literal
(single_quoted_string) @literal
(heredoc_block) @expands @string
