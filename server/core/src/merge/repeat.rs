//! Finding the changes that the live text already has, so that none is made twice.

use std::collections::HashSet;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::align::Span;
use super::change::{self, Change, slice};
use super::map::LineMap;
use super::shape;
use super::survivors::drop_moved_deletes;

/// The most lines that are compared for one change, in a region that others have changed too.
const LARGEST_REGION: usize = 1_000;
/// The most lines, on both sides together, of a region in which each line is compared with each other.
const SMALL_REGION: usize = 64;

/// For each change, whether the live text has it between the very lines that it was made between.
///
/// This aligns the edited text with the live one, so it holds however a diff from the snapshot tells the story.
pub fn in_place(map: &LineMap, changes: &[Change]) -> Vec<bool> {
    let none = vec![false; changes.len()];
    if !changes.iter().any(|change| map.is_touched(&change.lines)) {
        return none;
    }
    let edited = change::applied(changes, map.base);
    if edited == *map.live {
        return vec![true; changes.len()];
    }
    let since = LineMap::new(&edited, map.live);
    let mut found: Vec<bool> = change::new_lines(changes).iter().map(|lines| !since.is_touched(lines)).collect();
    drop_moved_deletes(map, changes, &mut found);
    if !found.contains(&true) {
        return none;
    }
    // Changes that are really there bring the snapshot nearer to the live text.
    let partly = change::applied(made(changes, &found), map.base);
    let distance = |map: &LineMap| map.aligned.readings[0].distance();
    let left = if partly == edited { distance(&since) } else { distance(&LineMap::new(&partly, map.live)) };
    if left < distance(map) { found } else { none }
}

/// For each change, whether the live text has it with other changes right beside it.
pub fn among_others(map: &LineMap, changes: &[Change]) -> Vec<bool> {
    let is_found = |change: &Change| Vicinity::of(map, changes, change).is_some_and(|near| near.has_it());
    let mut found: Vec<bool> = changes.iter().map(is_found).collect();
    drop_moved_deletes(map, changes, &mut found);
    found
}

/// One change, and the region round it that differs in the live text.
struct Vicinity<'a, 'm> {
    map: &'a LineMap<'m>,
    all: &'a [Change],
    change: &'a Change,
    region: Span,
    live: &'a str,
    /// The region's lines in the snapshot, on each side of the change.
    before: &'a str,
    after: &'a str,
}

impl<'a, 'm> Vicinity<'a, 'm> {
    fn of(map: &'a LineMap<'m>, all: &'a [Change], change: &'a Change) -> Option<Self> {
        let region = map.is_touched(&change.lines).then(|| map.aligned.zones.around(&change.lines))?;
        let (old, new) = (&region.old, &region.new);
        let [before, after] =
            [old.start..change.lines.start, change.lines.end..old.end].map(|lines| slice(map.base, &lines));
        let is_small = old.len() <= LARGEST_REGION && old.len() * new.len() <= LARGEST_REGION * LARGEST_REGION;
        is_small.then_some(Self { map, all, change, live: slice(map.live, new), region, before, after })
    }

    /// Whether making the change brings the region nearer to the live text by every line of it.
    fn has_it(&self) -> bool {
        let (text, added) = (&self.change.text, change::count_lines(&self.change.text));
        if added > 0 && !self.places().any(|at| self.is_own_place(at) || self.is_only_heir(at)) {
            return false;
        }
        let kept = common_lines(slice(self.map.base, &self.region.old), self.live);
        common_lines(&[self.before, text, self.after].concat(), self.live) == kept + added
            && (added > 0 || self.leaves_no_heir(kept))
    }

    /// The first few offsets at which a live line starts the change's text.
    fn places(&self) -> impl Iterator<Item = usize> {
        let live = self.live.as_bytes();
        memchr::memmem::find_iter(live, &self.change.text).filter(|&at| at == 0 || live[at - 1] == b'\n').take(8)
    }

    /// Whether the text at that offset lies where the change could have put it, not as a chance line of other work.
    fn is_own_place(&self, at: usize) -> bool {
        let text = self.change.text.as_str();
        let (above, below) = (&self.live[..at], &self.live[at + text.len()..]);
        // Whether it is as many lines from each edge of the region as it was.
        let [from_top, from_bottom] = [(above, self.before), (below, self.after)]
            .map(|(live, base)| change::count_lines(live) == change::count_lines(base));
        if from_top && from_bottom {
            return true;
        }
        if !self.change.lines.is_empty() {
            let stands_out = from_top || from_bottom || shape::words(text).nth(2).is_some();
            return stands_out && shape::resembles(text, self.change.old(self.map.base));
        }
        let line_above = shape::filled(above).next_back();
        let is_sibling = from_top || line_above.is_none_or(|line| Some(shape::level(line)) >= shape::first_level(text));
        let is_outermost = from_top || from_bottom || shape::outermost(self.live) == shape::outermost(text);
        if shape::ends_leading(text) { from_bottom } else { shape::has_word(text) && is_sibling && is_outermost }
    }

    /// Whether the text at that offset is new to the file, and no other line can be what became of the old ones.
    fn is_only_heir(&self, at: usize) -> bool {
        let (map, old) = (self.map, self.change.old(self.map.base));
        let first = self.region.new.start + change::count_lines(&self.live[..at]);
        let mut lines = first..first + change::count_lines(&self.change.text);
        !old.is_empty()
            && lines.any(|line| map.is_new(line) && map.live_nesting().has_word(line))
            && self.their_lines().is_some_and(|theirs| !theirs.iter().any(|new| is_heir(new, old)))
    }

    /// Whether each line that came is a version of some other line than the deleted ones. `kept` lines are unchanged.
    fn leaves_no_heir(&self, kept: usize) -> bool {
        let (come, gone) = (self.region.new.len() - kept, self.region.old.len() - kept);
        let is_of_others = |new: &&str| {
            !is_heir(new, self.change.old(self.map.base)) && (is_heir(new, self.before) || is_heir(new, self.after))
        };
        come == 0
            || come + self.change.lines.len() <= gone
                && self.their_lines().is_some_and(|theirs| theirs.len() == come && theirs.iter().all(is_of_others))
    }

    /// The live lines that neither the snapshot nor our changes have here, if the region is small.
    fn their_lines(&self) -> Option<Vec<&'a str>> {
        let Span { old, new } = &self.region;
        (old.len() + new.len() <= SMALL_REGION).then(|| {
            let later = &self.all[self.all.partition_point(|change| change.lines.end < old.start)..];
            let ours =
                later.iter().take_while(|change| change.lines.start <= old.end).map(|change| change.text.as_str());
            let known: HashSet<&str> = ours.chain([slice(self.map.base, old)]).flat_map(shape::telling).collect();
            shape::telling(self.live).filter(|line| !known.contains(line)).collect()
        })
    }
}

/// Whether a `new` line may be a changed version of one of the `old` lines.
fn is_heir(new: &str, old: &str) -> bool {
    shape::telling(old).any(|old| shape::resembles(old, new))
}

fn common_lines(a: &str, b: &str) -> usize {
    let input = InternedInput::new(a, b);
    input.before.len() - Diff::compute(Algorithm::MyersMinimal, &input).count_removals() as usize
}

pub fn made<'a>(changes: &'a [Change], found: &[bool]) -> impl Iterator<Item = &'a Change> {
    changes.iter().zip(found).filter_map(|(change, &found)| found.then_some(change))
}

/// The changes that are still to make, on the text that has the `found` ones made.
pub fn remaining(changes: &[Change], found: &[bool]) -> Vec<Change> {
    let (mut added, mut removed) = (0, 0);
    let mut rest = Vec::new();
    for (change, &found) in changes.iter().zip(found) {
        if found {
            (added, removed) = (added + change::count_lines(&change.text), removed + change.lines.len());
        } else {
            let lines = change.lines.start + added - removed..change.lines.end + added - removed;
            rest.push(Change { lines, ..change.clone() });
        }
    }
    rest
}
