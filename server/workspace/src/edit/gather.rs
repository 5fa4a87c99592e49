//! From a script's sections to an intent for each file: loads the snapshots, and guards unseen lines.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use stet_core::document::Reading;
use stet_core::draft::{self, Draft, NewText, Pattern};
use stet_core::place::{Place, Problem};
use stet_core::script::{Action, Directive, FileRef, Piece, Script, Section, SectionKind, Version};
use stet_core::{Document, Lines, encoding, limits};

use super::renames::Rename;
use super::{Fault, FileOp, Intent, Override, Part};
use crate::Workspace;
use crate::error::Result;
use crate::live::View;
use crate::paths::Location;

/// Where `:r -` gets its text, if there is such a place.
pub type Stdin<'a> = Option<&'a dyn Fn() -> Result<Vec<u8>>>;

const BY_MEANING: &str = "stet renames only by spelling: write `@@ rename OLD NEW`";

/// A range this short is shown whole when an end of it is unseen.
const SHORT_RANGE: usize = 8;

/// One snapshot that the script names, and what it does to it.
pub(super) struct Base {
    pub view: View,
    /// `None` for the live text, whose lines were never numbered for the caller.
    seen: Option<Vec<Lines>>,
    pub draft: Draft,
    /// Whether a section or a move is about it. If not, it is only copied from.
    pub is_edited: bool,
}

pub(super) struct Gatherer<'a> {
    pub workspace: &'a Workspace,
    stdin: Stdin<'a>,
    pub bases: Vec<Base>,
    by_name: HashMap<(String, Version), usize>,
    by_text: HashMap<(PathBuf, Option<String>, Reading), usize>,
    intents: Vec<Intent>,
    by_path: HashMap<PathBuf, usize>,
    pub faults: Vec<Fault>,
}

/// A base, with what the directive may do to it.
#[derive(Clone, Copy)]
struct Handle {
    index: usize,
    is_unnamed: bool,
}

type Step<T = ()> = Result<T, Box<Fault>>;

impl Workspace {
    pub(super) fn gather(&self, script: &Script, stdin: Stdin) -> Result<(Vec<Intent>, Vec<Fault>)> {
        let mut gatherer = Gatherer {
            workspace: self,
            stdin,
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
        Ok(gatherer.finish())
    }
}

pub(super) fn fault(message: impl ToString) -> Box<Fault> {
    Box::new(Fault::new(0, message))
}

impl Gatherer<'_> {
    fn section(&mut self, section: &Section) -> Step {
        let op = match &section.kind {
            SectionKind::Create(pieces) => return self.create(section, pieces),
            SectionKind::Rename(_) => return Err(fault(BY_MEANING)),
            SectionKind::Edit if self.is_glob(&section.file) => return self.glob(section),
            SectionKind::Edit => FileOp::Edit,
            SectionKind::Delete => FileOp::Delete,
            SectionKind::Move { to } => FileOp::Move(self.workspace.locate(to).map_err(fault)?),
        };
        let home = self.open(&section.file)?;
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
        let location = workspace.locate(&section.file.path).map_err(fault)?;
        if section.file.path.ends_with('/') {
            return Err(fault("that is a folder; name a file, and its folders are made for it"));
        }
        let (text, model) = self.new_text(None, pieces)?;
        if text.as_str().len() > limits::FILE_BYTES {
            return Err(fault(limits::too_large("the new file")));
        }
        let document =
            Document::create(&location.path, text.as_str(), workspace.encoding, model.as_deref()).map_err(fault)?;
        let intent = self.intent(&location, section.line);
        if intent.line != section.line {
            return Err(fault(format!(
                "script line {} is already about this file, and stet never overwrites one",
                intent.line
            )));
        }
        intent.op = FileOp::Create { document: Arc::new(document), mode: None };
        Ok(())
    }

    fn directive(&mut self, home: Handle, directive: &Directive) -> Step {
        let line = directive.line;
        match &directive.action {
            Action::Replace { place, text } => {
                let (text, _) = self.new_text(Some(home), text)?;
                self.with(home, std::slice::from_ref(place), true, |draft| draft.replace(line, place, text))
            }
            Action::Insert { side, places, text } => {
                let (text, _) = self.new_text(Some(home), text)?;
                self.with(home, places, false, |draft| draft.insert(line, *side, places, &text))
            }
            Action::Delete(places) => self.with(home, places, true, |draft| draft.delete(line, places)),
            Action::Substitute { places, changes } => self.with(home, places, false, |draft| {
                changes.iter().try_for_each(|change| draft.substitute(line, places, change).map(drop))
            }),
            Action::Indent { places, by } => self.with(home, places, true, |draft| draft.indent(line, places, *by)),
            Action::Rewrite { places, rewrite } => {
                let source = self.bases[home.index].view.source().clone();
                self.with(home, places, false, |draft| {
                    draft.apply(line, Pattern::Rewrite(rewrite).find_in(&source, places)?).map(drop)
                })
            }
            Action::RenameSymbol(_) => Err(fault(BY_MEANING)),
            Action::Rename { places, .. } if !places.is_empty() => Err(fault(BY_MEANING)),
            Action::Rename { old, new, .. } => {
                let found = draft::identifiers(self.bases[home.index].view.source(), old).map_err(fault)?;
                if found.is_empty() {
                    return Err(fault(format!("no identifier is named `{old}`; strings and comments need `s`")));
                }
                self.renames(home.index, line, old, new);
                self.with(home, &[], false, |draft| draft.rename(line, &found, new))
            }
            Action::Move { from, place, side, to } => {
                let origin = from.as_ref().map_or(Ok(home), |from| self.open(from))?;
                let cargo = self.with(origin, std::slice::from_ref(place), true, |draft| draft.take(line, place))?;
                self.check_portable(origin, Some(home), cargo.as_str())?;
                self.with(home, std::slice::from_ref(to), false, |draft| draft.put(line, *side, to, &cargo))?;
                self.edit_base(origin.index, line);
                Ok(())
            }
            Action::Vi(script) => self.vi(home, line, script),
        }
    }

    fn vi(&mut self, home: Handle, line: usize, script: &str) -> Step {
        let view = self.bases[home.index].view.clone();
        let (run, lasting) = self.workspace.run_vi(&view, script, !home.is_unnamed, self.stdin)?;
        let numbered = run.numbered_lines.iter().filter(|&&number| (2..=view.text().line_count()).contains(&number));
        let places: Vec<Place> = numbered.map(|&number| Place::line(number)).collect();
        self.with(home, &places, false, |draft| draft.adopt(line, &run.edit, run.notes))?;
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
                    let lines = self.with(origin, std::slice::from_ref(place), false, |draft| {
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

    /// Runs `work` on a base's draft, if the caller has seen `places`. `removes` says that text there goes or moves.
    fn with<T>(
        &mut self,
        handle: Handle,
        places: &[Place],
        removes: bool,
        work: impl FnOnce(&mut Draft) -> Result<T, Problem>,
    ) -> Step<T> {
        let Base { view, seen, draft, .. } = &mut self.bases[handle.index];
        let text = view.text();
        let shown = |place: &Place| {
            let lines = place.resolve(view.source()).ok().map(|target| target.lines(text));
            let ends = |lines: Lines| {
                if lines.count() <= SHORT_RANGE {
                    vec![lines]
                } else {
                    vec![Lines::one(lines.first), Lines::one(lines.last)]
                }
            };
            lines.into_iter().flat_map(ends).filter_map(|lines| text.around(lines, 1)).collect::<Vec<_>>()
        };
        if handle.is_unnamed && (removes || places.iter().any(|place| !place.numbers().is_empty())) {
            let message = "this needs the blob of a read: start its section with the header below";
            return Err(Box::new(Fault {
                show: Some((view.clone(), places.iter().flat_map(shown).collect())),
                ..Fault::new(0, message)
            }));
        }
        let is_seen = |number| text.is_empty() || seen.as_ref().is_none_or(|seen| Lines::one(number).is_within(seen));
        let unseen: Vec<&Place> = places.iter().filter(|place| !place.numbers().into_iter().all(is_seen)).collect();
        let done = work(draft).map_err(|problem| Box::new(Fault::in_view(0, view, problem)))?;
        let Some(number) = unseen.iter().flat_map(|place| place.numbers()).find(|&number| !is_seen(number)) else {
            return Ok(done);
        };
        let message = format!(
            "line {number} was never shown under this blob; line numbers belong to the blob that they were read with"
        );
        let problem = Problem::showing(message, unseen.into_iter().flat_map(shown));
        Err(Box::new(Fault { overridable: Some(Override::Resend), ..Fault::in_view(0, view, problem) }))
    }

    fn open(&mut self, file: &FileRef) -> Step<Handle> {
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
            self.bases.push(Base { draft: Draft::new(view.source().clone()), view, seen, is_edited: false });
            self.bases.len() - 1
        })
    }

    /// Notes a rename that found something, for the plan to check against the live text.
    pub fn renames(&mut self, index: usize, line: usize, old: &str, new: &str) {
        self.edit_base(index, line).renames.push(Rename { line, old: old.to_owned(), new: new.to_owned() });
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

    fn finish(mut self) -> (Vec<Intent>, Vec<Fault>) {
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
        (self.intents, self.faults)
    }
}
