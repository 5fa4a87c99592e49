//! A count of files on standard error, for a person at a terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use stet_workspace::Workspace;

/// Fewer files than this are done before anyone could read a count.
const MANY_FILES: usize = 100;
const CLEAR_LINE: &str = "\r\x1b[K";

static SHOWING: AtomicBool = AtomicBool::new(false);

pub fn shown(workspace: Workspace) -> Workspace {
    workspace.with_progress(Box::new(|done, total| {
        if total >= MANY_FILES && done % (total / 20) == 0 && io::stderr().is_terminal() {
            SHOWING.store(true, Ordering::Relaxed);
            let _ = io::stderr().write_all(format!("{CLEAR_LINE}{done}/{total} files").as_bytes());
        }
    }))
}

pub fn clear() {
    if SHOWING.load(Ordering::Relaxed) {
        let _ = io::stderr().write_all(CLEAR_LINE.as_bytes());
    }
}
