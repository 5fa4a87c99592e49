//! This server's client: who it is, what it has open, and waiting for its answers.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, Condvar, Mutex, OnceLock, Weak};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::Value;
use stet_workspace::bridge::{self, Heartbeat, Scope};
use stet_workspace::editors::{Buffer, Edited};

use super::capabilities::Capabilities;
use super::documents::Documents;
use super::marks::Gutter;
use super::peer::{Answer, Peer};
use super::positions::LoneCr;
use super::synced::BOM;
use super::{lock, uri};

const HEARTBEAT_PERIOD: Duration = Duration::from_millis(500);

pub struct Client {
    pub peer: Peer,
    pub documents: Mutex<Documents>,
    /// Signalled after each change to `documents`.
    pub changed: Condvar,
    /// Set by `initialize`.
    pub identity: OnceLock<Identity>,
    /// The client let a request for its buffers time out, and has sent nothing since.
    pub is_silent: AtomicBool,
    pub gutter: Mutex<Gutter>,
    /// Edits that the gutter has yet to take in, each with whether the person made it here.
    pub unread: Mutex<Vec<(Edited, bool)>>,
    pub session: String,
    pub this: Weak<Self>,
}

pub struct Identity {
    pub name: String,
    pub has_extension: bool,
    /// It has asked for `stet/edited`.
    pub follows_edits: bool,
    pub capabilities: Capabilities,
}

pub enum NoAnswer {
    /// The time is up, or nobody wants the answer any more.
    GaveUp,
    Failed(String),
}

impl Client {
    pub fn new(peer: Peer) -> Arc<Self> {
        Arc::new_cyclic(|this| Self {
            peer,
            documents: Mutex::default(),
            changed: Condvar::new(),
            identity: OnceLock::new(),
            is_silent: AtomicBool::new(false),
            gutter: Mutex::default(),
            unread: Mutex::default(),
            session: stet_workspace::unique_name(),
            this: this.clone(),
        })
    }

    pub fn name(&self) -> &str {
        self.identity.get().map_or("", |identity| &identity.name)
    }

    pub fn has_extension(&self) -> bool {
        self.identity.get().is_some_and(|identity| identity.has_extension)
    }

    pub fn capabilities(&self) -> Capabilities {
        self.identity.get().map(|identity| identity.capabilities).unwrap_or_default()
    }

    pub fn lone_cr(&self) -> LoneCr {
        if self.has_extension() { LoneCr::IsText } else { LoneCr::EndsLine }
    }

    /// Handles `textDocument/did{event}`.
    pub fn notice(&self, event: &str, params: Value) -> std::io::Result<()> {
        let noticed = lock(&self.documents).notice(event, params, !self.has_extension());
        self.changed.notify_all();
        noticed
    }

    /// Changes what other processes are told that this editor cares about.
    pub fn rescope(&self, change: impl FnOnce(&mut Scope)) {
        let mut documents = lock(&self.documents);
        change(&mut documents.scope);
        if let Err(problem) = documents.publish() {
            self.warn(&format!("agents may not know of review mode or of this editor's folders: {problem}"));
        }
    }

    pub fn publish_saved(&self) {
        let published = lock(&self.documents).publish_saved();
        if let Err(problem) = published {
            self.warn(&format!("agents in a sandbox may not know what is unsaved here: {problem}"));
        }
    }

    /// As the client spells it, if it has the file open.
    pub fn uri_of(&self, path: &Path) -> String {
        let documents = lock(&self.documents);
        let open = documents.open.values().find(|document| document.path.as_deref() == Some(path));
        open.map_or_else(|| uri::of(path), |document| document.uri.clone())
    }

    pub fn buffer(&self, path: PathBuf, uri: String, mut text: String, unsaved: bool) -> Buffer {
        let bom = text.drain(..text.len() - text.trim_start_matches(BOM).len()).collect();
        let (editor, session) = (self.name().to_owned(), self.session.clone());
        let (in_review_mode, unconfirmed, cursor, busy) = (false, false, None, false);
        Buffer {
            path,
            text,
            bom,
            unsaved,
            editor,
            session,
            document: uri,
            in_review_mode,
            unconfirmed,
            cursor,
            busy,
            unreachable: None,
        }
    }

    pub fn wait<T: DeserializeOwned>(
        &self,
        answer: &Answer,
        limit: Duration,
        heartbeat: Heartbeat,
    ) -> Result<T, NoAnswer> {
        let (name, end) = (self.name(), Instant::now() + limit);
        loop {
            let failure = match answer.recv_timeout(end.saturating_duration_since(Instant::now()).min(HEARTBEAT_PERIOD))
            {
                Ok(Ok(result)) => match serde_json::from_value(result) {
                    Ok(result) => return Ok(result),
                    Err(error) => format!("{name} gave a malformed answer: {error}"),
                },
                Ok(Err(error)) => format!("{name} answered with an error: {}", error.message),
                Err(RecvTimeoutError::Disconnected) => format!("{name} has closed; try again"),
                Err(RecvTimeoutError::Timeout) if Instant::now() < end && heartbeat() => continue,
                Err(RecvTimeoutError::Timeout) => return Err(NoAnswer::GaveUp),
            };
            return Err(NoAnswer::Failed(failure));
        }
    }

    pub fn explain(&self, no_answer: NoAnswer, path: &Path) -> String {
        match no_answer {
            NoAnswer::GaveUp => bridge::hung(self.name(), path.display()),
            NoAnswer::Failed(failure) => failure,
        }
    }

    pub fn warn(&self, message: &str) {
        self.peer.notify("window/showMessage", serde_json::json!({ "type": 2, "message": format!("stet: {message}") }));
    }
}
