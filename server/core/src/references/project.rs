//! The files that a search may look at, each loaded and indexed when it is first needed.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::index::{Index, lists};
use super::indexer;
use crate::syntax::Source;

/// Languages whose code can name each other's symbols.
const KIN: [&str; 3] = ["c cpp objc", "javascript typescript tsx vue svelte astro html", "java kotlin scala groovy"];

/// A position in [`Files::paths`].
pub type FileId = usize;

/// A project, as whoever does the I/O sees it.
pub trait Files: Sync {
    /// Every file, from the root, with `/` between folders, sorted.
    fn paths(&self) -> &[String];
    /// The name of the root's own folder.
    fn root_name(&self) -> &str;
    /// `None` if it is not text.
    fn source(&self, file: FileId) -> Option<Arc<Source>>;
    /// Calls `work` for each of `files`, on as many threads as it likes.
    fn for_each(&self, files: &[FileId], work: &(dyn Fn(FileId) + Sync));
}

pub struct Project<'a> {
    pub files: &'a dyn Files,
    /// The name being searched for.
    pub name: &'a str,
    /// The files that have it.
    pub candidates: &'a [FileId],
    /// The language of the symbol, once it is known. Files of unrelated ones are not parsed.
    language: OnceLock<&'static str>,
    units: Vec<OnceLock<Option<Box<Unit>>>>,
}

struct Unit {
    source: Arc<Source>,
    index: OnceLock<Option<Index>>,
}

impl<'a> Project<'a> {
    pub fn new(files: &'a dyn Files, name: &'a str, candidates: &'a [FileId]) -> Self {
        Self {
            files,
            name,
            candidates,
            language: OnceLock::new(),
            units: files.paths().iter().map(|_| OnceLock::new()).collect(),
        }
    }

    fn unit(&self, file: FileId) -> Option<&Unit> {
        let load = || self.files.source(file).map(|source| Box::new(Unit { source, index: OnceLock::new() }));
        self.units[file].get_or_init(load).as_deref()
    }

    pub fn source(&self, file: FileId) -> Option<&Arc<Source>> {
        self.unit(file).map(|unit| &unit.source)
    }

    pub fn text(&self, file: FileId) -> &str {
        self.source(file).map_or("", |source| source.text().as_str())
    }

    pub(super) fn index(&self, file: FileId) -> Option<&Index> {
        let Unit { source, index } = self.unit(file).filter(|_| self.is_in_focus(file))?;
        index.get_or_init(|| indexer::index(source, self.name, &words(source.text().as_str(), self.name))).as_ref()
    }

    fn language_of(&self, file: FileId) -> Option<&'static str> {
        Some(self.source(file)?.language()?.name)
    }

    /// Says where the symbol is defined.
    pub(super) fn focus(&self, file: FileId) {
        self.language.get_or_init(|| self.language_of(file).unwrap_or_default());
    }

    pub(super) fn is_in_focus(&self, file: FileId) -> bool {
        let are_kin = |one, other| one == other || KIN.iter().any(|kin| lists(kin, one) && lists(kin, other));
        self.language_of(file).is_some_and(|own| self.language.get().is_none_or(|&wanted| are_kin(own, wanted)))
    }

    pub(super) fn prepare(&self, files: &[FileId]) {
        self.files.for_each(files, &|file| _ = self.index(file));
    }

    pub fn path(&self, file: FileId) -> &'a str {
        &self.files.paths()[file]
    }

    pub(super) fn find(&self, path: &str) -> Option<FileId> {
        self.files.paths().binary_search_by(|each| each.as_str().cmp(path)).ok()
    }

    /// The files in `folder` and below it.
    pub(super) fn under(&self, folder: &str) -> Range<FileId> {
        let (paths, prefix) = (self.files.paths(), join(folder, ""));
        let start = paths.partition_point(|path| *path < prefix);
        start..start + paths[start..].partition_point(|path| path.starts_with(&prefix))
    }
}

/// Where `name` is in `text` as a whole word.
pub fn words(text: &str, name: &str) -> Vec<Range<usize>> {
    crate::words::whole(text, name).map(|at| at..at + name.len()).collect()
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// `path` without its extension.
pub fn stem(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(stem, _)| stem)
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// The folders round `path`, from its own out to the root.
pub fn folders_round(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder_of(path)), |folder| (!folder.is_empty()).then(|| folder_of(folder)))
}
