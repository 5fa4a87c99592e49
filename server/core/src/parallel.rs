//! Two jobs on one text, side by side.

use std::{panic, thread};

/// Runs `other` on a new thread, or after `one` if none can be started.
pub fn both<A, B: Send>(one: impl FnOnce() -> A, other: impl Fn() -> B + Sync) -> (A, B) {
    thread::scope(|scope| match thread::Builder::new().spawn_scoped(scope, &other) {
        Ok(other) => (one(), other.join().unwrap_or_else(|panic| panic::resume_unwind(panic))),
        Err(_) => (one(), other()),
    })
}
