//! Finds a symbol's uses from syntax alone, and says which ones it can't tell. `docs/rename.md` gives the rules.
//!
//! ```text
//! tree + scopes.scm → index → resolver, types → family → survey → rename
//! ```

mod family;
mod importers;
mod index;
mod indexer;
mod keys;
mod modules;
mod outline;
mod overrides;
mod project;
mod receiver;
mod rename;
mod resolver;
mod site;
mod survey;
mod target;
#[cfg(test)]
mod tests;
mod types;
mod value;
pub mod within;

pub use importers::{importers, module_name};
pub use project::{FileId, Files, Project, words};
pub use receiver::{KEYS, receiver};
pub use rename::Clash;
pub use site::{Site, Verdict};
pub use survey::{IMPOSED, Survey};
pub use target::{Target, Wanted};

/// Whether `word` can be an identifier in some language.
pub fn is_name(word: &str) -> bool {
    let word = word.strip_prefix("r#").unwrap_or(word).trim_end_matches(['?', '!']);
    !word.is_empty()
        && !word.starts_with(|first: char| first.is_ascii_digit())
        && word.chars().all(|each| crate::words::is_word(each) || each == '$')
}
