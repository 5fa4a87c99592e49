//! An insert between two of a region's pieces.

use stet_grammars::Spacing;

use super::{Found, Region};
use crate::merge::align::Span;
use crate::merge::{Landing, Step, Why, lists, shape, tokens};

impl<'a> Region<'a> {
    pub(super) fn insert(&self, index: usize) -> Result<Found<'a>, Why> {
        let (map, change) = (self.sides.map, &self.sides.changes[index]);
        let (point, base) = (change.lines.start, map.base_nesting());
        let theirs = self.pieces.inserted_at(point).ok_or(Why::Changed)?;
        let ours = self.sides.edited_tokens(&(index..index + 1), &change.lines);
        let depth = ours.outermost().unwrap_or(0);
        let text = self.fit(&change.lines, depth).all(&ours);

        let next = base.below(point);
        let neighbours = [base.above(point), next].map(|line| self.pieces.covering(&(line?..line? + 1)));
        let [above, below] = neighbours.each_ref().map(Option::as_ref);
        let is_same = |piece: &Span| {
            let (old, new) = map.texts(piece);
            !piece.new.is_empty() && shape::reads_alike(old, new)
        };
        let is_kept = |piece: &Span| {
            let (old, new) = map.texts(piece);
            is_same(piece) || shape::resembles(old, new)
        };
        let (keeps_above, keeps_below) = (above.is_some_and(is_kept), below.is_some_and(is_kept));
        // A comment or an attribute needs the line that it is about. Other lines make do with either neighbour.
        let is_anchored = if shape::ends_leading(&text) && next == Some(point) {
            keeps_below
        } else {
            keeps_above || keeps_below && next.is_some_and(|line| base.depth(line) >= depth)
        };
        if !is_anchored {
            return Err(Why::Changed);
        }

        let around = Span {
            old: above.map_or(point, |piece| piece.old.start)..below.map_or(point, |piece| piece.old.end),
            new: above.map_or(theirs.start, |piece| piece.new.start)..below.map_or(theirs.end, |piece| piece.new.end),
        };
        let only_layout = theirs.is_empty() && above.into_iter().chain(below).chain([&around]).all(is_same);
        let landing = if !theirs.is_empty() {
            lists::keep_both(map.live_nesting(), theirs, &text)?
        } else if !only_layout && lists::has_rival(map, &around, &text) {
            return Err(Why::Rival);
        } else {
            Landing { lines: theirs, step: (text != change.text || only_layout).then_some(Step::Layout), text }
        };

        // Where braces mark the blocks, a neighbour with words proves the place. Elsewhere indentation must agree.
        let is_landmark = |piece: &Span| is_kept(piece) && shape::has_word(map.texts(piece).0);
        let is_placed =
            above.into_iter().chain(below).any(is_landmark) && tokens::spacing(self.sides.base()) == Spacing::Free;
        if !is_placed && !self.joins_neighbours(point, depth, &landing) {
            return Err(Why::Changed);
        }
        Ok(Found { landing, only_layout, proof: None })
    }

    /// Whether lines that were `depth` deep at `point` land in one block with their old neighbours.
    fn joins_neighbours(&self, point: usize, depth: usize, landing: &Landing) -> bool {
        let (base, live) = (self.sides.map.base_nesting(), self.sides.map.live_nesting());
        let Some(level) = shape::first_level(&landing.text) else { return true };
        let parent = |point: usize, level: usize| live.heads(point, level - level % 2).next();
        let above = base.heads(point, 2 * depth + 1).next();
        let below = base.below(point).filter(|&line| base.level(line) == 2 * depth);
        // A neighbour is either a sibling, or the head of the block itself.
        let block_of = |line: usize| {
            let now = self.live_line(line)?;
            Some(if base.depth(line) == depth { parent(now, live.level(now)) } else { Some(now) })
        };
        let blocks: Vec<Option<usize>> = above.into_iter().chain(below).filter_map(block_of).collect();
        (depth == 0 || !blocks.is_empty()) && blocks.iter().all(|&block| block == parent(landing.lines.start, level))
    }
}
