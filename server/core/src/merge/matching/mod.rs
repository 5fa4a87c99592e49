//! Works out what became of each statement and token between two versions of a text.
//!
//! Blocks are paired first, from the outside in, and tokens only within paired statements. Indentation shapes the
//! tree, but is never evidence that two lines are the same one.

mod items;
mod matcher;
mod moves;
mod pairs;
mod siblings;
pub mod similarity;

use std::ops::Range;

use rustc_hash::FxHashMap;

use self::matcher::Matcher;
pub use self::matcher::places;
pub use self::pairs::Matching;
use self::siblings::Siblings;
use super::history::KeptLines;
use super::version::{Kind, ROOT, Version};

/// `kept` has lines whose fate is known, and so needs no guess.
pub fn between(old: &Version, new: &Version, kept: Option<&KeptLines>) -> Matching {
    let mut matcher = Matcher::new([old, new], kept);
    matcher.pair_nodes(ROOT, ROOT);
    let found = &matcher.found;
    if (0..old.tokens.len()).any(|at| found.new_token(at).is_none())
        && (0..new.tokens.len()).any(|at| found.is_added(at))
    {
        for find in [Matcher::moved_blocks, Matcher::moved_lines] {
            for (before, after) in find(&matcher) {
                if matcher.are_free(before, after) {
                    matcher.found.moved[old.nodes[before].tokens.clone()].fill(true);
                    matcher.found.reordered[before] = true;
                    matcher.pair_nodes(before, after);
                }
            }
        }
    }
    if let Some(kept) = kept {
        matcher.pair_kept_lines(kept, true);
        matcher.doubt_retyped_lines(kept);
    }
    matcher.pair_brackets();
    matcher.found
}

/// `found`, and what a line diff says of the lines that it left unpaired.
pub fn by_lines(old: &Version, new: &Version, lines: &KeptLines, found: Option<&Matching>) -> Matching {
    let mut matcher = Matcher::new([old, new], None);
    matcher.found = found.cloned().unwrap_or(matcher.found);
    matcher.found.link_nodes(ROOT, ROOT);
    matcher.pair_kept_lines(lines, found.is_none());
    matcher.found
}

impl Matcher<'_> {
    fn pair_nodes(&mut self, old: usize, new: usize) {
        let [before, after] = self.versions;
        self.found.link_nodes(old, new);
        if !self.pair_if_equal(old, new) {
            if before.nodes[old].children.is_empty() && after.nodes[new].children.is_empty() {
                self.align_tokens(before.code(old), after.code(new));
            } else if let Some(head) = self.joined_head(old, new) {
                let (from, to) = (before.code(old), after.code(new));
                (0..head).for_each(|at| self.found.link(from.start + at, to.start + at));
                self.align_tokens(from.start + head..from.end, to.start + head..to.end);
            } else {
                self.pair_insides(old, new);
            }
        }
    }

    /// If one node is a line and the other has broken it after a bracket: how many tokens they share up to there.
    fn joined_head(&self, old: usize, new: usize) -> Option<usize> {
        let mut nodes = [(self.versions[0], old), (self.versions[1], new)];
        nodes.sort_by_key(|(version, node)| version.nodes[*node].children.len());
        let [(joined, line), (broken, block)] = nodes;
        let head = broken.head(block);
        let is_broken =
            head.start == broken.nodes[block].tokens.start && broken.is(head.end.wrapping_sub(1), Kind::Open);
        let shared =
            joined.ids(joined.code(line)).zip(broken.ids(head)).take_while(|(one, other)| one == other).count();
        (joined.nodes[line].children.is_empty() && is_broken).then_some(shared)
    }

    fn pair_insides(&mut self, old: usize, new: usize) {
        let siblings = Siblings::of(self, [old, new]);
        for side in 0..2 {
            for (item, _) in
                siblings.items[side].iter().zip(&siblings.doubtful[side]).filter(|(_, doubtful)| **doubtful)
            {
                self.found.doubtful[side][item.tokens.clone()].fill(true);
            }
        }
        for (old, new) in siblings.pairs() {
            let (before, after) = (siblings.items[0][old].clone(), siblings.items[1][new].clone());
            if siblings.moved[old] {
                self.found.moved[before.tokens.clone()].fill(true);
            }
            if let Some(node) = before.node {
                self.found.reordered[node] = siblings.moved[old] || siblings.is_swapped(self, old);
            }
            let may_be_split = before.hash != after.hash && !siblings.moved[old];
            let [from, to] = [(0, old, &after), (1, new, &before)].map(|(side, at, other)| {
                if may_be_split {
                    self.with_pieces(&siblings, side, at, &other.tokens)
                } else {
                    siblings.items[side][at].tokens.clone()
                }
            });
            match before.node.zip(after.node) {
                Some((old, new)) if from == before.tokens && to == after.tokens => self.pair_nodes(old, new),
                _ => self.align_tokens(from, to),
            }
        }
    }

    /// An item with the free ones after it that hold the rest of its partner, which is one line on the other side:
    ///
    /// ```text
    /// f(a, b)    →    f(
    ///                     a, c, b
    ///                 )
    /// ```
    fn with_pieces(&self, siblings: &Siblings, side: usize, at: usize, other: &Range<usize>) -> Range<usize> {
        let (version, start) = (self.versions[side], siblings.items[side][at].tokens.start);
        let partner = siblings.partners[side][at].and_then(|partner| siblings.items[1 - side][partner].node);
        let partner_is_block = partner.is_some_and(|node| !self.versions[1 - side].nodes[node].children.is_empty());
        if partner_is_block || !siblings.is_free(side, at + 1) {
            return siblings.items[side][at].tokens.clone();
        }
        let mut wanted: FxHashMap<u64, usize> = FxHashMap::default();
        self.versions[1 - side].tokens[other.clone()]
            .iter()
            .for_each(|token| *wanted.entry(token.id).or_default() += 1);
        let (mut common, mut best, mut done) = (0, (0.0, at), start);
        for next in (at..).take_while(|&next| next == at || siblings.is_free(side, next)) {
            let tokens = done..siblings.items[side][next].tokens.end;
            done = tokens.end;
            let is_foreign = || {
                let is_statement = siblings.items[side][next].node.is_some_and(|node| version.statement(node) == node);
                is_statement
                    && wanted.get(&version.tokens[tokens.start].id).is_none_or(|&count| count == 0)
                    && !siblings.items[side][next].is_wrapped
            };
            if next > at && (tokens.end - start > 4 * other.len() || is_foreign()) {
                break;
            }
            for token in &version.tokens[tokens.clone()] {
                if let Some(count) = wanted.get_mut(&token.id).filter(|count| **count > 0) {
                    (*count, common) = (*count - 1, common + 1);
                }
            }
            let score = common as f32 / (tokens.end - start + other.len()) as f32;
            if score > best.0 {
                best = (score, next);
            }
        }
        start..siblings.items[side][best.1].tokens.end
    }
}
