//! An `s` or a `rewrite`, and the places that must have a match of it.

use std::ops::Range;

use super::matches::Found;
use super::{near_miss, resolve_all, rewrite, substitute};
use crate::place::{Place, Problem};
use crate::script::{Rewrite, Substitution};
use crate::syntax::Source;
use crate::text::Text;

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
            Self::Substitution(finder) => finder.find(source, scopes),
            Self::Rewrite(rewrite) => rewrite::find(rewrite, source, scopes),
        }
    }
}
