//! What lasts between scripts on one file. Every field has a default, so that a stored state loads in later releases.

mod last;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use stet_core::{Lines, Source, Text, merge};

pub use self::last::{Change, Extent, Find, Offset, Search, Substitution};
use crate::limits;
use crate::registers::Registers;
use crate::text::{Pos, Shape, chars};

/// What lasts between scripts on one file: cursor, marks, registers, last search and last change.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub(crate) cursor: Pos,
    /// How many characters are before the cursor on its line.
    pub(crate) characters_before: usize,
    pub(crate) cursor_gone: bool,
    /// The screen column that `j` and `k` aim for, if it is not the cursor's own.
    pub(crate) goal: Option<usize>,
    pub(crate) marks: BTreeMap<char, Pos>,
    pub(crate) registers: Registers,
    pub(crate) search: Option<Search>,
    pub(crate) substitution: Option<Substitution>,
    pub(crate) change: Option<Change>,
    pub(crate) find: Option<Find>,
    pub(crate) last_macro: Option<char>,
    /// How the marks `<` and `>` were selected.
    pub(crate) selected: Selected,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Selected {
    pub shape: Shape,
    pub cursor_first: bool,
    pub goal: Option<usize>,
}

impl State {
    /// Moves the cursor and marks, which were set on `from`, to where their text is in `to`.
    pub fn follow(&mut self, from: &Source, to: &Source) {
        if from.text() == to.text() {
            return;
        }
        let mut lines = BTreeMap::new();
        let mut moved = |pos: Pos| {
            let line = (*lines.entry(pos.line).or_insert_with(|| follow_line(pos.line, from, to)))?;
            let (old, new) = (line_or_nothing(from.text(), pos.line), line_or_nothing(to.text(), line));
            Some(Pos::new(line, follow_column(pos.col, old, new)))
        };
        self.marks.retain(|_, pos| moved(*pos).map(|now| *pos = now).is_some());
        match moved(self.cursor) {
            Some(now) => self.set_cursor(now, line_or_nothing(to.text(), now.line)),
            None => self.cursor_gone = true,
        }
    }

    /// For when the text that the state was set on is no longer known: the cursor and marks are gone.
    pub fn lose_positions(&mut self) {
        self.cursor_gone = true;
        self.marks.clear();
    }

    /// The cursor's line and column, in characters, both from 1; `None` if its line has gone.
    pub fn cursor(&self) -> Option<(usize, usize)> {
        (!self.cursor_gone).then_some((self.cursor.line, self.characters_before + 1))
    }

    pub(crate) fn set_cursor(&mut self, pos: Pos, line: &str) {
        self.cursor = pos;
        self.characters_before = line[..pos.col].chars().count();
    }

    /// Forgets what is too large to store, so that a later use fails and does not find something older.
    pub(crate) fn shrink(&mut self) {
        self.registers.shrink();
        self.change.take_if(|change| change.size() > limits::KEPT_BYTES);
        self.substitution.take_if(|last| last.replacement.len() > limits::KEPT_BYTES);
    }
}

fn line_or_nothing(text: &Text, number: usize) -> &str {
    if (1..=text.line_count()).contains(&number) { text.line(number) } else { "" }
}

fn follow_line(number: usize, from: &Source, to: &Source) -> Option<usize> {
    if from.text().is_empty() {
        return Some(1);
    }
    let line = from.text().around(Lines::one(number), 0)?;
    let now = merge::locate(from, from.text().span(line), to)?;
    Some(to.text().line_of(now.start)).filter(|&line| line <= to.text().line_count())
}

/// Stays on the same character if it is in the part that the two lines share at either end.
fn follow_column(col: usize, old: &str, new: &str) -> usize {
    let (head, tail) = stet_core::diff::shared_ends(old, new);
    let from_end = old.len().saturating_sub(col);
    let col = if col >= head && from_end <= tail { new.len() - from_end } else { col.min(head) };
    chars::snap(new, col).min(chars::last(new))
}
