//! New lines that are cheaper to `copy` than to type.

use std::collections::HashMap;
use std::ops::Range;

use stet_core::text::indentation;
use stet_core::{Edit, Hunk, Lines, Replacement};

use super::substitution;
use crate::diff::{Diff, shifted};
use crate::words::{Grain, tokens};

/// A line that many old lines repeat says little about where a copy should start.
const MOST_STARTS: usize = 40;

const MOST_CHANGES: usize = 3;

pub struct Copies<'a> {
    diff: &'a Diff,
    shifts: bool,
    /// The old lines' numbers, by their text without its indentation.
    old_lines: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Copies<'a> {
    pub fn new(diff: &'a Diff, shifts: bool) -> Self {
        let mut old_lines: HashMap<&str, Vec<usize>> = HashMap::new();
        for (line, number) in diff.before.as_str().lines().zip(1..) {
            old_lines.entry(line.trim_start()).or_default().push(number);
        }
        Self { diff, shifts, old_lines }
    }

    /// `plain` is the hunk's directive with every line typed.
    pub fn among_new_lines(&self, hunk: &Hunk, plain: &str) -> Option<String> {
        let head = plain.lines().next().filter(|head| !head.contains("<<"))?;
        let (after, end) = (&self.diff.after, hunk.after.end);
        // For each line from the last back: what it and those after it cost, and their text.
        let mut best: HashMap<usize, (usize, String)> = HashMap::from([(end, (0, String::new()))]);
        for at in hunk.after.clone().rev() {
            let typed = (1, after[after.span(Lines::one(at))].to_owned());
            let options = self.starts(at..end).flat_map(|first| self.copies(first, at..end)).chain([typed]);
            let priced = options.map(|(count, text)| (tokens(&text) + best[&(at + count)].0, count, text));
            let (cost, count, text) = priced.min().unwrap();
            best.insert(at, (cost, text + &best[&(at + count)].1));
        }
        Some(format!("{head}\n{}", best[&hunk.after.start].1))
    }

    /// The old lines from which the `new` ones may be copied: those like the first, or just above one like the second.
    fn starts(&self, new: Range<usize>) -> impl Iterator<Item = usize> {
        new.take(2).enumerate().flat_map(|(ahead, number)| {
            let alike = self.old_lines.get(self.diff.after.line(number).trim_start()).into_iter().flatten();
            alike.take(MOST_STARTS).map(move |old| old - ahead).filter(|&first| first > 0)
        })
    }

    /// How many of the `new` lines a copy from `first` gives, and its directive: as they are, and with each further `s`.
    fn copies(&self, first: usize, new: Range<usize>) -> Vec<(usize, String)> {
        let (before, after) = (&self.diff.before, &self.diff.after);
        let depth = |line: &str| indentation(line).len() as isize;
        let columns = depth(after.line(new.start)) - depth(before.line(first));
        if columns != 0 && !self.shifts {
            return Vec::new();
        }
        let pairs = || {
            let numbers = (first..=before.line_count()).zip(new.clone());
            numbers.map_while(|(old, new)| Some((shifted(before.line(old), columns)?, after.line(new))))
        };
        let copy = |count: usize, change: &str| {
            let shift = if columns == 0 { String::new() } else { format!(" {columns:+}") };
            (count, format!("@@ copy {}{shift}{change}\n", Lines { first, last: first + count - 1 }))
        };
        let (mut copies, mut changes) = (Vec::new(), Vec::new());
        let mut count = pairs().take_while(|(old, new)| old == new).count();
        copies.extend((count > 0).then(|| copy(count, "")));
        while let Some((line, target)) = pairs().nth(count).filter(|(line, target)| depth(line) == depth(target))
            && changes.len() < MOST_CHANGES
        {
            let (line, target) = (line.trim_start(), target.trim_start());
            let (range, new) = Grain::Words.difference(line, target);
            changes.push(Grain::Words.unique_pair(line, range, new));
            let longer =
                pairs().take_while(|(line, target)| changed(line, &changes).as_deref() == Some(target)).count();
            let spell = |(old, new): &(String, String)| {
                let flag = if pairs().take(longer).any(|(line, _)| line.matches(old).count() > 1) { "g" } else { "" };
                Some(format!(" {}{flag}", substitution(old, new).filter(|_| !old.starts_with([' ', '\t']))?))
            };
            let Some(chain) = changes.iter().map(spell).collect::<Option<String>>().filter(|_| longer > count) else {
                break;
            };
            count = longer;
            copies.push(copy(count, &chain));
        }
        copies
    }
}

/// `None` if two of the changes meet.
fn changed(line: &str, changes: &[(String, String)]) -> Option<String> {
    let each = changes
        .iter()
        .flat_map(|(old, new)| line.match_indices(old).map(move |(at, _)| Replacement::new(at..at + old.len(), new)));
    Some(Edit::new(each.collect()).ok()?.apply(line))
}
