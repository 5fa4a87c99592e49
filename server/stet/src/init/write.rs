//! Writing one file, with errors that name it.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use stet_workspace::metadata;

/// Replaces a file in one step, keeping its owner and mode. A new `private` one is for its owner alone, as agents
/// keep keys in theirs.
pub fn write(path: &Path, content: &str, private: bool) -> io::Result<()> {
    let attempt = || {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let exists = path.exists();
        let is_swapped = if exists { metadata::can_swap(path) } else { private };
        if !is_swapped {
            return fs::write(path, content);
        }
        let mut new = tempfile::NamedTempFile::new_in(folder)?;
        new.write_all(content.as_bytes())?;
        if exists {
            metadata::copy(path, new.as_file())?;
        }
        new.as_file().sync_all()?;
        new.persist(path)?;
        Ok(())
    };
    attempt().map_err(naming(path))
}

pub fn naming(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
