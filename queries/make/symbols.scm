(comment) @comment
((rule (targets . (word) @target)) @skip (#any-of? @target ".PHONY" ".SUFFIXES" ".PRECIOUS" ".SILENT"))

(rule (targets . (_) @title) (recipe (conditional (recipe_line))) @body) @function
; The grammar takes any conditional after a recipe for part of it.
(rule (targets . (_) @title) [":" "::" "&:"] @open @last (prerequisites)? @open @last order_only: (_)? @open @last (recipe (recipe_line)* @last)?) @function
[(variable_assignment name: (_) @title operator: _ @open) (shell_assignment name: (_) @title operator: _ @open)] @variable
(define_directive name: (_) @title @open operator: ["=" ":=" "::=" "?=" "+="]? @open "endef" @close) @variable
