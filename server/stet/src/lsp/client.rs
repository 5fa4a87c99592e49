//! This server's client as an [`Editor`]: the source of its buffers, and the way to change them.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, Condvar, Mutex, OnceLock, Weak};
use std::time::{Duration, Instant, SystemTime};

use serde::de::DeserializeOwned;
use serde_json::Value;
use stet_workspace::bridge::{self, Editor, Host, Pulse, Scope};
use stet_workspace::editors::{Buffer, BufferEdit, Delivery, Edited, Proposal, Selection, Verdict};

use super::capabilities::Capabilities;
use super::documents::Documents;
use super::gutter::{self, Gutter};
use super::peer::{Answer, Peer};
use super::positions::LoneCr;
use super::synced::BOM;
use super::{extension, lock, plain, review, uri};

/// How long after its deadline an edit's reply may still come: the client may be saving.
const GRACE: Duration = Duration::from_secs(2);
const PULSE_PERIOD: Duration = Duration::from_millis(500);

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
    session: String,
    this: Weak<Self>,
}

pub struct Identity {
    pub name: String,
    pub has_extension: bool,
    /// It has asked for `stet/edited`.
    pub follows_edits: bool,
    pub capabilities: Capabilities,
}

pub enum Silence {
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
            session: Host::new_session(),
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

    pub fn wait<T: DeserializeOwned>(&self, answer: &Answer, limit: Duration, pulse: Pulse) -> Result<T, Silence> {
        let (name, end) = (self.name(), Instant::now() + limit);
        loop {
            let failure = match answer.recv_timeout(end.saturating_duration_since(Instant::now()).min(PULSE_PERIOD)) {
                Ok(Ok(result)) => match serde_json::from_value(result) {
                    Ok(result) => return Ok(result),
                    Err(error) => format!("{name} gave a malformed answer: {error}"),
                },
                Ok(Err(error)) => format!("{name} answered with an error: {}", error.message),
                Err(RecvTimeoutError::Disconnected) => format!("{name} has closed; try again"),
                Err(RecvTimeoutError::Timeout) if Instant::now() < end && pulse() => continue,
                Err(RecvTimeoutError::Timeout) => return Err(Silence::GaveUp),
            };
            return Err(Silence::Failed(failure));
        }
    }

    pub fn explain(&self, silence: Silence, path: &Path) -> String {
        match silence {
            Silence::GaveUp => bridge::hung(self.name(), path.display()),
            Silence::Failed(failure) => failure,
        }
    }

    /// Turns the client's reply to an edit into what became of the edit.
    fn conclude(
        &self,
        edits: &[BufferEdit],
        answer: &Answer,
        limit: Duration,
        pulse: Pulse,
    ) -> Result<Delivery, Silence> {
        if self.has_extension() {
            Ok(extension::delivery(edits, self.wait(answer, limit, pulse)?))
        } else {
            plain::delivery(self, edits, self.wait(answer, limit, pulse)?, pulse).map_err(Silence::Failed)
        }
    }

    /// The agent is about to hear that nothing changed, and that has to stay true.
    fn take_back_if_it_lands(&self, edits: Vec<BufferEdit>, answer: Answer) {
        const WHILE_THE_CLIENT_LIVES: Duration = Duration::from_secs(u32::MAX as u64);
        let Some(this) = self.this.upgrade() else { return };
        std::thread::spawn(move || {
            let landed = this.conclude(&edits, &answer, WHILE_THE_CLIENT_LIVES, &|| true);
            if matches!(landed, Ok(Delivery::Applied { .. }))
                && let Err(problem) = bridge::take_back(&*this, &edits)
            {
                this.warn(&format!("an edit arrived after its sender had given up; {problem}"));
            }
        });
    }

    pub fn warn(&self, message: &str) {
        self.peer.notify("window/showMessage", serde_json::json!({ "type": 2, "message": format!("stet: {message}") }));
    }
}

fn as_held(edits: &[BufferEdit]) -> Vec<BufferEdit> {
    edits.iter().map(BufferEdit::as_held).collect()
}

impl Editor for Client {
    fn session(&self) -> &str {
        &self.session
    }

    fn open_paths(&self) -> Vec<PathBuf> {
        lock(&self.documents).paths()
    }

    fn scope(&self) -> Scope {
        lock(&self.documents).scope.clone()
    }

    fn buffers(&self, paths: &[PathBuf], pulse: Pulse) -> Result<Vec<Buffer>, String> {
        let mut documents = lock(&self.documents);
        let wanted = documents.open.values_mut().filter_map(|document| {
            let path = document.path.clone().filter(|path| paths.contains(path))?;
            Some((path, document))
        });
        if self.has_extension() {
            let wanted = wanted.map(|(path, document)| (path, document.uri.clone())).collect();
            drop(documents);
            return extension::buffers(self, wanted, pulse);
        }
        let buffers = wanted.filter_map(|(path, document)| {
            document.compare_with_file();
            let synced = document.synced.as_ref()?;
            let text = synced.text();
            let unsaved = !synced.is_saved(&text);
            // If the client takes no edits, a saved document is edited as its file.
            (unsaved || self.capabilities().applies_edits)
                .then(|| self.buffer(path, document.uri.clone(), text, unsaved))
        });
        Ok(buffers.collect())
    }

    fn review(&self, files: &[Proposal], pulse: Pulse) -> Result<Vec<Vec<Verdict>>, String> {
        review::ask(self, files, pulse)
    }

    fn apply(&self, edits: &[BufferEdit], deadline: SystemTime, pulse: Pulse) -> Result<Delivery, String> {
        let Some(first) = edits.first() else { return Ok(Delivery::Applied { saved: true }) };
        let hung = |silence| self.explain(silence, &first.buffer.path);
        if let Some(each) = edits.iter().find(|each| each.buffer.unconfirmed) {
            return Err(self.explain(Silence::GaveUp, &each.buffer.path));
        }
        if !self.has_extension() && !self.capabilities().applies_edits {
            let (name, path) = (self.name(), first.buffer.path.display());
            return Err(format!("{name} has unsaved changes to {path}, and takes no edits; ask the user to save it"));
        }
        let time_left = deadline.duration_since(SystemTime::now()).map_err(|_| hung(Silence::GaveUp))?;
        let edits = as_held(edits);
        let sent = if self.has_extension() {
            Some(extension::send(self, &edits, deadline))
        } else {
            plain::send(self, &edits)
        };
        let Some(answer) = sent else { return Ok(Delivery::Stale) };
        let delivery = self.conclude(&edits, &answer, time_left + GRACE, pulse);
        if matches!(delivery, Err(Silence::GaveUp)) {
            self.take_back_if_it_lands(edits, answer);
        }
        delivery.map_err(hung)
    }

    fn announce(&self, edited: &Edited, is_own: bool) {
        if self.identity.get().is_some_and(|identity| identity.follows_edits) {
            lock(&self.unread).push((edited.clone(), is_own));
            self.peer.notify("stet/edited", gutter::notice(self, edited));
        }
    }

    fn selection(&self, pulse: Pulse) -> Result<Option<Selection>, String> {
        if self.has_extension() { extension::selection(self, pulse) } else { Ok(None) }
    }
}
