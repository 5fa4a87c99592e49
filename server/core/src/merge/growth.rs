//! Lines that others added at the edge of a change, and that the change would cut off from what they belong to.

use super::change::Change;
use super::map::LineMap;
use super::{names, shape};

/// How many changes above are asked whether they end a definition.
const EARLIER: usize = 200;

/// Whether lines added at an edge of the last of `changes` would lose their block, or the item that they are about.
pub fn has_grown<'a>(map: &LineMap, changes: &[Change], added_at: impl Fn(usize) -> &'a str) -> bool {
    let Some((change, earlier)) = changes.split_last() else { return false };
    let old = change.old(map.base);
    if shape::is_blank(old) {
        return false;
    }
    let (above, below) = (added_at(change.lines.start), added_at(change.lines.end));
    let takes_all = change.text.is_empty() || change.only_indents(map.base);
    let loses_item = takes_all && !old.starts_with('\n') && shape::ends_leading(above);
    let loses_block = shape::first_level(below).is_some_and(|level| {
        let parent = |text| shape::filled(text).rfind(|line| shape::level(line) < level);
        match (parent(old), parent(&change.text)) {
            (Some(old), Some(new)) => shape::level(old) != shape::level(new) || !shape::resembles(old, new),
            (old, new) => old != new,
        }
    });
    loses_item
        || loses_block
        || loses_definition(map, earlier, change.lines.start, above)
        || loses_definition(map, changes, change.lines.end, below)
}

/// Whether `changes`, which lie above `point`, delete or end the definition that lines `added` there are in.
fn loses_definition(map: &LineMap, changes: &[Change], point: usize, added: &str) -> bool {
    let Some(level) = shape::first_level(added) else { return false };
    let base = map.base_nesting();
    let Some(head) = base.heads(point, level).find(|&line| names::is_definition(base.line(line))) else { return false };
    changes.iter().rev().take(EARLIER).take_while(|change| change.lines.end > head).any(|change| {
        let mut new = shape::filled(&change.text);
        if change.lines.contains(&head) {
            !new.any(names::is_definition)
        } else {
            new.any(|line| shape::level(line) <= base.level(head) && !shape::leads(line))
        }
    })
}
