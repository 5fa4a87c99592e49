//! Whether both sides may change one line.

use std::ops::Range;

use crate::merge::hunks::Hunk;
use crate::merge::matching::Matching;
use crate::merge::outcome::Reason;
use crate::merge::sides::{Sides, has_same_edges};
use crate::merge::version::{Kind, Version};

/// A longer statement is not searched for its halves.
const MOST_SPLIT_TOKENS: usize = 200;

/// A change within a line is made only if the other side left its neighbours alone, and if both sides kept half the
/// line's words: `f(a, b)` → `g(c, b)` is another statement.
pub fn check(sides: &Sides, hunk: &Hunk) -> Result<(), Reason> {
    let (Sides { base, base_to_ours, base_to_live, .. }, Some(lines)) = (sides, touched_lines(sides, hunk)) else {
        return Ok(());
    };
    let is_rewritten = || {
        let words: Vec<usize> = base.words(lines.clone()).collect();
        let kept = [base_to_ours, base_to_live].map(|side| words.iter().filter_map(|&at| side.new_token(at)).count());
        kept.iter().any(|kept| 2 * kept < words.len())
    };
    let is_touched = !is_intact(sides, &reach(sides, hunk)) || !is_intact(sides, &lines) && is_rewritten();
    let statement = base.statement(base.owner(lines.start));
    let is_other_head = || !is_intact(sides, &lines) && has_another_body(sides, statement);
    if is_touched || is_split(sides, statement) || is_other_head() { Err(sides.what_became_of(lines)) } else { Ok(()) }
}

/// Whether one side took the statements from under a head and kept them elsewhere, as when it turns `if a` into `if not a`.
fn has_another_body(Sides { base, ours, live, base_to_ours, base_to_live, .. }: &Sides, statement: usize) -> bool {
    let body = base.nodes[statement].children.iter().filter(|&&child| base.nodes[child].clause == base.head(statement));
    [(ours, base_to_ours), (live, base_to_live)].into_iter().any(|(version, matching)| {
        let head = base.head(statement).find_map(|at| matching.new_token(at)).filter(|_| base.has_body(statement));
        let Some(now) = head.map(|at| version.statement(version.owner(at))) else { return false };
        let (start, end) =
            (version.head(now).end, version.own(now).nth(1).map_or(version.code(now).end, |run| run.start));
        let mut kept = body.clone().filter_map(|&child| matching.new_token(base.code(child).start)).peekable();
        kept.peek().is_some() && kept.all(|at| !(start..end).contains(&at))
    })
}

/// Whether one side made two statements of one, and the other changed a word that both have: the `"m"` of
/// `import a, b from "m"` is in `import a from "m"` and in `import b from "m"`.
fn is_split(sides: &Sides, statement: usize) -> bool {
    let Sides { base, ours, live, base_to_ours, base_to_live, .. } = sides;
    let is_split_by = |version: &Version, own: &Matching, other: &Matching| {
        let Some(now) = own.new_node(statement) else { return false };
        let has = |node: usize, at: usize| version.code(node).any(|each| version.spelling(each) == base.spelling(at));
        let words = || base.words(base.code(statement));
        let is_half = |&node: &usize| {
            let is_old = |at: usize| words().any(|old| base.spelling(old) == version.spelling(at));
            own.old_node(node).is_none()
                && version.code(node).filter(|&at| version.is(at, Kind::Name)).all(is_old)
                && words().any(|at| own.new_token(at).is_some() && other.new_token(at).is_none() && has(node, at))
                && words().any(|at| base.is(at, Kind::Name) && has(node, at) && !has(now, at))
        };
        let siblings = &version.nodes[version.nodes[now].parent].children;
        let at = siblings.partition_point(|&each| each < now);
        [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| siblings.get(at)).any(is_half)
    };
    // A block's lines are followed one by one.
    (!base.has_body(statement) || base.is_import(statement))
        && base.code(statement).len() <= MOST_SPLIT_TOKENS
        && (is_split_by(live, base_to_live, base_to_ours) || is_split_by(ours, base_to_ours, base_to_live))
}

fn is_intact(Sides { base, live, base_to_live, .. }: &Sides, old: &Range<usize>) -> bool {
    old.is_empty()
        || base_to_live.new_run(old.clone()).is_some_and(|now| has_same_edges(base_to_live, (base, old), (live, &now)))
}

/// The tokens of the snapshot's lines that a hunk changes, unless it only adds lines.
pub fn touched_lines(sides: &Sides, Hunk { old, new }: &Hunk) -> Option<Range<usize>> {
    let (base, ours) = (sides.base, sides.ours);
    let is_shared = |was: usize, is: usize| usize::from(!base.starts_line(was) || !ours.starts_line(is));
    let (start, end) =
        (old.start.saturating_sub(is_shared(old.start, new.start)), old.end + is_shared(old.end, new.end));
    let end = end.min(base.tokens.len());
    (start < end).then(|| base.lines_round(start, end - 1))
}

/// The old tokens of a hunk, with those that are one thing with them: the numbers of `(2, 14, 0)`, a word that the hunk
/// extends, as in `array` → `?array`, or the end of a line that it goes on from.
fn reach(Sides { base, ours, .. }: &Sides, Hunk { old, new }: &Hunk) -> Range<usize> {
    let extends = |was: usize, is: usize, neighbour: usize| {
        let is_glued = old.is_empty()
            && ours.gap(is).is_empty()
            && ours.tokens.get(neighbour).is_some_and(|token| token.is_word());
        usize::from(!ours.is_boundary(is) && (is_glued || base.is_boundary(was)))
    };
    let start = old.start.saturating_sub(extends(old.start, new.start, new.start.wrapping_sub(1)));
    let end = base.tokens.len().min(old.end + extends(old.end, new.end, new.end));
    let joins = |&at: &usize| {
        start < end && base.is(at, Kind::Number) && !base.starts_line(at) && base.is(at - 1, Kind::Number)
    };
    start - (0..=start).rev().take_while(joins).count()..end + (end..).take_while(joins).count()
}
