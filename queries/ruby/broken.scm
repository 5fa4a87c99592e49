; The grammar takes a stray `end` for a name.
([(program (identifier) @broken) (body_statement (identifier) @broken)]
  (#any-of? @broken "end" "else" "ensure" "rescue")
  (#set! message "this keyword has nothing to close"))
