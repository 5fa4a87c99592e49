//! The definitions in a Rust file.

use ra_ap_parser::SyntaxKind::*;
use ra_ap_parser::T;

use super::tree::{Node, Tree};
use crate::syntax::symbols::{Collector, Found, Marks, Role};
use crate::syntax::{Symbol, SymbolKind};
use crate::text::Text;

/// A node that the walk is inside.
#[derive(Clone, Copy, Default)]
struct Scope {
    end: usize,
    /// The nearest symbol round it, or itself.
    symbol: Option<usize>,
    /// Whether constants here are locals.
    local: bool,
}

pub fn symbols(tree: &Tree, text: &Text) -> Vec<Symbol> {
    let (mut collector, mut scopes) = (Collector::new(text), Vec::<Scope>::new());
    tree.comments.iter().for_each(|comment| collector.add_trivia(role(&text[comment.clone()]), comment.clone()));
    for node in tree.nodes() {
        let kind = match node.kind() {
            ATTR if node.child(T![!]).is_none() => {
                collector.add_trivia(Role::Attribute, node.range());
                continue;
            }
            BLOCK_EXPR => None,
            MODULE => Some(SymbolKind::Module),
            STRUCT | UNION => Some(SymbolKind::Struct),
            ENUM => Some(SymbolKind::Enum),
            TRAIT => Some(SymbolKind::Interface),
            IMPL => Some(SymbolKind::Class),
            FN | MACRO_RULES | MACRO_DEF => Some(SymbolKind::Function),
            TYPE_ALIAS => Some(SymbolKind::Type),
            CONST | STATIC => Some(SymbolKind::Constant),
            RECORD_FIELD | VARIANT => Some(SymbolKind::Field),
            _ => continue,
        };
        let (start, end) = (node.range().start, node.range().end);
        while scopes.pop_if(|scope| scope.end <= start).is_some() {}
        let scope = scopes.last().copied().unwrap_or_default();
        match kind {
            None => scopes.push(Scope { end, local: true, ..scope }),
            Some(SymbolKind::Constant) if scope.local => {}
            Some(kind) => {
                let symbol = definition(node, kind, text).and_then(|found| collector.add(scope.symbol, found));
                scopes.push(Scope { end, symbol: symbol.or(scope.symbol), local: false });
            }
        }
    }
    collector.finish()
}

fn role(comment: &str) -> Role {
    match comment.as_bytes() {
        [_, _, b'!', ..] => Role::Header,
        [_, b'/', b'/', b'/', ..] | [_, b'*', b'*', b'*' | b'/', ..] => Role::Comment,
        [_, b'/', b'/', ..] | [_, b'*', b'*', ..] => Role::Doc,
        _ => Role::Comment,
    }
}

fn definition(item: Node, kind: SymbolKind, text: &Text) -> Option<Found> {
    let (mut marks, mut name) = (Marks::default(), None);
    for child in item.children() {
        match (item.kind(), child.kind()) {
            (_, NAME) | (CONST, T![_]) => name = Some(child),
            (IMPL, GENERIC_PARAM_LIST) | (IMPL | FN, WHERE_CLAUSE) => marks.omitted.push(child.range()),
            (TYPE_ALIAS | CONST | STATIC, T![=]) | (RECORD_FIELD, T![:]) => marks.open = Some(child.range().end),
            (FN, BLOCK_EXPR) => mark_body(&mut marks, child.child(STMT_LIST)?),
            (_, ITEM_LIST | ASSOC_ITEM_LIST | RECORD_FIELD_LIST | TUPLE_FIELD_LIST | VARIANT_LIST | TOKEN_TREE) => {
                mark_body(&mut marks, child);
            }
            // The last of these is the type, whether or not a trait comes before it.
            (IMPL, _) if is_type(child) => name = Some(type_name(child)),
            _ => {}
        }
    }
    let mut found = Found::new(kind, name.filter(|name| !name.range().is_empty())?.range(), item.range(), marks, text);
    found.extends = item.kind() == IMPL;
    Some(found)
}

fn mark_body(marks: &mut Marks, list: Node) {
    let closer = list.children().last().filter(|last| matches!(last.kind(), T!['}'] | T![')'] | T![']']));
    marks.open = list.children().next().map(|opener| opener.range().end);
    marks.close = closer.map(|closer| closer.range().start);
}

fn is_type(node: Node) -> bool {
    matches!(
        node.kind(),
        PATH_TYPE
            | REF_TYPE
            | PTR_TYPE
            | DYN_TRAIT_TYPE
            | TUPLE_TYPE
            | PAREN_TYPE
            | ARRAY_TYPE
            | SLICE_TYPE
            | FN_PTR_TYPE
            | FOR_TYPE
            | MACRO_TYPE
            | NEVER_TYPE
    )
}

/// `Type` in `&'a module::Type<T>` and in `dyn Type + Send`.
fn type_name<'a>(of: Node<'a>) -> Node<'a> {
    let inner = |node: &Node<'a>| match node.kind() {
        REF_TYPE | PTR_TYPE | PATH_TYPE | PATH | DYN_TRAIT_TYPE | TYPE_BOUND => node.children().last(),
        TYPE_BOUND_LIST => node.children().next(),
        PATH_SEGMENT => node.child(NAME_REF),
        _ => None,
    };
    std::iter::successors(Some(of), inner).last().unwrap_or(of)
}
