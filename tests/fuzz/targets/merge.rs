//! Merges two sides' changes. The input is a file extension on a line of its own, then a snapshot with the changes marked in it.

#![no_main]

use std::path::Path;

use stet_core::merge::{locate, merge};
use stet_core::{Edit, Replacement, Source, Text, detect_language};

// libFuzzer's hook would abort on a parser's panic too, which stet catches. Any other panic is still a find.
libfuzzer_sys::fuzz_target!(init: drop(std::panic::take_hook()), |input: &str| {
    let Some((extension, marked)) = input.split_once('\n') else { return };
    let language = detect_language(Path::new(&format!("file.{extension}")), "");
    let source = |text: &str| Source::new(Text::new(text), language);
    let (text, [ours, theirs]) = unmark(marked);
    let base = source(&text);
    let (Ok(ours), Ok(theirs)) = (Edit::new(ours), Edit::new(theirs)) else { return };
    let [edited, live] = [&ours, &theirs].map(|edit| source(&edit.apply(base.text().as_str())));

    match merge(&base, &ours, &live) {
        Ok(merged) => {
            let result = merged.edit.apply(live.text().as_str());
            let indexes = merged.finer.iter().flat_map(|(_, indexes)| indexes).chain(&merged.already_there);
            assert!(indexes.max() < Some(&ours.replacements().len()));
            let only_in = |side: &Source, other: &Source, c: char| {
                side.text().as_str().contains(c)
                    && !base.text().as_str().contains(c)
                    && !other.text().as_str().contains(c)
            };
            for letter in ('a'..='z').filter(|&c| only_in(&live, &edited, c) || only_in(&edited, &live, c)) {
                let count = |text: &str| text.matches(letter).count();
                assert_eq!(
                    count(&result),
                    count(live.text().as_str()) + count(edited.text().as_str()),
                    "`{letter}` in {result:?}"
                );
            }
        }
        Err(conflicts) => {
            assert!(!conflicts.is_empty());
            assert!(
                conflicts.iter().flat_map(|conflict| conflict.live).all(|lines| lines.last <= live.text().line_count())
            );
        }
    }

    let again = merge(&base, &ours, &edited).expect("an edit conflicts with itself");
    assert_eq!(
        again.edit.apply(edited.text().as_str()).trim_end_matches('\n'),
        edited.text().as_str().trim_end_matches('\n')
    );
    for replacement in ours.replacements().iter().take(2) {
        assert!(
            locate(&base, replacement.range.clone(), &live).is_none_or(|found| live
                .text()
                .as_str()
                .get(found)
                .is_some())
        );
    }
});

/// Each `«` starts a change of the agent's and each `‹` one of the person's; `⇒` ends its old text and `»` its new.
/// The old texts of the two sides may overlap.
fn unmark(marked: &str) -> (String, [Vec<Replacement>; 2]) {
    let mut text = String::new();
    let mut changes = [Vec::new(), Vec::new()];
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut chars = marked.chars().filter(|&c| c != '\r');
    while let Some(c) = chars.next() {
        match c {
            '«' | '‹' => open.push((usize::from(c == '‹'), text.len())),
            '⇒' => {
                let (side, start) = open.pop().unwrap_or((0, text.len()));
                let new: String = chars.by_ref().take_while(|&c| c != '»').collect();
                changes[side].push(Replacement::new(start..text.len(), new));
            }
            _ => text.push(c),
        }
    }
    (text, changes)
}
