//! The stated limits on input.

use std::time::Duration;

/// The largest file that is read or written, and the largest script.
pub const FILE_BYTES: usize = 128 << 20;
/// The most directives in one script.
pub const DIRECTIVES: usize = 100_000;
/// The most `s` in one directive.
pub const SUBSTITUTIONS: usize = 100;
/// The furthest that `indent` and `copy` shift a line.
pub const SHIFT_COLUMNS: usize = 1_000;
/// What a pattern may take on one file, and as much again for each 4 MiB of it.
pub const PATTERN_TIME: Duration = Duration::from_secs(10);
/// What the directives of one glob may take to find their matches.
pub const GLOB_TIME: Duration = Duration::from_secs(60);
/// The longest pattern of a `rewrite`.
pub const REWRITE_BYTES: usize = 4_000;

pub fn too_large(what: &str) -> String {
    format!("{what} is over the limit of {} MiB", FILE_BYTES >> 20)
}
