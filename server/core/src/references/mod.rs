//! Finds a symbol's uses from syntax alone, and says which ones it can't tell. `docs/rename.md` gives the rules.
//!
//! | Step | Modules | Answers |
//! |---|---|---|
//! | 1 | `project`, `indexer`, `index` | What does each file define and use? |
//! | 2 | `resolver`, with `modules`, `types` and `inheritance` | What does this name refer to? |
//! | 3 | `target`, `family`, `shape` | Which definitions are the symbol? |
//! | 4 | `survey`, with `judge`, or `outline` where there are no scopes | Whose is each occurrence? |
//! | 5 | `foreign` | May code from outside the project use it too? |
//! | 6 | `rename`, or `within` for one file | What are the edits, and does the new name clash? |

mod aliases;
mod family;
mod foreign;
mod importers;
mod index;
mod indexer;
mod inheritance;
mod judge;
mod modules;
mod names;
mod outline;
mod paths;
mod project;
mod receiver;
mod rename;
mod resolver;
mod shape;
mod site;
mod survey;
mod target;
#[cfg(test)]
mod tests;
mod types;
mod untyped;
mod value;
pub mod within;

pub use foreign::{Exposure, IMPOSED, Through};
pub use importers::importers;
pub use names::{is_name, words};
pub use paths::module_name;
pub use project::{FileId, Files, Project};
pub use receiver::{KEYS, receiver};
pub use rename::Clash;
pub use site::{Site, Verdict};
pub use survey::Survey;
pub use target::{Target, Wanted};
