//! What is asked for, or of, the person in an editor: their selection, an edit's two sides, and taking hunks back.

use std::sync::Arc;

use stet_core::draft::Compiled;
use stet_core::{Edit, words};

use crate::Workspace;
use crate::call::Call;
use crate::edit::{Change, Guard, Intent, Outcome, Part};
use crate::editors::{Edited, Selection};
use crate::error::{Error, ErrorKind, Result};
use crate::history::{FileRecord, Record};
use crate::live::{Open, View};

const LINES_ROUND_A_CURSOR: usize = 10;

/// Hunks of one file to take back.
pub struct Revert {
    pub live: View,
    /// On the live text: gives the hunks as their author left them.
    pub written: Edit,
    /// On that text: gives what was there before.
    pub restored: Edit,
}

impl Workspace {
    /// The person's place as a file and its lines, and a note that says what they have there.
    pub(crate) fn selected(&self) -> Result<(View, Option<String>, String)> {
        let selections = self.editors.selections(self.root()).map_err(Error::editor)?;
        let own = selections.into_iter().filter(|each| each.path.starts_with(self.root()));
        let Selection { path, lines, text, .. } = own.max_by_key(|each| each.time).ok_or_else(|| {
            Error::new(ErrorKind::NotFound, "the user is not in a file of this project, in an editor that has stet")
        })?;
        let view = self.view(&path.to_string_lossy())?;
        let (places, note) = if view.document.notebook().is_some() {
            (None, "the user is in this notebook's JSON".to_owned())
        } else if text.is_empty() && lines.count() == 1 {
            (view.text().around(lines, LINES_ROUND_A_CURSOR), format!("the user's cursor is on line {lines}"))
        } else if lines.count() == 1 {
            (Some(lines), format!("the user has selected `{}`", words::glimpse(text.trim(), 80)))
        } else {
            (Some(lines), "the user has selected these lines".to_owned())
        };
        Ok((view, places.map(|lines| lines.to_string()), note))
    }

    pub(crate) fn announce(&self, record: Record, changes: &[Change]) {
        let unsaved = changes.iter().filter(|change| !change.on_disk).filter_map(|change| change.buffer());
        let unsaved = unsaved.map(|buffer| buffer.path.clone()).collect();
        let author = match self.call.caller.id.split(':').next() {
            None | Some("") => "a shell",
            Some(name) => name,
        };
        self.editors.announce(&Edited { root: self.root().to_owned(), record, author: author.to_owned(), unsaved });
    }

    /// An editor may be set to save a buffer that has the person's changes too.
    pub(crate) fn is_saved(&self, after: &View) -> bool {
        let on_disk = self.live(&after.location, &Open::default(), Some(&after.document));
        on_disk.is_ok_and(|on_disk| on_disk.text() == after.text())
    }

    /// A logged file before and after its edit.
    pub fn sides(&self, file: &FileRecord) -> Result<[Option<View>; 2]> {
        let load = |name: &str, blob: &Option<String>| -> Result<Option<View>> {
            let location = self.root.locate_from(self.root(), name)?;
            blob.as_ref().map(|blob| Ok(self.stored(&location, blob)?.0)).transpose()
        };
        Ok([load(&file.path, &file.before)?, load(file.moved_to.as_ref().unwrap_or(&file.path), &file.after)?])
    }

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
