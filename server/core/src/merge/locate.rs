//! Finding a place of the snapshot in the live text.

use std::ops::Range;

use super::align::Span;
use super::change::{self, Change};
use super::map::LineMap;
use super::moved::{self, Moves};
use super::pieces::Pieces;
use super::tokens::Tokens;
use super::{doubts, layout, shape};
use crate::syntax::Source;

/// Where `range` of `base` is in `live`, or `None` if it is gone or could be in several places.
pub fn locate(base: &Source, range: Range<usize>, live: &Source) -> Option<Range<usize>> {
    let (old, new) = (base.text(), live.text());
    if old == new {
        return Some(range);
    }
    if range.start == old.len() {
        return Some(new.len()..new.len());
    }
    let map = LineMap::new(old, new);
    let numbers = old.lines_of(&range);
    let place =
        Change { lines: numbers.first - 1..numbers.last, text: old[old.span(numbers)].to_owned(), origin: 0..0 };
    let is_uprooted = doubts::is_uprooted(&map, &place);
    let by_line = |number: usize, offset: usize| {
        Some(new.line_start(map.aligned.item(number - 1)? + 1) + (offset - old.line_start(number)))
    };
    if let (Some(start), Some(end), false) =
        (by_line(numbers.first, range.start), by_line(numbers.last, range.end), is_uprooted)
    {
        return Some(start..end);
    }
    let where_it_was = || {
        let stretch = layout::stretches(&map, std::slice::from_ref(&place)).touching(&place.lines).first().cloned();
        let [one, other] = map.aligned.readings.each_ref().map(|reading| reading.around(&place.lines));
        if one == other || stretch.as_ref().is_some_and(|stretch| layout::is_rewrapped(&map, stretch)) {
            stretch
        } else {
            moved::settled_block(&map, &place)
        }
    };
    let region = Moves::new(&map).follow(&place).or_else(|| where_it_was().filter(|_| !is_uprooted))?;
    let chunk = Pieces::of(base, live, region).covering(&place.lines)?;
    let (was, is) = map.texts(&chunk);
    if !shape::resembles(was, is) || chunk.new.is_empty() {
        return None;
    }
    by_tokens(base, &range, live, &chunk)
}

/// Where `range` is within `chunk`, whose lines are known to belong together.
fn by_tokens(base: &Source, range: &Range<usize>, live: &Source, chunk: &Span) -> Option<Range<usize>> {
    let (old, new) = (Tokens::of(base, &chunk.old), Tokens::of(live, &chunk.new));
    let aligned = old.aligned_with(&new);
    let filled = |tokens: &Tokens| {
        let text = tokens.as_str();
        tokens.bytes.end - text.trim_ascii_start().len()..tokens.bytes.start + text.trim_ascii_end().len()
    };
    // An edge of the lines stays their edge whatever changed there, unless look-alike lines came or went beside it.
    let is_certain = aligned.readings[0].0 == aligned.readings[1].0
        || change::count_lines(old.as_str()) == change::count_lines(new.as_str());
    let edges = [
        (old.bytes.start, new.bytes.start),
        (old.bytes.end, new.bytes.end),
        (filled(&old).start, filled(&new).start),
        (filled(&old).end, filled(&new).end),
    ];
    let edge = |offset: usize| edges.iter().find(|edge| edge.0 == offset && is_certain).map(|edge| edge.1);
    let within = |index: usize, offset: usize| {
        let (from, to) = (&old.list.get(index)?.bytes, &new.list[aligned.item(index)?].bytes);
        let inner = new.text.as_str().floor_char_boundary(to.start + offset.saturating_sub(from.start));
        Some(if offset >= from.end { to.end } else { inner.min(to.end) })
    };
    let start = edge(range.start)
        .or_else(|| within(old.list.partition_point(|token| token.bytes.end <= range.start), range.start))?;
    if range.is_empty() {
        return Some(start..start);
    }
    let end = edge(range.end).or_else(|| {
        within(old.list.partition_point(|token| token.bytes.start < range.end).checked_sub(1)?, range.end)
    })?;
    (start <= end).then_some(start..end)
}
