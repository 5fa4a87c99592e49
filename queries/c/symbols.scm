(comment) @comment
[(attribute_declaration) (attribute_specifier)] @attribute
[(parameter_list) (initializer_list)] @local

(preproc_function_def name: (_) @name parameters: (_) @open) @function
(preproc_def name: (_) @name @open value: (_)) @constant
(function_definition declarator: (_) @name body: (_) @body) @function

(type_definition type: [(struct_specifier body: (_) @body) (union_specifier body: (_) @body)] declarator: (_) @name) @struct
(type_definition type: (enum_specifier body: (_) @body) declarator: (_) @name) @enum
(type_definition declarator: (_) @name) @type
[(struct_specifier name: (_) @name body: (_) @body) (union_specifier name: (_) @name body: (_) @body)] @struct
(enum_specifier name: (_) @name body: (_) @body) @enum
(enumerator name: (_) @name "="? @open) @field

; `int a, b;` has no part that is only `a`.
[(declaration ",") (field_declaration ",")] @plain
; A prototype leaves its name to the definition. `int (*f)(void)` is not one.
(declaration
  declarator: [
    (function_declarator declarator: (identifier))
    (pointer_declarator declarator: [(function_declarator) (pointer_declarator declarator: (function_declarator))])] @name) @prototype
(declaration declarator: (init_declarator declarator: (_) @name value: (initializer_list) @body)) @variable
(declaration declarator: (init_declarator declarator: (_) @name "=" @open)) @variable
(declaration declarator: (_) @name) @variable
(field_declaration declarator: (_) @name) @field

[(function_declarator declarator: (_) @inner) (pointer_declarator declarator: (_) @inner) (array_declarator declarator: (_) @inner)]
[(parenthesized_declarator (_) @inner .) (attributed_declarator . (_) @inner) (init_declarator declarator: (_) @inner)]
