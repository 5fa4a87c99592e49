(tag_name) @component
