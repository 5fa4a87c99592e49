//! Guesses from one line or one path, with no parse. They put results in order, and spare parses that would find nothing.

use std::ops::Range;
use std::path::Path;

const DEFINERS: [&str; 23] = [
    "def",
    "class",
    "fn",
    "func",
    "fun",
    "function",
    "struct",
    "enum",
    "trait",
    "interface",
    "type",
    "module",
    "mod",
    "namespace",
    "record",
    "object",
    "union",
    "protocol",
    "macro_rules!",
    "#define",
    "sub",
    "defp",
    "defmodule",
];
const DECLARERS: [&str; 5] = ["const", "let", "var", "val", "static"];
/// What stands before a call or a value, and never before the name of a definition.
const USERS: [&str; 15] = [
    "return", "new", "await", "yield", "raise", "throw", "in", "if", "else", "not", "and", "or", "assert", "while",
    "extends",
];

/// Whether a file is mostly code, as data, prose and a page with a script in it are not.
pub fn is_program(path: &Path) -> bool {
    crate::detect_language(path, "").is_some_and(|language| language.is_code() && language.name != "html")
}

/// Whether a path is of tests, examples, docs or other people's code.
///
/// ```text
/// a/tests/b.py    b_test.go    ATest.java    but not src/latest.rs
/// ```
pub fn is_secondary(path: &str) -> bool {
    const FOLDERS: [&str; 15] = [
        "doc",
        "docs",
        "test",
        "tests",
        "__tests__",
        "spec",
        "testdata",
        "fixtures",
        "benches",
        "benchmarks",
        "examples",
        "vendor",
        "third_party",
        "node_modules",
        "dist",
    ];
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    folders.split('/').any(|folder| FOLDERS.contains(&folder))
        || stem.split(['_', '.', '-']).any(|word| ["test", "tests", "spec", "conftest", "min"].contains(&word))
        || ["Test", "Tests"].iter().any(|end| stem.ends_with(end))
}

/// Whether a line starts as a comment does, or goes on with one as ` * more` does.
pub fn is_comment(line: &str) -> bool {
    let line = line.trim_ascii_start();
    ["//", "/*", "* ", "# ", "-- "].iter().any(|mark| line.starts_with(mark))
}

/// Whether a line starts an import, as `from a import b` and `pub use a::b;` do.
pub fn is_import(line: &str) -> bool {
    let line = line.trim_ascii_start();
    ["import ", "from ", "use ", "pub use ", "#include", "using "].iter().any(|start| line.starts_with(start))
}

/// Each word of a line, with its place.
pub fn words(line: &str) -> impl Iterator<Item = Range<usize>> {
    let place = |word: &str| word.as_ptr().addr() - line.as_ptr().addr();
    crate::words::words(line).map(move |word| place(word)..place(word) + word.len())
}

/// The name that a line seems to define.
///
/// ```text
/// pub fn parse(text: &str)      after a keyword
/// LIMIT = 10                    assigned at the margin
/// public int size(int a) {      before parameters and a block
/// ```
pub fn defined(line: &str) -> Option<Range<usize>> {
    if is_comment(line) || is_import(line) {
        return None;
    }
    let at_margin = !line.starts_with([' ', '\t']);
    // A Go method's receiver stands between the keyword and the name.
    let receiver = line.strip_prefix("func (").and_then(|rest| rest.find(')')).map_or(0, |end| end + "func ()".len());
    let is_name = |word: &Range<usize>| {
        let (before, after) = (line[..word.start].trim_ascii(), line[word.end..].trim_ascii());
        let previous = before.rsplit([' ', '\t']).next().unwrap_or_default();
        let is_head = || !before.contains(['=', '"', '\'', '.', ',']);
        let opens_block = || after.starts_with('(') && (after.ends_with('{') || (at_margin && !before.is_empty()));
        let is_keyword = ["for", "switch", "catch", "pub", "with"].iter().chain(&USERS).chain(&DEFINERS);
        ((receiver > 0 && word.start >= receiver)
            || (DEFINERS.contains(&previous) && is_head())
            || (at_margin && DECLARERS.contains(&previous) && after.starts_with(['=', ':']))
            || (at_margin && !before.contains([' ', '(']) && after.starts_with("= "))
            || (opens_block()
                && is_head()
                && !before.contains(['(', '}'])
                && !after.contains("=>")
                && !after.contains("function")
                && !before.split(' ').any(|word| USERS.contains(&word) || ["for", "match"].contains(&word))))
            && !is_keyword.into_iter().any(|keyword| *keyword == &line[word.clone()])
    };
    words(line).take(12).find(is_name)
}

/// Whether the word at `name` is plainly no definition. In doubt this says `false`.
///
/// ```text
/// ctx.fail("no")
/// return fail(x)
/// ```
pub fn is_use(line: &str, name: Range<usize>) -> bool {
    let (before, after) = (line[..name.start].trim_ascii(), line[name.end..].trim_ascii_start());
    let previous = before.rsplit([' ', '\t']).next().unwrap_or_default();
    let is_assigned = after.starts_with('=') && !after.starts_with("==");
    let is_member = before.ends_with('.') && !before.split([' ', '\t']).any(|word| DEFINERS.contains(&word));
    let is_operand = before.ends_with(['=', '+', '!', '[']) && !before.ends_with("macro_rules!");
    before.starts_with("//")
        || before.starts_with("from ")
        || (before.starts_with("import ") && !before.contains(';'))
        || (!is_assigned && (is_member || is_operand || USERS.contains(&previous)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_are_told_from_uses() {
        for line in [
            "    async def it(self):",
            "pub(crate) fn it<T>(a: T) {",
            "func (s *Server) it(a int) error {",
            "  it(a, b = 1) {",
            "    public static List<A> it(int a) {",
            "static int it(int a)",
            "export const it = 1;",
            "it = 1",
            "A.prototype.it = function () {",
        ] {
            let name = line.find("it").unwrap();
            assert_eq!(defined(line), Some(name..name + 2), "{line}");
            assert!(!is_use(line, name..name + 2), "{line}");
        }
        for line in ["    x = it(1)", "  if (it(a)) {", "  it('works', () => {", "# class it", "    for a in it(b) {"] {
            assert_eq!(defined(line), None, "{line}");
        }
    }

    #[test]
    fn tests_are_secondary() {
        assert!(["a/tests/b.py", "b_test.go", "a.spec.ts", "ATest.java", "test_a.py"].into_iter().all(is_secondary));
        assert!(!["src/latest.rs", "contest/a.py"].into_iter().any(is_secondary));
    }
}
