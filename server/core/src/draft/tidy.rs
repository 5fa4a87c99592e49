//! The blank lines round a symbol that is deleted or moved.

use std::ops::Range;

use super::{Claim, Kind};
use crate::edit::Replacement;
use crate::indent::columns;
use crate::syntax::SymbolKind;
use crate::text::{Lines, Text};

/// What lies on one side of some lines.
struct Margin {
    blanks: usize,
    /// Whether the next code that way is the container's own, or the file's edge.
    is_edge: bool,
}

fn margin(text: &Text, mut outwards: impl Iterator<Item = usize> + Clone, width: usize) -> Margin {
    let blanks = outwards.clone().take_while(|&number| text.is_blank(number)).count();
    Margin { blanks, is_edge: outwards.nth(blanks).is_none_or(|number| columns(text.line(number)) < width) }
}

fn above(text: &Text, first: usize, width: usize) -> Margin {
    margin(text, (1..first).rev(), width)
}

fn below(text: &Text, next: usize, width: usize) -> Margin {
    margin(text, next..text.line_count() + 1, width)
}

fn margins(text: &Text, lines: Lines) -> (Margin, Margin) {
    // A condition round its attributes keeps to no indentation.
    let first = lines.numbers().find(|&number| !text.line(number).starts_with("#if")).unwrap_or(lines.first);
    let width = columns(text.line(first));
    (above(text, lines.first, width), below(text, lines.last + 1, width))
}

/// How many blank lines set a symbol off from its siblings.
pub fn customary_gap(text: &Text, lines: Lines) -> usize {
    let (above, below) = margins(text, lines);
    let gaps = [above, below].into_iter().filter(|margin| !margin.is_edge).map(|margin| margin.blanks);
    gaps.max().unwrap_or(usize::from(lines.count() > 1))
}

/// A moved symbol with `gap` blank lines on each side where it would touch a sibling.
pub fn set_off(text: &Text, at: usize, symbol: &str, gap: usize) -> String {
    let (line, width) = (text.line_of(at), columns(symbol));
    let blanks = |margin: Margin| "\n".repeat(if margin.is_edge { 0 } else { gap.saturating_sub(margin.blanks) });
    format!("{}{symbol}{}", blanks(above(text, line, width)), blanks(below(text, line, width)))
}

/// What to delete of a place that may share its lines: no line break that other code needs, and no space left double.
pub fn within_line(text: &Text, range: Range<usize>) -> Range<usize> {
    let (before, after) = (&text.as_str()[..range.start], &text.as_str()[range.end..]);
    let spaces_after = after.len() - after.trim_start_matches([' ', '\t']).len();
    match (text.is_line_start(range.start), text.is_line_start(range.end)) {
        // The last of `let a = 1, b = 2;` takes the comma before it.
        (_, false)
            if after.starts_with(';')
                && let Some(kept) = before.trim_end().strip_suffix(',') =>
        {
            kept.len()..range.end
        }
        (true, true) => range,
        (false, true) => before.trim_end_matches([' ', '\t']).len()..range.end - 1,
        (true, false) => range.start + crate::text::indentation(&text[range.clone()]).len()..range.end + spaces_after,
        (false, false) => range.start..range.end + spaces_after,
    }
}

/// Grows each run of removed symbols over the blank lines that it would leave spare. `claims` are sorted.
pub fn round_removals(text: &Text, claims: &mut Vec<Claim>) {
    let is_symbol = |claim: &Claim| matches!(claim.kind, Kind::Removal { symbol: Some(_), .. });
    let mut commas = Vec::new();
    let mut first = 0;
    while first < claims.len() {
        let mut last = first;
        if is_symbol(&claims[first]) {
            while let Some(next) =
                claims.get(last + 1).filter(|next| is_symbol(next)).map(|next| next.change.range.start)
                && text[claims[last].change.range.end..next].trim_ascii().is_empty()
            {
                claims[last].change.range.end = next;
                last += 1;
            }
            let run = claims[first].change.range.start..claims[last].change.range.end;
            let floor = first.checked_sub(1).map(|index| claims[index].change.range.end);
            let ceiling = claims.get(last + 1).map(|claim| claim.change.range.start);
            // Text put right where the symbol was takes over its blank lines.
            let is_text_at = |index: Option<usize>, at| {
                index
                    .and_then(|index| claims.get(index))
                    .is_some_and(|claim| claim.change.range == (at..at) && claim.kind == Kind::Text)
            };
            if !is_text_at(first.checked_sub(1), run.start) && !is_text_at(Some(last + 1), run.end) {
                let grown = with_spare_blanks(text, &run);
                claims[first].change.range.start = grown.start.max(floor.unwrap_or(0));
                claims[last].change.range.end = grown.end.min(ceiling.unwrap_or(usize::MAX));
                let comma = dangling_comma(text, &run).filter(|&at| floor.is_none_or(|floor| floor <= at));
                if let (Some(at), Kind::Removal { symbol: Some(SymbolKind::Key | SymbolKind::Field), .. }) =
                    (comma, claims[last].kind)
                {
                    commas.push(Claim { change: Replacement::new(at..at + 1, ""), ..claims[last].clone() });
                }
            }
        }
        first = last + 1;
    }
    if !commas.is_empty() {
        claims.extend(commas);
        claims.sort_by_key(|claim| (claim.change.range.start, claim.change.range.end));
    }
}

/// `run` with the blank lines that go with it.
///
/// ```text
/// between siblings      the smaller of its two gaps goes
/// first in its block    the gap below goes
/// last in its block     the gap above goes
/// ```
fn with_spare_blanks(text: &Text, run: &Range<usize>) -> Range<usize> {
    let lines = text.lines_of(run);
    let (above, below) = margins(text, lines);
    let (spare_above, spare_below) = match (above.is_edge, below.is_edge) {
        (_, true) => (above.blanks, 0),
        (true, false) => (0, below.blanks),
        (false, false) => (0, above.blanks.min(below.blanks)),
    };
    text.span(Lines { first: lines.first - spare_above, last: lines.last + spare_below })
}

/// The comma that would be left after the new last member of an object, as in JSON.
fn dangling_comma(text: &Text, run: &Range<usize>) -> Option<usize> {
    let was_last =
        text.as_str()[run.end..].trim_start().starts_with('}') && !text[run.clone()].trim_end().ends_with(',');
    text.as_str()[..run.start].trim_end().strip_suffix(',').map(str::len).filter(|_| was_last)
}
