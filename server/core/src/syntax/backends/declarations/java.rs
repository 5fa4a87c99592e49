//! Java's types and their members, those of local and anonymous classes too.

use std::ops::Range;

use super::tokens::{Tokens, WORD};
use super::{Scanner, Scope};
use crate::syntax::SymbolKind;

pub fn scan(scanner: &mut Scanner) -> Option<()> {
    let tokens = scanner.tokens;
    for at in (0..tokens.len()).filter(|&at| is_annotation(tokens, at)) {
        scanner.add_attribute(at..past_annotation(tokens, at));
    }
    let mut at = 0;
    while at < tokens.len() {
        let keyword = past_modifiers(tokens, at);
        at = match tokens.spelling(keyword) {
            ";" => keyword + 1,
            "package" | "import" => {
                tokens.find(keyword..tokens.len(), b";{").filter(|&end| tokens.kind(end) == b';')?
            }
            _ => type_declaration(scanner, at, keyword, Scope::default())?,
        };
    }
    Some(())
}

fn is_annotation(tokens: &Tokens, at: usize) -> bool {
    tokens.kind(at) == b'@' && tokens.is_word(at + 1) && tokens.spelling(at + 1) != "interface"
}

fn past_annotation(tokens: &Tokens, at: usize) -> usize {
    let end = past_dotted_name(tokens, at + 1);
    if tokens.kind(end) == b'(' { tokens.past(end) } else { end }
}

fn past_dotted_name(tokens: &Tokens, mut at: usize) -> usize {
    while tokens.kind(at + 1) == b'.' && tokens.is_word(at + 2) {
        at += 2;
    }
    at + 1
}

fn past_modifiers(tokens: &Tokens, mut at: usize) -> usize {
    loop {
        at = match tokens.spelling(at) {
            "public" | "protected" | "private" | "static" | "final" | "abstract" | "default" | "native" => at + 1,
            "synchronized" | "transient" | "volatile" | "strictfp" | "sealed" => at + 1,
            "non" if tokens.kind(at + 1) == b'-' => at + 3,
            _ if is_annotation(tokens, at) => past_annotation(tokens, at),
            _ => return at,
        };
    }
}

/// The end of the `<A, B[]>` at `at`, unless that is a comparison.
fn past_type_arguments(tokens: &Tokens, mut at: usize) -> Option<usize> {
    // A longer one is taken for comparisons, so that a chain of those takes linear time.
    let (mut depth, limit) = (0, at + 500);
    while at < limit {
        match tokens.kind(at) {
            b'<' => depth += 1,
            b'>' if depth == 1 => return Some(at + 1),
            b'>' => depth -= 1,
            b'@' => at = past_annotation(tokens, at) - 1,
            WORD | b'.' | b',' | b'?' | b'&' | b'[' | b']' => {}
            _ => break,
        }
        at += 1;
    }
    None
}

/// The end of a type such as `a.B<C>.D[]`.
fn past_type(tokens: &Tokens, start: usize) -> Option<usize> {
    let mut at = Some(past_modifiers(tokens, start)).filter(|&at| tokens.is_word(at))? + 1;
    loop {
        at = match tokens.kind(at) {
            b'<' => past_type_arguments(tokens, at)?,
            b'.' => past_modifiers(tokens, at + 1) + 1,
            b'[' => tokens.past(at),
            b'@' => past_annotation(tokens, at),
            _ => return Some(at),
        };
    }
}

fn type_kind(tokens: &Tokens, keyword: usize) -> Option<SymbolKind> {
    let kind = match tokens.spelling(keyword) {
        "class" => SymbolKind::Class,
        "record" if matches!(tokens.kind(keyword + 2), b'(' | b'<') => SymbolKind::Class,
        "interface" => SymbolKind::Interface,
        "enum" => SymbolKind::Enum,
        _ => return None,
    };
    (tokens.is_word(keyword + 1) && tokens.kind(keyword.wrapping_sub(1)) != b'.').then_some(kind)
}

/// Gives the token after it.
fn type_declaration(scanner: &mut Scanner, start: usize, keyword: usize, scope: Scope) -> Option<usize> {
    let tokens = scanner.tokens;
    let keyword = keyword + usize::from(tokens.kind(keyword) == b'@');
    let kind = type_kind(tokens, keyword)?;
    let body = tokens.find(keyword..tokens.len(), b"{};=)").filter(|&at| tokens.kind(at) == b'{')?;
    let scope = scanner.define(scope, kind, keyword + 1, start..tokens.past(body), scanner.body(Some(body)))?;
    let mut inside = tokens.inside(body);
    if kind == SymbolKind::Enum {
        let end = tokens.find(inside.clone(), b";").unwrap_or(inside.end);
        let mut constants = tokens.split(std::mem::replace(&mut inside.start, end)..end, b',');
        constants.try_for_each(|item| constant(scanner, item, scope))?;
    }
    members(scanner, inside, scope).map(|()| tokens.past(body))
}

fn constant(scanner: &mut Scanner, item: Range<usize>, scope: Scope) -> Option<()> {
    let (tokens, name) = (scanner.tokens, past_modifiers(scanner.tokens, item.start));
    let arguments = name + 1..if tokens.kind(name + 1) == b'(' { tokens.past(name + 1) } else { name + 1 };
    let body = Some(arguments.end).filter(|&at| tokens.kind(at) == b'{');
    (body.map_or(arguments.end, |at| tokens.past(at)) == item.end).then_some(())?;
    let scope = scanner.define(scope, SymbolKind::Field, name, item, scanner.body(body))?;
    code(scanner, arguments, scope)?;
    body.map_or(Some(()), |at| members(scanner, tokens.inside(at), scope))
}

fn members(scanner: &mut Scanner, mut rest: Range<usize>, scope: Scope) -> Option<()> {
    let tokens = scanner.tokens;
    while !rest.is_empty() {
        let first = past_modifiers(tokens, rest.start);
        rest.start = match tokens.kind(first) {
            b';' => first + 1,
            b'{' => code(scanner, tokens.inside(first), scope.local()).map(|()| tokens.past(first))?,
            kind if kind == b'@' || type_kind(tokens, first).is_some() => {
                type_declaration(scanner, rest.start, first, scope)?
            }
            kind => {
                let after_type =
                    past_type(tokens, if kind == b'<' { past_type_arguments(tokens, first)? } else { first })?;
                // A constructor has only its name.
                let name = after_type - usize::from(!tokens.is_word(after_type));
                match tokens.kind(name + 1) {
                    b'(' | b'{' => method(scanner, rest.clone(), name, scope)?,
                    _ if name == after_type => field(scanner, rest.clone(), name, scope)?,
                    _ => return None,
                }
            }
        };
    }
    (rest.start == rest.end).then_some(())
}

/// Reads the one that `rest` starts with, and gives the token after it.
fn method(scanner: &mut Scanner, rest: Range<usize>, name: usize, scope: Scope) -> Option<usize> {
    let tokens = scanner.tokens;
    let tail = if tokens.kind(name + 1) == b'(' { tokens.past(name + 1) } else { name + 1 };
    let last = match tokens.spelling(tail) {
        "{" | ";" => tail,
        "throws" => tokens.find(tail..rest.end, b"{;(").filter(|&at| tokens.kind(at) != b'(')?,
        "default" => tokens.find(tail..rest.end, b";")?,
        _ => return None,
    };
    let (body, end) = (Some(last).filter(|&at| tokens.kind(at) == b'{'), tokens.past(last));
    let scope = scanner.define(scope, SymbolKind::Method, name, rest.start..end, scanner.body(body))?;
    code(scanner, last..end, scope).map(|()| end)
}

/// The same for a field. Each name of `int a, b;` spans only its own part.
fn field(scanner: &mut Scanner, rest: Range<usize>, mut name: usize, scope: Scope) -> Option<usize> {
    let (tokens, first) = (scanner.tokens, name);
    loop {
        let after_name = tokens.outer(name + 1..rest.end).find(|&at| tokens.kind(at) != b'[')?;
        let equals = Some(after_name).filter(|&at| tokens.kind(at) == b'=');
        let end = equals.map_or(Some(after_name), |at| value_end(tokens, at..rest.end))?;
        let item = match tokens.kind(end) {
            b';' if name == first => rest.start..end + 1,
            b';' | b',' => name..end,
            _ => return None,
        };
        let inner = scanner.define(scope, SymbolKind::Variable, name, item, scanner.value(equals))?;
        code(scanner, after_name..end, inner)?;
        if tokens.kind(end) == b';' {
            return Some(end + 1);
        }
        name = end + 1;
    }
}

/// The `,` or `;` after a value. `None` if another member seems to start first, for want of one.
fn value_end(tokens: &Tokens, mut rest: Range<usize>) -> Option<usize> {
    while !rest.is_empty() {
        let at = rest.start;
        let is_operator = |at: usize| matches!(tokens.spelling(at), "new" | "instanceof");
        rest.start = match tokens.kind(at) {
            b',' | b';' => return Some(at),
            b'<' => past_type_arguments(tokens, at).unwrap_or(at + 1),
            WORD if tokens.is_word(at + 1) && !is_operator(at) && !is_operator(at + 1) => return None,
            _ => tokens.past(at),
        };
    }
    None
}

/// Finds the classes in a value or a body.
fn code(scanner: &mut Scanner, mut rest: Range<usize>, mut scope: Scope) -> Option<()> {
    let (tokens, mut statement) = (scanner.tokens, rest.start);
    // Where the anonymous classes start whose arguments are being read. The innermost is last.
    let mut bodies = Vec::new();
    while let Some(at) = rest.next() {
        match tokens.kind(at) {
            b'{' if bodies.pop_if(|body| *body == at).is_some() => {
                members(scanner, tokens.inside(at), scope)?;
                rest.start = tokens.past(at);
            }
            b'{' | b'}' | b';' | b':' => statement = at + 1,
            b'@' => rest.start = past_annotation(tokens, at),
            b'>' if tokens.kind(at - 1) == b'-' => scope = scope.local(),
            WORD if tokens.spelling(at) == "new" => {
                let arguments = past_type(tokens, at + 1).filter(|&at| tokens.kind(at) == b'(');
                bodies.extend(arguments.map(|at| tokens.past(at)).filter(|&at| tokens.kind(at) == b'{'));
            }
            WORD if tokens.is_word(at + 1) && type_kind(tokens, at).is_some() => {
                (past_modifiers(tokens, statement) == at).then_some(())?;
                rest.start = type_declaration(scanner, statement, at, scope)?;
                statement = rest.start;
            }
            _ => {}
        }
    }
    Some(())
}
