//! The line merge: carries one change through the alignment, if its place is certain and still means the same.

use std::ops::Range;

use super::align::Span;
use super::change::{self, Change, slice};
use super::map::LineMap;
use super::shape::Nesting;
use super::{Landing, Why, lists, names, shape};
use crate::text::indentation;

/// How many lines are searched for one that tells a look-alike from its twins.
const NEARBY: usize = 200;

pub fn place(map: &LineMap, changes: &[Change], index: usize) -> Result<Landing, Why> {
    let change = &changes[index];
    if is_uprooted(map, change) || deletes_a_stray(map, change) {
        return Err(Why::Moved);
    }
    let found = certain_place(map, change)?;
    if shape::is_blank(slice(map.base, &change.lines)) && has_shifted_neighbour(map, change, &found) {
        return Err(Why::Changed);
    }
    if is_adrift(map, change, &found) {
        return Err(Why::Unsure);
    }
    if change.lines.is_empty() {
        return insert(map, change, found);
    }
    if has_left_a_twin(map, change, &found) {
        return Err(Why::LookAlike);
    }
    let added_at = |point: usize| {
        let readings = map.aligned.readings.iter().filter_map(|reading| reading.carry(&(point..point)));
        readings
            .map(|lines| slice(map.live, &lines))
            .filter(|added| !shape::closes(added))
            .min_by_key(|added| shape::first_level(added).unwrap_or(usize::MAX))
            .unwrap_or_default()
    };
    if map.is_touched(&change.lines) && has_grown(map, &changes[..=index], added_at) {
        return Err(Why::Grown);
    }
    Ok(Landing { lines: found, text: change.text.clone(), step: None })
}

/// The live lines of `change`; for an insert, the lines that others put at its point.
fn certain_place(map: &LineMap, change: &Change) -> Result<Range<usize>, Why> {
    let lines = &change.lines;
    let places = [0, 1].map(|side| map.aligned.readings[side].carry(lines));
    let longest = places.iter().flatten().max_by_key(|place| place.len()).cloned();
    let Some(longest) = longest else {
        let gone = if lines.is_empty() { lines.start - 1..lines.start + 1 } else { lines.clone() };
        return Err(if gone.into_iter().all(|line| map.is_deleted(line)) { Why::Deleted } else { Why::Changed });
    };
    let same_end = matches!(&places, [Some(a), Some(b)] if a.end == b.end);
    // A block that could lie before or after a blank line, or a line that an insert starts with too, is no riddle.
    let is_harmless = |zone: &Span| {
        let play = zone.old.len().min(zone.new.len());
        let passed = slice(map.base, &(zone.old.start..zone.old.start + play));
        let shares = zone.old == (lines.start..lines.start + play)
            && play < zone.new.len() - play
            && change.text.starts_with(passed);
        map.aligned.slider(zone).is_some() && (shape::is_blank(passed) || lines.is_empty() && shares)
    };
    let in_doubt =
        |zone: &&Span| map.aligned.readings[0].touching(&zone.old) != map.aligned.readings[1].touching(&zone.old);
    if same_end || map.aligned.zones.touching(lines).iter().filter(in_doubt).all(is_harmless) {
        Ok(longest)
    } else {
        Err(Why::Unsure)
    }
}

/// Whether the block or paragraph that `change` lies in has gone elsewhere, leaving look-alike lines behind.
pub fn is_uprooted(map: &LineMap, change: &Change) -> bool {
    let Some(level) = change.level(map.base) else { return false };
    let (start, nesting) = (change.lines.start, map.base_nesting());
    if nesting.heads(start, level).any(|line| map.is_displaced(line)) {
        return true;
    }
    let in_paragraph =
        |&line: &usize| !shape::is_blank(nesting.line(line)) && shape::level(nesting.line(line)) == level;
    let mut upwards = (0..start + 1).rev().take(NEARBY).take_while(in_paragraph);
    !change.lines.is_empty()
        && upwards
            .find(|&line| map.aligned.counts(map.base_ids[line])[0] == 1)
            .is_some_and(|line| map.is_displaced(line))
}

/// Whether `change` deletes one line that has changed places with its neighbours, and so may have been written anew.
fn deletes_a_stray(map: &LineMap, change: &Change) -> bool {
    if !change.text.is_empty() || change.lines.len() != 1 || map.aligned.item(change.lines.start).is_none() {
        return false;
    }
    let base = map.base_nesting();
    let has_left = |line: usize| {
        let [old, new] = map.aligned.counts(map.base_ids[line]);
        new >= old && map.aligned.item(line).is_none() && base.line(line).contains(shape::is_word)
    };
    let neighbours = [base.above(change.lines.start), base.below(change.lines.end)];
    let is_cut_off = [change.lines.start, change.lines.end].iter().all(|&point| map.is_touched(&(point..point)));
    is_cut_off && neighbours.into_iter().flatten().any(has_left)
}

/// Whether the place was found by plain lines alone, such as `}`, and these now belong to another block.
fn is_adrift(map: &LineMap, change: &Change, found: &Range<usize>) -> bool {
    let base = map.base_nesting();
    let Some(level) = change.level(map.base) else { return false };
    let beside = [base.above(change.lines.start), base.below(change.lines.end)].into_iter().flatten();
    let inside = beside.filter(|&line| change.lines.is_empty() && shape::level(base.line(line)) >= level);
    let outer = base.enclosing(change.lines.start, level).last();
    if change.lines.clone().chain(inside).any(|line| map.is_landmark(line))
        || outer.is_none_or(|outer| !map.is_touched(&(outer..change.lines.start)))
    {
        return false;
    }
    let live = map.live_nesting();
    let now: Vec<usize> = live.enclosing(found.start, level).collect();
    let mut heads = base.enclosing(change.lines.start, level).filter(|&line| base.line(line).contains(shape::is_word));
    heads.any(|head| match map.aligned.item(head) {
        Some(head) => !now.contains(&head),
        None => {
            let heir = now.iter().find(|&&line| shape::level(live.line(line)) == shape::level(base.line(head)));
            let is_same = |&heir: &usize| {
                let is_another = live.line(heir) != base.line(head) && map.aligned.counts(map.live_ids[heir])[0] > 0;
                !is_another && shape::resembles(live.line(heir), base.line(head))
            };
            map.is_deleted(head) || !heir.is_some_and(is_same)
        }
    })
}

/// Whether a landing is in the place of another of the snapshot's definitions than the one its lines were in.
pub fn is_in_another(map: &LineMap, change: &Change, landing: &Landing) -> bool {
    let definition = |nesting: &Nesting<'_>, lines: &Range<usize>, level: usize| {
        lines
            .clone()
            .take(1)
            .chain(nesting.heads(lines.start, level))
            .find(|&line| !names::lasting(nesting.line(line)).is_empty())
    };
    let (base, live) = (map.base_nesting(), map.live_nesting());
    let old = change.level(map.base).and_then(|level| definition(base, &change.lines, level));
    let level = shape::first_level(slice(map.live, &landing.lines)).or_else(|| shape::first_level(&landing.text));
    let new = level.and_then(|level| definition(live, &landing.lines, level));
    old.zip(new).map(|(old, new)| (base.line(old), live.line(new))).is_some_and(|(old, new)| {
        names::is_definition(old)
            && names::lasting(old) != names::lasting(new)
            && map.base.as_str().contains(new.trim_ascii())
    })
}

/// Whether the lines now lie under another heading, while their old one has a changed copy of them.
fn has_left_a_twin(map: &LineMap, change: &Change, found: &Range<usize>) -> bool {
    let old = slice(map.base, &change.lines);
    let Some(level) = shape::first_level(old).filter(|_| old.contains(shape::is_word)) else { return false };
    let parent = map.base_nesting().enclosing(change.lines.start, level).next();
    let Some(parent) = parent.and_then(|line| map.aligned.item(line)) else { return false };
    let live = map.live_nesting();
    if live.enclosing(found.start, level).any(|line| line == parent) {
        return false;
    }
    let inside =
        (parent + 1..found.start).take(NEARBY).map(|line| live.line(line)).filter(|line| !shape::is_blank(line));
    let first = shape::telling(old).next().unwrap_or_default();
    let is_twin = |line: &str| {
        shape::level(line) == level
            && shape::words(line).next() == shape::words(first).next()
            && shape::resembles(line, first)
    };
    inside.take_while(|line| shape::level(line) > shape::level(live.line(parent))).any(is_twin)
}

/// Whether lines that others added at an edge of the last of `changes` would lose the block or the item that they belong to.
pub fn has_grown<'a>(map: &LineMap, changes: &[Change], added_at: impl Fn(usize) -> &'a str) -> bool {
    let Some((change, earlier)) = changes.split_last() else { return false };
    let old = slice(map.base, &change.lines);
    if shape::is_blank(old) {
        return false;
    }
    let takes_all = change.text.is_empty() || change.only_indents(map.base);
    let loses_item = takes_all && !old.starts_with('\n') && shape::ends_leading(added_at(change.lines.start));
    let loses_block = shape::first_level(added_at(change.lines.end)).is_some_and(|level| {
        let parent = |text| shape::filled(text).rfind(|line| shape::level(line) < level);
        match (parent(old), parent(&change.text)) {
            (Some(old), Some(new)) => shape::level(old) != shape::level(new) || !shape::resembles(old, new),
            (old, new) => old != new,
        }
    });
    let loses_definition = |point: usize, changes: &[Change]| {
        shape::first_level(added_at(point)).is_some_and(|level| ends_definition(map, changes, point, level))
    };
    loses_item
        || loses_block
        || loses_definition(change.lines.start, earlier)
        || loses_definition(change.lines.end, changes)
}

/// Whether `changes`, which lie above `point`, delete or end the definition that a line of that `level` there is in.
fn ends_definition(map: &LineMap, changes: &[Change], point: usize, level: usize) -> bool {
    let base = map.base_nesting();
    let Some(head) = base.heads(point, level).find(|&line| names::is_definition(base.line(line))) else { return false };
    let is_outer = |line: &&str| shape::level(line) <= shape::level(base.line(head)) && !shape::leads(line);
    changes.iter().rev().take(NEARBY).take_while(|change| change.lines.end > head).any(|change| {
        let has_outer = shape::filled(&change.text).any(|line| is_outer(&line));
        if change.lines.contains(&head) { !shape::filled(&change.text).any(names::is_definition) } else { has_outer }
    })
}

/// Whether new lines would go beside one whose indentation has changed.
fn has_shifted_neighbour(map: &LineMap, change: &Change, found: &Range<usize>) -> bool {
    let Some(level) = shape::first_level(&change.text) else { return false };
    let base = map.base_nesting();
    let above = base.above(change.lines.start).filter(|_| level > 0);
    let below = base.below(change.lines.end).filter(|&line| shape::level(base.line(line)) >= level);
    let is_shifted = |old: Option<usize>, find: &dyn Fn(&Nesting) -> Option<usize>| {
        let old = old.filter(|&old| map.aligned.item(old).is_none());
        old.and_then(|old| Some((base.line(old), map.live_nesting().line(find(map.live_nesting())?)))).is_some_and(
            |(old, new)| {
                indentation(old) != indentation(new)
                    && (old.trim_ascii() == new.trim_ascii()
                        || old.contains(shape::is_word) && shape::resembles(old, new))
            },
        )
    };
    is_shifted(above, &|live| live.above(found.start)) || is_shifted(below, &|live| live.below(found.end))
}

fn insert(map: &LineMap, change: &Change, theirs: Range<usize>) -> Result<Landing, Why> {
    let (point, base) = (change.lines.start, map.base_nesting());
    let (above, below) = (base.above(point), base.below(point));
    let mut landing = Landing { lines: theirs.clone(), text: change.text.clone(), step: None };
    let Some(level) = shape::first_level(&change.text) else {
        return Ok(Landing { lines: theirs.end..theirs.end, ..landing });
    };
    if !map.is_touched(&(above.map_or(point, |line| line + 1)..below.unwrap_or(point))) {
        return Ok(landing);
    }
    let live = map.live_nesting();
    if !theirs.is_empty() {
        landing = lists::keep_both(live, theirs, &change.text)?;
    } else if has_rival(map, &map.aligned.zones.around(&change.lines), &change.text) {
        return Err(Why::Rival);
    }
    if shape::ends_leading(&change.text) && below == Some(point) && map.aligned.item(point).is_none() {
        let next = live.below(landing.lines.end).filter(|_| !map.is_deleted(point));
        if !next.is_some_and(|next| shape::resembles(base.line(point), live.line(next))) {
            return Err(Why::Changed);
        }
    }
    let Some(parent) = base.enclosing(point, level).next() else { return Ok(landing) };
    let now = live.enclosing(landing.lines.start, level).next();
    let stays = match map.aligned.item(parent) {
        Some(parent) => now == Some(parent),
        None if map.is_deleted(parent) => return Err(Why::Deleted),
        None => now.is_some_and(|now| {
            let zone = map.aligned.zones.around(&(parent..parent + 1));
            zone.new.contains(&now) && shape::depth(live.line(now)) == shape::depth(base.line(parent))
        }),
    };
    if stays { Ok(landing) } else { Err(Why::Changed) }
}

/// Whether the changed lines of `zone` bring a line or a name that an insert beside them brings too.
pub fn has_rival(map: &LineMap, zone: &Span, inserted: &str) -> bool {
    let old = slice(map.base, &zone.old);
    if change::count_lines(old) > NEARBY || zone.new.len() > 10 * NEARBY {
        return false;
    }
    let was_there = |line: &str| {
        let names = names::defined(line);
        shape::filled(old)
            .any(|old| old == line.trim_end_matches('\n') || !names.is_empty() && names::defined(old) == names)
    };
    let new: String = slice(map.live, &zone.new).split_inclusive('\n').filter(|line| !was_there(line)).collect();
    lists::without_repeats(&new, inserted, false).as_deref() != Ok(inserted)
}
