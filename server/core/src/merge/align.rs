//! What became of each item of a sequence (lines or tokens), and where that is in doubt.
//!
//! Items that occur once on each side anchor the alignment. Between anchors it keeps two readings, the
//! outermost of the cheapest ones, so that callers can tell a certain place from a guess.

use std::ops::Range;

use super::paths;

/// Work allowed to all the hard stretches together, and then to each item of a stretch.
const SHARED_BUDGET: usize = 4_000_000;
const BUDGET_PER_ITEM: usize = 24;

/// Items of the old sequence and what stands in their place. Counted from 0; the ends are excluded.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Span {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// One way to see the differences: sorted spans with equal items between them.
#[derive(Debug, Default)]
pub struct Reading(pub Vec<Span>);

#[derive(Debug)]
pub struct Alignment {
    pub readings: [Reading; 2],
    /// Everything that changed or is in doubt. The items between zones are certain.
    pub zones: Reading,
    /// For each id, where it is in the old sequence and in the new.
    seen: Vec<[Seen; 2]>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Seen {
    count: u32,
    last: u32,
}

impl Span {
    fn shifted(&self, old: usize, new: usize) -> Self {
        Self { old: self.old.start + old..self.old.end + old, new: self.new.start + new..self.new.end + new }
    }

    /// How far an insertion or a deletion can slide within this zone.
    pub fn play(&self) -> usize {
        self.old.len().min(self.new.len())
    }

    fn growth(&self) -> isize {
        self.new.len() as isize - self.old.len() as isize
    }
}

impl Reading {
    /// Indexes of the spans that overlap `range` or lie right beside it.
    pub fn indexes_touching(&self, range: &Range<usize>) -> Range<usize> {
        self.0.partition_point(|span| span.old.end < range.start)
            ..self.0.partition_point(|span| span.old.start <= range.end)
    }

    pub fn touching(&self, range: &Range<usize>) -> &[Span] {
        &self.0[self.indexes_touching(range)]
    }

    /// `range` with all the spans that touch it, on both sides.
    pub fn around(&self, range: &Range<usize>) -> Span {
        let touching = self.touching(range);
        let (old_start, new_start) = match touching.first() {
            Some(span) if span.old.start <= range.start => (span.old.start, span.new.start),
            _ => (range.start, self.past(range.start)),
        };
        let (old_end, new_end) = match touching.last() {
            Some(span) if span.old.end >= range.end => (span.old.end, span.new.end),
            _ => (range.end, self.past(range.end)),
        };
        Span { old: old_start..old_end, new: new_start..new_end }
    }

    /// Where a point outside all spans is now, after anything inserted at it.
    fn past(&self, point: usize) -> usize {
        let before = &self.0[..self.0.partition_point(|span| span.old.end <= point)];
        before.last().map_or(point, |span| span.new.end + (point - span.old.end))
    }

    /// Where `range` is now, if nothing in it changed. An empty range gives what was inserted there.
    pub fn carry(&self, range: &Range<usize>) -> Option<Range<usize>> {
        let touching = self.touching(range);
        if touching.iter().any(|span| span.old.start < range.end && span.old.end > range.start) {
            return None;
        }
        let start = self.past(range.start);
        let inserted = touching.iter().find(|span| span.old == *range);
        Some(inserted.map_or(start..start + range.len(), |span| span.new.clone()))
    }

    /// How many items were taken away or added.
    pub fn distance(&self) -> usize {
        self.0.iter().map(|span| span.old.len() + span.new.len()).sum()
    }
}

impl Alignment {
    /// Equal items have equal ids, and the ids are small numbers.
    pub fn between(old: &[u32], new: &[u32]) -> Self {
        let mut seen = vec![[Seen::default(); 2]; old.iter().chain(new).max().map_or(0, |&id| id as usize + 1)];
        for (side, items) in [old, new].into_iter().enumerate() {
            for (at, &id) in items.iter().enumerate() {
                let seen = &mut seen[id as usize][side];
                *seen = Seen { count: seen.count + 1, last: at as u32 };
            }
        }
        let mut aligned = Self { readings: Default::default(), zones: Reading::default(), seen };
        let unique = old.iter().enumerate().filter_map(|(at, &id)| Some((at, aligned.only_place(id)?)));
        let anchors = longest_rising(&unique.collect::<Vec<_>>());
        let (mut from, mut shared) = ((0, 0), SHARED_BUDGET);
        for to in anchors.into_iter().chain([(old.len(), new.len())]) {
            let (gone, come) = (&old[from.0..to.0], &new[from.1..to.1]);
            if gone != come {
                let whole = Span { old: 0..gone.len(), new: 0..come.len() };
                let related = gone.iter().any(|&id| aligned.counts(id)[1] > 0);
                let mut budget = shared + BUDGET_PER_ITEM * (gone.len() + come.len());
                let ways = related.then(|| paths::outermost(gone, come, &mut budget)).flatten();
                shared = shared.min(budget);
                let ways = ways.unwrap_or_else(|| [vec![whole.clone()], vec![whole]]);
                for (reading, spans) in aligned.readings.iter_mut().zip(ways) {
                    reading.0.extend(spans.iter().map(|span| span.shifted(from.0, from.1)));
                }
            }
            from = (to.0 + 1, to.1 + 1);
        }
        aligned.zones = zones(&aligned.readings);
        aligned
    }

    /// How often an item occurs in the old sequence and in the new.
    pub fn counts(&self, id: u32) -> [u32; 2] {
        self.seen.get(id as usize).map_or([0, 0], |seen| seen.map(|side| side.count))
    }

    /// Where an item is in the new sequence, if each sequence has it exactly once.
    pub fn only_place(&self, id: u32) -> Option<usize> {
        (self.counts(id) == [1, 1]).then(|| self.seen[id as usize][1].last as usize)
    }

    /// Whether the two readings tell `zone` differently.
    pub fn is_in_doubt(&self, zone: &Span) -> bool {
        self.readings[0].touching(&zone.old) != self.readings[1].touching(&zone.old)
    }

    /// What [`Reading::carry`] gives, if both readings agree.
    pub fn carry(&self, range: &Range<usize>) -> Option<Range<usize>> {
        self.readings[0].carry(range).filter(|found| Some(found) == self.readings[1].carry(range).as_ref())
    }

    /// Where one item certainly is now.
    pub fn item(&self, at: usize) -> Option<usize> {
        self.carry(&(at..at + 1)).map(|found| found.start)
    }

    /// If `zone` is a slider, one insertion or deletion that could be in several places, its index in each reading.
    pub fn slider(&self, zone: &Span) -> Option<[usize; 2]> {
        let only = |reading: &Reading| {
            let found = reading.indexes_touching(&zone.old);
            let [span] = &reading.0[found.clone()] else { return None };
            (span.old.is_empty() || span.new.is_empty()).then_some(found.start)
        };
        let found = [only(&self.readings[0])?, only(&self.readings[1])?];
        (!zone.old.is_empty() && !zone.new.is_empty()).then_some(found)
    }

    /// The zones that are left after narrowing.
    pub fn into_doubts(self) -> Reading {
        zones(&self.readings)
    }

    /// Keeps each slider to the places that `plausible` accepts, if it accepts any.
    pub fn narrow(&mut self, mut plausible: impl FnMut(&Span) -> bool) {
        for zone in &self.zones.0 {
            let Some(indexes) = self.slider(zone) else { continue };
            let play = zone.play();
            let top = Span { old: zone.old.start..zone.old.end - play, new: zone.new.start..zone.new.end - play };
            let mut places = (0..=play).map(|by| top.shifted(by, by));
            let Some(first) = places.find(&mut plausible) else { continue };
            let last = places.rfind(&mut plausible).unwrap_or_else(|| first.clone());
            self.readings[0].0[indexes[0]] = first;
            self.readings[1].0[indexes[1]] = last;
        }
    }
}

/// The longest run of pairs whose second halves rise, as the first halves do.
fn longest_rising(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let mut tails: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(pairs.len());
    for (index, pair) in pairs.iter().enumerate() {
        let lower = |&tail: &usize| pairs[tail].1 < pair.1;
        let length = if tails.last().is_none_or(lower) { tails.len() } else { tails.partition_point(lower) };
        previous.push(length.checked_sub(1).map(|shorter| tails[shorter]));
        match tails.get_mut(length) {
            Some(tail) => *tail = index,
            None => tails.push(index),
        }
    }
    let mut run: Vec<_> =
        std::iter::successors(tails.last().copied(), |&at| previous[at]).map(|at| pairs[at]).collect();
    run.reverse();
    run
}

/// Joins the spans of both readings, up to each point where the two are in step again.
fn zones(readings: &[Reading; 2]) -> Reading {
    let mut spans: Vec<(usize, &Span)> =
        (0..2).flat_map(|side| readings[side].0.iter().map(move |span| (side, span))).collect();
    spans.sort_by_key(|(_, span)| span.old.start);
    let mut zones: Vec<Span> = Vec::new();
    let mut growth = [0, 0];
    for (side, span) in spans {
        match zones.last_mut() {
            Some(zone) if growth[0] != growth[1] || span.old.start <= zone.old.end => {
                zone.old.end = zone.old.end.max(span.old.end);
                zone.new.end = zone.new.end.max(span.new.end);
            }
            _ => zones.push(span.clone()),
        }
        growth[side] += span.growth();
    }
    Reading(zones)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids(text: &str) -> Vec<u32> {
        text.bytes().map(u32::from).collect()
    }

    /// `expected` has, for each old item, its certain new index, or `?`.
    #[track_caller]
    fn check(old: &str, new: &str, expected: &str) {
        let aligned = Alignment::between(&ids(old), &ids(new));
        let places = (0..old.len()).map(|at| aligned.item(at).map_or("?".to_owned(), |at| at.to_string()));
        assert_eq!(places.collect::<String>(), expected);
    }

    #[test]
    fn only_certain_places_are_given() {
        check("abc", "xabc", "123");
        check("abc", "axc", "0?2");
        check("aaa", "aa", "???");
        check("aaaa", "axaa", "0?23");
        check("xabyab", "xab", "0?????");
        check("ab", "abab", "??");
        check("abcd", "bcda", "?012");
    }

    #[test]
    fn both_readings_and_the_zones_rebuild_the_new_sequence() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let mut sequence = || (0..random.usize(..14)).map(|_| random.u32(..4)).collect::<Vec<_>>();
            let (old, new) = (sequence(), sequence());
            let aligned = Alignment::between(&old, &new);
            for reading in aligned.readings.iter().chain([&aligned.zones]) {
                let mut rebuilt = old.clone();
                for span in reading.0.iter().rev() {
                    rebuilt.splice(span.old.clone(), new[span.new.clone()].iter().copied());
                }
                assert_eq!(rebuilt, new, "{old:?} {reading:?}");
            }
        }
    }
}
