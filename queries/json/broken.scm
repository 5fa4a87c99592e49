((comment) @broken (#set! message "JSON has no comments"))
