//! What goes with a request: its caller, the room for its reply, and the handle that cancels and follows it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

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
    /// From here on, cancelling has no effect.
    Committing,
}

impl Progress {
    /// What to tell someone who is waiting.
    pub fn message(self) -> Option<String> {
        match self {
            Self::Files { done, total } => Some(format!("{done}/{total} files")),
            Self::WaitingForLock => Some("waiting for another edit".to_owned()),
            Self::WaitingForReview => Some("waiting for the review in the editor".to_owned()),
            Self::Resumed | Self::Committing => None,
        }
    }
}

/// Clones share one cancellation.
#[derive(Clone, Default)]
pub struct Control {
    cancelled: Arc<AtomicBool>,
    notices: Arc<Mutex<Vec<String>>>,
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

    /// Notes something that the caller did not ask for, and must be told.
    pub(crate) fn notify(&self, notice: String) {
        self.notices.lock().unwrap_or_else(PoisonError::into_inner).push(notice);
    }

    pub fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut self.notices.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn report(&self, progress: Progress) {
        self.listener.as_ref().inspect(|listener| listener(progress));
    }
}
