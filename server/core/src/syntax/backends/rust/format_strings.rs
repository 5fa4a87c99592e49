//! The names inside format strings, which the parser reads as plain text.

use std::ops::Range;

use ra_ap_parser::{SyntaxKind, T};

use super::tree::Node;
use crate::words::is_word;

/// The words that formatting macros have in their names. Strings given to other macros are only text.
const FORMATTING: &str = "anyhow assert bail debug display ensure eprint eprintdoc eprintln err error event eyre fatal fmt \
    format formatdoc info log panic print printdoc println todo trace unimplemented unreachable warn write writedoc writeln";

/// Where `name` is an argument of the format string in `list`, if that is the input of a formatting macro.
pub fn arguments(list: Node, text: &str, name: &str) -> Vec<Range<usize>> {
    let Some(literal) = format_string(list, text) else { return Vec::new() };
    let (mut found, mut at) = (Vec::new(), literal.start);
    let is_raw = text[at..].starts_with('r');
    while let Some(skipped) = text[at..literal.end].find(['{', '\\']) {
        at += skipped;
        let rest = &text[at..literal.end];
        if rest.starts_with('\\') {
            at += ["\\\\", "\\u{"]
                .iter()
                .find(|escape| !is_raw && rest.starts_with(**escape))
                .map_or(1, |escape| escape.len());
        } else if rest.starts_with("{{") {
            at += 2;
        } else {
            let field = rest[1..].split(['{', '}']).next().unwrap_or_default();
            if rest[1 + field.len()..].starts_with('}') {
                found.extend(in_field(field, name).map(|offset| at + 1 + offset..at + 1 + offset + name.len()));
            }
            at += 1 + field.len();
        }
    }
    found
}

/// `{name}`, `{name:?}`, and `name$` as a width or a precision.
fn in_field(field: &str, name: &str) -> impl Iterator<Item = usize> {
    let argument = field.split(':').next().unwrap_or_default();
    let counts = field.match_indices(name).map(|found| found.0).filter(move |&at| {
        let before = field[..at].trim_end_matches('0');
        at > argument.len() && field[at + name.len()..].starts_with('$') && !before.ends_with(is_word)
    });
    (argument.trim_end() == name).then_some(0).into_iter().chain(counts)
}

/// The first argument in `list` that is one string literal and is not an operand of an assertion.
fn format_string(list: Node, text: &str) -> Option<Range<usize>> {
    let before = text[..list.range().start].trim_end();
    let (before, is_macro) = before.strip_suffix('!').map_or((before, false), |before| (before, true));
    let name = before.rsplit(|each| !is_word(each)).next()?;
    let is_attribute = before[..before.len() - name.len()].ends_with("#[");
    let has = |word| name.split('_').any(|part| part == word);
    if !(is_macro || is_attribute) || !FORMATTING.split(' ').any(has) || has("snapshot") {
        return None;
    }
    let compares = has("eq") || has("ne") || has("matches");
    let operands = if has("assert") || has("ensure") { 1 + usize::from(compares) } else { 0 };
    let tokens: Vec<Node> = list.children().skip(1).collect();
    let arguments = tokens.split(|token| matches!(token.kind(), T![,] | T![')'] | T![']'] | T!['}']));
    arguments.skip(operands).find_map(|argument| match argument {
        [only] if only.kind() == SyntaxKind::STRING => Some(only.range()),
        _ => None,
    })
}
