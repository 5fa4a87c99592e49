//! The tokens that formatters add and take away without changing what the code means.
//!
//! Whatever is not listed here counts as a real change, which is the safe side to err on.

use tree_sitter::Node;

use crate::text::Text;

/// Whether `node` has brackets that only let it span lines.
pub fn is_wrapper(node: Node, parent: Node, text: &Text) -> bool {
    let outer = parent.kind();
    let holds_any_expression =
        ["statement", "assignment", "_clause", "declarator"].iter().any(|end| outer.ends_with(end));
    match node.kind() {
        "parenthesized_expression" => {
            holds_any_expression
                || matches!(outer, "type" | "arrow_function" | "keyword_argument" | "pair" | "with_item")
        }
        "tuple" | "tuple_pattern" => holds_any_expression && node.named_child_count() > 0,
        "import_from_statement" | "with_clause" => {
            node.child(node.child_count().saturating_sub(1) as _).is_some_and(|last| last.kind() == ")")
        }
        "block" if matches!(outer, "match_arm" | "closure_expression") && node.named_child_count() == 1 => {
            let inner = node.named_child(0).and_then(|only| text.as_str().get(only.byte_range())).unwrap_or_default();
            !inner.starts_with("//") && (!inner.ends_with(';') || leaves(inner))
        }
        _ => false,
    }
}

fn leaves(statement: &str) -> bool {
    matches!(statement.split([' ', ';']).next(), Some("return" | "break" | "continue"))
}

pub fn ends_with_bracket(node: Node, text: &Text) -> bool {
    matches!(text.as_str().as_bytes().get(node.end_byte().wrapping_sub(1)), Some(b')' | b']' | b'}'))
        && node.child(node.child_count().saturating_sub(1) as _).is_some_and(|last| !last.is_named())
}

/// `above` holds the nodes round `leaf`, each with whether it is a wrapper.
pub fn is_optional(leaf: Node, above: &[(Node, bool)], text: &Text) -> bool {
    let Some((&(parent, in_wrapper), further)) = above.split_last() else { return false };
    match leaf.kind() {
        "(" | ")" | "{" | "}" => in_wrapper,
        ";" => further.last().is_some_and(|&(block, is_wrapper)| is_wrapper && block.kind() == "block"),
        "," => {
            (leaf.end_byte() == parent.end_byte() || closes(&text.as_str()[leaf.end_byte()..]))
                && !makes_a_tuple(parent)
        }
        _ => false,
    }
}

/// Whether the next thing in `rest`, comments aside, is a closing bracket.
fn closes(rest: &str) -> bool {
    let mut lines = rest.split('\n').take(16).map(str::trim_ascii_start);
    let code = lines.find(|line| !line.is_empty() && !line.starts_with("//") && !line.starts_with("# "));
    code.is_some_and(|code| code.starts_with([')', ']', '}', '>']))
}

/// Whether a list's one comma is all that tells it from a plain value, as in `(a,)`.
fn makes_a_tuple(list: Node) -> bool {
    let kind = list.kind();
    let may =
        kind.starts_with("tuple") || matches!(kind, "subscript" | "token_tree" | "expression_list" | "pattern_list");
    may && list.children(&mut list.walk()).filter(|child| child.kind() == ",").nth(1).is_none()
}
