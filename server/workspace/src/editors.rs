//! The seam between a workspace and the editors that hold its files open.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use stet_core::{Edit, Replacement};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Buffer {
    /// With every symlink resolved.
    pub path: PathBuf,
    /// As the editor holds it, after `bom`.
    pub text: String,
    /// Empty, unless the editor counts a byte order mark as text.
    pub bom: String,
    pub unsaved: bool,
    /// What to call its editor in a message.
    pub editor: String,
    /// Which editor has it, and what that one calls it.
    pub session: String,
    pub document: String,
    pub in_review_mode: bool,
    /// The editor is not answering, and last said that this buffer had no changes. It can be read, and not edited.
    pub unconfirmed: bool,
}

#[derive(Debug, Clone)]
pub struct BufferEdit {
    pub buffer: Buffer,
    /// On `buffer.text`.
    pub edit: Edit,
}

impl BufferEdit {
    /// The same edit, on the text with its byte order mark put back.
    pub fn as_held(&self) -> Self {
        let Buffer { bom, text, .. } = &self.buffer;
        let shifted =
            self.edit.replacements().iter().map(|each| {
                Replacement::new(each.range.start + bom.len()..each.range.end + bom.len(), each.text.as_str())
            });
        let buffer = Buffer { text: [bom.as_str(), text].concat(), bom: String::new(), ..self.buffer.clone() };
        // A shift cannot make replacements overlap.
        Self { buffer, edit: Edit::new(shifted.collect()).unwrap_or_default() }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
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
