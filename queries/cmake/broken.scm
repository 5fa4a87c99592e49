; The grammar takes the stray end of a block for a command.
((normal_command (identifier) @broken)
  (#any-of? @broken
    "endif" "endforeach" "endfunction" "endmacro" "endwhile" "endblock"
    "ENDIF" "ENDFOREACH" "ENDFUNCTION" "ENDMACRO" "ENDWHILE" "ENDBLOCK")
  (#set! message "this has nothing to close"))
