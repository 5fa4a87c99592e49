[(comment) (documentation_comment) (block_comment)] @comment
(annotation) @attribute
(import_or_export) @skip
[(block) (function_expression)] @local

; Each name of `int a, b;` spans only its own part.
[(initialized_identifier_list ",") (static_final_declaration_list ",")] @plain
[(member_declaration) (top_level_variable_declaration) (initialized_identifier_list) (static_final_declaration_list)] @wrapper

[(class_declaration name: (_) @title body: (_)? @body) (mixin_declaration name: (_) @title body: (_) @body)] @class
[(extension_declaration name: (_) @title body: (_) @body) (extension_type_declaration name: (_) @title body: (_) @body)] @class
(enum_declaration name: (_) @title body: (_) @body) @enum
(enum_entry name: (_) @title) @field
(type_alias (type_identifier) @title "="? @open) @type
[(initialized_identifier name: (_) @title "="? @open) (static_final_declaration name: (_) @title "=" @open)] @variable

(function_declaration signature: (_ name: (_) @title) [(function_body (block) @body) (function_body "=>" @open)]?) @function
(method_declaration signature: (method_signature . (_) @name (initializers)? @omit) [(function_body (block) @body) (function_body "=>" @open)]?) @method
(declaration
  [(function_signature) (getter_signature) (setter_signature) (operator_signature) (constructor_signature)
   (constant_constructor_signature) (factory_constructor_signature) (redirecting_factory_constructor_signature)] @name) @method
(declaration) @wrapper

; Tests, by title.
((expression_statement
  (call_expression
    function: (identifier) @callee
    arguments: (arguments . (string_literal) @title @signature (function_expression body: (_ (block) @body))))) @function
  (#any-of? @callee "test" "testWidgets" "group"))

[(function_signature name: (_) @inner) (getter_signature name: (_) @inner) (setter_signature name: (_) @inner)]
(operator_signature operator: _ @inner)
; `Shape.empty` is `empty` in `Shape`.
[(constructor_signature name: (identifier) name: (identifier) @inner) (constructor_signature name: (_) @inner)]
[(constant_constructor_signature name: (identifier) name: (identifier) @inner) (constant_constructor_signature name: (_) @inner)]
[(factory_constructor_signature name: (identifier) name: (identifier) @inner) (factory_constructor_signature name: (_) @inner)]
[(redirecting_factory_constructor_signature name: (identifier) . name: (identifier) @inner)
 (redirecting_factory_constructor_signature name: (_) @inner)]
