//! All that one run of a script works on. The other modules add its commands.

mod history;
mod modes;
mod previous;
mod settings;
mod typing;

use std::cell::Cell;
use std::time::Instant;

use stet_core::Source;

pub use self::history::{History, Splice, Step};
pub use self::modes::{Arrival, Global, Readings, Running, Tally, Visual};
pub use self::previous::Previous;
pub use self::settings::{Indent, Settings};
pub use self::typing::{ONE_LINE, Open, Typing};
use crate::fault::{Fault, Outcome};
use crate::keys::Input;
use crate::text::{Buffer, Pos};
use crate::{Request, State, limits};

pub struct Engine<'a> {
    pub source: &'a Source,
    pub read: &'a dyn Fn(&str) -> Result<String, String>,
    numbers_allowed: bool,
    script: Vec<&'a str>,
    /// How many of the script's lines have been taken.
    pub taken: usize,
    pub buffer: Buffer<'a>,
    pub cursor: Pos,
    pub arrival: Option<Arrival>,
    pub state: State,
    pub input: Input,
    pub history: History,
    pub visual: Option<Visual>,
    pub typing: Typing,
    pub global: Option<Global>,
    pub running: Running,
    pub settings: Settings,
    pub readings: Readings,
    pub previous: Previous,
    pub has_searched: bool,
    /// The buffer as a source, and the history's version when it was made.
    pub parsed: Option<(usize, Source)>,
    pub numbered_lines: Vec<usize>,
    has_renumbered: bool,
    pub notes: Vec<String>,
    pub notes_left_out: usize,
    started: Instant,
    checks: Cell<usize>,
}

impl<'a> Engine<'a> {
    pub fn new(request: Request<'a>) -> Self {
        let buffer = Buffer::new(request.source.text());
        Self {
            source: request.source,
            read: request.read,
            numbers_allowed: request.numbers_allowed,
            script: request.script.lines().collect(),
            taken: 0,
            cursor: buffer.on_character(request.state.cursor),
            arrival: None,
            buffer,
            state: request.state,
            input: Input::default(),
            history: History::default(),
            visual: None,
            typing: Typing::default(),
            global: None,
            running: Running::default(),
            settings: Settings::default(),
            readings: Readings::default(),
            previous: Previous::default(),
            has_searched: false,
            parsed: None,
            numbered_lines: Vec::new(),
            has_renumbered: false,
            notes: Vec::new(),
            notes_left_out: 0,
            started: Instant::now(),
            checks: Cell::new(0),
        }
    }

    pub fn next_script_line(&mut self) -> Option<&'a str> {
        let line = self.script.get(self.taken)?;
        self.taken += 1;
        Some(line)
    }

    pub fn check_limits(&self) -> Outcome {
        // Reading the clock costs as much as searching a line.
        self.checks.set(self.checks.get() + 1);
        if self.checks.get().is_multiple_of(16) && self.started.elapsed() > limits::TIME {
            return Err(limits::passed(format!("{} seconds", limits::TIME.as_secs())));
        }
        limits::check_size(self.history.written)
    }

    /// Only a selection may rest on a line's end.
    pub fn settle_cursor(&mut self) {
        self.cursor =
            if self.visual.is_some() { self.buffer.clamp(self.cursor) } else { self.buffer.on_character(self.cursor) };
    }

    pub fn line(&self) -> &str {
        self.buffer.line(self.cursor.line)
    }

    pub fn go_to_first_non_blank(&mut self, line: usize) {
        self.place_cursor(self.buffer.first_non_blank(line));
    }

    /// Puts the cursor somewhere that does not depend on where it was.
    pub fn place_cursor(&mut self, pos: Pos) {
        (self.cursor, self.state.goal, self.state.cursor_gone) = (pos, None, false);
    }

    pub fn need_cursor(&self) -> Outcome {
        let gone = || Fault::refused("the cursor's line has gone since the last script");
        if self.state.cursor_gone { Err(gone().hint("start with `gg`, a line number or `:sym NAME`")) } else { Ok(()) }
    }

    /// Remembers the cursor for `''`.
    pub fn mark_jump(&mut self) {
        if self.global.is_none() && !self.state.cursor_gone {
            self.state.marks.insert('\'', self.cursor);
        }
    }

    pub fn mark(&self, name: char) -> Outcome<Pos> {
        let name = if name == '`' { '\'' } else { name };
        let pos = self.state.marks.get(&name).filter(|pos| pos.line <= self.buffer.last());
        let missing = || Fault::refused(format!("mark {name} is not set, or its line has gone"));
        pos.map(|&pos| self.buffer.clamp(pos)).ok_or_else(missing)
    }

    pub fn set_mark(&mut self, name: char, pos: Pos) -> Outcome {
        if !name.is_ascii_alphabetic() && !"'`[]<>".contains(name) {
            return Err(Fault::refused(format!("`{name}` cannot name a mark")));
        }
        self.state.marks.insert(if name == '`' { '\'' } else { name }, pos);
        Ok(())
    }

    /// Checks and records a line that the script names by its number.
    pub fn numbered(&mut self, line: usize) -> Outcome<usize> {
        if line <= 1 {
            return Ok(line);
        }
        if !self.numbers_allowed {
            let hint = "add the id from the read's `@@@` header after the path (vi PATH BLOB), or go there by a search";
            return Err(Fault::refused(format!("line number {line} needs a blob")).hint(hint));
        }
        let origin = self.buffer.origin(line.min(self.buffer.last()));
        if let Some(origin) = origin.filter(|origin| self.numbered_lines.last() != Some(origin)) {
            self.numbered_lines.push(origin);
            if origin != line && line <= self.buffer.last() && !std::mem::replace(&mut self.has_renumbered, true) {
                self.note(format!("numbers count the lines as they are by then: line {line} was line {origin}"));
            }
        }
        Ok(line)
    }

    /// Says something once.
    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.print(note);
        }
    }

    pub fn print(&mut self, line: String) {
        if self.notes.len() < limits::NOTES {
            self.notes.push(line);
        } else {
            self.notes_left_out += 1;
        }
    }
}
