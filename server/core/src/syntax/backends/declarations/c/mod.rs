//! C's macros, functions, types and variables.

mod head;

use std::ops::Range;

use self::head::{Head, is_tag, past_lone_macro};
use super::tokens::{DIRECTIVE, LITERAL, Tokens, WORD};
use super::{Scanner, Scope};
use crate::syntax::SymbolKind;
use crate::syntax::symbols::{Found, Marks, names};
use crate::words::is_word;

pub fn scan(scanner: &mut Scanner) -> Option<()> {
    let tokens = scanner.tokens;
    for at in (0..tokens.len()).filter(|&at| tokens.kind(at + 1) == b'(' && tokens.spelling(at) == "__attribute__") {
        scanner.add_attribute(at..tokens.past(at + 1));
    }
    declarations(scanner, 0..tokens.len(), Scope::default(), SymbolKind::Variable)
}

/// `data` is the kind of those that are neither functions nor types.
fn declarations(scanner: &mut Scanner, mut rest: Range<usize>, scope: Scope, data: SymbolKind) -> Option<()> {
    let tokens = scanner.tokens;
    while !rest.is_empty() {
        let at = rest.start;
        rest.start = match tokens.kind(at) {
            b';' => at + 1,
            DIRECTIVE => directive(scanner, at, scope).map(|()| at + 1)?,
            WORD if tokens.spelling(at) == "extern"
                && tokens.kind(at + 1) == LITERAL
                && tokens.kind(at + 2) == b'{' =>
            {
                declarations(scanner, tokens.inside(at + 2), scope, data).map(|()| tokens.past(at + 2))?
            }
            WORD => past_lone_macro(tokens, at).or_else(|| declaration(scanner, rest.clone(), scope, data))?,
            _ => return None,
        };
    }
    Some(())
}

fn directive(scanner: &mut Scanner, at: usize, scope: Scope) -> Option<()> {
    let (text, item) = (scanner.tokens.text, scanner.tokens.bytes(at..at + 1));
    let Some(rest) = text[item.start + 1..item.end].trim_ascii_start().strip_prefix("define") else { return Some(()) };
    let (rest, offset) = (rest.trim_ascii_start(), |rest: &str| item.end - rest.len());
    let value = rest.trim_start_matches(is_word);
    let name = Some(offset(rest)..offset(value)).filter(|name| !name.is_empty())?;
    let (kind, open) = match value.trim_ascii() {
        _ if value.starts_with('(') => (SymbolKind::Function, name.end + value.find(')')? + 1),
        value if value.is_empty() || value.starts_with("//") => return Some(()),
        value if value.starts_with("/*") && value.find("*/") == Some(value.len() - 2) => return Some(()),
        _ => (SymbolKind::Constant, name.end),
    };
    let marks = Marks { open: Some(open), ..Marks::default() };
    let name = (vec![names::spelled(text, &name)], name);
    scanner.add(scope, Found::named(kind, name, item, marks)).map(drop)
}

/// Reads the one that `rest` starts with, and gives the token after it.
fn declaration(scanner: &mut Scanner, rest: Range<usize>, scope: Scope, data: SymbolKind) -> Option<usize> {
    let (tokens, start) = (scanner.tokens, rest.start);
    let Head { tag, name, is_function, end: after } = head::of(tokens, rest.clone())?;
    let last = match tokens.kind(after) {
        b'{' if data == SymbolKind::Variable && tokens.kind(after - 1) == b')' && tag.is_none() => after,
        b';' | b',' | b'=' | b':' => tokens.find(after..rest.end, b";#").filter(|&at| tokens.kind(at) == b';')?,
        _ => return None,
    };
    let (item, is_typedef) =
        (start..tokens.past(last), tokens.outer(start..after).any(|at| tokens.spelling(at) == "typedef"));
    let list = Some(after + 1).filter(|&at| tokens.kind(after) == b'=' && tokens.kind(at) == b'{');
    // `int a, b;` has no part that is only `a`.
    let name = name.filter(|_| is_typedef || tokens.find(after..last, b",").is_none());
    (list.is_none_or(|at| matches!(tokens.kind(tokens.past(at)), b';' | b','))).then_some(())?;
    let (kind, marks) = match tag {
        Some((keyword, body)) if is_typedef => (tag_kind(tokens, keyword), scanner.body(Some(body))),
        _ if is_typedef => (SymbolKind::Type, Marks::default()),
        _ if data == SymbolKind::Field => (data, Marks::default()),
        _ if last == after && tokens.kind(last) == b'{' => (SymbolKind::Function, scanner.body(Some(last))),
        _ if is_function && tokens.kind(after) == b'=' => return None,
        _ if is_function => (SymbolKind::Function, Marks::default()),
        _ if list.is_some() => (data, scanner.body(list)),
        _ => (data, scanner.value(Some(after).filter(|&at| tokens.kind(at) == b'='))),
    };
    // A prototype leaves its name to the definition.
    let extends = kind == SymbolKind::Function && marks.open.is_none();
    let inner = match name {
        Some(name) => scanner.add(scope, Found { extends, ..scanner.found(kind, &[name], item.clone(), marks)? })?,
        None => scope,
    };
    if let Some((keyword, body)) = tag {
        let alias = name.filter(|_| is_typedef).map(|name| (name, scope, item.clone()));
        definition(scanner, keyword, body, inner, alias)?;
    }
    code(scanner, after..item.end, inner.local()).map(|()| item.end)
}

fn tag_kind(tokens: &Tokens, keyword: usize) -> SymbolKind {
    if tokens.spelling(keyword) == "enum" { SymbolKind::Enum } else { SymbolKind::Struct }
}

/// A `struct`, `union` or `enum` with its members. `alias` is the name, the scope and the tokens of its `typedef`.
fn definition(
    scanner: &mut Scanner,
    keyword: usize,
    body: usize,
    mut scope: Scope,
    alias: Option<(usize, Scope, Range<usize>)>,
) -> Option<()> {
    let (tokens, name, marks) = (scanner.tokens, keyword + 1, scanner.body(Some(body)));
    match alias {
        _ if name == body => {}
        // `typedef struct a {…} b` is one definition with two names.
        Some((alias, ..)) if tokens.spelling(alias) == tokens.spelling(name) => {}
        Some((_, outer, item)) => {
            _ = scanner.collector.add(outer.symbol, scanner.found(SymbolKind::Field, &[name], item, marks)?)
        }
        None => scope = scanner.define(scope, tag_kind(tokens, keyword), name, keyword..tokens.past(body), marks)?,
    }
    let mut rest = tokens.inside(body);
    if tag_kind(tokens, keyword) == SymbolKind::Struct {
        return declarations(scanner, rest, scope, SymbolKind::Field);
    }
    while !rest.is_empty() {
        let (at, end) = (rest.start, tokens.find(rest.clone(), b",#").unwrap_or(rest.end));
        let equals = Some(at + 1).filter(|&at| tokens.kind(at) == b'=');
        match tokens.kind(at) {
            b',' => {}
            DIRECTIVE => directive(scanner, at, scope)?,
            _ if equals.map_or(end > at + 1, |at| end == at + 1) => return None,
            _ => _ = scanner.define(scope, SymbolKind::Field, at, at..end, scanner.value(equals))?,
        }
        rest.start = end.max(at + 1);
    }
    Some(())
}

/// Finds the macros and the types in a value or a body.
fn code(scanner: &mut Scanner, mut rest: Range<usize>, scope: Scope) -> Option<()> {
    let tokens = scanner.tokens;
    while let Some(at) = rest.next() {
        match tokens.kind(at) {
            DIRECTIVE => directive(scanner, at, scope)?,
            WORD if tokens.spelling(at) == "typedef" => {
                matches!(tokens.kind(at - 1), b';' | b'{' | DIRECTIVE).then_some(())?;
                rest.start = declaration(scanner, at..rest.end, scope, SymbolKind::Variable)?;
            }
            WORD if tokens.kind(at + 2) == b'{' && tokens.is_word(at + 1) && is_tag(tokens.spelling(at)) => {
                definition(scanner, at, at + 2, scope, None)?;
                rest.start = tokens.past(at + 2);
            }
            _ => {}
        }
    }
    Some(())
}
