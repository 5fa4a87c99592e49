//! Line numbers from another version of the file than the one that the header names.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use crate::diff;
use crate::edit::Hunk;
use crate::syntax::Source;
use crate::text::{Lines, Text, indentation};
use crate::words::{is_word, words};

/// How much better new text must fit the other version. A perfect fit scores 1.7.
const MARGIN: f64 = 0.2;
/// The least likeness of a retyped line to the old one.
const RETYPED: f64 = 0.5;
/// The most lines that a retyping vouches for, and how far off a wrong number may be.
const MOST_QUOTED: usize = 8;
const MOST_SHIFT: usize = 100;
/// How much of each end of a long text is compared.
const COMPARED_BYTES: usize = 4_000;

/// The version of a file that a script names, and another that its sender could have taken numbers from.
pub struct Versions {
    named: Arc<Source>,
    other: Arc<Source>,
    hunks: OnceCell<Vec<Hunk>>,
}

impl Versions {
    pub fn new(named: Arc<Source>, other: Arc<Source>) -> Self {
        Self { named, other, hunks: OnceCell::new() }
    }

    /// From the named version to the other.
    pub fn hunks(&self) -> &[Hunk] {
        self.hunks.get_or_init(|| diff::line_hunks(self.named.text().as_str(), self.other.text().as_str()))
    }

    /// Whether `new`, sent for `lines`, is plainly a retyping of the other version's lines of those numbers.
    ///
    /// ```text
    /// named        other              @@ 2
    /// 1 a = f(x)   1 import os        a = f(x, y)      is meant for other's line 2
    /// 2 return a   2 a = f(x)
    /// ```
    pub fn means_other(&self, lines: Lines, new: &str) -> bool {
        let (own, Some(theirs)) = self.texts(lines) else { return false };
        let is_written_since = || {
            let later = &self.hunks()[self.hunks().partition_point(|hunk| hunk.after.end <= lines.first)..];
            later.iter().take_while(|hunk| hunk.after.start <= lines.last).any(|hunk| !hunk.after.is_empty())
        };
        fit(new, theirs) - fit(new, own) > MARGIN
            && self.is_renumbered(lines)
            && !(is_written_since() && is_repeated_change(new, own, theirs))
    }

    /// The opposite: it is plainly a retyping of the named version's lines, and not of the other's.
    pub fn means_named(&self, lines: Lines, new: &str) -> bool {
        let (own, theirs) = self.texts(lines);
        likeness(new, own) >= RETYPED && theirs.is_none_or(|theirs| fit(new, own) - fit(new, theirs) > MARGIN)
    }

    /// Whether `lines` are at other numbers in the other version. Lines that were only rewritten in place are not.
    pub fn is_renumbered(&self, lines: Lines) -> bool {
        [lines.first, lines.last].into_iter().any(|number| !self.in_other(number).contains(&number))
    }

    /// Where a line is in the other version: one line, or all that took the place of it and its changed neighbours.
    pub fn in_other(&self, number: usize) -> Range<usize> {
        let hunks = self.hunks();
        match hunks[..hunks.partition_point(|hunk| hunk.before.start <= number)].last() {
            Some(hunk) if hunk.before.contains(&number) => hunk.after.clone(),
            Some(hunk) => hunk.after.end + (number - hunk.before.end)..hunk.after.end + (number - hunk.before.end) + 1,
            None => number..number + 1,
        }
    }

    /// The lines in the named version, and in the other if it has other text at those numbers.
    fn texts(&self, lines: Lines) -> (&str, Option<&str>) {
        let (named, other) = (self.named.text(), self.other.text());
        let own = &named[named.span(lines)];
        (own, (lines.last <= other.line_count()).then(|| &other[other.span(lines)]).filter(|theirs| *theirs != own))
    }
}

/// Whether `new` shows that its sender has read `lines`, as in a compiler's message: it retypes each of them, and
/// plainly fits no other lines near them.
///
/// ```text
/// 7 low = parse(first)       @@ 8
/// 8 high = parse(last)       high = parse(last)?      is for line 8, and would not be taken for line 7
/// ```
pub fn is_retyping(text: &Text, lines: Lines, new: &str) -> bool {
    let is_retyped = |at| text.is_blank(at) || new.lines().any(|line| likeness(line, text.line(at)) >= RETYPED);
    let fit_at = |first: usize| fit(new, &text[text.span(Lines { first, last: first + lines.count() - 1 })]);
    let last_start = (lines.first + MOST_SHIFT).min(text.line_count() + 1 - lines.count());
    let mut others = (lines.first.saturating_sub(MOST_SHIFT).max(1)..=last_start).filter(|&at| at != lines.first);
    lines.count() <= MOST_QUOTED && lines.numbers().all(is_retyped) && {
        let own = fit_at(lines.first);
        likeness(new, &text[text.span(lines)]) >= RETYPED && others.all(|at| own - fit_at(at) > MARGIN)
    }
}

/// `theirs` was written since. New text is like it too if the same change is being made to one line after another,
/// and is then told by the words that it keeps of its own line.
///
/// ```text
/// own        theirs                new
/// port = 1   host = env("host")    port = env("port")
/// ```
fn is_repeated_change(new: &str, own: &str, theirs: &str) -> bool {
    let [new_words, own_words, their_words] = [new, own, theirs].map(|text| words(text).collect::<HashSet<_>>());
    let only = |one: &HashSet<&str>, other| one.difference(other).filter(|word| new_words.contains(*word)).count();
    let kept = only(&own_words, &their_words);
    new == theirs || (kept > 0 && only(&their_words, &own_words) <= 2 * kept)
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
        &line[..line.ceil_char_boundary(line.find(|each| !is_word(each)).unwrap_or(line.len()).max(1).min(line.len()))]
    }
    fn opened(text: &str) -> isize {
        text.bytes().map(|byte| isize::from(b"([{".contains(&byte)) - isize::from(b")]}".contains(&byte))).sum()
    }
    let whole = likeness(new, old);
    let is_one_line = |text: &str| text.lines().nth(1).is_none();
    let of_line = |line: fn(&str) -> &str| {
        if is_one_line(new) && is_one_line(old) { whole } else { likeness(line(new), line(old)) }
    };
    let by_letters = 0.6 * whole + 0.3 * of_line(first) + 0.1 * of_line(last);
    let tests: [(f64, Test); 4] = [
        (0.3, |new, old| (opened(new) == opened(old)).into()),
        (0.2, |new, old| (margin(new) == margin(old)).into()),
        (0.1, |new, old| (first_word(new) == first_word(old)).into()),
        (0.1, |new, old| (last(new).trim_end().chars().next_back() == last(old).trim_end().chars().next_back()).into()),
    ];
    tests.iter().fold(by_letters, |sum, (weight, test)| sum + weight * test(new, old))
}

/// The share of their runs of three bytes that two texts have in common, spacing aside.
fn likeness(one: &str, other: &str) -> f64 {
    let squeezed = |text: &str| {
        let head = &text[..text.floor_char_boundary(COMPARED_BYTES)];
        let tail = &text[text.floor_char_boundary(text.len().saturating_sub(COMPARED_BYTES)).max(head.len())..];
        format!(" {} ", head.split_whitespace().chain(tail.split_whitespace()).collect::<Vec<_>>().join(" "))
    };
    let [one, other] = [one, other].map(|text| {
        let mut runs = Vec::from_iter(
            squeezed(text).as_bytes().windows(3).map(|run| u32::from_be_bytes([0, run[0], run[1], run[2]])),
        );
        runs.sort_unstable();
        runs
    });
    let mut others = other.iter().peekable();
    let is_shared = |run: &&u32| {
        while others.next_if(|other| other < run).is_some() {}
        others.next_if_eq(run).is_some()
    };
    let (shared, all) = (2 * one.iter().filter(is_shared).count(), one.len() + other.len());
    if all == 0 { 1.0 } else { shared as f64 / all as f64 }
}
