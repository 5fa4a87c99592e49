//! Proves that a closing line was lost or doubled, by trying the text with one more or one fewer.

use tree_sitter::Tree;

use crate::edit::{Edit, Hunk, Replacement};
use crate::syntax::backends::tree_sitter::parse::{errors, is_clean, moved, parse};
use crate::syntax::{Source, SyntaxError};
use crate::text::{Lines, Text, indentation};
use crate::words::is_word;

/// Each try is a parse, of this many bytes in all at the most.
const MAX_TRIES: usize = 12;
const MAX_TRIED_BYTES: usize = 2 << 20;

/// How much of a text its grammar could not read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ErrorExtent {
    pub count: usize,
    bytes: usize,
}

impl ErrorExtent {
    pub fn of(tree: &Tree) -> Self {
        let errors = errors(tree);
        let bytes = errors.iter().filter(|error| error.is_error()).map(|error| error.byte_range().len()).sum();
        Self { count: errors.len(), bytes }
    }

    pub fn exceeds(self, other: Self) -> bool {
        self.count > other.count || self.bytes > other.bytes
    }
}

/// The closing line whose loss or gain accounts for all the errors that `after` has beyond `was`.
///
/// ```text
/// if a then      parses with one more `end`, so that is missing
///   b()
/// ```
pub fn by_closer(before: &Source, edit: &Edit, after: &Source, was: ErrorExtent) -> Option<SyntaxError> {
    let (language, text) = (after.language()?, after.text());
    let hunks = edit.hunks(before.text(), text);
    let tries = hunks.iter().flat_map(|hunk| tries(language.closers, before.text(), hunk, text));
    let repairs = |(change, _): &(Replacement, String)| {
        let repair = Edit::new(vec![change.clone()]).ok()?;
        // Errors that were there before are only read alike by a fresh parse.
        let old = after.tree().filter(|_| was.count == 0).and_then(|tree| moved(tree, text, &repair));
        let tree = parse(language, &repair.apply(text.as_str()), old.as_ref()).ok()?;
        Some(is_clean(&tree) || ErrorExtent::of(&tree) == was)
    };
    let (change, message) =
        tries.take(MAX_TRIES.min(2 + MAX_TRIED_BYTES / (1 + text.len()))).find(|each| repairs(each) == Some(true))?;
    Some(SyntaxError::new(change.range.start, message))
}

/// The likeliest first: a typed closer fewer, a removed one back, any one more, and the next one below fewer.
fn tries(closers: &[&str], before: &Text, hunk: &Hunk, after: &Text) -> Vec<(Replacement, String)> {
    let closes = |line: &str| {
        let is_word_of = |closer: &&str| {
            let (line, word) = (line.trim_start().to_ascii_lowercase(), closer.trim_end_matches("()"));
            line.strip_prefix(word).is_some_and(|rest| !rest.starts_with(is_word))
        };
        let marks = line.trim().trim_end_matches([';', ',']);
        (!marks.is_empty() && marks.chars().all(|mark| ")]}".contains(mark)))
            || line.trim_start().starts_with("</")
            || closers.iter().any(is_word_of)
    };
    let fewer = |number: usize| {
        (
            Replacement::new(after.span(Lines::one(number)), ""),
            format!("`{}` has nothing to close", after.line(number).trim()),
        )
    };
    let end = after.line_start(hunk.after.end);
    let more = |line: &str| (Replacement::new(end..end, format!("{line}\n")), format!("missing `{}`", line.trim()));
    let removed = || hunk.before.clone().map(|number| before.line(number));
    let margin = removed().filter(|line| !line.trim().is_empty()).map(|line| indentation(line).len()).min();
    let is_orphan =
        |&number: &usize| closes(after.line(number)) && Some(indentation(after.line(number)).len()) <= margin;
    let typed = hunk.after.clone().rev().filter(|&number| closes(after.line(number))).take(2).map(fewer);
    let lost = removed().rev().filter(|line| closes(line)).take(1).chain(closers.iter().copied()).map(more);
    typed.chain(lost).chain((hunk.after.end..=after.line_count()).find(is_orphan).map(fewer)).collect()
}
