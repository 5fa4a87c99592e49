//! What `s` and `rewrite` share: matches, the places that must have one, and limits.

use std::ops::Range;
use std::time::Instant;

use super::{near_miss, quoted, resolve_all, rewrite, substitute};
use crate::edit::Replacement;
use crate::limits;
use crate::place::{Place, Problem};
use crate::script::{Rewrite, Substitution};
use crate::syntax::Source;
use crate::text::Text;

/// What a pattern would do at one of its matches.
#[derive(Debug, Clone)]
pub struct Match {
    pub change: Replacement,
    pub(super) flaw: Option<Flaw>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Flaw {
    /// A second match on a line, which nobody asked for.
    Twice,
    /// The template has no place for a comment in the match.
    LosesComment,
}

/// The matches of an `s` or a `rewrite` in one text.
#[derive(Debug, Clone, Default)]
pub struct Found {
    /// In order. One within another is part of that one's change.
    pub matches: Vec<Match>,
    pub count: usize,
    pub(super) notes: Vec<String>,
}

/// An `s` or a `rewrite`, ready to run on any text.
pub enum Pattern<'a> {
    Substitution(substitute::Finder<'a>),
    Rewrite(&'a Rewrite),
}

impl<'a> Pattern<'a> {
    pub fn substitution(change: &'a Substitution) -> Result<Self, Problem> {
        substitute::Finder::new(change).map(Self::Substitution)
    }

    /// What it looks for, as it was typed.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Substitution(finder) => &finder.change.old,
            Self::Rewrite(rewrite) => &rewrite.pattern,
        }
    }

    pub fn is_literal(&self) -> bool {
        matches!(self, Self::Substitution(finder) if !finder.change.is_regex)
    }

    /// Whether a match shows that the caller knows the line, as one of `.*` does not.
    pub fn checks_itself(&self) -> bool {
        !matches!(self, Self::Substitution(finder) if finder.matches_anything())
    }

    /// Whether `text` could have a match. This parses nothing.
    pub fn may_match(&self, text: &Text) -> bool {
        match self {
            Self::Substitution(finder) => finder.may_match(text),
            Self::Rewrite(rewrite) => rewrite::may_match(rewrite, text),
        }
    }

    /// The matches in the whole text, which may be none.
    pub fn find(&self, source: &Source) -> Result<Found, Problem> {
        self.find_within(source, std::slice::from_ref(&(0..source.text().len()))).map(|(found, _)| found)
    }

    /// The matches in `places`, each of which must have one. No place means the whole text.
    pub fn find_in(&self, source: &Source, places: &[Place]) -> Result<Found, Problem> {
        let mut scopes: Vec<_> = resolve_all(source, places)?.into_iter().map(|target| target.range).collect();
        scopes.extend(places.is_empty().then(|| 0..source.text().len()));
        let (found, missed) = self.find_within(source, &scopes)?;
        match self {
            _ if missed.is_empty() => Ok(found),
            Self::Substitution(finder) => Err(near_miss::explain(source.text(), &missed, finder.change)),
            Self::Rewrite(rewrite) => Err(near_miss::explain_code(source.text(), &missed, &rewrite.pattern)),
        }
    }

    /// Also gives the scopes that have no match.
    fn find_within(&self, source: &Source, scopes: &[Range<usize>]) -> Result<(Found, Vec<Range<usize>>), Problem> {
        match self {
            Self::Substitution(finder) => finder.find(source.text(), scopes),
            Self::Rewrite(rewrite) => rewrite::find(rewrite, source, scopes),
        }
    }
}

impl Flaw {
    pub fn problem(self, text: &Text, matched: Range<usize>) -> Problem {
        let lines = text.lines_of(&matched);
        let message = match self {
            Self::Twice => format!(
                "{} is in line {} more than once; add text round it, or the flag g",
                quoted(&text[matched]),
                lines.first
            ),
            Self::LosesComment => format!(
                "the template has no place for the comment in the match at {lines}; \
                 replace those lines in the same script, and the rewrite leaves them to it"
            ),
        };
        Problem::showing(message, [lines])
    }
}

/// Bounds the time and the memory of one pattern on one text.
pub(super) struct Allowance {
    deadline: Instant,
    bytes: usize,
}

impl Allowance {
    pub fn new(text: &Text) -> Self {
        let time = limits::PATTERN_TIME.mul_f64(1.0 + text.len() as f64 / f64::from(4 << 20));
        Self { deadline: Instant::now() + time, bytes: limits::FILE_BYTES }
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), Problem> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or_else(|| limits::too_large("the new text"))?;
        if Instant::now() < self.deadline {
            Ok(())
        } else {
            Err("the pattern is over its time limit; make it more exact, or give it a place".into())
        }
    }
}
