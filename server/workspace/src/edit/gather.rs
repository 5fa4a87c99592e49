//! From a script's sections to an intent for each file: loads the snapshots, and drafts each directive.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use stet_core::draft::{self, Draft, NewText, Pattern};
use stet_core::place::{Place, Problem};
use stet_core::script::{Action, Directive, FileRef, Piece, Script, Section, SectionKind, Version};
use stet_core::{Document, Lines, encoding, limits};

use super::checks::{self, Access};
use super::gatherer::{Base, Gatherer, Handle, Others, Step, fault};
use super::plan::IS_A_SYMLINK;
use super::remains::Pending;
use super::renames::Rename;
use super::{Fault, FileOp, Intent, Part, Stdin};
use crate::Workspace;
use crate::error::{Error, Result};
use crate::live::View;
use crate::paths::Location;

pub(super) struct Gathered {
    pub intents: Vec<Intent>,
    pub faults: Vec<Fault>,
    pub notes: Vec<String>,
    /// The script lines of each `s` that changes only lines which it names and the caller has seen.
    pub known: HashSet<usize>,
    pub remains: Vec<Pending>,
}

impl Workspace {
    pub(super) fn gather(&self, script: &Script, force: bool, stdin: Stdin) -> Result<Gathered> {
        let mut gatherer = Gatherer {
            workspace: self,
            script,
            force,
            stdin,
            notes: Vec::new(),
            remains: Vec::new(),
            known: HashSet::new(),
            bases: Vec::new(),
            by_name: HashMap::new(),
            by_text: HashMap::new(),
            intents: Vec::new(),
            by_path: HashMap::new(),
            faults: script.malformed.iter().map(|each| Fault::new(each.line, &each.message)).collect(),
        };
        for section in &script.sections {
            if let Err(fault) = gatherer.section(section) {
                gatherer.faults.push(Fault { line: section.line, ..*fault });
            }
        }
        gatherer.rename_symbols();
        gatherer.follow_removals();
        Ok(gatherer.finish())
    }
}

impl Gatherer<'_> {
    fn section(&mut self, section: &Section) -> Step {
        let op = match &section.kind {
            SectionKind::Create(pieces) => return self.create(section, pieces),
            SectionKind::Rename(_) => return Ok(()),
            SectionKind::Edit if self.is_glob(&section.file) => return self.glob(section),
            SectionKind::Edit => FileOp::Edit,
            SectionKind::Delete => FileOp::Delete,
            SectionKind::Move { to } => FileOp::Move(self.workspace.locate_new(to).map_err(fault)?),
        };
        let home = self.open(&section.file)?;
        let (root, location) = (&self.workspace.root, &self.bases[home.index].view.location);
        if !matches!(op, FileOp::Edit)
            && let Some(link) = root.symlink_name(&section.file.path, location)
        {
            // An agent that may not change it is told that, or it would try its shell next.
            let denial = root.check(location, stet_hosts::Access::Write).err();
            return Err(fault(denial.unwrap_or_else(|| Error::about(&link, IS_A_SYMLINK))));
        }
        let intent = self.edit_base(home.index, section.line);
        intent.unguarded |= section.incomplete;
        match (&intent.op, op) {
            (_, FileOp::Edit) => {}
            (FileOp::Edit, op) => (intent.op, intent.line) = (op, section.line),
            _ => return Err(fault(format!("script line {} already moves, deletes or creates this file", intent.line))),
        }
        for directive in &section.directives {
            if let Err(fault) = self.directive(home, directive) {
                self.faults.push(Fault { line: directive.line, ..*fault });
                self.bases.iter_mut().for_each(|base| base.draft.withdraw(directive.line));
                self.edit_base(home.index, section.line).unguarded = true;
            }
        }
        Ok(())
    }

    fn create(&mut self, section: &Section, pieces: &[Piece]) -> Step {
        let workspace = self.workspace;
        let location = workspace.locate_new(&section.file.path).map_err(fault)?;
        if section.file.path.ends_with('/') {
            return Err(fault("that is a folder; name a file, and its folders are made for it"));
        }
        let (text, model) = self.new_text(None, pieces)?;
        if text.as_str().len() > limits::FILE_BYTES {
            return Err(fault(limits::too_large("the new file")));
        }
        let document = Arc::new(workspace.new_document(&location, text.as_str(), model.as_deref()).map_err(fault)?);
        self.check_new_file(section, &View { location: location.clone(), document: document.clone(), buffer: None })?;
        let intent = self.intent(&location, section.line);
        if intent.line != section.line {
            return Err(fault(format!(
                "script line {} is already about this file, and stet never overwrites one",
                intent.line
            )));
        }
        intent.op = FileOp::Create { document, mode: None };
        Ok(())
    }

    fn directive(&mut self, home: Handle, directive: &Directive) -> Step {
        if let Err(fault) = self.draft(home, directive) {
            self.bases[home.index].draft.withdraw(directive.line);
            let (later, directive) = self.retarget(home, directive, fault)?;
            return self.draft(later, &directive).and_then(|()| self.check_changes(later, &directive));
        }
        self.check_changes(home, directive)
    }

    fn draft(&mut self, home: Handle, directive: &Directive) -> Step {
        use std::slice::from_ref as one;
        let line = directive.line;
        match &directive.action {
            Action::Replace { place, text } => {
                let (text, _) = self.new_text(Some(home), text)?;
                self.recognize(home, place, text.as_str());
                self.with(home, one(place), Access::Removes, |draft| draft.replace(line, place, text))
            }
            Action::Splice { span, text } => {
                // An insert at the very end is on no line.
                let lines =
                    Some(span.lines()).filter(|place| place.resolve(self.bases[home.index].view.source()).is_ok());
                self.with(home, lines.as_slice(), Access::Removes, |draft| draft.splice(line, *span, text))
            }
            Action::Insert { side, places, text } => {
                let (text, _) = self.new_text(Some(home), text)?;
                self.with(home, places, Access::Refers, |draft| draft.insert(line, *side, places, &text))
            }
            Action::Delete(places) => self.with(home, places, Access::Removes, |draft| draft.delete(line, places)),
            Action::Indent { places, by } => {
                self.with(home, places, Access::Moves, |draft| draft.indent(line, places, *by))
            }
            Action::Substitute { places, changes } => {
                let patterns = changes.iter().map(Pattern::substitution).collect::<Result<Vec<_>, _>>();
                self.patterns(home, line, places, &patterns.map_err(fault)?)
            }
            Action::Rewrite { places, rewrite } => self.patterns(home, line, places, &[Pattern::Rewrite(rewrite)]),
            Action::RenameSymbol(_) => Ok(()),
            Action::Rename { places, old, new } if !places.is_empty() => {
                self.rename_within(home, line, places, old, new)
            }
            Action::Rename { old, new, .. } => {
                let found = draft::identifiers(self.bases[home.index].view.source(), old).map_err(fault)?;
                if found.is_empty() {
                    return Err(fault(format!("no identifier is named `{old}`; strings and comments need `s`")));
                }
                self.renames(home.index, line, old, new);
                self.count_matches(home.index, line, found.len());
                self.with(home, &[], Access::Matches, |draft| draft.rename(line, &found, new))
            }
            Action::Move { from, place, side, to } => {
                let origin = from.as_ref().map_or(Ok(home), |from| self.open(from))?;
                let taken = self.with(origin, one(place), Access::Moves, |draft| draft.take(line, place))?;
                self.check_portable(origin, Some(home), taken.as_str())?;
                self.with(home, one(to), Access::Refers, |draft| draft.put(line, *side, to, &taken))?;
                self.edit_base(origin.index, line);
                Ok(())
            }
            Action::Vi(script) => self.vi(home, line, script),
        }
    }

    fn patterns(&mut self, home: Handle, line: usize, places: &[Place], patterns: &[Pattern]) -> Step {
        let source = self.bases[home.index].view.source().clone();
        let mut count = 0;
        for pattern in patterns {
            let access = if pattern.checks_itself() { Access::Matches } else { Access::Refers };
            let found = self.with(home, places, access, |_| pattern.find_in(&source, places))?;
            self.check_pattern(home, line, places, pattern, &found)?;
            count += self.with(home, &[], Access::Matches, |draft| draft.apply(line, found))?;
        }
        let seen = self.bases[home.index].seen.as_deref().unwrap_or_default();
        let is_seen_line = |place: &Place| matches!(place.numbers()[..], [number] if *place == Place::line(number) && Lines::one(number).is_within(seen));
        if !places.is_empty() && places.iter().all(is_seen_line) && patterns.iter().all(Pattern::is_literal) {
            self.known.insert(line);
        } else {
            self.count_matches(home.index, line, count);
        }
        Ok(())
    }

    fn vi(&mut self, home: Handle, line: usize, script: &str) -> Step {
        let view = self.bases[home.index].view.clone();
        let (run, lasting) = self.workspace.run_vi(&view, script, !home.is_unnamed, self.stdin)?;
        let numbered = run.numbered_lines.iter().filter(|&&number| (2..=view.text().line_count()).contains(&number));
        let places: Vec<Place> = numbered.map(|&number| Place::line(number)).collect();
        self.check_seen(
            home,
            &checks::numbered_removals(view.text(), &run.edit, &run.numbered_lines),
            Access::Removes,
        )?;
        self.with(home, &places, Access::Refers, |draft| draft.adopt(line, &run.edit, run.notes))?;
        self.edit_base(home.index, line).vi = Some(lasting);
        Ok(())
    }

    /// The lines that `pieces` bring to `home`, or to a new file, and the first document that they copy from.
    fn new_text(&mut self, home: Option<Handle>, pieces: &[Piece]) -> Step<(NewText, Option<Arc<Document>>)> {
        let (mut text, mut model) = (NewText::default(), None);
        let destination = home.map(|home| self.bases[home.index].view.source().clone());
        for piece in pieces {
            match piece {
                Piece::Typed(lines) => text.push(lines, false),
                Piece::Copy { from, place, by, changes } => {
                    let origin = match from {
                        Some(from) => self.open(from)?,
                        None => home.ok_or_else(|| fault("in a new file, write `@@ copy PATH BLOB PLACE`"))?,
                    };
                    let destination = destination.as_ref().map(|source| source.text());
                    let lines = self.with(origin, std::slice::from_ref(place), Access::Refers, |draft| {
                        draft.copy(place, *by, changes, destination)
                    })?;
                    self.check_portable(origin, home, &lines)?;
                    text.push(&lines, *by == 0 && home.is_some_and(|home| home.index == origin.index));
                    model.get_or_insert_with(|| self.bases[origin.index].view.document.clone());
                }
            }
        }
        Ok((text, model))
    }

    /// Bytes of an unknown encoding would mean something else in another file.
    fn check_portable(&self, origin: Handle, home: Option<Handle>, lines: &str) -> Step {
        let from = &self.bases[origin.index].view;
        let stays = home.is_some_and(|home| self.bases[home.index].view.location.path == from.location.path);
        if !stays && from.document.encoding().has_stand_ins() && lines.contains(encoding::is_stand_in) {
            return Err(fault(format!(
                "those lines of {} are not UTF-8; name the encoding with --encoding",
                from.location.name
            )));
        }
        Ok(())
    }

    /// Runs `work` on a base's draft, if the caller knows enough of `places`.
    pub fn with<T>(
        &mut self,
        handle: Handle,
        places: &[Place],
        access: Access,
        work: impl FnOnce(&mut Draft) -> Result<T, Problem>,
    ) -> Step<T> {
        self.check_named(handle, places, access)?;
        let Base { view, draft, .. } = &mut self.bases[handle.index];
        let done = work(draft).map_err(|problem| Box::new(Fault::in_view(0, view, problem)))?;
        self.check_seen(handle, places, access).map(|()| done)
    }

    pub fn open(&mut self, file: &FileRef) -> Step<Handle> {
        let name = (file.path.clone(), file.version.clone());
        let index = match (self.by_name.get(&name), &file.version) {
            (Some(&index), _) => index,
            (None, Version::Blob(blob)) => {
                let (view, seen) = self.workspace.snapshot(&file.path, blob).map_err(fault)?;
                self.base(view, Some(seen))
            }
            (None, Version::Live) => self.base(self.workspace.view_as_held(&file.path).map_err(fault)?, None),
            (None, Version::Unnamed) => {
                let view = self.workspace.view(&file.path).map_err(fault)?;
                self.base(view, None)
            }
        };
        self.by_name.insert(name, index);
        Ok(Handle { index, is_unnamed: file.version == Version::Unnamed })
    }

    /// One text of one file has one draft, however the script spells them.
    pub fn base(&mut self, view: View, seen: Option<Vec<Lines>>) -> usize {
        let key = (
            view.location.path.clone(),
            seen.as_ref().map(|_| view.document.blob().to_owned()),
            view.document.reading(),
        );
        *self.by_text.entry(key).or_insert_with(|| {
            let (draft, others) = (Draft::new(view.source().clone()), Others::default());
            self.bases.push(Base { draft, view, seen, others, is_edited: false });
            self.bases.len() - 1
        })
    }

    /// Notes a rename that found something, for the plan to check against the live text.
    pub fn renames(&mut self, index: usize, line: usize, old: &str, new: &str) {
        self.edit_base(index, line).renames.push(Rename { line, old: old.to_owned(), new: new.to_owned() });
    }

    pub fn count_matches(&mut self, index: usize, line: usize, count: usize) {
        *self.edit_base(index, line).matches.get_or_insert(0) += count;
    }

    pub fn edit_base(&mut self, index: usize, line: usize) -> &mut Intent {
        self.bases[index].is_edited = true;
        self.intent(&self.bases[index].view.location.clone(), line)
    }

    fn intent(&mut self, location: &Location, line: usize) -> &mut Intent {
        let index = *self.by_path.entry(location.path.clone()).or_insert_with(|| {
            self.intents.push(Intent::new(location.clone(), line));
            self.intents.len() - 1
        });
        &mut self.intents[index]
    }

    fn finish(mut self) -> Gathered {
        for Base { view, seen, draft, .. } in self.bases.into_iter().filter(|base| base.is_edited) {
            let intent = &mut self.intents[self.by_path[&view.location.path]];
            let (compiled, faults) = draft.finish();
            intent.unguarded |= !faults.is_empty();
            self.faults.extend(faults.into_iter().map(|(line, problem)| Fault::in_view(line, &view, problem)));
            let brings_text =
                compiled.edit.replacements().iter().zip(&compiled.origins).find(|(each, _)| !each.text.is_empty());
            if let (FileOp::Delete, Some((_, &line))) = (&intent.op, brings_text) {
                self.faults.push(Fault::new(line, format!("script line {} deletes this file", intent.line)));
            }
            intent.parts.push(Part { base: view, seen: seen.unwrap_or_default(), compiled });
        }
        Gathered {
            intents: self.intents,
            faults: self.faults,
            notes: self.notes,
            known: self.known,
            remains: self.remains,
        }
    }
}
