//! What one script wants of one file, before it is merged.

use std::sync::Arc;

use stet_core::draft::Compiled;
use stet_core::{Document, Lines};

use super::Fault;
use super::renames::Rename;
use super::vi::ViRun;
use crate::error::Error;
use crate::live::View;
use crate::paths::Location;

/// Everything that one script wants of one file.
pub struct Intent {
    pub location: Location,
    /// The script line of its section.
    pub line: usize,
    pub op: FileOp,
    /// An edit for each snapshot of the file that the script names.
    pub parts: Vec<Part>,
    /// The bytes to give the file if it still is its first snapshot. If not, a notebook still gets its cells back from it.
    pub exactly: Option<Arc<Document>>,
    /// The permissions to give it, where another file's text takes its place.
    pub mode: Option<u32>,
    /// The syntax guard has nothing sound to judge.
    pub unguarded: bool,
    pub renames: Vec<Rename>,
    pub matches: Option<usize>,
    pub vi: Option<ViRun>,
    /// For the receipt: what the person said in review.
    pub notes: Vec<String>,
}

pub enum FileOp {
    Edit,
    Create { document: Arc<Document>, mode: Option<u32> },
    Delete,
    Move(Location),
}

pub struct Part {
    pub base: View,
    pub seen: Vec<Lines>,
    pub compiled: Compiled,
}

impl Intent {
    pub fn new(location: Location, line: usize) -> Self {
        Self {
            location,
            line,
            op: FileOp::Edit,
            parts: Vec::new(),
            exactly: None,
            mode: None,
            unguarded: false,
            renames: Vec::new(),
            matches: None,
            vi: None,
            notes: Vec::new(),
        }
    }

    pub(super) fn destination(&self) -> Option<&Location> {
        match &self.op {
            FileOp::Create { .. } => Some(&self.location),
            FileOp::Move(to) => Some(to),
            FileOp::Edit | FileOp::Delete => None,
        }
    }

    pub(super) fn fault(&self, why: impl std::fmt::Display) -> Vec<Fault> {
        vec![Fault::new(self.line, Error::about(&self.location.name, why))]
    }
}
