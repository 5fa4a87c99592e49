//! A lock on the folder of the file being replaced. Writers with different roots or stores share nothing else.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// stet holds it for a check and a rename. Whatever holds it for longer is another program, which is not waited for.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct FolderLock {
    /// One at a time, so that no two writers wait for each other.
    held: Option<(PathBuf, Option<File>)>,
    has_given_up: bool,
}

impl FolderLock {
    pub fn cover(&mut self, file: &Path) {
        let folder = file.parent().unwrap_or(file);
        if self.held.as_ref().is_some_and(|(held, _)| held == folder) {
            return;
        }
        self.held = None;
        let (handle, start) = (File::open(folder).ok(), Instant::now());
        while handle.as_ref().is_some_and(|handle| matches!(handle.try_lock(), Err(TryLockError::WouldBlock))) {
            self.has_given_up |= start.elapsed() > PATIENCE;
            if self.has_given_up {
                break;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        self.held = Some((folder.to_owned(), handle));
    }
}
