//! Tokens, words, and the shortest fragment that picks out one spot in a text.

use std::ops::Range;

use memchr::memmem;
use stet_core::diff::shared_ends;
use stet_core::words::is_word;

pub fn tokens(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton().count_ordinary(text)
}

pub fn cheapest(encodings: impl IntoIterator<Item = String>) -> Option<String> {
    encodings.into_iter().min_by_key(|encoding| tokens(encoding))
}

/// Where a quotation may start and end.
#[derive(Clone, Copy, PartialEq)]
pub enum Grain {
    /// Anywhere but inside a name or a run of spaces.
    Words,
    Lines,
}

impl Grain {
    pub fn splits(self, text: &str, at: usize) -> bool {
        if !text.is_char_boundary(at) {
            return false;
        }
        match (text[..at].chars().next_back(), text[at..].chars().next(), self) {
            (Some(left), Some(right), Self::Words) => !(is_word(left) && is_word(right) || [left, right] == [' '; 2]),
            (Some(left), Some(right), Self::Lines) => left == '\n' || right == '\n',
            _ => true,
        }
    }

    /// The part of `old` that differs from `new`, and what takes its place.
    pub fn difference<'a>(self, old: &str, new: &'a str) -> (Range<usize>, &'a str) {
        let (mut head, mut tail) = shared_ends(old, new);
        while !(self.splits(old, head) && self.splits(new, head)) {
            head -= 1;
        }
        while !(self.splits(old, old.len() - tail) && self.splits(new, new.len() - tail)) {
            tail -= 1;
        }
        (head..old.len() - tail, &new[head..new.len() - tail])
    }

    /// The starts at or before `range` and the ends at or after it, nearest first, `most` of each.
    pub fn stops(self, text: &str, range: &Range<usize>, most: usize) -> (Vec<usize>, Vec<usize>) {
        let starts = (0..=range.start).rev().filter(|&at| self.splits(text, at));
        let ends = (range.end..=text.len()).filter(|&at| self.splits(text, at));
        (starts.take(most).collect(), ends.take(most).collect())
    }

    /// The cheapest old and new texts that put `new` at `range`, where the old one occurs once in `text`.
    pub fn unique_pair(self, text: &str, range: Range<usize>, new: &str) -> (String, String) {
        let (mut starts, mut ends) = self.stops(text, &range, 600);
        starts.push(0);
        ends.push(text.len());
        let is_unique = |start: usize, end: usize| {
            let (all, part) = (text.as_bytes(), &text.as_bytes()[start..end]);
            memmem::find(all, part) == Some(start) && memmem::find(&all[start + 1..], part).is_none()
        };
        let mut options = Vec::new();
        // An earlier start is worth having only if it allows an earlier end.
        let mut fewer_than = ends.len();
        for start in starts {
            if fewer_than > 0 && start < ends[fewer_than - 1] && is_unique(start, ends[fewer_than - 1]) {
                fewer_than = ends[..fewer_than].partition_point(|&end| start == end || !is_unique(start, end));
                options.push(start..ends[fewer_than]);
            }
        }
        let shortest = options.iter().map(Range::len).min().unwrap_or(0);
        let pairs = options.into_iter().filter(|around| around.len() < shortest + 60);
        let pairs = pairs.map(|around| widened(text, &range, new, around));
        pairs.min_by_key(|(old, new)| tokens(old) + tokens(new)).unwrap_or_else(|| (String::new(), new.to_owned()))
    }
}

/// The old and the new text of `around`, when `new` is put at `range`.
pub fn widened(text: &str, range: &Range<usize>, new: &str, around: Range<usize>) -> (String, String) {
    let new = [&text[around.start..range.start], new, &text[range.end..around.end]].concat();
    (text[around].to_owned(), new)
}

/// A text's words and marks, one a line, and where each starts and ends.
pub fn word_list(text: &str, with_spaces: bool) -> (String, Vec<(usize, usize)>) {
    let (_, stops) = Grain::Words.stops(text, &(0..0), usize::MAX);
    let spans = stops.windows(2).map(|pair| (pair[0], pair[1]));
    let spans: Vec<_> = spans.filter(|&(start, end)| with_spaces || !text[start..end].trim().is_empty()).collect();
    (spans.iter().flat_map(|&(start, end)| [&text[start..end], "\n"]).collect(), spans)
}
