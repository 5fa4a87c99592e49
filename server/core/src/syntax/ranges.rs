//! Small sums on ranges of bytes.

use std::ops::Range;

/// `range` without white space at either end.
pub fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_ascii_start().len();
    start..start + text[start..range.end].trim_ascii_end().len()
}

/// The first of the sorted `ranges` that meets `range`.
pub fn first_meeting<'a>(ranges: &'a [Range<usize>], range: &Range<usize>) -> Option<&'a Range<usize>> {
    ranges.get(ranges.partition_point(|each| each.end <= range.start)).filter(|each| each.start < range.end)
}

/// The stretches of `whole` before, between and after `holes`, which are sorted and inside it.
pub fn between(whole: Range<usize>, holes: impl Iterator<Item = Range<usize>>) -> impl Iterator<Item = Range<usize>> {
    let mut done = whole.start;
    holes
        .chain(std::iter::once(whole.end..whole.end))
        .map(move |hole| std::mem::replace(&mut done, hole.end)..hole.start)
}

/// Where the offsets of a shortened text are in the whole one.
#[derive(Default)]
pub struct Shifts(Vec<(usize, usize)>);

impl Shifts {
    /// Notes that from `short` on, the shortened text is the whole one from `whole` on.
    pub fn resume(&mut self, short: usize, whole: usize) {
        self.0.push((short, whole - short));
    }

    pub fn original(&self, offset: usize) -> usize {
        offset + self.0[..self.0.partition_point(|piece| piece.0 <= offset)].last().map_or(0, |piece| piece.1)
    }

    /// For an offset that is not left out.
    pub fn shortened(&self, offset: usize) -> usize {
        offset - self.0[..self.0.partition_point(|piece| piece.0 + piece.1 <= offset)].last().map_or(0, |piece| piece.1)
    }

    /// It takes in what was left out inside it, but not at its ends.
    pub fn original_range(&self, range: &Range<usize>) -> Range<usize> {
        let start = self.original(range.start);
        start..if range.is_empty() { start } else { self.original(range.end - 1) + 1 }
    }
}
