//! An edit script, from its text to its outcome: gather, plan, review, commit.

mod blame;
mod by_meaning;
mod change;
mod checks;
mod dangling;
mod gather;
mod gatherer;
mod glob;
mod intent;
mod leftovers;
mod new_file;
mod plan;
mod remains;
mod renames;
mod retry;
mod review;
mod summary;
mod versions;
mod vi;

pub use change::{Change, Effect, Role};
use gather::Gathered;
pub(crate) use intent::{FileOp, Intent, Part};
pub(crate) use plan::Guard;
pub use remains::Remains;
use serde::Deserialize;
use stet_core::encoding::{Encoding, EncodingError};
use stet_core::place::Problem;
use stet_core::script::data::DataEdit;
use stet_core::script::{self, Script};
use stet_core::{Hunk, Lines, diff, limits, words};
pub(crate) use vi::Stdin;

use crate::Workspace;
use crate::diff::still_seen;
use crate::error::{Error, Result};
use crate::history::Record;
use crate::live::View;

pub(crate) const ONE_FORM: &str = "send one of `script` and `edits`";

#[derive(Debug, Default, clap::Args, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EditRequest {
    #[arg(skip)]
    pub script: Option<String>,
    /// The same edits, given as data.
    #[arg(skip)]
    pub edits: Option<Vec<DataEdit>>,
    /// Print the diff and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Override the syntax guard, and any other whose refusal offers it
    #[arg(long)]
    pub force: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Options {
    pub dry_run: bool,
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
    /// How many later edits it took back with that one.
    pub also_undoes: usize,
    pub changes: Vec<Change>,
    /// About no one file.
    pub notes: Vec<String>,
    /// What the caller may still have to mend.
    pub remains: Vec<Remains>,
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
    pub overridable: Option<Override>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Override {
    /// The refusal shows the unseen lines, so the same script will pass.
    Resend,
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
    pub(crate) fn edit(&self, request: &EditRequest) -> Result<Outcome> {
        let options = Options { dry_run: request.dry_run, force: request.force };
        match (&request.script, &request.edits) {
            (Some(script), None) => self.edit_script(script.as_bytes(), options),
            (None, Some(edits)) => self.edit_data(edits, options),
            _ => Err(Error::refused(ONE_FORM)),
        }
    }

    fn edit_script(&self, script: &[u8], mut options: Options) -> Result<Outcome> {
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

    fn edit_data(&self, edits: &[DataEdit], options: Options) -> Result<Outcome> {
        let texts = || edits.iter().flat_map(DataEdit::texts);
        if texts().any(|text| text.contains('\0')) {
            return Err(Error::refused(NUL));
        }
        self.run(&script::data::script(edits), options, texts().map(String::len).sum(), None)
    }

    pub(crate) fn run(&self, script: &Script, options: Options, script_bytes: usize, stdin: Stdin) -> Result<Outcome> {
        if script.sections.is_empty() && script.malformed.is_empty() {
            return Err(Error::refused(
                "the script is empty; start it with the `@@@ PATH BLOB` line of a read".to_owned(),
            ));
        }
        let Gathered { intents, faults, notes, known, remains } = self.gather(script, options.force, stdin)?;
        let guard = if options.force { Guard::FinerMerges } else { Guard::Always };
        let mut outcome =
            self.transact(intents, faults, guard, options.dry_run, Record { script_bytes, ..Record::default() })?;
        if let Outcome::Applied(receipt) | Outcome::Preview(receipt) = &mut outcome {
            receipt.notes.extend(notes);
            self.summarize(receipt, script, &known);
        }
        if let Outcome::Applied(receipt) = &mut outcome {
            receipt.remains = remains.into_iter().filter_map(|pending| pending.after(&receipt.changes)).collect();
            receipt.notes.extend(self.new_errors(&receipt.changes));
        }
        if matches!(outcome, Outcome::Refused(_)) && !options.dry_run {
            self.record_refusal(script_bytes);
        }
        Ok(outcome)
    }

    /// What comes after a commit, and cannot fail it.
    pub(crate) fn follow_up(&self, change: &mut Change, intent: &Intent, saved: bool) {
        change.on_disk = change.buffer().is_none_or(|buffer| match &change.after {
            Some(after) if buffer.unsaved => self.is_saved(after),
            _ => saved || !change.is_something(),
        });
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
        let mut seen: Vec<Lines> = seen.collect();
        // The script did not name the live text, but its sender may know that too.
        let unnamed =
            change.before.as_ref().filter(|_| change.merged || intent.parts.iter().all(|part| part.seen.is_empty()));
        if let Some(before) = unnamed {
            let known = self.store.seen(&before.location.path, before.document.blob(), &self.call.caller);
            let hunks: Vec<Hunk> =
                change.hunks.iter().filter(|hunk| hunk.before.len() != hunk.after.len()).cloned().collect();
            seen.extend(still_seen(&known, before, after, &hunks));
        }
        self.mark_seen(after, blob, seen);
        if let Some(run) = &intent.vi {
            change.cursor = self.keep_vi_state(run, after, blob);
        }
    }
}

const NUL: &str = "the script has a NUL byte, which would make a file binary";

/// A script is UTF-8, or UTF-16 with a BOM.
pub fn decode_script(script: &[u8]) -> Result<std::borrow::Cow<'_, str>> {
    if script.len() > limits::FILE_BYTES {
        return Err(Error::refused(limits::too_large("the script")));
    }
    match Encoding::decode(script, None) {
        Ok((text, encoding)) if !encoding.has_stand_ins() => Ok(text),
        Err(EncodingError::Binary) => Err(Error::refused(NUL)),
        _ => Err(Error::refused("the script is not UTF-8; send it as UTF-8, whatever the file's encoding is")),
    }
}
