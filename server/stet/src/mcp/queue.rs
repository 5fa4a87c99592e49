//! The order of calls: one at a time, as they came. Only while a person reviews an edit do reads go ahead of it.

use std::path::PathBuf;
use std::sync::Arc;

use stet_workspace::editors::{Buffer, BufferEdit, Delivery, Editors};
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

    fn review(&self, edits: &[BufferEdit]) -> Result<Option<Vec<Vec<bool>>>, String> {
        self.is_in_review.send_replace(edits.iter().any(|each| each.buffer.in_review_mode));
        let verdicts = self.editors.review(edits);
        self.is_in_review.send_replace(false);
        verdicts
    }

    fn apply(&self, edits: &[BufferEdit]) -> Result<Delivery, String> {
        self.editors.apply(edits)
    }
}
