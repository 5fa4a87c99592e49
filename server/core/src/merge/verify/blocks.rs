//! Whether each statement of a merged text is in its own block.

use std::ops::Range;

use super::origins::Origins;
use crate::merge::sides::{BASE, LIVE, OURS};
use crate::merge::version::{Kind, ROOT, Version};

pub struct Blocks<'a> {
    origins: &'a Origins<'a>,
    result: &'a Version<'a>,
    /// For each token of the result, the start of the head or clause that it is part of. A wrapper that only one side
    /// has, such as a new `try` round old lines, is left out: the other side's lines may be in it or not.
    heads: Vec<Option<u32>>,
}

impl<'a> Blocks<'a> {
    pub fn new(origins: &'a Origins<'a>, result: &'a Version<'a>) -> Self {
        let shared: Vec<usize> = (0..result.tokens.len()).filter(|&at| !origins.of(at).contains(&None)).collect();
        let has_shared = |tokens: &Range<usize>| {
            shared.get(shared.partition_point(|&at| at < tokens.start)).is_some_and(|&at| at < tokens.end)
        };
        let mut heads = vec![None; result.tokens.len()];
        for node in 1..result.nodes.len() {
            let is_new = !has_shared(&result.code(node));
            for run in result.own(node).filter(|run| is_new || has_shared(run)) {
                heads[run.clone()].fill(Some(run.start as u32));
            }
        }
        Self { origins, result, heads }
    }

    pub fn is_in_place(&self, token: usize) -> bool {
        self.origins.is_merged(self.result, token, |side, version, at| self.head_over(side, version, at))
            || self.has_siblings_still(token)
    }

    /// The innermost of the result's heads over a token that starts a statement, or a later clause of one.
    fn head_over(&self, side: Option<usize>, version: &Version, token: usize) -> Option<Option<u32>> {
        let node = version.owner(token);
        let is_clause = version.code(node).start != token;
        let starts = !is_clause || version.is(token, Kind::Keyword) && version.owner(token - 1) != node;
        (starts && version.starts_line(token) && !version.tokens[token].is_comment && version.statement(node) == node)
            .then(|| {
                let outer = version
                    .ancestors(node)
                    .take_while(|&node| node != ROOT)
                    .map(|node| version.nodes[node].clause.clone());
                let mut round = is_clause.then(|| version.head(node)).into_iter().chain(outer);
                round.find_map(|run| self.heads[run.rev().find_map(|at| self.origins.image(side, at))?])
            })
    }

    /// Whether a statement that one side added has gone into another block along with its neighbours. One neighbour is
    /// enough for theirs, since we saw the lines that we moved.
    fn has_siblings_still(&self, token: usize) -> bool {
        let (side, node) = match self.origins.of(token) {
            [None, Some(at), None] => (OURS, self.origins.versions[OURS].owner(at)),
            [None, None, Some(at)] => (LIVE, self.origins.versions[LIVE].owner(at)),
            _ => return false,
        };
        let (version, clause) =
            (self.origins.versions[side], |at: usize| &self.result.nodes[self.result.owner(at)].clause);
        let siblings = &version.nodes[version.nodes[node].parent].children;
        let (before, after) = siblings.split_at(siblings.partition_point(|&each| each < node));
        let old = |&each: &usize| {
            self.origins.image(Some(side), version.code(each).start).filter(|&at| self.origins.of(at)[BASE].is_some())
        };
        let neighbours = [before.iter().rev().find_map(old), after.iter().find_map(old)];
        let staying = neighbours.into_iter().flatten().filter(|&at| clause(at) == clause(token)).count();
        staying >= if side == OURS { 2 } else { 1 }
    }
}
