//! JSON through `jsonc-parser`. Once that accepts a text, its tokens say all the rest.

use std::ops::Range;

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token as Lexed;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, parse_to_ast};

use crate::jsonc::OPTIONS;
use crate::syntax::parsed::{Errors, Parsed, Token, TokenKind};
use crate::syntax::symbols::{Collector, Found, Marks, Role, names};
use crate::syntax::{Symbol, SymbolKind, SyntaxError};
use crate::text::Text;

#[derive(Debug)]
pub struct Value {
    tokens: Result<Vec<Token>, SyntaxError>,
    takes_comments: bool,
}

impl Value {
    /// `None` if the text is nested too deeply for this parser.
    pub fn parse(text: &str, takes_comments: bool) -> Option<Self> {
        let collect = CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
        let tokens = match parse_to_ast(text, &collect, &OPTIONS) {
            Ok(parsed) => Ok(parsed
                .tokens?
                .iter()
                .map(|each| Token::new(each.range.start..each.range.end, kind(&each.token)))
                .collect()),
            Err(error) if matches!(error.kind(), ParseErrorKind::NestingDepthExceeded) => return None,
            Err(error) => Err(explained(&error, text)),
        };
        Some(Self { tokens, takes_comments })
    }
}

fn kind(token: &Lexed) -> TokenKind {
    match token {
        Lexed::String(_) => TokenKind::String,
        Lexed::Number(_) => TokenKind::Number,
        Lexed::Word(_) | Lexed::Boolean(_) | Lexed::Null => TokenKind::Keyword,
        Lexed::CommentLine(_) | Lexed::CommentBlock(_) => TokenKind::Comment,
        _ => TokenKind::Punctuation,
    }
}

fn explained(error: &ParseError, text: &str) -> SyntaxError {
    let at = text.floor_char_boundary(error.range().start);
    match error.kind() {
        ParseErrorKind::ExpectedComma => SyntaxError::new(text[..at].trim_end().len(), "missing `,`"),
        kind => SyntaxError::new(at, kind.to_string()),
    }
}

impl Parsed for Value {
    fn errors(&self, text: &Text) -> Errors {
        let tokens = match &self.tokens {
            Ok(tokens) => tokens,
            Err(error) => return Some(error.clone()).into(),
        };
        let (mut rejected, mut comma) = (Vec::new(), None);
        for token in tokens {
            let (at, fault) = match (&text[token.range()], comma) {
                ("NaN" | "Infinity" | "-Infinity", _) => (token, Some("JSON has only finite numbers")),
                _ if self.takes_comments => continue,
                _ if token.kind == TokenKind::Comment => (token, Some("JSON has no comments")),
                ("}" | "]", Some(comma)) => (comma, Some("JSON has no comma after the last member")),
                _ => (token, None),
            };
            rejected.extend(fault.map(|fault| SyntaxError::new(at.range().start, fault)));
            if token.kind != TokenKind::Comment {
                comma = (&text[token.range()] == ",").then_some(token);
            }
        }
        Errors { rejected, ..Errors::default() }
    }

    fn tokens(&self, _: &Text) -> Option<Vec<Token>> {
        self.tokens.clone().ok()
    }

    fn symbols(&self, text: &Text) -> Option<Vec<Symbol>> {
        Some(symbols(self.tokens.as_ref().ok()?, text))
    }

    fn identifiers(&self, _: &Text, _: &str) -> Option<Vec<Range<usize>>> {
        None
    }
}

/// An object or a list that the walk is inside.
#[derive(Clone, Copy, Default)]
struct Container {
    symbol: Option<usize>,
    /// In a list, how many elements have gone before.
    index: Option<usize>,
    is_too_deep: bool,
}

fn symbols(tokens: &[Token], text: &Text) -> Vec<Symbol> {
    let mut collector = Collector::new(text);
    let (comments, code): (Vec<Token>, Vec<Token>) = tokens.iter().partition(|token| token.kind == TokenKind::Comment);
    comments.iter().for_each(|comment| collector.add_trivia(Role::Comment, comment.range()));
    let mark = |index: usize| code.get(index).map_or(0, |token| text.as_str().as_bytes()[token.range().start]);
    // Where the value that starts at each token ends.
    let (mut ends, mut open): (Vec<usize>, Vec<usize>) =
        (code.iter().map(|token| token.range().end).collect(), Vec::new());
    for index in 0..code.len() {
        match mark(index) {
            b'{' | b'[' => open.push(index),
            b'}' | b']' if let Some(opener) = open.pop() => ends[opener] = ends[index],
            _ => {}
        }
    }
    let mut containers: Vec<Container> = Vec::new();
    for (index, token) in code.iter().enumerate() {
        let outer = containers.last().copied().unwrap_or_default();
        match mark(index) {
            b'}' | b']' => _ = containers.pop(),
            b',' => containers.last_mut().iter_mut().for_each(|list| list.index = list.index.map(|count| count + 1)),
            first if first != b':' && mark(index + 1) != b':' => {
                let (value, is_nested) = (token.range().start..ends[index], matches!(first, b'{' | b'['));
                let brackets = usize::from(is_nested);
                let marks = Marks::round(value.start + brackets..value.end - brackets);
                let found = match outer.index {
                    _ if outer.is_too_deep || containers.is_empty() => None,
                    Some(count) => (first == b'{').then(|| Found::element(count, value, marks)),
                    None => {
                        let key = code[index - 2].range();
                        let item = key.start..value.end;
                        names::path(text.as_str(), vec![key])
                            .map(|name| Found::named(SymbolKind::Key, name, item, marks))
                    }
                };
                let added = found.map(|found| collector.add(outer.symbol, found));
                containers.extend(is_nested.then_some(Container {
                    symbol: added.flatten().or(outer.symbol),
                    index: (first == b'[').then_some(0),
                    is_too_deep: outer.is_too_deep || added == Some(None),
                }));
            }
            _ => {}
        }
    }
    collector.finish()
}
