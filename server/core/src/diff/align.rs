//! Aligns two sequences, and tells what is certain from what is a guess.
//!
//! Items that occur once on each side anchor the alignment. Between anchors it keeps two paths, the outermost of
//! the cheapest ones: in `a a` → `a`, they disagree about which `a` is left.

use super::paths::{self, Span};

/// Work allowed to all the hard stretches together, and then to each item of a stretch.
const SHARED_BUDGET: usize = 4_000_000;
const BUDGET_PER_ITEM: usize = 24;

/// The differences by each of the two paths. Equal items have equal ids, and the ids are small numbers.
pub fn differences(old: &[u32], new: &[u32]) -> [Vec<Span>; 2] {
    // For each id and side: how often it occurs, and where it last did.
    let mut seen = vec![[(0_u32, 0_u32); 2]; old.iter().chain(new).max().map_or(0, |&id| id as usize + 1)];
    for (side, items) in [old, new].into_iter().enumerate() {
        for (at, &id) in items.iter().enumerate() {
            let seen = &mut seen[id as usize][side];
            *seen = (seen.0 + 1, at as u32);
        }
    }
    let unique = old.iter().filter_map(|&id| match seen[id as usize] {
        [(1, old), (1, new)] => Some((old as usize, new as usize)),
        _ => None,
    });
    let mut anchors: Vec<_> = unique.collect();
    let mut in_order = heaviest_rising(&anchors, |_| 1).into_iter();
    anchors.retain(|_| in_order.next() == Some(true));

    let mut found = [Vec::new(), Vec::new()];
    let (mut from, mut shared) = ((0, 0), SHARED_BUDGET);
    for to in anchors.into_iter().chain([(old.len(), new.len())]) {
        let (removed, added) = (&old[from.0..to.0], &new[from.1..to.1]);
        if removed != added {
            let whole = Span { old: 0..removed.len(), new: 0..added.len() };
            let is_related = removed.iter().any(|&id| seen[id as usize][1].0 > 0);
            let mut budget = shared + BUDGET_PER_ITEM * (removed.len() + added.len());
            let ways = is_related.then(|| paths::outermost(removed, added, &mut budget)).flatten();
            shared = shared.min(budget);
            for (spans, way) in found.iter_mut().zip(ways.unwrap_or_else(|| [vec![whole.clone()], vec![whole]])) {
                spans.extend(way.into_iter().map(|Span { old, new }| Span {
                    old: old.start + from.0..old.end + from.0,
                    new: new.start + from.1..new.end + from.1,
                }));
            }
        }
        from = (to.0 + 1, to.1 + 1);
    }
    found
}

/// Where each old item is in the new sequence, by each of the two paths.
pub fn places(old: &[u32], new: &[u32]) -> [Vec<Option<usize>>; 2] {
    differences(old, new).map(|spans| {
        let (mut places, mut next) = (Vec::with_capacity(old.len()), 0);
        for span in spans {
            places.extend((next..span.new.start).map(Some));
            places.resize(span.old.end, None);
            next = span.new.end;
        }
        places.extend((next..new.len()).map(Some));
        places
    })
}

/// Which of `pairs` make the heaviest run whose second halves rise, as the first halves do.
pub fn heaviest_rising(pairs: &[(usize, usize)], weight: impl Fn((usize, usize)) -> usize) -> Vec<bool> {
    if pairs.is_sorted_by_key(|pair| pair.1) {
        return vec![true; pairs.len()];
    }
    // A Fenwick tree over the second halves: the weight of the best run so far, and its last pair.
    let mut best = vec![(0, None); pairs.iter().map(|pair| pair.1 + 2).max().unwrap_or(0)];
    let best_below = |best: &[(usize, Option<usize>)], end: usize| {
        let cells = std::iter::successors(Some(end), |&at| (at > 0).then(|| at & (at - 1)));
        cells.map(|at| best[at]).max().unwrap_or_default()
    };
    let mut previous = Vec::with_capacity(pairs.len());
    for (index, &pair) in pairs.iter().enumerate() {
        let (sum, before) = best_below(&best, pair.1);
        previous.push(before);
        let (run, mut at) = ((sum + weight(pair), Some(index)), pair.1 + 1);
        while at < best.len() {
            best[at] = best[at].max(run);
            at += at & at.wrapping_neg();
        }
    }
    let mut chosen = vec![false; pairs.len()];
    std::iter::successors(best_below(&best, best.len() - 1).1, |&at| previous[at]).for_each(|at| chosen[at] = true);
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `expected` has, for each old item, its certain new index, or `?`.
    #[track_caller]
    fn check(old: &str, new: &str, expected: &str) {
        let ids = |text: &str| text.bytes().map(u32::from).collect::<Vec<_>>();
        let [one, other] = places(&ids(old), &ids(new));
        let certain = one.into_iter().zip(other).map(|(one, other)| one.filter(|_| one == other));
        assert_eq!(certain.map(|at| at.map_or("?".to_owned(), |at| at.to_string())).collect::<String>(), expected);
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
    fn one_heavy_pair_outweighs_two_light_ones() {
        let pairs = [(0, 2), (1, 0), (2, 1)];
        assert_eq!(heaviest_rising(&pairs, |_| 1), [false, true, true]);
        assert_eq!(heaviest_rising(&pairs, |pair| if pair.0 == 0 { 3 } else { 1 }), [true, false, false]);
    }

    #[test]
    fn both_paths_rebuild_the_new_sequence() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let mut sequence = || (0..random.usize(..14)).map(|_| random.u32(..4)).collect::<Vec<_>>();
            let (old, new) = (sequence(), sequence());
            for spans in differences(&old, &new) {
                let mut rebuilt = old.clone();
                for span in spans.iter().rev() {
                    rebuilt.splice(span.old.clone(), new[span.new.clone()].iter().copied());
                }
                assert_eq!(rebuilt, new, "{old:?} {spans:?}");
            }
        }
    }
}
