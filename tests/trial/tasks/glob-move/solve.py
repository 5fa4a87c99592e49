from support import cut, replace, write

LIB, NEW = "src/lib.rs", "src/pattern.rs"
variants = cut(LIB, "use CharSpecifier::", "\n\n")
moved = cut(LIB, "/// A pattern parsing error.", "// Fills `todo`") + cut(
    LIB, "fn parse_char_spec", "/// Configuration"
)
imports = "use std::error::Error;\nuse std::fmt;\nuse std::path::{self, Path};\nuse std::str::FromStr;\n\n"
write(NEW, f"{imports}{variants.replace('use ', 'use self::')}\nuse MatchOptions;\n\n{moved}")
for item in ["original: String", "tokens: Vec<PatternToken>,", "is_recursive: bool", "enum PatternTo", "enum CharSpec"]:
    replace(NEW, item, f"pub(crate) {item}")
module = "\nmod pattern;\n\nuse pattern::PatternToken::Char;\npub use pattern::{Pattern, PatternError};\n"
replace(LIB, "use std::str::FromStr;\n", module)
