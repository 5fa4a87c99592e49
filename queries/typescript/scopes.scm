((type_identifier) @name (#set! means "type generic module"))
(this_type) @own_type

; Definitions
([(class_declaration name: (_) @define (class_heritage (extends_clause value: (_) @base)? (implements_clause (_)* @base)?)?)
  (abstract_class_declaration name: (_) @define (class_heritage (extends_clause value: (_) @base)? (implements_clause (_)* @base)?)?)] @class
  (#set! kind type))
(class (class_heritage (extends_clause value: (_) @base)? (implements_clause (_)* @base)?)?) @class
((interface_declaration name: (_) @define (extends_type_clause (_)* @base)?) @class (#set! kind type) (#set! is structural))
((type_alias_declaration name: (_) @define value: (object_type) @body) @class (#set! kind type) (#set! is structural))
((type_alias_declaration name: (_) @define value: (_) @value) @block (#set! kind type))
((object_type) @class (#set! is structural))
((enum_declaration name: (_) @define) @class (#set! kind type))
((enum_body [(property_identifier) @define (enum_assignment name: (_) @define)]*) @pattern (#set! kind constant))
([(internal_module name: (identifier) @define body: (_) @body) (module name: (identifier) @define body: (_) @body)] @module (#set! kind module))
[(ambient_declaration "global" (statement_block) @body) (module name: (string) body: (_) @body)] @module
((type_parameter name: (_) @define constraint: (constraint (_) @value)?) @pattern (#set! kind generic))
([(infer_type . (type_identifier) @define) (mapped_type_clause name: (_) @define)] @pattern (#set! kind generic))
[(conditional_type) (index_signature name: (_)? @skip)] @block

; What `[Symbol.iterator]()` returns goes to the language.
((method_definition
  name: (computed_property_name (member_expression object: (_) @symbol) @returns) @define
  return_type: (_)? @typed
  body: (_) @body) @function
  (#any-of? @symbol "Symbol") (#set! kind function))
((method_definition "get" name: (_) @define return_type: (_)? @returns body: (_) @body) @function (#set! kind function) (#set! is getter))
((method_definition "set" name: (_) @define body: (_) @body) @function (#set! kind function) (#set! is setter))
((method_definition (override_modifier) name: (_) @define return_type: (_)? @returns body: (_) @body) @function
  (#set! kind function) (#set! is override))
((method_definition (accessibility_modifier "private") name: (_) @define return_type: (_)? @returns body: (_) @body) @function
  (#set! kind function) (#set! is private))
((method_signature name: (_) @define "?" return_type: (_)? @returns) @function (#set! kind function) (#set! is optional))
([(method_definition name: (_) @define return_type: (_)? @returns body: (_) @body)
  (method_signature name: (_) @define return_type: (_)? @returns)
  (abstract_method_signature name: (_) @define return_type: (_)? @returns)] @function
  (#set! kind function))
((public_field_definition (accessibility_modifier "private") name: (_) @define type: (_)? @type value: (_)? @value) @pattern
  (#set! kind field) (#set! is private))
((public_field_definition name: (_) @define type: (_)? @type value: (_)? @value) @pattern (#set! kind field))
((property_signature name: (_) @define "?" type: (_)? @type) @pattern (#set! kind field) (#set! is optional))
((property_signature name: (_) @define type: (_)? @type) @pattern (#set! kind field))
([(function_declaration name: (_) @define return_type: (_)? @returns body: (_) @body)
  (generator_function_declaration name: (_) @define return_type: (_)? @returns body: (_) @body)
  (function_signature name: (_) @define return_type: (_)? @returns)] @function
  (#set! kind function) (#set! is unbound))
([(function_expression name: (_)? @local return_type: (_)? @returns body: (_) @body)
  (generator_function name: (_)? @local return_type: (_)? @returns body: (_) @body)] @function
  (#set! is unbound))
[(arrow_function parameter: (_)? @local return_type: (_)? @returns body: (_) @body @returned)
 (function_type return_type: (_) @returns) (constructor_type) (call_signature) (construct_signature)] @function

(required_parameter pattern: (this)) @pattern
((required_parameter (accessibility_modifier "private") pattern: (_) @define type: (_)? @type) @pattern
  (#set! kind parameter) (#set! is "instance property private"))
([(required_parameter [(accessibility_modifier) "readonly"] pattern: (_) @define type: (_)? @type)
  (optional_parameter [(accessibility_modifier) "readonly"] pattern: (_) @define type: (_)? @type)] @pattern
  (#set! kind parameter) (#set! is "instance property"))
([(required_parameter pattern: (rest_pattern (_) @define) type: (_)? @type)
  (required_parameter pattern: (_) @define type: (_)? @type)
  (optional_parameter pattern: (_) @define type: (_)? @type)] @pattern
  (#set! kind parameter))
[(required_parameter name: (_) @skip) (optional_parameter name: (_) @skip)] @pattern
(variable_declarator name: (_) @define type: (_)? @type value: (_)? @value) @pattern
(import_require_clause (identifier) @alias source: (_) @source) @import

; Expressions and types
[(as_expression . (_) @value (_) @type) (satisfies_expression . (_) @value (_) @type)] @subject
[(as_expression . (_) @of) (non_null_expression (_) @of) (type_annotation (_) @of) (parenthesized_type (_) @of) (readonly_type (_) @of)
 (union_type (_)* @of) (intersection_type (_)* @of)] @same
[(nested_identifier object: (_) @receiver property: (_) @key) (nested_type_identifier module: (_) @receiver name: (_) @key)] @member
(lookup_type . (_) @type (literal_type (string . (string_fragment) @key .))) @member
((generic_type
  name: (_) @of
  type_arguments: (type_arguments . (_) @argument @type (_) @like)) @index
  (#any-of? @of "Pick" "Omit"))
(generic_type name: (_) @of type_arguments: (type_arguments (_)* @argument)) @index
(array_type (_) @of) @list
(literal_type [(null) (undefined)]) @nothing
(literal_type (string . (string_fragment) @key .)) @entry
((predefined_type) @builtin (#any-of? @builtin "string" "number" "boolean" "symbol"))
((predefined_type) @name (#any-of? @name "any" "unknown" "object") (#set! means "type"))
((predefined_type) @nothing (#any-of? @nothing "void" "never"))

; A callback gets an element.
((call_expression
  function: (member_expression object: (_) @each @container property: (_) @method) @callee
  arguments: (arguments . [(arrow_function parameter: (_) @given) (arrow_function parameters: (formal_parameters . (required_parameter pattern: (identifier) @given)))])) @call
  (#any-of? @method "map" "flatMap" "forEach" "some" "every" "findIndex" "then"))
((call_expression
  function: (member_expression object: (_) @each @container property: (_) @method) @callee
  arguments: (arguments . [(arrow_function parameter: (_) @given) (arrow_function parameters: (formal_parameters . (required_parameter pattern: (identifier) @given)))])) @call
  (#any-of? @method "filter") (#set! gives same))
((call_expression
  function: (member_expression object: (_) @each @container property: (_) @method) @callee
  arguments: (arguments . [(arrow_function parameter: (_) @given) (arrow_function parameters: (formal_parameters . (required_parameter pattern: (identifier) @given)))])) @call
  (#any-of? @method "find") (#set! gives element))
