//! Taking single hunks back, as a person does from an editor's gutter.

use std::sync::Arc;

use stet_core::Edit;
use stet_core::draft::Compiled;

use crate::Workspace;
use crate::call::Call;
use crate::edit::{Guard, Intent, Outcome, Part};
use crate::error::{Error, Result};
use crate::history::Record;
use crate::live::View;

/// Hunks of one file to take back.
pub struct Revert {
    pub live: View,
    /// On the live text: gives the hunks as their author left them.
    pub written: Edit,
    /// On that text: gives what was there before.
    pub restored: Edit,
}

impl Workspace {
    /// It is merged like any edit, so what the person has typed in those hunks stays, or stops it.
    pub fn revert(&self, call: &Call, files: Vec<Revert>) -> Result<Outcome> {
        let intents = files.into_iter().map(|Revert { live, written, restored }| {
            let document = live.document.edited(&live.location.path, &written);
            let document = Arc::new(document.map_err(|why| Error::about(&live.location.name, why))?);
            let mut intent = Intent::new(live.location.clone(), 0);
            let compiled = Compiled::from_line(0, restored, Vec::new());
            intent.parts.push(Part { base: View { document, ..live }, seen: Vec::new(), compiled });
            Ok(intent)
        });
        self.during(call).transact(intents.collect::<Result<_>>()?, Vec::new(), Guard::Merges, false, Record::default())
    }
}
