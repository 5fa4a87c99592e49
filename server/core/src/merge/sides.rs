//! The three versions of a merge, and how each relates to the others.

use std::cell::OnceCell;
use std::ops::Range;

use super::matching::{self, Matching};
use super::outcome::Reason;
use super::version::{Kind, Version};

/// No more of what stands in a change's place is looked at, so that many conflicts take linear time.
const MOST_NEW_TOKENS: usize = 1_000;

/// Indexes into a table with an entry for each version.
pub const BASE: usize = 0;
pub const OURS: usize = 1;
pub const LIVE: usize = 2;

pub struct Sides<'a> {
    pub base: &'a Version<'a>,
    pub ours: &'a Version<'a>,
    pub live: &'a Version<'a>,
    pub base_to_ours: &'a Matching,
    pub base_to_live: &'a Matching,
    /// Whether logged edits made all of the live text, so that nothing about it is a guess.
    pub is_logged: bool,
    pub renamed: &'a [&'a str],
    ours_to_live: OnceCell<Matching>,
    /// The tokens of the snapshot that the live text still has.
    remaining: OnceCell<Vec<usize>>,
}

impl<'a> Sides<'a> {
    pub fn new(
        [base, ours, live]: [&'a Version<'a>; 3],
        matchings: [&'a Matching; 2],
        is_logged: bool,
        renamed: &'a [&'a str],
    ) -> Self {
        let ([base_to_ours, base_to_live], ours_to_live, remaining) = (matchings, OnceCell::new(), OnceCell::new());
        Self { base, ours, live, base_to_ours, base_to_live, is_logged, renamed, ours_to_live, remaining }
    }

    /// This shows what both sides did alike.
    pub fn ours_to_live(&self) -> &Matching {
        self.ours_to_live.get_or_init(|| matching::between(self.ours, self.live, None))
    }

    /// Where a token of our text that both sides kept is in the live text.
    pub fn live_token(&self, ours: usize) -> Option<usize> {
        self.base_to_live.new_token(self.base_to_ours.old_token(ours)?)
    }

    pub fn live_node(&self, ours: usize) -> Option<usize> {
        self.base_to_live.new_node(self.base_to_ours.old_node(ours)?)
    }

    /// Whether the other side added a live token, and we did not.
    pub fn is_only_theirs(&self, live: usize) -> bool {
        self.base_to_live.is_added(live) && self.ours_to_live().is_added(live)
    }

    /// Why tokens of the snapshot are not in the live text as they were.
    pub fn what_became_of(&self, old: Range<usize>) -> Reason {
        let theirs = &self.base_to_live;
        let old =
            if old.is_empty() { old.start.saturating_sub(1)..self.base.tokens.len().min(old.end + 1) } else { old };
        let is_replaced = || self.place_of(old.clone()).any(|at| theirs.is_added(at));
        if old.clone().any(|at| theirs.is_doubtful(at)) {
            Reason::LookAlike
        } else if old.clone().any(|at| theirs.has_moved(at)) {
            Reason::Moved
        } else if old.clone().all(|at| theirs.new_token(at).is_none()) && !is_replaced() {
            Reason::Deleted
        } else {
            Reason::Changed
        }
    }

    /// The live tokens between the nearest neighbours of `old` that are still there, or else beside one of them.
    pub fn place_of(&self, old: Range<usize>) -> Range<usize> {
        let (theirs, count) = (&self.base_to_live, self.live.tokens.len());
        let remaining = self
            .remaining
            .get_or_init(|| (0..self.base.tokens.len()).filter(|&at| theirs.new_token(at).is_some()).collect());
        let now = |index: usize| theirs.new_token(*remaining.get(index)?);
        let start = now(remaining.partition_point(|&at| at < old.start).wrapping_sub(1)).map_or(0, |at| at + 1);
        let end = now(remaining.partition_point(|&at| at < old.end)).unwrap_or(count);
        let is_inside = |&at: &usize| theirs.old_token(at).is_none_or(|from| old.contains(&from));
        let most = old.len() + MOST_NEW_TOKENS;
        let forward = start..start + (start..count).take(most).take_while(is_inside).count();
        let backward = end - (0..end).rev().take(most).take_while(is_inside).count()..end;
        if backward.len() > forward.len() { backward } else { forward }
    }
}

/// Whether the tokens `old`, which are now `new`, have the neighbours that they had. One on another line, or in another
/// item of a list, may differ. A new bracket round them is no such boundary: `a` → `f(a)`.
pub fn has_same_edges(
    matching: &Matching,
    (before, old): (&Version, &Range<usize>),
    (after, new): (&Version, &Range<usize>),
) -> bool {
    let is_same = |was: usize, is: usize, now: Option<usize>, neighbour: usize| {
        let is_bracket = after.is(neighbour, if neighbour < is { Kind::Open } else { Kind::Close });
        let is_enclosed = is_bracket && matching.is_added(neighbour) && !after.starts_line(is);
        now == Some(is) || before.is_boundary(was) && after.is_boundary(is) && !is_enclosed
    };
    let [left, right] = matching.sides_of(old.clone());
    is_same(old.start, new.start, left, new.start.wrapping_sub(1)) && is_same(old.end, new.end, right, new.end)
}
