//! The least that any format could make a model write: the new words alone.

use std::collections::HashSet;

use stet_core::diff::line_hunks;

use crate::Case;
use crate::diff::Diff;
use crate::words::word_list;

/// The runs of words that a change adds, each once. Lines that only moved or changed their indentation add none.
pub fn new_words(case: &Case) -> String {
    let diffs: Vec<Diff> = case.files.iter().map(|file| Diff::new(&file.before, &file.after)).collect();
    let hunks = || diffs.iter().flat_map(|diff| diff.hunks.iter().map(move |hunk| (diff, hunk)));
    let removed: HashSet<&str> = hunks().flat_map(|(diff, hunk)| diff.old_text(hunk).lines().map(str::trim)).collect();
    let mut seen = HashSet::new();
    let mut floor = String::new();
    for (diff, hunk) in hunks() {
        let new_lines = diff.new_text(hunk).split_inclusive('\n');
        let new: String = new_lines.filter(|line| !removed.contains(line.trim())).collect();
        let [(old_list, _), (new_list, spans)] = [diff.old_text(hunk), &new].map(|text| word_list(text, false));
        for added in line_hunks(&old_list, &new_list).into_iter().filter(|hunk| !hunk.after.is_empty()) {
            let run = &new[spans[added.after.start - 1].0..spans[added.after.end - 2].1];
            if seen.insert(run.to_owned()) {
                floor.extend([" ", run]);
            }
        }
    }
    floor
}
