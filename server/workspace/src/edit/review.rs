//! Review mode: the person accepts or rejects each hunk of an edit to an open buffer.

use stet_core::draft::Compiled;
use stet_core::endings::Endings;
use stet_core::{Edit, Replacement, words};

use super::{Change, Intent, Part};
use crate::Workspace;
use crate::editors::BufferEdit;
use crate::error::{Error, Result};

impl Workspace {
    /// Narrows `intents` to what was accepted. Gives whether anyone was asked.
    pub(crate) fn review(&self, intents: &mut [Intent], changes: &[Change]) -> Result<bool> {
        let open: Vec<_> = intents
            .iter_mut()
            .zip(changes)
            .filter_map(|(intent, change)| Some((intent, change, by_hunk(change)?)))
            .collect();
        let edits: Vec<BufferEdit> = open.iter().map(|(_, _, (_, edit))| edit.clone()).collect();
        let Some(verdicts) = self.editors.review(&edits).map_err(Error::editor)? else { return Ok(false) };
        if verdicts.iter().flatten().all(|accepted| !accepted) {
            return Err(Error::refused("the person rejected the whole edit in review"));
        }
        for ((intent, change, (hunks, _)), verdict) in open.into_iter().zip(verdicts) {
            let Some(before) = change.before.clone().filter(|_| verdict.contains(&false)) else { continue };
            // At the end of a file with no final newline, the last hunks are shown as one.
            let verdict = verdict.iter().chain(verdict.last().into_iter().cycle()).copied();
            let (accepted, rejected): (Vec<_>, Vec<_>) =
                hunks.into_iter().zip(verdict).partition(|(_, accepted)| *accepted);
            let notes = rejected.iter().map(|(hunk, _)| {
                let text = if hunk.text.is_empty() { &before.text()[hunk.range.clone()] } else { &hunk.text };
                let what = if hunk.text.is_empty() { "deleting " } else { "" };
                let start = words::glimpse(text.trim().lines().next().unwrap_or(""), 60);
                format!(
                    "the person rejected the change at line {}: {what}`{start}`",
                    before.text().line_of(hunk.range.start)
                )
            });
            let notes = notes.collect();
            let edit =
                Edit::new(accepted.into_iter().map(|(hunk, _)| hunk).collect()).map_err(|why| Error::system(why))?;
            let compiled = Compiled::from_line(intent.line, edit, notes);
            // The person chose this mix, so it is not the guard's to refuse.
            (intent.parts, intent.unguarded, intent.exactly) =
                (vec![Part { base: before, seen: Vec::new(), compiled }], true, None);
        }
        Ok(true)
    }
}

/// A replacement for each hunk, on the clean text and on the buffer's.
fn by_hunk(change: &Change) -> Option<(Vec<Replacement>, BufferEdit)> {
    let buffer = change.buffer().filter(|_| !change.edit.is_empty())?;
    let (before, after) = (change.before.as_ref()?.text(), change.after.as_ref()?.text());
    let bytes = |text: &stet_core::Text, lines: &std::ops::Range<usize>| {
        text.line_start(lines.start)..text.line_start(lines.end)
    };
    let hunks = change
        .hunks
        .iter()
        .map(|hunk| Replacement::new(bytes(before, &hunk.before), &after[bytes(after, &hunk.after)]));
    let edit = Edit::new(hunks.collect()).ok()?;
    let on_buffer = Endings::split(&buffer.text).1.restore(before, &buffer.text, &edit);
    Some((edit.replacements().to_vec(), BufferEdit { buffer: buffer.clone(), edit: on_buffer }))
}
