(template_declaration) @wrapper
[(lambda_expression) (template_parameter_list)] @local
(friend_declaration) @skip

(namespace_definition name: (_) @name body: (_) @body) @module
(class_specifier name: (_) @name body: (_) @body) @class
[(alias_declaration name: (_) @name "=" @open) (concept_definition name: (_) @name "=" @open)] @type

; GoogleTest's `TEST(Suite, Name)` is `Suite.Name`.
((function_definition
  declarator: (function_declarator
    declarator: (identifier) @macro
    parameters: (parameter_list (parameter_declaration) @name (parameter_declaration) @name))
  body: (_) @body) @function
  (#any-of? @macro "TEST" "TEST_F" "TEST_P" "TYPED_TEST"))
(function_definition declarator: (_) @name (field_initializer_list) @omit body: (_) @body) @function
(function_definition declarator: (_) @name [(default_method_clause) (delete_method_clause) (pure_virtual_clause)]) @function

(field_declaration
  declarator: [
    (function_declarator declarator: [(field_identifier) (operator_name)])
    (pointer_declarator declarator: (function_declarator))
    (reference_declarator (function_declarator))] @name) @prototype
(declaration
  declarator: [
    (function_declarator declarator: [(destructor_name) (operator_name) (qualified_identifier)])
    (reference_declarator (function_declarator))
    (operator_cast)] @name) @prototype

(qualified_identifier scope: (_)? @inner name: (_) @inner)
[(template_type name: (_) @inner) (template_function name: (_) @inner) (reference_declarator (_) @inner)]
(operator_cast type: (_) @inner)
