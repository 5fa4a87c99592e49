//! The lines that an edit is known to have kept, and where they went.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::diff;
use crate::edit::{Edit, Replacement};
use crate::syntax::Source;
use crate::text::Text;

/// Logged edits that led from the snapshot towards the live text.
pub struct History<'a> {
    /// The lines of the snapshot that they kept.
    pub kept: KeptLines,
    /// The text that they gave.
    pub until: &'a Source,
}

/// Runs of lines in rising order: the first old line, the first new line, and how many.
/// A line that was changed only within itself counts as kept.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeptLines(Vec<(usize, usize, usize)>);

impl KeptLines {
    pub fn through(edit: &Edit, before: &Text) -> Self {
        let (mut runs, mut next, mut growth) = (Vec::new(), 1, 0);
        let breaks = |text: &str| memchr::memchr_iter(b'\n', text.as_bytes()).count() as isize;
        let mut keep = |lines: Range<usize>, growth: isize| {
            runs.extend(
                (!lines.is_empty()).then(|| (lines.start, lines.start.saturating_add_signed(growth), lines.len())),
            );
        };
        for each in edit.replacements() {
            let (removed, added) = (breaks(&before[each.range.clone()]), breaks(&each.text));
            if removed + added > 0 {
                keep(next..before.line_of(each.range.start), growth);
                let ends_line =
                    each.text.ends_with('\n') || each.text.is_empty() && before.is_line_start(each.range.start);
                next = next.max(
                    before.line_of(each.range.end) + usize::from(!ends_line || !before.is_line_start(each.range.end)),
                );
                growth += added - removed;
            }
        }
        keep(next..before.line_count() + 1, growth);
        Self(runs)
    }

    /// What is kept through this edit and then `later`.
    pub fn then(&self, later: &Self) -> Self {
        let mut runs = Vec::new();
        for &(old, middle, count) in &self.0 {
            let first = later.0.partition_point(|run| run.0 + run.2 <= middle);
            for &(from, new, length) in later.0[first..].iter().take_while(|run| run.0 < middle + count) {
                let (start, end) = (middle.max(from), (middle + count).min(from + length));
                runs.push((old + start - middle, new + start - from, end - start));
            }
        }
        Self(runs)
    }

    /// The edit that turns `after` back into `before`. Of equal lines it takes out the very ones that were added.
    pub fn inverse(&self, before: &Text, after: &Text) -> Edit {
        let ends = (before.line_count() + 1, after.line_count() + 1);
        let (mut replacements, mut from) = (Vec::new(), (1, 1));
        let is_same =
            |&(old, new): &(usize, usize)| old < ends.0 && new < ends.1 && before.line(old) == after.line(new);
        for (old, new) in self.pairs().take(ends.0).filter(is_same).chain([ends]) {
            if old < from.0 || new < from.1 {
                continue;
            }
            let (was, is) = (before.bytes_of(&(from.0..old)), after.bytes_of(&(from.1..new)));
            let parts = diff::line_replacements(&after[is.clone()], &before[was]);
            replacements.extend(
                parts
                    .into_iter()
                    .map(|part| Replacement::new(part.range.start + is.start..part.range.end + is.start, part.text)),
            );
            from = (old + 1, new + 1);
        }
        Edit::from_sorted(replacements)
    }

    /// Where old `lines` are now, if all are kept in a row.
    pub(super) fn run(&self, lines: &Range<usize>) -> Option<Range<usize>> {
        let &(old, new, count) = self.0[..self.0.partition_point(|run| run.0 <= lines.start)].last()?;
        (lines.end <= old + count).then(|| new + lines.start - old..new + lines.end - old)
    }

    pub(super) fn reversed(&self) -> Self {
        Self(self.0.iter().map(|&(old, new, count)| (new, old, count)).collect())
    }

    /// From old and new lines in rising order.
    pub(super) fn from_pairs(pairs: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut runs: Vec<(usize, usize, usize)> = Vec::new();
        for (old, new) in pairs {
            match runs.last_mut() {
                Some(run) if (run.0 + run.2, run.1 + run.2) == (old, new) => run.2 += 1,
                Some(run) if old < run.0 + run.2 || new < run.1 + run.2 => {}
                _ => runs.push((old, new, 1)),
            }
        }
        Self(runs)
    }

    pub(super) fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.iter().flat_map(|&(old, new, count)| (0..count).map(move |at| (old + at, new + at)))
    }
}
