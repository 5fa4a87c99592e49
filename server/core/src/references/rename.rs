//! The edits of a rename, and the check that every name means afterwards what it meant before.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::index::{Kind, Kinds, Language, TOP};
use super::paths::folder_of;
use super::project::{FileId, Files, Project};
use super::site::{Part, Site, Verdict};
use super::survey::Survey;
use super::target::Target;
use crate::edit::{Edit, Replacement};
use crate::syntax::Source;

/// One file's part of a rename.
#[derive(Default)]
pub struct Renamed {
    pub replacements: Vec<Replacement>,
    /// For each replacement, where the new name is after them all.
    names: Vec<usize>,
    growth: isize,
}

/// A place where the new name would mean something else than intended. The offset is in the text before the rename.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Clash {
    /// The new name is already defined here.
    Defined(usize),
    /// The new name is used here, and would come to mean the renamed symbol.
    Captures(usize),
    /// This use would come to mean another symbol of the new name.
    Hidden(usize),
    /// The new name would not be one here, as a keyword is not.
    Reserved(usize),
}

impl Clash {
    pub fn offset(self) -> usize {
        let (Self::Defined(offset) | Self::Captures(offset) | Self::Hidden(offset) | Self::Reserved(offset)) = self;
        offset
    }

    pub fn describe(self, new: &str) -> String {
        match self {
            Self::Defined(_) => format!("`{new}` is already defined here"),
            Self::Captures(_) => format!("this `{new}` would come to mean the renamed one"),
            Self::Reserved(_) => format!("`{new}` can't be a name here"),
            Self::Hidden(_) => format!("here another `{new}` would hide the renamed one"),
        }
    }
}

impl Renamed {
    /// Sites come in order. `{ old }` keeps whichever of its key and its value is not the symbol.
    pub(super) fn push(&mut self, text: &str, name: Range<usize>, part: Part, new: &str) {
        let old = &text[name.clone()];
        let (start, spelled, within) = match part {
            Part::Whole | Part::Both(_) => (name.start, new.to_owned(), 0),
            Part::Key(start) => (start, format!("{new}: {}", &text[start..name.end]), 0),
            Part::Value(start) => {
                let before = format!("{old}: {}", &text[start..name.start]);
                (start, format!("{before}{new}"), before.len())
            }
        };
        self.names.push(start.saturating_add_signed(self.growth) + within);
        self.growth += spelled.len().cast_signed() - (name.end - start).cast_signed();
        self.replacements.push(Replacement::new(start..name.end, spelled));
    }

    pub(super) fn apply(&self, source: &Source) -> Source {
        source.edited(&Edit::from_sorted(self.replacements.clone()))
    }

    /// Which replacement wrote the name at this offset of the new text.
    pub(super) fn wrote(&self, offset: usize) -> Option<usize> {
        self.names.binary_search(&offset).ok()
    }

    /// Where an offset of the new text was.
    pub(super) fn before(&self, offset: usize) -> usize {
        let mut growth = 0;
        for each in &self.replacements {
            let start = each.range.start.saturating_add_signed(growth);
            if offset < start + each.text.len() {
                return if offset < start { offset.saturating_add_signed(-growth) } else { each.range.start };
            }
            growth += each.text.len().cast_signed() - each.range.len().cast_signed();
        }
        offset.saturating_add_signed(-growth)
    }
}

/// The project as the rename would leave it.
struct After<'a> {
    before: &'a Project<'a>,
    edits: &'a BTreeMap<FileId, Renamed>,
}

impl Files for After<'_> {
    fn paths(&self) -> &[String] {
        self.before.files.paths()
    }

    fn root_name(&self) -> &str {
        self.before.files.root_name()
    }

    fn source(&self, file: FileId) -> Option<Arc<Source>> {
        let source = self.before.source(file)?;
        Some(self.edits.get(&file).map_or_else(|| source.clone(), |edit| Arc::new(edit.apply(source))))
    }

    fn for_each(&self, files: &[FileId], work: &(dyn Fn(FileId) + Sync)) {
        self.before.files.for_each(files, work);
    }
}

impl Survey {
    /// What renames the sure sites.
    pub fn edits(&self, project: &Project, new: &str) -> BTreeMap<FileId, Renamed> {
        let mut edits: BTreeMap<FileId, Renamed> = BTreeMap::new();
        for site in &self.sites {
            let part = match (site.verdict, site.part) {
                (Verdict::Sure, part) => part,
                (_, Part::Both(start)) => Part::Value(start),
                _ => continue,
            };
            edits.entry(site.file).or_default().push(project.text(site.file), site.range.clone(), part, new);
        }
        edits
    }

    /// Surveys the renamed project, where just the renamed sites should be the symbol's. `having_new` have that word.
    pub fn clash(&self, project: &Project, new: &str, having_new: &[FileId]) -> Option<(FileId, Clash)> {
        let found = self.clash_among(project, new, having_new.to_vec())?;
        // A use may seem lost only because what ties it to the symbol is in a file without the new name.
        match found.1 {
            Clash::Hidden(_) => self.clash_among(project, new, [having_new, &self.files].concat()),
            _ => Some(found),
        }
    }

    fn clash_among(&self, project: &Project, new: &str, mut candidates: Vec<FileId>) -> Option<(FileId, Clash)> {
        let edits = self.edits(project, new);
        candidates.extend(edits.keys());
        candidates.sort_unstable();
        candidates.dedup();
        let after = After { before: project, edits: &edits };
        let after = Project::new(&after, new, &candidates);
        let own = edits.get(&self.target.file)?;
        let start = own.names[own.replacements.iter().position(|each| each.range.end == self.target.name.end)?];
        let path = self.target.path.split_last()?.1.iter().cloned().chain([new.to_owned()]).collect();
        let target = Target { file: self.target.file, name: start..start + new.len(), path };
        if self.target.definition(project).is_some() && target.definition(&after).is_none() {
            return (!new.starts_with("r#")).then_some((target.file, Clash::Reserved(self.target.name.start)));
        }
        if let Some(clash) = self.clash_of_go_packages(project, &after) {
            return Some(clash);
        }
        let survey = Self::of(&after, target, &[]);
        let were_bound: HashSet<_> =
            self.sites.iter().filter(|site| site.is_bound).map(|site| (site.file, site.range.end)).collect();
        let unchanged = Renamed::default();
        let clash = |site: &Site| {
            let edit = edits.get(&site.file).unwrap_or(&unchanged);
            let kind = match edit.wrote(site.range.start) {
                Some(at) if site.verdict != Verdict::Sure => were_bound
                    .contains(&(site.file, edit.replacements[at].range.end))
                    .then_some(Clash::Hidden as fn(_) -> _)?,
                None if site.is_bound && site.is_definition => Clash::Defined,
                None if site.is_bound => Clash::Captures,
                _ => return None,
            };
            Some((site.file, kind(edit.before(site.range.start))))
        };
        survey.sites.iter().filter_map(clash).min_by_key(|(_, clash)| !matches!(clash, Clash::Defined(_)))
    }

    /// Another package can't use a name in lower case, and no file may import a name that its own package defines.
    fn clash_of_go_packages(&self, project: &Project, after: &Project) -> Option<(FileId, Clash)> {
        let target = self.target.definition(project)?;
        let index = project.index(target.file).filter(|index| index.dialect.language == Language::Go)?;
        let package = |file: FileId| (folder_of(project.path(file)), project.index(file).map(|index| &index.package));
        let is_own = |file: FileId| package(file) == package(target.file);
        let outside =
            self.those(Verdict::Sure).find(|site| !after.name.starts_with(char::is_uppercase) && !is_own(site.file));
        let import = |&file: &FileId| {
            let own = project.index(file).filter(|_| index.bindings[target.id].scope == TOP && is_own(file))?;
            let mut bindings = own.named(TOP, after.name, Kinds::ALL).map(|id| &own.bindings[id]);
            Some((file, Clash::Defined(bindings.find(|binding| binding.kind == Kind::Import)?.name.start)))
        };
        let hidden = outside.map(|site| (site.file, Clash::Reserved(site.range.start)));
        hidden.or_else(|| after.candidates.iter().find_map(import))
    }
}
