//! Lands changes within one region whose lines have been paired by their tokens.

mod insert;
mod replace;

use std::ops::Range;

use super::align::Span;
use super::change::slice;
use super::fit::Fit;
use super::pieces::Pieces;
use super::proof::Proof;
use super::sides::Sides;
use super::{Landing, Why};
use crate::text::Text;

pub struct Region<'a> {
    sides: &'a Sides<'a>,
    pub pieces: Pieces,
    /// The last attempt, which may serve the next change too.
    last: Option<Attempt<'a>>,
}

/// What became of the changes that share some pieces.
#[derive(Clone)]
pub struct Attempt<'a> {
    pub changes: Range<usize>,
    pub result: Result<Found<'a>, Why>,
}

#[derive(Clone)]
pub struct Found<'a> {
    pub landing: Landing,
    /// Whether others changed nothing here but layout.
    pub only_layout: bool,
    pub proof: Option<Proof<'a>>,
}

impl<'a> Region<'a> {
    pub fn new(sides: &'a Sides<'a>, span: Span) -> Self {
        let already_there = sides.made_in(&span).map(|changes| {
            let landing =
                Landing { lines: span.new.clone(), text: slice(sides.map.live, &span.new).to_owned(), step: None };
            Attempt { changes, result: Ok(Found { landing, only_layout: true, proof: None }) }
        });
        Self { sides, pieces: Pieces::of(sides.base(), sides.live, span), last: already_there }
    }

    /// Tries change `index`, together with the others that share pieces with it.
    pub fn attempt(&mut self, index: usize) -> Attempt<'a> {
        let served = self.last.take().filter(|last| last.changes.contains(&index));
        let attempt = served.unwrap_or_else(|| self.land(index));
        self.last.insert(attempt).clone()
    }

    fn land(&self, index: usize) -> Attempt<'a> {
        let all = self.sides.changes;
        let (mut changes, mut lines) = (index..index + 1, all[index].lines.clone());
        if lines.is_empty() && self.pieces.overlapping(&lines).next().is_none() {
            return Attempt { changes, result: self.insert(index) };
        }
        // Pieces take in more changes, and those more pieces, until both end at the same lines.
        while let Some(chunk) = self.pieces.covering(&lines) {
            changes = all.partition_point(|change| change.lines.end <= chunk.old.start)
                ..all.partition_point(|change| change.lines.start < chunk.old.end);
            lines =
                chunk.old.start.min(all[changes.start].lines.start)..chunk.old.end.max(all[changes.end - 1].lines.end);
            if lines == chunk.old {
                return Attempt { result: self.replace(&changes, chunk), changes };
            }
        }
        Attempt { changes, result: Err(Why::Changed) }
    }

    /// The live line that starts as `line` does.
    fn live_line(&self, line: usize) -> Option<usize> {
        let (map, region) = (self.sides.map, &self.pieces.region);
        let Some(piece) = self.pieces.covering(&(line..line + 1)) else {
            // Outside the region only the line alignment can tell, and only if the region has not moved.
            let has_stayed = map.aligned.zones.around(&region.old).new == region.new;
            let zone = map.aligned.zones.around(&(line..line + 1));
            let starts_zone = (zone.old.start == line && !zone.new.is_empty()).then_some(zone.new.start);
            return map.aligned.item(line).or(starts_zone).filter(|_| has_stayed);
        };
        let first = |text: &Text, mut lines: Range<usize>| lines.find(|&line| !text.is_blank(line + 1));
        first(map.live, piece.new).filter(|_| first(map.base, piece.old) == Some(line))
    }

    /// How lines at `lines`, none of them less than `depth` deep, are indented in the live text.
    fn fit(&self, lines: &Range<usize>, depth: usize) -> Fit<'a> {
        let (map, base) = (self.sides.map, self.sides.map.base_nesting());
        let is_as_deep = |&line: &usize| base.depth(line) == depth;
        let own = lines.clone().filter(|&line| !base.is_blank(line));
        let (above, outer): (Vec<usize>, Vec<usize>) = base.enclosing(lines.start, 2 * depth + 2).partition(is_as_deep);
        let siblings = own.clone().filter(is_as_deep).chain(above).chain(base.below(lines.end).filter(is_as_deep));
        let model = siblings.chain(outer).chain(own).find_map(|line| Some((line, self.live_line(line)?)));
        model.map(|(old, new)| Fit::new(map.base, old, map.live, new)).unwrap_or_default()
    }
}
