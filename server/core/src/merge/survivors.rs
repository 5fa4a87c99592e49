//! Whether lines that are gone from their place were deleted, or live on elsewhere, re-wrapped or not.

use std::collections::HashMap;

use super::change::Change;
use super::map::LineMap;
use super::{names, shape};

/// How often a line or a word occurs.
#[derive(Default)]
struct Count {
    in_base: isize,
    /// In the snapshot, once the changes that were found are made.
    expected: isize,
    /// In the live text, beyond that.
    surplus: isize,
}

/// `found` says which changes seem to be in the live text. Clears it for the deletes whose lines have only moved.
pub fn drop_moved_deletes(map: &LineMap, changes: &[Change], found: &mut [bool]) {
    let mut deletes: Vec<(usize, &str)> = Vec::new();
    for (at, change) in changes.iter().enumerate().filter(|(_, change)| change.text.is_empty()) {
        let removed = change.old(map.base);
        if !shape::has_word(removed) {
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
    let by_line = census(map, changes, found, &deletes, shape::telling);
    let by_word = census(map, changes, found, &deletes, shape::words);
    for (at, text) in deletes {
        let surviving: Vec<&str> = shape::telling(text).filter(|line| by_line[line].surplus > 0).collect();
        let lines_survive = 2 * surviving.len() > shape::telling(text).count()
            || surviving.iter().any(|line| by_line[line].in_base == 1 || names::is_definition(line));
        // Re-wrapped lines are known by the words that only they had.
        let own: Vec<&Count> =
            shape::words(text).map(|word| &by_word[word]).filter(|word| word.expected == 0).collect();
        let words_survive = !own.is_empty() && 2 * own.iter().filter(|word| word.surplus > 0).count() >= own.len();
        found[at] = !lines_survive && !words_survive;
    }
}

/// Counts the lines or words that `deletes` have.
fn census<'a, Items: Iterator<Item = &'a str>>(
    map: &'a LineMap,
    changes: &'a [Change],
    found: &[bool],
    deletes: &[(usize, &'a str)],
    split: impl Fn(&'a str) -> Items,
) -> HashMap<&'a str, Count> {
    let mut counts: HashMap<&str, Count> =
        deletes.iter().flat_map(|(_, text)| split(text)).map(|item| (item, Count::default())).collect();
    let mut count = |text: &'a str, [in_base, expected, in_live]: [isize; 3]| {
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
        count(change.old(map.base), by.map(|by| -by));
        count(&change.text, by);
    }
    counts
}
