//! The symbols of C, Go and Java from their tokens, far sooner than from tree-sitter's parse.
//!
//! A scan reads declarations, and not what is in their bodies. It gives up on any that it does not know, and on brackets
//! that don't pair. The tree then decides.

mod c;
mod go;
mod java;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::Range;

use stet_grammars::Language;

use self::tokens::Tokens;
use crate::syntax::literals::{self, Literal};
use crate::syntax::symbols::{Collector, Found, Marks, Role, names};
use crate::syntax::{Source, Symbol, SymbolKind};

pub fn symbols(language: &Language, source: &Source) -> Option<Vec<Symbol>> {
    let scan = match language.name {
        "c" => c::scan,
        "go" => go::scan,
        "java" => java::scan,
        _ => return None,
    };
    let (text, literals) = (source.text(), source.literals());
    let tokens = Tokens::of(text.as_str(), literals, language)?;
    let mut scanner = Scanner { tokens: &tokens, collector: Collector::new(text) };
    for Literal { range, .. } in literals.iter().filter(|each| each.kind == literals::Kind::Comment) {
        let is_directive = language.name == "go" && text[range.clone()].starts_with("//go:");
        scanner.collector.add_trivia(if is_directive { Role::Attribute } else { Role::Comment }, range.clone());
    }
    scan(&mut scanner)?;
    Some(scanner.collector.finish())
}

/// Ranges and indexes are of tokens.
struct Scanner<'a> {
    tokens: &'a Tokens<'a>,
    collector: Collector<'a>,
}

#[derive(Clone, Copy, Default)]
struct Scope {
    /// The nearest symbol round it.
    symbol: Option<usize>,
    /// Whether variables here are locals.
    is_local: bool,
}

impl Scope {
    fn local(self) -> Self {
        Self { is_local: true, ..self }
    }
}

impl Scanner<'_> {
    fn found(&self, kind: SymbolKind, path: &[usize], item: Range<usize>, marks: Marks) -> Option<Found> {
        let parts = path.iter().map(|&at| self.tokens.is_word(at).then(|| self.tokens.bytes(at..at + 1)));
        let name = names::path(self.tokens.text, parts.collect::<Option<_>>()?)?;
        Some(Found::named(kind, name, self.tokens.bytes(item), marks))
    }

    /// Gives the scope inside it. A local variable is no symbol, and neither is a field of no symbol.
    fn add(&mut self, scope: Scope, found: Found) -> Option<Scope> {
        use SymbolKind::{Constant, Field, Function, Method, Variable};
        let is_data = matches!(found.kind, Constant | Variable | Field) || found.extends;
        if is_data && scope.is_local || found.kind == Field && scope.symbol.is_none() {
            return Some(scope);
        }
        let is_local = matches!(found.kind, Function | Method);
        Some(Scope { symbol: Some(self.collector.add(scope.symbol, found)?), is_local })
    }

    fn define(
        &mut self,
        scope: Scope,
        kind: SymbolKind,
        name: usize,
        item: Range<usize>,
        marks: Marks,
    ) -> Option<Scope> {
        self.add(scope, self.found(kind, &[name], item, marks)?)
    }

    fn add_attribute(&mut self, tokens: Range<usize>) {
        self.collector.add_trivia(Role::Attribute, self.tokens.bytes(tokens));
    }

    /// For a body between the bracket at `opener` and its mate.
    fn body(&self, opener: Option<usize>) -> Marks {
        let inside = |at: usize| self.tokens.end(at)..self.tokens.end(self.tokens.past(at) - 1) - 1;
        opener.map(inside).map(Marks::round).unwrap_or_default()
    }

    /// For a value that follows the `=` at `equals`.
    fn value(&self, equals: Option<usize>) -> Marks {
        Marks { open: equals.map(|at| self.tokens.end(at)), ..Marks::default() }
    }
}
