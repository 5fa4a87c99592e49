//! Syncing files and folders, so that a commit holds through a loss of power.

use std::fs::File;
use std::io;
use std::path::Path;

/// On macOS `sync_all` asks the drive to flush too, which a network share does not support.
pub fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        #[cfg(unix)]
        Err(error) if is_unsupported(&error) => Ok(rustix::fs::fsync(file)?),
        synced => synced,
    }
}

/// Makes the names in a folder last. Not every system can, and a folder may be writable but not readable.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    match File::open(folder).ok().filter(|_| cfg!(unix)).map(|folder| sync(&folder)) {
        Some(Err(error)) if !is_unsupported(&error) => Err(error),
        _ => Ok(()),
    }
}

#[cfg(unix)]
fn is_unsupported(error: &io::Error) -> bool {
    use rustix::io::Errno;
    Errno::from_io_error(error)
        .is_some_and(|errno| [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::NOTTY].contains(&errno))
}

#[cfg(not(unix))]
fn is_unsupported(_: &io::Error) -> bool {
    true
}
