//! The server's end: a socket that only this user can reach, answered on behalf of one editor.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{GenericFilePath, Listener, ListenerOptions, Stream};

use super::registry::{self, Entry, Scope};
use super::wire::{self, Request};
use super::{Editor, take_back};
use crate::editors::Delivery;
use crate::store::create_private_folder;

/// The shortest limit that a system puts on a socket's path, less its final NUL.
const LONGEST_SOCKET_PATH: usize = 103;

/// An editor's place in the registry, which it keeps until this is dropped.
pub struct Host {
    folder: PathBuf,
    entry: Entry,
    editor: Arc<dyn Editor>,
    _lock: File,
}

impl Host {
    /// Answers for `editor` on threads of its own, for the rest of the process.
    pub fn listen(store: &Path, name: &str, editor: Arc<dyn Editor>) -> io::Result<Self> {
        Self::register(registry::folder(store), name, editor)
    }

    fn register(folder: PathBuf, name: &str, editor: Arc<dyn Editor>) -> io::Result<Self> {
        create_private_folder(&folder)?;
        let session = editor.session().to_owned();
        let lock = registry::claim(&folder, &session)?;
        let socket = socket_path(&folder, &session)?;
        let entry = Entry {
            socket,
            session,
            editor: name.into(),
            open: Vec::new(),
            saved: Vec::new(),
            scope: Scope::default(),
        };
        let host = Self { folder, entry, editor: Arc::clone(&editor), _lock: lock };
        registry::publish(&host.folder, &host.entry)?;

        let address = host.entry.socket.as_path().to_fs_name::<GenericFilePath>()?;
        let listener = ListenerOptions::new().name(address).create_sync()?;
        thread::Builder::new().spawn(move || accept(&listener, &editor))?;
        Ok(host)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn saved(&self) -> &[PathBuf] {
        &self.entry.saved
    }

    /// Tells other processes which files to ask about.
    pub fn publish(&mut self, open: Vec<PathBuf>, saved: Vec<PathBuf>, scope: Scope) -> io::Result<()> {
        if registry::is_dead(&self.folder, &self.entry.session) {
            // Someone has emptied the store. The old entry must not withdraw the new one as it goes.
            let again = Self::register(self.folder.clone(), &self.entry.editor, Arc::clone(&self.editor))?;
            std::mem::forget(std::mem::replace(self, again));
        }
        (self.entry.open, self.entry.saved, self.entry.scope) = (open, saved, scope);
        registry::publish(&self.folder, &self.entry)
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        registry::withdraw(&self.folder, &self.entry.session);
    }
}

fn socket_path(folder: &Path, session: &str) -> io::Result<PathBuf> {
    if cfg!(windows) {
        return Ok(format!(r"\\.\pipe\stet-{session}").into());
    }
    let in_store = registry::socket_in(folder, session);
    if in_store.as_os_str().len() <= LONGEST_SOCKET_PATH {
        return Ok(in_store);
    }
    // TMPDIR may be as long as the store's path.
    let (prefix, mut short) = (format!("stet-{session}-"), tempfile::Builder::new());
    #[cfg(unix)]
    short.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    Ok(registry::socket_in(&short.prefix(&prefix).tempdir_in("/tmp")?.keep(), session))
}

fn accept(listener: &Listener, editor: &Arc<dyn Editor>) {
    for stream in listener.incoming() {
        let editor = Arc::clone(editor);
        let started = stream.and_then(|stream| thread::Builder::new().spawn(move || answer(&stream, &*editor)));
        if started.is_err() {
            // Out of descriptors or threads; trying again at once would only spin.
            thread::sleep(Duration::from_millis(100));
        }
    }
}

fn answer(stream: &Stream, editor: &dyn Editor) -> io::Result<()> {
    let heartbeat = || wire::send_heartbeat(stream).is_ok();
    match wire::receive(stream, &|| true)? {
        Request::Buffers(paths) => wire::send(stream, &editor.buffers(&paths, &heartbeat)),
        Request::Review(files) => wire::send(stream, &editor.review(&files, &heartbeat)),
        Request::Selection => wire::send(stream, &editor.selection(&heartbeat)),
        Request::Announce(edited) => {
            editor.announce(&edited, false);
            wire::send(stream, &Ok::<(), String>(()))
        }
        Request::Apply { edits, deadline } => {
            let edits = edits.checked().map_err(io::Error::other)?;
            let delivery = editor.apply(&edits, deadline, &heartbeat);
            let reported = wire::send(stream, &delivery);
            if reported.is_err() && matches!(delivery, Ok(Delivery::Applied { .. })) {
                // The other process gave up or died, so to its agent the edit never happened.
                take_back(editor, &edits).map_err(io::Error::other)?;
            }
            reported
        }
    }
}
