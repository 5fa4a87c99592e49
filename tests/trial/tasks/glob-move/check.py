import re

from support import original, read, run_rust

lib, pattern = read("src/lib.rs"), read("src/pattern.rs")
moved = """struct Pattern, struct PatternError, enum PatternToken, enum CharSpecifier, enum MatchResult, impl Pattern,
for Pattern, for PatternError, const ERROR_WILDCARDS, const ERROR_RECURSIVE_WILDCARDS, const ERROR_INVALID_RANGE,
fn parse_char_specifiers, fn in_char_specifiers, fn chars_eq"""
for item in re.split(r",\s", moved):
    definition = rf"(?m)^(?=\w).*{item}\b"
    assert re.search(definition, pattern) and not re.search(definition, lib), item
for item in ["struct MatchOptions", "struct Paths", "fn fill_todo", "mod test"]:
    assert item in lib and item not in pattern, item
assert "pub mod pattern" not in lib
assert not re.search(r"pub (enum|tokens|is_recursive|original)", pattern), "the public API grew"
for comment in re.findall(r"//.*", original("src/lib.rs")):
    assert comment in lib or comment in pattern, comment
program = """
fn main() {
    let error: glob::PatternError = glob::Pattern::new("a**b").unwrap_err();
    assert!(error.pos < 4 && !error.msg.is_empty());
    assert!("[a-c]?*".parse::<glob::Pattern>().unwrap().matches("bxyz"));
    assert_eq!(glob::glob("src/**/pat*.rs").unwrap().count(), 1);
}
"""
run_rust("glob", "2015", program, "-Dunused", "-Dprivate_interfaces")
assert lib.count("#[test]") == original("src/lib.rs").count("#[test]")
