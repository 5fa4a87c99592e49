//! Finding the changes that the live text already has, so that none is made twice.

use std::collections::HashMap;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::change::{self, Change, slice};
use super::map::LineMap;
use super::{names, shape};
use crate::text::Text;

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
    let edited = Text::new(change::edit_of(changes, map.base).apply(map.base.as_str()));
    if edited == *map.live {
        return vec![true; changes.len()];
    }
    let since = LineMap::new(&edited, map.live);
    let placed = changes.iter().zip(change::new_lines(changes));
    let mut found: Vec<bool> = placed.map(|(_, lines)| !since.is_touched(&lines)).collect();
    drop_moved_deletes(map, changes, &mut found);
    if !found.contains(&true) {
        return none;
    }
    let made = changes.iter().zip(&found).filter_map(|(change, &found)| found.then_some(change));
    let partly = Text::new(change::edit_of(made, map.base).apply(map.base.as_str()));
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
    let (old, live) = (slice(map.base, &region.old), slice(map.live, &region.new));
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
                || (stands_out || from_bottom) && shape::resembles(text, slice(map.base, &change.lines));
        }
        let line_above = shape::filled(above).next_back();
        let is_sibling = from_top || line_above.is_none_or(|line| Some(shape::level(line)) >= shape::first_level(text));
        let is_outermost = from_top || from_bottom || shape::outermost(live) == shape::outermost(text);
        let stands_alone = text.contains(shape::is_word) && is_sibling && is_outermost;
        from_top && from_bottom || if shape::ends_leading(text) { from_bottom } else { stands_alone }
    })
}

fn common_lines(a: &str, b: &str) -> usize {
    let input = InternedInput::new(a, b);
    input.before.len() - Diff::compute(Algorithm::MyersMinimal, &input).count_removals() as usize
}

/// Lines that are gone from their place have not been deleted if they turn up elsewhere, re-wrapped or not.
pub fn drop_moved_deletes(map: &LineMap, changes: &[Change], found: &mut [bool]) {
    let mut deletes: Vec<(usize, &str)> = Vec::new();
    for (at, change) in changes.iter().enumerate().filter(|(_, change)| change.text.is_empty()) {
        let removed = slice(map.base, &change.lines);
        if !removed.contains(shape::is_word) {
            // Lines too plain to be known again, such as blank ones, go wherever the line before them went.
            let above = || map.base_nesting().above(change.lines.start);
            found[at] = found[at] && above().is_none_or(|line| map.aligned.item(line).is_some());
        } else if found[at] {
            deletes.push((at, removed));
        }
    }
    if deletes.is_empty() {
        return;
    }
    let by_line = census(map, changes, found, &deletes, |text| Box::new(shape::telling(text)));
    let by_word = census(map, changes, found, &deletes, |text| Box::new(shape::words(text)));
    for (at, text) in deletes {
        let lines: Vec<&str> = shape::telling(text).collect();
        let survivors: Vec<&str> = lines.iter().copied().filter(|line| by_line[line].surplus > 0).collect();
        let stands_out = |line: &&str| by_line[line].in_base == 1 || names::is_definition(line);
        let own_words: Vec<&Count> =
            shape::words(text).map(|word| &by_word[word]).filter(|count| count.expected == 0).collect();
        let words_survive =
            !own_words.is_empty() && 2 * own_words.iter().filter(|count| count.surplus > 0).count() >= own_words.len();

        found[at] = 2 * survivors.len() <= lines.len() && !survivors.iter().any(stands_out) && !words_survive;
    }
}

/// How often a line or a word occurs.
#[derive(Default)]
struct Count {
    in_base: isize,
    /// In the snapshot, once the changes that were found are made.
    expected: isize,
    /// In the live text, beyond that.
    surplus: isize,
}

type Splitter = for<'t> fn(&'t str) -> Box<dyn Iterator<Item = &'t str> + 't>;

/// Counts the lines or words that `deletes` have.
fn census<'a>(
    map: &LineMap,
    changes: &[Change],
    found: &[bool],
    deletes: &[(usize, &'a str)],
    split: Splitter,
) -> HashMap<&'a str, Count> {
    let mut counts: HashMap<&str, Count> =
        deletes.iter().flat_map(|(_, text)| split(text)).map(|item| (item, Count::default())).collect();
    let mut count = |text: &str, [in_base, expected, in_live]: [isize; 3]| {
        for item in split(text) {
            if let Some(count) = counts.get_mut(item) {
                count.in_base += in_base;
                count.expected += expected;
                count.surplus += in_live - expected;
            }
        }
    };
    count(map.base.as_str(), [1, 1, 0]);
    count(map.live.as_str(), [0, 0, 1]);
    for (change, &is_made) in changes.iter().zip(found) {
        // What is still to come counts as live: the other half of a move would bring back what someone deleted.
        let by = if is_made { [0, 1, 0] } else { [0, 0, 1] };
        count(slice(map.base, &change.lines), by.map(|by| -by));
        count(&change.text, by);
    }
    counts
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
