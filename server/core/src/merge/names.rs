//! The names that a line defines, told from its look alone, since inserted lines rarely parse by themselves.

use super::shape::{is_word, words};

#[rustfmt::skip]
const DEFINERS: &[&str] = &[
    "class", "const", "def", "define", "enum", "fn", "fun", "func", "function", "interface", "let", "local",
    "macro_rules", "mod", "module", "static", "struct", "trait", "type", "union", "val", "var",
];
#[rustfmt::skip]
const MODIFIERS: &[&str] = &[
    "abstract", "async", "crate", "data", "declare", "default", "export", "extern", "final", "internal", "mut",
    "override", "private", "protected", "pub", "public", "readonly", "super", "unsafe",
];
const CONTROL: &[&str] = &["assert", "catch", "else", "for", "if", "match", "return", "switch", "while", "with"];

pub fn is_import(line: &str) -> bool {
    let first = words(line).find(|word| !MODIFIERS.contains(word));
    matches!(first, Some("import" | "use" | "using" | "include")) && !line.contains(" = ")
        || first == Some("from") && line.contains(" import ")
}

/// Whether a line starts with a keyword such as `fn` or `class`.
pub fn is_definition(line: &str) -> bool {
    words(line).find(|word| !MODIFIERS.contains(word)).is_some_and(|word| DEFINERS.contains(&word))
}

/// What `line` imports, declares, assigns or is the key of.
pub fn defined(line: &str) -> Vec<&str> {
    let line = line.trim_ascii();
    if is_import(line) {
        return imported(line);
    }
    if words(line).next().is_some_and(|first| line.starts_with(first) && CONTROL.contains(&first)) {
        return Vec::new();
    }
    declared(line).or_else(|| assigned(line)).or_else(|| method(line)).filter(|&name| name != "_").into_iter().collect()
}

/// The names of imports, functions, types and constants, which a block has just once. Variables come and go.
pub fn lasting(line: &str) -> Vec<&str> {
    let is_variable = matches!(words(line).next(), Some("let" | "var" | "val" | "local"));
    let is_constant =
        line.split_once(" = ").is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_uppercase() || c == '_'));
    let starts_with_code = line.trim_ascii_start().starts_with(is_word);
    if starts_with_code && (is_import(line) || is_definition(line) && !is_variable || is_constant) {
        defined(line)
    } else {
        Vec::new()
    }
}

pub fn imported(line: &str) -> Vec<&str> {
    let list = line.split(" from ").next().unwrap_or(line);
    let names = list.split(',').filter_map(|item| {
        item.rsplit([' ', ':', '{', '(']).find(|part| !part.trim_matches([';', '}', ')']).is_empty())
    });
    let names = names.map(|name| name.trim_end_matches([';', '}', ')']));
    names.filter(|name| !matches!(*name, "*" | "_" | "self" | "import")).collect()
}

/// As in `pub fn name(` or `let name =`.
fn declared(line: &str) -> Option<&str> {
    // A Go method goes by its receiver and its name together.
    if let Some(method) = line.strip_prefix("func (") {
        return method.split('(').next();
    }
    let head = line.split(['=', ':']).next()?;
    let head = if head.starts_with("pub(") { head.split_once(')')?.1 } else { head }.split(['(', '<', '{']).next()?;
    let name = head.split_ascii_whitespace().next_back().filter(|_| is_definition(head))?.trim_end_matches(';');
    let name = if head.starts_with('#') || head.contains(" extends ") || head.contains(" implements ") {
        words(head).find(|word| !DEFINERS.contains(word) && !MODIFIERS.contains(word))?
    } else {
        name
    };
    (!DEFINERS.contains(&name)).then_some(name)
}

/// As in `name = 1`, `name: 1`, `"name": 1` or `Name => 1`.
fn assigned(line: &str) -> Option<&str> {
    if let Some(quote) = line.chars().next().filter(|c| matches!(c, '"' | '\'')) {
        let (key, rest) = line[1..].split_once(quote)?;
        return rest.trim_ascii_start().starts_with([':', '=']).then_some(key);
    }
    if let Some((pattern, _)) =
        line.split_once(" => ").filter(|(pattern, _)| !pattern.contains(['=', '.']) && !pattern.ends_with("()"))
    {
        return Some(pattern);
    }
    let (head, rest) = line.split_at(line.find([':', '=', '('])?);
    let mut parts = head.split_ascii_whitespace().filter(|part| !MODIFIERS.contains(part));
    let name = parts.next_back().filter(|name| name.ends_with(|c| is_word(c) || c == ']'))?;
    let is_key = (rest == ":" || rest.starts_with(": ")) && parts.next().is_none();
    (is_key || rest.starts_with(":=") || rest.starts_with('=') && !rest.starts_with("==")).then_some(name)
}

/// As in `int size(void) {`.
fn method(line: &str) -> Option<&str> {
    let (head, rest) = line.split_once('(')?;
    let name = head.rsplit([' ', '*', '&']).next()?;
    let opens = rest.ends_with('{') && rest.matches(')').count() > rest.matches('(').count();
    (opens && !name.is_empty() && !name.contains('.')).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(line: &str, expected: &[&str]) {
        assert_eq!(defined(line), expected);
    }

    #[test]
    fn definitions_have_names() {
        check("pub(crate) async fn parse<T>(text: &str) {", &["parse"]);
        check("    def parse(self, a=1):", &["parse"]);
        check("export class A extends B {", &["A"]);
        check("const LIMIT: usize = 3;", &["LIMIT"]);
        check("let mut total = 0;", &["total"]);
        check("#define LIMIT 3", &["LIMIT"]);
        check("self.size = 3", &["self.size"]);
        check("size: int = 3", &["size"]);
        check("  \"a key\": 3,", &["a key"]);
        check("static int size(void) {", &["size"]);
        check("Kind::A => 1,", &["Kind::A"]);
        check("use a::{b, c as d};", &["b", "d"]);
        check("from a import b, c", &["b", "c"]);
    }

    #[test]
    fn statements_have_none() {
        for line in
            ["total += 1", "print(a, end='')", "if a == b:", "for i in x:", "let _ = f();", "- name: x", "a::b();"]
        {
            check(line, &[]);
        }
    }
}
