//! Which code needs brackets in its new place. It does if it has an operator, and is no longer one node there.
//!
//! ```text
//! half($X) => $X / 2     half(a + b)     (a + b) / 2
//! neg($X) => -$X         neg(-a)         -(-a)
//! Array<$T> => $T[]      Array<A | B>    (A | B)[]
//! ```

use std::ops::Range;

use stet_grammars::{Optional, Spacing};
use tree_sitter::Node;

use crate::syntax::Source;
use crate::words::is_word;

/// The kinds of node that have an operator at their top have one of these words.
const OPERATIONS: &str = "arrow as assignment await binary cast closure conditional instanceof lambda operator \
    pointer range reference satisfies ternary unary yield";

/// Other expressions and types, for which each grammar has its own names, end in one of these.
const VALUES: [&str; 4] = ["expression", "operation", "type", "query"];

/// These may span lines only because brackets are round them.
const WRAPPED_IN_PYTHON: [&str; 4] = ["attribute", "call", "concatenated_string", "subscript"];

/// Whether it is JavaScript or the like.
pub fn is_script(source: &Source) -> bool {
    source.language().is_some_and(|language| language.optional.contains(&Optional::Semicolons))
}

pub fn is_operation(node: Node) -> bool {
    node.kind().split('_').any(|word| OPERATIONS.split(' ').any(|known| known == word))
}

fn is_value(node: Node) -> bool {
    node.kind().rsplit('_').next().is_some_and(|word| VALUES.contains(&word))
}

/// Whether `code` has a space or an operator outside all brackets. `depth` counts those that are open.
pub fn shows_operator(code: &str, depth: &mut isize) -> bool {
    code.chars().fold(false, |found, each| {
        *depth += isize::from("([{".contains(each)) - isize::from(")]}".contains(each));
        found || (*depth == 0 && " +-*/%<>=!&|^~?@".contains(each))
    })
}

/// Whether new neighbours could split a captured node. Some grammars wrap it in an `argument` of the same extent.
pub fn may_split(captured: Node, text: &str) -> bool {
    let mut node = captured;
    while let Some(inner) = node.child(0).filter(|_| node.child_count() == 1) {
        node = inner;
    }
    let code = &text[node.byte_range()];
    is_operation(node)
        || is_value(node) && shows_operator(code, &mut 0)
        || node.kind() == "object"
        || WRAPPED_IN_PYTHON.contains(&node.kind()) && code.contains('\n')
}

/// Whether the operand at `range` has been split, or has joined the sign before it.
pub fn is_split(after: &Source, range: &Range<usize>) -> bool {
    let text = after.text().as_str();
    let holder = after.tree().and_then(|tree| tree.root_node().descendant_for_byte_range(range.start, range.end));
    let Some(holder) = holder else { return false };
    if matches!(text.get(range.start.wrapping_sub(1)..range.start + 1), Some("--" | "++" | "/*")) {
        return true;
    }
    // `x => { id: x }` has a block, and no object.
    if is_script(after) && text[range.clone()].starts_with('{') && text[..range.start].trim_end().ends_with("=>") {
        return std::iter::successors(Some(holder), Node::parent)
            .take_while(|node| node.start_byte() == range.start)
            .all(|node| !node.kind().contains("type"));
    }
    if holder.byte_range() != *range || holder.is_error() {
        // In a list, `a, b` is meant to be two items.
        let is_list = || holder.children(&mut holder.walk()).any(|child| child.kind() == ",");
        let breaks =
            after.language().is_some_and(|it| it.spacing == Spacing::Indented) && text[range.clone()].contains('\n');
        return is_operation(holder) || ((is_value(holder) || breaks) && !is_list());
    }
    // Some grammars wrongly read `-a.b` as `(-a).b`.
    let has_member = text[range.end..].strip_prefix('.').is_some_and(|rest| rest.starts_with(is_word));
    let ends_in_operand = || holder.children(&mut holder.walk()).last().is_some_and(|last| last.is_named());
    has_member && ["unary", "binary", "cast"].iter().any(|word| holder.kind().contains(word)) && ends_in_operand()
}
