//! Putting a register's text.

use stet_core::Lines;

use super::block::{inserted_at, spaces};
use super::operators::Region;
use crate::command::Command;
use crate::engine::Engine;
use crate::fault::{Fault, Outcome};
use crate::limits;
use crate::registers::{Register, UNNAMED};
use crate::text::{Pos, Shape, chars, split_lines};

impl Engine<'_> {
    pub fn register(&self, name: Option<char>) -> Outcome<Register> {
        let name = name.unwrap_or(UNNAMED).to_ascii_lowercase();
        let held = match name {
            '_' => Some(Register::default()),
            '/' => self.state.search.as_ref().map(|last| Register::new(&*last.pattern.text, Shape::Characters)),
            _ => self.state.registers.get(name).cloned(),
        };
        held.ok_or_else(|| {
            let kept = limits::KEPT_BYTES >> 10;
            Fault::refused(format!("register {name} is empty"))
                .hint(format!("registers belong to one file, and one over {kept} KiB ends with its script"))
        })
    }

    /// `after` is for `p` and against `P`. With `leave_after`, the cursor ends past the new text, as for `gp`.
    pub fn put(&mut self, register: &Register, count: usize, after: bool, leave_after: bool) -> Outcome {
        let Pos { line, col } = self.cursor;
        let start = Pos::new(line, if after { chars::next(self.line(), col) } else { col });
        match register.shape {
            Shape::Lines => {
                let lines = self.put_lines(&register.text, count, line - usize::from(!after))?;
                self.cursor =
                    if leave_after { Pos::new(lines.last + 1, 0) } else { self.buffer.first_non_blank(lines.first) };
            }
            Shape::Characters if register.text.is_empty() => {
                self.touch();
                self.settle_cursor();
                self.mark_changed(self.cursor, self.cursor);
            }
            Shape::Characters => {
                let end = self.replace_between(start, start, &limits::repeat(&register.text, count)?);
                let last = self.buffer.before(end);
                self.mark_changed(start, last);
                self.cursor = match (leave_after, end.line == start.line) {
                    (true, _) => end,
                    (false, true) => last,
                    (false, false) => start,
                };
            }
            Shape::Block => self.put_block(register, count, start, leave_after)?,
        }
        Ok(())
    }

    pub fn put_lines(&mut self, text: &str, count: usize, after: usize) -> Outcome<Lines> {
        limits::check_size((text.matches('\n').count() + 1).saturating_mul(count * size_of::<[String; 2]>()))?;
        let mut text = limits::repeat(&[text, "\n"].concat(), count)?;
        text.pop();
        let start = Pos::new(after + 1, 0);
        let end = start.after(&text);
        self.insert_lines(after, split_lines(text));
        self.mark_changed(start, Pos::new(end.line, chars::last(self.buffer.line(end.line))));
        Ok(Lines { first: start.line, last: end.line })
    }

    fn put_block(&mut self, register: &Register, count: usize, start: Pos, leave_after: bool) -> Outcome {
        let column = chars::width(&self.line()[..start.col]);
        let mut end = start;
        for (number, row) in (start.line..).zip(register.text.split('\n')) {
            if number > self.buffer.last() {
                self.insert_lines(number - 1, vec![String::new()]);
            }
            let line = self.buffer.line(number);
            // Vim counts every tab of a row as a whole stop.
            let width = row.split('\t').map(chars::width).sum::<usize>() + row.matches('\t').count() * chars::TAB_STOP;
            let padding = spaces(register.width.min(limits::COUNT).saturating_sub(width));
            let mut text = limits::repeat(&[row, &padding].concat(), count)?;
            if chars::width(line) <= column {
                text.truncate(text.len() - padding.len());
            }
            let (line, filled) = inserted_at(line, column, &text);
            self.set_line(number, line);
            end = Pos::new(number, filled);
            self.check_limits()?;
        }
        self.mark_changed(start, self.buffer.before(end));
        // Vim steps right from the last character that it put, even where there was none.
        self.cursor = if leave_after {
            Pos::new(end.line, end.col.max(chars::next(self.buffer.line(end.line), 0)))
        } else {
            start
        };
        Ok(())
    }

    /// `p` on a selection. `P` leaves the registers as they were.
    pub fn put_over(&mut self, region: Region, command: &Command) -> Outcome {
        self.put_in_place_of(region, command)?;
        // `gv` then selects what was put.
        let put = ['[', ']'].map(|name| self.state.marks.get(&name).copied().unwrap_or(self.cursor));
        self.state.marks.extend(['<', '>'].into_iter().zip(put));
        self.state.selected.cursor_first = false;
        Ok(())
    }

    fn put_in_place_of(&mut self, region: Region, command: &Command) -> Outcome {
        let (register, count) = (self.register(command.register)?, command.times());
        let keeps = command.name == "P";
        self.delete(region, &Command { register: keeps.then_some('_'), ..Command::default() })?;
        let emptied = self.buffer.stored() == 0;
        let lines = match (region, register.shape) {
            (Region::Lines(lines), _) => self.put_lines(&register.text, count, lines.first - 1)?,
            (Region::Characters(start, _), Shape::Lines) => {
                self.replace_between(start, start, "\n");
                self.put_lines(&register.text, count, start.line)?
            }
            (Region::Block(block), Shape::Lines) => {
                // Vim goes by `'[`, which is an earlier change's if there was nothing to delete.
                let start = self.state.marks.get(&'[').map_or(0, |start| start.col);
                let above = block.lines.first - usize::from(self.buffer.on_character(self.cursor).col >= start);
                let below = if self.state.selected.cursor_first { block.lines.first } else { block.lines.last };
                self.put_lines(&register.text, count, if keeps { above } else { below })?
            }
            (Region::Block(block), Shape::Characters) if !register.text.is_empty() && !register.text.contains('\n') => {
                self.change_block(block, &limits::repeat(&register.text, count)?)?;
                self.state.marks.insert(']', self.cursor);
                return Ok(());
            }
            _ => return self.put(&register, count, false, false),
        };
        if emptied && self.buffer.line(self.buffer.last()).is_empty() {
            self.delete_lines(Lines::one(self.buffer.last()));
        }
        self.go_to_first_non_blank(lines.first);
        Ok(())
    }
}
