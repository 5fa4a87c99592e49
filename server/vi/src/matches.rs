//! Walks through the buffer for a pattern's matches, as searches, ex addresses, `:g` and `:s` all do.

use stet_core::Lines;

use crate::engine::Engine;
use crate::fault::{Kind, Outcome};
use crate::pattern::{Found, Pattern};
use crate::text::{Pos, Walker, chars};

impl Engine<'_> {
    pub fn last_character(&self, found: &Found) -> Pos {
        if found.end.line > self.buffer.last() {
            return self.buffer.end_of(self.buffer.last());
        }
        let mut walker = Walker::new(&self.buffer, self.buffer.clamp(found.end));
        if found.start < found.end {
            walker.back();
        }
        walker.pos
    }

    /// The nearest match after or before `from`, going round the buffer's ends. With no `from`, the very first.
    pub fn next_found(&mut self, pattern: &Pattern, from: Option<Pos>, backward: bool, by_end: bool) -> Outcome<Found> {
        self.has_searched = true;
        let (line, last) = (from.map_or(1, |from| from.line), self.buffer.last());
        let is_beyond = |found: &Found| {
            let at = if by_end { self.last_character(found) } else { found.start };
            from.is_none_or(|from| if backward { at < from } else { self.buffer.on_character(at) > from })
        };
        let mut found = self.pick_on_line(pattern, line, backward, is_beyond)?;
        if backward {
            let mut lines = (1..line).rev().chain((line..=last).rev());
            while let (None, Some(next)) = (&found, lines.next()) {
                // A match from a line above may end past `from`.
                found = self.pick_on_line(pattern, next, true, |found| next >= line || is_beyond(found))?;
            }
        } else {
            for lines in [Lines { first: line + 1, last }, Lines { first: 1, last: line }] {
                if found.is_none() {
                    found = self.first_found(pattern, lines)?.map(|(_, found)| found);
                }
            }
        }
        found.ok_or_else(|| self.not_found(pattern, self.buffer.all()))
    }

    /// The first, or the last, of a line's matches that is wanted.
    fn pick_on_line(
        &self,
        pattern: &Pattern,
        line: usize,
        last: bool,
        wanted: impl Fn(&Found) -> bool,
    ) -> Outcome<Option<Found>> {
        let (text, mut col, mut picked) = (self.buffer.line(line), 0, None);
        while let Some(found) = pattern.find(&self.buffer, Pos::new(line, col))? {
            col = match found.end {
                end if end.line > line => text.len(),
                end if end == found.start => chars::next(text, end.col),
                end => end.col,
            };
            picked = Some(found).filter(&wanted).or(picked);
            if col >= text.len() || (picked.is_some() && !last) {
                break;
            }
        }
        self.check_limits()?;
        Ok(picked)
    }

    /// The first of `lines` that a match starts on, and that match.
    pub fn first_found(&self, pattern: &Pattern, mut lines: Lines) -> Outcome<Option<(usize, Found)>> {
        while let Some(line) = pattern.candidate(&self.buffer, lines) {
            self.check_limits()?;
            if let Some(found) = pattern.find(&self.buffer, Pos::new(line, 0))? {
                return Ok(Some((line, found)));
            }
            lines.first = line + 1;
        }
        Ok(None)
    }

    pub fn matching_lines(&self, pattern: &Pattern, mut lines: Lines, most: usize) -> Outcome<Vec<usize>> {
        let mut matching = Vec::new();
        while matching.len() < most
            && let Some((line, _)) = self.first_found(pattern, lines)?
        {
            matching.push(line);
            lines.first = line + 1;
        }
        Ok(matching)
    }

    /// A search can do without the cursor if it has only one line to go to.
    pub fn need_cursor_to_find(&self, pattern: &Pattern) -> Outcome {
        if self.state.cursor_gone && self.matching_lines(pattern, self.buffer.all(), 2)?.len() > 1 {
            self.need_cursor()?;
        }
        Ok(())
    }

    /// `gn`: the match under the cursor, or the next.
    pub fn next_match(&mut self, count: usize) -> Outcome<Found> {
        let pattern = self.searched("", self.buffer.all())?;
        let reaches_cursor = |found: &Found| found.end > self.cursor || found.start == self.cursor;
        let under = self.pick_on_line(&pattern, self.cursor.line, false, reaches_cursor)?;
        let mut found = under.map_or_else(|| self.next_found(&pattern, Some(self.cursor), false, false), Ok)?;
        // Such a match may hold the cursor and not show on its line. It is the one after the last that lies behind.
        if pattern.crosses_lines || found.start == found.end || found.start < self.cursor {
            let first = self.next_found(&pattern, None, false, false)?;
            let by_end = first.start < first.end;
            let from = match self.next_found(&pattern, Some(self.cursor), true, by_end) {
                Err(fault) if fault.kind == Kind::NotFound => None,
                behind if by_end => Some(self.last_character(&behind?)),
                behind => Some(behind?.start),
            };
            found = self.next_found(&pattern, from.filter(|&from| from < self.cursor), false, false)?;
            // As in Vim, an empty match at the cursor lies behind it, unless the buffer's first match is empty too.
            if by_end && self.cursor.col > 0 && (found.start, found.end) == (self.cursor, self.cursor) {
                found = self.next_found(&pattern, Some(self.cursor), false, false)?;
            }
        }
        for _ in 1..count {
            found = self.next_found(&pattern, Some(found.start), false, false)?;
        }
        Ok(found)
    }
}
