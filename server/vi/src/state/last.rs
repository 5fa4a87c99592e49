//! What `.`, `;`, `n` and `&` repeat.

use serde::{Deserialize, Serialize};

use crate::command::Command;
use crate::pattern::Written;
use crate::text::Shape;

/// What `.` repeats.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Change {
    pub command: Command,
    pub typed: String,
    /// How much was selected, for a command of visual mode.
    pub extent: Option<Extent>,
}

impl Change {
    pub fn size(&self) -> usize {
        self.typed.len() + self.command.argument.len()
    }
}

/// How much a selection covered, so that `.` can cover as much.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Extent {
    pub shape: Shape,
    pub more_lines: usize,
    /// Its width, or for characters on several lines the column after it. `LINE_END` after `$`.
    pub columns: usize,
}

/// The last `f`, `F`, `t` or `T`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Find {
    pub target: char,
    pub forward: bool,
    pub stops_short: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Search {
    pub pattern: Written,
    pub backward: bool,
    pub offset: Offset,
}

/// Where the cursor goes from a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Offset {
    Start(isize),
    End(isize),
    Lines(isize),
}

impl Default for Offset {
    fn default() -> Self {
        Self::Start(0)
    }
}

impl Offset {
    pub fn parse(text: &str) -> Option<Self> {
        let number = match text.strip_prefix(['e', 's', 'b']).unwrap_or(text) {
            "" => 0,
            "+" => 1,
            "-" => -1,
            number => number.parse::<i16>().ok()?.into(),
        };
        Some(match text.chars().next() {
            Some('e') => Self::End(number),
            None | Some('s' | 'b') => Self::Start(number),
            _ => Self::Lines(number),
        })
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Substitution {
    pub pattern: Written,
    /// As it was written, and with each `~` filled in.
    pub written: String,
    pub replacement: String,
    pub flags: String,
}
