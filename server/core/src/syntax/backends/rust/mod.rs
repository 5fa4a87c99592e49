//! Rust through rust-analyzer's parser, which knows new syntax before tree-sitter's grammar does, and is far quicker.

pub mod bodies;
mod format_strings;
mod symbols;
mod tree;

use std::ops::Range;

use ra_ap_parser::SyntaxKind::{ERROR, FLOAT_NUMBER, IDENT, INT_NUMBER, LIFETIME_IDENT, SHEBANG, TOKEN_TREE};
use ra_ap_parser::{Edition, LexedStr, Output, Step, StrStep, SyntaxKind, T, TopEntryPoint};

use super::without_panic;
use crate::syntax::parsed::{Errors, Parsed, Token, TokenKind};
use crate::syntax::{Symbol, SyntaxError, Unparsed};
use crate::text::Text;
pub use tree::Tree;

/// Every word that later editions reserve is still a name in this one, but for these.
const EDITION: Edition = Edition::Edition2021;
const NAMES_IN_2015: [SyntaxKind; 4] = [T![async], T![await], T![dyn], T![try]];

/// The parser recurses without a check, so it gets a stack with this much room for each level that a text may have.
const STACK_PER_LEVEL: usize = 4 << 10;
const MAX_LEVELS: usize = 100_000;

impl Parsed for Tree {
    fn errors(&self, _: &Text) -> Errors {
        self.errors.first().cloned().into()
    }

    fn tokens(&self, _: &Text) -> Option<Vec<Token>> {
        let code = self.leaves().map(|leaf| Token::new(leaf.range(), token_kind(leaf.kind())));
        let comments = self.comments.iter().map(|comment| Token::new(comment.clone(), TokenKind::Comment));
        let mut tokens: Vec<Token> = code.chain(comments).collect();
        tokens.sort_by_key(|token| token.start);
        Some(tokens)
    }

    fn symbols(&self, text: &Text) -> Option<Vec<Symbol>> {
        Some(symbols::symbols(self, text))
    }

    fn identifiers(&self, text: &Text, name: &str) -> Option<Vec<Range<usize>>> {
        Some(identifiers(self, text.as_str(), name))
    }
}

fn token_kind(kind: SyntaxKind) -> TokenKind {
    match kind {
        IDENT | LIFETIME_IDENT => TokenKind::Identifier,
        INT_NUMBER | FLOAT_NUMBER => TokenKind::Number,
        SHEBANG => TokenKind::Comment,
        ERROR => TokenKind::Text,
        _ if kind.is_literal() => TokenKind::String,
        _ if kind.is_punct() => TokenKind::Punctuation,
        _ => TokenKind::Keyword,
    }
}

/// The parser reports an error where the last good token ends, and names tokens by their kinds.
fn explained(text: &str, message: &str, offset: usize) -> SyntaxError {
    let marks = [
        ("SEMICOLON", ";"),
        ("COMMA", ","),
        ("COLON", ":"),
        ("EQ", "="),
        ("FAT_ARROW", "=>"),
        ("R_PAREN", ")"),
        ("R_BRACK", "]"),
        ("R_CURLY", "}"),
        ("R_ANGLE", ">"),
    ];
    match marks.iter().find(|(kind, _)| message.strip_prefix("expected ") == Some(kind)) {
        Some((_, mark)) => SyntaxError::new(offset, format!("missing `{mark}`")),
        None => SyntaxError::new(text.len() - text.get(offset..).unwrap_or_default().trim_start().len(), message),
    }
}

/// Each identifier spelled `name`: those in macros' input and in format strings too.
fn identifiers(tree: &Tree, text: &str, name: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for node in tree.nodes() {
        let range = node.range();
        let own = match node.kind() {
            // A macro's `$x` is not `x`, but `r#x` and `'x` are, and keep their marks.
            IDENT if text[..range.start].ends_with('$') => &text[range.start - 1..range.end],
            IDENT if !name.starts_with("r#") => text[range.clone()].trim_start_matches("r#"),
            IDENT | LIFETIME_IDENT => text[range.clone()].trim_start_matches('\''),
            TOKEN_TREE => {
                found.extend(format_strings::arguments(node, text, name));
                continue;
            }
            _ => continue,
        };
        found.extend((own == name).then(|| range.end - name.len()..range.end));
    }
    found.sort_unstable_by_key(|range| range.start);
    found
}

struct Steps<'a> {
    tokens: LexedStr<'a>,
    steps: Output,
}

impl<'a> Steps<'a> {
    fn of(text: &'a str) -> Result<Self, Unparsed> {
        let parsed = Self::in_edition(text, EDITION)?;
        let may_be_older = || (0..parsed.tokens.len()).any(|index| NAMES_IN_2015.contains(&parsed.tokens.kind(index)));
        let older = (may_be_older() && !parsed.is_clean()).then(|| Self::in_edition(text, Edition::Edition2015).ok());
        Ok(older.flatten().filter(Self::is_clean).unwrap_or(parsed))
    }

    fn in_edition(text: &'a str, edition: Edition) -> Result<Self, Unparsed> {
        let tokens = LexedStr::new(edition, text);
        let levels = Some(most_levels(&tokens)).filter(|&levels| levels <= MAX_LEVELS).ok_or(Unparsed::TooDeep)?;
        let stack = (levels + 16) * STACK_PER_LEVEL;
        let parse = || TopEntryPoint::SourceFile.parse(&tokens.to_input(edition));
        let steps = without_panic(|| stacker::maybe_grow(stack, stack, parse))?;
        Ok(Self { tokens, steps })
    }

    fn is_clean(&self) -> bool {
        !self.steps.iter().any(|step| matches!(step, Step::Error { .. }))
    }

    /// Calls `visit` as each node starts and ends, and with each token, comments and white space too.
    fn replay(&self, mut visit: impl FnMut(StrStep)) -> Result<(), Unparsed> {
        without_panic(|| _ = self.tokens.intersperse_trivia(&self.steps, &mut visit))
    }
}

/// A bound on the nesting: each bracket, operator or keyword since the statement or list item began may be a level.
fn most_levels(tokens: &LexedStr) -> usize {
    /// A level inside a bracket: where it starts, and how far a `,` leaves it.
    #[derive(Clone, Copy, Default)]
    struct Floors {
        statement: usize,
        item: usize,
    }
    let (mut level, mut most, mut floors, mut outer) = (0, 0, Floors::default(), Vec::new());
    let mut kinds = (0..tokens.len()).map(|index| tokens.kind(index)).filter(|kind| !kind.is_trivia()).peekable();
    while let Some(kind) = kinds.next() {
        let names_a_function = kind == T![fn] && kinds.peek() == Some(&IDENT);
        if names_a_function || matches!(kind, T![;] | T![pub] | T![struct] | T![enum] | T![mod] | T![trait]) {
            (level, floors.item) = (floors.statement, floors.statement);
        }
        level += usize::from(kind != IDENT && !kind.is_literal());
        most = most.max(level);
        match kind {
            T!['('] | T!['['] | T!['{'] => {
                outer.push((closer_of(kind), floors));
                floors = Floors { statement: level, item: level };
            }
            // Generics and closures have commas of their own.
            T![<] | T![|] => floors.item = level,
            T![,] => level = floors.item,
            _ if let Some((_, before)) = outer.pop_if(|(closer, _)| *closer == kind) => {
                (level, floors) = (floors.statement, before);
            }
            _ => {}
        }
    }
    most
}

fn closer_of(opener: SyntaxKind) -> SyntaxKind {
    match opener {
        T!['('] => T![')'],
        T!['['] => T![']'],
        _ => T!['}'],
    }
}
