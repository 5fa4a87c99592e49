(comment) @comment
(attribute_list) @attribute
(namespace_use_declaration) @skip

; Each name of `const A = 1, B = 2;` spans only its own part.
[(const_declaration ",") (property_declaration ",")] @plain
[(const_declaration) (property_declaration)] @wrapper
[(anonymous_function) (arrow_function)] @local

(namespace_definition name: (_) @title body: (_)? @body) @module
[(class_declaration name: (_) @name body: (_) @body) (trait_declaration name: (_) @name body: (_) @body)] @class
(interface_declaration name: (_) @name body: (_) @body) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(function_definition name: (_) @name body: (_) @body) @function
(method_declaration name: (_) @name body: (_)? @body) @method
(const_element . (name) @name "=" @open) @variable
(property_element name: (variable_name (name) @name) "="? @open) @variable
(enum_case name: (_) @name "="? @open) @field

; Pest's tests, by title.
((expression_statement
  (function_call_expression
    function: (name) @callee
    arguments: (arguments
      . (argument [(string) (encapsed_string)] @title @signature)
      (argument (anonymous_function body: (_) @body))))) @function
  (#any-of? @callee "describe" "it" "test"))
