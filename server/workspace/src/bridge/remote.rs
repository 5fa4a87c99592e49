//! An editor in another process, reached over its socket.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use interprocess::ConnectWaitMode;
use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{ConnectOptions, GenericFilePath};
use serde::de::DeserializeOwned;

use super::registry::Entry;
use super::wire::{self, Edits, Request};
use super::{Editor, PATIENCE, Pulse};
use crate::editors::{Buffer, BufferEdit, Delivery};

pub struct Remote(pub Entry);

impl Remote {
    fn ask<T: DeserializeOwned>(&self, request: &Request) -> io::Result<Result<T, String>> {
        let name = self.0.socket.as_path().to_fs_name::<GenericFilePath>()?;
        let stream = ConnectOptions::new().name(name).wait_mode(ConnectWaitMode::Timeout(PATIENCE)).connect_sync()?;
        // Named pipes have no timeouts. There the server's own limits cover a hung editor.
        if cfg!(unix) {
            stream.set_recv_timeout(Some(PATIENCE))?;
            stream.set_send_timeout(Some(PATIENCE))?;
        }
        wire::send(&stream, request)?;
        wire::receive(&stream)
    }

    fn explain(&self, error: &io::Error, path: Option<&Path>) -> String {
        let (editor, path) = (&self.0.editor, path.unwrap_or(Path::new("a file")).display());
        match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => super::hung(editor, path),
            ErrorKind::PermissionDenied => format!(
                "{editor} has {path} open, and this process may not use local sockets; \
                 use stet's MCP tools, run it outside the sandbox, or ask the user to close the file"
            ),
            _ if has_gone(error) => format!("{editor} closed while it had {path} open; read the file again"),
            _ => format!(
                "{editor} has {path} open and could not be asked about it ({error}); ask the user to restart it"
            ),
        }
    }

    fn ask_about<T: DeserializeOwned>(&self, edits: &[BufferEdit], request: &Request) -> Result<T, String> {
        self.ask(request).map_err(|error| self.explain(&error, edits.first().map(|each| each.buffer.path.as_path())))?
    }
}

fn has_gone(error: &io::Error) -> bool {
    use ErrorKind::{BrokenPipe, ConnectionRefused, ConnectionReset, UnexpectedEof};
    matches!(error.kind(), BrokenPipe | ConnectionRefused | ConnectionReset | UnexpectedEof)
}

impl Editor for Remote {
    fn session(&self) -> &str {
        &self.0.session
    }

    fn open_paths(&self) -> Vec<PathBuf> {
        self.0.open.clone()
    }

    fn buffers(&self, paths: &[PathBuf], _: Pulse) -> Result<Vec<Buffer>, String> {
        match self.ask(&Request::Buffers(paths.to_vec())) {
            Ok(answer) => answer,
            Err(error) if has_gone(&error) => Ok(Vec::new()),
            Err(error) => Err(self.explain(&error, paths.first().map(PathBuf::as_path))),
        }
    }

    fn review(&self, edits: &[BufferEdit], _: Pulse) -> Result<Vec<Vec<bool>>, String> {
        self.ask_about(edits, &Request::Review(Edits::of(edits)))
    }

    fn apply(&self, edits: &[BufferEdit], deadline: SystemTime, _: Pulse) -> Result<Delivery, String> {
        self.ask_about(edits, &Request::Apply { edits: Edits::of(edits), deadline })
    }
}
