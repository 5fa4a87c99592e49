//! The errors in text that was just written, from a server that is already running.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use stet_core::words;

use super::connection::Deadline;
use super::seconds;
use super::session::uri;
use crate::Workspace;
use crate::edit::Change;

const MOST_ERRORS: usize = 3;
const MOST_FILES: usize = 8;
const ERROR: u64 = 1;

impl Workspace {
    /// Notes for the receipt, if `STET_ERRORS` gives the seconds to wait for them.
    pub(crate) fn new_errors(&self, changes: &[Change]) -> Vec<String> {
        let wait = seconds("STET_ERRORS", Duration::ZERO);
        let (deadline, mut notes) = (Deadline { at: Instant::now() + wait, control: &self.call.control }, Vec::new());
        for mut slot in self.servers.0.iter().filter(|_| !wait.is_zero()).filter_map(|slot| slot.try_lock().ok()) {
            let Some(session) = &mut slot.session else { continue };
            let written = changes.iter().filter_map(|change| Some((change.after.as_ref()?, &change.hunks)));
            let written: Vec<_> = written.filter(|(view, _)| session.row.reads(view)).collect();
            let Some(tree) = written.first().and_then(|_| self.tree(&[]).ok()) else { continue };
            session.catch_up(&tree);
            session.show(written.iter().map(|(view, _)| *view).chain(tree.unsaved()));
            let questions = written
                .iter()
                .take(MOST_FILES)
                .map(|(view, _)| json!({ "textDocument": { "uri": uri(&view.location.path) } }));
            let mut answers = vec![Value::Null; written.len()];
            _ = session.connection.requests(
                "textDocument/diagnostic",
                &Vec::from_iter(questions),
                &mut answers,
                deadline,
            );
            for ((view, hunks), answer) in written.iter().zip(&answers) {
                let errors = answer["items"].as_array().into_iter().flatten().filter(|item| item["severity"] == ERROR);
                notes.extend(errors.filter_map(|error| {
                    let line = error["range"]["start"]["line"].as_u64()? as usize + 1;
                    let message = words::glimpse(error["message"].as_str()?.lines().next()?, 120);
                    let is_new = hunks.iter().any(|hunk| hunk.after.contains(&line));
                    is_new.then(|| format!("{}:{line}: error: {message}", view.location.name))
                }));
            }
        }
        notes.truncate(MOST_ERRORS);
        notes
    }
}
