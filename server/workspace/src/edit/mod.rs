//! An edit script, from its text to its outcome: gather, plan, review, commit.

mod blame;
mod change;
mod gather;
mod glob;
mod plan;
mod renames;
mod retry;
mod review;

pub use change::Change;
pub(crate) use gather::Stdin;
pub(crate) use plan::{Fate, Guard, Intent, Part};
use stet_core::encoding::{Encoding, EncodingError};
use stet_core::place::Problem;
use stet_core::script::data::DataEdit;
use stet_core::script::{self, Script};
use stet_core::{Hunk, Lines, diff, limits, words};

use crate::Workspace;
use crate::commit::Committed;
use crate::diff::still_seen;
use crate::error::{Error, Result};
use crate::history::{self, Record};
use crate::live::View;

/// How often a plan is made again because a file or buffer moved under it.
const ATTEMPTS: usize = 50;

#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    pub dry_run: bool,
    /// Skips the syntax guard, and allows a rename to a name that is taken.
    pub force: bool,
}

#[derive(Debug)]
pub enum Outcome {
    Applied(Receipt),
    Preview(Receipt),
    Refused(Refusal),
}

#[derive(Debug, Default)]
pub struct Receipt {
    /// What `undo` calls this edit; `None` if nothing was written.
    pub id: Option<u64>,
    pub undoes: Option<u64>,
    pub changes: Vec<Change>,
    /// The size of what the caller sent.
    pub script_bytes: usize,
}

#[derive(Debug)]
pub struct Refusal {
    /// In the script's order.
    pub faults: Vec<Fault>,
    /// What `@@@ retry` calls this script.
    pub retry: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Fault {
    /// The script line of the directive or section; 0 for the script as a whole.
    pub line: usize,
    /// The start of that line.
    pub directive: String,
    pub message: String,
    /// The lines that would help to mend it.
    pub show: Option<(View, Vec<Lines>)>,
    /// Whether the directive may be right as it is, and what its retry then needs.
    pub insist: Option<Insist>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Insist {
    /// The refusal shows the unseen lines, so the same script will pass.
    Again,
    Force,
}

impl Fault {
    pub(crate) fn new(line: usize, message: impl ToString) -> Self {
        Self { line, message: message.to_string(), ..Self::default() }
    }

    pub(crate) fn in_view(line: usize, view: &View, problem: Problem) -> Self {
        let show = (!problem.show.is_empty()).then(|| (view.clone(), problem.show));
        Self { show, ..Self::new(line, view.document.encoding().display(&problem.message)) }
    }
}

impl Outcome {
    pub(crate) fn refused(mut faults: Vec<Fault>) -> Self {
        faults.sort_by_key(|fault| fault.line);
        Self::Refused(Refusal { faults, retry: None })
    }
}

impl Workspace {
    /// Runs an edit script. It is UTF-8, or UTF-16 with a BOM.
    pub fn edit(&self, script: &[u8], mut options: Options) -> Result<Outcome> {
        let typed = decode_script(script)?;
        let (mut text, mut parsed) = (typed.clone(), script::parse(&typed));
        if let Some(retry) = parsed.retry.take() {
            options.force |= retry.force;
            text = self.retried(&retry, &typed)?.into();
            parsed = script::parse(&text);
        }
        let mut outcome = self.run(&parsed, options, script.len(), None)?;
        if let Outcome::Refused(refusal) = &mut outcome {
            let lines: Vec<&str> = text.lines().collect();
            for fault in &mut refusal.faults {
                let line = fault.line.checked_sub(1).and_then(|index| lines.get(index));
                fault.directive =
                    line.map_or_else(String::new, |line| words::glimpse(line.trim_end(), 40).into_owned());
            }
            refusal.retry = self.keep_refused(&text).filter(|_| !parsed.sections.is_empty());
        }
        Ok(outcome)
    }

    /// Runs the same edits, given as data.
    pub fn edit_data(&self, edits: &[DataEdit], options: Options) -> Result<Outcome> {
        let texts = || edits.iter().flat_map(|edit| [&edit.text, &edit.old, &edit.new]).flatten();
        if texts().any(|text| text.contains('\0')) {
            return Err(Error::Refused(NUL.to_owned()));
        }
        self.run(&script::data::script(edits), options, texts().map(String::len).sum(), None)
    }

    pub(crate) fn run(&self, script: &Script, options: Options, script_bytes: usize, stdin: Stdin) -> Result<Outcome> {
        if script.sections.is_empty() && script.malformed.is_empty() {
            return Err(Error::Refused(
                "the script is empty; start it with the `@@@ PATH BLOB` line of a read".to_owned(),
            ));
        }
        self.settle()?;
        let (intents, faults) = self.gather(script, stdin)?;
        let guard = if options.force { Guard::FinerMerges } else { Guard::Always };
        let outcome =
            self.carry_out(intents, faults, guard, options.dry_run, Record { script_bytes, ..Record::default() })?;
        if matches!(outcome, Outcome::Refused(_)) && !options.dry_run {
            self.record_refusal(script_bytes);
        }
        Ok(outcome)
    }

    /// Plans `intents` onto the live texts, and commits them unless there is a fault. `record` is filled in and logged.
    pub(crate) fn carry_out(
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
        Err(Error::Refused("a file kept changing while it was being written; send the edit again".to_owned()))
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

    /// What comes after a commit, and cannot fail it.
    fn follow_up(&self, change: &mut Change, intent: &Intent, saved: bool) {
        change.on_disk = change.buffer().is_none_or(|buffer| !buffer.unsaved && (saved || !change.is_something()));
        let (Some(after), Some(blob)) = (&change.after, &change.blob) else { return };
        self.recent.remember(&after.location.path, &after.document);
        let seen = intent.parts.iter().filter(|part| !part.seen.is_empty()).flat_map(|part| {
            // The caller knows the lines that it rewrote in place, but not those that others did.
            let hunks: Vec<Hunk> = if change.merged {
                diff::line_hunks(part.base.text().as_str(), after.text().as_str())
            } else {
                change.hunks.iter().filter(|hunk| hunk.before.len() != hunk.after.len()).cloned().collect()
            };
            still_seen(&part.seen, &part.base, after, &hunks)
        });
        self.mark_seen(after, blob, seen.collect());
        if let Some(run) = &intent.vi {
            change.cursor = self.keep_vi_state(run, after, blob);
        }
    }
}

const NUL: &str = "the script has a NUL byte, which would make a file binary";

pub(crate) fn decode_script(script: &[u8]) -> Result<std::borrow::Cow<'_, str>> {
    if script.len() > limits::FILE_BYTES {
        return Err(Error::Refused(limits::too_large("the script")));
    }
    match Encoding::decode(script, None) {
        Ok((text, encoding)) if !encoding.has_stand_ins() => Ok(text),
        Err(EncodingError::Binary) => Err(Error::Refused(NUL.to_owned())),
        _ => {
            Err(Error::Refused("the script is not UTF-8; send it as UTF-8, whatever the file's encoding is".to_owned()))
        }
    }
}
