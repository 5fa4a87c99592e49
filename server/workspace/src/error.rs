//! How an operation fails: a kind for programs, a message, and a hint on how to go on.

use std::fmt::{self, Display};

use serde::Serialize;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    pub hint: Option<String>,
}

/// All but `Usage` and `System` are refusals: the request cannot be met as it stands, and nothing changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ErrorKind {
    /// A refusal of no narrower kind.
    Refused,
    NotFound,
    /// The caller may not reach that path.
    Denied,
    /// The store no longer has the snapshot or the script.
    Expired,
    /// An editor cannot be reached, or declined.
    Editor,
    Cancelled,
    /// stet was called wrongly.
    Usage,
    /// The machine failed.
    System,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string(), hint: None }
    }

    pub fn refused(message: impl Display) -> Self {
        Self::new(ErrorKind::Refused, message)
    }

    pub fn system(message: impl Display) -> Self {
        Self::new(ErrorKind::System, message)
    }

    pub(crate) fn editor(message: impl Display) -> Self {
        Self::new(ErrorKind::Editor, message)
    }

    /// A refusal that concerns one file.
    pub(crate) fn about(name: &str, why: impl Display) -> Self {
        Self::refused(format!("{name}: {why}"))
    }

    pub fn with_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    pub fn with_hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }

    pub fn is_refusal(&self) -> bool {
        !matches!(self.kind, ErrorKind::Usage | ErrorKind::System)
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(formatter, "; {hint}"))
    }
}

impl std::error::Error for Error {}

pub(crate) trait Context<T> {
    /// Turns a failure into a system error that says what could not be done to which file.
    fn cannot(self, verb: &str, path: &std::path::Path) -> Result<T>;
}

impl<T, E: Display> Context<T> for Result<T, E> {
    fn cannot(self, verb: &str, path: &std::path::Path) -> Result<T> {
        self.map_err(|error| Error::system(format!("cannot {verb} {}: {error}", path.display())))
    }
}
