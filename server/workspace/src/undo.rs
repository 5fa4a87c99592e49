//! Taking an edit back: its inverse, merged like any other edit.

use std::fs;

use serde::Deserialize;
use stet_core::Edit;
use stet_core::draft::Compiled;

use crate::Workspace;
use crate::edit::{FileOp, Guard, Intent, Outcome, Part};
use crate::error::{Error, Result};
use crate::history::{self, FileRecord, Record};
use crate::live::View;

#[derive(Debug, Default, clap::Args, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UndoRequest {
    /// As `stet log` lists it [default: the latest]
    pub id: Option<u64>,
    /// Print the diff and change nothing
    #[arg(long)]
    pub dry_run: bool,
}

impl Workspace {
    /// With no id, takes back the latest edit that still stands: for an agent, its own.
    /// Undoing an undo by its id redoes the edit.
    pub(crate) fn undo(&self, &UndoRequest { id, dry_run }: &UndoRequest) -> Result<Outcome> {
        let records = self.log()?;
        let undone = history::undone(&records);
        let caller = &self.call.caller;
        let is_own = |record: &Record| !caller.is_agent || record.caller.as_ref().is_none_or(|id| *id == caller.id);
        let record = match id {
            Some(id) if undone.contains(&id) => Err(format!("edit {id} is undone already")),
            Some(id) => records
                .iter()
                .rfind(|record| record.id == id)
                .ok_or(format!("there is no edit {id} in this root's log")),
            None => (records
                .iter()
                .rfind(|record| record.undoes.is_none() && !undone.contains(&record.id) && is_own(record)))
            .ok_or_else(|| match records.iter().all(is_own) {
                true => "there is no edit to undo".to_owned(),
                false => "there is no edit of yours to undo; another caller's needs its id, from `stet log`".to_owned(),
            }),
        };
        let record = record.map_err(Error::refused)?;
        let intents = record.files.iter().map(|file| self.inverse(record.id, file)).collect::<Result<_>>()?;
        let outcome = self.transact(
            intents,
            Vec::new(),
            Guard::Merges,
            dry_run,
            Record { undoes: Some(record.id), ..Record::default() },
        )?;
        if matches!(outcome, Outcome::Applied(_)) {
            // This fails, as it should, where a folder has other files in it.
            let folders =
                record.folders.iter().rev().filter_map(|folder| self.root.locate_from(self.root(), folder).ok());
            folders.for_each(|folder| drop(fs::remove_dir(folder.path)));
        }
        Ok(outcome)
    }

    fn inverse(&self, id: u64, file: &FileRecord) -> Result<Intent> {
        let origin = self.root.locate_from(self.root(), &file.path)?;
        let destination = self.root.locate_from(self.root(), file.moved_to.as_ref().unwrap_or(&file.path))?;
        let load = |location, blob: &Option<String>| -> Result<Option<View>> {
            let expired =
                |_| Error::about(&file.path, format!("the snapshots of edit {id} have expired, or need --encoding"));
            blob.as_ref().map(|blob| self.stored(location, blob).map(|(view, _)| view).map_err(expired)).transpose()
        };
        let (before, after) = (load(&origin, &file.before)?, load(&destination, &file.after)?);
        let mut intent = Intent::new(destination, 0);
        intent.op = match (&before, &after) {
            (Some(before), None) => FileOp::Create { document: before.document.clone(), mode: file.mode },
            (None, _) => FileOp::Delete,
            _ if file.moved_to.is_some() => FileOp::Move(origin),
            _ => FileOp::Edit,
        };
        if let Some(after) = after {
            let edit = before
                .as_ref()
                .map(|before| Edit::between(after.text().as_str(), before.text().as_str()))
                .unwrap_or_default();
            let compiled = Compiled::from_line(0, edit, Vec::new());
            intent.parts.push(Part { base: after, seen: Vec::new(), compiled });
            intent.exactly = before.map(|before| before.document);
        }
        Ok(intent)
    }
}
