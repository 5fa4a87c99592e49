//! The changes that take a count and no motion: `J`, `~` and `r`.

use stet_core::Lines;

use super::operators::recased;
use crate::engine::Engine;
use crate::fault::{Fault, Outcome};
use crate::keys::CR;
use crate::text::{Pos, chars};

impl Engine<'_> {
    pub fn join_from_cursor(&mut self, count: usize, spaced: bool) -> Outcome {
        let first = self.cursor.line;
        if first == self.buffer.last() && count <= 2 {
            return Err(Fault::stuck("there is no line below to join"));
        }
        self.join(Lines { first, last: (first + count.max(2) - 1).min(self.buffer.last()) }, spaced);
        Ok(())
    }

    pub fn join(&mut self, lines: Lines, spaced: bool) {
        self.begin_step();
        let mut joined = String::new();
        let (mut joint, mut after_blank) = (0, false);
        for number in lines.numbers() {
            let line = self.buffer.line(number);
            let trims = spaced && number > lines.first;
            let part = if trims { line.trim_start_matches(chars::BLANKS) } else { line };
            joint = joined.len();
            if trims && !joined.is_empty() && !after_blank && !part.is_empty() && !part.starts_with(')') {
                joined.push(' ');
            }
            let trimmed = line.len() - part.len();
            for mark in self.state.marks.values_mut().filter(|mark| mark.line == number) {
                // As in Vim, a mark in the trimmed blanks goes to the joint, unless it is shifted off the line's start.
                let col = (mark.col + joined.len()).saturating_sub(trimmed);
                *mark = Pos::new(lines.first, if col == 0 && trimmed > joined.len() { 0 } else { col.max(joint) });
            }
            joined.push_str(part);
            after_blank = part.ends_with(chars::BLANKS);
        }
        let first_end = self.buffer.end_of(lines.first);
        self.replace_lines(lines, vec![joined]);
        self.mark_changed(first_end, self.buffer.end_of(lines.first));
        self.place_cursor(Pos::new(lines.first, joint));
    }

    /// Where `count` characters from the cursor end, and whether the line has that many.
    pub fn characters_ahead(&self, count: usize) -> (Pos, bool) {
        let rest = &self.line()[self.cursor.col..];
        let end = chars::cells(rest).nth(count - 1).map(|cell| cell.bytes.end);
        (Pos::new(self.cursor.line, self.cursor.col + end.unwrap_or(rest.len())), end.is_some())
    }

    pub fn toggle_case(&mut self, count: usize) -> Outcome {
        if self.line().is_empty() {
            return Err(Fault::stuck("the line is empty"));
        }
        let end = self.characters_ahead(count).0;
        let start = self.cursor;
        self.cursor = self.replace_between(start, end, &recased(&self.buffer.between(start, end), "g~"));
        self.mark_changed(start, self.buffer.on_character(self.cursor));
        Ok(())
    }

    pub fn replace_characters(&mut self, key: char, text: &str, count: usize) -> Outcome {
        let (end, true) = self.characters_ahead(count) else {
            return Err(Fault::stuck("the line has too few characters to replace"));
        };
        let text = if matches!(key, CR | '\n') { "\n".to_owned() } else { text.repeat(count) };
        let after = self.replace_between(self.cursor, end, &text);
        self.mark_changed(self.cursor, self.buffer.before(after));
        self.cursor = self.buffer.before(after);
        Ok(())
    }
}
