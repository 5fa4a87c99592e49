[(comment) (block_comment)] @comment
(annotation) @attribute
[(import_declaration) (class_parameters)] @skip
[(block) (lambda_expression) (case_block)] @local

(class_definition name: (_) @title [(template_body "{" @open "}" @close) (template_body ":" @open)]? (end_marker)? @close) @class
; A companion leaves the name to its class.
((object_definition name: (_) @title [(template_body "{" @open "}" @close) (template_body ":" @open)]? (end_marker)? @close) @class
  (#set! extends))
(trait_definition name: (_) @title [(template_body "{" @open "}" @close) (template_body ":" @open)]? (end_marker)? @close) @interface
(package_object name: (_) @title [(template_body "{" @open "}" @close) (template_body ":" @open)]? (end_marker)? @close) @module
(enum_definition name: (_) @title [(enum_body "{" @open "}" @close) (enum_body ":" @open)] (end_marker)? @close) @enum
(function_definition name: (_) @title body: (block) @body) @function
[(function_definition name: (_) @title "="? @open (end_marker)? @close) (function_declaration name: (_) @title)] @function
[(val_definition pattern: (identifier) @title "=" @open) (var_definition pattern: (identifier) @title "=" @open)
 (given_definition name: (_) @title "="? @open)] @variable
[(val_declaration ",") (var_declaration ",") (enum_case_definitions ",")] @plain
[(val_declaration name: (_) @title) (var_declaration name: (_) @title)] @field
(enum_case_definitions) @wrapper
[(simple_enum_case name: (_) @title) (full_enum_case name: (_) @title)] @field
(type_definition name: (_) @title "="? @open) @type

; Tests, by title.
((call_expression
  function: (call_expression function: (identifier) @callee arguments: (arguments . (string) @title @signature))
  arguments: (block) @body) @function
  (#any-of? @callee "test" "it" "describe" "property"))
