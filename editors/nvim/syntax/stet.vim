" Edit scripts and stet's replies.
if exists('b:current_syntax')
  finish
endif

syntax match stetSection /^@@@ .*/
syntax match stetDirective /^@@ .*/
syntax match stetLineNumber /^\d\+\ze\t/

highlight default link stetSection Title
highlight default link stetDirective Statement
highlight default link stetLineNumber LineNr

let b:current_syntax = 'stet'
