(snippet_statement (snippet_start (snippet_name) @title) @open (snippet_end) @close) @function
