//! Line numbers from another version of the file than the one that the header names.

use std::collections::{HashMap, HashSet};

use crate::diff;
use crate::text::{Lines, Text, indentation};
use crate::words::is_word;

/// How much better new text must fit the other version. A perfect fit scores 1.7.
const MARGIN: f64 = 0.2;
/// The least likeness of a retyped line to the old one.
const RETYPED: f64 = 0.5;
/// How much of each end of a long text is compared.
const COMPARED_BYTES: usize = 4_000;

/// Whether `new`, sent for `lines` of `named`, is plainly a new version of the same numbers in `other`.
///
/// ```text
/// named        other              @@ 2
/// 1 a = f(x)   1 import os        a = f(x, y)      is meant for other's line 2
/// 2 return a   2 a = f(x)
/// ```
pub fn belongs_to_other(named: &Text, other: &Text, lines: Lines, new: &str) -> bool {
    if lines.last > other.line_count() {
        return false;
    }
    let (own, theirs) = (&named[named.span(lines)], &other[other.span(lines)]);
    fit(new, theirs) - fit(new, own) > MARGIN
        && (named.as_str().contains(theirs) || !is_repeated_change(new, own, theirs))
        && is_renumbered(named, other, lines)
}

/// The opposite: `new` is plainly a retyping of `lines` of `named`, and of no other code that has those numbers in `other`.
pub fn belongs_to_named(named: &Text, other: &Text, lines: Lines, new: &str) -> bool {
    let own = &named[named.span(lines)];
    let theirs = (lines.last <= other.line_count()).then(|| &other[other.span(lines)]).filter(|theirs| *theirs != own);
    likeness(new, own) >= RETYPED && theirs.is_none_or(|theirs| fit(new, own) - fit(new, theirs) > MARGIN)
}

/// `theirs` was written since. New text is like it too if the same change is being made to one line after another,
/// and is then told by the words that it keeps of its own line.
///
/// ```text
/// own        theirs                new
/// port = 1   host = env("host")    port = env("port")
/// ```
fn is_repeated_change(new: &str, own: &str, theirs: &str) -> bool {
    fn words(text: &str) -> HashSet<&str> {
        text.split(|each| !is_word(each)).filter(|word| !word.is_empty()).collect()
    }
    let [new_words, own_words, their_words] = [new, own, theirs].map(words);
    let only = |one: &HashSet<&str>, other| one.difference(other).filter(|word| new_words.contains(*word)).count();
    let kept = only(&own_words, &their_words);
    new == theirs || (kept > 0 && only(&their_words, &own_words) <= 2 * kept)
}

/// Whether `lines` of `named` are at other numbers in `other`. Lines that were only rewritten in place are not.
pub fn is_renumbered(named: &Text, other: &Text, lines: Lines) -> bool {
    let hunks = diff::line_hunks(named.as_str(), other.as_str());
    let has_moved = |number: usize| {
        let Some(hunk) = hunks[..hunks.partition_point(|hunk| hunk.before.start <= number)].last() else {
            return false;
        };
        if hunk.before.contains(&number) { !hunk.after.contains(&number) } else { hunk.before.end != hunk.after.end }
    };
    has_moved(lines.first) || has_moved(lines.last)
}

/// How well `new` would stand in for `old`: by its letters, above all those of its first line, and by its shape.
pub fn fit(new: &str, old: &str) -> f64 {
    type Test = fn(&str, &str) -> f64;
    fn first(text: &str) -> &str {
        text.lines().next().unwrap_or("")
    }
    fn last(text: &str) -> &str {
        text.lines().next_back().unwrap_or("")
    }
    fn margin(text: &str) -> Option<&str> {
        Some(first(text)).filter(|line| !line.trim().is_empty()).map(indentation)
    }
    fn first_word(text: &str) -> &str {
        let line = first(text).trim_start();
        line.split_inclusive(|each| !is_word(each))
            .next()
            .map_or("", |word| word.strip_suffix(|each| !is_word(each)).filter(|word| !word.is_empty()).unwrap_or(word))
    }
    fn opened(text: &str) -> isize {
        text.bytes().map(|byte| isize::from(b"([{".contains(&byte)) - isize::from(b")]}".contains(&byte))).sum()
    }
    let tests: [(f64, Test); 7] = [
        (0.6, likeness),
        (0.3, |new, old| likeness(first(new), first(old))),
        (0.1, |new, old| likeness(last(new), last(old))),
        (0.3, |new, old| (opened(new) == opened(old)).into()),
        (0.2, |new, old| (margin(new) == margin(old)).into()),
        (0.1, |new, old| (first_word(new) == first_word(old)).into()),
        (0.1, |new, old| (last(new).trim_end().chars().next_back() == last(old).trim_end().chars().next_back()).into()),
    ];
    tests.iter().map(|(weight, test)| weight * test(new, old)).sum()
}

/// The share of their runs of three bytes that two texts have in common, spacing aside.
fn likeness(one: &str, other: &str) -> f64 {
    let squeezed = |text: &str| {
        let head = &text[..text.floor_char_boundary(COMPARED_BYTES)];
        let tail = &text[text.floor_char_boundary(text.len().saturating_sub(COMPARED_BYTES)).max(head.len())..];
        format!(" {} ", head.split_whitespace().chain(tail.split_whitespace()).collect::<Vec<_>>().join(" "))
    };
    let (one, other) = (squeezed(one), squeezed(other));
    let mut counts: HashMap<&[u8], [usize; 2]> = HashMap::new();
    for (side, text) in [&one, &other].into_iter().enumerate() {
        text.as_bytes().windows(3).for_each(|run| counts.entry(run).or_default()[side] += 1);
    }
    let (shared, all) = counts.values().fold((0, 0), |(shared, all), [a, b]| (shared + 2 * a.min(b), all + a + b));
    if all == 0 { 1.0 } else { shared as f64 / all as f64 }
}
