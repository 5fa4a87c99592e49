//! Git's three-way merge, which is the first to be tried: where it is clean and passes the check, people expect its result.

use std::ops::Range;

use git2::MergeFileInput;

use super::changes::Change;
use super::land::Context;
use super::outcome::Landing;
use super::sides::Sides;
use super::version::Version;
use crate::diff::line_hunks;
use crate::edit::Edit;

/// Git's merge takes more than linear time, so it is not tried on a longer text.
const MOST_LINES: usize = 20_000;

/// Our changes as a line diff sees them, and where git puts each. `None` if git finds a conflict, or puts a change
/// where the matching says that it does not belong.
pub fn landings(context: &Context) -> Option<(Vec<Change>, Vec<Landing>)> {
    let Sides { base, ours, live, .. } = context.sides;
    if [base, ours, live].iter().any(|version| version.text.line_count() > MOST_LINES) {
        return None;
    }
    let [old, new, now] = [base, ours, live].map(|version| {
        let mut input = MergeFileInput::new();
        input.content(version.text.as_str().as_bytes());
        input
    });
    let merged = git2::merge_file(&old, &new, &now, None).ok().filter(|merged| merged.is_automergeable());
    if merged.is_none() && context.sides.are_balanced() {
        return None;
    }
    let (changes, landings) = by_lines(context)?;
    let edit = Edit::new(landings.iter().map(Landing::replacement).collect()).ok()?;
    let is_sound = match merged {
        Some(merged) => edit.apply(live.text.as_str()).as_bytes() == merged.content(),
        // Git takes no changes on adjacent lines. But if one side closes what the other opens, they belong together.
        None => Version::of(&live.source.edited(&edit)).unmatched().len() == base.unmatched().len(),
    };
    is_sound.then_some((changes, landings))
}

fn by_lines(context: &Context) -> Option<(Vec<Change>, Vec<Landing>)> {
    let Sides { base, ours, live, .. } = context.sides;
    let [own, theirs] = [ours, live].map(|version| line_hunks(base.text.as_str(), version.text.as_str()));
    let changes: Vec<Change> =
        own.into_iter().map(|hunk| Change::of_lines(base, ours, hunk.before, hunk.after)).collect();
    let mut landings = Vec::new();
    for (index, change) in changes.iter().enumerate() {
        let (lines, text) = (&change.old_lines, &ours.text[ours.text.bytes_of(&change.new_lines)]);
        let next = theirs.partition_point(|hunk| hunk.before.end <= lines.start && hunk.before.start < lines.end);
        // Git merges a change that both sides made. But to git, lines that moved were deleted.
        if let Some(hunk) = theirs.get(next).filter(|hunk| hunk.before.start < lines.end || hunk.before == *lines) {
            let is_same = hunk.before == *lines && &live.text[live.text.bytes_of(&hunk.after)] == text;
            if !is_same || change.new.is_empty() && !context.already.lacks(change.old.clone()) {
                return None;
            }
            continue;
        }
        let start = next
            .checked_sub(1)
            .map_or(lines.start, |last| theirs[last].after.end + lines.start - theirs[last].before.end);
        let place = start..start + lines.len();
        let tokens = live.tokens_on(&place);
        if context.sides.has_blocks(change.new.start, tokens.start) && !context.agrees_with(change, tokens) {
            return None;
        }
        landings.push(Landing {
            change: index,
            ..Landing::new(live.text.bytes_of(&place), text.to_owned(), change.new.clone())
        });
    }
    Some((changes, landings))
}

impl Context<'_> {
    /// Whether the live tokens `place` may be those of `change`, or its point, and it may be made there as it stands.
    fn agrees_with(&self, change: &Change, place: Range<usize>) -> bool {
        let Sides { base, ours, live, base_to_ours, base_to_live, .. } = self.sides;
        let is_in_place = if change.old.is_empty() {
            // One neighbour must be where git has it, if either is known. A blank line belongs to nothing.
            let neighbours =
                [(change.old.start.wrapping_sub(1), place.start.wrapping_sub(1)), (change.old.end, place.end)];
            let neighbours = neighbours.into_iter().filter(|&(old, _)| old < base.tokens.len());
            let is_beside = |(old, now): (usize, usize)| {
                base_to_live.new_token(old).is_some_and(|at| {
                    (at.min(now)..=at.max(now)).all(|each| each == at || base_to_live.old_token(each).is_none())
                })
            };
            let is_lost =
                |(old, _): (usize, usize)| base_to_live.new_token(old).is_none() && !base_to_live.is_doubtful(old);
            change.new.is_empty() || neighbours.clone().any(is_beside) || neighbours.clone().all(is_lost)
        } else {
            base.words(change.old.clone()).all(|at| base_to_live.new_token(at).is_none_or(|now| place.contains(&now)))
                && !change.old.clone().all(|at| base_to_live.is_doubtful(at))
                && !place.clone().all(|at| base_to_live.old_token(at).is_none() && !base_to_live.is_added(at))
        };

        let is_removed = |&node: &usize| {
            base_to_ours.new_node(node).is_none() || base_to_ours.has_moved(base.nodes[node].tokens.start)
        };
        let is_added = |&node: &usize| {
            base_to_ours.old_node(node).is_none_or(|old| base_to_ours.has_moved(base.nodes[old].tokens.start))
        };
        let added: Vec<usize> = ours.nodes_in(change.new.clone()).into_iter().filter(is_added).collect();
        // New lines would not get the margin that the other side gave the lines round them.
        let beside =
            [change.old.start, change.old.start.wrapping_sub(1)].into_iter().filter(|&at| at < base.tokens.len());
        let is_shifted =
            |old: usize| base_to_live.new_token(old).is_some_and(|now| base.margin(old) != live.margin(now));
        is_in_place
            && (added.is_empty()
                || !change.old.is_empty()
                || beside.clone().next().is_none()
                || !beside.clone().all(is_shifted))
            && self.shared_nodes(&added, &change.old).is_ok_and(|shared| shared.is_empty())
            && base
                .nodes_in(change.old.clone())
                .into_iter()
                .filter(is_removed)
                .all(|node| self.check_removal(base.code(node)).is_ok())
    }
}
