//! Python through Ruff's parser, which knows indentation as tree-sitter's grammar does not, and is far quicker.

mod bindings;
mod compiler;
mod symbols;
mod tokens;

use std::ops::Range;

use ruff_python_ast::token::{TokenKind, Tokens};
use ruff_python_ast::{ModModule, PySourceType};
use ruff_python_parser::lexer::lex;
use ruff_python_parser::{Mode, parse_unchecked_source};
use ruff_text_size::Ranged;

use crate::syntax::parsed::{Errors, Parsed, Token};
use crate::syntax::{Symbol, SyntaxError, Unparsed};
use crate::text::Text;

/// Statements and expressions inside one another. CPython itself stops at 200 brackets and 100 blocks.
const MAX_DEPTH: usize = 1000;

#[derive(Debug)]
pub struct Module {
    parsed: ruff_python_parser::Parsed<ModModule>,
}

impl Module {
    pub fn parse(text: &str) -> Result<Self, Unparsed> {
        if nests_too_deeply(text) {
            return Err(Unparsed::TooDeep);
        }
        Ok(Self { parsed: parse_unchecked_source(text, PySourceType::Python) })
    }
}

impl Parsed for Module {
    fn errors(&self, text: &Text) -> Errors {
        if let Some(first) = self.parsed.errors().iter().min_by_key(|error| error.location.start()) {
            return Some(SyntaxError::new(first.location.start().into(), first.error.to_string())).into();
        }
        let mut rejected = compiler::errors(self.parsed.suite(), text.as_str());
        rejected.extend(mixed_tabs(self.parsed.tokens(), text.as_str()));
        Errors { rejected, ..Errors::default() }
    }

    fn tokens(&self, _: &Text) -> Option<Vec<Token>> {
        Some(tokens::tokens(self.parsed.tokens()))
    }

    fn symbols(&self, text: &Text) -> Option<Vec<Symbol>> {
        self.parsed.has_valid_syntax().then(|| symbols::symbols(self.parsed.suite(), self.parsed.tokens(), text))
    }

    fn identifiers(&self, text: &Text, name: &str) -> Option<Vec<Range<usize>>> {
        let names = self.parsed.tokens().iter().filter(|token| token.kind() == TokenKind::Name);
        Some(names.map(|token| Range::<usize>::from(token.range())).filter(|own| text[own.clone()] == *name).collect())
    }
}

/// Judges by the tokens, because parts of Ruff's parser, every walk of its tree and freeing it recurse without a check.
fn nests_too_deeply(text: &str) -> bool {
    let mut lexer = lex(text, Mode::Module);
    // Each operator since the last comma may be a level. `outer` has the depth at each open bracket, and at each
    // `lambda` whose parameters have not ended.
    let (mut depth, mut blocks, mut outer) = (0, 0, Vec::new());
    while depth + blocks <= MAX_DEPTH {
        match lexer.next_token() {
            TokenKind::EndOfFile => return false,
            TokenKind::Indent => blocks += 1,
            TokenKind::Dedent => blocks = usize::saturating_sub(blocks, 1),
            opener @ (TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace | TokenKind::Lambda) => {
                depth += 1;
                outer.push((depth, opener));
            }
            TokenKind::Colon if outer.pop_if(|open| open.1 == TokenKind::Lambda).is_some() => {}
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => depth = outer.pop().map_or(depth, |open| open.0),
            TokenKind::Comma | TokenKind::Newline | TokenKind::Semi => depth = outer.last().map_or(0, |open| open.0),
            kind => depth += usize::from(kind.is_operator() || kind.is_keyword()),
        }
    }
    true
}

/// CPython wants a block to be deeper whether a tab is 1 column or 8. Ruff tries 1 and 2.
fn mixed_tabs(tokens: &Tokens, text: &str) -> Option<SyntaxError> {
    memchr::memchr(b'\t', text.as_bytes())?;
    let mut widths = Vec::new();
    for token in tokens.iter() {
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
