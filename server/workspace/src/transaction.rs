//! From intents to an outcome: plan, review, commit, and plan again if a file moved meanwhile.

use crate::Workspace;
use crate::commit::Committed;
use crate::edit::{Change, Fault, Guard, Intent, Outcome, Receipt};
use crate::error::{Error, Result};
use crate::history::{self, Record};
use crate::live::View;

/// How often a plan is made again because a file or buffer moved under it.
const ATTEMPTS: usize = 50;

impl Workspace {
    /// Plans `intents` onto the live texts, and commits them unless there is a fault. `record` is filled in and logged.
    pub(crate) fn transact(
        &self,
        mut intents: Vec<Intent>,
        mut faults: Vec<Fault>,
        guard: Guard,
        dry_run: bool,
        record: Record,
    ) -> Result<Outcome> {
        let mut receipt = Receipt { undoes: record.undoes, script_bytes: record.script_bytes, ..Receipt::default() };
        if dry_run || !faults.is_empty() {
            let (changes, more) = self.plan(&intents, guard)?;
            faults.extend(more);
            return Ok(if faults.is_empty() {
                Outcome::Preview(Receipt { changes, ..receipt })
            } else {
                Outcome::refused(faults)
            });
        }
        let mut reviewed = false;
        let mut lock = self.write_lock()?;
        for _ in 0..ATTEMPTS {
            let (mut changes, faults) = self.plan(&intents, guard)?;
            if !faults.is_empty() {
                return Ok(Outcome::refused(faults));
            }
            if !std::mem::replace(&mut reviewed, true) && changes.iter().any(|change| change.buffer_edit().is_some()) {
                // A person may take minutes, so other writers go ahead meanwhile.
                drop(lock);
                let was_asked = self.review(&mut intents, &changes)?;
                lock = self.write_lock()?;
                if was_asked {
                    continue;
                }
            }
            let record = self.describe(&mut changes, record.clone())?;
            let committed = if record.files.is_empty() {
                Committed::Done { saved: true, logged: false }
            } else {
                self.commit(&lock, &changes, &record)?
            };
            if let Committed::Done { saved, logged } = committed {
                drop(lock);
                changes.iter_mut().zip(&intents).for_each(|(change, intent)| self.follow_up(change, intent, saved));
                (receipt.id, receipt.changes) = (logged.then_some(record.id), changes);
                return Ok(Outcome::Applied(receipt));
            }
        }
        Err(Error::refused("a file kept changing while it was being written; send the edit again"))
    }

    /// Stores both sides of each change, which `undo` will need, and completes the record for the log.
    fn describe(&self, changes: &mut [Change], mut record: Record) -> Result<Record> {
        let keep = |view: &Option<View>| view.as_ref().map(|view| self.keep(view)).transpose();
        let blobs = self.each(changes, |change| Ok::<_, Error>((keep(&change.before)?, keep(&change.after)?)));
        for (change, blobs) in changes.iter_mut().zip(blobs) {
            let (before, after) = blobs?;
            change.blob.clone_from(&after);
            if change.is_something() {
                record.add(change, before, after, &self.root);
            }
        }
        Ok(Record { id: history::last_id(&self.log_file()) + 1, time: history::now(), ..record })
    }
}
