//! Undoing an edit that reached a buffer although its script failed.

use std::path::PathBuf;

use stet_core::{Edit, Replacement};

use super::{Editor, NO_HEARTBEAT, deadline_for};
use crate::editors::{Buffer, BufferEdit, Delivery};

/// Keeps what has been typed since.
pub fn take_back(editor: &dyn Editor, edits: &[BufferEdit]) -> Result<(), String> {
    const ATTEMPTS: usize = 5;
    let paths: Vec<PathBuf> = edits.iter().map(|each| each.buffer.path.clone()).collect();
    for _ in 0..ATTEMPTS {
        let Ok(now) = editor.buffers(&paths, NO_HEARTBEAT) else { break };
        let Some(opposites) = edits.iter().map(|each| opposite(each, &now)).collect::<Option<Vec<_>>>() else { break };
        match editor.apply(&opposites, deadline_for(&opposites), NO_HEARTBEAT) {
            Ok(Delivery::Applied { .. }) => return Ok(()),
            Ok(Delivery::Stale) => continue,
            Ok(Delivery::Declined(_)) | Err(_) => break,
        }
    }
    let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
    Err(format!("part of the edit is in the editor and could not be taken back; read {} again", names.join(", ")))
}

/// The edit that undoes `landed` in its buffer as it is now, unless the person has typed inside it.
fn opposite(landed: &BufferEdit, buffers: &[Buffer]) -> Option<BufferEdit> {
    let buffer = buffers.iter().find(|buffer| buffer.document == landed.buffer.document)?;
    let after = landed.edit.apply(&landed.buffer.text);
    let typed = Edit::between(&after, &buffer.text).minimal(&after);
    let inverse = landed.edit.inverse(&landed.buffer.text);
    let moved = inverse.replacements().iter().map(|each| {
        let start = typed.map_offset(each.range.start)?;
        let range = start..start + each.range.len();
        let is_intact = buffer.text.get(range.clone()) == after.get(each.range.clone());
        is_intact.then(|| Replacement::new(range, each.text.as_str()))
    });
    let edit = Edit::new(moved.collect::<Option<_>>()?).ok()?;
    Some(BufferEdit { buffer: buffer.clone(), edit, moves: Vec::new() })
}
