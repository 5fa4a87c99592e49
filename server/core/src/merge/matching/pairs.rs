//! The result of matching two versions: which token and which node became which.

use std::ops::Range;

use crate::diff::align::heaviest_rising;

const NONE: u32 = u32::MAX;

/// Each table is indexed by side: 0 for the old version and 1 for the new.
#[derive(Clone)]
pub struct Matching {
    tokens: [Vec<u32>; 2],
    nodes: [Vec<u32>; 2],
    /// Tokens that are still there, or were there before, but among look-alikes.
    pub(super) doubtful: [Vec<bool>; 2],
    /// Old tokens that are out of order now.
    pub(super) moved: Vec<bool>,
    /// Old nodes that moved themselves, and not only with a block round them.
    pub(super) reordered: Vec<bool>,
}

fn get(table: &[u32], at: usize) -> Option<usize> {
    table.get(at).filter(|&&found| found != NONE).map(|&found| found as usize)
}

impl Matching {
    pub(super) fn empty(tokens: [usize; 2], nodes: [usize; 2]) -> Self {
        Self {
            tokens: tokens.map(|count| vec![NONE; count]),
            nodes: nodes.map(|count| vec![NONE; count]),
            doubtful: tokens.map(|count| vec![false; count]),
            moved: vec![false; tokens[0]],
            reordered: vec![false; nodes[0]],
        }
    }

    pub(super) fn link(&mut self, old: usize, new: usize) {
        (self.tokens[0][old], self.tokens[1][new]) = (new as u32, old as u32);
        (self.doubtful[0][old], self.doubtful[1][new]) = (false, false);
    }

    pub(super) fn unlink(&mut self, old: usize) {
        if let Some(new) = self.new_token(old) {
            (self.tokens[0][old], self.tokens[1][new]) = (NONE, NONE);
        }
    }

    pub(super) fn link_nodes(&mut self, old: usize, new: usize) {
        (self.nodes[0][old], self.nodes[1][new]) = (new as u32, old as u32);
    }

    /// Whether none of `tokens` has a partner, or may have one.
    pub(super) fn is_free(&self, side: usize, mut tokens: Range<usize>) -> bool {
        tokens.all(|at| self.tokens[side][at] == NONE && !self.doubtful[side][at])
    }

    /// Takes only the tokens that are out of order to have moved, and not those that just went into another block.
    pub fn in_order(mut self) -> Self {
        let pairs: Vec<_> = (0..self.moved.len()).filter_map(|old| Some((old, self.new_token(old)?))).collect();
        let in_order = heaviest_rising(&pairs, |(old, _)| if self.moved[old] { 1 } else { pairs.len() });
        self.moved.fill(false);
        pairs.into_iter().zip(in_order).for_each(|((old, _), in_order)| self.moved[old] = !in_order);
        self
    }

    pub fn new_token(&self, old: usize) -> Option<usize> {
        get(&self.tokens[0], old)
    }

    pub fn old_token(&self, new: usize) -> Option<usize> {
        get(&self.tokens[1], new)
    }

    pub fn new_node(&self, old: usize) -> Option<usize> {
        get(&self.nodes[0], old)
    }

    pub fn old_node(&self, new: usize) -> Option<usize> {
        get(&self.nodes[1], new)
    }

    /// Where old tokens are now, if they are all still there and side by side.
    pub fn new_run(&self, old: Range<usize>) -> Option<Range<usize>> {
        let start = self.new_token(old.start).filter(|_| !old.is_empty())?;
        let run = start..start + old.len();
        old.zip(run.clone()).all(|(old, new)| self.new_token(old) == Some(new)).then_some(run)
    }

    /// The new points just after the token before `old`, and just before the token after it. A text's ends stay its ends.
    pub fn sides_of(&self, old: Range<usize>) -> [Option<usize>; 2] {
        let left = old.start.checked_sub(1).map_or(Some(0), |at| Some(self.new_token(at)? + 1));
        [left, if old.end == self.moved.len() { Some(self.tokens[1].len()) } else { self.new_token(old.end) }]
    }

    pub fn is_doubtful(&self, old: usize) -> bool {
        self.doubtful[0].get(old) == Some(&true)
    }

    pub fn has_moved(&self, old: usize) -> bool {
        self.moved.get(old) == Some(&true)
    }

    pub fn is_reordered(&self, node: usize) -> bool {
        self.reordered[node]
    }

    /// Whether a token of the new version is certainly new.
    pub fn is_added(&self, new: usize) -> bool {
        self.tokens[1].get(new) == Some(&NONE) && !self.doubtful[1][new]
    }
}
