[(comment) (documentation_comment)] @comment
(attribute_list) @attribute
(using_directive) @skip

; Each name of `int a, b;` spans only its own part.
(variable_declaration ",") @plain
[(field_declaration) (event_field_declaration) (variable_declaration)] @wrapper
[(block) (lambda_expression) (accessor_list)] @local

(namespace_declaration name: (_) @name body: (_) @body) @module
(file_scoped_namespace_declaration name: (_) @name) @module
[(class_declaration name: (_) @name (declaration_list)? @body) (record_declaration name: (_) @name (declaration_list)? @body)] @class
(struct_declaration name: (_) @name (declaration_list)? @body) @struct
(interface_declaration name: (_) @name (declaration_list)? @body) @interface
(enum_declaration name: (_) @name (enum_member_declaration_list)? @body) @enum
(delegate_declaration name: (_) @name) @type

[(method_declaration name: (_) @name [(block) @body (arrow_expression_clause "=>" @open)]?)
 (constructor_declaration name: (_) @name [(block) @body (arrow_expression_clause "=>" @open)]?)
 (destructor_declaration name: (_) @name [(block) @body (arrow_expression_clause "=>" @open)]?)
 (operator_declaration operator: _ @title [(block) @body (arrow_expression_clause "=>" @open)]?)
 (conversion_operator_declaration type: (_) @title [(block) @body (arrow_expression_clause "=>" @open)]?)
 (indexer_declaration "this" @name [(accessor_list) @body (arrow_expression_clause "=>" @open)])] @method
(local_function_statement name: (_) @name [(block) @body (arrow_expression_clause "=>" @open)]?) @function
(property_declaration name: (_) @name [(accessor_list) @body (arrow_expression_clause "=>" @open)]) @variable
(event_declaration name: (_) @name (accessor_list)? @body) @variable
(enum_member_declaration name: (_) @name "="? @open) @field
(variable_declarator name: (_) @name "="? @open) @variable
