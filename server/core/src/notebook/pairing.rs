//! Which old cell each cell of an edited text is, and so whose outputs, metadata and id it has.
//!
//! Markers are all alike, so the evidence is what the edit leaves standing, and then what it puts back elsewhere.
//! A cell that is only much like one that went is a new cell: to lose outputs is better than to give it another's.

use std::collections::{HashMap, HashSet, VecDeque};

use super::markers::{Block, Kind};
use crate::edit::Edit;

/// What an edit leaves of an old cell.
#[derive(Default, Clone)]
struct Remains {
    /// The new cell that has its marker.
    marker: Option<usize>,
    /// The new cells that have some of its source, with how many letters and digits of it.
    source: Vec<(usize, usize)>,
}

struct Pairs {
    of_new: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

/// For each of the `new` blocks, which `edit` made of the `old` ones, the index of its old block.
/// `known` has the old and new indexes of cells that are known by other means, each at most once.
pub fn pair(
    old: &[Block],
    edit: &Edit,
    new: &[Block],
    known: impl IntoIterator<Item = (usize, usize)>,
) -> Vec<Option<usize>> {
    let remains = remains(old, edit, new);
    let mut pairs = Pairs { of_new: vec![None; new.len()], is_taken: vec![false; old.len()] };
    let known: HashMap<usize, usize> = known.into_iter().collect();
    pairs.join(|from| known.get(&from).copied());
    let homes = |from: usize| remains[from].source.iter().map(|&(to, _)| to);

    // Untouched. Of two equal cells, only this tells which one was deleted.
    pairs.join(|from| homes(from).find(|&to| content(&old[from]) == content(&new[to])));

    // Empty, and where it was.
    let is_same = |from: usize, to: usize| content(&old[from]) == content(&new[to]);
    pairs.join(|from| remains[from].marker.filter(|&to| weight(old[from].body) == 0 && is_same(from, to)));

    // Moved: little of it is left where it was, and all of it is elsewhere.
    let mut arrivals: HashMap<_, VecDeque<usize>> = HashMap::new();
    pairs.free_new().for_each(|to| arrivals.entry(content(&new[to])).or_default().push_back(to));
    let is_gone = |from: usize| {
        2 * remains[from].source.iter().map(|(_, kept)| kept).sum::<usize>() < weight(old[from].body).max(1)
    };
    pairs.join(|from| arrivals.get_mut(&content(&old[from])).filter(|_| is_gone(from))?.pop_front());

    // Edited in place, unless a diff has made that of two cells that changed places:
    //   # %%      # %%
    //   f(a)  ->  f(b)    where `f(a)` is now further down, and `f(b)` was there
    let went: HashSet<_> = pairs.free_old().map(|from| content(&old[from])).collect();
    let came: HashSet<_> = pairs.free_new().map(|to| content(&new[to])).collect();
    let is_swap = |from: usize, to: usize| came.contains(&content(&old[from])) && went.contains(&content(&new[to]));
    pairs.join(|from| remains[from].marker.filter(|&to| homes(from).any(|home| home == to) && !is_swap(from, to)));

    // Most of its source stands under another marker.
    let bulk = |from: usize| {
        let whole = weight(old[from].body);
        remains[from].source.iter().find(|&&(to, kept)| 2 * kept > whole && !is_swap(from, to)).map(|&(to, _)| to)
    };
    pairs.join(bulk);

    // The rest of those that changed places.
    pairs.join(|from| arrivals.get_mut(&content(&old[from]))?.pop_front());

    // Moved and edited: three quarters of the lines of each are the other's. `plt.show()`, which many have, is no sign.
    let (old_lines, new_lines): (Vec<_>, Vec<_>) = (old.iter().map(lines).collect(), new.iter().map(lines).collect());
    let (old_holders, new_holders) = (sole_holders(&old_lines), sole_holders(&new_lines));
    pairs.join(|from| {
        let own = &old_lines[from];
        let mut votes: Vec<usize> =
            own.iter().filter_map(|line| old_holders[line].and(*new_holders.get(line)?)).collect();
        votes.sort_unstable();
        let is_most = |run: &&[usize]| 4 * run.len() >= 3 * own.len().max(new_lines[run[0]].len());
        votes.chunk_by(usize::eq).find(is_most).map(|run| run[0])
    });

    // Written anew under its marker.
    pairs.join(|from| remains[from].marker);
    pairs.of_new
}

impl Pairs {
    /// Pairs each old cell that is still free with the new one that `find` names, if that is free too.
    fn join(&mut self, mut find: impl FnMut(usize) -> Option<usize>) {
        for from in 0..self.is_taken.len() {
            if !self.is_taken[from]
                && let Some(to) = find(from).filter(|&to| self.of_new[to].is_none())
            {
                (self.of_new[to], self.is_taken[from]) = (Some(from), true);
            }
        }
    }

    fn free_old(&self) -> impl Iterator<Item = usize> {
        (0..self.is_taken.len()).filter(|&from| !self.is_taken[from])
    }

    fn free_new(&self) -> impl Iterator<Item = usize> {
        (0..self.of_new.len()).filter(|&to| self.of_new[to].is_none())
    }
}

fn content<'a>(block: &Block<'a>) -> (Kind, &'a str) {
    (block.kind, block.body)
}

fn lines<'a>(block: &Block<'a>) -> HashSet<&'a str> {
    block.body.lines().map(str::trim).filter(|line| weight(line) > 0).collect()
}

/// For each line, the cell that has it, unless several do.
fn sole_holders<'a>(cells: &[HashSet<&'a str>]) -> HashMap<&'a str, Option<usize>> {
    let mut holders = HashMap::new();
    for (index, line) in
        cells.iter().enumerate().flat_map(|(index, lines)| lines.iter().map(move |&line| (index, line)))
    {
        holders.entry(line).and_modify(|shared| *shared = None).or_insert(Some(index));
    }
    holders
}

fn weight(source: &str) -> usize {
    source.chars().filter(|each| each.is_alphanumeric()).count()
}

fn remains(old: &[Block], edit: &Edit, new: &[Block]) -> Vec<Remains> {
    let mut remains = vec![Remains::default(); old.len()];
    let block_at = |offset: usize| new.partition_point(|block| block.marker.start <= offset).checked_sub(1);
    let end = old.last().map_or(0, Block::end);
    let changes = edit.replacements().iter().map(|each| (each.range.clone(), each.text.len()));
    // The untouched run that starts at `start` in the old text starts at `new_start` in the new.
    let (mut start, mut new_start) = (0, 0);
    for (replaced, added) in changes.chain([(end..end, 0)]) {
        let first = old.partition_point(|block| block.end() <= start);
        let touched = old.iter().zip(&mut remains).skip(first);
        for (block, remains) in touched.take_while(|(block, _)| block.marker.start < replaced.start) {
            let moved = |offset: usize| offset - start + new_start;
            if block.marker.start >= start {
                let at = moved(block.marker.start);
                remains.marker = block_at(at).filter(|&to| new[to].marker.start == at);
            }
            let (from, to) = (block.marker.end.max(start), block.end().min(replaced.start));
            let kept = if from < to { &block.body[from - block.marker.end..to - block.marker.end] } else { "" };
            let Some(home) = kept.find(char::is_alphanumeric).and_then(|at| block_at(moved(from + at))) else {
                continue;
            };
            match remains.source.last_mut() {
                Some((last, total)) if *last == home => *total += weight(kept),
                _ => remains.source.push((home, weight(kept))),
            }
        }
        (start, new_start) = (replaced.end, new_start + (replaced.start - start) + added);
    }
    remains
}
