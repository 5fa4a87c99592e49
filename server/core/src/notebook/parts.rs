//! What the parsers see of a notebook: each cell alone, with IPython's additions to Python overwritten.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use stet_grammars::Language;

use super::markers::{self, Block, Kind};
use crate::syntax::{Part, PartRole, Source};
use crate::text::{Text, indentation};

/// Magics that run Python: the rest of their line, and as `%%time` the rest of their cell.
const RUNNING: [&str; 5] = ["time", "timeit", "capture", "prun", "debug"];

/// A statement that IPython takes for itself: `%ls`, `!ls`, `files = !ls`, `?len`, `len?`, or a call as `/f 1`.
static MAGIC: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:([%!?/,;])|[^=#\n]*=[ \t]*([%!])|([A-Za-z0-9_.*\[\]\x{80}-\x{10FFFF}-]+\?\??[ \t]*\n))")
});
/// A cell of one line may leave out the `%`: `pip install numpy`.
static AUTOMAGIC: LazyLock<Regex> = LazyLock::new(|| {
    let names = "cat|cd|conda|cp|env|history|load|load_ext|ls|mamba|matplotlib|mkdir|mv|pip|rm|run|time|timeit|uv";
    pattern(&format!(r"^[ \t\n]*((?:{names}) +[^ =(\[\n][^\n]*)[ \t\n]*$"))
});
/// The Python in a magic's line: `%time f(x)`, `!ls {folder}`, `!ls $folder`.
static FRAGMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^%%?(?:time|timeit|prun|debug|capture)(?: +-[A-Za-z] *[0-9]*)* +([^\n]+)|\{([^{}\n]+)\}|\$([A-Za-z_][A-Za-z0-9_]*)",
    )
});
static AWAITING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)\b(?:await|async +(for|with))\b"));
/// A string, a comment, a bracket, or the end of a line.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?s)"""(?:[^\\]|\\.)*?"""|'''(?:[^\\]|\\.)*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#[^\n]*|\\\n|[()\[\]{}\n]"#,
    )
});

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

pub fn divide(text: &Text, kernel: Option<&'static Language>) -> Vec<Part> {
    let markdown = stet_grammars::detect(Path::new("cell.md"), "");
    let mut parts = Vec::new();
    for block in markers::blocks(text.as_str()).iter().filter(|block| !block.body.is_empty()) {
        let mut add = |start: usize, code: &str, language, role| {
            parts.push(Part { start: block.marker.end + start, source: Source::new(Text::new(code), language), role });
        };
        match block.kind {
            Kind::Markdown => add(0, block.body, markdown, PartRole::Program),
            Kind::Code if kernel.is_some_and(|language| language.name == "python") => {
                let Some((code, magics)) = python(block) else { continue };
                add(0, &code, kernel, PartRole::Program);
                for magic in magics {
                    let found = FRAGMENT.captures_iter(&block.body[magic.clone()]);
                    for code in found.filter_map(|groups| groups.iter().skip(1).flatten().next()) {
                        add(magic.start + code.start(), code.as_str(), kernel, PartRole::Fragment);
                    }
                }
            }
            Kind::Code if is_program(block.body, kernel) => add(0, &unescaped(block), kernel, PartRole::Program),
            Kind::Code => add(0, &unescaped(block), kernel, PartRole::Unguarded),
            Kind::Raw => {}
        }
    }
    parts
}

/// Kernels for Go, Rust or Java take statements that a file could not have, and each kernel has magics of its own.
fn is_program(cell: &str, kernel: Option<&Language>) -> bool {
    kernel.is_some_and(|language| ["bash", "javascript", "lua", "r", "ruby", "typescript"].contains(&language.name))
        && !cell.lines().any(|line| line.starts_with(['%', '!', '?']))
}

/// The body, with a `#` for each backslash that escapes a marker.
fn unescaped(block: &Block) -> String {
    let line = |line: &str| "#".repeat(markers::escapes(line)) + &line[markers::escapes(line)..];
    block.body.split_inclusive('\n').map(line).collect()
}

/// A cell as plain Python of the same length, and where its magics are. `None` if it is not Python, as `%%bash` is not.
///
/// ```text
/// if ready:             if ready:
///     files = !ls   ->      files = ___
/// ```
fn python(block: &Block) -> Option<(String, Vec<Range<usize>>)> {
    let mut code = unescaped(block);
    let first = code.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    let cell_magic = first.and_then(|line| line.strip_prefix("%%")?.split_whitespace().next());
    if cell_magic.is_some_and(|name| !RUNNING.contains(&name)) {
        return None;
    }
    let magics = magics(&code);
    for magic in &magics {
        code.replace_range(magic.clone(), &"_".repeat(magic.len()));
    }
    // A cell may await outside a function.
    let plain = |found: &Captures| format!("{:1$}", found.get(1).map_or("+", |word| word.as_str()), found[0].len());
    Some((AWAITING.replace_all(&code, plain).into_owned(), magics))
}

/// Only a statement can be a magic: a `%` that starts a line inside brackets or a string is Python's.
fn magics(code: &str) -> Vec<Range<usize>> {
    if let Some(automagic) = AUTOMAGIC.captures(code).and_then(|groups| groups.get(1)) {
        return vec![automagic.range()];
    }
    let (mut magics, mut at) = (Vec::new(), 0);
    while at < code.len() {
        at += indentation(&code[at..]).len();
        let magic = MAGIC.captures(&code[at..]).and_then(|groups| groups.iter().skip(1).flatten().next());
        match magic.map(|magic| at + magic.start()).filter(|&start| is_outside_literals(&code[at..start])) {
            Some(start) => {
                let mut ends = code[start..].match_indices('\n').map(|(offset, _)| start + offset);
                at = ends.find(|&end| !code[..end].ends_with('\\')).unwrap_or(code.len() - 1) + 1;
                magics.push(start..at - 1);
            }
            None => at = statement_end(code, at),
        }
    }
    magics
}

/// Whether the end of `start` is in no string and no bracket, as it is in `print("x=%d"`.
fn is_outside_literals(start: &str) -> bool {
    let rest = TOKEN
        .replace_all(start, |token: &Captures| if token[0].len() == 1 { token[0].to_owned() } else { String::new() });
    !rest.contains(['"', '\'']) && rest.matches(['(', '[', '{']).count() == rest.matches([')', ']', '}']).count()
}

fn statement_end(code: &str, start: usize) -> usize {
    let mut depth = 0_usize;
    for token in TOKEN.find_iter(&code[start..]) {
        match token.as_str() {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            "\n" if depth == 0 => return start + token.end(),
            _ => {}
        }
    }
    code.len()
}
