//! The files that a search may look at, each loaded and indexed when it is first needed.

use std::ops::Range;
use std::sync::{Arc, OnceLock, PoisonError};

use super::index::Index;
use super::indexer::{self, Extent};
use super::names::words;
use super::paths::join;
use crate::syntax::Source;

/// Languages whose code can name each other's symbols.
const RELATED_LANGUAGES: [&[&str]; 3] = [
    &["c", "cpp", "objc"],
    &["javascript", "typescript", "tsx", "vue", "svelte", "astro", "html"],
    &["java", "kotlin", "scala", "groovy"],
];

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
    /// Of the files that are indexed from now on.
    extent: Extent<'static>,
    units: Vec<OnceLock<Option<Box<Unit>>>>,
}

struct Unit {
    source: Arc<Source>,
    /// Where it has the name, as a word.
    words: Vec<Range<usize>>,
    index: OnceLock<Option<Index>>,
    /// The names that earlier slices of it were missing.
    asked: Vec<String>,
}

impl<'a> Project<'a> {
    pub fn new(files: &'a dyn Files, name: &'a str, candidates: &'a [FileId]) -> Self {
        Self {
            files,
            name,
            candidates,
            language: OnceLock::new(),
            extent: Extent::Skeleton,
            units: files.paths().iter().map(|_| OnceLock::new()).collect(),
        }
    }

    /// The same files, indexed anew and whole.
    pub(super) fn with_all_bodies(&self) -> Self {
        Self {
            language: self.language.clone(),
            extent: Extent::Whole,
            ..Self::new(self.files, self.name, self.candidates)
        }
    }

    /// Runs `work` on slices of the files, and again on wider ones until it has missed nothing.
    /// Files that are indexed later are slices too, so all further work has to go through here.
    pub fn on_slices<T>(&mut self, work: impl Fn(&Self) -> T) -> T {
        self.extent = Extent::Slice(&[]);
        loop {
            let (done, mut widened) = (work(self), Vec::new());
            for (file, unit) in self.units.iter_mut().enumerate() {
                let Some(Some(unit)) = unit.get_mut() else { continue };
                let Some(Some(index)) = unit.index.get_mut() else { continue };
                let missed =
                    std::mem::take(&mut index.lacking.missed).into_inner().unwrap_or_else(PoisonError::into_inner);
                if !missed.is_empty() {
                    unit.asked.extend(missed);
                    unit.index.take();
                    widened.push(file);
                }
            }
            if widened.is_empty() {
                return done;
            }
            self.prepare(&widened);
        }
    }

    pub(super) fn is_sliced(&self) -> bool {
        matches!(self.extent, Extent::Slice(_))
    }

    fn unit(&self, file: FileId) -> Option<&Unit> {
        let load = || {
            let source = self.files.source(file)?;
            let words = words(source.text().as_str(), self.name);
            Some(Box::new(Unit { source, words, index: OnceLock::new(), asked: Vec::new() }))
        };
        self.units[file].get_or_init(load).as_deref()
    }

    pub fn source(&self, file: FileId) -> Option<&Arc<Source>> {
        self.unit(file).map(|unit| &unit.source)
    }

    pub fn text(&self, file: FileId) -> &str {
        self.source(file).map_or("", |source| source.text().as_str())
    }

    pub(super) fn words(&self, file: FileId) -> &[Range<usize>] {
        self.unit(file).map_or(&[], |unit| &unit.words)
    }

    pub(super) fn index(&self, file: FileId) -> Option<&Index> {
        let Unit { source, words, index, asked } = self.unit(file).filter(|_| self.is_in_focus(file))?;
        let extent = if let Extent::Slice(_) = self.extent { Extent::Slice(asked) } else { self.extent };
        index.get_or_init(|| indexer::index(source, self.name, words, extent)).as_ref()
    }

    fn language_of(&self, file: FileId) -> Option<&'static str> {
        Some(self.source(file)?.language()?.name)
    }

    /// Says where the symbol is defined.
    pub(super) fn focus(&self, file: FileId) {
        self.language.get_or_init(|| self.language_of(file).unwrap_or_default());
    }

    pub(super) fn is_in_focus(&self, file: FileId) -> bool {
        let are_related = |one, other| {
            one == other || RELATED_LANGUAGES.iter().any(|group| group.contains(&one) && group.contains(&other))
        };
        self.language_of(file).is_some_and(|own| self.language.get().is_none_or(|&wanted| are_related(own, wanted)))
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
