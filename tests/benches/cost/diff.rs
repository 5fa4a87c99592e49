//! A file's change, cut into the small pieces that each encoder joins in the way that is cheapest for it.

use std::collections::BTreeMap;
use std::ops::Range;

use stet_core::diff::{line_hunks, shared_ends};
use stet_core::{Hunk, Text};

use crate::words::{Grain, tokens, widened};

#[derive(Clone)]
pub struct Diff {
    pub before: Text,
    pub after: Text,
    pub hunks: Vec<Hunk>,
}

impl Diff {
    pub fn new(before: &str, after: &str) -> Self {
        Self { before: Text::new(before), after: Text::new(after), hunks: line_hunks(before, after) }
    }

    pub fn old_bytes(&self, hunk: &Hunk) -> Range<usize> {
        self.before.line_start(hunk.before.start)..self.before.line_start(hunk.before.end)
    }

    pub fn old_text(&self, hunk: &Hunk) -> &str {
        &self.before[self.old_bytes(hunk)]
    }

    pub fn new_text(&self, hunk: &Hunk) -> &str {
        &self.after[self.after.line_start(hunk.after.start)..self.after.line_start(hunk.after.end)]
    }

    pub fn new_lines(&self, hunk: &Hunk) -> Vec<&str> {
        self.new_text(hunk).lines().collect()
    }

    fn changed_lines(&self) -> usize {
        self.hunks.iter().map(|hunk| hunk.before.len() + hunk.after.len()).sum()
    }

    /// The hunks, with each line that was only touched up cut out as a piece of its own.
    pub fn pieces(&self) -> Vec<Hunk> {
        self.hunks.iter().flat_map(|hunk| self.split(hunk)).collect()
    }

    /// Pairs old lines with new ones, in order, so that the pairs share as much text as they can.
    fn split(&self, hunk: &Hunk) -> Vec<Hunk> {
        let Hunk { before, after } = hunk;
        let shared = |i: usize, j: usize| {
            let (old, new) = (self.before.line(before.start + i).trim(), self.after.line(after.start + j).trim());
            let (head, tail) = shared_ends(old, new);
            if (head + tail) * 3 >= new.len() { head + tail } else { 0 }
        };
        let mut best = vec![vec![0; after.len() + 1]; before.len() + 1];
        for i in (0..before.len()).rev() {
            for j in (0..after.len()).rev() {
                best[i][j] = (shared(i, j) + best[i + 1][j + 1]).max(best[i + 1][j]).max(best[i][j + 1]);
            }
        }
        let mut cuts = vec![(0, 0)];
        let (mut i, mut j) = (0, 0);
        while best[i][j] > 0 {
            if best[i][j] == best[i + 1][j] {
                i += 1;
            } else if best[i][j] == best[i][j + 1] {
                j += 1;
            } else {
                cuts.extend([(i, j), (i + 1, j + 1)]);
                (i, j) = (i + 1, j + 1);
            }
        }
        cuts.push((before.len(), after.len()));
        let piece = |cut: &[(usize, usize)]| Hunk {
            before: before.start + cut[0].0..before.start + cut[1].0,
            after: after.start + cut[0].1..after.start + cut[1].1,
        };
        cuts.windows(2).map(piece).filter(|piece| self.old_text(piece) != self.new_text(piece)).collect()
    }

    /// Edits that apply in order: each replace-all that pays, and then the rest.
    pub fn replacing_all(
        &self,
        everywhere: impl Fn(&str, &str) -> Option<String>,
        one_by_one: impl Fn(&Self) -> Vec<String>,
    ) -> Vec<String> {
        let (mut diff, mut edits, mut rest) = (self.clone(), Vec::new(), one_by_one(self));
        loop {
            let tried = diff.repeats().into_iter().filter_map(|(old, new)| {
                Some((
                    everywhere(&old, &new)?,
                    Self::new(&diff.before.as_str().replace(&old, &new), diff.after.as_str()),
                ))
            });
            let best = tried.min_by_key(|(edit, remaining)| (remaining.changed_lines(), tokens(edit)));
            let Some((edit, remaining)) = best else { break };
            let shorter = one_by_one(&remaining);
            if tokens(&edit) + tokens(&shorter.concat()) >= tokens(&rest.concat()) {
                break;
            }
            edits.push(edit);
            (diff, rest) = (remaining, shorter);
        }
        [edits, rest].concat()
    }

    /// The replacements that several pieces make alike, with little or no context.
    fn repeats(&self) -> Vec<(String, String)> {
        let mut counts: BTreeMap<(String, String), usize> = BTreeMap::new();
        let text = self.before.as_str();
        for piece in &self.pieces() {
            let (within, new) = Grain::Words.difference(self.old_text(piece), self.new_text(piece));
            let start = self.old_bytes(piece).start;
            let range = start + within.start..start + within.end;
            let (starts, ends) = Grain::Words.stops(text, &range, 6);
            for around in starts.iter().flat_map(|&start| ends.iter().map(move |&end| start..end)) {
                *counts.entry(widened(text, &range, new, around)).or_default() += 1;
            }
        }
        counts.into_iter().filter(|((old, _), count)| *count > 1 && !old.is_empty()).map(|(pair, _)| pair).collect()
    }
}

/// Encodes the pieces, joining neighbours wherever retyping the lines between them is cheaper.
pub fn join_cheapest(
    pieces: &[Hunk],
    encode: impl Fn(&Hunk) -> String,
    cost: impl Fn(&Hunk, &str) -> usize,
) -> Vec<String> {
    let gap_before = |index: usize| match index.checked_sub(1).zip(pieces.get(index)) {
        Some((previous, piece)) => piece.before.start - pieces[previous].before.end,
        None => usize::MAX,
    };
    // For each count of pieces: what they cost, where their last group starts, and that group's text.
    let mut best = vec![(0, 0, String::new())];
    for end in 1..=pieces.len() {
        let mut starts = Vec::new();
        for start in (0..end).rev() {
            let joins_whole_hunks = gap_before(start) > 0 && gap_before(end) > 0;
            if end - start <= 5 || joins_whole_hunks {
                starts.push(start);
            }
            if gap_before(start) > 6 || starts.len() > 20 {
                break;
            }
        }
        let option = |start: usize| {
            let (first, last) = (&pieces[start], &pieces[end - 1]);
            let joined = Hunk { before: first.before.start..last.before.end, after: first.after.start..last.after.end };
            let text = encode(&joined);
            (best[start].0 + cost(&joined, &text), start, text)
        };
        best.push(starts.into_iter().map(option).min().unwrap());
    }
    let ends = std::iter::successors(Some(pieces.len()), |&end| Some(best[end].1)).take_while(|&end| end > 0);
    let mut groups: Vec<String> = ends.map(|end| best[end].2.clone()).collect();
    groups.reverse();
    groups
}

/// `line` moved right by that many spaces, or left. A blank line stays as it is.
pub fn shifted(line: &str, columns: isize) -> Option<String> {
    if line.is_empty() {
        return Some(String::new());
    }
    let spaces = " ".repeat(columns.unsigned_abs());
    if columns >= 0 { Some(spaces + line) } else { line.strip_prefix(&spaces).map(String::from) }
}
