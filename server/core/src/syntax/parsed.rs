//! What every parser gives from its one parse of a text.

use std::fmt::Debug;
use std::ops::Range;

use super::{Symbol, SyntaxError};
use crate::text::Text;
use crate::words::is_word;

/// Each method gets the text that was parsed. `None` means that the parser gave up on an error in it, and that
/// tree-sitter, which reads on past errors, should be asked.
pub trait Parsed: Debug + Send + Sync {
    fn errors(&self, text: &Text) -> Errors;

    /// In order. What they leave out counts as [`TokenKind::Text`].
    fn tokens(&self, text: &Text) -> Option<Vec<Token>>;

    fn symbols(&self, text: &Text) -> Option<Vec<Symbol>>;

    /// Each identifier spelled `name`, in order: those in interpolations and in macros too.
    fn identifiers(&self, text: &Text, name: &str) -> Option<Vec<Range<usize>>>;

    /// The strings of several lines, whose indentation is part of their value.
    fn verbatim(&self, text: &Text) -> Option<Vec<Range<usize>>> {
        let strings = self.tokens(text)?.into_iter().filter(|token| token.kind == TokenKind::String);
        Some(strings.map(|string| string.range()).filter(|string| text[string.clone()].contains('\n')).collect())
    }
}

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Errors {
    /// The first place where the parser lost its way. What it makes of the rest proves little.
    pub unparsable: Option<SyntaxError>,
    /// What parses but is not allowed, such as `return` outside a function.
    pub rejected: Vec<SyntaxError>,
    /// What is allowed, but is nearly always a slip.
    pub suspect: Vec<SyntaxError>,
}

impl Errors {
    pub fn first(&self) -> Option<&SyntaxError> {
        self.unparsable.as_ref().or(self.rejected.first())
    }
}

impl From<Option<SyntaxError>> for Errors {
    fn from(unparsable: Option<SyntaxError>) -> Self {
        Self { unparsable, ..Self::default() }
    }
}

/// Texts that are parsed are far shorter than these offsets can count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token {
    pub start: u32,
    pub end: u32,
    pub kind: TokenKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum TokenKind {
    Identifier,
    Keyword,
    Number,
    Punctuation,
    /// A whole literal, with its quotes and interpolations.
    String,
    /// In Python, a string that is a whole statement.
    Docstring,
    Comment,
    /// A run of prose, or of what could not be lexed, with no white space in it.
    Text,
}

impl Token {
    pub(super) fn new(range: Range<usize>, kind: TokenKind) -> Self {
        Self { start: range.start as u32, end: range.end as u32, kind }
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A parser's `tokens`, made disjoint and to cover all of `text` but its white space.
pub fn covering(text: &str, tokens: Vec<Token>) -> Vec<Token> {
    let (mut all, mut done) = (Vec::with_capacity(tokens.len()), 0);
    let prose = |all: &mut Vec<Token>, gap: Range<usize>| {
        let mut at = gap.start;
        for word in text.as_bytes()[gap].split(u8::is_ascii_whitespace) {
            all.extend((!word.is_empty()).then(|| Token::new(at..at + word.len(), TokenKind::Text)));
            at += word.len() + 1;
        }
    };
    for token in tokens.into_iter().filter(|token| token.kind != TokenKind::Text) {
        let Some(own) = text.get(token.range()).filter(|_| token.range().start >= done) else { continue };
        let length = if token.kind == TokenKind::String { own.len() } else { own.trim_ascii_end().len() };
        if length > 0 {
            prose(&mut all, done..token.range().start);
            done = token.range().start + length;
            all.push(Token { end: done as u32, ..token });
        }
    }
    prose(&mut all, done..text.len());
    all
}

/// Where `name` is in `text`, and not in the middle of a word. Only these need a parse to judge.
pub fn words(text: &str, name: &str, ignores_case: bool) -> Vec<Range<usize>> {
    if ignores_case {
        return words(&text.to_ascii_lowercase(), &name.to_ascii_lowercase(), false);
    }
    let all = memchr::memmem::find_iter(text.as_bytes(), name).map(|at| at..at + name.len());
    let starts_word = |at: usize| !name.starts_with(is_word) || !text[..at].ends_with(is_word);
    all.filter(|word| !word.is_empty() && starts_word(word.start) && !text[word.end..].starts_with(is_word)).collect()
}
