[(STag (Name) @identifier) (ETag (Name) @identifier) (EmptyElemTag (Name) @identifier) (Attribute (Name) @identifier)]
(Comment) @comment
(AttValue) @literal
(CDSect) @string
(CharData) @text
