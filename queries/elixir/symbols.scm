(comment) @comment
((unary_operator "@" (call target: (identifier) @tag)) @attribute
  (#any-of? @tag "doc" "typedoc" "spec" "impl" "deprecated" "tag" "decorate"))
((unary_operator "@" (call target: (identifier) @tag)) @skip (#any-of? @tag "moduledoc" "behaviour" "derive"))
((unary_operator "@" (call target: (identifier) @tag (arguments (binary_operator left: (_) @name "::" @open)))) @type
  (#any-of? @tag "type" "typep" "opaque" "callback"))
(unary_operator "@" (call target: (identifier) @name @open (arguments))) @variable

((call target: (identifier) @macro (arguments . (_) @name) (do_block) @body) @module
  (#any-of? @macro "defmodule" "defprotocol" "defimpl"))
((call target: (identifier) @macro (arguments . (_) @name (keywords (pair key: (_) @open) .)?) (do_block)? @body) @function
  (#any-of? @macro "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate" "defn" "defnp"))
; Tests, by title.
((call target: (identifier) @macro (arguments . (string) @title) (do_block) @body) @function
  (#any-of? @macro "describe" "test" "property"))

(binary_operator left: (_) @inner "when")
(binary_operator operator: _ @inner)
(call target: (identifier) @inner)
