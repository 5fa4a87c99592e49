//! The two outermost of all the cheapest ways to turn one sequence into another.
//!
//! Every other cheapest way runs between them, so whatever these two agree on is certain.

use std::ops::Range;

const INSERT_OR_DELETE: isize = 2;
/// Less than a delete and an insert, so that a change in a run of equal items stays where it was made.
const SUBSTITUTE: isize = 3;
/// How many items can be compared in the time that one cell of a front takes.
const COMPARISONS_PER_CELL: usize = 16;

/// Items of the old sequence and what stands in their place. Counted from 0; the ends are excluded.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Span {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// The differences by each of the two ways, or `None` if finding them takes more than `budget`.
pub fn outermost(old: &[u32], new: &[u32], budget: &mut usize) -> Option<[Vec<Span>; 2]> {
    if old.len() > new.len() {
        let flipped = |spans: Vec<Span>| spans.into_iter().map(|span| Span { old: span.new, new: span.old }).collect();
        return outermost(new, old, budget).map(|ways| ways.map(flipped));
    }
    let fronts = Fronts::spread(old, new, budget)?;
    Some([fronts.trace(true), fronts.trace(false)])
}

/// For each cost and each diagonal (new index less old index), the furthest old index that the cost reaches.
struct Fronts<'a> {
    old: &'a [u32],
    new: &'a [u32],
    /// For each cost, its first diagonal and its cells.
    rows: Vec<(isize, Vec<u32>)>,
}

impl<'a> Fronts<'a> {
    /// `old` must be the shorter.
    fn spread(old: &'a [u32], new: &'a [u32], budget: &mut usize) -> Option<Self> {
        let (short, long) = (old.len() as isize, new.len() as isize);
        let mut fronts = Self { old, new, rows: Vec::new() };
        let mut cost = 0;
        while fronts.reach(cost - 1, long - short) < Some(short) {
            let widest = cost / INSERT_OR_DELETE;
            let exhausted = (cost - SUBSTITUTE * short) / INSERT_OR_DELETE;
            let first = if exhausted >= short { exhausted } else { -widest.min(short) };
            let mut compared = 0;
            let cells = (first..=widest.min(long)).map(|diagonal| {
                let from = fronts.step(cost, diagonal);
                let pairs = old[from as usize..].iter().zip(&new[(from + diagonal) as usize..]);
                let equal = pairs.take_while(|(a, b)| a == b).count();
                compared += equal;
                from as u32 + equal as u32
            });
            let cells: Vec<u32> = cells.collect();
            *budget = budget.checked_sub(cells.len() + compared / COMPARISONS_PER_CELL)?;
            fronts.rows.push((first, cells));
            cost += 1;
        }
        Some(fronts)
    }

    fn end_of(&self, diagonal: isize) -> isize {
        (self.old.len() as isize).min(self.new.len() as isize - diagonal)
    }

    /// How far one more operation gets along a diagonal.
    fn step(&self, cost: isize, diagonal: isize) -> isize {
        let ways = [
            self.reach(cost - 1, diagonal),
            self.reach(cost - SUBSTITUTE, diagonal).map(|at| at + 1),
            self.reach(cost - INSERT_OR_DELETE, diagonal - 1),
            self.reach(cost - INSERT_OR_DELETE, diagonal + 1).map(|at| at + 1),
        ];
        ways.into_iter().flatten().max().unwrap_or(0).min(self.end_of(diagonal))
    }

    fn reach(&self, cost: isize, diagonal: isize) -> Option<isize> {
        let (short, long) = (self.old.len() as isize, self.new.len() as isize);
        let spare = cost - INSERT_OR_DELETE * diagonal.abs();
        if spare < 0 || diagonal < -short || diagonal > long {
            return None;
        }
        if spare >= SUBSTITUTE * short {
            return Some(self.end_of(diagonal));
        }
        let (first, cells) = self.rows.get(cost as usize)?;
        cells.get((diagonal - first) as usize).map(|&at| at as isize)
    }

    /// Walks back from the end, leaning to one side wherever that costs nothing.
    fn trace(&self, deletes_first: bool) -> Vec<Span> {
        let mut spans: Vec<Span> = Vec::new();
        let (mut old, mut new, mut cost) = (self.old.len(), self.new.len(), self.rows.len() as isize - 1);
        while old > 0 || new > 0 {
            let equal = old > 0 && new > 0 && self.old[old - 1] == self.new[new - 1];
            let mut moves =
                [(1, 0, INSERT_OR_DELETE), (1, 1, if equal { 0 } else { SUBSTITUTE }), (0, 1, INSERT_OR_DELETE)];
            if !deletes_first {
                moves.reverse();
            }
            let affordable = |&(left, up, price): &(usize, usize, isize)| {
                let (old, new) = (old as isize - left as isize, new as isize - up as isize);
                old >= 0 && new >= 0 && self.reach(cost - price, new - old) >= Some(old)
            };
            let (left, up, price) = moves.into_iter().find(affordable).unwrap_or((old, new, INSERT_OR_DELETE));
            match spans.last_mut() {
                _ if price == 0 => {}
                Some(last) if (last.old.start, last.new.start) == (old, new) => {
                    (last.old.start, last.new.start) = (old - left, new - up);
                }
                _ => spans.push(Span { old: old - left..old, new: new - up..new }),
            }
            (old, new, cost) = (old - left, new - up, cost - price);
        }
        spans.reverse();
        spans
    }
}
