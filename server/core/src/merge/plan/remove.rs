//! What we remove must take nothing of theirs with it, and leave nothing of theirs behind.

use std::ops::Range;

use stet_grammars::Spacing;

use super::already::Already;
use crate::merge::hunks::Hunk;
use crate::merge::outcome::Reason;
use crate::merge::sides::{Sides, has_same_edges};
use crate::merge::version::{Kind, Version};

pub fn check(sides: &Sides, Hunk { old, new }: &Hunk) -> Result<(), Reason> {
    let Sides { base, live, base_to_ours, base_to_live, .. } = sides;
    let mut depth_change = None;
    for node in base.nodes_in(old.clone()) {
        check_shape(sides, node)?;
        let (first, Some(now)) = (base.nodes[node].tokens.start, base_to_live.new_node(node)) else { continue };
        let is_code = base.statement(node) == node && !base.is_comment(node);
        // They took one of the statements that we replace out of the block of the others.
        let change = live.nodes[now].depth.wrapping_sub(base.nodes[node].depth);
        let is_parted = is_code && *depth_change.get_or_insert(change) != change && !new.is_empty();
        // A symbol is deleted wherever it has gone. A line that they put somewhere else is their work.
        let is_followed = !base_to_ours.has_moved(first) && (base.nodes[node].name.is_some() || !new.is_empty());
        if is_parted || base_to_live.is_reordered(node) && !is_followed {
            return Err(Reason::Moved);
        }
        if live.code(now).any(|at| base_to_live.is_added(at)) {
            return Err(Reason::Grown);
        }
        // Of equal lines in a row, the one that they removed may be this one.
        let is_lost_twin = |at: usize| {
            !old.contains(&at)
                && base_to_live.new_token(at).is_none()
                && base.hashes[base.owner(at)] == base.hashes[node]
        };
        if is_code
            && new.is_empty()
            && !sides.is_logged
            && [old.start.wrapping_sub(1), old.end].into_iter().any(is_lost_twin)
        {
            return Err(Reason::LookAlike);
        }
    }
    match base_to_live.new_run(old.clone()).filter(|_| new.is_empty()) {
        Some(place) if base.are_items(old) && leaves_one_item(sides, old, &place) => Err(Reason::Changed),
        Some(place) if empties_their_block(sides, &place) || has_their_remark(sides, &place) => Err(Reason::Grown),
        _ => Ok(()),
    }
}

/// They may have added no token to a block, and still have changed it: by their order, by moving a line in or out, or by
/// indenting one.
fn check_shape(Sides { base, live, base_to_live, .. }: &Sides, node: usize) -> Result<(), Reason> {
    let now = Vec::from_iter(base.code(node).filter_map(|at| base_to_live.new_token(at)));
    let has_other_line = |pair: &[usize]| (pair[0] + 1..pair[1]).any(|at| base_to_live.old_token(at).is_some());
    let depth_change = |inner: usize| {
        let first = base.code(inner).start;
        let is_line = base.spacing != Spacing::Free && base.statement(inner) == inner && !base.is_comment(inner);
        let at = base_to_live.new_token(first).filter(|&at| is_line && live.starts_line(at))?;
        Some(live.nodes[live.owner(at)].depth.wrapping_sub(base.nodes[base.owner(first)].depth))
    };
    let own = depth_change(node);
    let is_reindented =
        own.is_some() && base.descendants(node).filter_map(depth_change).any(|change| Some(change) != own);
    if !now.is_sorted() || is_reindented || now.windows(2).any(has_other_line) { Err(Reason::Changed) } else { Ok(()) }
}

/// They put a `try` round just the lines that we delete.
fn empties_their_block(sides: &Sides, place: &Range<usize>) -> bool {
    let [clause, next] = [place.start, place.end].map(|at| &sides.live.nodes[sides.live.owner(at)].clause);
    !clause.is_empty()
        && clause.end == place.start
        && clause != next
        && clause.clone().all(|at| sides.is_only_theirs(at))
}

/// They put a comment after the code that we delete, or a comment, an attribute or a label on the line above it.
fn has_their_remark(sides: &Sides, place: &Range<usize>) -> bool {
    let (live, last) = (sides.live, place.start.saturating_sub(1));
    let after = Some(place.end).filter(|&at| !live.starts_line(at));
    let above = Some(live.lines_round(last, last).start).filter(|_| live.line(last) + 1 == live.line(place.start));
    let is_label = live.spacing == Spacing::Free && live.spelling(last) == ":" && live.is_boundary(place.start);
    let is_remark = |&at: &usize| live.tokens[at].is_comment || Some(at) == above && (is_label || live.leads_in(at));
    !live.tokens[place.start].is_comment
        && after.into_iter().chain(above).filter(is_remark).any(|at| sides.is_only_theirs(at))
}

/// Each side takes an item out of `(a, b, c)`, and `(b)` is no tuple.
fn leaves_one_item(sides: &Sides, old: &Range<usize>, place: &Range<usize>) -> bool {
    let Sides { base, live, .. } = sides;
    let other_items = |version: &Version, tokens: &Range<usize>| {
        let commas = |among: Range<usize>| {
            among
                .filter(|&at| version.tokens[at].follows_comma && version.opener(at) == version.opener(tokens.start))
                .count()
        };
        let statement = version.code(version.statement(version.owner(tokens.start)));
        commas(statement).saturating_sub(commas(tokens.start + 1..tokens.end))
    };
    let is_tuple = live.opener(place.start).map_or(!live.is_import(live.statement(live.owner(place.start))), |at| {
        live.spelling(at) == "(" && !live.is(at.wrapping_sub(1), Kind::Name)
    });
    is_tuple && other_items(live, place) == 1 && other_items(base, old) > 1
}

/// The runs of lines to delete that are still there, and where each is now. The rest must be gone.
pub fn pieces(sides: &Sides, already: &Already, hunk: &Hunk) -> Result<Vec<(Hunk, Range<usize>)>, Reason> {
    let Sides { base, live, base_to_live, .. } = sides;
    let tokens: Vec<usize> = hunk.old.clone().collect();
    let runs =
        tokens.chunk_by(|&one, &next| base_to_live.new_token(one).map(|at| at + 1) == base_to_live.new_token(next));
    let mut pieces: Vec<(Hunk, Range<usize>)> = Vec::new();
    for old in runs.map(|run| run[0]..run[0] + run.len()) {
        let is_whole =
            |at: usize| base.is_boundary(at) && base.opener(at) == base.opener(hunk.old.start) || base.starts_line(at);
        if !is_whole(old.start) || !is_whole(old.end) || old.clone().any(|at| base_to_live.is_doubtful(at)) {
            return Err(sides.what_became_of(hunk.old.clone()));
        }
        let Some(place) = base_to_live.new_run(old.clone()) else {
            // They unwrapped the block, or made something else of the lines.
            let mut block = base.code(base.owner(old.start));
            let is_unwrapped = block.start == old.start
                && block.any(|at| hunk.old.contains(&at) && base_to_live.new_token(at).is_some());
            if is_unwrapped || !already.lacks(old.clone()) || !already.is_all_ours(&old) {
                return Err(Reason::Changed);
            }
            continue;
        };
        if pieces.last().is_some_and(|(last, now)| last.old.end == old.start && base_to_live.is_added(now.end)) {
            return Err(Reason::Grown);
        }
        if !has_same_edges(base_to_live, (base, &old), (live, &place)) {
            return Err(Reason::Changed);
        }
        pieces.push((Hunk { old, new: hunk.new.clone() }, place));
    }
    Ok(pieces)
}
