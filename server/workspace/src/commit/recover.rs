//! Ending a commit whose process died. Only a request in the same root does it, and its reply says so.

use std::collections::HashMap;
use std::path::PathBuf;

use stet_core::words;

use super::journal::{Journal, Phase};
use super::step::{self, Step};
use super::{HeldSignals, apply_steps};
use crate::Workspace;
use crate::error::Result;
use crate::store::{Subfolder, WriteLock};
use crate::{history, metadata};

impl Workspace {
    pub(super) fn journal_file(&self) -> PathBuf {
        self.store.file(Subfolder::Journals, self.root(), "")
    }

    /// Takes the write lock, and first deals with what a dead writer left.
    pub(crate) fn write_lock(&self) -> Result<WriteLock> {
        self.store.check_writable()?;
        let lock = self.store.lock(self.root(), &self.call.control)?;
        // A journal in another store is left to its own side: a sandboxed process must not direct writes outside.
        if let Some((journal, phase)) = Journal::load(&self.journal_file()) {
            self.recover(&journal, phase)?;
        }
        Ok(lock)
    }

    /// Waits for a commit under way, so that a reader never sees half of it.
    pub(crate) fn settle(&self) -> Result<()> {
        if self.store.everywhere(&self.journal_file()).any(|journal| journal.exists()) {
            self.store.lock(self.root(), &self.call.control)?;
        }
        Ok(())
    }

    pub(crate) fn end_interrupted_commit(&self) -> Result<()> {
        if self.journal_file().exists() && self.store.check_writable().is_ok() {
            self.write_lock().map(drop)
        } else {
            Ok(())
        }
    }

    /// Finishes it if what it did still holds and the rest still fits. Otherwise takes back what is left of it.
    fn recover(&self, journal: &Journal, phase: Phase) -> Result<()> {
        let _signals = HeldSignals::hold();
        let done = journal.steps.iter().take_while(|step| step.is_done()).count();
        let can_finish = || {
            let has_begun = done > 0 || !journal.buffers.is_empty();
            has_begun && step::can_resume(&journal.steps, done) && self.buffers_took(journal)
        };
        let rest: &[Step] = &journal.steps[done..];
        let finished = phase == Phase::Done
            || (phase == Phase::Applying && can_finish() && apply_steps(journal, rest, &[]).is_ok());
        if finished && self.last_id() < journal.record.id {
            let _ = history::append(&self.store, &journal.log, &journal.record);
        } else if !finished && phase != Phase::Staging {
            if phase == Phase::Applying && journal.steps.iter().any(Step::has_lost_its_backup) {
                self.replace_backups(journal);
            }
            journal.roll_back()?;
        }
        journal.close(finished);
        let (id, files) = (journal.record.id, words::count(journal.record.files.len(), "file"));
        match phase {
            Phase::Staging | Phase::Done => {}
            _ if finished => self.call.control.notify(format!("finished edit {id}, of {files}, which was interrupted")),
            _ => self.call.control.notify(format!(
                "took back an interrupted edit of {files}; those that have changed since were left alone"
            )),
        }
        Ok(())
    }

    /// The store has each old content too, for `undo`.
    fn replace_backups(&self, journal: &Journal) {
        let files: HashMap<PathBuf, _> =
            journal.record.files.iter().map(|it| (self.root().join(&it.path), it)).collect();
        for step in &journal.steps {
            let Some(file) = files.get(&step.path) else { continue };
            let Some((old, _)) = file.before.as_ref().and_then(|blob| self.store.snapshot(&step.path, blob)) else {
                continue;
            };
            let moved = file.moved_to.as_ref().filter(|_| !step.path.exists()).map(|to| self.root().join(to));
            // Where this fails, the file stays as the edit left it.
            let _ = step.replace_backup(&old.bytes, |backup| match file.after {
                Some(_) => metadata::copy(moved.as_ref().unwrap_or(&step.path), backup),
                None => file.mode.map_or(Ok(()), |mode| metadata::set_mode(backup, mode)),
            });
        }
    }

    /// Whether the editors got their part. One that could not report it to the dead writer has taken it back.
    fn buffers_took(&self, journal: &Journal) -> bool {
        journal.buffers.iter().all(|(path, after)| {
            let buffers = self.editors.buffers(std::slice::from_ref(path)).unwrap_or_default();
            buffers.iter().any(|buffer| step::digest(buffer.text.as_bytes()) == *after)
        })
    }
}
