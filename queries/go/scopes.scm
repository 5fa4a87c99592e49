((source_file) @file
  (#set! language go)
  (#set! is namespaces)
  (#set! lookups "MethodByName FieldByName")
  (#set! hooks "String GoString Error Unwrap MarshalJSON UnmarshalJSON MarshalText UnmarshalText MarshalXML UnmarshalXML MarshalBinary UnmarshalBinary MarshalYAML UnmarshalYAML MarshalTOML UnmarshalTOML MarshalXMLAttr UnmarshalXMLAttr GobEncode GobDecode LogValue Is As")
  (#set! reachable "field method type")
  (#set! builtins "string int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr byte rune bool float32 float64 error")
  (#set! opaque "any append cap clear close copy delete len make max min new panic print println recover"))

((identifier) @nothing (#any-of? @nothing "_"))
[(identifier) (field_identifier) (package_identifier)] @name
((type_identifier) @name (#set! means "type generic"))
(label_name) @skip

(package_clause (_) @source) @package
(import_spec name: (dot) @wildcard path: (_) @source) @import
(import_spec name: (_) @alias path: (_) @source) @import
((import_spec path: (_) @source) @import (#set! alias last))

; Definitions
((type_spec name: (_) @define type: (interface_type) @body) @class (#set! kind type) (#set! is structural))
((type_spec name: (_) @define type: (struct_type)? @body) @class (#set! kind type))
((type_alias name: (_) @define type: (_) @value) @pattern (#set! kind type))
((interface_type (type_elem . (_) @base .)*) @class (#set! is structural))
(struct_type) @class
((field_declaration name: (_) type: (_) @type) @pattern (#set! kind field) (#set! define name))
(field_declaration type: (_) @base) @pattern
((method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @define
  result: [(parameter_list . (parameter_declaration type: (_) @returns)) (_) @returns]?
  body: (_)? @body) @function
  (#set! kind function))
([(function_declaration name: (_) @define result: [(parameter_list . (parameter_declaration type: (_) @returns)) (_) @returns]? body: (_)? @body)
  (method_elem name: (_) @define result: [(parameter_list . (parameter_declaration type: (_) @returns)) (_) @returns]?)] @function
  (#set! kind function))
[(func_literal result: [(parameter_list . (parameter_declaration type: (_) @returns)) (_) @returns]? body: (_) @body) (function_type)] @function
((parameter_declaration type: (_) @type) @pattern (#set! kind parameter) (#set! define name))
((variadic_parameter_declaration name: (_) @define type: (_) @type) @pattern (#set! kind parameter))
((type_parameter_declaration type: (_) @value) @pattern (#set! kind generic) (#set! define name))
([(var_spec type: (_) @type value: (expression_list (_)* @like)?) (const_spec type: (_) @type)] @pattern (#set! define name))
(var_spec . name: (_) @define . value: (expression_list . (_) @value)) @pattern
([(var_spec) (const_spec)] @pattern (#set! define name))
((short_var_declaration left: (expression_list . (identifier) @define) @part right: (expression_list . (_) @value)) @pattern
  (#set! is "ordered reused"))
((range_clause left: (expression_list . (identifier) (identifier) @define) @part ":=" right: (_) @each) @pattern (#set! is ordered))
([(range_clause left: (_) @define ":=") (receive_statement left: (_) @define ":=")] @pattern (#set! is ordered))
(type_switch_statement alias: (_) @local value: (_) @outer) @block
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement) (expression_case) (type_case) (default_case)
 (communication_case)] @block

; Expressions
(selector_expression operand: (_) @receiver field: (_) @key) @member
((qualified_type package: (_) @receiver name: (_) @key) @member (#set! expects import))
((call_expression function: (identifier) @function_name arguments: (argument_list . (_) @type)) @subject (#any-of? @function_name "new" "make"))
((call_expression function: (identifier) @function_name arguments: (argument_list . (_) @value (_)* @inside)) @subject
  (#any-of? @function_name "append"))
(call_expression function: (_) @callee arguments: (argument_list (_)* @argument)) @call
[(assignment_statement left: (expression_list . (_) @value) right: (expression_list . (_) @like)) (return_statement (expression_list . (_) @returned))] @pattern
(composite_literal type: (_) @type body: (_) @like) @subject
(literal_value [(keyed_element) @like (literal_element) @field]*) @pattern
(literal_element (_) @like) @pattern
((keyed_element key: (literal_element (identifier) @key) value: (_) @keyed) @entry (#set! is or-name))
(keyed_element value: (_) @field) @pattern
[(type_assertion_expression type: (_) @type) (type_conversion_expression type: (_) @type)] @subject
(index_expression operand: (_) @of) @index
(unary_expression operator: "<-" operand: (_) @of) @element
(send_statement channel: (_) @value value: (_) @inside) @pattern
[(unary_expression operator: ["&" "*"] operand: (_) @of) (parenthesized_expression (_) @of) (slice_expression operand: (_) @of)] @same
(nil) @nothing
[(interpreted_string_literal) (raw_string_literal) (int_literal) (float_literal)] @builtin

; Types
[(pointer_type (_) @of) (parenthesized_type (_) @of) (generic_type type: (_) @of) (type_constraint (_)* @of)] @same
[(slice_type element: (_) @of) (array_type element: (_) @of) (implicit_length_array_type element: (_) @of) (map_type value: (_) @of)
 (channel_type value: (_) @of)] @list
