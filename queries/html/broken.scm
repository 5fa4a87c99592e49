(start_tag (tag_name) @opens)
