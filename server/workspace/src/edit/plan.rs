//! From edits on snapshots to changes of the live texts: merge, then guard. Preview and commit share it.

use std::sync::Arc;

use stet_core::draft::Compiled;
use stet_core::encoding::is_stand_in;
use stet_core::merge::History;
use stet_core::place::Problem;
use stet_core::syntax::{Verdict, is_unknown_source};
use stet_core::{Document, Edit, Hunk, Lines, Replacement, Source, Text, limits, merge, words};

use super::{Change, Fault, FileOp, Intent, Part, blame, renames};
use crate::Workspace;
use crate::error::{Error, Result};
use crate::live::{Open, View};
use crate::metadata::check_writable;
use crate::paths::Location;

pub const IS_A_SYMLINK: &str = "it is a symlink, and stet moves and deletes only files";

/// When the syntax guard runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Guard {
    Always,
    /// Only where a merge breaks what the plain edit would not.
    Merges,
    /// The same, where the merge went by more than lines.
    FinerMerges,
}

impl Guard {
    fn applies(self, intent: &Intent, change: &Change) -> bool {
        let is_sound = |Part { base, compiled: Compiled { edit, .. }, .. }: &Part| {
            base.source().broken_by(edit, &base.source().edited(edit)).is_none()
        };
        !intent.unguarded
            && match self {
                Self::Always => true,
                Self::Merges => change.merged && intent.parts.iter().all(is_sound),
                Self::FinerMerges => !change.finer.is_empty() && intent.parts.iter().all(is_sound),
            }
    }
}

impl Workspace {
    /// A change for each intent, unless there are faults.
    pub(crate) fn plan(&self, intents: &[Intent], guard: Guard) -> Result<(Vec<Change>, Vec<Fault>)> {
        let locations = intents.iter().flat_map(|intent| [Some(&intent.location), intent.destination()]).flatten();
        let open = self.open_under(&locations.map(|location| location.path.clone()).collect::<Vec<_>>())?;
        let (mut changes, mut faults) = (Vec::new(), clashing_destinations(intents));
        for (intent, planned) in intents.iter().zip(self.each(intents, |intent| self.plan_one(intent, &open, guard))) {
            match planned {
                Ok(change) => changes.push(Change { notes: [&intent.notes[..], &change.notes].concat(), ..change }),
                Err(more) => faults.extend(more),
            }
        }
        Ok((changes, faults))
    }

    fn plan_one(&self, intent: &Intent, open: &Open, guard: Guard) -> Result<Change, Vec<Fault>> {
        let refused = |error: Error| vec![Fault::new(intent.line, error)];
        if let Some(destination) = intent.destination() {
            self.check_vacant(destination, open).map_err(refused)?;
        }
        if let FileOp::Create { document, mode } = &intent.op {
            let after = View { location: intent.location.clone(), document: document.clone(), buffer: None };
            let hunks = vec![Hunk { before: 1..1, after: 1..document.text().line_count() + 1 }];
            let notes =
                (guard == Guard::Always).then(|| parse_warning(document.source())).flatten().into_iter().collect();
            return Ok(Change { after: Some(after), hunks, notes, mode: *mode, ..Change::default() });
        }
        let live =
            self.live(&intent.location, open, intent.parts.first().map(|part| &part.base.document)).map_err(refused)?;
        check_reading(intent, &live)?;
        let mut change =
            Change { before: Some(live.clone()), matches: intent.matches, mode: intent.mode, ..Change::default() };
        change.merged = intent.parts.iter().any(|part| part.base.text() != live.text());
        if matches!(intent.op, FileOp::Delete) {
            change.hunks.push(Hunk { before: 1..live.text().line_count() + 1, after: 1..1 });
            check_unchanged(intent, &live)?;
        } else {
            self.plan_edit(intent, &live, guard, &mut change)?;
        }
        if change.is_something() {
            self.check_changeable(intent, &live).map_err(|why| intent.fault(why))?;
        }
        Ok(change)
    }

    pub(crate) fn plan_edit(
        &self,
        intent: &Intent,
        live: &View,
        guard: Guard,
        change: &mut Change,
    ) -> Result<(), Vec<Fault>> {
        let merged = merge_parts(self, intent, live, change)?;
        let clashes =
            if guard == Guard::Always { renames::clashes(&intent.renames, &merged, live) } else { Vec::new() };
        if !clashes.is_empty() {
            return Err(clashes);
        }
        if change.merged {
            change.notes.extend(renames::leftovers(&intent.renames, &merged.edit, live));
        }
        change.edit = merged.edit.minimal(live.text().as_str());
        let is_untouched = intent.parts.first().is_some_and(|part| part.base.document.bytes() == live.document.bytes());
        let document = match intent.exactly.clone().filter(|_| is_untouched) {
            Some(exactly) => exactly,
            None if change.edit.is_empty() && intent.destination().is_none() => live.document.clone(),
            None => {
                check_stand_ins(intent, live, &change.edit)?;
                let path = &intent.destination().unwrap_or(&intent.location).path;
                let undone = intent.exactly.as_deref().zip(intent.parts.first());
                let undone = undone.map(|(before, part)| [before, &*part.base.document]);
                let edited = live.document.edited_back(undone, path, &change.edit);
                Arc::new(edited.map_err(|why| blame::unsavable(&merged, live, &why))?)
            }
        };
        if document.bytes().len() > limits::FILE_BYTES {
            return Err(intent.fault(limits::too_large("the result")));
        }
        if guard.applies(intent, change) {
            let verdict = live.source().check(&change.edit, document.source());
            if let Verdict::Broken(error) = verdict {
                let forceable = guard == Guard::Always && change.finer.is_empty();
                return Err(blame::syntax(&merged, (document.source(), error), live, intent, forceable));
            }
            change.notes.extend(verdict.note(document.text()));
            if document.source().language().is_none()
                && !change.edit.is_empty()
                && is_unknown_source(&intent.location.path)
            {
                change.notes.push("its syntax was not checked: stet does not know its language".to_owned());
            }
        }
        change.notes.extend(lost_outputs(&live.document, &document));
        change.hunks = change.edit.hunks(live.text(), document.text());
        change.landed = Some(merged).filter(|_| document.bytes() != live.document.bytes());
        if document.bytes() == live.document.bytes() {
            (change.edit, change.hunks) = (Edit::default(), Vec::new());
        }
        change.after = Some(match &intent.op {
            FileOp::Move(to) => View { location: to.clone(), document, buffer: None },
            _ => View { document, ..live.clone() },
        });
        Ok(())
    }

    fn check_vacant(&self, destination: &Location, open: &Open) -> Result<()> {
        let is_taken = destination.path.symlink_metadata().is_ok() || open.has_unsaved(&destination.path);
        let checked = if is_taken {
            Err("it exists already, and stet never overwrites a file")
        } else {
            self.check_location(destination)
        };
        checked.map_err(|why| Error::about(&destination.name, why))
    }

    fn check_location(&self, location: &Location) -> Result<(), &'static str> {
        if self.root.is_in_git_folder(location) {
            return Err("stet does not write inside .git");
        }
        // Neither the journal nor the log could name it.
        location.path.to_str().map(drop).ok_or("its path is not UTF-8, so stet cannot change it; rename it first")
    }

    fn check_changeable(&self, intent: &Intent, live: &View) -> Result<(), &'static str> {
        self.check_location(&intent.location)?;
        check_writable(&intent.location.path)?;
        match intent.op {
            FileOp::Delete | FileOp::Move(_) if live.is_unsaved() => {
                Err("an editor has unsaved changes to it; they must be saved first")
            }
            FileOp::Delete | FileOp::Move(_) if self.root.is_symlink(&intent.location) => Err(IS_A_SYMLINK),
            _ => Ok(()),
        }
    }
}

/// A new file never parsed, so the guard lets it be; but its author will want to know.
fn parse_warning(created: &Source) -> Option<String> {
    let nothing = Source::new(Text::new(""), created.language());
    nothing.check(&Edit::between("", created.text().as_str()), created).note(created.text())
}

/// Two new files cannot have one path, and neither can be the other's folder.
fn clashing_destinations(intents: &[Intent]) -> Vec<Fault> {
    let mut destinations: Vec<_> =
        intents.iter().filter_map(|intent| Some((intent.destination()?, intent.line))).collect();
    destinations.sort_by_key(|(destination, line)| (&destination.path, *line));
    let rivals = destinations.windows(2).filter(|pair| pair[1].0.path.starts_with(&pair[0].0.path));
    rivals
        .map(|pair| {
            Fault::new(pair[1].1, format!("script line {} already makes the file {}", pair[0].1, pair[0].0.name))
        })
        .collect()
}

/// The lines of a notebook's cells and those of its JSON cannot be merged with each other.
fn check_reading(intent: &Intent, live: &View) -> Result<(), Vec<Fault>> {
    if intent.parts.iter().all(|part| part.base.document.reading() == live.document.reading()) {
        return Ok(());
    }
    Err(intent.fault(match live.document.not_a_notebook() {
        Some(why) => format!("it no longer has cells, since {why}; read it again"),
        None => "it is not read as it was under that blob, as cells or as plain lines; read it again".to_owned(),
    }))
}

/// A byte of an unknown encoding has no spelling in a file that has since become valid in another.
fn check_stand_ins(intent: &Intent, live: &View, edit: &Edit) -> Result<(), Vec<Fault>> {
    let mut earlier = intent.parts.iter().map(|part| &part.base.document).chain(&intent.exactly);
    let brings_bytes = !live.document.encoding().has_stand_ins()
        && earlier.any(|document| document.encoding().has_stand_ins())
        && edit.replacements().iter().any(|each| each.text.contains(is_stand_in));
    if brings_bytes {
        return Err(intent.fault("it is valid text now, and this would put back bytes that are not; read it again"));
    }
    Ok(())
}

/// The text does not show outputs, so its diff does not show that they go.
fn lost_outputs(before: &Document, after: &Document) -> Option<String> {
    let lost = before.notebook()?.cells_with_outputs().saturating_sub(after.notebook()?.cells_with_outputs());
    (lost > 0).then(|| format!("removed the outputs of {}", words::count(lost, "cell")))
}

fn check_unchanged(intent: &Intent, live: &View) -> Result<(), Vec<Fault>> {
    // A notebook's outputs are work too.
    let is_rerun = |base: &View| base.document.notebook().is_some() && base.document.bytes() != live.document.bytes();
    let Some(stale) = intent.parts.iter().find(|part| part.base.text() != live.text() || is_rerun(&part.base)) else {
        return Ok(());
    };
    let hunks = stet_core::diff::line_hunks(stale.base.text().as_str(), live.text().as_str());
    let changed = hunks.iter().filter_map(|hunk| hunk.added().or(live.text().around(Lines::one(hunk.after.start), 1)));
    let problem = Problem::showing(
        format!("{} has changed since, so deleting it would lose that work", live.location.name),
        changed,
    );
    Err(vec![Fault::in_view(intent.line, live, problem)])
}

/// One edit on the live text, with the script line behind each replacement.
fn merge_parts(
    workspace: &Workspace,
    intent: &Intent,
    live: &View,
    change: &mut Change,
) -> Result<Compiled, Vec<Fault>> {
    let mut landed: Vec<(usize, Replacement)> = Vec::new();
    let mut faults = Vec::new();
    for Part { base, compiled, .. } in &intent.parts {
        change.notes.extend_from_slice(&compiled.notes);
        let lines_of = |indexes: &[usize]| {
            Lines::union(indexes.iter().filter_map(|&index| Some(Lines::one(*compiled.origins.get(index)?))))
        };
        let is_stale = base.text() != live.text();
        let later = is_stale.then(|| workspace.edits_since(base, live)).flatten();
        change.merged_with_others |= is_stale && !later.as_ref().is_some_and(|later| later.are_own);
        let by_cells = base.document.merge_cells(&compiled.edit, &live.document);
        let by_lines = || {
            let (kept, until) = later.map(|later| (later.kept, later.until)).unzip();
            let until = until.as_ref().and_then(Option::as_ref).unwrap_or(live).source();
            let renamed = Vec::from_iter(intent.renames.iter().map(|rename| rename.old.as_str()));
            let history = kept.map(|kept| History { kept, until });
            merge::merge_after(base.source(), &compiled.edit, live.source(), history, &renamed)
        };
        match by_cells.unwrap_or_else(by_lines) {
            Ok(merged) => {
                if !merged.already_there.is_empty() {
                    change.notes.push(already_there(merged.edit.is_empty(), &lines_of(&merged.already_there)));
                }
                change.finer.extend(merged.finer.iter().map(|(step, _)| *step));
                let lines = merged.origins.iter().map(|&index| compiled.origins[index]);
                landed.extend(lines.zip(merged.edit.replacements().iter().cloned()));
            }
            Err(conflicts) => {
                for conflict in conflicts {
                    let shown = conflict.live.and_then(|lines| live.text().around(lines, 1));
                    let message = format!("conflict in {}: {}", live.location.name, conflict.reason);
                    let lines = lines_of(&conflict.replacements).into_iter().flat_map(Lines::numbers);
                    faults.extend(lines.map(|line| Fault {
                        show: Some((live.clone(), shown.into_iter().collect())),
                        ..Fault::new(line, &message)
                    }));
                }
            }
        }
    }
    change.finer.sort_unstable();
    change.finer.dedup();
    landed.sort_by_key(|(_, each)| (each.range.start, each.range.end));
    for pair in landed.windows(2).filter(|pair| pair[0].1.range.end > pair[1].1.range.start) {
        let problem = Problem::showing(
            format!("it overlaps script line {}", pair[0].0.min(pair[1].0)),
            [live.text().lines_of(&pair[1].1.range)],
        );
        faults.push(Fault::in_view(pair[0].0.max(pair[1].0), live, problem));
    }
    let (origins, replacements) = landed.into_iter().unzip();
    let edit = Edit::new(replacements).ok().filter(|_| faults.is_empty()).ok_or(faults)?;
    Ok(Compiled { edit, origins, notes: Vec::new() })
}

fn already_there(all: bool, script_lines: &[Lines]) -> String {
    let lines: Vec<String> = script_lines.iter().map(Lines::to_string).collect();
    if all {
        "already there".to_owned()
    } else {
        format!("already there: script line {}", words::glimpse(&lines.join(","), 60))
    }
}
