//! A Jupyter notebook as text: the source of its cells, each under a marker line.
//!
//! The JSON is never rebuilt from values. An edit of the text becomes a few splices, so every other byte stays.

mod json;
mod markers;
mod merge;
mod pairing;
mod parts;
mod read;
mod spelling;
#[cfg(test)]
mod tests;
mod versions;
mod write;

use std::path::Path;

pub use markers::BadMarker;
pub use read::{NotANotebook, Notebook};
pub(crate) use {
    markers::check as check_markers, markers::is_marker, merge::merge, parts::divide, versions::Saved, write::created,
};

pub fn is_notebook(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ipynb"))
}
