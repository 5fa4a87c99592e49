(comment) @comment
(description) @doc
[(selection_set) (arguments_definition)] @skip

[(object_type_definition (name) @name (fields_definition)? @body) (input_object_type_definition (name) @name (input_fields_definition)? @body)] @struct
(interface_type_definition (name) @name (fields_definition)? @body) @interface
(enum_type_definition (name) @name (enum_values_definition)? @body) @enum
([(object_type_extension (name) @name (fields_definition)? @body) (interface_type_extension (name) @name (fields_definition)? @body)
  (input_object_type_extension (name) @name (input_fields_definition)? @body) (enum_type_extension (name) @name (enum_values_definition)? @body)] @struct
  (#set! extends))
[(union_type_definition (name) @name) (scalar_type_definition (name) @name) (directive_definition (name) @name)] @type
[(operation_definition (name) @name (selection_set) @body) (fragment_definition (fragment_name) @name (selection_set) @body)] @function
[(field_definition (name) @name) (input_value_definition (name) @name) (enum_value_definition (enum_value) @name)] @field
