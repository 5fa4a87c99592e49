//! The files that git tracks, which a walk takes in whatever hides them.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use git2::Repository;

const SUBMODULE: u32 = 0o160_000;

/// The paths in the index of the work tree at `top`, and in those of its submodules. They may not exist.
pub fn files(top: &Path) -> Vec<PathBuf> {
    // libgit2 cannot read a split or sparse index, or a repository of a newer format.
    from_index(top).or_else(|| from_git(top)).unwrap_or_default()
}

fn from_index(top: &Path) -> Option<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in Repository::open(top).ok()?.index().ok()?.iter() {
        let path = top.join(&*String::from_utf8_lossy(&entry.path));
        if entry.mode != SUBMODULE {
            found.push(path);
        } else if path.join(".git").exists() && is_plain(&path) {
            found.extend(files(&path));
        }
    }
    Some(found)
}

fn from_git(top: &Path) -> Option<Vec<PathBuf>> {
    let mut git = Command::new("git");
    // A repository's own settings could name a monitor for git to run.
    git.args(["-c", "core.fsmonitor=false", "ls-files", "-z", "--recurse-submodules"]).current_dir(top);
    let listed = git.stdin(Stdio::null()).output().ok()?.stdout;
    Some(String::from_utf8_lossy(&listed).split_terminator('\0').map(|name| top.join(name)).collect())
}

/// Whether a path exists, and leads through no symlink or `..`.
pub fn is_plain(path: &Path) -> bool {
    dunce::canonicalize(path).is_ok_and(|resolved| resolved == path)
}
