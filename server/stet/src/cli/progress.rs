//! A count of files, or what a call waits for, on standard error, for a person at a terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use stet_workspace::{HeldSignals, Progress};

/// Fewer files than this are done before anyone could read a count.
const MANY_FILES: usize = 100;
const CLEAR_LINE: &str = "\r\x1b[K";

static SHOWING: AtomicBool = AtomicBool::new(false);

pub fn show(progress: Progress) {
    if progress == Progress::Committing {
        lock_signals().get_or_insert_with(HeldSignals::hold);
    }
    if matches!(progress, Progress::Files { done, total } if total < MANY_FILES || done % (total / 20) != 0) {
        return;
    }
    let Some(line) = progress.message() else { return clear() };
    if io::stderr().is_terminal() {
        SHOWING.store(true, Ordering::Relaxed);
        let _ = io::stderr().write_all(format!("{CLEAR_LINE}{line}").as_bytes());
    }
}

pub fn clear() {
    if SHOWING.swap(false, Ordering::Relaxed) {
        let _ = io::stderr().write_all(CLEAR_LINE.as_bytes());
    }
}

/// Someone who presses Ctrl-C during a commit still gets its receipt. This lets the signal through.
pub fn release_signals() {
    lock_signals().take();
}

fn lock_signals() -> MutexGuard<'static, Option<HeldSignals>> {
    static HELD: Mutex<Option<HeldSignals>> = Mutex::new(None);
    HELD.lock().unwrap_or_else(PoisonError::into_inner)
}
