//! The log of a root's edits: a line of JSON each, which `log`, `undo` and `gain` read.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use stet_core::merge::KeptLines;

use crate::Workspace;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::live::View;
pub use crate::record::{FileRecord, Record};
use crate::record::{RefusalRecord, parse_lines};
use crate::store::{self, SHORT_DIGITS, Store, Subfolder};

/// Past this size a log loses its older half.
const LOG_BYTES: u64 = 8 << 20;
/// A merge looks this far back in the log, which is some hundreds of edits.
const RECENT_BYTES: u64 = 128 << 10;
/// The edit that `undo` wants is nearly always within this much of the log's end.
const LATEST_BYTES: u64 = 8 << 10;

/// What the logged edits since a snapshot have done to it.
pub(crate) struct LaterEdits {
    pub kept: KeptLines,
    /// The text that they gave, if it is not the live one.
    pub until: Option<View>,
    /// The caller made them all, and nothing else has changed the file.
    pub are_own: bool,
}

impl Workspace {
    /// This root's edits, oldest first. Damaged lines are passed over.
    pub fn log(&self) -> Vec<Record> {
        let mut records: Vec<Record> = self.entries(&self.log_file());
        records.sort_by_key(|record| record.id);
        records
    }

    /// The last few of them. `None` if the log is in several parts, whose ends may leave a gap.
    pub(crate) fn end_of_log(&self) -> Option<Vec<Record>> {
        let [tail] = &self.tails(LATEST_BYTES)[..] else { return None };
        Some(parse_lines(tail).collect())
    }

    /// The last bytes of each part of the log.
    pub(crate) fn tails(&self, length: u64) -> Vec<Vec<u8>> {
        self.tails_of(&self.log_file(), length)
    }

    fn tails_of(&self, log: &Path, length: u64) -> Vec<Vec<u8>> {
        self.store.everywhere(log).filter_map(|part| Some(tail(&part, length)?.0)).collect()
    }

    pub fn refusals(&self) -> Vec<RefusalRecord> {
        self.entries(&self.store.file(Subfolder::History, self.root(), ".refusals"))
    }

    /// A logged file before and after its edit.
    pub fn sides(&self, file: &FileRecord) -> Result<[Option<View>; 2]> {
        let load = |name: &str, blob: &Option<String>| -> Result<Option<View>> {
            let location = self.root.locate_from(self.root(), name)?;
            blob.as_ref().map(|blob| Ok(self.stored(&location, blob)?.0)).transpose()
        };
        Ok([load(&file.path, &file.before)?, load(file.moved_to.as_ref().unwrap_or(&file.path), &file.after)?])
    }

    pub(crate) fn edits_since(&self, base: &View, live: &View) -> Option<LaterEdits> {
        let (tails, path) = (self.tails(RECENT_BYTES), self.root.name(&base.location.path));
        // Most stale edits follow someone else's change, and a search shows that far sooner than a parse.
        let start = format!("\"before\":\"{}", &base.document.blob()[..SHORT_DIGITS]);
        tails.iter().find_map(|tail| memchr::memmem::find(tail, start.as_bytes()))?;
        let is_own = |caller: &Option<String>| caller.as_ref() == Some(&self.call.caller.id);
        let is = |blob: &Option<String>, view: &View| {
            blob.as_ref().is_some_and(|blob| view.document.blob().starts_with(blob))
        };
        let of_this_file = |Record { files, caller, .. }| {
            files.into_iter().rev().filter(|file| file.path == path).map(move |file| (file, caller.clone()))
        };
        let (mut earlier, mut files) = (newest_first(&tails).flat_map(of_this_file), Vec::<(FileRecord, _)>::new());
        while !files.last().is_some_and(|(file, _)| is(&file.before, base)) {
            files.push(earlier.next()?);
        }
        let mut edits = files.iter().rev();
        let (first, caller) = edits.next()?;
        let (mut last, mut kept, mut are_own) = (first, first.kept.clone()?, is_own(caller));
        for (next, caller) in edits {
            let Some(more) = next.kept.as_ref().filter(|_| next.before == last.after) else { break };
            (kept, last, are_own) = (kept.then(more), next, are_own && is_own(caller));
        }
        let until =
            if is(&last.after, live) { None } else { Some(self.stored(&base.location, last.after.as_ref()?).ok()?.0) };
        Some(LaterEdits { kept, are_own: are_own && until.is_none(), until })
    }

    /// A sandboxed process has its own part of the log, and all parts share one count.
    fn entries<T: for<'a> Deserialize<'a>>(&self, log: &Path) -> Vec<T> {
        self.tails_of(log, u64::MAX).iter().flat_map(|bytes| parse_lines(bytes)).collect()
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

/// The edits in the parts of a log. Each is parsed only when it is reached.
pub(crate) fn newest_first(parts: &[Vec<u8>]) -> impl Iterator<Item = Record> {
    let mut parts = Vec::from_iter(parts.iter().map(|part| parse_lines::<Record>(part).rev().peekable()));
    std::iter::from_fn(move || {
        let ids = parts.iter_mut().filter_map(|part| Some((part.peek()?.id, part)));
        ids.max_by_key(|(id, _)| *id)?.1.next()
    })
}

pub fn find(records: &[Record], id: u64) -> Result<&Record> {
    let missing = || Error::new(ErrorKind::NotFound, format!("there is no edit {id} in this root's log"));
    records.iter().rfind(|record| record.id == id).ok_or_else(missing)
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
    let size = file.metadata().ok()?.len();
    let start = size.saturating_sub(length);
    let mut bytes = Vec::with_capacity((size - start) as usize);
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
