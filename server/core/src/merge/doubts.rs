//! Signs that lines which line up are not the ones that a change was made on, or no longer lie as they did.

use std::ops::Range;

use super::change::Change;
use super::map::LineMap;
use super::nesting::Nesting;
use super::{Landing, names, shape};
use crate::text::indentation;

/// How many lines are searched for one that tells a look-alike from its twins.
const NEARBY: usize = 200;

/// Whether the block or paragraph that `change` lies in has gone elsewhere, leaving look-alike lines behind.
pub fn is_uprooted(map: &LineMap, change: &Change) -> bool {
    let Some(level) = change.level(map.base) else { return false };
    let (start, base) = (change.lines.start, map.base_nesting());
    if base.heads(start, level).any(|line| map.is_displaced(line)) {
        return true;
    }
    let mut paragraph =
        (0..=start).rev().take(NEARBY).take_while(|&line| !base.is_blank(line) && base.level(line) == level);
    !change.lines.is_empty()
        && paragraph.find(|&line| map.counts(line)[0] == 1).is_some_and(|line| map.is_displaced(line))
}

/// Whether `change` deletes one line that has changed places with its neighbours, and so may have been written anew.
pub fn deletes_a_stray(map: &LineMap, change: &Change) -> bool {
    if !change.text.is_empty() || change.lines.len() != 1 || map.aligned.item(change.lines.start).is_none() {
        return false;
    }
    let base = map.base_nesting();
    let has_left = |line: usize| {
        let [old, new] = map.counts(line);
        new >= old && map.aligned.item(line).is_none() && base.has_word(line)
    };
    let is_cut_off = [change.lines.start, change.lines.end].iter().all(|&point| map.is_touched(&(point..point)));
    is_cut_off && base.neighbours(&change.lines).any(has_left)
}

/// Whether the place was found by plain lines alone, such as `}`, and these now belong to another block.
pub fn is_adrift(map: &LineMap, change: &Change, found: &Range<usize>) -> bool {
    let Some(level) = change.level(map.base) else { return false };
    let (start, base) = (change.lines.start, map.base_nesting());
    let siblings = base.neighbours(&change.lines).filter(|&line| change.lines.is_empty() && base.level(line) >= level);
    let outermost = base.enclosing(start, level).last();
    if change.lines.clone().chain(siblings).any(|line| map.is_landmark(line))
        || outermost.is_none_or(|outer| !map.is_touched(&(outer..start)))
    {
        return false;
    }
    let live = map.live_nesting();
    let enclosing: Vec<usize> = live.enclosing(found.start, level).collect();
    let still_encloses = |head: usize| match map.aligned.item(head) {
        Some(now) => enclosing.contains(&now),
        None if map.is_deleted(head) => false,
        None => {
            let heir = enclosing.iter().find(|&&line| live.level(line) == base.level(head));
            heir.is_some_and(|&heir| !map.is_another(head, heir) && shape::resembles(live.line(heir), base.line(head)))
        }
    };
    !base.enclosing(start, level).filter(|&line| base.has_word(line)).all(still_encloses)
}

/// Whether a landing is in the place of another of the snapshot's definitions than the one its lines were in.
pub fn is_in_another(map: &LineMap, change: &Change, landing: &Landing) -> bool {
    fn definition<'a>(nesting: &Nesting<'a>, lines: &Range<usize>, level: Option<usize>) -> Option<&'a str> {
        let outwards = lines.clone().take(1).chain(nesting.heads(lines.start, level?));
        outwards.map(|line| nesting.line(line)).find(|line| !names::lasting(line).is_empty())
    }
    let old = definition(map.base_nesting(), &change.lines, change.level(map.base));
    let new = definition(map.live_nesting(), &landing.lines, landing.level(map.live));
    old.zip(new).is_some_and(|(old, new)| {
        names::is_definition(old)
            && names::lasting(old) != names::lasting(new)
            && map.base.as_str().contains(new.trim_ascii())
    })
}

/// Whether the lines now lie under another heading, while their old one has a changed copy of them.
pub fn has_left_a_twin(map: &LineMap, change: &Change, found: &Range<usize>) -> bool {
    let old = change.old(map.base);
    let (Some(level), Some(first)) = (shape::first_level(old), shape::telling(old).next()) else { return false };
    let parent = map.base_nesting().enclosing(change.lines.start, level).next();
    let Some(parent) = parent.and_then(|line| map.aligned.item(line)) else { return false };
    let live = map.live_nesting();
    if live.enclosing(found.start, level).any(|line| line == parent) {
        return false;
    }
    let is_twin = |line: usize| {
        live.level(line) == level
            && shape::words(live.line(line)).next() == shape::words(first).next()
            && shape::resembles(live.line(line), first)
    };
    let below = (parent + 1..found.start).take(NEARBY).filter(|&line| !live.is_blank(line));
    below.take_while(|&line| live.level(line) > live.level(parent)).any(is_twin)
}

/// Whether new lines would go beside one whose indentation has changed.
pub fn has_shifted_neighbour(map: &LineMap, change: &Change, found: &Range<usize>) -> bool {
    let Some(level) = shape::first_level(&change.text) else { return false };
    let (base, live) = (map.base_nesting(), map.live_nesting());
    let above = base.above(change.lines.start).filter(|_| level > 0).zip(live.above(found.start));
    let below = base.below(change.lines.end).filter(|&line| base.level(line) >= level).zip(live.below(found.end));
    let changed = above.into_iter().chain(below).filter(|&(old, _)| map.aligned.item(old).is_none());
    changed.map(|(old, new)| (base.line(old), live.line(new))).any(|(old, new)| {
        indentation(old) != indentation(new)
            && (old.trim_ascii() == new.trim_ascii() || shape::has_word(old) && shape::resembles(old, new))
    })
}
