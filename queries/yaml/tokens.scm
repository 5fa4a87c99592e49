[(block_scalar) (single_quote_scalar) (double_quote_scalar)] @literal
(plain_scalar) @text
