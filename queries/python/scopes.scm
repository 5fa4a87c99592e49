((module) @file
  (#set! language python)
  (#set! members body)
  (#set! lookups "getattr hasattr setattr __getattribute__ methodcaller attrgetter globals vars")
  (#set! constructor __init__)
  (#set! is "keywords builtins-construct untyped")
  (#set! builtins "str int float bool bytes bytearray complex range dict Dict Mapping MutableMapping defaultdict OrderedDict tuple Tuple len repr open")
  (#set! builtin-members "add append appendleft as_integer_ratio bit_count bit_length buffer capitalize casefold center clear close closed conjugate copy count decode default_factory denominator detach difference difference_update discard encode encoding endswith errors expandtabs extend extendleft fileno find flush format format_map from_bytes fromhex fromkeys get hex imag index insert intersection intersection_update is_integer isalnum isalpha isascii isatty isdecimal isdigit isdisjoint isidentifier islower isnumeric isprintable isspace issubset issuperset istitle isupper items join keys line_buffering ljust lower lstrip maketrans maxlen mode move_to_end name newlines numerator partition peek pop popitem popleft raw read read1 readable readinto readinto1 readline readlines real reconfigure remove removeprefix removesuffix replace reverse rfind rindex rjust rotate rpartition rsplit rstrip seek seekable send setdefault sort split splitlines start startswith step stop strip swapcase symmetric_difference symmetric_difference_update tell throw title to_bytes translate truncate union update upper values writable write write_through writelines zfill")
  (#set! containers "list List set Set frozenset FrozenSet deque Deque Sequence MutableSequence Iterable Iterator Collection Generator sorted reversed")
  (#set! wrappers "Optional type Type Final ClassVar Annotated Required NotRequired InitVar")
  (#set! opaque "Any object Self Exception BaseException ValueError TypeError KeyError OSError RuntimeError AttributeError LookupError Warning UserWarning DeprecationWarning abs all any callable compile dir enumerate eval exec filter format getattr hasattr hash help id input isinstance iter map max min next pow print property round setattr slice sum vars zip"))

((identifier) @name (#any-of? @name "self") (#set! receiver instance))
((identifier) @name (#any-of? @name "cls") (#set! receiver class))
((identifier) @own_type (#any-of? @own_type "Self"))
(identifier) @name

; Imports
(future_import_statement) @skip
((import_statement name: [(dotted_name . (identifier) @item (identifier)* @skip) (aliased_import) @item]*) @import (#set! from ""))
(import_from_statement module_name: (_) @source (wildcard_import) @wildcard) @import
(import_from_statement module_name: (_) @source name: (_)* @item) @import
(aliased_import name: (dotted_name (identifier) (identifier)) @source alias: (_) @alias) @import
(aliased_import name: (_) @item alias: (_) @alias) @import
(dotted_name . (identifier) @of .) @same
(dotted_name . (identifier) @receiver . (identifier) @key .) @member
(dotted_name . (identifier) (identifier)* @key) @member

; Definitions
((class_definition
  name: (_) @define
  superclasses: (argument_list [
    (identifier) @structural
    (attribute attribute: (_) @structural)
    (subscript value: [(identifier) @structural (attribute attribute: (_) @structural)])
    (identifier) (attribute) (subscript) (call) (list_splat) (conditional_expression) (parenthesized_expression)]* @base)? @outer) @class
  (#any-of? @structural "Protocol") (#set! kind type))
((function_definition name: (_) @define return_type: (_)? @returns @outer body: (_) @body) @function (#set! kind function))
(lambda) @function
(decorator (_) @callee) @decorator
((decorated_definition (decorator [(identifier) @mark (attribute attribute: (_) @mark)]) definition: (_) @modified) @pattern
  (#any-of? @mark "property" "cached_property") (#set! is getter))
((decorated_definition (decorator (attribute attribute: (_) @mark)) definition: (_) @modified) @pattern
  (#any-of? @mark "setter" "deleter") (#set! is setter))
((decorated_definition
  (decorator [(identifier) @mark (attribute attribute: (_) @mark) (call function: [(identifier) @mark (attribute attribute: (_) @mark)])])
  definition: (_) @modified) @pattern
  (#any-of? @mark "fixture") (#set! is injected))
((decorated_definition (decorator [(identifier) @mark (attribute attribute: (_) @mark)]) definition: (_) @modified) @pattern
  (#any-of? @mark "override") (#set! is override))

((parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)]* @define) @pattern (#set! kind parameter))
((lambda_parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)]* @define) @pattern (#set! kind parameter))
((typed_parameter . (identifier) @define type: (_) @type @outer) @pattern (#set! kind parameter))
((typed_parameter . (_) @define type: (_) @typed @outer) @pattern (#set! kind parameter))
((default_parameter name: (_) @define value: (_) @outer) @pattern (#set! kind parameter))
((typed_default_parameter name: (_) @define type: (_) @type @outer value: (_) @outer) @pattern (#set! kind parameter))

((assignment left: (identifier) @all right: [(list (string (string_content) @listed)*) (tuple (string (string_content) @listed)*)]) @pattern
  (#any-of? @all "__all__" "__slots__" "__match_args__"))
((augmented_assignment left: (identifier) @all right: [(list (string (string_content) @listed)*) (tuple (string (string_content) @listed)*)]) @pattern
  (#any-of? @all "__all__"))
((assignment left: (attribute object: (identifier) @self attribute: (_) @define) type: (_)? @type right: (_)? @value) @pattern
  (#any-of? @self "self") (#set! kind field) (#set! is instance))
((assignment left: (_) @define type: (type [(identifier) @alias_mark (attribute attribute: (_) @alias_mark)]) right: (_) @value @typed) @pattern
  (#any-of? @alias_mark "TypeAlias"))
((assignment left: (_) @define type: (_) @type .) @pattern (#set! is declared))
(assignment left: (_) @define type: (_)? @type right: (_)? @value) @pattern
((type_alias_statement left: (type [(identifier) @define (generic_type . (identifier) @define)]) right: (_) @value @typed) @pattern (#set! kind type))
((named_expression name: (_) @define value: (_) @value) @subject (#set! is hoisted))
[(for_statement left: (_) @define right: (_) @each) (for_in_clause left: (_) @define right: (_) @each)] @pattern
[(list_comprehension body: (_) . (for_in_clause right: (_) @outer))
 (set_comprehension body: (_) . (for_in_clause right: (_) @outer))
 (dictionary_comprehension body: (_) . (for_in_clause right: (_) @outer))
 (generator_expression body: (_) . (for_in_clause right: (_) @outer))] @block
((with_item value: (as_pattern . (_) @value alias: (_ . (identifier) @define))) @pattern (#set! through __enter__))
([(pattern_list [(identifier) @inside (attribute object: (identifier) @self attribute: (_) @define)]*)
  (tuple_pattern [(identifier) @inside (attribute object: (identifier) @self attribute: (_) @define)]*)] @pattern
  (#any-of? @self "self") (#set! kind field) (#set! is "instance unknown"))
(as_pattern alias: (_) @define) @pattern
(as_pattern (case_pattern) (identifier) @define) @pattern
[(case_pattern (dotted_name . (identifier) @define .)) (splat_pattern (identifier) @define)] @pattern
(class_pattern . (dotted_name) @type (case_pattern (keyword_pattern) @like)*) @pattern
(keyword_pattern . (identifier) @key) @entry
[(global_statement (identifier)* @borrowed) (nonlocal_statement (identifier)* @borrowed)] @pattern

; Expressions
((attribute attribute: (_) @self) @own_type (#any-of? @self "Self"))
(attribute object: (_) @receiver attribute: (_) @key) @member
((call function: (identifier) @function_name) @super (#any-of? @function_name "super"))
((call function: [(identifier) @function_name (attribute attribute: (_) @function_name)] arguments: (argument_list . (_) @type . (_) @like)) @subject
  (#any-of? @function_name "cast"))
((call function: (identifier) @function_name arguments: (argument_list . (_) @receiver . (string . (string_start) . (string_content) @key . (string_end)))) @member
  (#any-of? @function_name "getattr" "setattr" "hasattr" "delattr"))
; These pass their keywords on to something else.
((call function: [(identifier) @function_name (attribute attribute: (_) @function_name)]) @pattern
  (#any-of? @function_name "partial" "partialmethod" "replace" "_replace" "evolve"))
(call function: (_) @callee arguments: (argument_list (_)* @argument)?) @call
((keyword_argument name: (_) @key value: (_) @typed) @entry (#any-of? @key "bound") (#set! is keyword))
((keyword_argument name: (_) @key value: (_) @keyed) @entry (#set! is keyword))
(return_statement (_) @returned) @pattern
(subscript value: (_) @of subscript: (slice)) @same
((subscript value: [(identifier) @generic (attribute attribute: (_) @generic)] subscript: (_)* @text) @builtin (#any-of? @generic "Literal"))
((subscript value: [(identifier) @generic (attribute attribute: (_) @generic)] @of subscript: (_)* @argument @typed) @index
  (#any-of? @generic "Optional" "Union" "Type" "List" "Dict" "Tuple" "Set" "Callable" "Sequence" "Iterable" "Iterator" "Mapping" "list" "dict" "type"))
(subscript value: (_) @of subscript: (_)* @argument) @index
[(await (_) @of) (parenthesized_expression (_) @of) (conditional_expression . (_) @of (_) (_) @of)] @same
[(boolean_operator left: (_) @of right: (_) @of) (binary_operator left: (_) @of "|" right: (_) @of)] @same
(none) @nothing
(string (string_start) . (string_content) @quoted . (string_end)) @builtin
[(list (_)* @inside) (tuple (_)* @part) (string) (concatenated_string) (integer) (float) (true) (false) (dictionary) (set)] @builtin

; Types
[(type (_) @of) (union_type (_)* @of)] @same
((generic_type . (identifier) @generic (type_parameter) @text) @builtin (#any-of? @generic "Literal"))
((generic_type . (identifier) @of (type_parameter . (_) @argument (_)* @text)) @index (#any-of? @of "Annotated"))
(generic_type . (identifier) @of (type_parameter (_)* @argument)) @index
(member_type (type) @receiver (identifier) @key) @member
