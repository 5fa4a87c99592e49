//! INI as Python's `configparser` and git read it: `key = value` or `key: value`, with more of the value indented below.

use std::ops::Range;

use crate::syntax::parsed::{Errors, Parsed, Token, TokenKind};
use crate::syntax::ranges::trimmed;
use crate::syntax::symbols::{Collector, Found, Marks, Role, names};
use crate::syntax::{Symbol, SymbolKind};
use crate::text::{Text, indentation};

#[derive(Debug)]
pub struct Document(Vec<(Line, Range<usize>)>);

/// What a line is that is not blank.
#[derive(Debug, Clone, Copy)]
enum Line {
    Comment,
    /// With the offset of its `]`.
    Section(usize),
    /// With the offset of its `=` or `:`, if it has a value.
    Key(Option<usize>),
    Continuation,
}

impl Document {
    pub fn parse(text: &Text) -> Self {
        let mut key_margin = None;
        let lines = (1..=text.line_count()).filter(|&number| !text.is_blank(number)).map(|number| {
            let range = trimmed(text.as_str(), text.line_start(number)..text.line_start(number + 1));
            let (code, margin) = (&text[range.clone()], indentation(text.line(number)).len());
            let line = match code.strip_prefix('[').and(code.rfind(']')) {
                _ if code.starts_with(['#', ';']) => Line::Comment,
                _ if key_margin.is_some_and(|key| margin > key) => Line::Continuation,
                Some(close) => {
                    key_margin = None;
                    Line::Section(range.start + close)
                }
                None => {
                    key_margin = Some(margin);
                    Line::Key(separator(code).map(|at| range.start + at))
                }
            };
            (line, range)
        });
        Self(lines.collect())
    }
}

/// The first `=` or `:`, but for a `:` inside a name, as in `db:host = a`.
fn separator(line: &str) -> Option<usize> {
    let first = line.find(['=', ':'])?;
    let equals = line.find('=').filter(|&at| line[..at].ends_with(' ') && !line[..at].trim_end().contains(' '));
    Some(equals.unwrap_or(first))
}

impl Parsed for Document {
    fn errors(&self, _: &Text) -> Errors {
        Errors::default()
    }

    fn tokens(&self, text: &Text) -> Option<Vec<Token>> {
        let mark = |at: usize| Token::new(at..at + 1, TokenKind::Punctuation);
        let name = |range| Token::new(trimmed(text.as_str(), range), TokenKind::Identifier);
        let tokens = self.0.iter().flat_map(|(line, range)| match *line {
            Line::Comment => vec![Token::new(range.clone(), TokenKind::Comment)],
            Line::Section(close) => vec![mark(range.start), name(range.start + 1..close), mark(close)],
            Line::Key(Some(separator)) => vec![name(range.start..separator), mark(separator)],
            Line::Key(None) | Line::Continuation => Vec::new(),
        });
        Some(tokens.collect())
    }

    fn symbols(&self, text: &Text) -> Option<Vec<Symbol>> {
        let (mut collector, mut section) = (Collector::new(text), None);
        for (index, (line, range)) in self.0.iter().enumerate() {
            let (name, open) = match *line {
                Line::Section(close) => (range.start + 1..close, Some(close + 1)),
                Line::Key(separator) => (range.start..separator.unwrap_or(range.end), separator.map(|at| at + 1)),
                Line::Comment => {
                    collector.add_trivia(Role::Comment, range.clone());
                    continue;
                }
                Line::Continuation => continue,
            };
            let is_section = matches!(line, Line::Section(_));
            let below = self.0[index + 1..].iter().take_while(|(next, _)| match next {
                Line::Section(_) => false,
                Line::Key(_) => is_section,
                Line::Comment | Line::Continuation => true,
            });
            let last = below.filter(|(next, _)| !matches!(next, Line::Comment)).last();
            let (item, marks) =
                (range.start..last.map_or(range.end, |last| last.1.end), Marks { open, ..Marks::default() });
            let found =
                names::path(text.as_str(), vec![name]).map(|name| Found::named(SymbolKind::Key, name, item, marks));
            let added = found.and_then(|found| collector.add(section.filter(|_| !is_section), found));
            section = if is_section { added } else { section };
        }
        Some(collector.finish())
    }

    fn identifiers(&self, _: &Text, _: &str) -> Option<Vec<Range<usize>>> {
        Some(Vec::new())
    }
}
