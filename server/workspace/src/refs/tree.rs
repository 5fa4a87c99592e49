//! The project's live texts as a search for references sees them: one walk, and each file loaded when it is needed.

use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use grep_regex::RegexMatcherBuilder;
use grep_searcher::{Searcher, Sink, SinkMatch};
use stet_core::Source;
use stet_core::notebook::is_notebook;
use stet_core::references::{FileId, Files, words};

use crate::Workspace;
use crate::error::{Error, Result};
use crate::grep::GrepRequest;
use crate::live::{Open, View};
use crate::paths::Location;

pub const MOST_WORDS: usize = u64::BITS as usize;

pub(crate) struct Tree<'a> {
    workspace: &'a Workspace,
    open: Open,
    paths: Vec<String>,
    /// Each file, with a bit for each of the words that it may have.
    files: Vec<(Location, u64)>,
    views: Vec<OnceLock<Result<View>>>,
}

impl Workspace {
    /// Notes which files have each of at most [`MOST_WORDS`] `words`.
    pub(crate) fn tree(&self, words: &[&str]) -> Result<Tree<'_>> {
        let top = self.top();
        let open = self.open_under(std::slice::from_ref(&top.path))?;
        let matcher =
            RegexMatcherBuilder::new().fixed_strings(true).crlf(true).build_many(words).map_err(Error::system)?;
        let mut files = self.visit(self.walker(&top, false), || {
            let (mut searcher, matcher, open) = (self.searcher(&GrepRequest::default()), matcher.clone(), &open);
            move |path: &Path| {
                let mut found = Found { words, bits: 0 };
                if words.is_empty() {
                    return Some(0);
                }
                let is_saved_text = !open.has_unsaved(path) && !is_notebook(path);
                // A file that can't be searched may have anything.
                Some(if is_saved_text && searcher.search_path(&matcher, path, &mut found).is_ok() {
                    found.bits
                } else {
                    u64::MAX
                })
            }
        });
        let unsaved_new = open
            .unsaved_paths()
            .filter(|path| path.starts_with(&top.path) && !path.exists() && self.root.may_read(path));
        files.extend(unsaved_new.map(|path| (self.root.location(path.clone()), u64::MAX)));
        files.sort_by(|a, b| a.0.name.cmp(&b.0.name));
        let paths = files.iter().map(|(location, _)| location.name.clone()).collect();
        Ok(Tree { workspace: self, open, paths, views: files.iter().map(|_| OnceLock::new()).collect(), files })
    }
}

impl Tree<'_> {
    /// The files that may have the word at this position.
    pub fn having(&self, word: usize) -> Vec<FileId> {
        (0..self.files.len()).filter(|&file| self.files[file].1 & 1 << word != 0).collect()
    }

    pub fn find(&self, location: &Location) -> Option<FileId> {
        self.paths.binary_search(&self.workspace.root.name(&location.path)).ok()
    }

    pub fn location(&self, file: FileId) -> &Location {
        &self.files[file].0
    }

    pub fn try_view(&self, file: FileId) -> Result<&View, &Error> {
        self.views[file].get_or_init(|| self.workspace.live(self.location(file), &self.open, None)).as_ref()
    }

    /// For a file in which something was found.
    pub fn view(&self, file: FileId) -> &View {
        self.try_view(file).expect("what was found was in a text")
    }

    pub fn unsaved(&self) -> impl Iterator<Item = &View> {
        let unsaved = (0..self.files.len()).filter(|&file| self.open.has_unsaved(&self.location(file).path));
        unsaved.filter_map(|file| self.try_view(file).ok())
    }
}

impl Files for Tree<'_> {
    fn paths(&self) -> &[String] {
        &self.paths
    }

    fn root_name(&self) -> &str {
        self.workspace.root().file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    fn source(&self, file: FileId) -> Option<Arc<Source>> {
        self.try_view(file).ok().map(|view| view.source().clone())
    }

    fn for_each(&self, files: &[FileId], work: &(dyn Fn(FileId) + Sync)) {
        self.workspace.each(files, |&file| work(file));
    }
}

struct Found<'a> {
    words: &'a [&'a str],
    bits: u64,
}

impl Sink for Found<'_> {
    type Error = io::Error;

    /// Goes on until it has seen them all.
    fn matched(&mut self, _: &Searcher, line: &SinkMatch) -> io::Result<bool> {
        let line = String::from_utf8_lossy(line.bytes());
        for (position, word) in self.words.iter().enumerate() {
            self.bits |= u64::from(!words(&line, word).is_empty()) << position;
        }
        Ok(self.bits.count_ones() < self.words.len() as u32)
    }
}
