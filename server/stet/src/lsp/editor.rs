//! This server's client as an [`Editor`]: the source of its buffers, and the way to change them.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use stet_workspace::bridge::{self, Editor, Heartbeat, Scope};
use stet_workspace::editors::{Buffer, BufferEdit, Delivery, Edited, Proposal, Selection, Verdict};

use super::client::{Client, NoAnswer};
use super::peer::Answer;
use super::{extension, gutter, lock, plain, review};

/// How long after its deadline an edit's reply may still come: the client may be saving.
const GRACE: Duration = Duration::from_secs(2);

impl Client {
    /// Turns the client's reply to an edit into what became of the edit.
    fn conclude(
        &self,
        edits: &[BufferEdit],
        answer: &Answer,
        limit: Duration,
        heartbeat: Heartbeat,
    ) -> Result<Delivery, NoAnswer> {
        if self.has_extension() {
            Ok(extension::delivery(edits, self.wait(answer, limit, heartbeat)?))
        } else {
            plain::delivery(self, edits, self.wait(answer, limit, heartbeat)?, heartbeat).map_err(NoAnswer::Failed)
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

    fn buffers(&self, paths: &[PathBuf], heartbeat: Heartbeat) -> Result<Vec<Buffer>, String> {
        let mut documents = lock(&self.documents);
        let wanted = documents.open.values_mut().filter_map(|document| {
            let path = document.path.clone().filter(|path| paths.contains(path))?;
            Some((path, document))
        });
        if self.has_extension() {
            let wanted = wanted.map(|(path, document)| (path, document.uri.clone())).collect();
            drop(documents);
            return extension::buffers(self, wanted, heartbeat);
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

    fn review(&self, files: &[Proposal], heartbeat: Heartbeat) -> Result<Vec<Vec<Verdict>>, String> {
        review::ask(self, files, heartbeat)
    }

    fn apply(&self, edits: &[BufferEdit], deadline: SystemTime, heartbeat: Heartbeat) -> Result<Delivery, String> {
        let Some(first) = edits.first() else { return Ok(Delivery::Applied { saved: true }) };
        let hung = |no_answer| self.explain(no_answer, &first.buffer.path);
        if let Some(each) = edits.iter().find(|each| each.buffer.unconfirmed) {
            return Err(self.explain(NoAnswer::GaveUp, &each.buffer.path));
        }
        if !self.has_extension() && !self.capabilities().applies_edits {
            let (name, path) = (self.name(), first.buffer.path.display());
            return Err(format!("{name} has unsaved changes to {path}, and takes no edits; ask the user to save it"));
        }
        let time_left = deadline.duration_since(SystemTime::now()).map_err(|_| hung(NoAnswer::GaveUp))?;
        let edits = as_held(edits);
        let sent = if self.has_extension() {
            Some(extension::send(self, &edits, deadline))
        } else {
            plain::send(self, &edits)
        };
        let Some(answer) = sent else { return Ok(Delivery::Stale) };
        let delivery = self.conclude(&edits, &answer, time_left + GRACE, heartbeat);
        if matches!(delivery, Err(NoAnswer::GaveUp)) {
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

    fn selection(&self, heartbeat: Heartbeat) -> Result<Option<Selection>, String> {
        if self.has_extension() { extension::selection(self, heartbeat) } else { Ok(None) }
    }
}
