//! Stand-in stores, for processes whose sandbox lets them write only to the project and a temporary folder.
//!
//! Each is named after the usual store, so processes inside and outside a sandbox find each other's copies and edits.

use std::path::{Path, PathBuf};

use super::key;

/// Where a stand-in for `usual` may be, in order of preference.
pub fn places(usual: &Path) -> Vec<PathBuf> {
    let mut temporary = vec![std::env::temp_dir()];
    if cfg!(unix) {
        temporary.push("/tmp".into());
    }
    // Claude Code's sandbox has a folder of its own within the temporary one.
    let within = temporary.iter().flat_map(|folder| [folder.join(format!("claude-{}", user())), folder.join("claude")]);
    let name = format!(".stet-{}-{}", user(), key(usual));
    let mut places = Vec::new();
    for place in temporary.iter().cloned().chain(within).map(|folder| folder.join(&name)) {
        if place.is_absolute() && !places.contains(&place) {
            places.push(place);
        }
    }
    places
}

/// Other users can make names in a temporary folder too.
#[cfg(unix)]
pub fn is_private(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    folder.symlink_metadata().is_ok_and(|about| about.is_dir() && about.uid() == user() && about.mode() & 0o077 == 0)
}

#[cfg(not(unix))]
pub fn is_private(folder: &Path) -> bool {
    folder.is_dir()
}

#[cfg(unix)]
fn user() -> u32 {
    rustix::process::geteuid().as_raw()
}

/// Each user has a temporary folder of their own.
#[cfg(not(unix))]
fn user() -> u32 {
    0
}
