(Comment) @comment

; `<target name="build">` is `target.build`.
([(element (STag (Name) @title (Attribute (Name) @which (AttValue) @title)) @open (ETag) @close)
  (element (EmptyElemTag (Name) @title (Attribute (Name) @which (AttValue) @title)))] @key
  (#any-of? @which "id" "name" "key" "Include" "Name" "android:name" "android:id"))
[(element (STag (Name) @title) @open (ETag) @close) (element (EmptyElemTag (Name) @title))] @key
