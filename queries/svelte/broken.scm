; The grammar takes the stray end of a block for an expression.
((expression (svelte_raw_text) @broken)
  (#any-of? @broken "/if" "/each" "/await" "/key" "/snippet")
  (#set! message "this has nothing to close"))
