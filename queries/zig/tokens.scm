(identifier) @identifier
; Each line of a long string has its own mark, so it may move.
[(string) (multiline_string) (character)] @literal
