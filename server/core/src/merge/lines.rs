//! The Lines step: carries one change through the alignment, if its place is certain and still means the same.

use std::ops::Range;

use super::align::Span;
use super::change::{Change, slice};
use super::map::LineMap;
use super::{Landing, Why, doubts, growth, lists, shape};

pub fn place(map: &LineMap, changes: &[Change], index: usize) -> Result<Landing, Why> {
    let change = &changes[index];
    if doubts::is_uprooted(map, change) || doubts::deletes_a_stray(map, change) {
        return Err(Why::Moved);
    }
    let found = certain_place(map, change)?;
    if shape::is_blank(change.old(map.base)) && doubts::has_shifted_neighbour(map, change, &found) {
        return Err(Why::Changed);
    }
    if doubts::is_adrift(map, change, &found) {
        return Err(Why::Unsure);
    }
    if change.lines.is_empty() {
        return insert(map, change, found);
    }
    if doubts::has_left_a_twin(map, change, &found) {
        return Err(Why::LookAlike);
    }
    if map.is_touched(&change.lines) && growth::has_grown(map, &changes[..=index], |point| added_at(map, point)) {
        return Err(Why::Grown);
    }
    Ok(Landing { lines: found, text: change.text.clone(), step: None })
}

/// The lines that others added at `point`, by the reading that has them further out.
fn added_at<'a>(map: &LineMap<'a>, point: usize) -> &'a str {
    let readings = map.aligned.readings.iter().filter_map(|reading| reading.carry(&(point..point)));
    let added = readings.map(|lines| slice(map.live, &lines)).filter(|added| !shape::closes(added));
    added.min_by_key(|added| shape::first_level(added).unwrap_or(usize::MAX)).unwrap_or_default()
}

/// The live lines of `change`; for an insert, the lines that others put at its point.
fn certain_place(map: &LineMap, change: &Change) -> Result<Range<usize>, Why> {
    let (lines, aligned) = (&change.lines, &map.aligned);
    let places = aligned.readings.each_ref().map(|reading| reading.carry(lines));
    let Some(longest) = places.iter().flatten().max_by_key(|place| place.len()).cloned() else {
        let mut gone = if lines.is_empty() { lines.start - 1..lines.start + 1 } else { lines.clone() };
        return Err(if gone.all(|line| map.is_deleted(line)) { Why::Deleted } else { Why::Changed });
    };
    let ends_alike = matches!(&places, [Some(a), Some(b)] if a.end == b.end);
    // A block that could lie before or after a blank line, or a line that an insert starts with too, is no riddle.
    let is_harmless = |zone: &Span| {
        let play = zone.play();
        let passed = slice(map.base, &(zone.old.start..zone.old.start + play));
        let starts_alike = lines.is_empty()
            && zone.old == (lines.start..lines.start + play)
            && play < zone.new.len() - play
            && change.text.starts_with(passed);
        aligned.slider(zone).is_some() && (shape::is_blank(passed) || starts_alike)
    };
    let mut in_doubt = aligned.zones.touching(lines).iter().filter(|zone| aligned.is_in_doubt(zone));
    if ends_alike || in_doubt.all(is_harmless) { Ok(longest) } else { Err(Why::Unsure) }
}

/// `theirs` are the live lines that others put at the insert's point.
fn insert(map: &LineMap, change: &Change, theirs: Range<usize>) -> Result<Landing, Why> {
    let (point, base) = (change.lines.start, map.base_nesting());
    let at = |lines| Landing { lines, text: change.text.clone(), step: None };
    let Some(level) = shape::first_level(&change.text) else { return Ok(at(theirs.end..theirs.end)) };
    let below = base.below(point);
    if !map.is_touched(&(base.above(point).map_or(point, |line| line + 1)..below.unwrap_or(point))) {
        return Ok(at(theirs));
    }
    let live = map.live_nesting();
    let landing = if !theirs.is_empty() {
        lists::keep_both(live, theirs, &change.text)?
    } else if lists::has_rival(map, &map.aligned.zones.around(&change.lines), &change.text) {
        return Err(Why::Rival);
    } else {
        at(theirs)
    };
    // A comment or an attribute must still come before the line that it is about.
    if shape::ends_leading(&change.text) && below == Some(point) && map.aligned.item(point).is_none() {
        let next = live.below(landing.lines.end).filter(|_| !map.is_deleted(point));
        if !next.is_some_and(|next| shape::resembles(base.line(point), live.line(next))) {
            return Err(Why::Changed);
        }
    }
    let Some(parent) = base.enclosing(point, level).next() else { return Ok(landing) };
    let now = live.enclosing(landing.lines.start, level).next();
    let keeps_parent = match map.aligned.item(parent) {
        Some(parent) => now == Some(parent),
        None if map.is_deleted(parent) => return Err(Why::Deleted),
        None => now.is_some_and(|now| {
            map.aligned.zones.around(&(parent..parent + 1)).new.contains(&now) && live.depth(now) == base.depth(parent)
        }),
    };
    if keeps_parent { Ok(landing) } else { Err(Why::Changed) }
}
