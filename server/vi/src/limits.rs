//! Where a runaway script is stopped, and how much is kept between scripts.

use std::time::Duration;

use crate::fault::{Fault, Outcome};

pub const COUNT: usize = 1_000_000;
/// Runs of macros that one `@` starts.
pub const MACRO_RUNS: usize = 100_000;
/// `:normal` within `:normal`, and groups within a pattern.
pub const DEPTH: usize = 40;
/// Text that a script writes, with what `u` would need to take it back.
pub const WRITTEN_BYTES: usize = 256 << 20;
pub const PATTERN_BYTES: usize = 10_000;
pub const BACKTRACKS: usize = 1_000_000;
/// The backstop for work that no other limit can count.
pub const TIME: Duration = Duration::from_secs(20);
pub const NOTES: usize = 200;
/// What one register or the last change may hold, and all registers together, to outlast the script.
pub const KEPT_BYTES: usize = 256 << 10;
pub const ALL_KEPT_BYTES: usize = 1 << 20;

pub fn passed(what: impl std::fmt::Display) -> Fault {
    Fault::refused(format!("stopped at the limit of {what}"))
}

pub fn check_size(bytes: usize) -> Outcome {
    if bytes > WRITTEN_BYTES { Err(passed(format!("{} MiB of new text", WRITTEN_BYTES >> 20))) } else { Ok(()) }
}

pub fn check_count(count: usize) -> Outcome<usize> {
    if count > COUNT { Err(passed(format!("{COUNT} for a count"))) } else { Ok(count) }
}

pub fn repeat(text: &str, count: usize) -> Outcome<String> {
    check_size(text.len().saturating_mul(count))?;
    Ok(text.repeat(count))
}
