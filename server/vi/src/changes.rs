//! The only ways the buffer changes. They keep the marks on their lines, and record what `u` needs.

use stet_core::Lines;

use crate::engine::{Engine, Splice, Step};
use crate::fault::{Fault, Outcome};
use crate::text::{Line, Pos, split_lines};

impl Engine<'_> {
    /// Records the cursor and marks for `u`. A change that moves marks itself calls this first.
    pub fn begin_step(&mut self) {
        if !std::mem::replace(&mut self.history.open, true) {
            let (cursor, marks, selected) = (self.cursor_byte(), self.state.marks.clone(), self.state.selected);
            self.history.undone.clear();
            self.history.done.push(Step { splices: Vec::new(), cursor, marks, selected });
        }
    }

    fn cursor_byte(&self) -> Pos {
        let is_at_cursor = |pos: &Pos| pos.col < self.line().len() && self.buffer.clamp(*pos) == self.cursor;
        self.history.addressed.filter(is_at_cursor).unwrap_or(self.cursor)
    }

    /// Takes the cursor to the same byte of another line.
    pub fn go_to_address(&mut self, line: usize) {
        let pos = Pos { line: line.max(1), ..self.cursor_byte() };
        (self.cursor, self.history.addressed) = (self.buffer.on_character(pos), Some(pos));
    }

    fn splice(&mut self, first: usize, count: usize, added: Vec<Line>) {
        self.begin_step();
        let is_same = |(number, line)| self.buffer.line(number) == self.buffer.text_of(line);
        self.arrival.take_if(|_| count != added.len() || !(first..).zip(&added).all(is_same));
        let history = &mut self.history;
        history.version += 1;
        history.written += size_of::<Splice>() + added.iter().map(Line::size).sum::<usize>();
        let splice = Splice { first, added: added.len(), removed: self.buffer.splice(first, count, added) };
        let Some(step) = history.done.last_mut() else { return };
        let same_line = |last: &Splice| (last.first, last.added, count, splice.added) == (first, 1, 1, 1);
        if step.splices.last().is_some_and(same_line) {
            history.written = history.written.saturating_sub(size_of::<Splice>() + splice.removed[0].size());
        } else {
            step.splices.push(splice);
        }
        self.state.marks.insert('.', Pos::new(first, if first == self.cursor.line { self.cursor.col } else { 0 }));
    }

    /// Stores the one empty line that a buffer with no lines shows.
    fn store_a_line(&mut self) {
        if self.buffer.stored() == 0 {
            self.splice(1, 0, vec![Line::new("")]);
        }
    }

    /// Makes an undo step of an action that changed nothing.
    pub fn touch(&mut self) {
        self.begin_step();
        if let Some(line) = self.buffer.entry(self.cursor.line).cloned() {
            self.splice(self.cursor.line, 1, vec![line]);
        }
    }

    pub fn set_line(&mut self, number: usize, text: String) {
        self.replace_lines(Lines::one(number), vec![text]);
    }

    pub fn insert_lines(&mut self, after: usize, lines: Vec<String>) {
        self.store_a_line();
        self.begin_step();
        self.shift_marks(after + 1, 0, lines.len());
        self.splice(after + 1, 0, lines.into_iter().map(Line::new).collect());
    }

    pub fn delete_lines(&mut self, lines: Lines) {
        if self.buffer.stored() > 0 {
            self.splice(lines.first, lines.count(), Vec::new());
            self.shift_marks(lines.first, lines.count(), 0);
        }
    }

    /// Lines that stay the same at either end keep their identity, and so does the first that differs.
    pub fn replace_lines(&mut self, old: Lines, new: Vec<String>) {
        if self.buffer.stored() == 0 && new == [""] {
            return self.begin_step();
        }
        self.store_a_line();
        let (count, added) = (old.count(), new.len());
        let shared = count.min(added);
        let head = (0..shared).take_while(|&at| self.buffer.line(old.first + at) == new[at]).count();
        let tail = (0..shared - head).take_while(|&at| self.buffer.line(old.last - at) == new[added - 1 - at]).count();
        let line = |(at, text): (usize, String)| {
            let was = |number| self.buffer.entry(number);
            let kept = if at < head {
                was(old.first + at).cloned()
            } else if added - at <= tail {
                was(old.last + 1 + at - added).cloned()
            } else if let Some(line) = was(old.first + at).filter(|_| at == head && head + tail < count) {
                return line.rewritten(text);
            } else {
                None
            };
            kept.unwrap_or_else(|| Line::new(text))
        };
        let mut lines: Vec<Line> = new.into_iter().enumerate().map(line).collect();
        // `:g` goes by position: only the first of the lines is still the one it chose.
        let flagged = self.buffer.entry(old.first).is_some_and(|line| line.flagged);
        lines.iter_mut().enumerate().for_each(|(at, line)| line.flagged = flagged && at == 0);
        self.splice(old.first, count, lines);
        self.shift_marks(old.first + shared, count - shared, added - shared);
    }

    /// Replaces the characters from `start` up to `end`, and gives the end of the new text.
    pub fn replace_between(&mut self, start: Pos, end: Pos, text: &str) -> Pos {
        let joined =
            [&self.buffer.line(start.line)[..start.col], text, &self.buffer.line(end.line)[end.col..]].concat();
        self.replace_lines(Lines { first: start.line, last: end.line }, split_lines(joined));
        start.after(text)
    }

    /// Marks on lines that are gone are dropped, but for those that say where the last change or selection was.
    fn shift_marks(&mut self, first: usize, removed: usize, added: usize) {
        if removed == added {
            return;
        }
        self.state.marks.retain(|name, pos| {
            if pos.line >= first + removed {
                pos.line = pos.line + added - removed;
            } else if pos.line >= first + added {
                pos.line = first;
                return "<>[].".contains(*name);
            }
            true
        });
    }

    pub fn mark_changed(&mut self, start: Pos, end: Pos) {
        self.state.marks.extend([('[', start), (']', end)]);
    }

    pub fn undo(&mut self) -> Outcome {
        let nothing =
            || Fault::refused("this script has nothing to undo").hint("`stet undo` takes back an earlier call");
        let step = self.history.done.pop().ok_or_else(nothing)?;
        let reverse = self.reverse(step);
        self.history.undone.push(reverse);
        Ok(())
    }

    pub fn redo(&mut self) -> Outcome {
        let step = self.history.undone.pop().ok_or_else(|| Fault::refused("this script has nothing to redo"))?;
        let reverse = self.reverse(step);
        self.history.done.push(reverse);
        Ok(())
    }

    /// Takes a step back, and gives the step that would take that back.
    fn reverse(&mut self, step: Step) -> Step {
        self.history.end_step();
        self.history.version += 1;
        self.mark_jump();
        let (marks, selected) = (self.state.marks.clone(), self.state.selected);
        self.state.goal = None;
        let (was, goal, mut reaches_end) = (self.arrival(), self.goal(), false);
        // As in Vim, the cursor goes back to where it was if the step touched that line, or else to the topmost change.
        let (mut splices, mut topmost) = (Vec::new(), None::<usize>);
        let (total, mut holds_cursor) = (step.splices.len(), false);
        let mut changed = None::<(usize, usize)>;
        for Splice { first, added, removed } in step.splices.into_iter().rev() {
            // Vim's record of a block put takes in one more line.
            reaches_end |= first > 1 && added > 0 && first + added >= self.buffer.stored();
            holds_cursor |= (first - 1..=first + removed.len()).contains(&step.cursor.line);
            if topmost.is_none_or(|line| first < line) {
                let same = |at: &usize| self.buffer.text_of(&removed[*at]) == self.buffer.line(first + at);
                let unchanged = (0..removed.len().min(added)).take_while(same).count();
                if unchanged < removed.len() {
                    topmost = Some(first + unchanged);
                } else if topmost.is_none() && splices.len() + 1 == total {
                    topmost = Some(first);
                }
            }
            let moved = |line: usize| if line >= first + added { line + removed.len() - added } else { line };
            let last = first + removed.len().saturating_sub(1);
            changed = Some(changed.map_or((first, last), |(top, end)| (moved(top).min(first), moved(end).max(last))));
            self.shift_marks(first, added, removed.len());
            splices.push(Splice { first, added: removed.len(), removed: self.buffer.splice(first, added, removed) });
        }
        self.state.marks.extend(step.marks.iter().filter(|(name, _)| name.is_alphabetic() || "<>".contains(**name)));
        if step.marks.contains_key(&'<') {
            self.state.selected = step.selected;
        }
        if let Some(ends) = changed {
            let [start, end] = [ends.0, ends.1].map(|line| Pos::new(line.min(self.buffer.last()), 0));
            self.mark_changed(start, end);
        }
        let line = if holds_cursor { step.cursor.line } else { topmost.unwrap_or(self.cursor.line) };
        let line = line.min(self.buffer.last());
        let back_where_it_was = line == step.cursor.line || line == step.cursor.line + 1;
        self.cursor =
            if back_where_it_was { self.buffer.on_character(step.cursor) } else { self.buffer.first_non_blank(line) };
        self.arrival = None;
        if reaches_end {
            self.doubt_goal(was, goal);
        }
        Step { splices, cursor: step.cursor, marks, selected }
    }
}
