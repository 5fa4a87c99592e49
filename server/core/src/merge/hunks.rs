//! Our edit as runs of tokens, each as short as the matching of the snapshot with our text allows.

use std::ops::Range;

use super::matching::Matching;
use super::version::Version;

/// Tokens of the snapshot, and ours in their place. If there are none, only the layout at that point changed.
#[derive(Debug, Clone)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// A changed margin is no hunk, and what we move is removed in one and added in another.
pub fn between(base: &Version, ours: &Version, matching: &Matching) -> Vec<Hunk> {
    let in_place = (0..base.tokens.len()).filter(|&old| !matching.has_moved(old));
    let kept = in_place.filter_map(|old| Some((old, matching.new_token(old)?)));
    let kept = kept.filter(|&(old, new)| base.spelling(old) == ours.spelling(new));
    let mut edges = statement_edges(base, ours, matching).into_iter().peekable();
    let (mut hunks, mut from) = (Vec::new(), (0, 0));
    for to in kept.chain([(base.tokens.len(), ours.tokens.len())]) {
        let is_same_gap = || base.text[base.gap(to.0)] == ours.text[ours.gap(to.1)] && (to.0 == 0) == (to.1 == 0);
        if from == to && !is_same_gap() && without_margin(base, to.0) != without_margin(ours, to.1) {
            hunks.push(Hunk { old: to.0..to.0, new: to.1..to.1 });
        }
        while from != to {
            let is_inside = |cut: &(usize, usize)| cut.0 >= from.0 && (from.1..=to.1).contains(&cut.1) && *cut != from;
            let cut = std::iter::from_fn(|| edges.next_if(|&cut| cut <= to)).find(is_inside).unwrap_or(to);
            hunks.push(Hunk { old: from.0..cut.0, new: from.1..cut.1 });
            from = cut;
        }
        from = (to.0 + 1, to.1 + 1);
    }
    hunks
}

/// Where paired statements start and end. Changes to the end of one and the start of the next are two hunks.
fn statement_edges(base: &Version, ours: &Version, matching: &Matching) -> Vec<(usize, usize)> {
    let in_place = (1..base.nodes.len()).filter(|&node| !matching.has_moved(base.nodes[node].tokens.start));
    let pairs = in_place.filter_map(|node| Some((base.code(node), ours.code(matching.new_node(node)?))));
    let mut edges: Vec<_> = pairs.flat_map(|(old, new)| [(old.start, new.start), (old.end, new.end)]).collect();
    edges.sort_unstable();
    edges
}

fn without_margin<'a>(version: &Version<'a>, token: usize) -> (&'a str, &'a str) {
    let gap = &version.text[version.gap(token)];
    let last_line = gap.rfind('\n').map(|at| at + 1).or((token == 0).then_some(0));
    last_line.map_or((gap, ""), |at| (&gap[..at], gap[at..].trim_ascii_start()))
}
