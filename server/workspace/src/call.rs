//! What goes with a request: its caller, the room for its reply, and the handle that cancels and follows it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::caller::Caller;
use crate::error::{Error, ErrorKind, Result};

#[derive(Clone, Default)]
pub struct Call {
    pub caller: Caller,
    /// An operation loads no more than this could show.
    pub output: Output,
    pub control: Control,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Output {
    /// In bytes, of the JSON if that is asked for; 0 is no limit.
    pub budget: usize,
    pub json: bool,
}

impl Output {
    pub fn room(self) -> usize {
        if self.budget == 0 { usize::MAX } else { self.budget }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Files {
        done: usize,
        total: usize,
    },
    WaitingForLock,
    WaitingForReview,
    /// The wait is over.
    Resumed,
}

/// Clones share one cancellation.
#[derive(Clone, Default)]
pub struct Control {
    cancelled: Arc<AtomicBool>,
    listener: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Control {
    pub fn reporting(listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..Self::default() }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::SeqCst);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::SeqCst)
    }

    /// Fails once the call is cancelled.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::new(ErrorKind::Cancelled, "the call was cancelled")) } else { Ok(()) }
    }

    pub fn report(&self, progress: Progress) {
        self.listener.as_ref().inspect(|listener| listener(progress));
    }
}
