//! Finds a text's symbols. A parser says where each definition is, and the rest is the same for every language.

mod names;
mod parts;
pub(super) mod pieces;
mod queried;
mod signature;
mod trivia;

use std::ops::Range;

use stet_grammars::Guard;
use tree_sitter::Tree;

use super::parse::{MAX_BYTES, parse};
use super::rules::Rules;
use super::{Source, Symbol, SymbolKind, Unparsed, misread, python, rust};
use crate::text::Text;
pub use parts::Marks;
pub use trivia::Role;
use trivia::Trivia;

/// Symbols nested deeper than this have no name.
const MAX_DEPTH: usize = 32;

pub fn find(source: &Source, rules: &Rules) -> Result<Vec<Symbol>, Unparsed> {
    let (language, text) = (rules.language, source.text());
    let in_tree = |tree: &Tree, parsed: &str| Ok(queried::symbols(tree, parsed, text, rules.symbols()));
    match language.guard {
        Guard::Rust => return rust::symbols(text),
        Guard::Python if let Some(symbols) = python::symbols(text)? => return Ok(symbols),
        // A macro can turn a class into a function with no error to show for it.
        Guard::Brackets if let Some(respelled) = misread::respelled(rules, text, |_| true) => {
            return in_tree(&parse(language, &respelled, None)?, &respelled);
        }
        Guard::Grammar if language.divisible && source.tree.get().is_none() && text.len() <= MAX_BYTES => {
            if let Some(symbols) = pieces::symbols(text, rules) {
                return Ok(symbols);
            }
        }
        _ => {}
    }
    let tree = source.parsed(language)?;
    let (parsed, tree) = source.sound_tree().unwrap_or((text.as_str(), tree));
    in_tree(tree, parsed)
}

/// A definition as a parser meets it, before the comments round it are known.
pub struct Found {
    path: Vec<String>,
    kind: SymbolKind,
    depth: usize,
    pub extends: bool,
    /// `None` for an element of a list, which is named by its index.
    name: Option<Range<usize>>,
    item: Range<usize>,
    marks: Marks,
}

/// The definitions and trivia of one text, as far as a parser has got.
pub struct Collector<'a> {
    text: &'a Text,
    found: Vec<Found>,
    trivia: Trivia,
}

impl Found {
    pub fn new(kind: SymbolKind, name: Range<usize>, item: Range<usize>, marks: Marks, text: &Text) -> Self {
        Self {
            path: vec![names::spelled(text.as_str(), &name)],
            kind,
            depth: 0,
            extends: false,
            name: Some(name),
            item,
            marks,
        }
    }
}

impl<'a> Collector<'a> {
    pub fn new(text: &'a Text) -> Self {
        Self { text, found: Vec::new(), trivia: Trivia::default() }
    }

    /// Puts `found` inside the symbol at index `parent`. Gives its own index, unless it is too deep to have a name.
    pub fn add(&mut self, parent: Option<usize>, mut found: Found) -> Option<usize> {
        let parent = parent.map(|index| &self.found[index]);
        let several_lines = self.text.lines_of(&found.item).count() > 1;
        found.kind = kind_in(found.kind, parent.map(|parent| parent.kind), found.path.last()?, several_lines);
        if let Some(parent) = parent {
            found.depth = parent.depth + usize::from(parent.kind != SymbolKind::Field);
            found.path = parent.path.iter().cloned().chain(found.path).take(2 * MAX_DEPTH).collect();
        }
        (found.depth < MAX_DEPTH).then(|| {
            self.found.push(found);
            self.found.len() - 1
        })
    }

    pub fn add_trivia(&mut self, role: Role, range: Range<usize>) {
        self.trivia.add(role, range, self.text);
    }

    pub fn finish(mut self) -> Vec<Symbol> {
        self.trivia.settle(self.text);
        self.found.into_iter().map(|found| parts::symbol(found, self.text, &self.trivia)).collect()
    }
}

/// What a definition is, given where it stands. One-line members become fields, which outlines leave out.
fn kind_in(declared: SymbolKind, parent: Option<SymbolKind>, name: &str, several_lines: bool) -> SymbolKind {
    use SymbolKind::{Class, Constant, Enum, Field, Function, Interface, Key, Method, Module, Struct, Variable};
    match (declared, parent) {
        (Function, Some(Class | Struct | Enum | Interface)) => Method,
        (Variable | Key, Some(parent)) if parent != Module && !several_lines => Field,
        (Variable, _) if name.contains(char::is_uppercase) && !name.contains(char::is_lowercase) => Constant,
        _ => declared,
    }
}
