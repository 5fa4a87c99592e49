//! What the editors are sent for a plan's changes: an edit for each buffer, and where its moved lines go.

use stet_core::Text;
use stet_core::moves::{self, Move, Sides};

use crate::edit::Change;
use crate::editors::{BufferEdit, MovedLines};

pub(crate) fn buffer_edits(changes: &[Change]) -> Vec<BufferEdit> {
    let mut edits: Vec<(usize, BufferEdit)> =
        changes.iter().enumerate().filter_map(|(index, change)| Some((index, change.buffer_edit()?))).collect();
    if edits.iter().any(|(index, _)| changes[*index].hunks.iter().any(|hunk| !hunk.before.is_empty())) {
        add_moves(&mut edits, changes);
    }
    edits.into_iter().map(|(_, edit)| edit).collect()
}

fn add_moves(edits: &mut [(usize, BufferEdit)], changes: &[Change]) {
    let nothing = Text::new("");
    let mut hunks: Vec<_> = changes.iter().map(|change| change.hunks.clone()).collect();
    let mut texts = Vec::new();
    for (change, hunks) in changes.iter().zip(&mut hunks) {
        // An editor shows a notebook's JSON, whose lines are not these.
        if change.before.iter().chain(&change.after).any(|view| view.document.notebook().is_some()) {
            hunks.clear();
        }
        texts.push([&change.before, &change.after].map(|view| view.as_ref().map_or(&nothing, |view| view.text())));
    }
    let find = |hunks: &[Vec<_>]| {
        moves::moves(&Vec::from_iter(texts.iter().zip(hunks).map(|(&[before, after], hunks)| Sides {
            before,
            after,
            hunks,
        })))
    };

    let mut found = find(&hunks);
    let mut has_changed = false;
    for (index, BufferEdit { buffer, edit, .. }) in edits.iter_mut() {
        let has_cursor =
            |each: &&Move| each.file == *index && buffer.cursor.is_some_and(|line| each.lines.contains(&line));
        if let Some(kept) = found[*index].iter().find(has_cursor) {
            let [before, after] = texts[*index];
            *edit = moves::around(&buffer.text, &edit.apply(&buffer.text), kept);
            hunks[*index] = moves::around(before.as_str(), after.as_str(), kept).hunks(before, after);
            has_changed = true;
        }
    }
    if has_changed {
        found = find(&hunks);
    }
    for (index, edit) in edits {
        let elsewhere = |file: usize| changes[file].after.as_ref().filter(|_| file != *index);
        let moved = found[*index].iter().map(|each| MovedLines {
            lines: each.lines.clone(),
            to: each.to,
            path: elsewhere(each.file).map(|view| view.location.path.clone()),
        });
        edit.moves = moved.collect();
    }
}
