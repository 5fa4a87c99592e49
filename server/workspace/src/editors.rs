//! The seam between a workspace and the editors that hold its files open.

use std::path::PathBuf;

use stet_core::Edit;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Buffer {
    /// With every symlink resolved.
    pub path: PathBuf,
    /// As the editor holds it.
    pub text: String,
    pub unsaved: bool,
    /// Which editor has it.
    pub editor: String,
    pub version: i32,
}

#[derive(Debug, Clone)]
pub struct BufferEdit {
    pub buffer: Buffer,
    /// On `buffer.text`.
    pub edit: Edit,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Delivery {
    /// `saved`: the buffers that had no unsaved changes were saved afterwards.
    Applied {
        saved: bool,
    },
    /// A buffer had moved on and nothing changed, so the caller merges again.
    Stale,
    Declined(String),
}

/// An `Err` is a message that refuses the operation.
pub trait Editors: Send + Sync {
    /// The open documents at or under these paths, from every editor.
    fn buffers(&self, under: &[PathBuf]) -> Result<Vec<Buffer>, String>;

    /// Asks the person about each whole-line replacement of each edit, or gives `None` if nobody reviews.
    /// The write lock is not held.
    fn review(&self, edits: &[BufferEdit]) -> Result<Option<Vec<Vec<bool>>>, String>;

    /// Applies all of these minimal edits, or none.
    fn apply(&self, edits: &[BufferEdit]) -> Result<Delivery, String>;
}
