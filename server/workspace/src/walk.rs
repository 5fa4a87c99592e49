//! Walking a folder: all that git tracks, and what else is neither hidden nor ignored. Symlinks are not followed.

mod tracked;

use std::collections::{HashSet, VecDeque};
use std::ffi::OsStr;
use std::fs::{DirEntry, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, mpsc};

use ignore::{WalkBuilder, WalkState};
use rayon::prelude::*;
use stet_core::encoding::Encoding;
use stet_core::notebook::is_notebook;

use crate::Workspace;
use crate::error::{Error, ErrorKind, Result};
use crate::live::read_file;
use crate::paths::{Location, work_tree};

/// How much of a file says whether it is binary.
const SAMPLE_BYTES: u64 = 8192;
/// The parallel walk starts threads, and ends with a millisecond's sleep. So few entries take less than that.
const FEW_ENTRIES: usize = 100;

pub(crate) struct Walk {
    pub start: PathBuf,
    /// Whether it takes in untracked files that are hidden, and those that are ignored.
    pub hidden: bool,
    pub ignored: bool,
}

impl Workspace {
    /// The files in a folder and below it, in order, or the file itself.
    pub fn files(&self, path: &str, hidden: bool) -> Result<(Location, Vec<Location>)> {
        let start = self.existing(path)?;
        let files = self.files_under(&start, hidden);
        Ok((start, files))
    }

    /// The lines of each file; `None` for one that is not text.
    pub fn line_counts(&self, files: &[Location]) -> Result<Vec<Option<usize>>> {
        let open = self.open_under(&files.iter().map(|file| file.path.clone()).collect::<Vec<_>>())?;
        Ok(self.each(files, |file| {
            if open.has_unsaved(&file.path) || is_notebook(&file.path) {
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

    pub(crate) fn walker(&self, start: &Location, hidden: bool) -> Walk {
        Walk { start: start.path.clone(), hidden, ignored: false }
    }

    /// Runs a visitor, one for each thread, on every regular file. Gives what they found in those that the caller may
    /// read, by path.
    pub(crate) fn visit<T: Send, V>(&self, walk: Walk, visitor: impl Fn() -> V + Sync) -> Vec<(Location, T)>
    where
        V: FnMut(&Path) -> Option<T> + Send,
    {
        let top = Some(work_tree(&walk.start)).filter(|top| top.join(".git").exists());
        let (sender, receiver) = mpsc::channel();
        let nested = Mutex::new(Vec::new());
        let mut tracked = std::thread::scope(|scope| {
            let tracked = top.map(|top| scope.spawn(|| tracked::files(top)));
            let taker = || {
                let (sender, mut visit, nested) = (sender.clone(), visitor(), &nested);
                move |entry: ignore::DirEntry| {
                    if entry.file_type().is_some_and(|kind| kind.is_file()) {
                        let found = visit(entry.path()).filter(|_| self.root.may_read(entry.path()));
                        let _ = sender.send((entry.into_path(), found));
                    } else if entry.depth() > 0 && !entry.path_is_symlink() && entry.path().join(".git").exists() {
                        nested.lock().unwrap_or_else(PoisonError::into_inner).extend(tracked::files(entry.path()));
                    }
                }
            };
            let builder = self.builder(&walk, top.is_some());
            let first = Vec::from_iter(builder.build().flatten().take(FEW_ENTRIES));
            if first.len() < FEW_ENTRIES {
                first.into_iter().for_each(taker());
            } else {
                builder.build_parallel().run(|| {
                    let mut take = taker();
                    Box::new(move |entry| {
                        entry.into_iter().for_each(&mut take);
                        WalkState::Continue
                    })
                });
            }
            tracked.and_then(|reading| reading.join().ok()).unwrap_or_default()
        });
        drop(sender);
        tracked.extend(nested.into_inner().unwrap_or_else(PoisonError::into_inner));
        let mut visited: Vec<(PathBuf, Option<T>)> = receiver.into_iter().collect();
        let mut met: HashSet<&OsStr> = visited.iter().map(|(path, _)| path.as_os_str()).collect();
        let passed_over: Vec<&PathBuf> = (tracked.iter())
            .filter(|path| met.insert(path.as_os_str()) && path.starts_with(&walk.start) && !self.is_own(path))
            .collect();
        if !passed_over.is_empty() {
            let files = passed_over.into_par_iter().filter(|path| path.is_file() && tracked::is_plain(path));
            visited
                .par_extend(files.map_init(&visitor, |visit, path| {
                    (path.clone(), visit(path).filter(|_| self.root.may_read(path)))
                }));
        }
        let mut found: Vec<(Location, T)> = visited
            .into_iter()
            .filter_map(|(path, found)| found.map(|found| (self.root.location(path), found)))
            .collect();
        found.sort_unstable_by(|a, b| a.0.name.cmp(&b.0.name));
        found
    }

    /// Some names of what a walk leaves out, the shallowest first. A folder's ends in a slash.
    pub(crate) fn skipped(&self, walk: Walk, most: usize) -> Vec<String> {
        let mut folders = VecDeque::from([walk.start.clone()]);
        let files = self.visit(walk, || |_: &Path| Some(()));
        let walked: HashSet<&Path> = files.iter().flat_map(|(file, ())| file.path.ancestors()).collect();
        let mut names = Vec::new();
        while let Some(folder) = folders.pop_front().filter(|_| names.len() < most) {
            let mut entries: Vec<_> = folder.read_dir().into_iter().flatten().flatten().collect();
            entries.sort_by_key(DirEntry::file_name);
            for entry in entries {
                let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
                if walked.contains(&*path) {
                    folders.extend(kind.is_dir().then_some(path));
                } else if !self.is_own(&path)
                    && self.root.check(&self.root.location(path.clone()), stet_hosts::Access::Read).is_ok()
                    && (kind.is_file() || (kind.is_dir() && path.read_dir().is_ok_and(|mut all| all.next().is_some())))
                {
                    names.push(self.root.name(&path) + if kind.is_dir() { "/" } else { "" });
                }
            }
        }
        names.truncate(most);
        names
    }

    /// Git's files and stet's own are never walked.
    fn is_own(&self, path: &Path) -> bool {
        path.starts_with(self.store.folder()) || path.iter().any(|part| part == ".git")
    }

    fn builder(&self, walk: &Walk, is_in_repository: bool) -> WalkBuilder {
        let store = self.store.folder().to_owned();
        let mut builder = WalkBuilder::new(&walk.start);
        builder
            .standard_filters(!walk.ignored)
            .hidden(!walk.hidden)
            // In a repository, this stops the search for `.gitignore` files at its top.
            .require_git(is_in_repository)
            .filter_entry(move |entry| entry.file_name() != ".git" && entry.path() != store);
        builder
    }
}

pub(crate) fn is_binary(path: &Path) -> bool {
    let mut sample = Vec::new();
    let read = File::open(path).and_then(|file| file.take(SAMPLE_BYTES).read_to_end(&mut sample));
    read.is_ok() && Encoding::decode(&sample, None).is_err_and(|why| why == stet_core::encoding::EncodingError::Binary)
}
