[(line_comment inner: (_)) (block_comment inner: (_))] @header
[(line_comment outer: (_)) (block_comment outer: (_))] @doc
[(line_comment) (block_comment)] @comment
(attribute_item) @attribute
[(token_tree) (use_declaration)] @skip
(block) @local

(mod_item name: (_) @name body: (_)? @body) @module
(struct_item name: (_) @name body: (_)? @body) @struct
(union_item name: (_) @name body: (_) @body) @struct
(enum_item name: (_) @name body: (_) @body) @enum
(trait_item name: (_) @name body: (_) @body) @interface
((impl_item type_parameters: (_)? @omit type: (_) @name (where_clause)? @omit body: (_)? @body) @class (#set! extends))
(function_item name: (_) @name (where_clause)? @omit body: (_) @body) @function
(function_signature_item name: (_) @name (where_clause)? @omit) @function
(macro_definition name: (_) @name . ["{" "(" "["] @open ["}" ")" "]"] @close) @function
(type_item name: (_) @name "=" @open) @type
(associated_type name: (_) @name) @type
(const_item name: (_) @name "="? @open) @constant
(static_item name: (_) @name "="? @open) @constant
(field_declaration name: (_) @name ":" @open) @field
(enum_variant name: (_) @name body: (_)? @body) @field

; `impl Trait for &'a module::Type<T>` is named `Type`.
[(generic_type type: (_) @inner) (reference_type type: (_) @inner) (pointer_type type: (_) @inner)]
[(scoped_type_identifier name: (_) @inner) (dynamic_type trait: (_) @inner) (bounded_type . (_) @inner)]
