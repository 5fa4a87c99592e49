(comment) @comment

(message (message_name) @name (message_body) @body) @struct
(enum (enum_name) @name (enum_body) @body) @enum
(service (service_name) @name "{" @open "}" @close) @interface
(rpc (rpc_name) @name) @method
(oneof (identifier) @name "{" @open "}" @close) @field
[(field (identifier) @name) (map_field (identifier) @name) (oneof_field (identifier) @name) (enum_field (identifier) @name)] @field
