//! Who is running, in the store's `editors` folder.
//!
//! A server holds a lock on `SESSION.lock` for as long as it lives, and keeps `SESSION.json` up to date with its socket
//! and its open files. So others can tell a dead server from a hung one, and know what a hung one has open.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    pub session: String,
    /// What to call the editor in a message.
    pub editor: String,
    pub socket: PathBuf,
    pub open: Vec<PathBuf>,
    /// The open files that have no unsaved changes, for processes that cannot use the socket.
    #[serde(default)]
    pub saved: Vec<PathBuf>,
    #[serde(default)]
    pub scope: Scope,
}

/// What an editor cares about beside its open files.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Scope {
    /// The roots of its workspace folders.
    pub roots: Vec<PathBuf>,
    /// It is in review mode.
    pub reviews: bool,
}

impl Scope {
    /// Whether `path` is in one of its roots, or holds one.
    pub fn meets(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| path.starts_with(root) || root.starts_with(path))
    }
}

pub fn folder(store: &Path) -> PathBuf {
    store.join("editors")
}

fn file(folder: &Path, session: &str, extension: &str) -> PathBuf {
    folder.join(format!("{session}.{extension}"))
}

/// Marks the session as alive until the returned file is closed. It must come before [`publish`].
pub fn claim(folder: &Path, session: &str) -> io::Result<File> {
    let lock = File::create_new(file(folder, session, "lock"))?;
    lock.lock()?;
    Ok(lock)
}

pub fn publish(folder: &Path, entry: &Entry) -> io::Result<()> {
    let draft = file(folder, &entry.session, "draft");
    fs::write(&draft, serde_json::to_vec(entry)?)?;
    fs::rename(draft, file(folder, &entry.session, "json"))
}

/// Removes every trace of a session. Others may be doing the same, so missing files are no error.
pub fn withdraw(folder: &Path, session: &str) {
    // A socket outside the store has a folder of its own, named after the session.
    if let Some(entry) = read(folder, session)
        && let Some(own_folder) = entry.socket.parent()
        && own_folder.file_name().is_some_and(|name| name.to_string_lossy().contains(session))
    {
        let _ = fs::remove_file(file(own_folder, session, "sock"));
        let _ = fs::remove_dir(own_folder);
    }
    for extension in ["sock", "draft", "json", "lock"] {
        let _ = fs::remove_file(file(folder, session, extension));
    }
}

pub fn socket_in(folder: &Path, session: &str) -> PathBuf {
    file(folder, session, "sock")
}

/// The servers that are alive, apart from `except`. Dead ones are cleared on the way.
pub fn living(folder: &Path, except: Option<&str>) -> Vec<Entry> {
    let names = fs::read_dir(folder).into_iter().flatten().flatten().map(|each| each.file_name());
    let mut sessions: Vec<String> =
        names.filter_map(|name| Some(name.to_str()?.strip_suffix(".json")?.to_owned())).collect();
    sessions.sort_unstable();
    sessions.retain(|session| Some(session.as_str()) != except);
    let living = sessions.iter().filter_map(|session| {
        if is_dead(folder, session) {
            withdraw(folder, session);
            return None;
        }
        read(folder, session)
    });
    living.collect()
}

pub fn is_dead(folder: &Path, session: &str) -> bool {
    match File::open(file(folder, session, "lock")) {
        Ok(lock) => lock.try_lock_shared().is_ok(),
        Err(error) => error.kind() == io::ErrorKind::NotFound,
    }
}

fn read(folder: &Path, session: &str) -> Option<Entry> {
    serde_json::from_slice(&fs::read(file(folder, session, "json")).ok()?).ok()
}
