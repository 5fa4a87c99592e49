//! The log of a root's edits: a line of JSON each, which `log`, `undo` and `gain` read.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use stet_core::merge::KeptLines;

use crate::Workspace;
use crate::error::{Context, Result};
use crate::live::View;
use crate::store::{self, Store, Subfolder};

/// Past this size a log loses its older half.
const LOG_BYTES: u64 = 8 << 20;
/// A merge looks this far back in the log, which is some hundreds of edits.
const RECENT_BYTES: u64 = 128 << 10;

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
    /// The size of the same change as old and new text, with a line of context on each side.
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

impl Workspace {
    /// This root's edits, oldest first. Damaged lines are passed over.
    pub fn log(&self) -> Result<Vec<Record>> {
        Ok(self.records())
    }

    pub fn refusals(&self) -> Vec<RefusalRecord> {
        self.entries(&self.store.file(Subfolder::History, self.root(), ".refusals"))
    }

    pub(crate) fn records(&self) -> Vec<Record> {
        let mut records: Vec<Record> = self.entries(&self.log_file());
        records.sort_by_key(|record| record.id);
        records
    }

    /// The lines of `base` that the logged edits since have kept, and the text that those gave, if it is not `live`.
    pub(crate) fn edits_since(&self, base: &View, live: &View) -> Option<(KeptLines, Option<View>)> {
        let tails: Vec<_> =
            self.store.everywhere(&self.log_file()).filter_map(|log| tail(&log, RECENT_BYTES)).collect();
        let mut records: Vec<Record> = tails.iter().flat_map(|(bytes, _)| parse_lines(bytes)).collect();
        records.sort_by_key(|record| record.id);
        let path = self.root.name(&base.location.path);
        let files: Vec<_> = records.iter().flat_map(|record| &record.files).filter(|file| file.path == path).collect();
        let is = |blob: &Option<String>, view: &View| {
            blob.as_ref().is_some_and(|blob| view.document.blob().starts_with(blob))
        };
        let mut edits = files[files.iter().rposition(|file| is(&file.before, base))?..].iter();
        let mut last = edits.next()?;
        let mut kept = last.kept.clone()?;
        for next in edits {
            let Some(more) = next.kept.as_ref().filter(|_| next.before == last.after) else { break };
            (kept, last) = (kept.then(more), next);
        }
        let until =
            if is(&last.after, live) { None } else { Some(self.stored(&base.location, last.after.as_ref()?).ok()?.0) };
        Some((kept, until))
    }

    /// A sandboxed process has its own part of the log, and all parts share one count.
    fn entries<T: for<'a> Deserialize<'a>>(&self, log: &Path) -> Vec<T> {
        let parts: Vec<_> = self.store.everywhere(log).filter_map(|part| fs::read(part).ok()).collect();
        parts.iter().flat_map(|bytes| parse_lines(bytes)).collect()
    }

    pub(crate) fn last_id(&self) -> u64 {
        self.store.everywhere(&self.log_file()).map(|log| last_id(&log)).max().unwrap_or(0)
    }

    pub(crate) fn log_file(&self) -> PathBuf {
        self.store.file(Subfolder::History, self.root(), ".edits")
    }

    /// Only `gain` reads these, so a failure to write one is no failure.
    pub(crate) fn record_refusal(&self, script_bytes: usize) {
        let log = self.store.file(Subfolder::History, self.root(), ".refusals");
        let _ = append(&self.store, &log, &RefusalRecord { time: now(), script_bytes });
    }
}

/// The ids of the edits that stand undone.
pub fn undone(records: &[Record]) -> HashSet<u64> {
    records.iter().rev().fold(HashSet::new(), |mut undone, record| {
        if !undone.contains(&record.id) {
            undone.extend(record.undoes.iter().chain(&record.also_undoes));
        }
        undone
    })
}

/// The snapshots that the edits of a log need.
pub(crate) fn blobs_in(log: &Path) -> Vec<String> {
    let bytes = fs::read(log).unwrap_or_default();
    parse_lines::<Record>(&bytes)
        .flat_map(|record| record.files)
        .flat_map(|file| [file.before, file.after])
        .flatten()
        .collect()
}

pub(crate) fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_secs())
}

/// Reads no more of the log than its last whole record.
fn last_id(log: &Path) -> u64 {
    #[derive(Deserialize)]
    struct Numbered {
        id: u64,
    }
    let last_within = |window: u64| -> Option<Result<u64, u64>> {
        let (tail, start) = tail(log, window)?;
        Some(parse_lines::<Numbered>(&tail).next_back().map(|last| last.id).ok_or(start))
    };
    let mut window = 4096;
    loop {
        match last_within(window) {
            Some(Ok(id)) => return id,
            None | Some(Err(0)) => return 0,
            Some(Err(_)) => window *= 16,
        }
    }
}

/// The last bytes of a log, and where they start.
fn tail(log: &Path, length: u64) -> Option<(Vec<u8>, u64)> {
    let mut file = File::open(log).ok()?;
    let start = file.metadata().ok()?.len().saturating_sub(length);
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start)).and_then(|_| file.read_to_end(&mut bytes)).ok()?;
    Some((bytes, start))
}

pub(crate) fn append(store: &Store, log: &Path, entry: &impl Serialize) -> Result<()> {
    // The newline comes first, so that a torn write cannot spoil the next entry.
    let line = format!("\n{}", serde_json::to_string(entry).cannot("write", log)?);
    let size = store::append(log, line.as_bytes()).and_then(|file| file.metadata()).cannot("write", log)?.len();
    let limit = LOG_BYTES.min(Store::limit() / 8);
    if size > limit + line.len() as u64 {
        let bytes = fs::read(log).cannot("read", log)?;
        let middle = bytes.len().saturating_sub(limit as usize / 2);
        store.put(log, &bytes[memchr::memrchr(b'\n', &bytes[..middle]).unwrap_or(0)..])?;
    }
    Ok(())
}

fn parse_lines<T: for<'a> Deserialize<'a>>(bytes: &[u8]) -> impl DoubleEndedIterator<Item = T> {
    bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok())
}
