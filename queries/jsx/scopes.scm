; A tag in lower case is HTML's, whatever is in scope.
([(jsx_opening_element name: (_) @callee @modified attribute: (_)* @attribute)
  (jsx_self_closing_element name: (_) @callee @modified attribute: (_)* @attribute)] @call
  (#set! is tag))
((jsx_closing_element name: (_) @modified) @pattern (#set! is tag))
(jsx_attribute . (property_identifier) @key (jsx_expression (_) @keyed)?) @entry
(jsx_expression (spread_element) @of) @same
(jsx_namespace_name) @skip
