//! A count of files, or what a call waits for, on standard error, for a person at a terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use stet_workspace::Progress;

/// Fewer files than this are done before anyone could read a count.
const MANY_FILES: usize = 100;
const CLEAR_LINE: &str = "\r\x1b[K";

static SHOWING: AtomicBool = AtomicBool::new(false);

pub fn show(progress: Progress) {
    let line = match progress {
        Progress::Files { done, total } if total >= MANY_FILES && done % (total / 20) == 0 => {
            format!("{done}/{total} files")
        }
        Progress::Files { .. } => return,
        Progress::WaitingForLock => "waiting for another edit".to_owned(),
        Progress::WaitingForReview => "waiting for the review in the editor".to_owned(),
        Progress::Resumed => return clear(),
    };
    if io::stderr().is_terminal() {
        SHOWING.store(true, Ordering::Relaxed);
        let _ = io::stderr().write_all(format!("{CLEAR_LINE}{line}").as_bytes());
    }
}

pub fn clear() {
    if SHOWING.load(Ordering::Relaxed) {
        let _ = io::stderr().write_all(CLEAR_LINE.as_bytes());
    }
}
