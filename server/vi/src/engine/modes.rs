//! What a selection, a running ex command and the patterns keep from one action to the next.

use std::collections::HashMap;
use std::rc::Rc;

use crate::fault::{Fault, Kind, Outcome};
use crate::pattern::{Pattern, Written};
use crate::text::{Pos, Shape};

/// A selection runs from its anchor to the cursor.
#[derive(Debug, Clone, Copy)]
pub struct Visual {
    pub anchor: Pos,
    pub shape: Shape,
}

impl Visual {
    pub fn ends(self, cursor: Pos) -> (Pos, Pos) {
        let anchor = if self.shape == Shape::Lines { Pos::new(self.anchor.line, 0) } else { self.anchor };
        (anchor.min(cursor), anchor.max(cursor))
    }
}

/// How the cursor came to where it is. On a tab, Vim keeps the column chosen then until the cursor or the text changes.
#[derive(Debug, Clone, Copy)]
pub struct Arrival {
    pub pos: Pos,
    pub at_selection_start: bool,
    /// An undo has changed the cursor's screen column, and Neovim may not have noticed.
    pub is_doubtful: bool,
}

/// What ex commands keep from one to the next within a script.
#[derive(Default)]
pub struct Running {
    /// Under `:silent!`.
    pub forgives_no_match: bool,
    /// The history's version at the last `:w`.
    pub written_version: usize,
    /// How many commands are running, one inside the other.
    pub depth: usize,
}

/// What a running `:g` has seen so far.
#[derive(Default)]
pub struct Global {
    pub substituted: bool,
    /// Why the first `:s` that found nothing would have failed alone.
    pub missed: Option<Fault>,
    /// The lines of an `:a`, `:i` or `:c`, read once.
    pub text: Option<Vec<String>>,
    pub tally: Tally,
}

/// As in Vim, keys that get stuck on one line go on with the next. Only stuck on all is a failure.
#[derive(Default)]
pub struct Tally {
    pub runs: usize,
    pub stuck: usize,
    pub first: Option<Fault>,
}

impl Tally {
    pub fn add(&mut self, done: Outcome) -> Outcome {
        self.runs += 1;
        match done {
            Err(fault) if fault.kind == Kind::Stuck => {
                self.stuck += 1;
                self.first.get_or_insert(fault);
                Ok(())
            }
            done => done,
        }
    }
}

#[derive(Default)]
pub struct Readings {
    pub compiled: HashMap<(Written, bool), Rc<Pattern>>,
    /// Within `:g`, `:normal` and macros, a pattern is read one way on every line.
    pub chosen: HashMap<(String, bool, usize), Rc<Pattern>>,
}

impl Readings {
    pub fn start_line(&mut self) {
        self.chosen.clear();
    }
}
