//! The steps that `u` and `<C-r>` go through.

use std::collections::BTreeMap;

use crate::state::Selected;
use crate::text::{Line, Pos};

#[derive(Default)]
pub struct History {
    pub done: Vec<Step>,
    pub undone: Vec<Step>,
    /// Whether the next change joins the last step.
    pub open: bool,
    /// Where an ex address took the cursor. Vim keeps its byte for `u`, even one inside a character.
    pub addressed: Option<Pos>,
    /// Rises with every change.
    pub version: usize,
    /// Bytes that the buffer and the history have taken on.
    pub written: usize,
}

pub struct Step {
    pub splices: Vec<Splice>,
    pub cursor: Pos,
    pub marks: BTreeMap<char, Pos>,
    pub selected: Selected,
}

/// `added` lines from `first` took the place of `removed`.
pub struct Splice {
    pub first: usize,
    pub added: usize,
    pub removed: Vec<Line>,
}

impl History {
    pub fn end_step(&mut self) {
        (self.open, self.addressed) = (false, None);
    }
}
