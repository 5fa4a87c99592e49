; The grammar takes a stray `end` for a name.
([(source (identifier) @broken) (do_block (identifier) @broken) (body (identifier) @broken) (else_block (identifier) @broken)
  (call target: (identifier) @broken) (arguments (identifier) @broken) (list (identifier) @broken)]
  (#any-of? @broken "end")
  (#set! message "this keyword has nothing to close"))
