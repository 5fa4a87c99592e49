; The grammar takes a stray closing word for a command. The count of brackets has the last say.
((command_name (word) @broken)
  (#any-of? @broken "}" "fi" "done" "esac" "then" "else" "elif" "do")
  (#set! message "this keyword has nothing to close"))
