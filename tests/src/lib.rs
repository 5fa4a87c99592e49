//! What the end-to-end tests and the benchmarks share.

mod project;

pub use project::{Project, Run, binary, repository};
