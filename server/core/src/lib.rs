//! The pure heart of stet: texts, edits, scripts, symbols and the merge. Nothing here does I/O.

pub mod diff;
pub mod edit;
pub mod encoding;
pub mod endings;
pub mod merge;
pub mod syntax;
pub mod text;

pub use edit::{Edit, Hunk, Replacement};
pub use stet_grammars::{Language, detect as detect_language};
pub use syntax::{Source, Symbol};
pub use text::{Lines, Text};
