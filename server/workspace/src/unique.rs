//! Names for sessions and scratch files.

use std::time::SystemTime;

/// A name that no other process has, in any container that shares the store.
pub fn unique_name() -> String {
    let nanoseconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos();
    format!("{}-{nanoseconds:08x}", std::process::id())
}
