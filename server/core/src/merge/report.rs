//! What the merge tells its caller, in terms of the replacements that it was given.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::hunks::Hunk;
use super::outcome::{Faults, Printed, Reason, Step};
use super::sides::Sides;
use super::version::Version;
use crate::edit::Edit;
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

pub struct Report<'a> {
    versions: [&'a Version<'a>; 2],
    edit: &'a Edit,
    inverse: Edit,
}

impl<'a> Report<'a> {
    pub fn new([base, ours, _]: [&'a Version<'a>; 3], edit: &'a Edit) -> Self {
        Self { versions: [base, ours], edit, inverse: edit.inverse(base.text.as_str()) }
    }

    /// The indexes of the replacements that a hunk comes from: those that meet its tokens, or else the nearest.
    fn origins(&self, Hunk { old, new }: &Hunk) -> Range<usize> {
        let meeting = |edit: &Edit, version: &Version, tokens: &Range<usize>| {
            let (bytes, all) = (
                if tokens.is_empty() { version.gap(tokens.start) } else { version.bytes(tokens) },
                edit.replacements(),
            );
            let touches = usize::from(tokens.is_empty());
            all.partition_point(|each| each.range.end + touches <= bytes.start)
                ..all.partition_point(|each| each.range.start < bytes.end + touches)
        };
        let (old, new) = (meeting(self.edit, self.versions[0], old), meeting(&self.inverse, self.versions[1], new));
        let both = old.start.max(new.start)..old.end.min(new.end);
        let nearest = old.start.min(self.edit.replacements().len() - 1);
        [both, new, old].into_iter().find(|found| !found.is_empty()).unwrap_or(nearest..nearest + 1)
    }

    pub fn merged(&self, hunks: &[Hunk], printed: Vec<Printed>) -> Merged {
        let mut already_there: BTreeSet<usize> = hunks.iter().flat_map(|hunk| self.origins(hunk)).collect();
        already_there.extend((0..self.edit.replacements().len()).filter(|_| printed.is_empty()));
        let mut finer: BTreeMap<Step, BTreeSet<usize>> = BTreeMap::new();
        for (hunk, step) in printed.iter().flat_map(|each| &each.made) {
            self.origins(hunk).for_each(|index| _ = already_there.remove(&index));
            step.iter().for_each(|&step| finer.entry(step).or_default().extend(self.origins(hunk)));
        }
        let origins =
            printed.iter().map(|each| each.made.first().map_or(0, |made| self.origins(&made.0).start)).collect();
        Merged {
            edit: Printed::edit(&printed),
            origins,
            already_there: already_there.into_iter().collect(),
            finer: finer.into_iter().map(|(step, indexes)| (step, indexes.into_iter().collect())).collect(),
        }
    }

    /// One conflict for the faults that share a replacement or their live lines.
    pub fn conflicts(&self, sides: &Sides, faults: Faults) -> Vec<Conflict> {
        let live = sides.live;
        let conflict = |(hunk, reason): (Hunk, Reason)| {
            let place = sides.place_of(hunk.old.clone());
            let lines = Lines { first: live.line(place.start), last: live.line(place.end.max(place.start + 1) - 1) };
            let live = live.text.around(lines, usize::from(place.is_empty()));
            Conflict { replacements: self.origins(&hunk).collect(), live, reason: reason.to_string() }
        };
        let mut conflicts: Vec<Conflict> = faults.into_iter().map(conflict).collect();
        conflicts.sort_by_key(|conflict| conflict.replacements[0]);
        conflicts.dedup_by(|next, kept| {
            let last = kept.replacements.last().copied();
            let joins =
                next.replacements.first().copied() <= last || (next.live, &next.reason) == (kept.live, &kept.reason);
            if joins {
                kept.replacements.extend(next.replacements.iter().filter(|&&index| Some(index) > last));
                kept.live = kept
                    .live
                    .zip(next.live)
                    .map(|(a, b)| Lines { first: a.first.min(b.first), last: a.last.max(b.last) });
            }
            joins
        });
        conflicts
    }
}
