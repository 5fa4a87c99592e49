//! `PATTERN => TEMPLATE`, on the directive's line or on those below it.

use super::Rewrite;
use crate::text::indentation;

const USAGE: &str = "write `@@ rewrite old($X, $$$REST) => new($$$REST, $X)`";

/// The places before the word `rewrite`, and what follows it.
pub fn split(line: &str) -> Option<(&str, &str)> {
    let (places, rest) = line.split_once(" rewrite").filter(|(_, rest)| rest.is_empty() || rest.starts_with(' '))?;
    // Elsewhere the word is a symbol's name, or text of an `s`.
    let is_keyword = |word: &str| ["replace", "after", "before", "delete", "indent", "move", "copy"].contains(&word);
    let is_name = places.split_whitespace().any(|word| is_keyword(word) || word == "rename")
        || places.ends_with(',')
        || rest.trim_start().starts_with("rename ")
        || super::substitution::split(line).is_some_and(|(before, _)| before.len() <= places.len() + " rewrite".len());
    (!is_name).then_some((places, rest.trim()))
}

/// `inline` follows the word `rewrite`, and `below` is the directive's text.
pub fn parse(inline: &str, below: &str) -> Result<Rewrite, String> {
    if arrows(inline).len() == 1 && !inline.ends_with("=>") && is_balanced(inline) && !below.trim().is_empty() {
        return Err("text follows it; for a template of several lines, end the directive with `=>`".to_owned());
    }
    let text = format!("{inline}\n{below}");
    let (pattern, template) = match text.split_once("\n=>\n") {
        Some(sides) => sides,
        None => match arrows(&text)[..] {
            [at] => (&text[..at], &text[at + "=>".len()..]),
            [] => return Err(USAGE.to_owned()),
            _ => {
                return Err("it has several `=>`; below `@@ rewrite`, put the pattern, a line `=>`, and the template"
                    .to_owned());
            }
        },
    };
    let rewrite = Rewrite { pattern: flush_left(pattern), template: flush_left(template) };
    if rewrite.pattern.is_empty() { Err(USAGE.to_owned()) } else { Ok(rewrite) }
}

fn is_balanced(code: &str) -> bool {
    code.matches(['(', '[', '{']).count() == code.matches([')', ']', '}']).count()
}

/// Each `=>` that stands alone, outside brackets and double quotes.
///
/// ```text
/// map($X => $Y) => each($Y)      only the second
/// ```
fn arrows(text: &str) -> Vec<usize> {
    let (mut depth, mut is_quoted) = (0_isize, false);
    let (mut outer, mut all) = (Vec::new(), Vec::new());
    for (at, each) in text.char_indices() {
        let is_space = |side: Option<char>| side.is_none_or(char::is_whitespace);
        match each {
            '"' if !text[..at].ends_with('\\') => is_quoted = !is_quoted,
            '(' | '[' | '{' if !is_quoted => depth += 1,
            ')' | ']' | '}' if !is_quoted => depth -= 1,
            '=' if text[at..].starts_with("=>")
                && is_space(text[..at].chars().next_back())
                && is_space(text[at + 2..].chars().next()) =>
            {
                all.push(at);
                outer.extend((depth == 0 && !is_quoted).then_some(at));
            }
            _ => {}
        }
    }
    if outer.is_empty() { all } else { outer }
}

/// Without the blank lines round it, or the margin of a text that starts on a line of its own.
fn flush_left(text: &str) -> String {
    let starts_inline = text.starts_with(' ') && text.lines().next().is_some_and(|line| !line.trim().is_empty());
    let first = text.lines().find(|line| !line.trim().is_empty()).unwrap_or("");
    let margin = if starts_inline && !text.starts_with("  ") { "" } else { indentation(first) };
    let lines: Vec<&str> = text.trim().lines().map(|line| line.strip_prefix(margin).unwrap_or(line)).collect();
    lines.join("\n")
}
