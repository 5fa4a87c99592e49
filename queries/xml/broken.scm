(STag (Name) @opens)
