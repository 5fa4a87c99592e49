//! From intents to an outcome: plan, review, commit, and plan again if a file moved meanwhile.
//!
//! Only the commit needs the write lock. A merge may take seconds and a review minutes, and others go ahead of both.

use std::collections::HashSet;
use std::path::Path;

use stet_hosts::Access;

use crate::Workspace;
use crate::call::Progress;
use crate::commit::Committed;
use crate::edit::{Change, Fault, FileOp, Guard, Intent, Outcome, Receipt};
use crate::error::{Error, Result};
use crate::history::{self, Record};
use crate::live::View;
use crate::parallel::each_mut;

/// How often a plan is made again because a file or buffer moved under it.
const ATTEMPTS: usize = 50;
/// After this many the plan is made under the lock, so that quicker writers cannot starve it.
const UNLOCKED_ATTEMPTS: usize = 2;

/// The short ids of a file before and after.
type Blobs = (Option<String>, Option<String>);

impl Workspace {
    /// Every write passes here. A file that a glob or a vi script leaves as it is needs no right to change it.
    fn plan_within_rights(&self, intents: &[Intent], guard: Guard) -> Result<(Vec<Change>, Vec<Fault>)> {
        let (changes, faults) = self.plan(intents, guard)?;
        if !self.call.caller.is_agent {
            return Ok((changes, faults));
        }
        let changed = changes.iter().filter(|change| change.is_something()).filter_map(|change| change.before.as_ref());
        let changed: HashSet<&Path> = changed.map(|view| &*view.location.path).collect();
        let writes = |it: &&Intent| {
            !matches!(it.op, FileOp::Edit)
                || it.matches.is_none() && it.vi.is_none()
                || changed.contains(&*it.location.path)
        };
        let denials = intents.iter().filter(writes).filter_map(|intent| {
            let moved_to = if let FileOp::Move(to) = &intent.op { Some(to) } else { None };
            let checked =
                [&intent.location].into_iter().chain(moved_to).try_for_each(|it| self.root.check(it, Access::Write));
            checked.err().map(|denial| Fault::new(intent.line, denial))
        });
        let faults = denials.chain(faults).collect();
        Ok((changes, faults))
    }

    /// Plans `intents` onto the live texts, and commits them unless there is a fault. `record` is filled in and logged.
    pub(crate) fn transact(
        &self,
        mut intents: Vec<Intent>,
        mut faults: Vec<Fault>,
        guard: Guard,
        dry_run: bool,
        record: Record,
    ) -> Result<Outcome> {
        let mut receipt = Receipt {
            undoes: record.undoes,
            also_undoes: record.also_undoes.len(),
            script_bytes: record.script_bytes,
            ..Receipt::default()
        };
        if dry_run || !faults.is_empty() {
            let (changes, more) = self.plan_within_rights(&intents, guard)?;
            faults.extend(more);
            return Ok(if faults.is_empty() {
                Outcome::Preview(Receipt { changes, ..receipt })
            } else {
                Outcome::refused(faults)
            });
        }
        let (mut reviewed, mut waited, mut losses, mut held) = (false, false, 0, None);
        for _ in 0..ATTEMPTS {
            let (mut changes, faults) = self.plan_within_rights(&intents, guard)?;
            self.call.control.check()?;
            if !faults.is_empty() {
                return Ok(Outcome::refused(faults));
            }
            if !std::mem::replace(&mut reviewed, true) {
                let was_asked = self.review(&mut intents, &changes);
                self.call.control.report(Progress::Resumed);
                self.call.control.check()?;
                if was_asked? {
                    continue;
                }
            }
            if !std::mem::replace(&mut waited, true) && self.wait_while_busy(&changes)? {
                continue;
            }
            let blobs = self.keep_both_sides(&changes)?;
            let is_planned_under_lock = held.is_some();
            let lock = held.take().map_or_else(|| self.write_lock(), Ok)?;
            self.call.control.check()?;
            // A commit checks what it writes. What seemed to be there already may have been another's, since rolled back.
            let doubtful = changes.iter().filter(|change| lock.was_contended || !change.is_something());
            if is_planned_under_lock || self.is_current(doubtful)? {
                let record = self.describe(&mut changes, blobs, record.clone());
                let committed = match record.files.is_empty() {
                    true => Committed::Done { saved: true, logged: false },
                    false => self.commit(&lock, &changes, &record)?,
                };
                if let Committed::Done { saved, logged } = committed {
                    drop(lock);
                    each_mut(&mut changes, |index, change| self.follow_up(change, &intents[index], saved));
                    (receipt.id, receipt.changes) = (logged.then_some(record.id), changes);
                    if logged {
                        self.announce(record, &receipt.changes);
                    }
                    return Ok(Outcome::Applied(receipt));
                }
            }
            losses += 1;
            held = (losses >= UNLOCKED_ATTEMPTS).then_some(lock);
        }
        Err(Error::refused("a file kept changing while it was being written").with_hint("send the edit again"))
    }

    /// Whether each live text is still the one that was planned for, and in the same buffer or in none.
    fn is_current<'a>(&self, changes: impl Iterator<Item = &'a Change>) -> Result<bool> {
        let planned: Vec<&View> = changes.filter_map(|change| change.before.as_ref()).collect();
        if planned.is_empty() {
            return Ok(true);
        }
        let open = self.open_under(&planned.iter().map(|view| view.location.path.clone()).collect::<Vec<_>>())?;
        let holder = |view: &View| view.buffer.as_ref().map(|buffer| (buffer.session.clone(), buffer.unsaved));
        Ok(planned.iter().all(|view| {
            let live = self.live(&view.location, &open, Some(&view.document));
            live.is_ok_and(|live| live.document.bytes() == view.document.bytes() && holder(&live) == holder(view))
        }))
    }

    /// Stores the texts that `undo` will need.
    fn keep_both_sides(&self, changes: &[Change]) -> Result<Vec<Blobs>> {
        let keep = |view: &Option<View>| view.as_ref().map(|view| self.keep(view)).transpose();
        self.each(changes, |change| Ok((keep(&change.before)?, keep(&change.after)?))).into_iter().collect()
    }

    /// Completes the record for the log. The lock is held.
    fn describe(&self, changes: &mut [Change], blobs: Vec<Blobs>, mut record: Record) -> Record {
        for (change, (before, after)) in changes.iter_mut().zip(blobs) {
            change.blob.clone_from(&after);
            if change.is_something() {
                record.add(change, before, after, &self.root);
            }
        }
        Record { id: self.last_id() + 1, time: history::now(), caller: Some(self.call.caller.id.clone()), ..record }
    }
}
