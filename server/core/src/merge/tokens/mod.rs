//! A run of lines as syntax tokens. What formatters add and take away lies in the gaps between them.

mod optional;
mod reader;

use std::borrow::Cow;
use std::hash::Hash;
use std::ops::Range;

use imara_diff::Interner;
use stet_grammars::Spacing;

use super::align::Alignment;
use super::shape;
use crate::syntax::Source;
use crate::text::Text;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Code,
    /// A word or a mark in a comment, a docstring or a text with no free layout. The space before it counts.
    Prose,
    /// A string, or the first line of one.
    Verbatim,
    /// A later line of a string, with its indentation.
    Continued,
    /// A line break that means something.
    Break,
}

/// The same for two tokens that mean the same.
pub type Key<'a> = (Kind, Cow<'a, str>);

#[derive(Debug)]
pub struct Token<'a> {
    pub bytes: Range<usize>,
    pub key: Key<'a>,
    /// How many optional brackets are open round it.
    pub wraps: usize,
}

pub struct Tokens<'a> {
    pub text: &'a Text,
    pub bytes: Range<usize>,
    pub list: Vec<Token<'a>>,
}

pub fn spacing(source: &Source) -> Spacing {
    let spacing = source.language().map_or(Spacing::Literal, |language| language.spacing);
    if spacing != Spacing::Literal && source.tree().is_some() { spacing } else { Spacing::Literal }
}

impl<'a> Tokens<'a> {
    pub fn spelling(&self, index: usize) -> &'a str {
        self.list.get(index).map_or("", |token| &self.text[token.bytes.clone()])
    }

    /// The bytes before token `index`, or after the last.
    pub fn gap_bytes(&self, index: usize) -> Range<usize> {
        let start = index.checked_sub(1).map_or(self.bytes.start, |before| self.list[before].bytes.end);
        start..self.list.get(index).map_or(self.bytes.end, |token| token.bytes.start)
    }

    pub fn gap(&self, index: usize) -> &'a str {
        &self.text[self.gap_bytes(index)]
    }

    pub fn keys(&self, indexes: Range<usize>) -> impl Iterator<Item = &Key<'a>> {
        self.list[indexes].iter().map(|token| &token.key)
    }

    pub fn all_keys(&self) -> impl Iterator<Item = &Key<'a>> {
        self.keys(0..self.list.len())
    }

    pub fn as_str(&self) -> &'a str {
        &self.text[self.bytes.clone()]
    }

    /// Counted from 0.
    pub fn line(&self, index: usize) -> usize {
        self.text.line_of(self.list[index].bytes.start) - 1
    }

    pub fn starts_line(&self, index: usize) -> bool {
        let before = self.text[0..self.list[index].bytes.start].trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    }

    pub fn ends_line(&self, index: usize) -> bool {
        self.list[index].key.0 == Kind::Break || self.gap(index + 1).trim_start_matches([' ', ',']).starts_with('\n')
    }

    /// Whether the white space before a token is layout: not part of a string, and not a blank line.
    pub fn has_margin(&self, index: usize) -> bool {
        !matches!(self.list[index].key.0, Kind::Continued | Kind::Break)
    }

    /// The whole line that a token is on.
    pub fn line_text(&self, index: usize) -> &'a str {
        self.text.line(self.line(index) + 1)
    }

    /// The lines whose indentation is layout or nesting.
    pub fn indented_lines(&self) -> impl Iterator<Item = &'a str> {
        (0..self.list.len()).filter(|&at| self.has_margin(at) && self.starts_line(at)).map(|at| self.line_text(at))
    }

    /// The least depth of those lines.
    pub fn outermost(&self) -> Option<usize> {
        self.indented_lines().map(shape::depth).min()
    }

    /// Aligns the tokens that mean the same.
    pub fn aligned_with(&self, new: &Self) -> Alignment {
        self.aligned_by(new, |tokens, at| &tokens.list[at].key)
    }

    /// Aligns the tokens for which `key` gives the same.
    pub fn aligned_by<'t, K: Eq + Hash>(&'t self, new: &'t Self, key: impl Fn(&'t Self, usize) -> K) -> Alignment {
        let mut interner = Interner::new(self.list.len());
        let [old, new] = [self, new]
            .map(|tokens| (0..tokens.list.len()).map(|at| interner.intern(key(tokens, at)).0).collect::<Vec<_>>());
        Alignment::between(&old, &new)
    }

    /// How a token changes the depth of brackets.
    pub fn nests(&self, index: usize) -> isize {
        match self.spelling(index) {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}
