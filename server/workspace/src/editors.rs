//! The interface between a workspace and the editors that hold its files open.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use stet_core::{Edit, Lines, Replacement};

use crate::record::Record;

/// The argument of `read` that stands for the person's place.
pub const SELECTION: &str = "@selection";

/// Called about once a second during a long wait. False once nobody wants the answer.
pub type Heartbeat<'a> = &'a dyn Fn() -> bool;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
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
    /// The line that the person's next key goes to, from 1.
    #[serde(default)]
    pub cursor: Option<usize>,
    /// The person is in the middle of a command that an edit would upset.
    #[serde(default)]
    pub busy: bool,
    /// Why its text cannot be had. It may have unsaved changes, so its file is neither read nor edited.
    #[serde(default)]
    pub unreachable: Option<String>,
}

impl Buffer {
    pub fn unreachable(why: String, path: PathBuf) -> Self {
        Self { path, unsaved: true, unreachable: Some(why), ..Self::default() }
    }
}

#[derive(Debug, Clone)]
pub struct BufferEdit {
    pub buffer: Buffer,
    /// On `buffer.text`.
    pub edit: Edit,
    pub moves: Vec<MovedLines>,
}

/// Lines of a buffer that an edit puts elsewhere. They count from 1.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MovedLines {
    pub lines: Range<usize>,
    pub to: usize,
    /// Another file.
    pub path: Option<PathBuf>,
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
        Self { buffer, edit: Edit::new(shifted.collect()).unwrap_or_default(), moves: self.moves.clone() }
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

/// One file of an edit under review.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Proposal {
    pub path: PathBuf,
    pub name: String,
    /// Its clean text now.
    pub text: String,
    pub hunks: Vec<ProposedHunk>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ProposedHunk {
    /// Of whole lines.
    pub replacement: Replacement,
    pub kind: HunkKind,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum HunkKind {
    Lines,
    Create,
    Delete,
    /// To the file of this name. It replaces nothing.
    Move(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    Accepted,
    /// Accepted with these lines in place of the new ones.
    Amended(String),
    Rejected {
        reason: Option<String>,
    },
}

/// An edit that has landed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Edited {
    pub root: PathBuf,
    pub record: Record,
    /// What to call its caller in a message.
    pub author: String,
    /// The files whose part of it is only in a buffer.
    pub unsaved: Vec<PathBuf>,
}

/// Where the person is.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Selection {
    pub path: PathBuf,
    pub lines: Lines,
    /// Empty if there is only a cursor.
    pub text: String,
    /// When they were last at work in that editor, in milliseconds since 1970.
    pub time: u64,
}

impl Edited {
    /// Every file that it names, the new names of moved ones too.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let names = self.record.files.iter().flat_map(|file| [Some(&file.path), file.moved_to.as_ref()]).flatten();
        names.map(|name| self.root.join(name))
    }
}

/// An `Err` is a message that refuses the operation.
pub trait Editors: Send + Sync {
    /// The open documents at or under these paths, from every editor.
    fn buffers(&self, under: &[PathBuf]) -> Result<Vec<Buffer>, String>;

    /// The session of the editor that wants to review an edit of these files, some of which are in these buffers.
    fn reviewer(&self, paths: &[&Path], buffers: &[&Buffer]) -> Option<String>;

    /// Asks the person about each hunk of each file. The write lock is not held.
    fn review(&self, session: &str, files: &[Proposal], heartbeat: Heartbeat) -> Result<Vec<Vec<Verdict>>, String>;

    /// Applies all of these minimal edits, or none.
    fn apply(&self, edits: &[BufferEdit]) -> Result<Delivery, String>;

    /// Tells the editors that it concerns. Nothing depends on their answer.
    fn announce(&self, edited: &Edited);

    /// The person's place in each editor that has a file open under `root`.
    fn selections(&self, root: &Path) -> Result<Vec<Selection>, String>;
}
