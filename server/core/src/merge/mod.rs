//! The three-way merge: an edit made on a snapshot, carried onto the live text.
//!
//! `change` turns the edit into changes to whole lines, `map` aligns the two texts, and `repeat` sets aside what is
//! already there. `settle` takes each other change through the steps: `lines` first, and then, in a `region` that
//! `layout` or `moved` has found, `words`, `commas` and `lists`. `homes` has the last word on each landing.
//!
//! "Ours" is the edit and "theirs" whatever else has changed since the snapshot, which is the "base".

pub(crate) mod align;
mod change;
mod commas;
mod doubling;
mod doubts;
mod exits;
mod fit;
mod git;
mod growth;
mod homes;
mod layout;
mod lines;
mod lists;
mod locate;
mod map;
mod moved;
mod names;
mod nesting;
mod paths;
mod pieces;
mod proof;
mod region;
mod repeat;
mod settle;
mod shape;
mod sides;
mod survivors;
mod tokens;
mod words;

use std::collections::BTreeMap;
use std::ops::Range;

use stet_grammars::Sections;

use self::change::Change;
use self::homes::Homes;
pub use self::locate::locate;
use self::map::LineMap;
use self::sides::Sides;
use crate::edit::{Edit, Replacement};
use crate::syntax::Source;
use crate::text::{Lines, Text};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Merged {
    /// The edit, now on the live text.
    pub edit: Edit,
    /// For each of its replacements, the index of the first given one that it comes from.
    pub origins: Vec<usize>,
    /// Indexes of the replacements that the live text already has.
    pub already_there: Vec<usize>,
    /// Each finer step that was needed, with the indexes of the replacements that it carried.
    pub finer: Vec<(Step, Vec<usize>)>,
}

/// A way to merge where whole lines conflict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Layout,
    Moved,
    Words,
    Lists,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Conflict {
    /// Indexes of the replacements that cannot land.
    pub replacements: Vec<usize>,
    /// The live lines to show, unless the live text is empty.
    pub live: Option<Lines>,
    /// What happened to the place, as in "changed since" or "deleted since".
    pub reason: String,
}

/// Live lines, counted from 0, and the text to put in their place.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Landing {
    lines: Range<usize>,
    text: String,
    step: Option<Step>,
}

impl Landing {
    /// The level of its first live line or, for an insert, of its first new one.
    fn level(&self, live: &Text) -> Option<usize> {
        shape::first_level(change::slice(live, &self.lines)).or_else(|| shape::first_level(&self.text))
    }

    fn as_change(&self) -> Change {
        Change { lines: self.lines.clone(), text: self.text.clone(), origin: 0..0 }
    }
}

/// Why a change cannot land.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
enum Why {
    #[error("changed since")]
    Changed,
    /// Lines were added at the end or the head of a block that is to be deleted or indented.
    #[error("added to since")]
    Grown,
    #[error("deleted since")]
    Deleted,
    #[error("moved and changed since")]
    Moved,
    #[error("among look-alike lines that changed since")]
    LookAlike,
    /// The same, but the block round the lines may still tell them apart.
    #[error("among look-alike lines that changed since")]
    Unsure,
    #[error("where rival lines were added since")]
    Rival,
    #[error("changed since, so that a line would follow a `return` or the like and never run")]
    CutOff,
    #[error("where `{0}` was defined differently since")]
    Defined(String),
}

/// Carries `edit`, made on `base`, onto `live`, or lists every conflict.
pub fn merge(base: &Source, edit: &Edit, live: &Source) -> Result<Merged, Vec<Conflict>> {
    if base.text() == live.text() {
        let origins = (0..edit.replacements().len()).collect();
        return Ok(Merged { edit: edit.clone(), origins, already_there: Vec::new(), finer: Vec::new() });
    }
    let whole = change::whole_lines(edit, base.text());
    let changes: Vec<Change> = whole.iter().flat_map(|change| change.parts(base.text())).collect();
    let mut already_there = vec![false; edit.replacements().len()];
    changes.iter().for_each(|change| already_there[change.origin.clone()].fill(true));
    let landings = carry(base, changes, live, 0)?;

    let origins = landings.iter().map(|(origin, _)| origin.start).collect();
    let mut finer: BTreeMap<Step, Vec<usize>> = BTreeMap::new();
    let mut replacements = Vec::new();
    for (origin, landing) in landings {
        already_there[origin.clone()].fill(false);
        if let Some(step) = landing.step {
            finer.entry(step).or_default().extend(origin);
        }
        replacements.push(Replacement::new(change::bytes(live.text(), &landing.lines), landing.text));
    }
    for indexes in finer.values_mut() {
        indexes.sort_unstable();
        indexes.dedup();
    }
    Ok(Merged {
        edit: Edit::from_sorted(replacements),
        origins,
        already_there: (0..already_there.len()).filter(|&index| already_there[index]).collect(),
        finer: finer.into_iter().collect(),
    })
}

/// How often to look for what is already there. One round's finds may lay bare their neighbours for the next.
const REPEAT_ROUNDS: usize = 3;

/// The landings that change something, sorted, each with the replacements that it comes from.
/// Changes that are already there become part of the snapshot, so that they don't count as someone else's.
fn carry(
    base: &Source,
    changes: Vec<Change>,
    live: &Source,
    round: usize,
) -> Result<Vec<(Range<usize>, Landing)>, Vec<Conflict>> {
    if changes.is_empty() {
        return Ok(Vec::new());
    }
    let map = LineMap::new(base.text(), live.text());
    let homes = Homes::new(&map, base.language());
    let confirmed = |found: Vec<bool>| {
        let found: Vec<bool> = (0..changes.len()).map(|index| found[index] && !homes.lacks(&changes, index)).collect();
        found.contains(&true).then_some(found)
    };
    let in_place = (round == 0).then(|| confirmed(repeat::in_place(&map, &changes))).flatten();
    let among_others = || (round < REPEAT_ROUNDS).then(|| confirmed(repeat::among_others(&map, &changes))).flatten();
    if let Some(found) = in_place.or_else(among_others) {
        let base = base.edited(&change::edit_of(repeat::made(&changes, &found), base.text()));
        return carry(&base, repeat::remaining(&changes, &found), live, round + 1);
    }
    let changes = change::joined(changes, base.text());
    let sides = Sides::new(live, &map, &changes);
    let (mut landings, mut conflicts) = (Vec::new(), Vec::new());
    for outcome in settle::settle(&sides) {
        let (first, last) = (&changes[outcome.changes.start], &changes[outcome.changes.end - 1]);
        let origin = first.origin.start..last.origin.end;
        match outcome.result.and_then(|landing| vetted(&homes, &sides, &outcome.changes, landing)) {
            Ok(landing) => landings.extend(landing.map(|landing| (origin, landing))),
            Err(why) => {
                let lines =
                    outcome.shown.unwrap_or_else(|| map.aligned.zones.around(&(first.lines.start..last.lines.end)).new);
                let live = live
                    .text()
                    .around(Lines { first: lines.start + 1, last: lines.end }, usize::from(lines.is_empty()));
                conflicts.push(Conflict { replacements: origin.collect(), live, reason: why.to_string() });
            }
        }
    }
    landings.sort_by_key(|(_, landing)| (landing.lines.start, landing.lines.end));
    if conflicts.is_empty() { Ok(landings) } else { Err(gathered(conflicts)) }
}

/// The landing of the changes in `group`, if it passes the last checks. `None` if they are already there.
fn vetted(homes: &Homes, sides: &Sides, group: &Range<usize>, landing: Landing) -> Result<Option<Landing>, Why> {
    let first = &sides.changes[group.start];
    let landing = if group.len() == 1 { homes.kept_in_section(first, landing) } else { landing };
    homes.check(first, &landing)?;
    if landing.text == change::slice(sides.map.live, &landing.lines) {
        let is_lacking = |index: usize| sides.changes[index].text.is_empty() && homes.lacks(sides.changes, index);
        return if group.clone().any(is_lacking) { Err(Why::LookAlike) } else { Ok(None) };
    }
    let is_code = sides.live.language().is_some_and(|language| language.sections == Sections::None);
    if is_code && exits::cuts_off(sides.map, &sides.changes[group.clone()], &landing) {
        return Err(Why::CutOff);
    }
    Ok(Some(landing))
}

/// Sorts conflicts, and makes one of those that share a replacement or their live lines.
fn gathered(mut conflicts: Vec<Conflict>) -> Vec<Conflict> {
    conflicts.sort_by_key(|conflict| conflict.replacements.first().copied());
    conflicts.dedup_by(|next, kept| {
        let last = kept.replacements.last().copied();
        let joins =
            next.replacements.first().copied() <= last || (next.live, &next.reason) == (kept.live, &kept.reason);
        if joins {
            kept.replacements.extend(next.replacements.iter().filter(|&&index| Some(index) > last));
            kept.live =
                kept.live.zip(next.live).map(|(a, b)| Lines { first: a.first.min(b.first), last: a.last.max(b.last) });
        }
        joins
    });
    conflicts
}

#[cfg(test)]
mod tests;
