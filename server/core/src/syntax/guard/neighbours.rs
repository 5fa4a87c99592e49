//! The unchanged lines beside a hunk that it may break, as ranges of the text after it.

use std::ops::Range;

use crate::edit::Hunk;
use crate::text::{Text, indentation};
use crate::words::is_word;

/// How many blank lines may stand between a change and its neighbour.
const MAX_BLANK_RUN: usize = 8;

/// The hunk, and a line of code on each side.
pub fn both(after: &Text, hunk: &Hunk) -> Range<usize> {
    let (lines, end) = (&hunk.after, after.line_count() + 1);
    let is_code = |line: &usize| !after.is_blank(*line);
    let above = (1..lines.start.min(end)).rev().take(MAX_BLANK_RUN).find(is_code).unwrap_or(lines.start);
    let below = (lines.end..end).take(MAX_BLANK_RUN).find(is_code).map_or(lines.end, |line| line + 1);
    after.line_start(above.clamp(1, end))..after.line_start(below.clamp(1, end))
}

/// The same, but lines that are changed in place do without a neighbour that has beside it what it had before.
///
/// ```text
/// x = f(a);      became   x = g(b, c);     neither
/// while (a);              b();             the line above, which may end a `do`
/// x = a +                 x = a;           the line below
/// ```
pub fn affected(before: &Text, after: &Text, hunk: &Hunk) -> Range<usize> {
    let wide = both(after, hunk);
    if hunk.before.len() != hunk.after.len() || hunk.after.end > after.line_count() + 1 {
        return wide;
    }
    let own = after.bytes_of(&hunk.after);
    let start = if starts_alike(before, after, hunk) { own.start } else { wide.start };
    start..if ends_alike(before, after, hunk) { own.end } else { wide.end }
}

/// Whether the line above is followed by the same margin and word as it was.
pub fn starts_alike(before: &Text, after: &Text, hunk: &Hunk) -> bool {
    let old = line(before, hunk.before.start).and_then(opening);
    old.is_some() && old == line(after, hunk.after.start).and_then(opening)
}

/// Whether the line below follows the same margin and last character as it did.
pub fn ends_alike(before: &Text, after: &Text, hunk: &Hunk) -> bool {
    let old = line(before, hunk.before.end - 1).and_then(ending);
    old.is_some() && old == line(after, hunk.after.end - 1).and_then(ending)
}

fn line(text: &Text, number: usize) -> Option<&str> {
    (1..=text.line_count()).contains(&number).then(|| text.line(number))
}

/// A line up to the end of the word that starts it. In `async for`, that is the second.
fn opening(line: &str) -> Option<&str> {
    let code = line.trim_ascii_start().trim_start_matches("async ");
    let rest = code.trim_start_matches(is_word);
    (rest.len() < code.len()).then(|| &line[..line.len() - rest.len()])
}

/// A line's margin and last character, with all letters as one. `None` if that may be a comment's.
fn ending(line: &str) -> Option<(&str, char)> {
    let last = line.trim_ascii_end().chars().next_back()?;
    let may_have_comment = line.contains('#') || ["//", "/*", "*/", "--"].iter().any(|mark| line.contains(mark));
    (!may_have_comment).then(|| (indentation(line), if is_word(last) { 'a' } else { last }))
}
