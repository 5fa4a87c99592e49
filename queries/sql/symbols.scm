[(comment) (marginalia)] @comment
(statement (cte)) @plain
(statement) @wrapper

(create_table (object_reference) @name (column_definitions)? @body) @struct
(create_view (object_reference) @name (keyword_as) @open) @type
(create_materialized_view (object_reference) @name (keyword_as) @open) @type
(create_function (object_reference) @name (function_body (dollar_quote) @open (dollar_quote) @close)?) @function
(create_type (object_reference) @name ) @type
(create_trigger (object_reference) @name ) @function
(create_sequence (object_reference) @name ) @type
(create_index column: (_) @title) @type
(create_schema (identifier) @title) @module
(column_definition name: (_) @title) @field
(cte (identifier) @title "(" @open ")" @close) @function
