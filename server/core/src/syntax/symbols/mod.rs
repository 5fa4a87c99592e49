//! Finds a text's symbols. A parser says where each definition is, and the rest is the same for every language.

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

/// Longer names are cut, since every member's path repeats them.
const MAX_NAME: usize = 200;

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
        Self {
            path: vec![spelled(text.as_str(), &name)],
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

/// A name as a path has it.
pub fn spelled(text: &str, name: &Range<usize>) -> String {
    let name = &text[name.start..text.floor_char_boundary(name.end.min(name.start + MAX_NAME))];
    if name.contains(char::is_whitespace) { name.split_whitespace().collect::<Vec<_>>().join(" ") } else { name.into() }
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
