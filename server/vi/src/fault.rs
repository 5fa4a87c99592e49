//! Why an action failed.

use std::borrow::Cow;

use stet_core::words;

pub type Outcome<T = ()> = Result<T, Fault>;

#[derive(Debug, Clone)]
pub struct Fault {
    pub kind: Kind,
    pub reason: String,
    pub hint: Option<String>,
    /// Lines of the buffer that nearly matched.
    pub near: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A motion or object had nowhere to go. It ends a repeated macro, or one line's `:normal`.
    Stuck,
    /// A pattern had no match. It ends a repeated macro.
    NotFound,
    /// Nothing can go on after it.
    Refused,
}

impl Fault {
    pub fn new(kind: Kind, reason: impl Into<String>) -> Self {
        Self { kind, reason: reason.into(), hint: None, near: Vec::new() }
    }

    pub fn stuck(reason: impl Into<String>) -> Self {
        Self::new(Kind::Stuck, reason)
    }

    pub fn refused(reason: impl Into<String>) -> Self {
        Self::new(Kind::Refused, reason)
    }

    pub fn no_shell() -> Self {
        Self::refused("nothing runs a shell").hint("pipe the command's output to stet, and use `:r -`")
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }
}

const QUOTED_CHARACTERS: usize = 100;

pub fn brief(text: &str) -> Cow<'_, str> {
    words::glimpse(text, QUOTED_CHARACTERS)
}
