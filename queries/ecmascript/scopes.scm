; What JavaScript and TypeScript share.
((program) @file
  (#set! language ecmascript)
  (#set! constructor constructor)
  (#set! is builtins-construct)
  (#set! lookups "[")
  (#set! hooks "toString toJSON valueOf then")
  (#set! builtins "String Number Boolean Map WeakMap ReadonlyMap Date RegExp URL URLSearchParams Headers Request Response AbortController AbortSignal Uint8Array ArrayBuffer Math JSON console")
  (#set! containers "Array ReadonlyArray Set ReadonlySet WeakSet Iterable Promise PromiseLike")
  (#set! wrappers "Partial Required Readonly NonNullable Pick Omit")
  (#set! opaque "Error TypeError RangeError Object Record Function Reflect Symbol"))

[(identifier) (property_identifier) (private_property_identifier)] @name
[(shorthand_property_identifier) (shorthand_property_identifier_pattern)] @shorthand
(this) @this
(super) @super
(statement_identifier) @skip
(computed_property_name) @pattern

; Imports and exports
(import_statement source: (_) @source) @import
((import_clause (identifier) @alias) @import (#set! item default) (#set! is private))
([(namespace_import (identifier) @alias) (import_specifier name: (_) @item alias: (_)? @alias)] @import (#set! is private))
((export_statement (namespace_export (identifier) @alias) source: (_) @source) @import (#set! is export))
(export_statement "*" @wildcard source: (_) @source) @import
(export_statement source: (_) @source) @import
([(export_statement "default" declaration: (_ name: (_) @default)) (export_statement "default" value: (_) @default)] @import (#set! is export))
((export_specifier name: (_) @item alias: (_)? @alias) @import (#set! is export))
(call_expression function: (import) arguments: (arguments . (string) @source)) @require
((call_expression function: (identifier) @function_name arguments: (arguments . (string) @source)) @require (#any-of? @function_name "require"))
; The keys of a mock are its module's names.
((call_expression
  function: (member_expression) @function_name
  arguments: (arguments
    . (string (string_fragment) @source)
    . (_ body: [(parenthesized_expression (object) @like) (statement_block (return_statement (object) @like))]))) @pattern
  (#any-of? @function_name "jest.mock" "jest.doMock" "vi.mock" "vi.doMock") (#set! kind module))
((member_expression) @exports (#any-of? @exports "module.exports"))

; Definitions
((variable_declaration (variable_declarator)* @modified) @pattern (#set! is hoisted))
[(for_in_statement kind: _ left: (_) @local "of" right: (_) @each @outer) (for_in_statement kind: _ left: (_) @local right: (_) @outer)] @block
[(statement_block) (for_statement) (switch_body) (catch_clause parameter: (_)? @local)] @block
(decorator (_) @callee) @decorator
(object_pattern [(rest_pattern (_) @rest) (_) @field]*) @pattern
(array_pattern [(identifier) @inside (_) @part]*) @pattern
[(assignment_pattern left: (_) @like) (object_assignment_pattern left: (_) @like)] @pattern
(pair_pattern key: [(property_identifier) @key (string (string_fragment) @key)] value: (_) @keyed) @entry
(pair_pattern value: (_) @part) @pattern

; Expressions
(member_expression object: (_) @receiver property: (_) @key) @member
(subscript_expression object: (_) @receiver index: (string . (string_fragment) @key .)) @member
(binary_expression left: (string . (string_fragment) @key .) "in" right: (_) @receiver) @member
(subscript_expression object: (_) @of) @element
((call_expression function: (member_expression) @function_name arguments: (arguments . (_) @of .)) @same
  (#any-of? @function_name "Object.freeze" "Object.seal"))
((call_expression function: (member_expression object: (_) @container property: (_) @method) @callee arguments: (arguments (_)* @argument)) @call
  (#any-of? @method "find" "pop" "shift" "at") (#set! gives element))
((call_expression function: (member_expression object: (_) @container property: (_) @method) @callee arguments: (arguments (_)* @argument)) @call
  (#any-of? @method "filter" "slice" "sort" "reverse" "values") (#set! gives same))
[(call_expression function: (_) @callee arguments: (arguments (_)* @argument)?)
 (new_expression constructor: (_) @callee arguments: (arguments (_)* @argument)?)] @call
(object (_)* @field) @pattern
(pair key: [(property_identifier) @key (string . (string_fragment) @key .)] value: (_) @keyed) @entry
(assignment_expression left: (_) @value right: (_) @like) @pattern
(return_statement (_) @returned) @pattern
(await_expression (_) @of) @unwrapped
[(parenthesized_expression . (_) @of) (spread_element (_) @of) (ternary_expression consequence: (_) @of alternative: (_) @of)
 (binary_expression left: (_) @of operator: ["??" "||"] right: (_) @of)] @same
[(null) (undefined)] @nothing
[(array (_)* @field) (string) (template_string) (number) (regex) (true) (false)] @builtin
