//! What becomes of one change: it lands, or it conflicts for a reason.

use std::ops::Range;

use crate::edit::Replacement;

/// A way to merge where whole lines conflict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Layout,
    Moved,
    Words,
    Lists,
}

/// Bytes of the live text, and what to put in their place.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Landing {
    pub bytes: Range<usize>,
    pub text: String,
    /// The runs of our tokens that `text` holds.
    pub tokens: Vec<Range<usize>>,
    pub step: Option<Step>,
    /// The index of its change.
    pub change: usize,
}

impl Landing {
    pub fn new(bytes: Range<usize>, text: String, tokens: Range<usize>) -> Self {
        Self { bytes, text, tokens: vec![tokens], ..Self::default() }
    }

    pub fn replacement(&self) -> Replacement {
        Replacement::new(self.bytes.clone(), self.text.as_str())
    }

    pub fn by(self, step: Option<Step>) -> Self {
        Self { step, ..self }
    }
}

/// Why a change cannot land.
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
}
