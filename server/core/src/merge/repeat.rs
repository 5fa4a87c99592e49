//! Finding the changes that the live text already has, so that none is made twice.

use imara_diff::{Algorithm, Diff, InternedInput};

use super::change::{self, Change, slice};
use super::map::LineMap;
use super::shape;
use super::survivors::drop_moved_deletes;

/// The most lines that are compared for one change, in a region that others have changed too.
const LARGEST_REGION: usize = 1_000;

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
    let mut found: Vec<bool> =
        changes.iter().map(|change| map.is_touched(&change.lines) && is_within(map, change)).collect();
    drop_moved_deletes(map, changes, &mut found);
    found
}

/// Whether making `change` brings its region nearer to the live text by every line of it.
fn is_within(map: &LineMap, change: &Change) -> bool {
    let region = map.aligned.zones.around(&change.lines);
    let (old, live) = map.texts(&region);
    if region.old.len() > LARGEST_REGION || region.old.len() * region.new.len() > LARGEST_REGION * LARGEST_REGION {
        return false;
    }
    let before = slice(map.base, &(region.old.start..change.lines.start));
    let after = slice(map.base, &(change.lines.end..region.old.end));
    let added = change::count_lines(&change.text);
    if added > 0 && !fits_within(map, change, [before, after], live) {
        return false;
    }
    let kept = common_lines(old, live);
    let nearer = common_lines(&[before, &change.text, after].concat(), live) == kept + added;
    // Lines that are gone may have been changed instead, unless nothing came in their place.
    nearer && (added > 0 || kept == region.new.len())
}

/// Whether `live` has the text of `change` in a place that could be its own, not as a chance line of other work.
fn fits_within(map: &LineMap, change: &Change, [before, after]: [&str; 2], live: &str) -> bool {
    let text = change.text.as_str();
    let starts =
        memchr::memmem::find_iter(live.as_bytes(), text).filter(|&at| at == 0 || live.as_bytes()[at - 1] == b'\n');
    starts.take(8).any(|at| {
        let (above, below) = (&live[..at], &live[at + text.len()..]);
        let [from_top, from_bottom] = [(above, before), (below, after)]
            .map(|(live, base)| change::count_lines(live) == change::count_lines(base));
        if !change.lines.is_empty() {
            let stands_out = from_top || shape::words(text).nth(2).is_some();
            return from_top && from_bottom
                || (stands_out || from_bottom) && shape::resembles(text, change.old(map.base));
        }
        let line_above = shape::filled(above).next_back();
        let is_sibling = from_top || line_above.is_none_or(|line| Some(shape::level(line)) >= shape::first_level(text));
        let is_outermost = from_top || from_bottom || shape::outermost(live) == shape::outermost(text);
        let stands_alone = shape::has_word(text) && is_sibling && is_outermost;
        from_top && from_bottom || if shape::ends_leading(text) { from_bottom } else { stands_alone }
    })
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
