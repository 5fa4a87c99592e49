//! Whether each statement of a merged text is in its own block.

use std::ops::Range;

use super::origins::Origins;
use crate::merge::sides::{BASE, LIVE, OURS};
use crate::merge::version::{Kind, ROOT, Version};

pub struct Blocks<'a> {
    origins: &'a Origins<'a>,
    result: &'a Version<'a>,
    /// For each token of the result, the head or clause that it is part of.
    heads: Vec<Head>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Head {
    start: u32,
    /// The side that added it round old lines, as with a new `try`. The other side's lines may be in it or not.
    wrapper_of: Option<u8>,
}

impl<'a> Blocks<'a> {
    pub fn new(origins: &'a Origins<'a>, result: &'a Version<'a>) -> Self {
        let shared: Vec<usize> = (0..result.tokens.len()).filter(|&at| !origins.of(at).contains(&None)).collect();
        let has_shared = |tokens: &Range<usize>| {
            shared.get(shared.partition_point(|&at| at < tokens.start)).is_some_and(|&at| at < tokens.end)
        };
        let mut heads = vec![Head::default(); result.tokens.len()];
        for node in 1..result.nodes.len() {
            for run in result.own(node) {
                let side = if origins.of(run.start)[LIVE].is_none() { OURS } else { LIVE };
                let wrapper_of = (has_shared(&result.code(node)) && !has_shared(&run)).then_some(side as u8);
                heads[run.clone()].fill(Head { start: run.start as u32, wrapper_of });
            }
        }
        Self { origins, result, heads }
    }

    pub fn is_in_place(&self, token: usize) -> bool {
        let (result, sources) = (self.result, self.origins.of(token));
        // An old line is in a side's wrapper just if that side put it there.
        let is_wrapped_as_by = |side: usize| {
            let over = |from: Option<usize>, version, at| self.head_over(from, version, at, Some(side as u8));
            let wanted = over(None, result, token)
                .zip(sources[side].and_then(|at| over(Some(side), self.origins.versions[side], at)));
            sources[BASE].is_none() || wanted.is_none_or(|(found, wanted)| found == wanted)
        };
        let is_in_block =
            self.origins.is_merged(result, token, |side, version, at| self.head_over(side, version, at, None));
        (is_in_block || self.has_siblings_still(token))
            && is_wrapped_as_by(OURS)
            && is_wrapped_as_by(LIVE)
            && !self.is_orphan(token)
    }

    /// The innermost of the result's heads of one kind over a token that starts a statement, or a later clause of one.
    fn head_over(
        &self,
        side: Option<usize>,
        version: &Version,
        token: usize,
        wrapper_of: Option<u8>,
    ) -> Option<Option<Head>> {
        let node = version.owner(token);
        let is_clause = version.code(node).start != token;
        let starts = !is_clause || version.is(token, Kind::Keyword) && version.owner(token - 1) != node;
        (starts && version.starts_line(token) && !version.tokens[token].is_comment && version.statement(node) == node)
            .then(|| {
                let outer = version
                    .ancestors(node)
                    .take_while(|&node| node != ROOT)
                    .map(|node| version.nodes[node].clause.clone());
                let runs = is_clause.then(|| version.head(node)).into_iter().chain(outer);
                let mut heads =
                    runs.filter_map(|run| Some(self.heads[run.rev().find_map(|at| self.origins.image(side, at))?]));
                heads.find(|head| head.wrapper_of == wrapper_of)
            })
    }

    /// Whether they added a statement to a clause of which we leave nothing, so that it has fallen into the one above.
    fn is_orphan(&self, token: usize) -> bool {
        let ([None, None, Some(at)], live) = (self.origins.of(token), self.origins.versions[LIVE]) else {
            return false;
        };
        let (node, is_left) = (&live.nodes[live.owner(at)], |at: usize| self.origins.image(Some(LIVE), at));
        let is_old = |at: usize| is_left(at).is_some_and(|at| self.origins.of(at)[BASE].is_some());
        let siblings = live.nodes[node.parent].children.iter().map(|&each| &live.nodes[each]);
        node.tokens.start == at
            && !node.clause.is_empty()
            && node.clause.clone().all(|at| is_left(at).is_none())
            && !siblings.filter(|each| each.clause == node.clause).any(|each| each.tokens.clone().any(is_old))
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
