//! The vi engine: a text, a state and a script in, the one edit type out. Nothing here does I/O.

mod changes;
mod command;
mod engine;
mod ex;
mod fault;
mod hints;
mod keys;
mod lenient;
mod limits;
mod matches;
mod normal;
mod pattern;
mod registers;
mod script;
mod search;
mod state;
mod symbols;
mod text;

use stet_core::{Edit, Source};

pub use state::State;

pub struct Request<'a> {
    pub source: &'a Source,
    pub state: State,
    pub script: &'a str,
    /// Whether the caller named the text by its blob. Without that, line numbers above 1 are refused.
    pub numbers_allowed: bool,
    /// Gives the clean text for `:r NAME`, or why not. The name `-` is standard input.
    pub read: &'a dyn Fn(&str) -> Result<String, String>,
}

#[derive(Debug)]
pub struct Run {
    /// On the request's source, as tight as the actions were.
    pub edit: Edit,
    /// On the edited text.
    pub state: State,
    /// Lines of the request's source that the script named by number, for the unseen-lines guard.
    pub numbered_lines: Vec<usize>,
    /// Lenient readings that were taken, and what `:p` printed, a line each.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// The line of the vi script, from 1.
    pub script_line: usize,
    /// Names the action, the cursor, the near misses and a hint.
    pub message: String,
    /// Lines of the request's source worth showing: the cursor's and the near misses.
    pub lines: Vec<usize>,
    /// A pattern had no match.
    pub found_nothing: bool,
}

pub fn run(request: Request<'_>) -> Result<Run, Failure> {
    engine::Engine::new(request).run()
}
