//! Several edits taken back as one: each inverse is merged in memory, newest first, and only the net change is committed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use stet_core::draft::Compiled;
use stet_core::{Document, Edit};

use crate::Workspace;
use crate::edit::{Change, Fault, FileOp, Guard, Intent, Part};
use crate::error::{Error, ErrorKind};
use crate::live::View;
use crate::metadata::mode_of;
use crate::paths::Location;

/// One path, as it is and as the inverses so far would leave it.
struct Slot {
    location: Location,
    live: Option<View>,
    now: Option<File>,
}

struct File {
    document: Arc<Document>,
    mode: Option<u32>,
    /// Where it really is, unless an inverse made it.
    source: Option<PathBuf>,
}

#[derive(Default)]
pub struct Series(BTreeMap<PathBuf, Slot>);

type Faults = Vec<Fault>;

impl Series {
    pub fn add(&mut self, workspace: &Workspace, inverse: Intent) -> Result<(), Faults> {
        let location = &inverse.location;
        let clash = |why: &str| vec![Fault::new(0, Error::about(&location.name, why))];
        if let FileOp::Create { document, mode } = &inverse.op {
            return self.put(workspace, location, File { document: document.clone(), mode: *mode, source: None });
        }
        let likely = inverse.parts.first().map(|part| &part.base.document);
        let file = self.slot(workspace, location, likely)?.now.take().ok_or_else(|| clash("no such file"))?;
        if matches!(inverse.op, FileOp::Delete) {
            let is_unchanged = likely.is_some_and(|created| {
                created.bytes() == file.document.bytes()
                    || (created.notebook().is_none() && created.text() == file.document.text())
            });
            return if is_unchanged {
                Ok(())
            } else {
                Err(clash("it has changed since, so deleting it would lose that work"))
            };
        }
        let now = View { location: location.clone(), document: file.document.clone(), buffer: None };
        let merged = likely.is_some_and(|base| base.text() != now.text());
        let mut change = Change { merged, ..Change::default() };
        workspace.plan_edit(&inverse, &now, Guard::Merges, &mut change)?;
        let after = change.after.unwrap_or(now);
        self.put(workspace, &after.location, File { document: after.document.clone(), ..file })
    }

    fn put(&mut self, workspace: &Workspace, location: &Location, file: File) -> Result<(), Faults> {
        match self.slot(workspace, location, None)?.now.replace(file) {
            None => Ok(()),
            Some(_) => Err(vec![Fault::new(
                0,
                Error::about(&location.name, "it exists already, and stet never overwrites a file"),
            )]),
        }
    }

    fn slot(
        &mut self,
        workspace: &Workspace,
        location: &Location,
        likely: Option<&Arc<Document>>,
    ) -> Result<&mut Slot, Faults> {
        let path = &location.path;
        let mut live = None;
        if !self.0.contains_key(path) {
            let open = workspace.open_under(std::slice::from_ref(path));
            live = match open.and_then(|open| workspace.live(location, &open, likely)) {
                Err(error) if error.kind == ErrorKind::NotFound => None,
                live => Some(live.map_err(|error| vec![Fault::new(0, error)])?),
            };
        }
        Ok(self.0.entry(path.clone()).or_insert_with(|| {
            let file =
                |live: &View| File { document: live.document.clone(), mode: mode_of(path), source: Some(path.clone()) };
            Slot { location: location.clone(), now: live.as_ref().map(file), live }
        }))
    }

    /// What takes the live files to where the inverses leave them.
    pub fn intents(&self) -> Vec<Intent> {
        // A file is moved, and keeps all its metadata, if it leaves one path empty and fills another.
        let is_empty = |path: &PathBuf| self.0.get(path).is_some_and(|slot| slot.now.is_none());
        let source = |slot: &Slot| slot.now.as_ref().filter(|_| slot.live.is_none())?.source.clone().filter(is_empty);
        let moves: BTreeMap<PathBuf, &Slot> = self.0.values().filter_map(|slot| Some((source(slot)?, slot))).collect();
        let intent = |slot: &Slot| {
            let moved = moves.get(&slot.location.path);
            let now = moved.map_or(&slot.now, |moved| &moved.now).as_ref();
            let mut intent = Intent::new(slot.location.clone(), 0);
            intent.op = match (&slot.live, now, moved) {
                (None, file, _) => {
                    file.map(|file| FileOp::Create { document: file.document.clone(), mode: file.mode })?
                }
                (_, None, _) => FileOp::Delete,
                (.., Some(moved)) => FileOp::Move(moved.location.clone()),
                _ => FileOp::Edit,
            };
            if let Some(live) = &slot.live {
                let edit = now.map(|now| Edit::between(live.text().as_str(), now.document.text().as_str()));
                let compiled = Compiled::from_line(0, edit.unwrap_or_default(), Vec::new());
                intent.parts.push(Part { base: live.clone(), seen: Vec::new(), compiled });
                intent.exactly = now.map(|now| now.document.clone());
                intent.mode =
                    now.filter(|now| now.source.as_ref() != Some(&slot.location.path)).and_then(|now| now.mode);
            }
            Some(intent)
        };
        self.0.values().filter(|slot| source(slot).is_none()).filter_map(intent).collect()
    }
}
