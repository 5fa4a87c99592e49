//! What an edit comes to: a receipt, or a refusal with its faults.

use stet_core::Lines;
use stet_core::place::Problem;

use super::{Change, Remains};
use crate::live::View;

#[derive(Debug)]
pub enum Outcome {
    Applied(Receipt),
    Preview(Receipt),
    Refused(Refusal),
}

#[derive(Debug, Default)]
pub struct Receipt {
    /// What `undo` calls this edit; `None` if nothing was written.
    pub id: Option<u64>,
    pub undoes: Option<u64>,
    /// How many later edits it took back with that one.
    pub also_undoes: usize,
    pub changes: Vec<Change>,
    /// About no one file.
    pub notes: Vec<String>,
    /// What the caller may still have to mend.
    pub remains: Vec<Remains>,
    /// The size of what the caller sent.
    pub script_bytes: usize,
}

#[derive(Debug)]
pub struct Refusal {
    /// In the script's order.
    pub faults: Vec<Fault>,
    /// What `@@@ retry` calls this script.
    pub retry: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Fault {
    /// The script line of the directive or section; 0 for the script as a whole.
    pub line: usize,
    /// The start of that line.
    pub directive: String,
    pub message: String,
    /// The lines that would help to mend it.
    pub show: Option<(View, Vec<Lines>)>,
    /// Whether the directive may be right as it is, and what its retry then needs.
    pub overridable: Option<Override>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Override {
    /// The refusal shows the unseen lines, so the same script will pass.
    Resend,
    Force,
}

impl Fault {
    pub(crate) fn new(line: usize, message: impl ToString) -> Self {
        Self { line, message: message.to_string(), ..Self::default() }
    }

    pub(crate) fn in_view(line: usize, view: &View, problem: Problem) -> Self {
        let show = (!problem.show.is_empty()).then(|| (view.clone(), problem.show));
        Self { show, ..Self::new(line, view.document.encoding().display(&problem.message)) }
    }
}

impl Outcome {
    pub(crate) fn refused(mut faults: Vec<Fault>) -> Self {
        faults.sort_by_key(|fault| fault.line);
        Self::Refused(Refusal { faults, retry: None })
    }
}
