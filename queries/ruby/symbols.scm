(comment) @comment
(heredoc_body) @trailer
; Sorbet's signatures.
((call . method: (identifier) @callee . block: (_)) @attribute (#any-of? @callee "sig"))
; `private def name … end`
[(call . method: (identifier) arguments: (argument_list . [(method) (singleton_method)] .))
 (argument_list . [(method) (singleton_method)] .)] @wrapper

(module name: (_) @name @open "end" @close) @module
(class name: (_) @name @open superclass: (_)? @open . ";"? @open "end" @close) @class
[(method name: (_) @title @open parameters: (_)? @open . ";"? @open ["end" @close "=" @open])
 (singleton_method name: (_) @title @open parameters: (_)? @open . ";"? @open ["end" @close "=" @open])] @function
(assignment left: [(constant) (scope_resolution)] @name "=" @open) @variable

; Tests and tasks, by title.
((call
  method: (identifier) @callee
  arguments: (argument_list . [(string) (constant) (scope_resolution) (simple_symbol)] @title @signature)
  block: [(do_block "do" @open parameters: (_)? @open "end" @close) (block "{" @open parameters: (_)? @open "}" @close)]) @function
  (#any-of? @callee "describe" "context" "it" "specify" "test" "feature" "scenario" "shared_examples" "task" "namespace"))
