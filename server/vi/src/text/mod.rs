//! The text as vi sees it: lines, characters and screen columns.

mod buffer;
pub mod chars;
mod tail;
mod walker;

use serde::{Deserialize, Serialize};

pub use buffer::{Buffer, Line};
pub use walker::{Step, Walker};

/// A line, from 1, and a byte of it. The byte may be the line's end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Pos {
    pub line: usize,
    pub col: usize,
}

impl Pos {
    pub const TOP: Self = Self::new(1, 0);

    pub const fn new(line: usize, col: usize) -> Self {
        Self { line, col }
    }

    /// Where `text` ends if it starts here.
    pub fn after(self, text: &str) -> Self {
        match text.rfind('\n') {
            Some(last) => Self::new(self.line + text.matches('\n').count(), text.len() - last - 1),
            None => Self::new(self.line, self.col + text.len()),
        }
    }
}

impl Default for Pos {
    fn default() -> Self {
        Self::TOP
    }
}
