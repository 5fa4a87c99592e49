(string) @literal
