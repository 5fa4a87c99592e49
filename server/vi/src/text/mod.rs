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

/// The goal column after `$`.
pub const LINE_END: usize = u32::MAX as usize;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    #[default]
    Characters,
    Lines,
    Block,
}

pub fn split_lines(text: String) -> Vec<String> {
    if text.contains('\n') { text.split('\n').map(str::to_owned).collect() } else { vec![text] }
}
