//! Which lines of a numbered place the caller must have seen, and has not.

use crate::fold;
use crate::place::{Line, Place};
use crate::syntax::Source;
use crate::text::{Lines, Text};

/// A range may lose this many lines unseen between ends that were shown, as a call's arguments are between two matches.
const SHORT_MIDDLE: usize = 8;

/// Whether a line was shown, or is blank with only blank lines between it and one that was.
pub fn is_seen(text: &Text, seen: &[Lines], number: usize) -> bool {
    let next = seen.partition_point(|run| run.last < number);
    let all_blank = |first: usize, last: usize| last <= text.line_count() && (first..=last).all(|at| text.is_blank(at));
    text.is_empty()
        || seen.get(next).is_some_and(|run| run.first <= number || all_blank(number, run.first - 1))
        || next.checked_sub(1).is_some_and(|index| all_blank(seen[index].last + 1, number))
}

/// The first end of `place` that was not seen. The last line is an end only of a place that loses its text.
pub fn end(text: &Text, seen: &[Lines], place: &Place, loses_text: bool) -> Option<usize> {
    let to_the_end = loses_text && matches!(place, Place::Lines { last: Line::Last, .. });
    place.numbers().into_iter().chain(to_the_end.then(|| text.line_count())).find(|&at| !is_seen(text, seen, at))
}

/// The runs of `lines` that would go unseen, if they are many. A symbol whose range was shown counts as seen.
///
/// ```text
/// 12   def old():       shown by an outline as 12-80, so `delete 12-80` is known
/// 30       retry(a)
/// 70       retry(b)     shown by grep, so `delete 30-70` loses 39 lines that nobody saw
/// ```
pub fn middle(source: &Source, seen: &[Lines], lines: Lines) -> Vec<Lines> {
    let text = source.text();
    let unseen = |known: &[Lines]| {
        let unseen = lines.numbers().filter(|&at| !text.is_blank(at) && !Lines::one(at).is_within(known));
        Some(unseen.map(Lines::one).collect::<Vec<_>>()).filter(|unseen| unseen.len() > SHORT_MIDDLE)
    };
    if lines.is_within(seen) || unseen(seen).is_none() {
        return Vec::new();
    }
    let is_known =
        |part: &Lines| part.is_within(&[lines]) && is_seen(text, seen, part.first) && is_seen(text, seen, part.last);
    let parts = source.symbols().iter().flat_map(|symbol| {
        let whole = text.lines_of(&symbol.span);
        let from_head = Lines { first: text.line_of(symbol.head.start), ..whole };
        [Some(whole), Some(from_head), symbol.body.as_ref().map(|body| text.lines_of(body))]
    });
    let known = Lines::union(
        parts.flatten().filter(is_known).chain(seen.iter().copied()).chain(fold::known(source, lines, seen)),
    );
    Lines::union(unseen(&known).unwrap_or_default())
}
