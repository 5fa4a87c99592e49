//! What the end-to-end tests and the benchmarks share.

pub mod corpus;
pub mod lsp;
mod machine;
pub mod manual;
pub mod mcp;
mod project;
pub mod report;
pub mod script;

pub use machine::Machine;
pub use project::{Project, Run, binary, repository};
