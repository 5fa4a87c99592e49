[(pair . (_) @unique) (table . (_) @unique)]
(table_array_element . (_) @renews)
