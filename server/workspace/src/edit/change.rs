//! What a plan does to one file.

use std::collections::HashSet;
use std::ops::Range;

use stet_core::draft::Compiled;
use stet_core::endings::Endings;
use stet_core::merge::{KeptLines, Step};
use stet_core::{Edit, Hunk, Lines, Text};

use crate::editors::{Buffer, BufferEdit};
use crate::history::{FileRecord, Record};
use crate::live::View;
use crate::paths::Root;

/// The log has the exact lines of an edit with no more replacements than this.
const MOST_LOGGED_REPLACEMENTS: usize = 1_000;

#[derive(Debug, Clone, Default)]
pub struct Change {
    /// The live text; `None` for a file that is created.
    pub before: Option<View>,
    /// `None` for a file that is deleted. Its location differs if the file is moved.
    pub after: Option<View>,
    /// Minimal, on the clean text of `before`.
    pub edit: Edit,
    pub hunks: Vec<Hunk>,
    /// The same edit as its directives made it, with the script line of each part.
    pub(crate) landed: Option<Compiled>,
    /// Empty unless a script spelled out all of the change.
    pub effects: Vec<Effect>,
    /// Lines of `after` that the notes are about.
    pub mentions: Vec<Lines>,
    /// The short blob id of `after`, once it is committed.
    pub blob: Option<String>,
    /// Whether the file had changed since the snapshot.
    pub merged: bool,
    /// The same, leaving aside the caller's own edits.
    pub merged_with_others: bool,
    /// The finer steps that the merge needed.
    pub finer: Vec<Step>,
    pub notes: Vec<String>,
    /// How many sites its patterns and renames picked.
    pub matches: Option<usize>,
    /// False when only an editor's buffer has the result.
    pub on_disk: bool,
    /// After a vi script: the cursor's line and column.
    pub cursor: Option<(usize, usize)>,
    /// The permissions for a created file, where they are not the usual ones.
    pub(crate) mode: Option<u32>,
}

/// One replacement as it was made.
#[derive(Debug, Clone)]
pub struct Effect {
    /// Its script line.
    pub line: usize,
    pub role: Role,
    pub hunk: Hunk,
    /// Its bytes in the new text.
    pub range: Range<usize>,
}

/// How much of an effect the caller could know.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It wrote the new lines, and named the old ones by number alone.
    Numbered,
    /// It wrote the new lines, and named the old ones by their symbol or their text.
    Written,
    /// Lines were moved or shifted.
    Moved,
    /// A pattern or a rename picked the site.
    Matched,
}

impl Change {
    pub fn is_move(&self) -> bool {
        self.before
            .as_ref()
            .zip(self.after.as_ref())
            .is_some_and(|(before, after)| before.location.path != after.location.path)
    }

    pub fn is_something(&self) -> bool {
        let sides = self.before.as_ref().zip(self.after.as_ref());
        self.is_move() || sides.is_none_or(|(before, after)| before.document.bytes() != after.document.bytes())
    }

    /// The buffer that takes the edit in place of the file.
    pub fn buffer(&self) -> Option<&Buffer> {
        self.after.as_ref()?.buffer.as_deref()
    }

    /// The text as its editor or its file holds it, with its own line endings, and the minimal edit of that.
    pub fn saved_edit(&self) -> Option<(String, Edit)> {
        let before = self.before.as_ref()?;
        let saved =
            self.buffer().map_or_else(|| before.document.saved_text().into_owned(), |buffer| buffer.text.clone());
        let (held, endings) = Endings::split(&saved);
        let of_json = self.new_json().map(|json| Edit::between(held.as_str(), json.as_str()).minimal(held.as_str()));
        let edit = endings.restore(&held, &saved, of_json.as_ref().unwrap_or(&self.edit));
        Some((saved, edit))
    }

    /// The clean JSON of the result, if `edit` is of a notebook's cells and not of the lines that its file has.
    pub(crate) fn new_json(&self) -> Option<Text> {
        let (before, after) = (&self.before.as_ref()?.document, &self.after.as_ref()?.document);
        before.notebook().or(after.notebook()).map(|_| Endings::split(&after.saved_text()).0)
    }

    pub(crate) fn buffer_edit(&self) -> Option<BufferEdit> {
        let buffer = self.buffer().filter(|_| !self.edit.is_empty())?;
        Some(BufferEdit { buffer: buffer.clone(), edit: self.saved_edit()?.1, moves: Vec::new() })
    }
}

impl Record {
    pub(crate) fn add(&mut self, change: &Change, before: Option<String>, after: Option<String>, root: &Root) {
        let Some(first) = change.before.as_ref().or(change.after.as_ref()) else { return };
        let destination = change.after.as_ref().filter(|_| change.before.is_none() || change.is_move());
        let missing = destination
            .into_iter()
            .flat_map(|view| view.location.path.ancestors().skip(1))
            .take_while(|folder| !folder.exists());
        self.folders.extend(missing.map(|folder| root.name(folder)));
        self.folders.sort_unstable();
        self.folders.dedup();
        self.merged |= change.merged;
        self.hunks += change.hunks.len();
        self.replacement_bytes += old_new_bytes(change);
        self.files.push(FileRecord {
            path: root.name(&first.location.path),
            moved_to: destination.filter(|_| change.is_move()).map(|view| root.name(&view.location.path)),
            before,
            mode: after.is_none().then(|| crate::metadata::mode_of(&first.location.path)).flatten(),
            after,
            added: change.hunks.iter().map(|hunk| hunk.after.len()).sum(),
            removed: change.hunks.iter().map(|hunk| hunk.before.len()).sum(),
            kept: change
                .before
                .as_ref()
                .filter(|_| change.after.is_some() && change.edit.replacements().len() <= MOST_LOGGED_REPLACEMENTS)
                .map(|before| KeptLines::through(&change.edit, before.text())),
        });
    }
}

/// What a change would cost as old/new replacements, for `stet gain`: the path, and each distinct replacement once,
/// as a tool that can replace all would send it.
///
/// ```text
/// @@ 8-9              those lines as they were and as they are
/// @@ after 8          line 8 twice, and the new lines
/// @@ s/tax/vat/g      `tax` and `vat`, however many matches there are
/// ```
fn old_new_bytes(change: &Change) -> usize {
    let (before, after) = match (&change.before, &change.after) {
        (Some(before), Some(after)) => (before, after),
        (None, Some(created)) => return created.location.name.len() + created.text().len(),
        (deleted, None) => return deleted.as_ref().map_or(0, |deleted| deleted.location.name.len()),
    };
    let (old, new) = (before.text(), after.text());
    let mut pairs = HashSet::new();
    let mut bytes = before.location.name.len() + if change.is_move() { after.location.name.len() } else { 0 };
    let mut add = |was, is, anchor: usize| {
        if pairs.insert((was, is)) {
            bytes += str::len(was) + str::len(is) + 2 * anchor;
        }
    };
    match change.landed.as_ref().filter(|_| change.matches.is_some()) {
        Some(landed) => {
            landed.edit.replacements().iter().for_each(|each| add(&old[each.range.clone()], each.text.as_str(), 0));
        }
        None => {
            for hunk in &change.hunks {
                let is_insert = hunk.before.is_empty() && !old.is_empty();
                let anchor = if is_insert { old.line((hunk.before.start - 1).max(1)).len() } else { 0 };
                add(&old[old.bytes_of(&hunk.before)], &new[new.bytes_of(&hunk.after)], anchor);
            }
        }
    }
    bytes
}
