((source_file) @file
  (#set! language rust)
  (#set! constructor "new default with_capacity from")
  (#set! is "namespaces capital-constants shadowing")
  (#set! builtins "String HashMap BTreeMap Default Clone Drop From TryFrom Into TryInto Iterator IntoIterator FromIterator Extend ExactSizeIterator DoubleEndedIterator PartialEq Eq PartialOrd Ord AsRef AsMut ToOwned ToString")
  (#set! containers "Vec VecDeque Option Result HashSet BTreeSet")
  (#set! wrappers "Box Rc Arc Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard"))

([(identifier) (type_identifier)] @own_type (#any-of? @own_type "Self"))
((type_identifier) @nothing (#any-of? @nothing "Send" "Sync" "Sized" "Unpin" "Copy"))
((identifier) @name (#set! means "variable parameter constant function type generic"))
((type_identifier) @name (#set! means "type generic"))
(field_identifier) @name
(self) @this
[(crate) (super)] @source
[(lifetime) (label) (metavariable) (removed_trait_bound)] @skip
(attribute_item) @annotation
(attribute . (identifier) @skip) @pattern

; Imports
(use_declaration argument: (_) @item) @import
(scoped_use_list path: (_)? @from) @import
(use_list (_)* @item) @import
(use_as_clause path: (_) @item alias: (_) @alias) @import
(use_wildcard (_)? @from) @wildcard @import
(extern_crate_declaration name: (_) @item alias: (_) @alias) @import
((mod_item name: (_) @define body: (_)) @module (#set! kind module))
((mod_item name: (_) @define @source) @pattern (#set! kind module))

; Definitions
([(struct_item name: (_) @define) (enum_item name: (_) @define) (union_item name: (_) @define)] @class (#set! kind type))
((enum_variant name: (_) @define body: (field_declaration_list)) @class (#set! kind type))
((enum_variant name: (_) @define) @pattern (#set! kind type))
((trait_item name: (_) @define bounds: (trait_bounds (_)* @base)?) @class (#set! kind type) (#set! is trait))
(impl_item trait: (_)? @base type: (_) @owner) @class
([(function_item name: (_) @define return_type: (_)? @returns body: (_) @body)
  (function_signature_item name: (_) @define return_type: (_)? @returns)] @function
  (#set! kind function))
[(closure_expression return_type: (_)? @returns) (function_type)] @function
((field_declaration name: (_) @define type: (_) @type) @pattern (#set! kind field))
([(const_item name: (_) @define type: (_) @type) (static_item name: (_) @define type: (_) @type)] @pattern (#set! kind constant))
([(type_item name: (_) @define type: (_) @value) (associated_type name: (_) @define bounds: (_)? @value)] @pattern (#set! kind type))
((type_parameter name: (_) @define bounds: (_)? @value) @pattern (#set! kind generic) (#set! is unset))
((const_parameter name: (_) @define) @pattern (#set! kind generic))
(where_predicate left: (type_identifier) @assign bounds: (_) @value) @pattern
((macro_definition name: (_) @define) @pattern (#set! kind macro))
([(parameter pattern: (_) @define type: (_) @type) (closure_parameters (_)* @define)] @pattern (#set! kind parameter))
([(let_declaration pattern: (_) @define type: (_)? @type value: (_)? @value) (let_condition pattern: (_) @define value: (_) @value)] @pattern
  (#set! is ordered))

; Blocks and patterns
[(block) (while_expression) (if_expression alternative: (_)? @outer) (for_expression pattern: (_) @local value: (_) @each @outer)] @block
(match_expression value: (_) @value body: (match_block (match_arm)* @like)) @pattern
(match_arm pattern: (match_pattern . condition: (_))) @block
(match_arm pattern: (match_pattern . (_)? @local)) @block
[(mut_pattern (_)* @like) (ref_pattern (_) @like) (reference_pattern (_)* @like) (or_pattern (_)* @like)] @pattern
((tuple_struct_pattern type: (identifier) @variant (_) @inside) @pattern (#any-of? @variant "Some" "Ok"))
(tuple_struct_pattern type: (_) (_)* @part) @pattern
(struct_pattern type: (_) @type (field_pattern)* @like) @pattern
((field_pattern name: (shorthand_field_identifier) @key) @shorthand (#set! means field))
((field_pattern name: (_) @key pattern: (_) @keyed) @entry (#set! means field))

; Expressions
((field_expression value: (_) @receiver field: (_) @key) @member (#set! means field))
([(scoped_identifier path: (self) @source name: (_) @key)
  (scoped_identifier path: (_) @receiver name: (_) @key)] @member
  (#set! expects "module type generic") (#set! means "constant function method type"))
([(scoped_type_identifier path: (self) @source name: (_) @key)
  (scoped_type_identifier path: (_) @receiver name: (_) @key)] @member
  (#set! expects "module type generic") (#set! means type))
((call_expression function: (field_expression value: (_) @of field: (_) @method)) @same
  (#any-of? @method "clone"))
((call_expression function: (scoped_identifier path: (identifier) @pointer name: (_) @method) arguments: (arguments . (_) @of)) @same
  (#any-of? @pointer "Box" "Rc" "Arc") (#any-of? @method "new" "clone"))
((call_expression function: (field_expression value: (_) @container field: (_) @method) @callee) @call
  (#any-of? @method "unwrap" "expect" "unwrap_or" "unwrap_or_default" "unwrap_or_else") (#set! expects method) (#set! gives element))
((call_expression
  function: (field_expression value: (_) @each field: (_) @method) @callee
  arguments: (arguments . (closure_expression parameters: (closure_parameters . (identifier) @given)))) @call
  (#any-of? @method "map" "filter_map" "flat_map" "find_map" "and_then" "any" "all" "for_each" "position" "is_some_and" "retain" "sort_by_key")
  (#set! expects method))
((call_expression
  function: (field_expression value: (_) @each @container field: (_) @method) @callee
  arguments: (arguments . (closure_expression parameters: (closure_parameters . (identifier) @given)))) @call
  (#any-of? @method "filter" "find") (#set! expects method) (#set! gives same))
((call_expression function: (field_expression value: (_) @container field: (_) @method) @callee) @call
  (#any-of? @method "iter" "iter_mut" "into_iter" "as_ref" "as_mut" "as_slice" "take" "rev" "skip" "filter" "find" "next" "first" "last" "pop" "cloned" "copied" "ok" "ok_or" "ok_or_else" "map_err" "drain")
  (#set! expects method) (#set! gives same))
((call_expression function: [(field_expression) (generic_function function: (field_expression))] @callee) @call (#set! expects method))
(call_expression function: (_) @callee) @call
(struct_expression name: (_) @type body: (field_initializer_list (_)* @like)) @subject
((field_initializer field: (_) @key) @entry (#set! means field))
((shorthand_field_initializer (identifier) @key) @shorthand (#set! means field))
(type_cast_expression type: (_) @type) @subject
; The second `*` goes through `Deref`.
(unary_expression "*" (unary_expression "*")) @pattern
[(try_expression (_) @of) (index_expression . (_) @of (integer_literal))] @element
[(reference_expression value: (_) @of) (parenthesized_expression (_) @of) (await_expression (_) @of) (unary_expression "*" (_) @of)
 (generic_function function: (_) @of)] @same
((macro_invocation macro: (identifier) @callee (token_tree) @code) @builtin (#any-of? @callee "format" "vec") (#set! expects macro))
((macro_invocation macro: (_) @callee (token_tree) @code) @pattern (#set! expects macro))
[(token_tree) (token_tree_pattern)] @tokens
[(string_literal) (raw_string_literal) (integer_literal) (float_literal) (char_literal) (primitive_type) (unit_type)] @builtin

; Types
[(reference_type type: (_) @of) (dynamic_type trait: (_) @of) (abstract_type trait: (_) @of) (bounded_type (_)* @of) (trait_bounds (_)* @of)
 (bracketed_type (_) @of) (qualified_type alias: (_) @of)] @same
[(generic_type type: (_) @of type_arguments: (type_arguments (_)* @argument))
 (generic_type_with_turbofish type: (_) @of type_arguments: (type_arguments (_)* @argument))] @index
(array_type element: (_) @of) @list
((type_binding name: (_) @key) @entry (#set! means type))
