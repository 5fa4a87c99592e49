//! The one write path: a plan's changes reach files and buffers, all of them or none.
//!
//! New contents are staged beside their files under a journal, and then swapped in step by step.

mod buffers;
mod durable;
mod folder_lock;
mod journal;
mod recover;
mod signals;
mod step;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use signals::HeldSignals;
use stet_core::Document;

use self::buffers::buffer_edits;
use self::folder_lock::FolderLock;
use self::journal::{Journal, Phase};
use self::step::{Action, Failure, Step};
use crate::Workspace;
use crate::call::Progress;
use crate::edit::Change;
use crate::editors::{BufferEdit, Delivery};
use crate::error::{Context, Error, Result};
use crate::history::{self, Record};
use crate::metadata;
use crate::parallel::try_each_syncing;
use crate::store::WriteLock;
use crate::unique::unique_name;

pub(crate) enum Committed {
    /// `saved`: the editors saved the buffers that had no unsaved changes.
    Done { saved: bool, logged: bool },
    /// Something changed under the plan, and all is as it was.
    Stale,
}

/// What a step writes, and what it replaces.
#[derive(Clone, Copy)]
struct Contents<'a> {
    before: Option<&'a Document>,
    after: Option<&'a Document>,
    mode: Option<u32>,
}

impl Workspace {
    pub(crate) fn commit(&self, _lock: &WriteLock, changes: &[Change], record: &Record) -> Result<Committed> {
        let _signals = HeldSignals::hold();
        self.call.control.report(Progress::Committing);
        let buffers = buffer_edits(changes);
        let mut in_place = HashSet::new();
        loop {
            let (journal, contents) = self.journal_for(changes, record, &buffers, &in_place);
            let outcome = self.attempt(&journal, &contents, &buffers);
            match outcome {
                Ok(_) => _ = journal.enter(Phase::Done),
                Err(_) => journal.roll_back()?,
            }
            let logged = outcome.is_ok() && history::append(&self.store, &journal.log, record).is_ok();
            journal.close(outcome.is_ok());
            return match outcome {
                Ok(saved) => Ok(Committed::Done { saved, logged }),
                Err(Failure::Stale) => Ok(Committed::Stale),
                Err(Failure::CannotSwap(path)) if in_place.insert(path.clone()) => continue,
                Err(Failure::CannotSwap(path)) => Err("its metadata cannot be kept").cannot("write", &path),
                Err(Failure::Error(refusal)) if refusal.is_refusal() => Err(refusal),
                Err(Failure::Error(why)) => Err(Error::system(format!("{why}; nothing changed"))),
            };
        }
    }

    fn journal_for<'a>(
        &self,
        changes: &'a [Change],
        record: &Record,
        buffers: &[BufferEdit],
        in_place: &HashSet<PathBuf>,
    ) -> (Journal, Vec<Contents<'a>>) {
        let mut journal = Journal::new(self.journal_file(), self.log_file(), record.clone());
        journal.folders = record.folders.iter().map(|folder| self.root().join(folder)).collect();
        journal.buffers = buffers
            .iter()
            .map(|each| (each.buffer.path.clone(), step::digest(each.edit.apply(&each.buffer.text).as_bytes())))
            .collect();
        // Process ids repeat across sandboxes.
        let (mut contents, unique) = (Vec::new(), unique_name());
        for change in changes.iter().filter(|change| change.buffer().is_none()) {
            let (before, after) = (change.before.as_ref(), change.after.as_ref());
            let each = Contents {
                before: before.map(|view| &*view.document),
                after: after.map(|view| &*view.document),
                mode: change.mode,
            };
            let mut add = |action, path: &Path| {
                let name = format!("{unique}-{}", journal.steps.len());
                journal.steps.push(Step::new(action, path, each, &name, journal.folder()));
                contents.push(each);
            };
            match (before, after) {
                (None, Some(after)) => add(Action::Create, &after.location.path),
                (Some(before), None) => add(Action::Delete, &before.location.path),
                (Some(before), Some(after)) => {
                    let (from, to) = (&before.location.path, &after.location.path);
                    if before.document.bytes() != after.document.bytes() {
                        let swaps = !in_place.contains(from) && metadata::can_swap(from);
                        add(if swaps { Action::Swap } else { Action::Overwrite }, from);
                    }
                    if from != to {
                        add(Action::Move { to: to.clone() }, from);
                    }
                }
                (None, None) => {}
            }
        }
        (journal, contents)
    }

    /// Buffers go last: an editor's refusal can be made good on disk, but not the other way round.
    fn attempt(&self, journal: &Journal, contents: &[Contents], buffers: &[BufferEdit]) -> Result<bool, Failure> {
        journal.open()?;
        let staging: Vec<_> = journal.steps.iter().zip(contents).collect();
        let stage = |(step, contents): &(&Step, &Contents)| step.stage(contents);
        try_each_syncing(&staging, self.counting(staging.len(), stage))?;
        journal.enter(Phase::Applying)?;
        apply_steps(journal, &journal.steps, contents)?;
        if buffers.is_empty() {
            return Ok(true);
        }
        match self.editors.apply(buffers).map_err(Error::editor)? {
            Delivery::Applied { saved } => Ok(saved),
            Delivery::Stale => Err(Failure::Stale),
            Delivery::Declined(why) => Err(Error::editor(format!("the editor declined the edit: {why}")).into()),
        }
    }
}

/// After a crash there are no `contents`.
fn apply_steps(journal: &Journal, steps: &[Step], contents: &[Contents]) -> Result<(), Failure> {
    let mut lock = FolderLock::default();
    for (index, step) in steps.iter().enumerate() {
        lock.cover(&step.path);
        step.apply(contents.get(index).and_then(|each| each.before).map(Document::bytes))?;
    }
    drop(lock);
    Ok(journal.sync_folders()?)
}
