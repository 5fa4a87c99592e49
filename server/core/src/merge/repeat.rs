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
    let is_found = |change: &Change| map.is_touched(&change.lines) && is_within(map, change, changes);
    let mut found: Vec<bool> = changes.iter().map(is_found).collect();
    drop_moved_deletes(map, changes, &mut found);
    found
}

/// Whether making `change` brings its region nearer to the live text by every line of it.
fn is_within(map: &LineMap, change: &Change, all: &[Change]) -> bool {
    let region = map.aligned.zones.around(&change.lines);
    if region.old.len() > LARGEST_REGION || region.old.len() * region.new.len() > LARGEST_REGION * LARGEST_REGION {
        return false;
    }
    let (old, live) = map.texts(&region);
    let before = slice(map.base, &(region.old.start..change.lines.start));
    let after = slice(map.base, &(change.lines.end..region.old.end));
    let added = change::count_lines(&change.text);
    // The old lines may have been changed instead, so the region must be small enough to tell what became of them.
    let heirs = || (region.old.len() + region.new.len() <= SMALL_REGION).then(|| unexplained(map, &region, all));
    let is_heir_of = |new: &str, old: &str| shape::telling(old).any(|old| shape::resembles(old, new));
    let has_no_heir = |new: &&str| !is_heir_of(new, change.old(map.base));
    let is_there = added == 0
        || fits_within(map, change, [before, after], live)
        || brings_a_new_line(map, change, &region) && heirs().is_some_and(|new| new.iter().all(has_no_heir));
    if !is_there {
        return false;
    }
    let kept = common_lines(old, live);
    let comes_from_others = |new: &&str| has_no_heir(new) && (is_heir_of(new, before) || is_heir_of(new, after));
    let is_gone = || {
        let (come, others_gone) =
            (region.new.len() - kept, (region.old.len() - kept).saturating_sub(change.lines.len()));
        come == 0
            || come <= others_gone && heirs().is_some_and(|new| new.len() == come && new.iter().all(comes_from_others))
    };
    common_lines(&[before, &change.text, after].concat(), live) == kept + added && (added > 0 || is_gone())
}

/// Whether `live` has the text of `change` in a place that could be its own, not as a chance line of other work.
fn fits_within(map: &LineMap, change: &Change, [before, after]: [&str; 2], live: &str) -> bool {
    let text = change.text.as_str();
    line_starts_of(text, live).any(|at| {
        let (above, below) = (&live[..at], &live[at + text.len()..]);
        // Whether it is as many lines from each edge of the region as it was.
        let [from_top, from_bottom] = [(above, before), (below, after)]
            .map(|(live, base)| change::count_lines(live) == change::count_lines(base));
        if from_top && from_bottom {
            return true;
        }
        if !change.lines.is_empty() {
            let stands_out = from_top || from_bottom || shape::words(text).nth(2).is_some();
            return stands_out && shape::resembles(text, change.old(map.base));
        }
        let line_above = shape::filled(above).next_back();
        let is_sibling = from_top || line_above.is_none_or(|line| Some(shape::level(line)) >= shape::first_level(text));
        let is_outermost = from_top || from_bottom || shape::outermost(live) == shape::outermost(text);
        if shape::ends_leading(text) { from_bottom } else { shape::has_word(text) && is_sibling && is_outermost }
    })
}

/// Whether `region` has the text that replaces the lines of `change`, and a line of it is new to the file.
fn brings_a_new_line(map: &LineMap, change: &Change, region: &Span) -> bool {
    let live = slice(map.live, &region.new);
    let Some(at) = line_starts_of(&change.text, live).next().filter(|_| !change.lines.is_empty()) else { return false };
    let first = region.new.start + change::count_lines(&live[..at]);
    (first..first + change::count_lines(&change.text)).any(|line| map.is_new(line) && map.live_nesting().has_word(line))
}

/// The live lines of `region` that neither the snapshot nor one of `changes` has there.
fn unexplained<'a>(map: &LineMap<'a>, region: &Span, changes: &[Change]) -> Vec<&'a str> {
    let (old, live) = map.texts(region);
    let later = &changes[changes.partition_point(|change| change.lines.end < region.old.start)..];
    let ours =
        later.iter().take_while(|change| change.lines.start <= region.old.end).map(|change| change.text.as_str());
    let known: HashSet<&str> = ours.chain([old]).flat_map(shape::telling).collect();
    shape::telling(live).filter(|line| !known.contains(line)).collect()
}

/// The first few offsets at which a line of `live` starts `text`.
fn line_starts_of(text: &str, live: &str) -> impl Iterator<Item = usize> {
    memchr::memmem::find_iter(live.as_bytes(), text).filter(|&at| at == 0 || live.as_bytes()[at - 1] == b'\n').take(8)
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
