//! Walking a folder as ripgrep does: ignore files are honoured, and symlinks are not followed.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::mpsc;

use ignore::{WalkBuilder, WalkState};
use stet_core::encoding::Encoding;

use crate::Workspace;
use crate::error::{Error, ErrorKind, Result};
use crate::live::read_file;
use crate::paths::Location;

/// How much of a file says whether it is binary.
const SAMPLE_BYTES: u64 = 8192;

impl Workspace {
    /// The files in a folder and below it, in order, or the file itself.
    pub fn files(&self, path: &str, hidden: bool) -> Result<(Location, Vec<Location>)> {
        self.settle()?;
        let start = self.existing(path)?;
        let files = self.files_under(&start, hidden);
        Ok((start, files))
    }

    /// The lines of each file; `None` for one that is not text.
    pub fn line_counts(&self, files: &[Location]) -> Result<Vec<Option<usize>>> {
        let open = self.open_under(&[self.root().to_owned()])?;
        Ok(self.each(files, |file| {
            if open.has_unsaved(&file.path) {
                return self.live(file, &open, None).ok().map(|view| view.text().line_count());
            }
            let is_large = file.path.metadata().ok()?.len() > 64 * SAMPLE_BYTES;
            let bytes = (!(is_large && is_binary(&file.path))).then(|| read_file(&file.path).ok())??;
            let (text, _) = Encoding::decode(&bytes, self.encoding).ok()?;
            Some(
                memchr::memchr_iter(b'\n', text.as_bytes()).count()
                    + usize::from(!text.is_empty() && !text.ends_with('\n')),
            )
        }))
    }

    pub(crate) fn existing(&self, path: &str) -> Result<Location> {
        let location = self.root.locate(path)?;
        if location.path.exists() {
            Ok(location)
        } else {
            Err(Error::about(&location.name, "no such file or folder").with_kind(ErrorKind::NotFound))
        }
    }

    pub(crate) fn files_under(&self, start: &Location, hidden: bool) -> Vec<Location> {
        self.visit(self.walker(start, hidden), || |_: &Path| Some(()))
            .into_iter()
            .map(|(location, ())| location)
            .collect()
    }

    pub(crate) fn walker(&self, start: &Location, hidden: bool) -> WalkBuilder {
        let store = self.store.folder().to_owned();
        let mut walker = WalkBuilder::new(&start.path);
        walker
            .hidden(!hidden)
            .require_git(false)
            .filter_entry(move |entry| entry.file_name() != ".git" && entry.path() != store);
        walker
    }

    /// Runs a visitor, one for each thread, on every regular file. Gives what they found, by path.
    pub(crate) fn visit<T: Send, V>(&self, walker: WalkBuilder, visitor: impl Fn() -> V) -> Vec<(Location, T)>
    where
        V: FnMut(&Path) -> Option<T> + Send,
    {
        let (sender, receiver) = mpsc::channel();
        walker.build_parallel().run(|| {
            let (sender, mut visit) = (sender.clone(), visitor());
            Box::new(move |entry| {
                let file = entry.ok().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
                if let Some((found, file)) = file.and_then(|file| Some((visit(file.path())?, file))) {
                    let _ = sender.send((self.root.location(file.into_path()), found));
                }
                WalkState::Continue
            })
        });
        drop(sender);
        let mut found: Vec<(Location, T)> = receiver.into_iter().collect();
        found.sort_unstable_by(|a, b| a.0.name.cmp(&b.0.name));
        found
    }
}

pub(crate) fn is_binary(path: &Path) -> bool {
    let mut sample = Vec::new();
    let read = File::open(path).and_then(|file| file.take(SAMPLE_BYTES).read_to_end(&mut sample));
    read.is_ok() && Encoding::decode(&sample, None).is_err_and(|why| why == stet_core::encoding::EncodingError::Binary)
}
