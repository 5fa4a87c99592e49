//! Finds code that left one block and turned up in another.

use std::ops::Range;

use super::matcher::{Matcher, unique_pairs};
use super::similarity::{Bag, NEARLY_EQUAL};

/// Fewer lines, or fewer words, could be the same by chance.
const LEAST_LINES: usize = 3;
const LEAST_WORDS: usize = 8;

impl Matcher<'_> {
    /// Blocks with a name that just one unpaired symbol has on each side, and blocks that each text has once.
    pub fn moved_blocks(&self) -> Vec<(usize, usize)> {
        let [before, after] = self.versions;
        let named = |side: usize| {
            let free = self.versions[side].nodes.iter().enumerate();
            let free =
                free.filter(move |(_, node)| node.name.is_some() && self.found.is_free(side, node.tokens.clone()));
            free.filter_map(|(at, node)| Some((at, node.name.as_ref()?.1)))
        };
        let mut pairs = unique_pairs([0, 1].map(named));
        pairs.retain(|&(old, new)| {
            Bag::of(before, before.code(old)).score(&Bag::of(after, after.code(new))) >= NEARLY_EQUAL
        });
        pairs.extend(self.unique_code());
        pairs.retain(|&(old, _)| !before.nodes[old].children.is_empty());
        pairs.sort_unstable();
        pairs
    }

    /// Runs of lines that each text has once, and that are still together: long ones, or ones that only changed depth.
    pub fn moved_lines(&self) -> Vec<(usize, usize)> {
        let [before, after] = self.versions;
        let follows = |one: &(usize, usize), next: &(usize, usize)| {
            before.nodes[one.0].tokens.end == before.nodes[next.0].tokens.start
                && after.nodes[one.1].tokens.end == after.nodes[next.1].tokens.start
        };
        let is_long = |run: &&[(usize, usize)]| {
            run.len() >= LEAST_LINES
                || run.iter().map(|&(old, _)| before.words(before.code(old)).count()).sum::<usize>() >= LEAST_WORDS
        };
        let is_certain = |run: &&[(usize, usize)]| {
            let (first, last) = (run[0], run[run.len() - 1]);
            let (old, new) = (
                before.code(first.0).start..before.code(last.0).end,
                after.code(first.1).start..after.code(last.1).end,
            );
            is_long(run) || self.has_same_neighbours(old, new)
        };
        self.unique_code().chunk_by(follows).filter(is_certain).flatten().copied().collect()
    }

    /// Whether the words on both sides of two runs are paired, as when a line is only indented into the block above it.
    fn has_same_neighbours(&self, old: Range<usize>, new: Range<usize>) -> bool {
        let [old, new] = [(0, old), (1, new)].map(|(side, run)| {
            let tokens = &self.versions[side].tokens;
            [(0..run.start).rfind(|&at| tokens[at].is_word()), (run.end..tokens.len()).find(|&at| tokens[at].is_word())]
        });
        old.into_iter().zip(new).all(|(old, new)| old.map(|old| self.found.new_token(old)) == new.map(Some))
    }

    fn unique_code(&self) -> Vec<(usize, usize)> {
        let all =
            |side: usize| (1..self.versions[side].nodes.len()).map(move |node| (node, self.node_hash(side, node)));
        let mut pairs = unique_pairs([0, 1].map(all));
        pairs.retain(|&(old, new)| self.are_free(old, new));
        pairs
    }

    pub fn are_free(&self, old: usize, new: usize) -> bool {
        self.found.is_free(0, self.versions[0].code(old)) && self.found.is_free(1, self.versions[1].code(new))
    }
}
