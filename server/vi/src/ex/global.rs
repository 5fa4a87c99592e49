//! `:g`, `:v` and `:normal`: a command on each of many lines.

use stet_core::Lines;

use super::range::{Range, take};
use crate::engine::{Engine, Global, Tally};
use crate::fault::{Fault, Kind, Outcome};
use crate::keys::Origin;
use crate::pattern;
use crate::text::Pos;

impl Engine<'_> {
    pub fn global(&mut self, range: Range, matching: bool, mut text: &str) -> Outcome {
        let delimiter = take(&mut text, |first| !first.is_alphanumeric() && first != '\\');
        let delimiter = delimiter.ok_or_else(|| Fault::refused("`:g` takes `/PATTERN/COMMAND`"))?;
        let (written, command) = pattern::split(text, delimiter);
        let command = command.filter(|command| !command.trim().is_empty()).unwrap_or("p");
        if self.global.is_some() {
            // Inside another `:g` it tests the one line.
            let line = Lines::one(self.cursor.line);
            let pattern = self.searched(&written, line)?;
            return if self.first_found(&pattern, line)?.is_some() == matching { self.ex(command) } else { Ok(()) };
        }
        let lines = self.lines_or_all(range)?;
        let pattern = self.searched(&written, lines)?;
        self.remember_for_substitute(&pattern.written);
        let mut chosen = self.matching_lines(&pattern, lines, usize::MAX)?;
        if !matching {
            chosen = lines.numbers().filter(|line| chosen.binary_search(line).is_err()).collect();
        }
        if chosen.is_empty() {
            let every_line = || Fault::new(Kind::NotFound, format!("every line matches `{written}`"));
            return Err(if matching { self.not_found(&pattern, lines) } else { every_line() });
        }
        chosen.into_iter().for_each(|line| self.buffer.flag(line));
        self.mark_jump();
        self.global = Some(Global::default());
        let done = self.visit_flagged(command);
        while self.buffer.take_flagged().is_some() {}
        let global = self.global.take().unwrap_or_default();
        done?;
        if global.substituted {
            self.go_to_first_non_blank(self.cursor.line);
        } else if let Some(missed) = global.missed {
            return Err(missed);
        }
        self.report(global.tally)
    }

    fn visit_flagged(&mut self, command: &str) -> Outcome {
        // An empty buffer has no line to flag.
        let mut unstored = (self.buffer.stored() == 0).then_some(1);
        while let Some(line) = unstored.take().or_else(|| self.buffer.take_flagged()) {
            (self.cursor, self.state.cursor_gone) = (Pos::new(line, 0), false);
            let done = self.ex(command);
            self.global.get_or_insert_default().tally.add(done)?;
        }
        Ok(())
    }

    pub fn normal(&mut self, range: Range, keys: &str) -> Outcome {
        if keys.is_empty() {
            return Err(Fault::refused("`:normal` needs keys"));
        }
        let done = if range.given == 0 { self.run_normal(keys) } else { self.normal_on_each(range, keys) };
        // Under `:g`, the next line's keys aim for the column that these ended in.
        self.state.goal = Some(self.goal());
        done
    }

    fn normal_on_each(&mut self, range: Range, keys: &str) -> Outcome {
        let mut tally = Tally::default();
        for line in self.lines(range)?.numbers() {
            (self.cursor, self.state.cursor_gone) = (Pos::new(line.min(self.buffer.last()), 0), false);
            tally.add(self.run_normal(keys))?;
        }
        self.report(tally)
    }

    fn run_normal(&mut self, keys: &str) -> Outcome {
        self.input.push(Origin::Normal, keys)?;
        let done = self.run_keys();
        self.input.pop();
        done
    }

    fn report(&mut self, Tally { runs, stuck, first }: Tally) -> Outcome {
        match first {
            Some(fault) if stuck == runs => return Err(fault),
            Some(fault) => self.note(format!("the keys stopped early on {stuck} of {runs} lines: {}", fault.reason)),
            None => {}
        }
        Ok(())
    }
}
