[(pair . (_) @unique) (table . (_) @unique)]
