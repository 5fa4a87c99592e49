((jsx_element open_tag: (jsx_opening_element name: (_) @opened) close_tag: (jsx_closing_element name: (_) @broken))
  (#not-eq? @opened @broken)
  (#set! message "this tag closes another one than is open"))
