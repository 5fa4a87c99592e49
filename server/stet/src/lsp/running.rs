//! The commands under way: the client can cancel them, and is told what they wait for.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use stet_workspace::{Control, Progress};
use tower_lsp_server::jsonrpc::Id;

use super::client::Client;
use super::lock;

#[derive(Clone, Default)]
pub struct Running(Arc<Mutex<HashMap<Id, Control>>>);

/// One command, until this is dropped.
pub struct Entry {
    pub control: Control,
    id: Id,
    running: Running,
    reporter: Arc<Reporter>,
}

struct Reporter {
    client: Arc<Client>,
    token: Value,
    /// The last message, once there has been one.
    said: Mutex<Option<String>>,
}

impl Running {
    /// `token` is the request's `workDoneToken`, or null.
    pub fn enter(&self, id: Id, client: &Arc<Client>, token: Value) -> Entry {
        let reporter = Arc::new(Reporter { client: Arc::clone(client), token, said: Mutex::default() });
        let listener = Arc::clone(&reporter);
        let control = Control::reporting(move |progress| listener.report(progress));
        lock(&self.0).insert(id.clone(), control.clone());
        Entry { control, id, running: self.clone(), reporter }
    }

    pub fn cancel(&self, id: &Id) {
        lock(&self.0).get(id).inspect(|control| control.cancel());
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        lock(&self.running.0).remove(&self.id);
        if lock(&self.reporter.said).is_some() {
            self.reporter.send(json!({ "kind": "end" }));
        }
    }
}

impl Reporter {
    fn report(&self, progress: Progress) {
        if self.token.is_null() || !matches!(progress, Progress::WaitingForLock | Progress::WaitingForReview) {
            return;
        }
        let (message, mut said) = (progress.message(), lock(&self.said));
        if said.is_none() {
            self.send(json!({ "kind": "begin", "title": "stet", "message": message }));
        } else if *said != message {
            self.send(json!({ "kind": "report", "message": message }));
        }
        *said = message;
    }

    fn send(&self, value: Value) {
        self.client.peer.notify("$/progress", json!({ "token": self.token, "value": value }));
    }
}
