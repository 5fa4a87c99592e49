//! What becomes of one hunk: it is spliced into the live text, or it conflicts for a reason.

use std::ops::Range;

use super::hunks::Hunk;
use crate::edit::{Edit, Replacement};

/// A way to merge where whole lines conflict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Layout,
    Moved,
    Words,
    Lists,
}

/// A hunk, or a part of one, with its place in the live text.
#[derive(Debug, Clone)]
pub struct Splice {
    pub hunk: Hunk,
    /// The live tokens that stand for its old ones, or the point where its new ones go.
    pub place: Range<usize>,
    /// The live node whose margin shows that of its lines.
    pub beside: usize,
    pub step: Option<Step>,
}

/// A replacement in the live text, and the hunks that it makes.
pub struct Printed {
    pub replacement: Replacement,
    pub made: Vec<(Hunk, Option<Step>)>,
}

impl Printed {
    pub fn edit(all: &[Self]) -> Edit {
        Edit::from_sorted(all.iter().map(|each| each.replacement.clone()).collect())
    }
}

/// Each hunk that cannot land, and why.
pub type Faults = Vec<(Hunk, Reason)>;

/// Why a hunk cannot land.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Reason {
    #[error("changed since")]
    Changed,
    /// Our tokens would read differently in the live layout.
    #[error("changed since")]
    Misread,
    #[error("added to since")]
    Grown,
    #[error("deleted since")]
    Deleted,
    #[error("moved and changed since")]
    Moved,
    #[error("among look-alike lines that changed since")]
    LookAlike,
    #[error("where rival lines were added since")]
    Rival,
    #[error("changed since, so that a line would follow a `return` or the like and never run")]
    Unreachable,
    #[error("where `{0}` was defined differently since")]
    Defined(String),
    #[error("changed since, so that `{0}` would be used but no longer defined")]
    Undefined(String),
}
