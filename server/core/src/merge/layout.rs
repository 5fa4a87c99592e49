//! The Layout step: where others only re-wrapped, re-indented or re-spaced lines, the change is carried by tokens.

use std::ops::Range;

use super::align::{Reading, Span};
use super::change::{Change, slice};
use super::map::LineMap;
use super::shape;

/// Changes closer together than this many lines are aligned as one, since the lines between may match by chance.
const CHANCE: usize = 4;

/// The regions that tokens are aligned in: zones that lie close together, with the changes that touch them.
pub fn stretches(map: &LineMap, changes: &[Change]) -> Reading {
    let zones = &map.aligned.zones;
    let touching =
        changes.iter().map(|change| with_neighbours(map, &change.lines)).filter(|lines| map.is_touched(lines));
    let mut runs: Vec<Range<usize>> = zones.0.iter().map(|zone| zone.old.clone()).chain(touching).collect();
    runs.sort_by_key(|run| run.start);
    runs.dedup_by(|next, kept| {
        let joins = next.start < kept.end + CHANCE;
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
    Reading(runs.iter().map(|run| zones.around(run)).collect())
}

/// `lines` out to the nearest line on each side that is not blank.
pub fn with_neighbours(map: &LineMap, lines: &Range<usize>) -> Range<usize> {
    if !shape::is_blank(slice(map.base, lines)) {
        return lines.clone();
    }
    let nesting = map.base_nesting();
    nesting.above(lines.start).unwrap_or(lines.start)..nesting.below(lines.end).map_or(lines.end, |line| line + 1)
}

/// Whether lines in `stretch` were split or joined, so that a line which looks unchanged may be part of other code.
pub fn is_rewrapped(map: &LineMap, stretch: &Span) -> bool {
    let zones = map.aligned.zones.touching(&stretch.old);
    let reads_alike = || {
        let (old, new) = map.texts(stretch);
        shape::reads_alike(old, new)
    };
    // The zone has more or fewer lines than it had, and one side's first line starts the other's.
    let splits_or_joins = |zone: &Span| {
        let first = |text| shape::squeezed(shape::filled(text).next().unwrap_or_default()).collect::<Vec<u8>>();
        let [old, new] = <[&str; 2]>::from(map.texts(zone)).map(first);
        zone.old.len() != zone.new.len()
            && !old.is_empty()
            && !new.is_empty()
            && (old.starts_with(&new) || new.starts_with(&old))
    };
    let is_plain = matches!(zones, [zone] if !map.aligned.is_in_doubt(zone));
    !is_plain && (reads_alike() || zones.iter().any(splits_or_joins))
}
