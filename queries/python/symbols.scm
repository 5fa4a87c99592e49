(comment) @comment
(decorator) @attribute
(decorated_definition) @wrapper
[(string) (assignment left: (attribute)) (assignment right: (assignment))] @skip

(class_definition name: (_) @name ":" @open) @class
(function_definition name: (_) @name ":" @open) @function
(type_alias_statement left: (_) @name "=" @open) @type
(assignment left: (identifier) @name "="? @open) @variable

[(type . (_) @inner) (generic_type . (_) @inner)]
