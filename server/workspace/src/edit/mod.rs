//! An edit script, from its text to its outcome: gather, plan, review, commit.

mod blame;
mod by_meaning;
mod change;
mod checks;
mod dangling;
mod follow_up;
mod gather;
mod gatherer;
mod glob;
mod intent;
mod leftovers;
mod new_file;
mod outcome;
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
pub use outcome::{Fault, Outcome, Override, Receipt, Refusal};
pub(crate) use plan::Guard;
pub use remains::Remains;
use serde::Deserialize;
use stet_core::encoding::{Encoding, EncodingError};
use stet_core::script::data::DataEdit;
use stet_core::script::{self, Script};
use stet_core::{limits, words};
pub(crate) use vi::Stdin;

use crate::Workspace;
use crate::error::{Error, Result};
use crate::history::Record;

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
