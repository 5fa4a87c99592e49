//! Whether a statement that one side added to an old branch is still in that branch, whatever the other made of it.

use stet_grammars::Spacing;

use super::origins::Origins;
use crate::merge::sides::{BASE, LIVE, OURS};
use crate::merge::version::{Kind, ROOT, Version};

/// No more of a branch's statements are looked at on either side of a new one.
const MOST_SIBLINGS: usize = 32;

/// Whether the statement that starts at `token` of `result` is new, and has lost its branch:
///
/// ```text
/// if (a) { one(); «new();» } else if (b) { two(); }     if (b) { two(); «new();» }      nothing shows that it is the same
/// if (a) { one(); «new();» }                            if (a) one(); «new();»          it takes one statement now
/// ```
pub fn is_astray(origins: &Origins, result: &Version, token: usize) -> bool {
    let (side, other, at) = match origins.of(token) {
        [None, Some(at), None] => (OURS, LIVE, at),
        [None, None, Some(at)] => (LIVE, OURS, at),
        _ => return false,
    };
    let (version, node) = (origins.versions[side], origins.versions[side].owner(at));
    let (this, now) = (&version.nodes[node], &result.nodes[result.owner(token)]);
    let is_statement = this.tokens.start == at && version.statement(node) == node && !version.is_comment(node);
    if !is_statement || !version.is_code() || this.parent == ROOT || version.nodes[this.parent].name.is_some() {
        return false;
    }
    let kept = |at: usize| origins.image(Some(side), at).filter(|&at| !origins.of(at).contains(&None));
    let is_word = |&at: &usize| version.tokens[at].is_word() || version.is(at, Kind::Keyword);
    let Some(head) = this.clause.clone().rev().filter(is_word).find_map(kept) else { return false };
    let siblings = &version.nodes[this.parent].children;
    let index = siblings.partition_point(|&each| each < node);
    let near = &siblings[index.saturating_sub(MOST_SIBLINGS)..siblings.len().min(index + MOST_SIBLINGS)];
    let in_branch = near.iter().filter(|&&each| version.nodes[each].clause == this.clause);
    let neighbours = Vec::from_iter(in_branch.filter_map(|&each| version.words(version.code(each)).find_map(kept)));
    if neighbours.is_empty() {
        return version.hash(this.clause.clone()) != result.hash(now.clause.clone());
    }
    let is_folded_in = |side: usize, neighbour: usize| {
        let (version, [head, inner]) = (origins.versions[side], [head, neighbour].map(|at| origins.of(at)[side]));
        head.zip(inner).is_some_and(|(head, inner)| {
            let brace = version.opener(inner).filter(|&at| at > head && version.spelling(at) == "{");
            version.line(head) == version.line(inner) && !(version.spacing == Spacing::Free && brace.is_some())
        })
    };
    let is_folded = |&neighbour: &usize| is_folded_in(other, neighbour) && !is_folded_in(BASE, neighbour);
    let is_next_door = |&neighbour: &usize| {
        let mut outer = result.ancestors(result.owner(neighbour)).map(|each| &result.nodes[each]);
        outer.any(|each| each.parent == now.parent && each.clause != now.clause)
    };
    neighbours.iter().any(is_folded) || neighbours.iter().all(is_next_door)
}
