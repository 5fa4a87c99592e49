//! One version of one file: its bytes, its blob id, and the clean text that they stand for.

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use sha1::{Digest, Sha1};
use stet_grammars::Language;

use crate::edit::{Edit, Replacement};
use crate::encoding::{Encoding, EncodingError, Named};
use crate::endings::Endings;
use crate::merge::{Conflict, Merged};
use crate::notebook::{self, BadMarker, NotANotebook, Notebook, Saved};
use crate::syntax::Source;
use crate::text::Text;

#[derive(Debug)]
pub struct Document {
    /// `None` where they are those of the clean text, as in most files.
    bytes: Option<Vec<u8>>,
    blob: OnceLock<String>,
    named: Option<Named>,
    encoding: Encoding,
    form: Form,
    source: Arc<Source>,
}

/// What the lines of a document's text are. Each reading of the same bytes has its own blob id, so the line numbers
/// of one are never taken for those of the other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reading {
    /// The file's own.
    Lines,
    /// The source of a notebook's cells.
    Cells,
}

#[derive(Debug)]
enum Form {
    /// With the reason, if it was to be read as cells.
    Lines(Endings, Option<NotANotebook>),
    Cells(Box<Notebook>),
}

/// Why a text cannot be saved.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unsavable {
    #[error(transparent)]
    Encoding(#[from] EncodingError),
    #[error(transparent)]
    Marker(#[from] BadMarker),
}

impl Reading {
    /// How a file of this name is read, if its bytes allow.
    pub fn of(path: &Path) -> Self {
        if notebook::is_notebook(path) { Self::Cells } else { Self::Lines }
    }

    /// The reading under which `bytes` have the id `blob`.
    pub fn of_blob(blob: &str, bytes: &[u8]) -> Option<Self> {
        [Self::Lines, Self::Cells].into_iter().find(|reading| reading.blob(bytes) == blob)
    }

    fn blob(self, bytes: &[u8]) -> String {
        let kind = if self == Self::Cells { "cells" } else { "blob" };
        format!("{:x}", Sha1::new().chain_update(format!("{kind} {}\0", bytes.len())).chain_update(bytes).finalize())
    }
}

impl Document {
    /// `path` only says which language it is, or that it is a notebook.
    pub fn decode(path: &Path, bytes: Vec<u8>, named: Option<Named>) -> Result<Self, EncodingError> {
        Self::decode_as(Reading::of(path), path, bytes, named)
    }

    /// Bytes that are no notebook are read as lines, whatever `reading` is.
    pub fn decode_as(
        reading: Reading,
        path: &Path,
        bytes: Vec<u8>,
        named: Option<Named>,
    ) -> Result<Self, EncodingError> {
        Self::build(reading, path, bytes, named, None)
    }

    /// A new file. If its lines are copied from a `model`, it takes that one's line endings.
    /// A notebook's `text` is its cells, or else its JSON.
    pub fn create(path: &Path, text: &str, named: Option<Named>, model: Option<&Self>) -> Result<Self, Unsavable> {
        let ending = match model.map(|model| (&model.form, model.text())) {
            Some((Form::Lines(endings, _), text)) => endings.ending_near(text, 1),
            _ => "\n",
        };
        let saved = if is_cells(path, text) { notebook::created(text)? } else { text.replace('\n', ending) };
        let (_, encoding) = Encoding::decode(b"", named)?;
        Ok(Self::decode(path, encoding.encode(saved)?, named)?)
    }

    /// The document after an edit of its clean text, in the same encoding and with the same line endings.
    pub fn edited(&self, path: &Path, edit: &Edit) -> Result<Self, Unsavable> {
        self.edited_back(None, path, edit)
    }

    /// The same, for an edit that takes one back. `undone` is the document before and after that one, from which a
    /// notebook's cells return with their outputs.
    pub fn edited_back(&self, undone: Option<[&Self; 2]>, path: &Path, edit: &Edit) -> Result<Self, Unsavable> {
        let (saved, source) = (self.saved_text(), self.source.edited(edit));
        if self.is_plain()
            && stays_plain(self.text(), edit, source.text())
            && is_source_of(&source, path, source.text().as_str())
        {
            let (form, source) = (Form::Lines(Endings::default(), None), Arc::new(source));
            return Ok(Self { bytes: None, blob: OnceLock::new(), form, source, ..*self });
        }
        let (reading, saved) = match &self.form {
            Form::Cells(notebook) => {
                let undone = undone.map(|sides| sides.map(|side| (side, side.saved_text())));
                let undone = undone
                    .as_ref()
                    .and_then(|[(before, old), (after, new)]| Some([before.cells(old)?, after.cells(new)?]));
                (Reading::Cells, Saved { notebook, json: &saved, text: self.text() }.edited(edit, undone)?)
            }
            Form::Lines(..) if saved.is_empty() && is_cells(path, &edit.apply("")) && !edit.is_empty() => {
                (Reading::Cells, notebook::created(&edit.apply(""))?)
            }
            Form::Lines(endings, _) => (Reading::Lines, endings.restore(self.text(), &saved, edit).apply(&saved)),
        };
        Ok(Self::build(reading, path, self.encoding.encode(saved)?, self.named, Some(source))?)
    }

    /// Whether its bytes are its clean text, as in most files.
    fn is_plain(&self) -> bool {
        self.bytes.is_none()
            && self.encoding == Encoding::UTF8
            && matches!(self.form, Form::Lines(_, None))
            && !self.text().is_empty()
    }

    /// Carries an edit of this notebook onto a `live` version with other source. `None` if these are not such a pair.
    pub fn merge_cells(&self, edit: &Edit, live: &Self) -> Option<Result<Merged, Vec<Conflict>>> {
        self.notebook().filter(|_| self.text() != live.text())?;
        Some(notebook::merge(self.cells(&self.saved_text())?, edit, live.cells(&live.saved_text())?))
    }

    fn cells<'a>(&'a self, json: &'a str) -> Option<Saved<'a>> {
        Some(Saved { notebook: self.notebook()?, json, text: self.text() })
    }

    /// Whether this document could hold these new lines.
    pub fn check_savable(&self, lines: &str) -> Result<(), Unsavable> {
        self.notebook().map(|_| notebook::check_markers(lines)).transpose()?;
        Ok(self.encoding.encode(lines.to_owned()).map(drop)?)
    }

    /// `expected` may have parsing to reuse. It is passed over if the language changed, or if the bytes read otherwise,
    /// as when a file with no final newline is left ending in a blank line.
    fn build(
        reading: Reading,
        path: &Path,
        bytes: Vec<u8>,
        named: Option<Named>,
        expected: Option<Source>,
    ) -> Result<Self, EncodingError> {
        let (saved, encoding) = Encoding::decode(&bytes, named)?;
        let source_of = |text: Text, expected: Option<Source>| {
            let language = language_of(path, text.as_str());
            expected.filter(|source| is_source_of(source, path, text.as_str())).unwrap_or(Source::new(text, language))
        };
        // Most files are their own clean text, which then needs no copy.
        if reading == Reading::Lines && encoding == Encoding::UTF8 && Endings::are_clean(&saved) {
            let source = match expected.filter(|source| is_source_of(source, path, &saved)) {
                Some(source) => source,
                None => {
                    source_of(Text::new(String::from_utf8(bytes).map_err(|_| EncodingError::Invalid("UTF-8"))?), None)
                }
            };
            let (form, source) = (Form::Lines(Endings::default(), None), Arc::new(source));
            return Ok(Self { bytes: None, blob: OnceLock::new(), named, encoding, form, source });
        }
        let (form, source) =
            match (reading == Reading::Cells && !saved.is_empty()).then(|| Notebook::read(&saved)).transpose() {
                Ok(Some((notebook, text))) => {
                    let source = Source::divided(text, notebook.language, notebook::divide);
                    (Form::Cells(Box::new(notebook)), source)
                }
                read => {
                    let (text, endings) = Endings::split(&saved);
                    (Form::Lines(endings, read.err()), source_of(text, expected))
                }
            };
        let bytes = (bytes != source.text().as_str().as_bytes()).then_some(bytes);
        Ok(Self { bytes, blob: OnceLock::new(), named, encoding, form, source: Arc::new(source) })
    }

    pub fn bytes(&self) -> &[u8] {
        self.bytes.as_deref().unwrap_or(self.text().as_str().as_bytes())
    }

    /// The decoded text with its own line endings, and no BOM.
    pub fn saved_text(&self) -> Cow<'_, str> {
        let Some(bytes) = &self.bytes else { return self.text().as_str().into() };
        // These bytes decoded once already.
        Encoding::decode(bytes, self.named).map(|(saved, _)| saved).unwrap_or_default()
    }

    /// All 40 digits of its id: git's blob id, unless it is read as cells.
    pub fn blob(&self) -> &str {
        self.blob.get_or_init(|| self.reading().blob(self.bytes()))
    }

    /// Spares hashing bytes whose id under `reading` was just checked.
    pub fn set_blob(&self, reading: Reading, blob: String) {
        if reading == self.reading() {
            self.blob.get_or_init(|| blob);
        }
    }

    /// The [`blob_id`] of its bytes, however they are read.
    pub fn digest(&self) -> String {
        if self.reading() == Reading::Lines { self.blob().to_owned() } else { blob_id(self.bytes()) }
    }

    pub fn reading(&self) -> Reading {
        if self.notebook().is_some() { Reading::Cells } else { Reading::Lines }
    }

    /// The reading that it was decoded with, even if its bytes did not allow that.
    pub fn asked_reading(&self) -> Reading {
        if matches!(self.form, Form::Lines(_, None)) { Reading::Lines } else { Reading::Cells }
    }

    pub fn notebook(&self) -> Option<&Notebook> {
        if let Form::Cells(notebook) = &self.form { Some(notebook) } else { None }
    }

    /// Why it is read as lines, if it was to be read as cells.
    pub fn not_a_notebook(&self) -> Option<&NotANotebook> {
        if let Form::Lines(_, why) = &self.form { why.as_ref() } else { None }
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The encoding that it was read under, if one was named.
    pub fn named(&self) -> Option<Named> {
        self.named
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub fn text(&self) -> &Text {
        self.source.text()
    }
}

pub fn blob_id(bytes: &[u8]) -> String {
    Reading::Lines.blob(bytes)
}

/// Whether the text that `edit` gives is saved just as it is: it brings no BOM, NUL or CR, and keeps the final newline.
fn stays_plain(before: &Text, edit: &Edit, after: &Text) -> bool {
    let is_plain = |each: &Replacement| each.range.end < before.len() && !each.text.contains(['\0', '\r']);
    edit.replacements().iter().all(is_plain)
        && !after.as_str().starts_with('\u{FEFF}')
        && !before.as_str().contains('\r')
}

/// Whether the first text of a file is a notebook's cells.
fn is_cells(path: &Path, text: &str) -> bool {
    notebook::is_notebook(path) && !text.trim_start().starts_with('{')
}

/// For a file that is read as lines.
fn language_of(path: &Path, text: &str) -> Option<&'static Language> {
    let path = if notebook::is_notebook(path) { Path::new("notebook.json") } else { path };
    stet_grammars::detect(path, text.lines().next().unwrap_or(""))
}

fn is_source_of(source: &Source, path: &Path, text: &str) -> bool {
    source.text().as_str() == text && source.language().map(|it| it.name) == language_of(path, text).map(|it| it.name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edited_document_is_what_its_bytes_decode_to() {
        let path = Path::new("tool");
        let before = Document::decode(path, b"a\nb\n".to_vec(), None).unwrap();
        let facts = |document: &Document| {
            let language = document.source().language().map(|language| language.name);
            (document.text().clone(), document.encoding(), document.blob().to_owned(), language)
        };
        for (range, new) in [(0..1, "c"), (0..0, "\u{FEFF}"), (1..1, "\r"), (3..4, ""), (0..1, "#!/bin/bash")] {
            let after = before.edited(path, &Edit::from_sorted(vec![Replacement::new(range, new)])).unwrap();
            assert_eq!(facts(&after), facts(&Document::decode(path, after.bytes().to_vec(), None).unwrap()), "{new:?}");
        }
        assert!(before.edited(path, &Edit::from_sorted(vec![Replacement::new(0..1, "\0")])).is_err());
    }
}
