//! The one edit type: sorted, disjoint byte-range replacements on a known text.

use crate::diff;
pub use crate::replacement::{Hunk, Replacement};
use crate::text::Text;

/// Replacements may touch; several inserts at one point apply in order.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Edit {
    replacements: Vec<Replacement>,
}

/// Two replacements claimed the same bytes.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("replacements overlap at byte {at}")]
pub struct Overlap {
    pub at: usize,
}

impl Replacement {
    /// The same change without the characters that its two sides share at either end.
    pub fn trimmed(&self, text: &str) -> Self {
        let (head, tail) = diff::shared_ends(&text[self.range.clone()], &self.text);
        Self::new(self.range.start + head..self.range.end - tail, &self.text[head..self.text.len() - tail])
    }
}

impl Edit {
    /// Sorts `replacements`, keeping the order of inserts at one point.
    pub fn new(mut replacements: Vec<Replacement>) -> Result<Self, Overlap> {
        replacements.retain(|each| !each.range.is_empty() || !each.text.is_empty());
        replacements.sort_by_key(|each| (each.range.start, each.range.end));
        match replacements.windows(2).find(|pair| pair[0].range.end > pair[1].range.start) {
            Some(pair) => Err(Overlap { at: pair[1].range.start }),
            None => Ok(Self { replacements }),
        }
    }

    /// For callers that build their replacements in order.
    pub(crate) fn from_sorted(replacements: Vec<Replacement>) -> Self {
        debug_assert!(replacements.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
        Self { replacements }
    }

    /// The whole-line replacements that turn `before` into `after`.
    pub fn between(before: &str, after: &str) -> Self {
        Self::from_sorted(diff::line_replacements(before, after))
    }

    pub fn replacements(&self) -> &[Replacement] {
        &self.replacements
    }

    pub fn is_empty(&self) -> bool {
        self.replacements.is_empty()
    }

    pub fn apply(&self, text: &str) -> String {
        let added: usize = self.replacements.iter().map(|each| each.text.len()).sum();
        let mut result = String::with_capacity(text.len() + added);
        let mut done = 0;
        for each in &self.replacements {
            result.push_str(&text[done..each.range.start]);
            result.push_str(&each.text);
            done = each.range.end;
        }
        result.push_str(&text[done..]);
        result
    }

    /// The edit that takes this one back, on the text that this one gives.
    pub fn inverse(&self, text: &str) -> Self {
        let (mut old_end, mut new_end) = (0, 0);
        let reversed = self.replacements.iter().map(|each| {
            let start = new_end + (each.range.start - old_end);
            (old_end, new_end) = (each.range.end, start + each.text.len());
            Replacement::new(start..new_end, &text[each.range.clone()])
        });
        Self::from_sorted(reversed.collect())
    }

    /// The same result, leaving alone the lines that a replacement only retypes.
    pub fn without_retyped_lines(&self, text: &str) -> Self {
        let split = self.replacements.iter().flat_map(|each| {
            let shift = each.range.start;
            let parts = diff::line_replacements(&text[each.range.clone()], &each.text);
            parts
                .into_iter()
                .map(move |part| Replacement::new(part.range.start + shift..part.range.end + shift, part.text))
        });
        Self::from_sorted(split.collect())
    }

    /// The same result from the smallest replacements: retyped lines and shared ends are left alone.
    pub fn minimal(&self, text: &str) -> Self {
        let lines = self.without_retyped_lines(text);
        Self::from_sorted(lines.replacements.iter().map(|each| each.trimmed(text)).collect())
    }

    /// Where `offset` is after the edit, or `None` if it was strictly inside replaced text.
    /// Text inserted at `offset` goes before it.
    pub fn map_offset(&self, offset: usize) -> Option<usize> {
        let mut mapped = offset;
        for each in &self.replacements {
            if each.range.end <= offset {
                mapped = mapped + each.text.len() - each.range.len();
            } else {
                return (each.range.start >= offset).then_some(mapped);
            }
        }
        Some(mapped)
    }

    /// The edit in whole lines. `after` is the text that it gives; changes on adjacent lines form one hunk.
    pub fn hunks(&self, before: &Text, after: &Text) -> Vec<Hunk> {
        let (added, removed) = self
            .replacements
            .iter()
            .fold((0, 0), |(added, removed), each| (added + each.text.len(), removed + each.range.len()));
        if before.len() + added != after.len() + removed {
            // Saving took an end off, as it does a blank last line where the file has no final newline.
            return diff::line_hunks(before.as_str(), after.as_str());
        }
        let mut hunks: Vec<Hunk> = Vec::new();
        let (mut old_end, mut new_end) = (0, 0);
        for each in &self.replacements {
            let new_start = new_end + (each.range.start - old_end);
            (old_end, new_end) = (each.range.end, new_start + each.text.len());
            let unfinished = usize::from(!before.is_line_start(old_end) || !after.is_line_start(new_end));
            let end = |text: &Text, offset| (text.line_of(offset) + unfinished).min(text.line_count() + 1);
            let hunk = Hunk {
                before: before.line_of(each.range.start)..end(before, old_end),
                after: after.line_of(new_start)..end(after, new_end),
            };
            match hunks.last_mut() {
                Some(last) if hunk.before.start <= last.before.end => {
                    (last.before.end, last.after.end) = (hunk.before.end, hunk.after.end);
                }
                _ => hunks.push(hunk),
            }
        }
        hunks
    }
}
