//! Finds where in the live text our new lines go: beside the siblings that they have in our text, and in their block.

use std::ops::Range;

use stet_grammars::Spacing;

use super::context::Context;
use crate::merge::outcome::Reason;
use crate::merge::sides::Sides;
use crate::merge::version::{Kind, ROOT, Version};

pub struct Place {
    /// The live token that the new lines go before.
    pub at: usize,
    /// A token whose line shows their margin: in the snapshot, in our text and in the live text.
    pub beside: [usize; 3],
    /// What the other side inserted at the same point.
    pub theirs: Range<usize>,
    /// Whether both neighbours are still there, with only that between them.
    pub is_exact: bool,
}

/// One side of the new lines, as the live text has it.
#[derive(Clone, Copy)]
struct Neighbour {
    at: usize,
    /// The live block that it is in.
    block: usize,
    /// Its first token in the snapshot, our text and the live text. The edge of a block has none.
    first: Option<[usize; 3]>,
    is_sibling: bool,
}

impl Context<'_> {
    pub fn place(&self, new: &Range<usize>) -> Result<Place, Reason> {
        let Sides { ours, live, base_to_live, .. } = self.sides;
        let end = new.end + usize::from(ours.is(new.end, Kind::Comma));
        let (left, right) = (ours.spanning(new.start), ours.spanning(end));
        let holds = |outer: usize, inner: usize| ours.ancestors(inner).any(|node| node == outer);
        let block = if holds(left, right) { right } else { left };
        if ours.whole_nodes(new).is_none() || !holds(left, right) && !holds(right, left) {
            return self.place_of_part(new.start..end, left, right);
        }
        let (before, after) = (self.neighbour_before(new.start, block), self.neighbour_after(end, block));
        let blanks = [new.start, end].map(|at| !ours.lines_before(at).is_empty() || at == 0 || at == ours.tokens.len());
        // Lines belong to the paragraph that they touch, and a comment to what follows it.
        let is_comment = ours.tokens[new.end - 1].is_comment
            && after.is_none_or(|after| after.is_sibling)
            && ours.nodes[block].tokens.end > end
            && !ours.is(end, Kind::Close);
        let sticks = [!blanks[0] && blanks[1], !blanks[1] && (blanks[0] || is_comment)];
        let is_declaration =
            || ours.nodes_in(new.clone()).into_iter().all(|node| ours.is_declaration(node) || ours.is_comment(node));
        let has_moved =
            |each: Neighbour| each.is_sibling && each.first.is_some_and(|first| base_to_live.has_moved(first[0]));
        let beside = |one: Neighbour, other: Option<Neighbour>| {
            let by_kind = [Some(one), other.filter(|other| other.block == one.block)].into_iter().flatten();
            by_kind
                .clone()
                .filter(|each| each.is_sibling)
                .chain(by_kind)
                .find_map(|each| each.first)
                .unwrap_or([usize::MAX; 3])
        };
        let chosen = match (before, after) {
            // Our lines part a symbol from the comment above it.
            (Some(before), Some(after))
                if before.is_sibling
                    && ours.tokens[new.start - 1].is_comment
                    && live.head(before.block).start == before.at
                    && live.nodes[before.block].parent == after.block =>
            {
                Neighbour { block: after.block, ..before }
            }
            (Some(before), Some(after)) if before.block != after.block && !has_moved(before) && !has_moved(after) => {
                self.inside_wrapper(before, after, block).ok_or(Reason::Rival)?
            }
            (Some(before), Some(after))
                if before.at <= after.at
                    && before.block == after.block
                    && (before.at..after.at)
                        .all(|at| base_to_live.old_token(at).is_none() || live.is(at, Kind::Comma)) =>
            {
                let theirs = before.at..after.at;
                // A docstring, a `"use strict"` or front matter counts only at the top.
                let start = &ours.text.as_str()[ours.tokens[new.start].bytes().start..];
                let is_first = !before.is_sibling
                    && !ours.follows_comma(end)
                    && ["\"", "'", "---", "#!", "//!"].iter().any(|mark| start.starts_with(mark))
                    && !ours.is(new.start.wrapping_sub(1), Kind::Open);
                return Ok(Place {
                    at: if is_first {
                        theirs.start
                    } else {
                        among(
                            live,
                            &theirs,
                            before.block,
                            sticks[0],
                            before
                                .first
                                .filter(|_| {
                                    before.is_sibling
                                        && ours.margin(new.start)
                                            == ours.margin(before.first.map_or(0, |first| first[1]))
                                })
                                .map(|first| live.margin(first[2]).len()),
                        )
                    },
                    beside: beside(before, Some(after)),
                    theirs,
                    is_exact: true,
                });
            }
            (Some(before), Some(after)) => match (has_moved(before), has_moved(after)) {
                _ if sticks[0] && before.is_sibling && (is_comment || !is_declaration() || !has_moved(before)) => {
                    before
                }
                _ if sticks[1] && after.is_sibling && (is_comment || !is_declaration() || !has_moved(after)) => after,
                (true, true) if !is_declaration() => return Err(Reason::Moved),
                _ if before.at > after.at && before.is_sibling && after.is_sibling && !is_declaration() => {
                    return Err(Reason::Moved);
                }
                (true, false) => after,
                _ => before,
            },
            // The edge of a block is no guide if the statement beside it may have gone into another.
            (Some(edge), None) if !edge.is_sibling && !self.is_lost(end, block) => return Err(Reason::LookAlike),
            (None, Some(edge)) if !edge.is_sibling && !self.is_lost(new.start.wrapping_sub(1), block) => {
                return Err(Reason::LookAlike);
            }
            (Some(before), None) if !sticks[1] || !is_comment && self.paragraph_survives(end..ours.tokens.len(), 0) => {
                before
            }
            (None, Some(after)) if !sticks[0] || self.paragraph_survives((0..new.start).rev(), 1) => after,
            _ => return Err(Reason::Changed),
        };
        // What stands where the other neighbour was may be a rival too.
        let is_new =
            |&at: &usize| base_to_live.old_token(at).is_none() && live.nodes[chosen.block].tokens.contains(&at);
        let start = chosen.at - (0..chosen.at).rev().take_while(is_new).count();
        let theirs = start..chosen.at + (chosen.at..live.tokens.len()).take_while(is_new).count();
        Ok(Place {
            at: chosen.at,
            beside: beside(chosen, before.filter(|_| !chosen.is_sibling).or(after)),
            theirs,
            is_exact: false,
        })
    }

    /// Lines that open or close a block, or lie inside a statement, go with the token that they belong to.
    fn place_of_part(&self, new: Range<usize>, left: usize, right: usize) -> Result<Place, Reason> {
        let Sides { ours, live, base_to_ours, base_to_live, .. } = self.sides;
        let first = |at: usize| Some([base_to_ours.old_token(at)?, at, self.sides.live_token(at)?]);
        let previous = (0..new.start).rfind(|&at| !ours.is(at, Kind::Comma));
        let before = previous.map_or(Some(0), |at| Some(past_comma(live, first(at)?[2] + 1)));
        let after =
            if new.end == ours.tokens.len() { Some(live.tokens.len()) } else { first(new.end).map(|first| first[2]) };
        let (opens, closes) =
            (ours.nodes[left].depth < ours.nodes[right].depth, ours.nodes[left].depth > ours.nodes[right].depth);
        // The other side must not have opened or closed a block at this point too.
        let is_plain = |at: usize| base_to_live.old_node(live.spanning(at)).is_some();
        let at = match (before, after) {
            (Some(before), Some(after)) if before == after => before,
            (_, Some(after)) if opens && is_plain(after) => after,
            // A new clause comes after all of the block's lines, theirs too.
            (Some(before), _) if closes && is_plain(before) => {
                let block = self.sides.live_node(left).filter(|&block| {
                    ours.nodes[left].tokens.end == new.end
                        && live.own(block).count() == ours.own(left).filter(|run| run.start < new.start).count()
                });
                block.map_or(before, |block| before.max(live.nodes[block].tokens.end))
            }
            (Some(_), Some(_)) => return Err(Reason::Rival),
            _ => return Err(Reason::Changed),
        };
        let line_start = previous.and_then(|at| (0..=at).rfind(|&at| ours.starts_line(at)));
        let [above, below] = [line_start.filter(|_| before == Some(at)), Some(new.end).filter(|_| after == Some(at))]
            .map(|at| first(at?));
        let beside = if opens { below.or(above) } else { above.or(below) };
        Ok(Place { at, beside: beside.unwrap_or([usize::MAX; 3]), theirs: at..at, is_exact: before == after })
    }

    fn neighbour_before(&self, start: usize, block: usize) -> Option<Neighbour> {
        let Sides { ours, live, .. } = self.sides;
        if start == ours.nodes[block].tokens.start {
            let block = self.sides.live_node(block)?;
            return Some(Neighbour { at: live.nodes[block].tokens.start, block, first: None, is_sibling: false });
        }
        let last = (0..start).rfind(|&at| !ours.is(at, Kind::Comma))?;
        self.neighbour(last, block, |node| live.nodes[node].tokens.end, |token| past_comma(live, token + 1))
    }

    fn neighbour_after(&self, end: usize, block: usize) -> Option<Neighbour> {
        let Sides { ours, live, .. } = self.sides;
        if end >= ours.nodes[block].tokens.end {
            let block = self.sides.live_node(block)?;
            return Some(Neighbour { at: live.nodes[block].tokens.end, block, first: None, is_sibling: false });
        }
        self.neighbour(end, block, |node| live.nodes[node].tokens.start, |token| token)
    }

    /// The child of `block` that has our token `token`, or else that token as a part of the block itself.
    fn neighbour(
        &self,
        token: usize,
        block: usize,
        by_node: impl Fn(usize) -> usize,
        by_token: impl Fn(usize) -> usize,
    ) -> Option<Neighbour> {
        let Sides { base, ours, live, base_to_ours, .. } = self.sides;
        let sibling = ours.ancestors(ours.owner(token)).take_while(|&node| node != block).last();
        let firsts = |node: usize| {
            let (old, now) = (base_to_ours.old_node(node)?, self.sides.live_node(node)?);
            (node != ROOT)
                .then(|| [base.nodes[old].tokens.start, ours.nodes[node].tokens.start, live.nodes[now].tokens.start])
        };
        if let Some((sibling, now)) = sibling.and_then(|node| Some((node, self.sides.live_node(node)?))) {
            return Some(Neighbour {
                at: by_node(now),
                block: live.nodes[now].parent,
                first: firsts(sibling),
                is_sibling: true,
            });
        }
        let now = self.sides.live_token(token)?;
        let levels = ours.nodes[ours.owner(token)].depth - ours.nodes[block].depth;
        let partner = self.sides.live_node(block).filter(|&partner| live.nodes[partner].tokens.contains(&now));
        let live_block = partner.or_else(|| live.ancestors(live.owner(now)).nth(levels)).unwrap_or(ROOT);
        let first = (0..=token)
            .rfind(|&at| ours.starts_line(at))
            .and_then(|at| Some([base_to_ours.old_token(at)?, at, self.sides.live_token(at)?]));
        let first = if sibling.is_some() { first.or(firsts(block)) } else { firsts(block).or(first) };
        Some(Neighbour { at: by_token(now), block: live_block, first, is_sibling: sibling.is_some() })
    }

    /// Whether the child of `block` that has our token `token` has not gone into another block: it is nowhere in the live text.
    pub fn is_lost(&self, token: usize, block: usize) -> bool {
        let Sides { base, ours, live, base_to_ours, base_to_live, .. } = self.sides;
        let sibling = ours.ancestors(ours.owner(token)).take_while(|&node| node != block).last();
        let old =
            sibling.and_then(|node| base_to_ours.old_node(node)).filter(|&old| old != ROOT).map(|old| base.code(old));
        // Or it is one of several equal statements that are all still in the block.
        let has_twin = |old: &Range<usize>| {
            self.sides.live_node(block).is_some_and(|now| {
                live.nodes[now].children.iter().any(|&child| live.ids(live.code(child)).eq(base.ids(old.clone())))
            })
        };
        old.is_none_or(|old| if base_to_live.is_doubtful(old.start) { has_twin(&old) } else { self.already.lacks(old) })
    }

    /// At the edge of a block whose statements the other side wrapped, new lines go inside only if it wrapped them all.
    fn inside_wrapper(&self, before: Neighbour, after: Neighbour, block: usize) -> Option<Neighbour> {
        let Sides { ours, live, .. } = self.sides;
        let sibling =
            Some(if before.is_sibling { before } else { after }).filter(|_| before.is_sibling != after.is_sibling)?;
        let kept = ours.nodes[block].children.iter().filter_map(|&child| self.sides.live_node(child));
        let statements: Vec<_> = kept.filter(|&node| !live.is_comment(node)).collect();
        (statements.len() > 1 && statements.iter().all(|&node| live.nodes[node].parent == sibling.block))
            .then_some(sibling)
    }

    /// Whether any of `tokens` of our text is still there before the next blank line, or was replaced.
    fn paragraph_survives(&self, tokens: impl Iterator<Item = usize>, gap_offset: usize) -> bool {
        let Sides { ours, base_to_ours, base_to_live, .. } = self.sides;
        let mut paragraph = tokens.take_while(|&at| ours.lines_before(at + gap_offset).is_empty()).peekable();
        let old = paragraph.peek().and_then(|&at| base_to_ours.old_token(at));
        let is_replaced = old.is_some_and(|old| self.sides.place_of(old..old + 1).any(|at| base_to_live.is_added(at)));
        is_replaced || paragraph.any(|at| self.sides.live_token(at).is_some())
    }
}

fn past_comma(version: &Version, at: usize) -> usize {
    at + usize::from(version.is(at, Kind::Comma))
}

/// Ours go after the lines that they inserted, but stay in the paragraph above if they touch it, never part a comment
/// from what follows it, and stay above a line that starts something else: `else`, `private`, `---`, or one with
/// less than our `margin`.
fn among(live: &Version, theirs: &Range<usize>, block: usize, sticks_above: bool, margin: Option<usize>) -> usize {
    let follows_blank = |at: usize| !live.lines_before(at).is_empty();
    let is_between = |at: usize| live.starts_line(at) && live.nodes[live.spanning(at)].depth <= live.nodes[block].depth;
    let divides = |&at: &usize| {
        let line = live.tokens_on(&(live.line(at)..live.line(at) + 1));
        let is_bare = line.len() == 1
            && live.spacing != Spacing::Indented
            && live.source.language().is_some_and(|language| language.is_code())
            && !live.follows_comma(line.end)
            && !live.is(at, Kind::String);
        let is_rule = line.len() > 2 && live.tokens[line].iter().all(|token| token.kind == Kind::Mark)
            || live.spelling(at) == "---";
        !live.tokens[at].is_comment
            && (is_bare || is_rule || margin.is_some_and(|margin| live.margin(at).len() < margin))
    };
    let divider = theirs.clone().filter(|&at| is_between(at)).find(divides);
    let is_open =
        |&at: &usize| at == theirs.start || is_between(at) && (follows_blank(at) || !live.tokens[at - 1].is_comment);
    let mut points = (theirs.start..=divider.unwrap_or(theirs.end)).filter(is_open);
    let paragraph_end = points.clone().find(|&at| sticks_above && follows_blank(at));
    // A rule may be the underline of a heading.
    let is_whole = |&at: &usize| {
        divider != Some(at) || live.tokens[at].is_word() || live.source.language().is_some() && live.spelling(at) != "="
    };
    paragraph_end
        .or_else(|| {
            points.rfind(|at| is_whole(at) && (divider.is_none_or(|divider| divider == *at) || follows_blank(*at)))
        })
        .unwrap_or(theirs.start)
}
