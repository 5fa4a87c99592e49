//! The order of calls: one at a time, as they came. Only while a person reviews an edit do reads go ahead of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stet_workspace::bridge::Pulse;
use stet_workspace::editors::{Buffer, BufferEdit, Delivery, Edited, Editors, Proposal, Selection, Verdict};
use tokio::sync::{Mutex, OwnedMutexGuard, watch};

#[derive(Clone, Default)]
pub struct Queue {
    turn: Arc<Mutex<()>>,
    is_in_review: watch::Sender<bool>,
}

impl Queue {
    /// Waits until a call may run. Changes never pass each other: an `undo` would take back the wrong edit.
    pub async fn enter(&self, is_a_read: bool) -> Option<OwnedMutexGuard<()>> {
        let mut is_in_review = self.is_in_review.subscribe();
        tokio::select! {
            biased;
            turn = Arc::clone(&self.turn).lock_owned() => Some(turn),
            _ = is_in_review.wait_for(|is| *is), if is_a_read => None,
        }
    }

    /// The same editors, which tell this queue of their reviews.
    pub fn watching(&self, editors: impl Editors + 'static) -> Arc<dyn Editors> {
        Arc::new(Watched { editors, is_in_review: self.is_in_review.clone() })
    }
}

struct Watched<E> {
    editors: E,
    is_in_review: watch::Sender<bool>,
}

impl<E: Editors> Editors for Watched<E> {
    fn buffers(&self, under: &[PathBuf]) -> Result<Vec<Buffer>, String> {
        self.editors.buffers(under)
    }

    fn reviewer(&self, paths: &[&Path], buffers: &[&Buffer]) -> Option<String> {
        self.editors.reviewer(paths, buffers)
    }

    fn review(&self, session: &str, files: &[Proposal], pulse: Pulse) -> Result<Vec<Vec<Verdict>>, String> {
        self.is_in_review.send_replace(true);
        let verdicts = self.editors.review(session, files, pulse);
        self.is_in_review.send_replace(false);
        verdicts
    }

    fn apply(&self, edits: &[BufferEdit]) -> Result<Delivery, String> {
        self.editors.apply(edits)
    }

    fn announce(&self, edited: &Edited) {
        self.editors.announce(edited);
    }

    fn selections(&self, root: &Path) -> Result<Vec<Selection>, String> {
        self.editors.selections(root)
    }
}
