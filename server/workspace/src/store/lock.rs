//! The write lock of a root. The system frees it when a process dies.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::{Store, Subfolder, in_folder, private};
use crate::call::{Control, Progress};
use crate::error::{Context, Error, Result};

/// How soon a cancelled call stops waiting.
const CHECK_PERIOD: Duration = Duration::from_millis(50);

pub(crate) struct WriteLock {
    _files: Vec<File>,
    /// Another writer had it first, so files may have changed.
    pub was_contended: bool,
}

impl Store {
    /// Waits for the writers ahead, those on the other side of a sandbox too.
    pub(crate) fn lock(&self, root: &Path, control: &Control) -> Result<WriteLock> {
        let own = self.file(Subfolder::Locks, root, "");
        let mut paths: Vec<_> = self.everywhere(&own).collect();
        // One order for all, so that no two wait for each other.
        paths.sort_unstable();
        let (mut files, mut was_contended) = (Vec::new(), false);
        for path in paths {
            let file = match path == own && self.unwritable.is_none() {
                true => in_folder(&path, || private().create(true).open(&path)).cannot("open", &path)?,
                false => match open_regular(&path) {
                    Some(file) => file,
                    None => continue,
                },
            };
            files.push(match file.try_lock() {
                Ok(()) => file,
                Err(TryLockError::WouldBlock) => {
                    was_contended = true;
                    wait_for(file, &path, control)?
                }
                Err(TryLockError::Error(_)) if path != own => continue,
                Err(error) => return Err(error).cannot("lock", &path),
            });
        }
        Ok(WriteLock { _files: files, was_contended })
    }
}

fn open_regular(path: &Path) -> Option<File> {
    path.is_file().then(|| File::open(path).ok())?
}

/// A blocked lock cannot be interrupted, so a thread does the waiting. If the call has gone by then, it lets go at once.
fn wait_for(file: File, path: &Path, control: &Control) -> Result<File> {
    let (sender, locked) = mpsc::channel();
    std::thread::Builder::new().spawn(move || drop(sender.send(file.lock().map(|()| file)))).cannot("lock", path)?;
    loop {
        match locked.recv_timeout(CHECK_PERIOD) {
            Ok(file) => {
                control.report(Progress::Resumed);
                return file.cannot("lock", path);
            }
            Err(RecvTimeoutError::Timeout) => control.check().map(|()| control.report(Progress::WaitingForLock))?,
            Err(RecvTimeoutError::Disconnected) => return Err(Error::system("the wait for the write lock failed")),
        }
    }
}
