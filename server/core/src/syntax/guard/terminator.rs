//! Finds a forgotten `;` or `,` by trying one: the commonest slip, and one that parsers describe badly.

use std::ops::Range;

use stet_grammars::Language;
use tree_sitter::Tree;

use crate::syntax::SyntaxError;
use crate::syntax::backends::tree_sitter::parse::{parse, walk};
use crate::syntax::excerpt::Excerpt;
use crate::syntax::ranges::first_meeting;
use crate::text::{Text, indentation};
use crate::words::is_word;

/// Each try is a parse.
const MAX_TRIES: usize = 4;

/// A line of the excerpt that lacks only its last mark for the errors near the change to go.
pub fn missing(language: &Language, excerpt: &Excerpt, tree: &Tree) -> Option<SyntaxError> {
    let text = &excerpt.text;
    let (error, near) = first_error_within(tree, &excerpt.touched)?;
    let lines = text.lines_of(&(error.start.max(near.start)..error.end.min(near.end)));
    let ends = text
        .around(lines, 1)?
        .numbers()
        .filter_map(|number| Some(text.line_start(number) + unfinished(text.line(number))?.len()));
    let tries = ends.flat_map(|end| language.terminators.chars().map(move |mark| (end, mark)));
    let (at, mark) = tries.take(MAX_TRIES).find(|&(at, mark)| {
        let repaired = format!("{}{mark}{}", &text[0..at], &text[at..text.len()]);
        parse(language, &repaired, None)
            .is_ok_and(|tree| first_error_within(&tree, std::slice::from_ref(near)).is_none())
    })?;
    Some(SyntaxError::new(excerpt.shifts.original(at), format!("missing `{mark}`")))
}

/// A line's code, if a terminator could follow it.
fn unfinished(line: &str) -> Option<&str> {
    let code = line.split(" //").next()?.split(" /*").next()?.trim_end();
    code.ends_with(|last: char| last.is_alphanumeric() || ")]}\"'_?+-".contains(last)).then_some(code)
}

/// An innermost error that meets one of `ranges`, and that range.
fn first_error_within<'a>(tree: &Tree, ranges: &'a [Range<usize>]) -> Option<(Range<usize>, &'a Range<usize>)> {
    let mut found: Option<(Range<usize>, _)> = None;
    walk(tree, |node, _| {
        let range = node.start_byte()..node.end_byte() + 1;
        let passed = found.as_ref().is_some_and(|(error, _)| error.end <= range.end && error.start < range.start);
        let Some(near) = first_meeting(ranges, &range).filter(|_| node.has_error() && !passed) else { return false };
        if node.is_error() || node.is_missing() {
            found = Some((range, near));
        }
        true
    });
    found
}

/// Whether a line is a statement that has no `;`, and no macro to excuse that.
///
/// ```text
///     total = sum(a)      may be        DECLARE(a)      if (a)          are not
///     return total;                     int b;              b();
/// ```
pub fn may_be_lacking(text: &Text, number: usize) -> bool {
    let Some(code) = unfinished(text.line(number)) else { return false };
    let next = (number + 1..=text.line_count()).find(|&next| !text.is_blank(next)).map_or("", |next| text.line(next));
    let (margin, code) = (indentation(text.line(number)).len(), code.trim_start());
    let starts_next = next.trim_start().starts_with(|first: char| first.is_alphabetic() || "}/*_".contains(first));
    let first_word = code.split(|each| !is_word(each)).next().unwrap_or_default();
    let acts = code.contains(['(', '=']) || matches!(first_word, "return" | "break" | "continue");
    let is_plain =
        code.starts_with(char::is_lowercase) && !code.ends_with(char::is_uppercase) && first_word != "requires";
    let goes_on =
        ["override", "noexcept", "final", "requires", "__"].iter().any(|word| next.trim_start().starts_with(word));
    let is_whole = number > 1
        && !text.line(number - 1).trim_end().ends_with([',', '('])
        && !code.ends_with('}')
        && !goes_on
        && code.matches('(').count() == code.matches(')').count();
    is_whole && margin > 0 && indentation(next).len() <= margin && starts_next && acts && is_plain
}

/// Whether a line is only a call, of something that other lines do not always call with a `;`. A macro may bring its own.
///
/// ```text
/// trace(a)      may be a macro, unless all its other calls are like `trace(b);`
/// ```
pub fn may_call_macro(text: &Text, number: usize) -> bool {
    let code = text.line(number).trim();
    let Some(call) = code.find('(').filter(|&at| code[..at].chars().all(is_word)).map(|at| &code[..=at]) else {
        return false;
    };
    let others = || (1..=text.line_count()).filter(|&other| other != number).map(|other| text.line(other).trim());
    !others().any(|other| other.contains(call) && other.ends_with(';'))
        || others().any(|other| other.starts_with(call) && other.ends_with(')'))
}
