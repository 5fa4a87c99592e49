//! The private per-user store: its place, its format version and its files.

mod connection;
mod lock;
mod sandbox;
mod snapshots;
mod sweep;

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use connection::Connection;
pub(crate) use lock::WriteLock;
pub use snapshots::SHORT_DIGITS;
pub(crate) use snapshots::owner_of;
use stet_core::document::blob_id;

use crate::caller::Caller;
use crate::error::{Context, Error, Result};
use crate::metadata;

pub const FORMAT: u32 = 2;
const KEY_DIGITS: usize = 16;

#[derive(Debug, Clone)]
pub struct Store {
    usual: PathBuf,
    /// Where this process writes: the usual store, or a stand-in if a sandbox forbids that.
    own: PathBuf,
    /// The rest, which it only reads.
    others: Vec<PathBuf>,
    /// Where stand-ins may be.
    places: Arc<[PathBuf]>,
    /// Why no folder at all can be written, as in a read-only sandbox.
    unwritable: Option<Error>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subfolder {
    Snapshots,
    Known,
    History,
    Refused,
    Vi,
    Journals,
    Locks,
    Connections,
}

impl Subfolder {
    /// Those that count towards the store's size.
    const EXPIRING: [Self; 5] = [Self::Snapshots, Self::Known, Self::History, Self::Refused, Self::Vi];

    fn name(self) -> &'static str {
        match self {
            Self::Snapshots => "snapshots",
            Self::Known => "known",
            Self::History => "history",
            Self::Refused => "refused",
            Self::Vi => "vi",
            Self::Journals => "journals",
            Self::Locks => "locks",
            Self::Connections => "connections",
        }
    }
}

impl Store {
    /// `STET_HOME`, or a folder in the user's state or local data folder.
    pub fn default_folder() -> Result<PathBuf> {
        let moved = std::env::var_os("STET_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
        let folder = moved.or_else(|| Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("stet")));
        let folder = folder.ok_or_else(|| Error::system("there is no home folder for the store; set STET_HOME"))?;
        std::path::absolute(&folder).cannot("find the store", &folder)
    }

    /// The usual store alone.
    pub fn open(folder: PathBuf) -> Result<Self> {
        set_up(&folder)?.cannot("set up the store", &folder)?;
        Ok(Self { own: folder.clone(), usual: folder, places: Arc::default(), others: Vec::new(), unwritable: None })
    }

    /// The usual store, with a stand-in outside `project` if it cannot be written.
    pub(crate) fn open_for(usual: PathBuf, project: &Path) -> Result<Self> {
        let mut store = Self {
            own: usual.clone(),
            places: sandbox::places(&usual).into(),
            usual,
            others: Vec::new(),
            unwritable: None,
        };
        match set_up(&store.usual)? {
            Ok(()) => {}
            Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) => {
                match stand_in(&store.places, project) {
                    Some(folder) => store.own = folder,
                    None => {
                        let why =
                            format!("cannot write the store {}, or a temporary folder: {error}", store.usual.display());
                        store.unwritable =
                            Some(Error::system(why).with_hint("set STET_HOME to a folder that can be written"));
                    }
                }
            }
            Err(error) => return Err(error).cannot("set up the store", &store.usual),
        }
        Ok(store.with_others())
    }

    pub(crate) fn check_writable(&self) -> Result<()> {
        self.unwritable.clone().map_or(Ok(()), Err)
    }

    /// Looks again for stand-ins, since they come and go while a server runs.
    pub(crate) fn with_others(&self) -> Self {
        let stand_ins = self.places.iter().filter(|place| sandbox::is_private(place)).cloned();
        let others = std::iter::once(self.usual.clone()).chain(stand_ins).filter(|folder| *folder != self.own);
        Self { others: others.collect(), ..self.clone() }
    }

    /// The usual store, where editors announce themselves.
    pub fn folder(&self) -> &Path {
        &self.usual
    }

    /// The same, unless this process is in a sandbox.
    pub fn writable_folder(&self) -> &Path {
        &self.own
    }

    /// The usual store and its stand-ins.
    pub(crate) fn folders(&self) -> Vec<PathBuf> {
        std::iter::once(&self.own).chain(&self.others).cloned().collect()
    }

    /// A file of the store that belongs to `owner`, a user's file or root.
    pub(crate) fn file(&self, subfolder: Subfolder, owner: &Path, suffix: &str) -> PathBuf {
        self.own.join(subfolder.name()).join(format!("{}{suffix}", key(owner)))
    }

    /// A path in this process's store, and then the same path in each of the others.
    pub(crate) fn everywhere<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = PathBuf> + 'a {
        let inside = path.strip_prefix(&self.own).unwrap_or(path);
        std::iter::once(&self.own).chain(&self.others).map(move |folder| folder.join(inside))
    }

    /// The content of a file, from the store that wrote it last.
    pub(crate) fn read_latest(&self, path: &Path) -> Option<Vec<u8>> {
        let written = self.everywhere(path).filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path)));
        fs::read(written.max()?.1).ok()
    }

    /// The files in a subfolder of every store. `STET_HOME` may name a folder that had other things in it.
    pub(crate) fn listing(&self, subfolder: Subfolder) -> Vec<PathBuf> {
        let own = self.own.join(subfolder.name());
        let folders = self.everywhere(&own).filter(|folder| folder.starts_with(&self.usual) || !folder.is_symlink());
        let files =
            folders.filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten().map(|entry| entry.path());
        let is_draft = |file: &Path| file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".tmp"));
        files.filter(|file| key_of(file).is_some() || is_draft(file)).collect()
    }

    /// Writes a file of the store whole, and counts it towards the next sweep.
    pub(crate) fn put(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        write_whole(path, bytes).cannot("write", path)?;
        self.count_written(bytes.len());
        Ok(())
    }
}

/// What the names of the files that belong to `owner` start with.
pub(crate) fn key(owner: &Path) -> String {
    blob_id(owner.as_os_str().as_encoded_bytes())[..KEY_DIGITS].to_owned()
}

/// An id may be any text, and this is fit for a file's name.
pub(crate) fn caller_key(caller: &Caller) -> String {
    key(Path::new(&caller.id))
}

pub(crate) fn key_of(file: &Path) -> Option<&str> {
    file.file_name()?.to_str()?.get(..KEY_DIGITS).filter(|key| key.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// Makes `folder` a store of this format. The inner error says why it cannot be written.
fn set_up(folder: &Path) -> Result<io::Result<()>> {
    let path = folder.join("format");
    let format = fs::read_to_string(&path).ok().and_then(|text| text.trim().parse::<u32>().ok());
    if let Some(newer) = format.filter(|&format| format > FORMAT) {
        let why = format!("the store in {} has format {newer}, and this stet knows {FORMAT}", folder.display());
        return Err(Error::system(why).with_hint("upgrade stet, or set STET_HOME"));
    }
    if format == Some(FORMAT) {
        // Some sandboxes say no only to the real thing.
        let may_write = metadata::check_writable(folder).map_err(|_| ErrorKind::PermissionDenied.into());
        return Ok(may_write.and_then(|()| private().open(&path).map(drop)));
    }
    let write = || {
        if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) {
            make_private(folder)?;
        }
        write_whole(&folder.join(sweep::MARKER), b"")?;
        move_old_journal(folder)?;
        write_whole(&path, format!("{FORMAT}\n").as_bytes())
    };
    Ok(write())
}

/// Format 1 had one lock and one journal for all roots. All else of it is read as it stands.
fn move_old_journal(folder: &Path) -> io::Result<()> {
    #[derive(serde::Deserialize)]
    struct Journal {
        log: PathBuf,
    }
    let Ok(lock) = private().open(folder.join("lock")) else { return Ok(()) };
    lock.lock()?;
    let (old, bytes) = (folder.join("journal"), fs::read(folder.join("journal")).unwrap_or_default());
    let journal = bytes.get(1..).and_then(|json| serde_json::from_slice::<Journal>(json).ok());
    let Some(root) = journal.as_ref().and_then(|journal| key_of(&journal.log)) else { return Ok(()) };
    let new = folder.join(Subfolder::Journals.name()).join(root);
    in_folder(&new, || fs::rename(&old, &new))
}

fn stand_in(places: &[PathBuf], project: &Path) -> Option<PathBuf> {
    let is_outside = |place: &&PathBuf| {
        let folder = place.parent().and_then(|folder| dunce::canonicalize(folder).ok());
        // A root such as `/` holds every folder, and is no project.
        folder.is_some_and(|folder| !folder.starts_with(project) || Path::new("/tmp").starts_with(project))
    };
    places
        .iter()
        .filter(is_outside)
        .find(|place| {
            create_private_folder(place).is_ok() && sandbox::is_private(place) && matches!(set_up(place), Ok(Ok(())))
        })
        .cloned()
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
            ErrorKind::NotFound => {}
            ErrorKind::NotADirectory
                if Subfolder::EXPIRING.iter().any(|subfolder| folder.ends_with(subfolder.name())) =>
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
    let mut file = BufWriter::new(in_folder(path, || tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path)))?);
    parts.iter().try_for_each(|part| file.write_all(part))?;
    Ok(file.into_inner()?)
}

fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    draft_of(path, &[bytes])?.persist(path).map(drop).map_err(|failed| failed.error)
}

pub(crate) fn append(path: &Path, bytes: &[u8]) -> io::Result<File> {
    let mut file = in_folder(path, || private().create(true).append(true).open(path))?;
    file.write_all(bytes)?;
    Ok(file)
}
