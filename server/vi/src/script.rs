//! The loop over a script's lines and keys.

use crate::engine::Engine;
use crate::fault::{Kind, Outcome};
use crate::keys::Origin;
use crate::{Failure, Run, lenient};

impl Engine<'_> {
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
}
