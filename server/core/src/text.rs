//! A clean text and its lines.
//!
//! All logic works on clean text: no BOM, LF endings, and a final newline unless it is empty.
//! [`crate::encoding`] and [`crate::endings`] take a saved file apart and put it back together.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Text {
    content: String,
    /// Where each line starts, then the text's length.
    starts: Vec<usize>,
}

/// A run of lines, numbered from 1, with both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Lines {
    pub first: usize,
    pub last: usize,
}

impl Text {
    /// Adds the final newline if `content` lacks it.
    pub fn new(content: impl Into<String>) -> Self {
        let mut content = content.into();
        if !content.is_empty() && !content.ends_with('\n') {
            content.push('\n');
        }
        let ends = || memchr::memchr_iter(b'\n', content.as_bytes());
        let mut starts = Vec::with_capacity(ends().count() + 1);
        starts.extend(std::iter::once(0).chain(ends().map(|at| at + 1)));
        Self { content, starts }
    }

    pub fn as_str(&self) -> &str {
        &self.content
    }

    pub fn len(&self) -> usize {
        self.content.len()
    }

    pub fn is_empty(&self) -> bool {
        self.content.is_empty()
    }

    pub fn line_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// Where a line starts. One line past the last gives the text's length.
    pub fn line_start(&self, number: usize) -> usize {
        self.starts[number - 1]
    }

    /// A line without its newline.
    pub fn line(&self, number: usize) -> &str {
        &self.content[self.starts[number - 1]..self.starts[number] - 1]
    }

    /// The line that holds `offset`. The text's length gives one line past the last.
    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    /// What its line has before `offset`.
    pub fn before_on_line(&self, offset: usize) -> &str {
        &self.content[self.line_start(self.line_of(offset))..offset]
    }

    /// The indentation of the line that holds `offset`.
    pub fn margin_at(&self, offset: usize) -> &str {
        indentation(self.line(self.line_of(offset)))
    }

    /// The bytes of whole lines, with the last newline.
    pub fn span(&self, lines: Lines) -> Range<usize> {
        self.starts[lines.first - 1]..self.starts[lines.last]
    }

    /// The same for a range of lines whose end is excluded, and which may be empty.
    pub fn bytes_of(&self, lines: &Range<usize>) -> Range<usize> {
        self.line_start(lines.start)..self.line_start(lines.end)
    }

    /// The lines that `range` touches; for an empty range, the line it is on.
    pub fn lines_of(&self, range: &Range<usize>) -> Lines {
        Lines { first: self.line_of(range.start), last: self.line_of(range.end.saturating_sub(1).max(range.start)) }
    }

    /// Every line, or `None` for an empty text.
    pub fn all_lines(&self) -> Option<Lines> {
        self.around(Lines { first: 1, last: self.line_count() }, 0)
    }

    /// `lines` with `context` more on each side, cut to what the text has.
    pub fn around(&self, lines: Lines, context: usize) -> Option<Lines> {
        let first = lines.first.saturating_sub(context).max(1);
        let last = lines.last.saturating_add(context).min(self.line_count());
        (first <= last).then_some(Lines { first, last })
    }

    pub fn is_line_start(&self, offset: usize) -> bool {
        offset == 0 || self.content.as_bytes()[offset - 1] == b'\n'
    }

    pub fn is_blank(&self, number: usize) -> bool {
        self.line(number).trim_ascii().is_empty()
    }
}

impl std::ops::Index<Range<usize>> for Text {
    type Output = str;

    fn index(&self, range: Range<usize>) -> &str {
        &self.content[range]
    }
}

impl Lines {
    pub fn one(number: usize) -> Self {
        Self { first: number, last: number }
    }

    pub fn count(self) -> usize {
        self.last + 1 - self.first
    }

    pub fn contains(self, number: usize) -> bool {
        self.numbers().contains(&number)
    }

    /// Whether one of the sorted, disjoint `runs` holds all of these.
    pub fn is_within(self, runs: &[Lines]) -> bool {
        runs.get(runs.partition_point(|run| run.last < self.last)).is_some_and(|run| run.first <= self.first)
    }

    pub fn numbers(self) -> RangeInclusive<usize> {
        self.first..=self.last
    }

    /// Sorts runs and joins those that overlap or touch.
    pub fn union(runs: impl IntoIterator<Item = Lines>) -> Vec<Lines> {
        let mut runs: Vec<Lines> = runs.into_iter().collect();
        runs.sort_unstable();
        runs.dedup_by(|next, kept| {
            let joins = next.first <= kept.last.saturating_add(1);
            if joins {
                kept.last = kept.last.max(next.last);
            }
            joins
        });
        runs
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last { write!(f, "{}", self.first) } else { write!(f, "{}-{}", self.first, self.last) }
    }
}

/// The spaces and tabs that `line` starts with.
pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
