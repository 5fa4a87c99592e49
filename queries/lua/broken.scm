; The grammar takes a stray `end` for a name.
((identifier) @broken (#any-of? @broken "end") (#set! message "this keyword has nothing to close"))
