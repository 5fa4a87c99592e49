//! Lines that were only touched up, as `s` and `indent`. One `s` may serve many lines, and do only a part of each.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use stet_core::diff::line_hunks;
use stet_core::text::indentation;
use stet_core::{Edit, Hunk, Lines, Replacement};

use super::substitution;
use crate::diff::Diff;
use crate::words::{Grain, cheapest, tokens, widened, word_list};

/// The ways to group the changes of a line double with each.
const MOST_CHANGES: usize = 6;

#[derive(Clone)]
pub struct TouchUps<'a> {
    diff: &'a Diff,
    /// The `s` directives that serve several lines.
    pub shared: String,
    lines: BTreeMap<usize, TouchUp<'a>>,
    /// The old lines that are replaced or deleted in any case, so that an `s` gives way there.
    going: BTreeSet<usize>,
}

#[derive(Clone)]
struct TouchUp<'a> {
    number: usize,
    line: &'a str,
    /// What it should be before it is shifted.
    target: String,
    shift: isize,
    /// What shared directives do to it.
    claims: Vec<Replacement>,
    /// The directive for the rest.
    own: Option<String>,
}

impl<'a> TouchUps<'a> {
    pub fn new(diff: &'a Diff, pieces: &[Hunk], shifts: bool) -> Self {
        let (paired, others): (Vec<_>, Vec<_>) =
            pieces.iter().partition(|piece| (piece.before.len(), piece.after.len()) == (1, 1));
        let touch_up = |piece: &Hunk| {
            let (number, new) = (piece.before.start, diff.after.line(piece.after.start));
            let line = diff.before.line(number);
            let may_shift = |line: &str| shifts && !line.trim().is_empty() && !line.contains('\t');
            let margin = indentation(if may_shift(line) && may_shift(new) { line } else { new });
            let shift = indentation(new).len() as isize - margin.len() as isize;
            let target = format!("{margin}{}", &new[indentation(new).len()..]);
            (number, TouchUp { number, line, target, shift, claims: Vec::new(), own: None }.settled())
        };
        let going = others.iter().flat_map(|piece| piece.before.clone()).collect();
        Self { diff, shared: String::new(), lines: paired.into_iter().map(touch_up).collect(), going }
    }

    /// What is left to do in `hunk`, if it has as many new lines as old, and all of them are shifted alike.
    pub fn directives(&self, hunk: &Hunk) -> Option<String> {
        (hunk.before.len() == hunk.after.len()).then_some(())?;
        let (mut shifts, mut directives) = (BTreeSet::new(), String::new());
        for (old, new) in hunk.before.clone().zip(hunk.after.clone()) {
            let (line, wanted) = (self.diff.before.line(old), self.diff.after.line(new));
            match self.lines.get(&old) {
                Some(touch_up) if touch_up.target.trim_start() == wanted.trim_start() => {
                    shifts.insert(indentation(wanted).len() as isize - indentation(&touch_up.target).len() as isize);
                    directives += touch_up.own.as_ref()?;
                }
                None if line == wanted && !self.going.contains(&old) => shifts.extend((!line.is_empty()).then_some(0)),
                _ => return None,
            }
        }
        let lines = Lines { first: hunk.before.start, last: hunk.before.end - 1 };
        match Vec::from_iter(shifts)[..] {
            [0] => Some(directives),
            [shift] => Some(format!("@@ indent {lines} {shift:+}\n{directives}")),
            _ => None,
        }
    }

    /// Adds the shared `s` that saves the most, for as long as one saves anything.
    pub fn sharing(&self) -> Self {
        let mut all = self.clone();
        loop {
            let options = all.repeats().into_iter().filter_map(|(old, new)| all.shared_option(&old, &new));
            let Some((1.., directive, served)) = options.max_by_key(|(saving, ..)| *saving) else { return all };
            all.shared += &directive;
            all.lines.extend(served.into_iter().map(|touch_up| (touch_up.number, touch_up)));
        }
    }

    /// The replacements that are still to make more than once, with little or no context.
    fn repeats(&self) -> Vec<(String, String)> {
        let mut counts: BTreeMap<(String, String), usize> = BTreeMap::new();
        for touch_up in self.lines.values() {
            let changes = touch_up.changes().unwrap_or_default();
            let pairs = changes.windows(2).map(|pair| joined(touch_up.line, pair));
            for Replacement { range, text } in changes.iter().cloned().chain(pairs) {
                let (starts, ends) = Grain::Words.stops(touch_up.line, &range, 4);
                for around in starts.iter().flat_map(|&start| ends.iter().map(move |&end| start..end)) {
                    *counts.entry(widened(touch_up.line, &range, &text, around)).or_default() += 1;
                }
            }
        }
        counts
            .into_iter()
            .filter(|((old, _), count)| *count > 1 && !old.trim().is_empty())
            .map(|(pair, _)| pair)
            .collect()
    }

    /// What an `s` saves, its directive, and the lines that it serves.
    fn shared_option(&self, old: &str, new: &str) -> Option<(usize, String, Vec<TouchUp<'a>>)> {
        let text = &self.diff.before;
        let matching: BTreeSet<usize> = text.as_str().match_indices(old).map(|(at, _)| text.line_of(at)).collect();
        let served = matching.iter().filter_map(|number| {
            let touch_up = self.lines.get(number)?;
            touch_up.claimed(old, new).filter(|claimed| claimed.cost() < touch_up.cost())
        });
        let served: Vec<TouchUp> = served.collect();
        let is_served = |number: &usize| served.iter().any(|touch_up| touch_up.number == *number);
        let staying: Vec<usize> = matching.into_iter().filter(|number| !self.going.contains(number)).collect();
        let runs = staying.split(|number| !is_served(number)).filter(|run| !run.is_empty());
        let places: Vec<String> =
            runs.map(|run| Lines { first: run[0], last: run[run.len() - 1] }.to_string()).collect();
        let places = if staying.iter().all(is_served) { String::new() } else { places.join(",") + " " };
        let flag = if served.iter().any(|touch_up| touch_up.line.matches(old).count() > 1) { "g" } else { "" };
        let directive = format!("@@ {places}{}{flag}\n", substitution(old, new)?);
        let saved: usize = served.iter().map(|touch_up| self.lines[&touch_up.number].cost() - touch_up.cost()).sum();
        Some((saved.checked_sub(tokens(&directive))?, directive, served))
    }
}

impl TouchUp<'_> {
    fn cost(&self) -> usize {
        let retyped = tokens(&format!("@@ {}\n{}\n", self.number, self.target));
        self.own.as_deref().map_or(retyped, |own| tokens(own).min(retyped))
    }

    fn settled(mut self) -> Self {
        let changes = self.changes().filter(|changes| changes.len() <= MOST_CHANGES);
        let chain = changes.and_then(|changes| self.substitutions(&changes, 0));
        self.own = chain.map(|chain| if chain.is_empty() { chain } else { format!("@@ {}{chain}\n", self.number) });
        self
    }

    /// The line with each `old` taken for `new`, if that gets in the way of nothing.
    fn claimed(&self, old: &str, new: &str) -> Option<Self> {
        let found: Vec<_> =
            self.line.match_indices(old).map(|(at, _)| Replacement::new(at..at + old.len(), new)).collect();
        let overlapping = self.line.char_indices().filter(|(at, _)| self.line[*at..].starts_with(old)).count();
        (overlapping == found.len() && found.iter().all(|each| self.may_quote(&each.range))).then_some(())?;
        let claims = Edit::new([self.claims.clone(), found].concat()).ok()?.replacements().to_vec();
        Some(Self { claims, ..self.clone() }.settled())
    }

    fn may_quote(&self, range: &Range<usize>) -> bool {
        let is_free = self.claims.iter().all(|claim| claim.range.end <= range.start || range.end <= claim.range.start);
        is_free && (self.shift == 0 || range.start >= indentation(self.line).len())
    }

    /// The runs of words that still differ, as changes of the old line. `None` if one is within a claim.
    fn changes(&self) -> Option<Vec<Replacement>> {
        let claims = Edit::new(self.claims.clone()).unwrap();
        let (now, back) = (claims.apply(self.line), claims.inverse(self.line));
        let [(old_list, old_words), (new_list, new_words)] = [&now, &self.target].map(|line| word_list(line, true));
        let bytes = |words: &[(usize, usize)], lines: Range<usize>| {
            let offset =
                |number: usize| words.get(number - 1).map_or(words.last().map_or(0, |last| last.1), |word| word.0);
            offset(lines.start)..offset(lines.end)
        };
        let change = |hunk: Hunk| {
            let range = bytes(&old_words, hunk.before);
            let range = back.map_offset(range.start)?..back.map_offset(range.end)?;
            let is_free =
                self.claims.iter().all(|claim| claim.range.end <= range.start || range.end <= claim.range.start);
            is_free.then(|| Replacement::new(range, &self.target[bytes(&new_words, hunk.after)]))
        };
        let changes: Vec<_> = line_hunks(&old_list, &new_list).into_iter().map(change).collect::<Option<_>>()?;
        let result = Edit::new([self.claims.clone(), changes.clone()].concat()).ok()?.apply(self.line);
        (result == self.target).then_some(changes)
    }

    /// The cheapest chain of `s` for `changes` that quotes nothing before the byte `from`.
    fn substitutions(&self, changes: &[Replacement], from: usize) -> Option<String> {
        if changes.is_empty() {
            return Some(String::new());
        }
        cheapest((1..=changes.len()).filter_map(|count| {
            let Replacement { range, text } = joined(self.line, &changes[..count]);
            let (old, new) = Grain::Words.unique_pair(self.line, range, &text);
            let start = self.line.find(&old)?;
            let (quoted, rest) = (start..start + old.len(), &changes[count..]);
            let fits = from <= start
                && self.may_quote(&quoted)
                && rest.first().is_none_or(|next| quoted.end <= next.range.start);
            let first = format!(" {}", substitution(&old, &new).filter(|_| fits)?);
            Some(first + &self.substitutions(rest, quoted.end)?)
        }))
    }
}

/// Changes of `line` as one, with the text between them.
fn joined(line: &str, changes: &[Replacement]) -> Replacement {
    let range = changes[0].range.start..changes[changes.len() - 1].range.end;
    let changed = Edit::new(changes.to_vec()).unwrap().apply(line);
    Replacement::new(range.clone(), &changed[range.start..changed.len() - (line.len() - range.end)])
}
