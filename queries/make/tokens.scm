[(variable_assignment name: (_) @identifier) (shell_assignment name: (_) @identifier) (define_directive name: (_) @identifier)]
[(ifdef_directive variable: (_) @identifier) (ifndef_directive variable: (_) @identifier) (export_directive (list (word)* @identifier))]
[(targets (word)* @identifier) (prerequisites (word)* @identifier)]
(makefile) @expands
(raw_text) @string
