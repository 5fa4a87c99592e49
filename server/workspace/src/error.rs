//! The two ways an operation fails.

use std::fmt::Display;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The request cannot be met as it stands. Nothing changed.
    #[error("{0}")]
    Refused(String),
    /// The machine failed, or stet was called wrongly.
    #[error("{0}")]
    System(String),
}

impl Error {
    pub(crate) fn about(name: &str, why: impl Display) -> Self {
        Self::Refused(format!("{name}: {why}"))
    }
}

pub(crate) trait Context<T> {
    /// Turns a failure into a system error that says what could not be done to which file.
    fn cannot(self, verb: &str, path: &std::path::Path) -> Result<T>;
}

impl<T, E: Display> Context<T> for Result<T, E> {
    fn cannot(self, verb: &str, path: &std::path::Path) -> Result<T> {
        self.map_err(|error| Error::System(format!("cannot {verb} {}: {error}", path.display())))
    }
}
