//! A region's lines paired by their tokens, so that a line is found again though re-wrapped, re-indented or changed.

use std::ops::Range;

use super::align::{Reading, Span};
use super::change::slice;
use super::shape;
use super::tokens::Tokens;
use crate::syntax::Source;

pub struct Pieces {
    pub region: Span,
    /// All of the region, in the smallest runs of lines that certainly belong together.
    spans: Reading,
}

/// The tokens of a span that only inserts or only deletes.
pub fn one_side<'t, 'a, 's>(
    span: &'s Span,
    old: &'t Tokens<'a>,
    new: &'t Tokens<'a>,
) -> (&'t Tokens<'a>, &'s Range<usize>) {
    if span.old.is_empty() { (new, &span.new) } else { (old, &span.old) }
}

impl Pieces {
    pub fn of(base: &Source, live: &Source, region: Span) -> Self {
        let (old, new) = (Tokens::of(base, &region.old), Tokens::of(live, &region.new));
        let mut aligned = old.aligned_with(&new);
        aligned.narrow(|span| {
            let (tokens, run) = one_side(span, &old, &new);
            tokens.starts_line(run.start) && tokens.ends_line(run.end - 1)
        });
        // The region is cut wherever a token starts, or ends, a line on both sides.
        let mut cuts = vec![(region.old.start, region.new.start)];
        for (from, to) in (0..old.list.len()).filter_map(|from| Some((from, aligned.item(from)?))) {
            let lines = || (old.line(from), new.line(to));
            if old.list[from].wraps != new.list[to].wraps {
                continue;
            }
            if old.starts_line(from) && new.starts_line(to) {
                cuts.push(lines());
            }
            // A line break or a semicolon matches by chance in any two lines, so the token before it must match too.
            let is_stop = from > 0 && matches!(old.spelling(from), "\n" | ";" | ",") && !old.starts_line(from);
            if old.ends_line(from)
                && new.ends_line(to)
                && (!is_stop || aligned.item(from - 1).is_some() || cuts.last() == Some(&lines()))
            {
                cuts.push((lines().0 + 1, lines().1 + 1));
            }
        }
        cuts.push((region.old.end, region.new.end));
        cuts.dedup();
        let spans = cuts.windows(2).map(|pair| Span { old: pair[0].0..pair[1].0, new: pair[0].1..pair[1].1 });
        let spans = spans.flat_map(|span| without_equal_blanks(span, base, live)).collect();
        Self { region, spans: Reading(spans) }
    }

    /// The pieces that share a line with `lines`, or have its point strictly inside them.
    pub fn overlapping(&self, lines: &Range<usize>) -> impl DoubleEndedIterator<Item = &Span> {
        self.spans.touching(lines).iter().filter(move |span| span.old.start < lines.end && span.old.end > lines.start)
    }

    /// The pieces that `lines` lie in, as one.
    pub fn covering(&self, lines: &Range<usize>) -> Option<Span> {
        let (first, last) = (self.overlapping(lines).next()?, self.overlapping(lines).next_back()?);
        let covers = first.old.start <= lines.start && lines.end <= last.old.end;
        covers.then_some(Span { old: first.old.start..last.old.end, new: first.new.start..last.new.end })
    }

    /// The live lines that were inserted at a point between two pieces.
    pub fn inserted_at(&self, point: usize) -> Option<Range<usize>> {
        let beside = self.spans.touching(&(point..point));
        let start = beside
            .iter()
            .find(|span| span.old.end == point)
            .map(|span| if span.old.is_empty() { span.new.start } else { span.new.end });
        let end = beside
            .iter()
            .rfind(|span| span.old.start == point)
            .map(|span| if span.old.is_empty() { span.new.end } else { span.new.start });
        Some(start.or(end)?..end.or(start)?)
    }
}

/// Splits off the blank lines that both sides of a piece start or end with, each as a piece of its own.
fn without_equal_blanks(mut span: Span, base: &Source, live: &Source) -> Vec<Span> {
    let mut pieces = Vec::new();
    let mut last = Vec::new();
    let are_blank = |piece: &Span| {
        shape::is_blank(slice(base.text(), &piece.old)) && shape::is_blank(slice(live.text(), &piece.new))
    };
    while !span.old.is_empty() && !span.new.is_empty() {
        let top = Span { old: span.old.start..span.old.start + 1, new: span.new.start..span.new.start + 1 };
        let bottom = Span { old: span.old.end - 1..span.old.end, new: span.new.end - 1..span.new.end };
        if are_blank(&top) {
            (span.old.start, span.new.start) = (top.old.end, top.new.end);
            pieces.push(top);
        } else if are_blank(&bottom) {
            (span.old.end, span.new.end) = (bottom.old.start, bottom.new.start);
            last.push(bottom);
        } else {
            break;
        }
    }
    pieces.extend((!span.old.is_empty() || !span.new.is_empty()).then_some(span));
    pieces.extend(last.into_iter().rev());
    pieces
}
