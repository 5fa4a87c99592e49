//! The three versions of a merge, and how each relates to the others.

use std::cell::OnceCell;
use std::ops::Range;

use super::history::KeptLines;
use super::matching::{self, Matching};
use super::outcome::Reason;
use super::version::{Kind, ROOT, Version};

/// No more of what stands in a change's place is looked at, so that many conflicts take linear time.
const MOST_NEW_TOKENS: usize = 1_000;

pub struct Sides<'a> {
    pub base: &'a Version<'a>,
    pub ours: &'a Version<'a>,
    pub live: &'a Version<'a>,
    pub base_to_ours: Matching,
    pub base_to_live: Matching,
    /// Whether logged edits made all of the live text, so that nothing about it is a guess.
    pub is_logged: bool,
    ours_to_live: OnceCell<Matching>,
    /// The tokens of the snapshot that the live text still has.
    remaining: OnceCell<Vec<usize>>,
    /// In our text and in the live one.
    unbalanced: [Vec<Range<usize>>; 2],
}

impl<'a> Sides<'a> {
    pub fn new(
        [base, ours, live]: [&'a Version<'a>; 3],
        by_us: &KeptLines,
        by_them: Option<&KeptLines>,
        is_logged: bool,
    ) -> Self {
        let (base_to_ours, base_to_live) =
            (matching::between(base, ours, Some(by_us)).in_order(), matching::between(base, live, by_them));
        let in_base = base.unmatched().len();
        let unbalanced = [ours, live].map(|version| unbalanced(version, in_base));
        Self {
            base,
            ours,
            live,
            base_to_ours,
            base_to_live,
            is_logged,
            ours_to_live: OnceCell::new(),
            remaining: OnceCell::new(),
            unbalanced,
        }
    }

    /// This shows what both sides did alike.
    pub fn ours_to_live(&self) -> &Matching {
        self.ours_to_live.get_or_init(|| matching::between(self.ours, self.live, None))
    }

    /// Whether the blocks round a token of ours and a live one can be compared. They can't where a bracket is left open.
    pub fn has_blocks(&self, ours: usize, live: usize) -> bool {
        !self
            .unbalanced
            .iter()
            .zip([ours, live])
            .any(|(runs, at)| runs.iter().any(|run| run.start <= at && at <= run.end))
    }

    /// Whether our token lies where a bracket is left open, while the live text has one open too.
    pub fn are_both_open(&self, ours: usize) -> bool {
        !self.unbalanced[1].is_empty() && !self.has_blocks(ours, usize::MAX)
    }

    pub fn are_balanced(&self) -> bool {
        self.unbalanced.iter().all(Vec::is_empty)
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

/// For each bracket with no mate, the tokens of the function round it, or else of its outermost statement.
fn unbalanced(version: &Version, in_base: usize) -> Vec<Range<usize>> {
    let brackets = Some(version.unmatched()).filter(|brackets| brackets.len() != in_base).unwrap_or_default();
    let mut runs: Vec<_> = brackets
        .into_iter()
        .map(|at| {
            let around = version.ancestors(version.owner(at)).filter(|&node| node != ROOT);
            let node = around.clone().filter(|&node| version.nodes[node].is_local).last().or(around.last());
            // A stray closing bracket at the top may belong to any block before it.
            let tokens = &version.nodes[node.unwrap_or(ROOT)].tokens;
            if version.spelling(at).starts_with([')', ']', '}']) && version.nodes[version.owner(at)].depth == 1 {
                0..tokens.end
            } else {
                tokens.clone()
            }
        })
        .collect();
    runs.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        if joins {
            *kept = kept.start.min(next.start)..kept.end.max(next.end);
        }
        joins
    });
    runs
}
