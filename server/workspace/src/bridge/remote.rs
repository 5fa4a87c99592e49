//! An editor in another process, reached over its socket.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use interprocess::ConnectWaitMode;
use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{ConnectOptions, GenericFilePath};
use serde::de::DeserializeOwned;

use super::registry::{self, Entry, Scope};
use super::wire::{self, Edits, Request};
use super::{Editor, Heartbeat, NO_HEARTBEAT, TIMEOUT};
use crate::editors::{Buffer, BufferEdit, Delivery, Edited, Proposal, Selection, Verdict};

/// A process that is ending closes its socket a moment before its lock.
const EXIT_DELAY: Duration = Duration::from_millis(50);
/// An edit that has landed is not held up by a server that has been stopped.
const ANNOUNCE_TIMEOUT: Duration = Duration::from_millis(250);

pub struct Remote {
    pub entry: Entry,
    /// The registry.
    folder: PathBuf,
}

impl Remote {
    pub fn living(folder: &Path, except: Option<&str>) -> impl Iterator<Item = Self> {
        registry::living(folder, except).into_iter().map(|entry| Self { entry, folder: folder.to_owned() })
    }

    fn ask<T: DeserializeOwned>(&self, request: &Request, heartbeat: Heartbeat) -> io::Result<Result<T, String>> {
        let timeout = if matches!(request, Request::Announce(_)) { ANNOUNCE_TIMEOUT } else { TIMEOUT };
        let name = self.entry.socket.as_path().to_fs_name::<GenericFilePath>()?;
        let stream = ConnectOptions::new().name(name).wait_mode(ConnectWaitMode::Timeout(timeout)).connect_sync()?;
        // Named pipes have no timeouts. There the server's own limits cover a hung editor.
        if cfg!(unix) {
            stream.set_recv_timeout(Some(timeout))?;
            stream.set_send_timeout(Some(timeout))?;
        }
        wire::send(&stream, request)?;
        wire::receive(&stream, heartbeat)
    }

    /// It may have the file open under two names.
    fn is_saved(&self, path: &Path) -> bool {
        let count = |paths: &[PathBuf]| paths.iter().filter(|each| *each == path).count();
        count(&self.entry.saved) == count(&self.entry.open)
    }

    /// A broken connection alone is no proof: that editor may still hold unsaved text.
    fn has_gone(&self) -> bool {
        std::thread::sleep(EXIT_DELAY);
        registry::is_dead(&self.folder, &self.entry.session)
    }

    fn explain(&self, error: &io::Error, path: Option<&Path>) -> String {
        let (editor, path) = (&self.entry.editor, path.unwrap_or(Path::new("a file")).display());
        match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => super::hung(editor, path),
            ErrorKind::PermissionDenied => format!(
                "{editor} has {path} open, and this process may not use local sockets; \
                 use stet's MCP tools, run it outside the sandbox, or ask the user to save the file"
            ),
            _ => format!(
                "{editor} has {path} open and could not be asked about it ({error}); ask the user to restart it"
            ),
        }
    }

    fn ask_about<T: DeserializeOwned>(
        &self,
        path: Option<&PathBuf>,
        request: &Request,
        heartbeat: Heartbeat,
    ) -> Result<T, String> {
        self.ask(request, heartbeat).map_err(|error| match self.has_gone() {
            true => format!("{} has closed; read the file again", self.entry.editor),
            false => self.explain(&error, path.map(PathBuf::as_path)),
        })?
    }
}

impl Editor for Remote {
    fn session(&self) -> &str {
        &self.entry.session
    }

    fn open_paths(&self) -> Vec<PathBuf> {
        self.entry.open.clone()
    }

    fn scope(&self) -> Scope {
        self.entry.scope.clone()
    }

    fn buffers(&self, paths: &[PathBuf], _: Heartbeat) -> Result<Vec<Buffer>, String> {
        match self.ask(&Request::Buffers(paths.to_vec()), NO_HEARTBEAT) {
            Ok(answer) => answer,
            Err(error) if error.kind() != ErrorKind::PermissionDenied && self.has_gone() => Ok(Vec::new()),
            Err(error) => {
                // A server that hangs may be behind with what it has published.
                let is_hung = matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut);
                let doubtful = paths.iter().filter(|path| is_hung || !self.is_saved(path));
                Ok(doubtful.map(|path| Buffer::unreachable(self.explain(&error, Some(path)), path.clone())).collect())
            }
        }
    }

    fn review(&self, files: &[Proposal], heartbeat: Heartbeat) -> Result<Vec<Vec<Verdict>>, String> {
        self.ask_about(files.first().map(|file| &file.path), &Request::Review(files.to_vec()), heartbeat)
    }

    fn apply(&self, edits: &[BufferEdit], deadline: SystemTime, _: Heartbeat) -> Result<Delivery, String> {
        let request = Request::Apply { edits: Edits::of(edits), deadline };
        self.ask_about(edits.first().map(|each| &each.buffer.path), &request, NO_HEARTBEAT)
    }

    fn announce(&self, edited: &Edited, _: bool) {
        let _ = self.ask::<()>(&Request::Announce(edited.clone()), NO_HEARTBEAT);
    }

    fn selection(&self, heartbeat: Heartbeat) -> Result<Option<Selection>, String> {
        self.ask_about(self.entry.open.first(), &Request::Selection, heartbeat)
    }
}
