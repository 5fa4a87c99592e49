//! What the end-to-end tests and the benchmarks share.

pub mod corpus;
pub mod lsp;
mod project;
pub mod report;

pub use project::{Project, Run, binary, repository};
