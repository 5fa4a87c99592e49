//! What a change would cost as old/new replacements, for `stet gain`.

use std::collections::HashSet;

use super::Change;

/// The path, and each distinct replacement once, as a tool that can replace all would send it.
///
/// ```text
/// @@ 8-9              those lines as they were and as they are
/// @@ after 8          line 8 twice, and the new lines
/// @@ s/tax/vat/g      `tax` and `vat`, however many matches there are
/// ```
pub fn bytes(change: &Change) -> usize {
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
