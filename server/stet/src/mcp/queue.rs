//! The order of calls: one at a time, as they came. Only while a person reviews an edit do reads go ahead of it.

use std::sync::Arc;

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

    pub fn let_reads_pass(&self, is_in_review: bool) {
        self.is_in_review.send_if_modified(|was| std::mem::replace(was, is_in_review) != is_in_review);
    }
}
