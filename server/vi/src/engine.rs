//! One run of a script: all that it works on, and the loop over its lines.

use std::cell::Cell;
use std::time::Instant;

use stet_core::Source;

use crate::changes::History;
use crate::ex::{Global, Running, Settings};
use crate::fault::{Fault, Kind, Outcome};
use crate::keys::{Input, Origin};
use crate::lenient::{self, Previous, Readings};
use crate::normal::{Arrival, Typing, Visual};
use crate::text::{Buffer, Pos};
use crate::{Failure, Request, Run, State, limits};

pub struct Engine<'a> {
    pub source: &'a Source,
    pub read: &'a dyn Fn(&str) -> Result<String, String>,
    numbers_allowed: bool,
    script: Vec<&'a str>,
    /// How many of the script's lines have been taken.
    taken: usize,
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
    numbered_lines: Vec<usize>,
    has_renumbered: bool,
    notes: Vec<String>,
    notes_left_out: usize,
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

    pub fn run(mut self) -> Result<Run, Failure> {
        while let Some(line) = self.next_script_line() {
            let number = self.taken;
            self.script_line(line).map_err(|fault| self.failure(number, line, fault))?;
        }
        self.leave_visual();
        self.settle_cursor();
        // A goal that is only the cursor's column would stay behind when the cursor follows its text.
        let goal = self.goal();
        (self.state.goal, self.arrival) = (None, None);
        self.state.goal = (goal != self.goal()).then_some(goal);
        self.state.set_cursor(self.cursor, self.buffer.line(self.cursor.line));
        self.state.shrink();
        if self.notes_left_out > 0 {
            self.notes.push(format!("and {} more", self.notes_left_out));
        }
        self.numbered_lines.sort_unstable();
        self.numbered_lines.dedup();
        Ok(Run { edit: self.buffer.edit(), state: self.state, numbered_lines: self.numbered_lines, notes: self.notes })
    }

    pub fn next_script_line(&mut self) -> Option<&'a str> {
        let line = self.script.get(self.taken)?;
        self.taken += 1;
        Some(line)
    }

    fn script_line(&mut self, line: &str) -> Outcome {
        self.typing.start_line(line)?;
        if line.trim().is_empty() || lenient::is_comment(line) {
            return Ok(());
        }
        self.readings.start_line();
        self.previous.start_line();
        let mended = self.mend_line(line)?;
        self.input.push(Origin::Script, mended.as_deref().unwrap_or(line))?;
        self.run_keys()?;
        self.input.pop();
        Ok(())
    }

    /// Runs the keys on top of the input to their end.
    pub fn run_keys(&mut self) -> Outcome {
        while self.input.has_more()? {
            if self.input.is_direct() {
                self.history.end_step();
            }
            self.arrival = Some(self.arrival());
            let done = self.normal_command();
            self.settle_cursor();
            if let Err(fault) = done {
                let runs = (fault.kind != Kind::Refused).then(|| self.input.stop_repeating()).flatten();
                let runs = runs.ok_or_else(|| fault.clone())?;
                self.note(format!("the macro stopped in run {}: {}", runs + 1, fault.reason));
            }
            self.check_limits()?;
        }
        Ok(())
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

    pub fn go_home(&mut self, line: usize) {
        self.place_cursor(self.buffer.home(line));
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
