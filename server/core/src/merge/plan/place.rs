//! Finds where in the live text our new tokens go: beside the neighbours that they have in our text, and in their block.

use std::ops::Range;

use stet_grammars::Spacing;

use super::already::Already;
use super::order::{among_theirs, last_point};
use crate::merge::hunks::Hunk;
use crate::merge::matching::similarity::Bag;
use crate::merge::outcome::{Reason, Step};
use crate::merge::sides::Sides;
use crate::merge::version::{Kind, Token, Version};

pub struct Place {
    /// The live token that the new ones go before.
    pub at: usize,
    /// For whole statements, the live one whose margin they get.
    pub beside: Option<usize>,
    pub step: Option<Step>,
}

/// One side of our new statements, as the live text has it.
#[derive(Clone, Copy)]
struct Neighbour {
    at: usize,
    block: usize,
    /// None at the edge of a block.
    sibling: Option<usize>,
    has_moved: bool,
}

pub fn find(sides: &Sides, already: &Already, hunk: &Hunk) -> Result<Place, Reason> {
    let (Sides { base, ours, live, base_to_live, .. }, Hunk { old, new }) = (sides, hunk);
    let points = base_to_live.sides_of(old.clone());
    let keeps_margin = |was: usize, is: usize| was >= base.tokens.len() || base.margin(was) == live.margin(is);
    if let [Some(at), Some(after)] = points
        && at == after
        && (live.spacing == Spacing::Free
            || !live.starts_line(at)
            || keeps_margin(old.start.wrapping_sub(1), at.wrapping_sub(1)) && keeps_margin(old.start, at))
    {
        // A head that they re-wrapped says less of the margin than the line below, if that had the same one as ours.
        let is_level = [new.start, new.end].iter().all(|&at| ours.tokens.get(at).is_some_and(Token::starts_line))
            && ours.margin(new.start) == ours.margin(new.end);
        let below =
            Some(live.owner(at)).filter(|&node| is_level && live.code(node).start == at && live.starts_line(at));
        return Ok(Place { at, beside: below.filter(|&node| base_to_live.old_node(node).is_some()), step: None });
    }
    let (left, right) = (ours.spanning(new.start), ours.spanning(new.end));
    let holds = |outer: usize, inner: usize| ours.ancestors(inner).any(|node| node == outer);
    let block = if holds(left, right) { right } else { left };
    // `.next()` and `+ 1` are lines of a statement, and so are the items of a call.
    let is_apart = |&node: &usize| {
        ours.statement(node) == node
            || !ours.are_items(new) && ours.tokens[new.start].is_word() && !ours.is(new.start, Kind::Keyword)
    };
    let are_statements = ours.is_boundary(new.start)
        && ours.is_boundary(new.end)
        && ours.whole_nodes(new).is_some_and(|nodes| nodes.iter().all(is_apart));
    // They may have joined the block's lines.
    let is_joined = points.into_iter().all(|at| at.is_some_and(|at| !live.starts_line(at)));
    let found = if are_statements && !is_joined && (holds(left, right) || holds(right, left)) {
        among_statements(sides, already, new, block)
    } else {
        among_tokens(sides, hunk, [left, right])
    };
    found.map_err(|reason| if reason == Reason::Changed { sides.what_became_of(hunk.old.clone()) } else { reason })
}

/// Items go after any that they added there. The rest of a line, or a line that opens or closes a block, goes with the
/// token that it belongs to.
fn among_tokens(sides: &Sides, Hunk { old, new }: &Hunk, [left, right]: [usize; 2]) -> Result<Place, Reason> {
    let Sides { base, ours, live, base_to_live, .. } = sides;
    let [before, after] = base_to_live.sides_of(old.clone());
    let place = |at: usize, step: Option<Step>| Ok(Place { at, beside: None, step });
    if let Some(at) = before.filter(|_| before == after) {
        return place(at, None);
    }
    // They must not have opened or closed a block at this point too.
    let list = ours.opener(new.start).map(|at| sides.live_token(at).or_else(|| sides.ours_to_live().new_token(at)));
    let fits = |&at: &usize| {
        live.is_boundary(at) && base.is_boundary(old.start) && base_to_live.old_node(live.spanning(at)).is_some()
    };
    if ours.are_items(new) {
        let fits = |&at: &usize| {
            let ends_statement =
                sides.live_node(ours.statement(ours.owner(new.start))).is_some_and(|node| live.code(node).end == at);
            let is_last = live.is(at, Kind::Close) || list.is_none() && ends_statement;
            live.opener(at).map(Some) == list && (live.follows_comma(at) || live.starts_list(at) || is_last)
        };
        let is_theirs = |&at: &usize| {
            at < live.tokens.len()
                && base_to_live.old_token(at).is_none()
                && (list.is_some() || !live.starts_line(at) || live.follows_comma(at))
        };
        // What they added must be inside the list: `f a, b` → `f(a, b)` or `f a, b if c` has ended it.
        let is_inside = |&at: &usize| live.opener(at).map(Some) == list && (list.is_some() || live.is_boundary(at));
        let before = before.map(|at| Some(at).filter(is_inside).ok_or(Reason::Changed)).transpose()?;
        let points = before.map(|start| start..=start + (start..).take_while(is_theirs).count());
        let at =
            points.and_then(|points| last_point(live, points, fits)).or(after.filter(fits)).ok_or(Reason::Changed)?;
        return place(at, base_to_live.is_added(at.wrapping_sub(1)).then_some(Step::Lists));
    }
    let depths = [left, right].map(|node| ours.nodes[node].depth);
    let (starts, ends) = (
        ours.is_boundary(new.start) && (ours.starts_line(new.start) || !ours.tokens[new.start].is_comment),
        ours.is_boundary(new.end),
    );
    match (before.filter(fits), after.filter(fits)) {
        (Some(at), _) if !starts && ends => place(at, None),
        (_, Some(at)) if starts && (!ends || depths[0] < depths[1]) => place(at, None),
        (Some(at), _) if starts && depths[0] > depths[1] => place(clause_point(sides, new, left, at)?, None),
        // A line that goes on with a `\` fits wherever the live one before it does too.
        _ if ours.spelling(new.end - 1) == "\\"
            && let Some(at) = after.filter(|&at| live.spelling(at.wrapping_sub(1)) == "\\") =>
        {
            place(at, Some(Step::Lists))
        }
        // Lines of one statement, such as the calls of a chain, have no order that both sides would want.
        (Some(_), Some(_)) => Err(Reason::Rival),
        (Some(at), None) | (None, Some(at))
            if starts
                && ends
                && left == right
                && live.starts_line(at)
                && sides.live_node(left) == Some(live.spanning(at)) =>
        {
            place(at, None)
        }
        _ => Err(Reason::Changed),
    }
}

/// Where a new clause of our `block` goes, if the line before it ends at `at`: after all of the block's lines, theirs too.
/// Beside a new clause of theirs the order matters, and is known only if one has no condition, as `else:` has not.
fn clause_point(sides: &Sides, new: &Range<usize>, block: usize, at: usize) -> Result<usize, Reason> {
    let Sides { ours, live, .. } = sides;
    let Some(now) = sides.live_node(block) else { return Ok(at) };
    let is_bare = |version: &Version, head: Range<usize>| !head.into_iter().any(|at| version.tokens[at].is_name());
    let own = ours.own(block).find(|run| run.end > new.start).unwrap_or(new.clone());
    let is_theirs =
        |run: &Range<usize>| run.clone().any(|at| live.is(at, Kind::Keyword) && sides.base_to_live.is_added(at));
    match live.own(now).find(|run| run.start >= at) {
        None if ours.code(block).end == new.end => Ok(at.max(live.code(now).end)),
        Some(theirs) if is_theirs(&theirs) => match (is_bare(ours, own), is_bare(live, theirs.clone())) {
            (false, true) => Ok(theirs.start),
            (true, false) if ours.code(block).end == new.end => Ok(live.code(now).end),
            _ => Err(Reason::Rival),
        },
        _ => Ok(at),
    }
}

fn among_statements(sides: &Sides, already: &Already, new: &Range<usize>, block: usize) -> Result<Place, Reason> {
    let Sides { ours, live, base_to_live, .. } = sides;
    let [before, after] = [false, true].map(|is_after| neighbour(sides, new, block, is_after));
    let blanks = [new.start, new.end].map(|at| !ours.lines_before(at).is_empty() || at == 0 || at == ours.tokens.len());
    // Lines belong to the paragraph that they touch, and a comment to what follows it.
    let is_label = ours.spacing == Spacing::Free && ours.spelling(new.end - 1) == ":";
    let last = ours.code(ours.owner(new.end - 1));
    let leads_in = ours.line(last.start) == ours.line(last.end - 1) && ours.leads_in(last.start);
    let is_remark =
        (is_label || leads_in || ours.is_comment(ours.owner(new.end - 1))) && sibling(ours, new.end, block).is_some();
    let sticks = [!blanks[0] && blanks[1], !blanks[1] && (blanks[0] || is_remark)];
    let has_no_order =
        || ours.nodes_in(new.clone()).into_iter().all(|node| ours.is_declaration(node) || ours.is_comment(node));
    let follows = |side: Neighbour, sticks: bool| {
        sticks && side.sibling.is_some() && (is_remark || !side.has_moved || !has_no_order())
    };
    let mut step = None;
    let chosen = match (before, after) {
        (Some(before), Some(after)) if before.block != after.block && !before.has_moved && !after.has_moved => {
            inside_wrapper(sides, before, after, block).ok_or(Reason::Rival)?
        }
        (Some(before), Some(after))
            if before.block == after.block
                && before.at <= after.at
                && (before.at..after.at).all(|at| base_to_live.old_token(at).is_none()) =>
        {
            step = (before.at < after.at).then_some(Step::Lists);
            let at = among_theirs(sides, new, before.at..=after.at, (before.block, before.sibling), sticks[0])
                .ok_or(Reason::Rival)?;
            Neighbour { at, sibling: before.sibling.or(after.sibling), ..before }
        }
        (Some(before), Some(_)) if follows(before, sticks[0]) => before,
        (Some(_), Some(after)) if follows(after, sticks[1]) => after,
        (Some(before), Some(after)) => {
            let stayed = [before, after].into_iter().find(|side| side.sibling.is_some() && !side.has_moved);
            let is_swapped =
                before.at > after.at && before.block == after.block && before.sibling.and(after.sibling).is_some();
            let unordered =
                || has_no_order().then_some(if before.has_moved && !after.has_moved { after } else { before });
            stayed.filter(|_| !is_swapped).or_else(unordered).ok_or(Reason::Moved)?
        }
        // The edge of a block is no guide if the statement beside it may have gone into another.
        (Some(edge), None) if edge.sibling.is_none() && !is_gone(sides, already, new.end, block) => {
            return Err(Reason::LookAlike);
        }
        (None, Some(edge)) if edge.sibling.is_none() && !is_gone(sides, already, new.start.wrapping_sub(1), block) => {
            return Err(Reason::LookAlike);
        }
        (Some(side), None) if has_absorbed(sides, side, sibling(ours, new.end, block)) => return Err(Reason::Changed),
        (None, Some(side)) if has_absorbed(sides, side, sibling(ours, new.start.wrapping_sub(1), block)) => {
            return Err(Reason::Changed);
        }
        (Some(before), None)
            if !sticks[1] || !is_remark && paragraph_survives(sides, new.end..ours.tokens.len(), 0) =>
        {
            before
        }
        (None, Some(after)) if !sticks[0] || paragraph_survives(sides, (0..new.start).rev(), 1) => after,
        _ => return Err(Reason::Changed),
    };
    let first = base_to_live.old_token(live.code(chosen.sibling.unwrap_or(chosen.block)).start);
    let has_moved =
        first.is_some_and(|first| base_to_live.has_moved(first) && (chosen.sibling.is_some() || chosen.block > 0));
    let step = step.or(has_moved.then_some(Step::Moved));
    Ok(Place { at: chosen.at, beside: Some(chosen.sibling.unwrap_or(chosen.block)), step })
}

/// The child of `block` that has `token`.
fn sibling(version: &Version, token: usize, block: usize) -> Option<usize> {
    version.ancestors(version.owner(token)).find(|&node| node != block && version.nodes[node].parent == block)
}

/// The statement before or after our new ones, or else the block's head or end.
fn neighbour(sides: &Sides, new: &Range<usize>, block: usize, is_after: bool) -> Option<Neighbour> {
    let Sides { base, ours, live, base_to_ours, base_to_live, .. } = sides;
    let token = if is_after { new.end } else { new.start.wrapping_sub(1) };
    let edge = |tokens: Range<usize>, is_end: bool| if is_end { tokens.end } else { tokens.start };
    if !ours.code(block).contains(&token) {
        let block = sides.live_node(block)?;
        return Some(Neighbour { at: edge(live.code(block), is_after), block, sibling: None, has_moved: false });
    }
    let own = sibling(ours, token, block);
    if let Some((old, now)) = own.and_then(|node| base_to_ours.old_node(node).zip(sides.live_node(node))) {
        let (at, has_moved) = (edge(live.code(now), !is_after), base_to_live.has_moved(base.code(old).start));
        return Some(Neighbour { at, block: live.nodes[now].parent, sibling: Some(now), has_moved });
    }
    let now = sides.live_token(token)?;
    let levels = ours.nodes[ours.owner(token)].depth - ours.nodes[block].depth;
    let partner = sides.live_node(block).filter(|&partner| live.code(partner).contains(&now));
    let block = partner.or_else(|| live.ancestors(live.owner(now)).nth(levels))?;
    let sibling = own.and_then(|_| sibling(live, now, block));
    Some(Neighbour { at: edge(now..now + 1, !is_after), block, sibling, has_moved: false })
}

/// Whether the child of `block` that has our `token` is nowhere in the live text, or is one of several equal ones there.
fn is_gone(sides: &Sides, already: &Already, token: usize, block: usize) -> bool {
    let Sides { base, ours, live, base_to_ours, base_to_live, .. } = sides;
    let Some(old) = sibling(ours, token, block).and_then(|node| base_to_ours.old_node(node)) else { return true };
    let has_twin = |now: usize| live.nodes[now].children.iter().any(|&child| live.hashes[child] == base.hashes[old]);
    if base_to_live.is_doubtful(base.code(old).start) {
        sides.live_node(block).is_some_and(has_twin)
    } else {
        already.lacks(base.code(old))
    }
}

/// Whether they joined our `lost` neighbour to the other, so that nothing can go between: `if err := f(); err != nil`.
fn has_absorbed(Sides { ours, live, .. }: &Sides, other: Neighbour, lost: Option<usize>) -> bool {
    let is_in = |(lost, node)| {
        let words = Bag::of(ours, ours.code(lost));
        words.len() > 1 && Bag::of(live, live.head(node)).common(&words) == words.len()
    };
    lost.zip(other.sibling).is_some_and(is_in)
}

/// At the edge of a block whose statements the other side wrapped, new lines go inside only if it wrapped them all.
fn inside_wrapper(sides: &Sides, before: Neighbour, after: Neighbour, block: usize) -> Option<Neighbour> {
    let Sides { ours, live, .. } = sides;
    let inner = before.sibling.map(|_| before).xor(after.sibling.map(|_| after))?;
    let kept = ours.nodes[block].children.iter().filter_map(|&child| sides.live_node(child));
    let statements: Vec<_> = kept.filter(|&node| !live.is_comment(node)).collect();
    (statements.len() > 1 && statements.iter().all(|&node| live.nodes[node].parent == inner.block)).then_some(inner)
}

/// Whether any of `tokens` of our text is still there before the next blank line, or was replaced.
fn paragraph_survives(sides: &Sides, tokens: impl Iterator<Item = usize>, gap_offset: usize) -> bool {
    let Sides { ours, base_to_ours, base_to_live, .. } = sides;
    let mut paragraph = tokens.take_while(|&at| ours.lines_before(at + gap_offset).is_empty()).peekable();
    let old = paragraph.peek().and_then(|&at| base_to_ours.old_token(at));
    let is_replaced = old.is_some_and(|old| sides.place_of(old..old + 1).any(|at| base_to_live.is_added(at)));
    is_replaced || paragraph.any(|at| sides.live_token(at).is_some())
}
