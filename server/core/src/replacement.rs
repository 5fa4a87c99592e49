//! One change of a text, in bytes and in lines. Diffs give these, and an edit is made of them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::text::Lines;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replacement {
    pub range: Range<usize>,
    pub text: String,
}

/// Whole lines that a change took away and put in their place. Numbered from 1; the ends are excluded.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hunk {
    pub before: Range<usize>,
    pub after: Range<usize>,
}

impl Replacement {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }
}

impl Hunk {
    pub fn removed(&self) -> Option<Lines> {
        (!self.before.is_empty()).then(|| Lines { first: self.before.start, last: self.before.end - 1 })
    }

    pub fn added(&self) -> Option<Lines> {
        (!self.after.is_empty()).then(|| Lines { first: self.after.start, last: self.after.end - 1 })
    }
}
