//! Typed text: where it ends, and how it goes in.

use crate::engine::{Engine, ONE_LINE, Open};
use crate::fault::{Fault, Outcome};
use crate::keys::{CR, ESC};
use crate::limits;
use crate::registers::Register;
use crate::text::{Pos, Shape, chars};

impl Engine<'_> {
    /// Reads up to `<Esc>` or the line's end. With `separated`, one leading space is not part of the text.
    pub fn typed_text(&mut self, separated: bool) -> Outcome<String> {
        let text = match self.typing.replay.clone() {
            Some(text) => text,
            None => self.read_typed(separated)?,
        };
        self.state.registers.set('.', Register::new(&*text, Shape::Characters))?;
        self.typing.typed.clone_from(&text);
        Ok(text)
    }

    /// The typed text, `count` times over.
    pub fn typed_times(&mut self, count: usize) -> Outcome<String> {
        limits::repeat(&self.typed_text(false)?, count)
    }

    fn read_typed(&mut self, separated: bool) -> Outcome<String> {
        if self.typing.open_before == Some(Open::Empty) {
            let reason = "the insert above has no text, so this line looks like its text";
            return Err(Fault::refused(reason).hint(format!("{ONE_LINE}; end an empty insert with `<Esc>`")));
        }
        let mut text = String::new();
        loop {
            match self.input.typed() {
                Some(ESC) => break,
                Some(CR) => text.push('\n'),
                Some(key) => text.push(key),
                None => {
                    self.input.record(ESC);
                    let open = if text.is_empty() { Open::Empty } else { Open::WithText };
                    self.typing.open = self.input.is_direct().then_some(open);
                    break;
                }
            }
            limits::check_size(text.len())?;
        }
        if separated && text.starts_with(' ') {
            text.remove(0);
        }
        if let Some(name) = ["<Tab>", "<BS>", "<Enter>", "<C-", "<Del>"].iter().find(|name| text.contains(*name)) {
            self.note(format!("`{name}` was typed as text: only <Esc>, <CR> and <lt> are keys there"));
        }
        Ok(text)
    }

    /// `i`, `a`, `I`, `A`, `gI` and `gi`.
    pub fn insert_near(&mut self, name: &str, count: usize) -> Outcome {
        let Pos { line, col } = self.cursor;
        self.cursor = match name {
            "a" => Pos::new(line, chars::next(self.line(), col)),
            "A" => self.buffer.end_of(line),
            "I" => Pos::new(line, chars::indent_end(self.line())),
            "gI" => Pos::new(line, 0),
            "gi" => self.mark('^').unwrap_or(self.cursor),
            _ => self.cursor,
        };
        self.typed_times(count).map(|text| self.insert(&text))
    }

    pub fn insert(&mut self, text: &str) {
        let start = self.cursor;
        let end = if text.is_empty() { start } else { self.replace_between(start, start, text) };
        self.finish_insert(start, end);
    }

    fn finish_insert(&mut self, start: Pos, end: Pos) {
        self.mark_changed(start, end);
        self.state.marks.insert('^', end);
        self.cursor = self.buffer.before(end);
    }

    /// `R`. A line break replaces nothing.
    pub fn overtype(&mut self, count: usize) -> Outcome {
        let text = self.typed_times(count)?;
        let start = self.cursor;
        if text.is_empty() {
            self.finish_insert(start, start);
            return Ok(());
        }
        let end = match text.split('\n').map(|line| chars::cells(line).count()).sum() {
            0 => start,
            covered => self.characters_ahead(covered).0,
        };
        let end = self.replace_between(start, end, &text);
        self.finish_insert(start, end);
        Ok(())
    }

    pub fn open_lines(&mut self, below: bool, count: usize) -> Outcome {
        let text = self.typed_text(false)?;
        let lines = self.put_lines(&text, count, self.cursor.line - usize::from(!below))?;
        self.finish_insert(Pos::new(lines.first, 0), self.buffer.end_of(lines.last));
        Ok(())
    }
}
