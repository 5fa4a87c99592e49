//! What an insert typed, and whether the line before ended in one.

use crate::fault::{Fault, Outcome};

#[derive(Default)]
pub struct Typing {
    /// The text that `.` types again.
    pub replay: Option<String>,
    /// What the running command typed.
    pub typed: String,
    /// Whether this script line, and the one before it, ended in an insert, and if so whether that was empty.
    pub open: Option<Open>,
    pub open_before: Option<Open>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Open {
    Empty,
    WithText,
}

pub const ONE_LINE: &str = "the line's end finishes an insert: keep text on its command's line with `<CR>` between \
    lines, or use `:a` with the lines and a lone `.`";

impl Typing {
    pub fn replay(&mut self, text: Option<String>) {
        self.replay = text;
    }

    pub fn take_typed(&mut self) -> String {
        std::mem::take(&mut self.typed)
    }

    /// Text that was meant to go on from the line before would otherwise run as keys.
    pub fn start_line(&mut self, line: &str) -> Outcome {
        self.open_before = self.open.take();
        let keys = line.trim_start();
        if self.open_before.is_some() && keys.len() < line.len() && !keys.is_empty() && !keys.starts_with(':') {
            return Err(Fault::refused("this looks like more text for the insert above").hint(ONE_LINE));
        }
        if line.starts_with([':', '/', '?', 'o', 'O']) {
            self.open_before = None;
        }
        Ok(())
    }

    /// For a failure on the line after an insert.
    pub fn hint(&self) -> Option<String> {
        self.open_before.map(|_| ONE_LINE.to_owned())
    }
}
