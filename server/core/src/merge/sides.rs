//! The three versions of a merge, and how each relates to the others.

use std::cell::OnceCell;
use std::ops::Range;

use super::history::KeptLines;
use super::matching::{self, Matching};
use super::outcome::Reason;
use super::version::{Kind, Version};

pub struct Sides<'a> {
    pub base: &'a Version<'a>,
    pub ours: &'a Version<'a>,
    pub live: &'a Version<'a>,
    pub base_to_ours: Matching,
    pub base_to_live: Matching,
    ours_to_live: OnceCell<Matching>,
}

impl<'a> Sides<'a> {
    pub fn new([base, ours, live]: [&'a Version<'a>; 3], by_us: &KeptLines, by_them: Option<&KeptLines>) -> Self {
        let (base_to_ours, base_to_live) =
            (matching::between(base, ours, Some(by_us)).in_order(), matching::between(base, live, by_them));
        Self { base, ours, live, base_to_ours, base_to_live, ours_to_live: OnceCell::new() }
    }

    /// This shows what both sides did alike.
    pub fn ours_to_live(&self) -> &Matching {
        self.ours_to_live.get_or_init(|| matching::between(self.ours, self.live, None))
    }

    /// Whether neither side has left a bracket open, so that the blocks of all three texts can be compared.
    pub fn are_balanced(&self) -> bool {
        [self.ours, self.live].map(Version::unmatched) == [self.base.unmatched(); 2]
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
        let theirs = &self.base_to_live;
        let start = (0..old.start).rev().find_map(|at| theirs.new_token(at)).map_or(0, |at| at + 1);
        let end =
            (old.end..self.base.tokens.len()).find_map(|at| theirs.new_token(at)).unwrap_or(self.live.tokens.len());
        let is_inside =
            |&at: &usize| at < self.live.tokens.len() && theirs.old_token(at).is_none_or(|from| old.contains(&from));
        let forward = start..(start..).find(|at| !is_inside(at)).unwrap_or(start);
        let backward = (0..end).rfind(|at| !is_inside(at)).map_or(0, |at| at + 1)..end;
        if backward.len() > forward.len() { backward } else { forward }
    }
}

/// Whether the tokens `old`, which are now `new`, have the neighbours that they had. A neighbour on another line, or in
/// another item of a list, may differ.
pub fn has_same_edges(
    matching: &Matching,
    (before, old): (&Version, &Range<usize>),
    (after, new): (&Version, &Range<usize>),
) -> bool {
    let is_kept = |old: usize, new: usize| matching.new_token(old) == Some(new);
    let starts = |version: &Version, at: usize| {
        version.starts_line(at) || version.is(at - 1, Kind::Comma) || version.is(at, Kind::Comma)
    };
    let ends = |version: &Version, at: usize| {
        version.starts_line(at) || version.is(at, Kind::Comma) || version.is(at - 1, Kind::Comma)
    };
    // A bracket is the edge of an item too, unless it is new.
    let is_bracket = |at: usize, kind: Kind| after.is(at, kind) && !matching.is_added(at);
    let is_start_same = (starts(before, old.start) || before.is(old.start - 1, Kind::Open))
        && (starts(after, new.start) || is_bracket(new.start - 1, Kind::Open))
        || is_kept(old.start.wrapping_sub(1), new.start.wrapping_sub(1));
    is_start_same
        && ((ends(before, old.end) || before.is(old.end, Kind::Close))
            && (ends(after, new.end) || is_bracket(new.end, Kind::Close))
            || is_kept(old.end, new.end))
}
