//! Go's functions, types, constants and variables, and the types that functions declare.

use std::ops::Range;

use super::tokens::{LITERAL, WORD};
use super::{Scanner, Scope};
use crate::syntax::SymbolKind;
use crate::syntax::symbols::Marks;

pub fn scan(scanner: &mut Scanner) -> Option<()> {
    let tokens = scanner.tokens;
    tokens.split(0..tokens.len(), b';').try_for_each(|item| match tokens.spelling(item.start) {
        "package" | "import" => tokens.outer(item).nth(3).is_none().then_some(()),
        "func" => function(scanner, item),
        "type" | "const" | "var" => declaration(scanner, item, Scope::default()),
        _ => None,
    })
}

fn function(scanner: &mut Scanner, item: Range<usize>) -> Option<()> {
    let (tokens, second) = (scanner.tokens, item.start + 1);
    let (kind, path) = match tokens.kind(second) {
        // The `S` of `(s *S[T])`.
        b'(' => {
            let receiver = tokens.outer(tokens.inside(second)).filter(|&at| tokens.kind(at) != b'[').last()?;
            (SymbolKind::Method, vec![receiver, tokens.past(second)])
        }
        _ => (SymbolKind::Function, vec![second]),
    };
    let is_body = |&at: &usize| tokens.kind(at) == b'{' && !matches!(tokens.spelling(at - 1), "struct" | "interface");
    let body = tokens.outer(item.clone()).find(is_body);
    let has_parameters = matches!(tokens.kind(path[path.len() - 1] + 1), b'(' | b'[');
    (has_parameters && body.is_none_or(|at| tokens.past(at) == item.end)).then_some(())?;
    let scope = scanner.add(Scope::default(), scanner.found(kind, &path, item.clone(), scanner.body(body))?)?;
    code(scanner, second..item.end, scope)
}

/// A name in a group spans only its own part.
fn declaration(scanner: &mut Scanner, item: Range<usize>, scope: Scope) -> Option<()> {
    let (tokens, keyword) = (scanner.tokens, scanner.tokens.spelling(item.start));
    if tokens.kind(item.start + 1) != b'(' {
        return specification(scanner, keyword, item.start + 1, item, scope);
    }
    (tokens.past(item.start + 1) == item.end).then_some(())?;
    let mut parts = tokens.split(tokens.inside(item.start + 1), b';');
    parts.try_for_each(|part| specification(scanner, keyword, part.start, part, scope))
}

fn specification(scanner: &mut Scanner, keyword: &str, name: usize, item: Range<usize>, scope: Scope) -> Option<()> {
    let (tokens, rest) = (scanner.tokens, name + 1..item.end);
    let equals = tokens.find(rest.clone(), b"=");
    // A line that ends in an operator runs on into the next declaration.
    let starts_anew = |at: usize| matches!(tokens.spelling(at), "type" | "const" | "var");
    (name < item.end && !tokens.outer(rest.clone()).any(starts_anew)).then_some(())?;
    let has_parameters = tokens.kind(name + 1) == b'[' && tokens.is_word(name + 2) && is_constraint(scanner, name + 3);
    let shape = if has_parameters { tokens.past(name + 1) } else { name + 1 };
    let (kind, marks) = match (keyword, tokens.spelling(shape)) {
        _ if tokens.kind(name + 1) == b',' => return code(scanner, rest, scope),
        ("const", _) => (SymbolKind::Constant, scanner.value(equals)),
        ("var", _) => (SymbolKind::Variable, scanner.value(equals)),
        (_, "struct" | "interface") if tokens.kind(shape + 1) != b'{' => return None,
        (_, "struct") => (SymbolKind::Struct, scanner.body(Some(shape + 1))),
        (_, "interface") => (SymbolKind::Interface, scanner.body(Some(shape + 1))),
        _ => (SymbolKind::Type, scanner.value(equals)),
    };
    let scope = scanner.define(scope, kind, name, item, marks)?;
    code(scanner, rest, scope)
}

/// Whether the token after the `T` of `type A[T` makes that a parameter, and not the length of an array.
fn is_constraint(scanner: &Scanner, at: usize) -> bool {
    matches!(scanner.tokens.kind(at), WORD | b',' | b'~' | b'[')
}

/// Finds the types in a value or a body, and their members.
fn code(scanner: &mut Scanner, mut rest: Range<usize>, scope: Scope) -> Option<()> {
    let tokens = scanner.tokens;
    while let Some(at) = rest.next() {
        if tokens.kind(at) == b'{' {
            let inside = tokens.inside(at);
            match tokens.spelling(at - 1) {
                "struct" => tokens.split(inside, b';').try_for_each(|item| field(scanner, item, scope))?,
                "interface" => tokens.split(inside, b';').try_for_each(|item| method(scanner, item, scope))?,
                _ => code(scanner, inside, scope.local())?,
            }
            rest.start = tokens.past(at);
        } else if tokens.is_word(at) && tokens.spelling(at) == "type" && tokens.kind(at - 1) != b'(' {
            rest.start = tokens.find(rest.clone(), b";").unwrap_or(rest.end);
            declaration(scanner, at..rest.start, scope)?;
        }
    }
    Some(())
}

/// `a T` has a name of its own. `a, b T` has none, and neither have the embedded `T`, `pkg.T` and `T[U]`.
fn field(scanner: &mut Scanner, item: Range<usize>, scope: Scope) -> Option<()> {
    let (tokens, second) = (scanner.tokens, item.start + 1);
    let next = if tokens.kind(second) == b'[' { tokens.past(second) } else { second };
    let is_named = tokens.is_word(item.start) && next < item.end && !matches!(tokens.kind(next), b',' | b'.' | LITERAL);
    let scope = if is_named {
        scanner.define(scope, SymbolKind::Field, item.start, item.clone(), Marks::default())?
    } else {
        scope
    };
    code(scanner, item, scope)
}

/// In a function, that of a one-line `interface{ Timeout() bool }` is no symbol.
fn method(scanner: &mut Scanner, item: Range<usize>, scope: Scope) -> Option<()> {
    let tokens = scanner.tokens;
    let is_method = tokens.kind(item.start + 1) == b'('
        && tokens.spelling(item.start) != "func"
        && (!scope.is_local || tokens.gap(item.start).contains('\n'));
    let scope = if is_method {
        scanner.define(scope, SymbolKind::Method, item.start, item.clone(), Marks::default())?
    } else {
        scope
    };
    code(scanner, item, scope)
}
