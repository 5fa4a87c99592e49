//! Taking an edit back: its inverse, merged like any other edit.

mod series;

use std::collections::{HashMap, HashSet};
use std::fs;

use serde::Deserialize;

use stet_core::draft::Compiled;
use stet_core::merge::KeptLines;

use self::series::Series;
use crate::Workspace;
use crate::edit::{FileOp, Guard, Intent, Outcome, Part};
use crate::error::{Error, ErrorKind, Result};
use crate::history::{self, FileRecord, Record};
use crate::live::View;

#[derive(Debug, Default, clap::Args, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UndoRequest {
    /// As `stet log` lists it [default: the latest]
    pub id: Option<u64>,
    /// Take back that edit and all the later ones of its author, or of yours if you are an agent
    #[arg(long, value_name = "ID", conflicts_with = "id")]
    pub since: Option<u64>,
    /// Print the diff and change nothing
    #[arg(long)]
    pub dry_run: bool,
}

impl Workspace {
    pub(crate) fn undo(&self, request: &UndoRequest) -> Result<Outcome> {
        // Only later edits say whether one still stands, so the end of a long log is enough if it has the edit.
        let end = self.end_of_log().filter(|end| request.since.is_none() && self.choose(end, request).is_ok());
        let records = end.unwrap_or_else(|| self.log());
        let chosen = self.choose(&records, request)?;
        check_paths(&records, &chosen)?;
        let mut inverses =
            chosen.iter().rev().flat_map(|record| record.files.iter().map(|file| self.inverse(record.id, file)));
        let intents = if chosen.len() == 1 {
            inverses.collect::<Result<_>>()?
        } else {
            let mut series = Series::default();
            while let Some(inverse) = inverses.next().transpose()? {
                if let Err(faults) = series.add(self, inverse) {
                    return Ok(Outcome::refused(faults));
                }
            }
            series.intents()
        };
        let mut ids = chosen.iter().map(|record| record.id);
        let record = Record { undoes: ids.next(), also_undoes: ids.collect(), ..Record::default() };
        let outcome = self.transact(intents, Vec::new(), Guard::Merges, request.dry_run, record)?;
        if matches!(outcome, Outcome::Applied(_)) {
            // This fails, as it should, where a folder has other files in it.
            let folders = chosen.iter().flat_map(|record| &record.folders).rev();
            let folders = folders.filter_map(|folder| self.root.locate_from(self.root(), folder).ok());
            folders.for_each(|folder| drop(fs::remove_dir(folder.path)));
        }
        Ok(outcome)
    }

    /// The edits to take back, oldest first. With no id, that is the latest that still stands: for an agent, its own.
    /// Undoing an undo by its id redoes the edit.
    fn choose<'a>(&self, records: &'a [Record], request: &UndoRequest) -> Result<Vec<&'a Record>> {
        let (caller, undone) = (&self.call.caller, history::undone(records));
        let standing = records.iter().filter(|record| !undone.contains(&record.id));
        let is_own = |record: &Record| !caller.is_agent || record.caller.as_ref().is_none_or(|id| *id == caller.id);
        let chosen: Vec<&Record> = match (request.id, request.since) {
            (Some(_), Some(_)) => return Err(Error::refused("give one of `id` and `since`")),
            (Some(id), None) if undone.contains(&id) => {
                return Err(Error::refused(format!("edit {id} is undone already")));
            }
            (Some(id), None) => vec![history::find(records, id)?],
            (None, Some(first)) => {
                let author =
                    if caller.is_agent { Some(&caller.id) } else { history::find(records, first)?.caller.as_ref() };
                let later = standing.filter(|record| record.id >= first && record.caller.as_ref() == author);
                // An undo of one of these cancels out with it.
                later.filter(|record| record.undoes.is_none_or(|id| id < first)).collect()
            }
            (None, None) => {
                standing.rev().find(|record| record.undoes.is_none() && is_own(record)).into_iter().collect()
            }
        };
        match (chosen.is_empty(), records.iter().all(is_own)) {
            (false, _) => Ok(chosen),
            (true, true) => Err(Error::refused("there is no edit to undo")),
            (true, false) => {
                Err(Error::refused("there is no edit of yours to undo").with_hint("another caller's needs its id"))
            }
        }
    }

    fn inverse(&self, id: u64, file: &FileRecord) -> Result<Intent> {
        let origin = self.root.locate_from(self.root(), &file.path)?;
        let destination = self.root.locate_from(self.root(), file.moved_to.as_ref().unwrap_or(&file.path))?;
        let load = |location, blob: &Option<String>| -> Result<Option<View>> {
            let expired = |error: Error| match error.kind {
                ErrorKind::Expired => {
                    let why = format!("edit {id} cannot be undone: its copies were forgotten, or have expired");
                    Error::about(&file.path, why).with_kind(error.kind).with_hint("make the change back as a new edit")
                }
                _ => error,
            };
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
                .map(|before| file.kept.as_ref().unwrap_or(&KeptLines::default()).inverse(before.text(), after.text()))
                .unwrap_or_default();
            let compiled = Compiled::from_line(0, edit, Vec::new());
            intent.parts.push(Part { base: after, seen: Vec::new(), compiled });
            intent.exactly = before.map(|before| before.document);
        }
        Ok(intent)
    }
}

/// An edit's path may lead to another file by now, if an edit that is to stand moved the first one away.
fn check_paths(records: &[Record], chosen: &[&Record]) -> Result<()> {
    let (undone, ids) = (history::undone(records), HashSet::<u64>::from_iter(chosen.iter().map(|record| record.id)));
    let mut moves: HashMap<&str, Option<(u64, &str)>> = HashMap::new();
    for record in records.iter().filter(|record| !undone.contains(&record.id)) {
        for file in &record.files {
            if ids.contains(&record.id) {
                moves.insert(file.moved_to.as_ref().unwrap_or(&file.path), None);
            } else if let Some(moved) = moves.get_mut(file.path.as_str()).filter(|_| record.undoes.is_none()) {
                if let Some((id, to)) = moved.filter(|_| file.before.is_none()) {
                    let why = format!("edit {id} moved it to {to}, and another file has its name now");
                    return Err(Error::about(&file.path, why).with_hint("make the change back as a new edit"));
                }
                *moved = file.moved_to.as_deref().map(|to| (record.id, to)).or(*moved);
            }
        }
    }
    Ok(())
}
