((program) @file
  (#set! language java)
  (#set! members everywhere)
  (#set! is namespaces)
  (#set! lookups "getMethod getDeclaredMethod getField getDeclaredField")
  (#set! hooks "toString equals hashCode clone finalize main readObject writeObject readResolve writeReplace")
  (#set! builtins "Map HashMap TreeMap LinkedHashMap Class Comparable Comparator")
  (#set! containers "List ArrayList LinkedList Set HashSet Collection Iterable Iterator Optional Queue Deque"))

((identifier) @name (#set! means "variable parameter field type generic"))
((type_identifier) @name (#set! means "type generic"))
(this) @this
(super) @super
[(labeled_statement . (identifier) @skip) (break_statement (identifier) @skip) (continue_statement (identifier) @skip)] @pattern

(package_declaration [(identifier) (scoped_identifier)] @source) @package
((import_declaration . (_) @from (asterisk) @wildcard) @import (#set! from ""))
((import_declaration . (_) @item) @import (#set! from ""))

; Definitions
([(class_declaration name: (_) @define superclass: (superclass (_) @base)? @outer interfaces: (super_interfaces (type_list (_)* @base))? @outer)
  (interface_declaration name: (_) @define (extends_interfaces (type_list (_)* @base))? @outer)
  (enum_declaration name: (_) @define interfaces: (super_interfaces (type_list (_)* @base))? @outer)
  (annotation_type_declaration name: (_) @define)] @class
  (#set! kind type))
((record_declaration name: (_) @define interfaces: (super_interfaces (type_list (_)* @base))? @outer) @class (#set! kind type))
(object_creation_expression type: (_) @base @outer arguments: (_) @outer (class_body)) @class
((enum_constant name: (_) @define) @pattern (#set! kind field))
((method_declaration (modifiers (marker_annotation name: (_) @mark)) type: (_) @returns name: (_) @define body: (_)? @body) @function
  (#any-of? @mark "Override") (#set! kind function) (#set! is override))
((method_declaration (modifiers "private") type: (_) @returns name: (_) @define body: (_)? @body) @function
  (#set! kind function) (#set! is "private uninherited"))
; `@Route("/")` sets the element that is called `value`.
((annotation_type_element_declaration name: (_) @define) @function (#any-of? @define "value") (#set! kind function) (#set! is hook))
((method_declaration (modifiers "static") type: (_) @returns name: (_) @define body: (_)? @body) @function
  (#set! kind function) (#set! is private))
([(method_declaration type: (_) @returns name: (_) @define body: (_)? @body) (annotation_type_element_declaration name: (_) @define)] @function
  (#set! kind function))
([(constructor_declaration name: (_) @callee body: (_) @body) (compact_constructor_declaration name: (_) @callee)] @function (#set! expects type))
[(lambda_expression parameters: [(identifier) (inferred_parameters)] @local) (lambda_expression)] @function
((type_parameter (type_identifier) @define (type_bound)? @value) @pattern (#set! kind generic))
([(formal_parameter type: (_) @type name: (_) @define) (catch_formal_parameter (catch_type) @type name: (_) @define)
  (spread_parameter (variable_declarator name: (_) @define))] @pattern
  (#set! kind parameter))
((local_variable_declaration type: (type_identifier) @inferred) @pattern (#any-of? @inferred "var"))
(local_variable_declaration type: (_) @type declarator: (_)* @like) @pattern
((field_declaration (modifiers "private") type: (_) @type declarator: (variable_declarator name: (_) @define)*) @pattern
  (#set! kind field) (#set! is uninherited))
([(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @define)*)
  (constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @define)*)] @pattern
  (#set! kind field))
((variable_declarator name: (_) @define value: (_)? @value) @pattern (#set! is "ordered typed"))
((resource type: (type_identifier) @inferred name: (_) @define value: (_) @value) @pattern (#any-of? @inferred "var"))
[(resource type: (_) @type name: (_) @define) (type_pattern . (_) @type . (identifier) @define)
 (record_pattern_component . (_) @type . (identifier) @define)] @pattern
((instanceof_expression right: (_) @type name: (_) @define) @pattern (#set! is ordered))
((enhanced_for_statement type: (type_identifier) @inferred name: (_) @local value: (_) @each @outer) @block (#any-of? @inferred "var"))
(enhanced_for_statement type: (_) @type name: (_) @local value: (_) @outer) @block
; After `if (!(a instanceof B b)) return;` there is still a `b`.
(if_statement condition: (parenthesized_expression [(unary_expression operator: "!") (binary_expression operator: "||")])) @pattern
[(if_statement alternative: (_)? @outer) (try_with_resources_statement [(catch_clause) (finally_clause)]* @outer)
 (block) (for_statement) (catch_clause) (switch_block) (switch_rule)] @block

; Expressions
((field_access object: (_) @receiver field: (identifier) @key) @member (#set! means "field parameter type"))
(field_access object: (_) @type field: (this)) @subject
(scoped_identifier scope: (_) @receiver name: (_) @key) @member
((scoped_type_identifier . (_) @receiver (type_identifier) @key .) @member (#set! means type))
((method_reference . (_) @receiver (identifier) @key) @member (#set! means "method parameter"))
((method_invocation object: (_) @receiver @container name: (_) @key) @call
  (#any-of? @key "get" "next" "orElseThrow") (#set! means "method parameter") (#set! gives element))
((method_invocation object: (_) @receiver name: (_) @key) @call (#set! means "method parameter"))
((method_invocation name: (_) @callee) @call (#set! expects method))
[(object_creation_expression type: (_) @type) (cast_expression type: (_) @type)] @subject
(switch_expression
  condition: (_) @value
  body: (switch_block [(switch_block_statement_group (switch_label)* @like) (switch_rule (switch_label) @like)]*)) @pattern
((switch_label (identifier)* @key) @entry (#set! is or-name) (#set! means "field variable"))
((element_value_pair key: (_) @key) @entry (#set! means method))
(array_access array: (_) @of) @element
[(parenthesized_expression (_) @of) (ternary_expression consequence: (_) @of alternative: (_) @of)] @same
(null_literal) @nothing
[(string_literal) (class_literal) (integral_type) (floating_point_type) (boolean_type) (void_type)] @builtin

; Types
(generic_type . (_) @of (type_arguments (_)* @argument)) @index
(array_type element: (_) @of) @list
[(type_bound (_)* @of) (catch_type (_)* @of)] @same
