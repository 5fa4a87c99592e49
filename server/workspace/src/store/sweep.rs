//! Keeping the store within its size, by dropping what has gone longest unused.

use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use super::{Store, Subfolder, append};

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
        let Ok(tally) = append(&self.folder.join("written"), &blocks) else { return };
        if tally.metadata().is_ok_and(|tally| tally.len() * BLOCK > Self::limit() / 8) {
            let _ = fs::remove_file(self.folder.join("written"));
            self.sweep();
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
        let entries = Subfolder::ALL
            .iter()
            .filter_map(|subfolder| fs::read_dir(self.folder.join(subfolder.name())).ok())
            .flatten();
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len().next_multiple_of(BLOCK), entry.path()))
        };
        entries.flatten().filter(is_ours).filter_map(describe).collect()
    }
}

/// `STET_HOME` may name a folder that had other things in it.
fn is_ours(entry: &fs::DirEntry) -> bool {
    let name = entry.file_name();
    let name = name.as_encoded_bytes();
    name.starts_with(b".tmp") || name.get(..16).is_some_and(|key| key.iter().all(u8::is_ascii_hexdigit))
}
