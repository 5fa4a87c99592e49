//! Finds a text's symbols. A parser says where each definition is, and the rest is the same for every language.

pub mod names;
mod parts;
mod signature;
mod trivia;

use std::ops::Range;

use super::{Symbol, SymbolKind};
use crate::text::Text;
pub use parts::Marks;
use trivia::Trivia;
pub use trivia::{Role, has_blank_line};

/// Symbols nested deeper than this have no name.
pub const MAX_DEPTH: usize = 32;

/// A definition as a parser meets it, before the comments round it are known.
pub struct Found {
    pub path: Vec<String>,
    pub kind: SymbolKind,
    pub depth: usize,
    pub extends: bool,
    /// `None` for an element of a list, which is named by its index.
    pub name: Option<Range<usize>>,
    pub item: Range<usize>,
    pub marks: Marks,
}

/// The definitions and trivia of one text, as far as a parser has got.
pub struct Collector<'a> {
    text: &'a Text,
    pub found: Vec<Found>,
    trivia: Trivia,
}

impl Found {
    pub fn new(kind: SymbolKind, name: Range<usize>, item: Range<usize>, marks: Marks, text: &Text) -> Self {
        Self::named(kind, (vec![names::spelled(text.as_str(), &name)], name), item, marks)
    }

    pub fn named(kind: SymbolKind, (path, name): names::Name, item: Range<usize>, marks: Marks) -> Self {
        Self { path, kind, depth: 0, extends: false, name: Some(name), item, marks }
    }

    /// An element of a list.
    pub fn element(index: usize, item: Range<usize>, marks: Marks) -> Self {
        Self { name: None, ..Self::named(SymbolKind::Key, (vec![index.to_string()], 0..0), item, marks) }
    }
}

impl<'a> Collector<'a> {
    pub fn new(text: &'a Text) -> Self {
        Self { text, found: Vec::new(), trivia: Trivia::default() }
    }

    /// Puts `found` inside the symbol at index `parent`. Gives its own index, unless it is too deep to have a name.
    pub fn add(&mut self, parent: Option<usize>, mut found: Found) -> Option<usize> {
        let parent = parent.map(|index| &self.found[index]);
        if found.kind == SymbolKind::Key && parent.is_some_and(|up| up.name.is_none() || up.kind == SymbolKind::Field) {
            found.kind = SymbolKind::Field;
        }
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
