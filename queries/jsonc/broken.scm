((document (_) (_) @broken) (#set! message "a second value after the first has ended"))
