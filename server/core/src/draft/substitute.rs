//! Where a substitution matches.

use std::ops::Range;

use memchr::memmem;

use super::matches::{Budget, Flaw, Found, Match, is_whole_words};
use super::quoted;
use super::regex::Expression;
use crate::edit::Replacement;
use crate::notebook::is_marker;
use crate::place::Problem;
use crate::script::{Reach, Substitution};
use crate::syntax::Source;
use crate::text::{Lines, Text};

const MOST_SHOWN: usize = 5;

pub struct Finder<'a> {
    pub(super) change: &'a Substitution,
    expression: Option<Expression>,
}

impl<'a> Finder<'a> {
    pub(super) fn new(change: &'a Substitution) -> Result<Self, Problem> {
        Ok(Self { change, expression: change.is_regex.then(|| Expression::new(change)).transpose()? })
    }

    pub(super) fn matches_anything(&self) -> bool {
        self.expression.as_ref().is_some_and(Expression::matches_anything)
    }

    pub(super) fn may_match(&self, text: &Text) -> bool {
        match &self.expression {
            Some(expression) => expression.may_match(text),
            None => text.as_str().contains(&self.change.old),
        }
    }

    /// Also gives the scopes that have no match.
    pub(super) fn find(&self, source: &Source, scopes: &[Range<usize>]) -> Result<(Found, Vec<Range<usize>>), Problem> {
        let text = source.text();
        let (mut changes, mut missed, mut budget) = (Vec::new(), Vec::new(), Budget::new(text));
        for scope in scopes {
            let mut found = match &self.expression {
                Some(expression) => expression.replacements(text, scope, &mut budget)?,
                None => self.literal(text, scope, &mut budget)?,
            };
            // A cell's marker is not its source, so a pattern must name it or be aimed at that line.
            if source.is_divided() && !self.change.old.contains("%%") && text.lines_of(scope).count() > 1 {
                found.retain(|change| !is_marker(text.line(text.line_of(change.range.start))));
            }
            missed.extend(found.is_empty().then(|| scope.clone()));
            changes.extend(found);
        }
        changes.sort_by_key(|change| change.range.start);
        changes.dedup();
        let (count, reach) = (changes.len(), self.change.reach);
        if reach == Reach::Once && count > 1 && missed.is_empty() {
            let old = quoted(&self.change.old);
            let lines = changes.iter().take(MOST_SHOWN).map(|change| Lines::one(text.line_of(change.range.start)));
            let message = format!("{old} is there {count} times; add text round it, a `place`, or `all`");
            return Err(Problem::showing(message, lines));
        }
        let mut previous = None;
        let matches = changes.into_iter().map(|change| {
            let start = change.range.start;
            let shares_a_line = previous.replace(start).is_some_and(|previous| !text[previous..start].contains('\n'));
            Match { change, flaw: (reach == Reach::OnceALine && shares_a_line).then_some(Flaw::Twice) }
        });
        Ok((Found { matches: matches.collect(), count, notes: Vec::new() }, missed))
    }

    fn literal(&self, text: &Text, scope: &Range<usize>, budget: &mut Budget) -> Result<Vec<Replacement>, Problem> {
        let Substitution { old, new, reach, whole_words, .. } = self.change;
        let (finder, bytes) = (memmem::Finder::new(old), &text.as_str().as_bytes()[..scope.end]);
        let mut found: Vec<Replacement> = Vec::new();
        let mut from = scope.start;
        while let Some(at) = finder.find(&bytes[from..]).map(|found| from + found) {
            let range = at..at + old.len();
            let counts = !whole_words || is_whole_words(text, &range);
            budget.spend(if counts { new.len() } else { 0 })?;
            // Where one match is meant, `aa` in `aaa` is two readings, so overlapping matches count.
            let overlaps = found.last().is_some_and(|last| at < last.range.end);
            from = if counts && (*reach == Reach::All || overlaps) { range.end } else { at + 1 };
            found.extend(counts.then(|| Replacement::new(range, new)));
        }
        Ok(found)
    }
}
