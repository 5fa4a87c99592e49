//! One change to one file, which can be staged, applied, seen to be done, and reverted after a crash.
//!
//! Applying and reverting both look at the file first, so neither overwrites what a person has changed.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
pub use stet_core::document::blob_id as digest;
use tempfile::TempPath;

use super::Contents;
use super::durable::sync;
use crate::error::{Context, Error};
use crate::live::{has_content, read_file};
use crate::metadata;
use crate::store::private;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    /// Renames a new file over the old one.
    Swap,
    /// Writes into the file itself, where a new one would lose hard links or metadata.
    Overwrite,
    Create,
    Delete,
    Move {
        to: PathBuf,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Step {
    pub action: Action,
    pub path: PathBuf,
    /// Blob ids; empty where there is no file.
    before: String,
    after: String,
    /// Holds the new content until the step is done.
    staged: PathBuf,
    /// Holds the old content from when the step starts.
    backup: PathBuf,
}

pub enum Failure {
    /// The file is not what was planned for.
    Stale,
    /// A new file cannot stand in for this one.
    CannotSwap(PathBuf),
    Error(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl Step {
    pub fn new(action: Action, path: &Path, contents: Contents, name: &str, store: &Path) -> Self {
        let folder = if action == Action::Overwrite { store } else { path.parent().unwrap_or(path) };
        let scratch = |kind: &str| folder.join(format!(".stet-{name}.{kind}"));
        let blob =
            |document: Option<&stet_core::Document>| document.map(stet_core::Document::digest).unwrap_or_default();
        let (before, after) = (blob(contents.before), blob(contents.after));
        Self { action, path: path.to_owned(), before, after, staged: scratch("new"), backup: scratch("old") }
    }

    /// The names that it changes.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let to = if let Action::Move { to } = &self.action { Some(to.as_path()) } else { None };
        std::iter::once(self.path.as_path()).chain(to)
    }

    pub fn stage(&self, contents: &Contents) -> Result<(), Failure> {
        let (before, after) = (contents.before.map(|each| each.bytes()), contents.after.map(|each| each.bytes()));
        let write = |options: &mut OpenOptions, path: &Path, bytes: Option<&[u8]>| -> io::Result<File> {
            let mut file = options.create_new(true).open(path)?;
            file.write_all(bytes.unwrap_or_default())?;
            Ok(file)
        };
        let staged = match self.action {
            Action::Swap => match write(&mut private(), &self.staged, after) {
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                    return Err(Failure::CannotSwap(self.path.clone()));
                }
                Ok(file) if metadata::copy(&self.path, &file).is_err() => {
                    return Err(Failure::CannotSwap(self.path.clone()));
                }
                Ok(file) => contents.mode.map_or(Ok(()), |mode| metadata::set_mode(&file, mode)).map(|()| file),
                failed => failed,
            },
            Action::Overwrite => write(&mut private(), &self.backup, before)
                .and_then(|backup| sync(&backup))
                .and_then(|()| write(&mut private(), &self.staged, after)),
            Action::Create => match contents.mode {
                Some(mode) => write(&mut private(), &self.staged, after)
                    .and_then(|file| metadata::set_mode(&file, mode).map(|()| file)),
                None => write(File::options().write(true), &self.staged, after),
            },
            Action::Delete | Action::Move { .. } => return Ok(()),
        };
        Ok(staged.and_then(|file| sync(&file)).cannot("write", &self.path)?)
    }

    /// Only meaningful once every step is staged.
    pub fn is_done(&self) -> bool {
        match &self.action {
            Action::Swap | Action::Overwrite | Action::Create => !self.staged.exists(),
            Action::Delete => self.backup.exists() || !self.path.exists(),
            Action::Move { to } => to.exists() && !self.path.exists(),
        }
    }

    /// Whether a step that was done has left what it should, and nobody has changed that since.
    fn still_holds(&self) -> bool {
        match &self.action {
            Action::Delete => self.backup.exists() && !self.path.exists(),
            Action::Move { to } => holds(to, &self.after).unwrap_or(false),
            _ => holds(&self.path, &self.after).unwrap_or(false),
        }
    }

    /// Whether a step that was not done would find its file as planned. One that writes in place may have torn it.
    fn still_fits(&self) -> bool {
        match &self.action {
            Action::Swap | Action::Delete => holds(&self.path, &self.before).unwrap_or(false),
            Action::Overwrite => self.new_content_if_it_fits().is_ok_and(|new| new.is_some()),
            Action::Create => self.path.symlink_metadata().is_err(),
            Action::Move { to } => to.symlink_metadata().is_err(),
        }
    }

    fn new_content_if_it_fits(&self) -> io::Result<Option<Vec<u8>>> {
        let (old, new) = (fs::read(&self.backup)?, fs::read(&self.staged)?);
        Ok(is_between(&read_file(&self.path)?, &old, &new).then_some(new))
    }

    /// `before` is the old content, if it is at hand.
    pub fn apply(&self, before: Option<&[u8]>) -> Result<(), Failure> {
        match self.try_apply(before) {
            Ok(true) => Ok(()),
            // A file that is mounted by itself, as in a container, cannot be renamed over.
            Err(error) if self.action == Action::Swap && error.kind() == io::ErrorKind::ResourceBusy => {
                Err(Failure::CannotSwap(self.path.clone()))
            }
            Err(error) if !matches!(error.kind(), io::ErrorKind::AlreadyExists | io::ErrorKind::NotFound) => {
                Ok(Err(error).cannot("write", &self.path)?)
            }
            _ => Err(Failure::Stale),
        }
    }

    /// Gives `false` if the file is not as planned.
    fn try_apply(&self, before: Option<&[u8]>) -> io::Result<bool> {
        match &self.action {
            Action::Swap => {
                remove(&self.backup)?;
                fs::hard_link(&self.path, &self.backup).or_else(|_| fs::copy(&self.path, &self.backup).map(drop))?;
                let is_old = |path| before.map_or_else(|| holds(path, &self.before), |old| has_content(path, old));
                if !is_old(&self.path)? {
                    return Ok(false);
                }
                fs::rename(&self.staged, &self.path)?;
                // The backup is the old file itself, so it shows a write that slipped in after the check.
                is_old(&self.backup)
            }
            Action::Overwrite => {
                let Some(new) = self.new_content_if_it_fits()? else { return Ok(false) };
                overwrite(&self.path, &new)?;
                fs::remove_file(&self.staged).map(|()| true)
            }
            Action::Create => rename_new(&self.staged, &self.path).map(|()| true),
            Action::Delete => Ok(holds(&self.path, &self.before)?
                && fs::rename(&self.path, &self.backup).and_then(|()| holds(&self.backup, &self.before))?),
            Action::Move { to } => Ok(holds(&self.path, &self.after)? && rename_new(&self.path, to).map(|()| true)?),
        }
    }

    /// Does nothing to a file that the step did not change, or that someone has changed since.
    pub fn revert(&self) -> io::Result<()> {
        let is_ours =
            || Ok::<_, io::Error>(!self.staged.exists() && self.path.is_file() && holds(&self.path, &self.after)?);
        match &self.action {
            Action::Swap if self.backup.exists() && is_ours()? => fs::rename(&self.backup, &self.path),
            Action::Overwrite if self.backup.exists() && self.path.is_file() => {
                let (old, now) = (fs::read(&self.backup)?, read_file(&self.path)?);
                let is_torn = fs::read(&self.staged).is_ok_and(|new| is_between(&now, &old, &new));
                if now != old && (is_torn || digest(&now) == self.after) {
                    // The new content is kept, so that a restore that is cut short can be told from a person's work.
                    if !self.staged.exists() {
                        let _ = private().create(true).open(&self.staged).and_then(|mut file| file.write_all(&now));
                    }
                    overwrite(&self.path, &old)?;
                }
                Ok(())
            }
            Action::Create if is_ours()? => fs::remove_file(&self.path),
            Action::Delete if self.backup.exists() && !self.path.exists() => rename_new(&self.backup, &self.path),
            Action::Move { to } if self.is_done() && self.still_holds() => rename_new(to, &self.path),
            _ => Ok(()),
        }
    }

    /// Whether it has replaced its file, and someone has since removed the backup, as `git clean` does.
    pub fn has_lost_its_backup(&self) -> bool {
        self.action == Action::Swap && self.is_done() && !self.backup.exists() && self.still_holds()
    }

    /// Makes a missing backup from a copy of the old content. `describe` gives the new file its metadata.
    pub fn replace_backup(&self, old: &[u8], describe: impl Fn(&File) -> io::Result<()>) -> io::Result<()> {
        if !matches!(self.action, Action::Swap | Action::Delete) || self.backup.exists() || digest(old) != self.before {
            return Ok(());
        }
        let mut backup = tempfile::NamedTempFile::new_in(self.backup.parent().unwrap_or(&self.backup))?;
        backup.write_all(old)?;
        describe(backup.as_file()).and_then(|()| sync(backup.as_file()))?;
        backup.persist_noclobber(&self.backup).map(drop).map_err(|failed| failed.error)
    }

    /// The backup goes first: without the staged file, a backup would say that the step was done.
    pub fn clear(&self) -> io::Result<()> {
        remove(&self.backup).and_then(|()| remove(&self.staged))
    }
}

/// Whether the first `done` steps still hold, and the rest still fit.
pub fn can_resume(steps: &[Step], done: usize) -> bool {
    let (done, rest) = steps.split_at(done);
    // A file that was edited and then moved is checked at its new place.
    let has_moved = |index: usize| done.get(index + 1).is_some_and(|next| next.path == done[index].path);
    (0..done.len()).all(|index| has_moved(index) || done[index].still_holds()) && rest.iter().all(Step::still_fits)
}

fn holds(path: &Path, blob: &str) -> io::Result<bool> {
    Ok(digest(&read_file(path)?) == blob)
}

/// Whether `now` is `old`, `new`, or what a write of either over the other leaves when it is cut short.
///
/// ```text
/// old     new     now
/// aaaa    bbbb    bbaa    cut short
///                 baab    someone else's work
/// ```
fn is_between(now: &[u8], old: &[u8], new: &[u8]) -> bool {
    let is_torn = |under: &[u8], over: &[u8]| {
        let written = now.iter().zip(over).take_while(|(a, b)| a == b).count();
        now.len() == under.len().max(written) && now[written..] == under[written.min(under.len())..]
    };
    now == old || now == new || is_torn(old, new) || is_torn(new, old)
}

fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    sync(&file)
}

/// A rename that fails if `to` exists.
fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    let mut from = TempPath::try_from_path(from)?;
    from.disable_cleanup(true);
    from.persist_noclobber(to).map_err(|failed| failed.error)
}

fn remove(path: &Path) -> io::Result<()> {
    let is_there = |error: &io::Error| error.kind() != io::ErrorKind::NotFound && path.symlink_metadata().is_ok();
    fs::remove_file(path).or_else(|error| if is_there(&error) { Err(error) } else { Ok(()) })
}
