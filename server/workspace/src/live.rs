//! The live text of a file: an editor's buffer where one is open, else what is on disk.

use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use stet_core::document::Reading;
use stet_core::encoding::Named;
use stet_core::endings::Endings;
use stet_core::{Document, Source, Text, limits};

use crate::Workspace;
use crate::editors::Buffer;
use crate::error::{Error, ErrorKind, Result};
use crate::paths::Location;

/// One version of a file, live or from the store.
#[derive(Debug, Clone)]
pub struct View {
    pub location: Location,
    pub document: Arc<Document>,
    /// The buffer that holds this text, if it is live and open.
    pub buffer: Option<Arc<Buffer>>,
}

impl View {
    pub fn source(&self) -> &Arc<Source> {
        self.document.source()
    }

    pub fn text(&self) -> &Text {
        self.document.text()
    }

    pub fn is_unsaved(&self) -> bool {
        self.buffer.as_ref().is_some_and(|buffer| buffer.unsaved)
    }
}

/// What the editors held at one moment.
#[derive(Default)]
pub(crate) struct Open(HashMap<PathBuf, Vec<Arc<Buffer>>>);

impl Open {
    pub fn has_unsaved(&self, path: &Path) -> bool {
        self.0.get(path).is_some_and(|buffers| buffers.iter().any(|buffer| buffer.unsaved))
    }

    pub fn unsaved_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.keys().filter(|path| self.has_unsaved(path))
    }
}

/// The last few documents, so that a server parses a text once for a read and its edit.
#[derive(Default)]
pub(crate) struct Recent(Mutex<VecDeque<(PathBuf, Arc<Document>)>>);

impl Recent {
    const DOCUMENTS: usize = 12;
    const BYTES: usize = 4 << 20;

    fn lock(&self) -> std::sync::MutexGuard<'_, VecDeque<(PathBuf, Arc<Document>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn remember(&self, path: &Path, document: &Arc<Document>) {
        let mut recent = self.lock();
        recent.retain(|(_, known)| !Arc::ptr_eq(known, document));
        recent.push_front((path.to_owned(), document.clone()));
        let mut total = 0;
        let fitting = recent.iter().take(Self::DOCUMENTS).take_while(|(_, each)| {
            total += each.bytes().len();
            total <= Self::BYTES
        });
        let kept = fitting.count();
        recent.truncate(kept);
    }
}

impl Workspace {
    /// The live text of one file.
    pub fn view(&self, path: &str) -> Result<View> {
        let location = self.root.locate(path)?;
        self.live(&location, &self.open_under(std::slice::from_ref(&location.path))?, None)
    }

    /// The text that `live` means in a script. An editor that has a notebook open counts the lines of its JSON.
    pub(crate) fn view_as_held(&self, path: &str) -> Result<View> {
        let view = self.view(path)?;
        if view.document.notebook().is_none() || view.buffer.is_none() || !self.call.caller.is_editor() {
            return Ok(view);
        }
        let named = view.document.named();
        let document = self.document(&view.location, Reading::Lines, view.document.bytes().to_vec(), named, None)?;
        Ok(View { document, ..view })
    }

    /// For a server between calls: parses what was just read while its edit is being written.
    pub fn prepare(&self) {
        let (latest, oldest) = {
            let mut recent = self.recent.lock();
            let kept = recent.len().min(Recent::DOCUMENTS / 2);
            (recent.front().map(|(_, document)| document.clone()), recent.split_off(kept))
        };
        // Freeing a tree takes time too, which the next call would otherwise spend.
        drop(oldest);
        latest.inspect(|document| document.source().prepare());
    }

    pub(crate) fn open_under(&self, paths: &[PathBuf]) -> Result<Open> {
        let mut open = Open::default();
        for buffer in self.editors.buffers(paths).map_err(Error::editor)? {
            open.0.entry(buffer.path.clone()).or_default().push(Arc::new(buffer));
        }
        Ok(open)
    }

    /// `likely` is a version that the live text may well be. A notebook is read as that is, as cells or as JSON.
    pub(crate) fn live(&self, location: &Location, open: &Open, likely: Option<&Arc<Document>>) -> Result<View> {
        // Any route that found this file without `locate` still ends here.
        if !self.root.may_read(&location.path) {
            self.root.check(location, stet_hosts::Access::Read)?;
        }
        let reading = likely.map_or_else(|| Reading::of(&location.path), |likely| likely.reading());
        let buffers = open.0.get(&location.path).map_or(&[][..], Vec::as_slice);
        if let Some(why) = buffers.iter().find_map(|buffer| buffer.unreachable.as_ref()) {
            return Err(Error::editor(why));
        }
        let clean_text = |buffer: &Buffer| Endings::split(&buffer.text).0;
        let mut unsaved = buffers.iter().filter(|buffer| buffer.unsaved);
        if let Some(buffer) = unsaved.next() {
            if let Some(other) = unsaved.find(|other| clean_text(other) != clean_text(buffer)) {
                let why = format!(
                    "two editors ({} and {}) hold different unsaved texts of it; save or close one",
                    buffer.editor, other.editor
                );
                return Err(Error::about(&location.name, why));
            }
            let document = self.document(location, reading, buffer.text.clone().into_bytes(), None, likely)?;
            return Ok(View { location: location.clone(), document, buffer: Some(buffer.clone()) });
        }
        let is_on_disk = |likely: &&Arc<Document>| {
            (likely.asked_reading(), likely.named()) == (reading, self.encoding)
                && has_content(&location.path, likely.bytes()).unwrap_or(false)
        };
        let document = match likely.filter(is_on_disk) {
            Some(likely) => likely.clone(),
            None => {
                let bytes = read_file(&location.path).map_err(|error| unreadable(location, &error))?;
                self.document(location, reading, bytes, self.encoding, None)?
            }
        };
        // A saved buffer that lags behind the disk has nothing of the person's in it.
        let json =
            document.notebook().filter(|_| !buffers.is_empty()).map(|_| Endings::split(&document.saved_text()).0);
        let buffer =
            buffers.iter().find(|buffer| clean_text(buffer) == *json.as_ref().unwrap_or(document.text())).cloned();
        Ok(View { location: location.clone(), document, buffer })
    }

    pub(crate) fn document(
        &self,
        location: &Location,
        reading: Reading,
        bytes: Vec<u8>,
        named: Option<Named>,
        likely: Option<&Arc<Document>>,
    ) -> Result<Arc<Document>> {
        let is_same = |known: &&Arc<Document>| {
            known.asked_reading() == reading && known.named() == named && known.bytes() == bytes
        };
        let known = likely.filter(is_same).cloned().or_else(|| {
            let recent = self.recent.lock();
            recent.iter().filter(|(path, _)| *path == location.path).map(|(_, known)| known).find(is_same).cloned()
        });
        let document = match known {
            Some(known) => known,
            None => Arc::new(
                Document::decode_as(reading, &location.path, bytes, named)
                    .map_err(|why| Error::about(&location.name, why))?,
            ),
        };
        self.recent.remember(&location.path, &document);
        Ok(document)
    }
}

fn unreadable(location: &Location, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::about(&location.name, "no such file").with_kind(ErrorKind::NotFound),
        _ => Error::about(&location.name, error),
    }
}

pub(crate) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    check_readable(path).and_then(|_| std::fs::read(path))
}

pub(crate) fn has_content(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    if check_readable(path)? != bytes.len() as u64 {
        return Ok(false);
    }
    let mut file = File::open(path)?;
    Ok(goes_on_with(&mut file, bytes)? && file.read(&mut [0])? == 0)
}

/// Compares piece by piece, since new memory for a whole file costs more than reading it.
pub(crate) fn goes_on_with(reader: &mut impl Read, bytes: &[u8]) -> io::Result<bool> {
    let mut piece = [0; 16 << 10];
    for wanted in bytes.chunks(piece.len()) {
        match reader.read_exact(&mut piece[..wanted.len()]) {
            Ok(()) if piece.starts_with(wanted) => {}
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => return Err(error),
            _ => return Ok(false),
        }
    }
    Ok(true)
}

/// Gives its size. Only a regular file within the size limit is read. A FIFO or a device is never opened.
fn check_readable(path: &Path) -> io::Result<u64> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other(if metadata.is_dir() { "it is a folder" } else { "it is not a regular file" }));
    }
    if metadata.len() > limits::FILE_BYTES as u64 {
        return Err(io::Error::other(limits::too_large("it")));
    }
    Ok(metadata.len())
}
