//! Python through Ruff's parser, which knows indentation as tree-sitter's grammar does not, and is far quicker.

mod compiler;
mod symbols;

use std::ops::Range;

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{ModModule, PySourceType};
use ruff_python_parser::lexer::lex;
use ruff_python_parser::{Mode, Parsed, parse_unchecked_source};
use ruff_text_size::Ranged;

use super::parse::MAX_BYTES;
use super::{SyntaxError, Unparsed};
pub use symbols::symbols;

/// Statements and expressions inside one another. CPython itself stops at 200 brackets and 100 blocks.
const MAX_DEPTH: usize = 1000;

/// The first reason for which CPython would not compile `text`.
pub fn first_error(text: &str) -> Result<Option<SyntaxError>, Unparsed> {
    let (parsed, rejected) = parse(text)?;
    let unparsable = parsed.errors().iter().min_by_key(|error| error.location.start());
    let unparsable = unparsable.map(|error| SyntaxError::new(error.location.start().into(), error.error.to_string()));
    Ok(unparsable.or(rejected).or_else(|| mixed_tabs(&parsed, text)))
}

/// Each identifier spelled `name`, those in f-strings too.
pub fn identifiers(text: &str, name: &str) -> Option<Vec<Range<usize>>> {
    let (parsed, _) = parse(text).ok()?;
    let names = parsed.tokens().iter().filter(|token| token.kind() == TokenKind::Name && text[token.range()] == *name);
    Some(names.map(|token| token.range().into()).collect())
}

/// The multi-line strings, but for those that are whole statements: docstrings, or comments.
pub fn verbatim(text: &str) -> Option<Vec<Range<usize>>> {
    let (parsed, _) = parse(text).ok()?;
    let mut tokens = parsed.tokens().iter().filter(|token| !token.kind().is_trivia()).peekable();
    let (mut strings, mut open, mut starts_line) = (Vec::new(), Vec::new(), true);
    while let Some(token) = tokens.next() {
        let ends_line = tokens.peek().is_none_or(|next| next.kind() == TokenKind::Newline);
        let start = match token.kind() {
            TokenKind::String if !(starts_line && ends_line) => Some(token.start()),
            TokenKind::FStringStart | TokenKind::TStringStart => {
                open.push(token.start());
                None
            }
            TokenKind::FStringEnd | TokenKind::TStringEnd => open.pop(),
            _ => None,
        };
        let string = start.filter(|_| open.is_empty()).map(|start| usize::from(start)..token.end().into());
        strings.extend(string.filter(|string| text[string.clone()].contains('\n')));
        starts_line = matches!(token.kind(), TokenKind::Newline | TokenKind::Indent | TokenKind::Dedent);
    }
    Some(strings)
}

/// The tree, and what the compiler has against it.
fn parse(text: &str) -> Result<(Parsed<ModModule>, Option<SyntaxError>), Unparsed> {
    if text.len() > MAX_BYTES {
        return Err(Unparsed::TooLarge);
    }
    if nests_too_deeply(text) {
        return Err(Unparsed::TooDeep);
    }
    let parsed = parse_unchecked_source(text, PySourceType::Python);
    match compiler::first_error(parsed.suite()) {
        Ok(error) => Ok((parsed, error)),
        Err(too_deep) => {
            // Freeing a tree recurses to its full depth, which could overflow the stack.
            std::mem::forget(parsed);
            Err(too_deep)
        }
    }
}

/// Judges by the tokens, because parts of Ruff's parser recurse without a check.
fn nests_too_deeply(text: &str) -> bool {
    let mut lexer = lex(text, Mode::Module);
    // Each operator since the last comma may be a level. `outer` has the depth at each open bracket.
    let (mut depth, mut outer) = (0, Vec::new());
    while depth <= MAX_DEPTH {
        match lexer.next_token() {
            TokenKind::EndOfFile => return false,
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => {
                depth += 1;
                outer.push(depth);
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => depth = outer.pop().unwrap_or(depth),
            TokenKind::Comma | TokenKind::Newline | TokenKind::Semi => depth = outer.last().copied().unwrap_or(0),
            kind => depth += usize::from(kind.is_operator() || kind.is_keyword()),
        }
    }
    true
}

/// CPython wants a block to be deeper whether a tab is 1 column or 8. Ruff tries 1 and 2.
fn mixed_tabs(parsed: &Parsed<ModModule>, text: &str) -> Option<SyntaxError> {
    memchr::memchr(b'\t', text.as_bytes())?;
    let mut widths = Vec::new();
    for token in parsed.tokens().iter() {
        if token.kind() == TokenKind::Dedent {
            widths.pop();
        } else if token.kind() == TokenKind::Indent {
            let width =
                text[token.range()].bytes().fold(0, |at, byte| if byte == b'\t' { at / 8 * 8 + 8 } else { at + 1 });
            if widths.last().is_some_and(|&outer| width <= outer) {
                return Some(SyntaxError::new(
                    token.end().into(),
                    "inconsistent use of tabs and spaces in indentation",
                ));
            }
            widths.push(width);
        }
    }
    None
}
