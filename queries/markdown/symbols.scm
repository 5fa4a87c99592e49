[(block_quote) (list) (paragraph) (fenced_code_block) (pipe_table)] @skip

([(atx_heading (atx_h1_marker) heading_content: (_) @title) (setext_heading heading_content: (_) @title @signature (setext_h1_underline))] @open @heading
  (#set! level 1))
([(atx_heading (atx_h2_marker) heading_content: (_) @title) (setext_heading heading_content: (_) @title @signature (setext_h2_underline))] @open @heading
  (#set! level 2))
((atx_heading (atx_h3_marker) heading_content: (_) @title) @open @heading (#set! level 3))
((atx_heading (atx_h4_marker) heading_content: (_) @title) @open @heading (#set! level 4))
((atx_heading (atx_h5_marker) heading_content: (_) @title) @open @heading (#set! level 5))
((atx_heading (atx_h6_marker) heading_content: (_) @title) @open @heading (#set! level 6))
