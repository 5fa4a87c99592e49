//! The private per-user store: its place, its format version and its write lock.

mod snapshots;
mod sweep;

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use snapshots::SHORT_DIGITS;
use stet_core::document::blob_id;

use crate::error::{Context, Error, Result};

pub const FORMAT: u32 = 1;

#[derive(Debug, Clone)]
pub struct Store {
    folder: PathBuf,
}

/// The folders whose files expire.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Subfolder {
    Snapshots,
    History,
    Refused,
    Vi,
}

impl Subfolder {
    const ALL: [Self; 4] = [Self::Snapshots, Self::History, Self::Refused, Self::Vi];

    fn name(self) -> &'static str {
        match self {
            Self::Snapshots => "snapshots",
            Self::History => "history",
            Self::Refused => "refused",
            Self::Vi => "vi",
        }
    }
}

/// Held by the one process that may write users' files. The system frees it when a process dies.
pub(crate) struct WriteLock {
    _file: File,
}

impl Store {
    /// `STET_HOME`, or a folder in the user's state or local data folder.
    pub fn default_folder() -> Result<PathBuf> {
        let moved = std::env::var_os("STET_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
        let folder = moved.or_else(|| Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("stet")));
        let folder = folder.ok_or_else(|| Error::system("there is no home folder for the store; set STET_HOME"))?;
        std::path::absolute(&folder).cannot("find the store", &folder)
    }

    pub fn open(folder: PathBuf) -> Result<Self> {
        let store = Self { folder };
        let path = store.folder.join("format");
        match fs::read_to_string(&path).ok().and_then(|text| text.trim().parse::<u32>().ok()) {
            Some(FORMAT) => {}
            Some(newer) if newer > FORMAT => {
                let folder = store.folder.display();
                let why = format!(
                    "the store in {folder} has format {newer}, and this stet knows {FORMAT}; upgrade stet, or set STET_HOME"
                );
                return Err(Error::system(why));
            }
            _ => {
                let is_empty = fs::read_dir(&store.folder).is_ok_and(|mut entries| entries.next().is_none());
                if is_empty {
                    make_private(&store.folder).cannot("set up the store", &store.folder)?;
                }
                write_whole(&path, format!("{FORMAT}\n").as_bytes()).cannot("set up the store", &store.folder)?;
            }
        }
        Ok(store)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A file of the store that belongs to `owner`, a user's file or root.
    pub(crate) fn file(&self, subfolder: Subfolder, owner: &Path, suffix: &str) -> PathBuf {
        let key = &blob_id(owner.as_os_str().as_encoded_bytes())[..16];
        self.folder.join(subfolder.name()).join(format!("{key}{suffix}"))
    }

    /// Writes a file of the store whole, and counts it towards the next sweep.
    pub(crate) fn put(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        write_whole(path, bytes).cannot("write", path)?;
        self.count_written(bytes.len());
        Ok(())
    }

    /// Waits for the writers ahead.
    pub(crate) fn lock(&self) -> Result<WriteLock> {
        let path = self.folder.join("lock");
        let file = in_folder(&path, || private().create(true).open(&path)).cannot("open", &path)?;
        file.lock().cannot("lock", &path)?;
        Ok(WriteLock { _file: file })
    }
}

/// Options for writing a file that only this user can read.
pub(crate) fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}

/// Makes a folder, and those above it, that only this user can enter.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

fn make_private(folder: &Path) -> io::Result<()> {
    #[cfg(unix)]
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    fs::metadata(folder).map(drop)
}

/// Runs `create`, first making the folder of `path` if it is missing or something else has taken its name.
pub(crate) fn in_folder<T>(path: &Path, create: impl Fn() -> io::Result<T>) -> io::Result<T> {
    create().or_else(|error| {
        let folder = path.parent().unwrap_or(path);
        match error.kind() {
            io::ErrorKind::NotFound => {}
            io::ErrorKind::NotADirectory
                if Subfolder::ALL.iter().any(|subfolder| folder.ends_with(subfolder.name())) =>
            {
                fs::remove_file(folder)?
            }
            _ => return Err(error),
        }
        create_private_folder(folder)?;
        create()
    })
}

/// A private temporary file beside `path`, holding `parts`.
fn draft_of(path: &Path, parts: &[&[u8]]) -> io::Result<tempfile::NamedTempFile> {
    let mut file = in_folder(path, || tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path)))?;
    parts.iter().try_for_each(|part| file.write_all(part))?;
    Ok(file)
}

fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    draft_of(path, &[bytes])?.persist(path).map(drop).map_err(|failed| failed.error)
}

pub(crate) fn append(path: &Path, bytes: &[u8]) -> io::Result<File> {
    let mut file = in_folder(path, || private().create(true).append(true).open(path))?;
    file.write_all(bytes)?;
    Ok(file)
}
