//! The pure heart of stet: texts, edits, scripts, symbols and the merge. Nothing here does I/O.

pub mod diff;
pub mod document;
pub mod draft;
pub mod edit;
pub mod encoding;
pub mod endings;
pub mod fold;
pub mod guess;
pub mod indent;
pub mod jsonc;
pub mod limits;
pub mod merge;
pub mod moves;
pub mod notebook;
pub mod place;
pub mod references;
mod replacement;
pub mod resolve;
pub mod script;
pub mod syntax;
pub mod text;
pub mod words;

pub use document::Document;
pub use edit::{Edit, Hunk, Replacement};
pub use stet_grammars::{Language, detect as detect_language};
pub use syntax::{Source, Symbol, lookup};
pub use text::{Lines, Text};
