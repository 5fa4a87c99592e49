//! Lines that an edit leaves for the caller to mend, carried over to the texts after it.

use stet_core::references::words;
use stet_core::{diff, guess};

use super::Change;
use crate::refs::Uses;

const MOST_LINES: usize = 10;
const MOST_URGENT_LINES: usize = 40;

/// Occurrences of a word that a receipt shows, ready to edit.
#[derive(Debug)]
pub struct Remains {
    pub heading: String,
    pub uses: Vec<Uses>,
    /// How many more lines there are.
    pub more: usize,
}

/// The same, as found before the edit, the most important first.
#[derive(Default)]
pub(super) struct Pending {
    pub heading: String,
    pub word: String,
    pub uses: Vec<Uses>,
    /// They are broken unless the script has seen to them: by changing their lines, or by importing the word anew.
    pub are_dangling: bool,
    /// The first file is where a deleted symbol was. If that has it from elsewhere now, nothing dangles.
    pub starts_at_home: bool,
    /// So many of the first may well be broken code, and get more room.
    pub urgent: usize,
    /// How many more are not worth showing.
    pub more: usize,
}

impl Pending {
    pub fn after(self, changes: &[Change]) -> Option<Remains> {
        let mut remains = Remains { heading: self.heading.clone(), uses: Vec::new(), more: self.more };
        let mut room = self.urgent.clamp(MOST_LINES, MOST_URGENT_LINES);
        for (position, uses) in self.uses.iter().enumerate() {
            let is_its =
                |change: &&Change| change.before.as_ref().is_some_and(|it| it.location.path == uses.view.location.path);
            let mut uses = match changes.iter().find(is_its).map(|change| self.carried(uses, change)) {
                Some(Some(uses)) => uses,
                Some(None) if position == 0 && self.starts_at_home => return None,
                Some(None) => continue,
                None => uses.clone(),
            };
            let text = uses.view.document.text();
            uses.offsets.dedup_by_key(|offset| text.line_of(*offset));
            remains.more += uses.offsets.len().saturating_sub(room);
            uses.offsets.truncate(room);
            room -= uses.offsets.len();
            remains.uses.extend((!uses.offsets.is_empty()).then_some(uses));
        }
        (!remains.uses.is_empty() || remains.more > 0).then_some(remains)
    }

    /// `None` if the script defines or imports the word anew in this file.
    fn carried(&self, uses: &Uses, change: &Change) -> Option<Uses> {
        let Some(view) = &change.after else { return Some(Uses { offsets: Vec::new(), ..uses.clone() }) };
        let (before, after) = (uses.view.text(), view.text());
        let hunks = diff::line_hunks(before.as_str(), after.as_str());
        let brings_it = |line: &str| {
            guess::defined(line).is_some_and(|name| line[name] == self.word)
                || (guess::is_import(line) && !words(line, &self.word).is_empty())
        };
        if self.are_dangling
            && !self.word.is_empty()
            && hunks.iter().flat_map(|hunk| hunk.after.clone()).any(|line| brings_it(after.line(line)))
        {
            return None;
        }
        let carried = |&offset: &usize| {
            let line = before.line_of(offset);
            let now = match hunks[..hunks.partition_point(|hunk| hunk.before.start <= line)].last() {
                None => line,
                Some(hunk) if line >= hunk.before.end => line - hunk.before.end + hunk.after.end,
                Some(hunk) if self.are_dangling || hunk.before.len() != hunk.after.len() => return None,
                Some(hunk) => line - hunk.before.start + hunk.after.start,
            };
            let found = if self.word.is_empty() {
                Some(0)
            } else {
                words(after.line(now), &self.word).first().map(|it| it.start)
            };
            Some(after.line_start(now) + found?)
        };
        Some(Uses { view: view.clone(), offsets: uses.offsets.iter().filter_map(carried).collect() })
    }
}
