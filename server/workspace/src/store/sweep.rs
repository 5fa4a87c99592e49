//! Dropping copies: those unused for a week, and those longest unused when the store is full.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::{Store, Subfolder, append, write_whole};
use crate::record::{Record, parse_lines};

/// Its time is that of the last search for expired files.
pub const MARKER: &str = "swept";
const DAY: Duration = Duration::from_hours(24);
const WEEK: Duration = Duration::from_hours(7 * 24);
const DEFAULT_LIMIT_MIB: u64 = 1024;
/// What a file costs on disk at the least, and the unit that writes are counted in.
const BLOCK: u64 = 4096;

impl Store {
    /// In bytes. `STET_STORE_MIB` changes it.
    pub fn limit() -> u64 {
        let chosen = std::env::var("STET_STORE_MIB").ok().and_then(|mib| mib.parse::<u64>().ok());
        chosen.unwrap_or(DEFAULT_LIMIT_MIB).max(1).saturating_mul(1 << 20)
    }

    /// The bytes that it holds now.
    pub fn size(&self) -> u64 {
        self.contents().iter().map(|(_, size, _)| size).sum()
    }

    /// Sweeps once for each eighth of the limit that is written. The tally is a file's length, so processes share it.
    pub(crate) fn count_written(&self, bytes: usize) {
        let blocks = vec![b'.'; bytes / BLOCK as usize + 1];
        let Ok(tally) = append(&self.own.join("written"), &blocks) else { return };
        if tally.metadata().is_ok_and(|tally| tally.len() * BLOCK > Self::limit() / 8) {
            let _ = fs::remove_file(self.own.join("written"));
            self.sweep();
        }
    }

    /// Once a day, removes what has gone a week unused, unless it is the log or `undo` needs it.
    pub(crate) fn expire(&self) {
        let marker = self.own.join(MARKER);
        if age(&marker).is_some_and(|age| age < DAY) || write_whole(&marker, b"").is_err() {
            return;
        }
        let subfolders = Subfolder::EXPIRING.into_iter().filter(|&subfolder| subfolder != Subfolder::History);
        let mut unused: Vec<_> = subfolders.flat_map(|subfolder| self.listing(subfolder)).collect();
        unused.retain(|file| age(file).is_some_and(|age| age > WEEK));
        if unused.is_empty() {
            return;
        }
        let logged: HashSet<String> = self.listing(Subfolder::History).iter().flat_map(|log| blobs_in(log)).collect();
        for file in unused {
            let blob = file.file_name().and_then(|name| name.to_str()?.split_once('-'));
            if !blob.is_some_and(|(_, blob)| logged.contains(blob)) {
                let _ = fs::remove_file(file);
            }
        }
    }

    fn sweep(&self) {
        let mut contents = self.contents();
        contents.sort_unstable_by(|a, b| b.cmp(a));
        let mut total = 0;
        for (_, size, path) in contents {
            // The newest file stays even if it alone is too large: its blob is about to be shown.
            if total > 0 && total + size > Self::limit() / 8 * 7 {
                let _ = fs::remove_file(path);
            }
            total += size;
        }
    }

    fn contents(&self) -> Vec<(SystemTime, u64, PathBuf)> {
        let files = Subfolder::EXPIRING.into_iter().flat_map(|subfolder| self.listing(subfolder));
        let describe = |file: PathBuf| {
            let metadata = file.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len().next_multiple_of(BLOCK), file))
        };
        files.filter(|file| file.starts_with(&self.own)).filter_map(describe).collect()
    }
}

/// `None` for a file that is missing, or dated in the future.
fn age(file: &Path) -> Option<Duration> {
    file.metadata().ok()?.modified().ok()?.elapsed().ok()
}

/// The snapshots that the edits of a log need.
fn blobs_in(log: &Path) -> Vec<String> {
    let bytes = fs::read(log).unwrap_or_default();
    parse_lines::<Record>(&bytes)
        .flat_map(|record| record.files)
        .flat_map(|file| [file.before, file.after])
        .flatten()
        .collect()
}
