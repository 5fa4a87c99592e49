//! The lines of a root's log.

use serde::{Deserialize, Serialize};
use stet_core::merge::KeptLines;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// Counts up from 1 in each root.
    pub id: u64,
    /// Seconds since 1970.
    pub time: u64,
    /// The edit that this one took back.
    pub undoes: Option<u64>,
    /// The later ones that it took back with that.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also_undoes: Vec<u64>,
    /// The id of its author. Format 1 did not record that.
    pub caller: Option<String>,
    pub merged: bool,
    /// The size of what the caller sent.
    pub script_bytes: usize,
    /// The size of the same change as old/new replacements.
    pub replacement_bytes: usize,
    /// How many separate runs of lines changed.
    pub hunks: usize,
    pub files: Vec<FileRecord>,
    /// The folders that it made, outermost first, from the root.
    pub folders: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct FileRecord {
    /// From the root.
    pub path: String,
    pub moved_to: Option<String>,
    /// Short blob ids. A created file has none before, and a deleted one none after.
    pub before: Option<String>,
    pub after: Option<String>,
    /// The permissions of a deleted file.
    pub mode: Option<u32>,
    pub added: usize,
    pub removed: usize,
    /// The lines that the edit left in place, unless there are too many runs of them to log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kept: Option<KeptLines>,
}

/// A script that was refused.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RefusalRecord {
    pub time: u64,
    pub script_bytes: usize,
}

pub(crate) fn parse_lines<T: for<'a> Deserialize<'a>>(bytes: &[u8]) -> impl DoubleEndedIterator<Item = T> {
    bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok())
}
