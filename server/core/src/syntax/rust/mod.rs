//! Rust through rust-analyzer's parser, which knows new syntax before tree-sitter's grammar does, and is far quicker.

mod format_strings;
mod symbols;
mod tree;

use std::ops::Range;

use ra_ap_parser::SyntaxKind::{BYTE_STRING, C_STRING, IDENT, LIFETIME_IDENT, STRING, TOKEN_TREE};
use ra_ap_parser::{Edition, LexedStr, Output, Step, StrStep, SyntaxKind, T, TopEntryPoint};

use super::parse::MAX_BYTES;
use super::{SyntaxError, Unparsed};
pub use symbols::symbols;
use tree::Tree;

/// Every word that later editions reserve is still a name in this one, but for these.
const EDITION: Edition = Edition::Edition2021;
const NAMES_IN_2015: [SyntaxKind; 4] = [T![async], T![await], T![dyn], T![try]];

/// The parser recurses without a check, so it gets a stack with this much room for each level that a text may have.
const STACK_PER_LEVEL: usize = 4 << 10;
const MAX_LEVELS: usize = 100_000;

/// The first reason for which `text` is not a Rust file.
pub fn first_error(text: &str) -> Result<Option<SyntaxError>, Unparsed> {
    let parsed = Parsed::of(text)?;
    let unlexed =
        parsed.tokens.errors().next().map(|(index, why)| SyntaxError::new(parsed.tokens.text_start(index), why));
    if unlexed.is_some() || parsed.is_clean() {
        return Ok(unlexed);
    }
    let mut first = None;
    parsed.replay(|step| {
        if let (StrStep::Error { msg, pos }, None) = (step, &first) {
            first = Some(explained(text, msg, pos));
        }
    })?;
    Ok(first)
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
pub fn identifiers(text: &str, name: &str) -> Option<Vec<Range<usize>>> {
    let (tree, mut found) = (Tree::of(text).ok()?, Vec::new());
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
    Some(found)
}

/// The multi-line strings.
pub fn verbatim(text: &str) -> Option<Vec<Range<usize>>> {
    let tokens = (text.len() <= MAX_BYTES).then(|| LexedStr::new(EDITION, text))?;
    let strings = (0..tokens.len()).filter(|&index| matches!(tokens.kind(index), STRING | BYTE_STRING | C_STRING));
    Some(strings.map(|index| tokens.text_range(index)).filter(|string| text[string.clone()].contains('\n')).collect())
}

struct Parsed<'a> {
    tokens: LexedStr<'a>,
    steps: Output,
}

impl<'a> Parsed<'a> {
    fn of(text: &'a str) -> Result<Self, Unparsed> {
        if text.len() > MAX_BYTES {
            return Err(Unparsed::TooLarge);
        }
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

/// The parser has assertions that a mangled text can reach.
fn without_panic<T>(work: impl FnOnce() -> T) -> Result<T, Unparsed> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).map_err(|_| Unparsed::TooBroken)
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
