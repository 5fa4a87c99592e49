//! The three-way merge: an edit made on a snapshot, carried onto the live text.
//!
//! `version` reads each text as tokens and statements, and `matching` says what became of each. Unless `git`
//! gives a sound result, `changes` cuts our edit into its smallest parts, `already` sets aside those that are there,
//! and `land` places the rest. `verify` checks every result.
//!
//! The "base" is the snapshot, "ours" the base with the edit made, and "theirs" whatever else has changed since.

mod already;
mod changes;
mod defects;
mod git;
mod history;
mod land;
mod locate;
mod matching;
mod outcome;
mod sides;
mod verify;
mod version;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use self::changes::{Change, Hunk};
pub use self::history::KeptLines;
use self::land::Context;
pub use self::locate::{Locator, locate};
pub use self::outcome::Step;
use self::outcome::{Landing, Reason};
use self::sides::Sides;
use self::version::Version;
use crate::edit::Edit;
use crate::syntax::Source;
use crate::text::Lines;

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

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Conflict {
    /// Indexes of the replacements that cannot land.
    pub replacements: Vec<usize>,
    /// The live lines to show, unless the live text is empty.
    pub live: Option<Lines>,
    /// What happened to the place, as in "changed since" or "deleted since".
    pub reason: String,
}

/// Logged edits that led from the snapshot towards the live text.
pub struct History<'a> {
    /// The lines of the snapshot that they kept.
    pub kept: KeptLines,
    /// The text that they gave.
    pub until: &'a Source,
}

/// The index of each change that cannot land, and why.
type Faults = Vec<(usize, Reason)>;

/// Carries `edit`, made on `base`, onto `live`, or lists every conflict.
pub fn merge(base: &Source, edit: &Edit, live: &Source) -> Result<Merged, Vec<Conflict>> {
    merge_after(base, edit, live, None)
}

/// The same, where `history` tells exactly how some of the live text came about.
pub fn merge_after(
    base: &Source,
    edit: &Edit,
    live: &Source,
    history: Option<History>,
) -> Result<Merged, Vec<Conflict>> {
    if base.text() == live.text() || edit.is_empty() {
        let origins = (0..edit.replacements().len()).collect();
        return Ok(Merged { edit: edit.clone(), origins, already_there: Vec::new(), finer: Vec::new() });
    }
    // Parsed first, so that our text can reuse the tree.
    let old = Version::of(base);
    let edited = base.edited(edit);
    let (new, now) = (Version::of(&edited), Version::of(live));
    let is_logged = history.as_ref().is_some_and(|history| history.until.text() == live.text());
    let by_them = history.map(|history| kept_until(history, &now));
    let sides = Sides::new([&old, &new, &now], &KeptLines::through(edit, base.text()), by_them.as_ref(), is_logged);
    let context = Context::new(&sides);
    let changes = changes::between(&old, &new, &sides.base_to_ours);
    let by_git = || {
        // A line diff cannot tell which of two equal lines we remove.
        let is_certain = |hunk: Hunk| {
            context.check_removal(hunk.old.clone()) != Err(Reason::LookAlike) || context.already.has(&hunk)
        };
        let (changes, landings) =
            changes.iter().flat_map(Change::hunks).all(is_certain).then(|| git::landings(&context))??;
        Some(merged(edit, &origins(edit, &sides, &changes), verified(&context, &changes, landings).ok()?))
    };
    // The log knows better than git what became of each line.
    if let Some(merged) = (!is_logged).then(by_git).flatten() {
        return Ok(merged);
    }
    let origins = origins(edit, &sides, &changes);
    match by_structure(&context, &changes) {
        Ok(landings) => Ok(merged(edit, &origins, landings)),
        Err(faults) => is_logged.then(by_git).flatten().ok_or_else(|| conflicts(&sides, &changes, &origins, faults)),
    }
}

/// Only what changed after the logged edits is matched.
fn kept_until(history: History, live: &Version) -> KeptLines {
    if history.until.text() == live.text {
        return history.kept;
    }
    let last = Version::of(history.until);
    let matching = matching::between(&last, live, None);
    let firsts = (0..last.tokens.len()).filter(|&at| last.starts_line(at) && !matching.has_moved(at));
    history
        .kept
        .then(&KeptLines::from_pairs(firsts.filter_map(|at| Some((last.line(at), live.line(matching.new_token(at)?))))))
}

fn by_structure(context: &Context, changes: &[Change]) -> Result<Vec<Landing>, Faults> {
    let (mut landings, mut faults) = (Vec::new(), Vec::new());
    for (index, change) in changes.iter().enumerate() {
        match context.land(change) {
            // Two trees that are both in pieces can pair anything.
            Ok(more) if !more.is_empty() && context.sides.are_both_open(change.new.start) => {
                faults.push((index, Reason::Changed))
            }
            Ok(more) => landings.extend(more.into_iter().map(|landing| Landing { change: index, ..landing })),
            Err(reason) => faults.push((index, reason)),
        }
    }
    let shifts = context.shifts(changes).unwrap_or_else(|fault| {
        faults.push(fault);
        Vec::new()
    });
    if !faults.is_empty() {
        return Err(faults);
    }
    verified(context, changes, with_lesser(landings.clone(), shifts.clone())).or_else(|faults| {
        // Statements that read differently in the live layout are retyped in ours.
        let retyped = faults.iter().map(|(index, reason)| {
            Some(Landing { change: *index, ..context.retype(&changes[*index]).filter(|_| *reason == Reason::Misread)? })
        });
        let Some(mut retyped) = retyped.collect::<Option<Vec<_>>>() else { return Err(faults) };
        retyped.sort_by_key(|landing| (landing.bytes.start, std::cmp::Reverse(landing.bytes.end)));
        retyped.dedup_by(|inner, outer| inner.bytes.end <= outer.bytes.end);
        let is_retyped = |landing: &Landing| {
            let change = &changes[landing.change].new;
            retyped.iter().any(|each| {
                each.tokens[0].start <= change.start
                    && change.end <= each.tokens[0].end
                    && landing.bytes.start <= each.bytes.end
                    && each.bytes.start <= landing.bytes.end
            })
        };
        landings.retain(|landing| !is_retyped(landing));
        landings.extend(retyped);
        verified(context, changes, with_lesser(landings, shifts))
    })
}

/// `landings` in order, with those of `shifts` that are not on a line that they replace.
fn with_lesser(mut landings: Vec<Landing>, mut shifts: Vec<Landing>) -> Vec<Landing> {
    landings.sort_by_key(|landing| (landing.bytes.start, landing.bytes.end));
    shifts.retain(|shift| {
        let next = landings.get(landings.partition_point(|landing| landing.bytes.end <= shift.bytes.start));
        next.is_none_or(|next| {
            next.bytes.start >= shift.bytes.end
                && (next.bytes.start > shift.bytes.start || !next.text.is_empty() && !next.text.ends_with('\n'))
        })
    });
    // New lines go before a line's margin, and new tokens after it.
    let (lines, tokens): (Vec<_>, Vec<_>) = landings.into_iter().partition(|landing| landing.text.ends_with('\n'));
    let mut all = [lines, shifts, tokens].concat();
    all.sort_by_key(|landing| (landing.bytes.start, landing.bytes.end));
    all
}

fn verified(context: &Context, changes: &[Change], mut landings: Vec<Landing>) -> Result<Vec<Landing>, Faults> {
    let live = context.sides.live;
    landings.retain(|landing| live.text[landing.bytes.clone()] != landing.text);
    let overlaps = landings.windows(2).filter(|pair| pair[0].bytes.end > pair[1].bytes.start);
    let mut faults: Faults = overlaps.map(|pair| (pair[1].change, Reason::Misread)).collect();
    if faults.is_empty() && !landings.is_empty() {
        faults = verify::faults(context, changes, &landings, &Version::of(&live.source.edited(&edit_of(&landings))));
    }
    if faults.is_empty() { Ok(landings) } else { Err(faults) }
}

fn edit_of(landings: &[Landing]) -> Edit {
    Edit::from_sorted(landings.iter().map(Landing::replacement).collect())
}

/// For each change, the indexes of the replacements that it comes from: those on its lines, or else the nearest.
fn origins(edit: &Edit, sides: &Sides, changes: &[Change]) -> Vec<Range<usize>> {
    let inverse = edit.inverse(sides.base.text.as_str());
    let within = |edit: &Edit, bytes: Range<usize>| {
        let all = edit.replacements();
        let start = all.partition_point(|each| {
            each.range.end <= bytes.start && (each.range.start < bytes.start || bytes.is_empty())
        });
        start..if bytes.is_empty() {
            start
        } else {
            all.partition_point(|each| each.range.start < bytes.end).max(start)
        }
    };
    let origin = |change: &Change| {
        let old = within(edit, sides.base.text.bytes_of(&change.old_lines));
        let new = within(&inverse, sides.ours.text.bytes_of(&change.new_lines));
        match (old.is_empty(), new.is_empty()) {
            (true, true) => {
                old.start.min(edit.replacements().len() - 1)..(old.start + 1).min(edit.replacements().len())
            }
            (true, false) => new,
            (false, true) => old,
            (false, false) => old.start.max(new.start).min(old.end.min(new.end) - 1)..old.end.min(new.end),
        }
    };
    changes.iter().map(origin).collect()
}

fn merged(edit: &Edit, origins: &[Range<usize>], landings: Vec<Landing>) -> Merged {
    let mut already_there: BTreeSet<usize> = origins.iter().cloned().flatten().collect();
    let mut finer: BTreeMap<Step, BTreeSet<usize>> = BTreeMap::new();
    for same in landings.chunk_by(|one, next| (one.change, one.step) == (next.change, next.step)) {
        let origin = origins[same[0].change].clone();
        origin.clone().for_each(|index| _ = already_there.remove(&index));
        same[0].step.into_iter().for_each(|step| finer.entry(step).or_default().extend(origin.clone()));
    }
    Merged {
        edit: edit_of(&landings),
        origins: landings.iter().map(|landing| origins[landing.change].start).collect(),
        already_there: if landings.is_empty() {
            (0..edit.replacements().len()).collect()
        } else {
            already_there.into_iter().collect()
        },
        finer: finer.into_iter().map(|(step, indexes)| (step, indexes.into_iter().collect())).collect(),
    }
}

/// One conflict for the faults that share a replacement or their live lines.
fn conflicts(sides: &Sides, changes: &[Change], origins: &[Range<usize>], mut faults: Faults) -> Vec<Conflict> {
    faults.sort_by_key(|fault| origins[fault.0].start);
    let conflict = |(index, reason): (usize, Reason)| {
        let place = sides.place_of(changes[index].old.clone());
        let lines =
            Lines { first: sides.live.line(place.start), last: sides.live.line(place.end.max(place.start + 1) - 1) };
        let live = sides.live.text.around(lines, usize::from(place.is_empty()));
        Conflict { replacements: origins[index].clone().collect(), live, reason: reason.to_string() }
    };
    let mut conflicts: Vec<Conflict> = faults.into_iter().map(conflict).collect();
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
