//! Where a rewrite would move the end of a statement, so that the code still parses and means something else.
//!
//! ```text
//! if (x)                             if (x)
//!     log(1);     log($$$) =>        save();
//! save();
//!
//! debug && log(1)                    debug &&
//! save()                             save()
//! ```

use std::ops::Range;

use stet_grammars::Backend;
use tree_sitter::Node;

use super::operands::{is_operation, is_script};
use crate::syntax::Source;

/// The kinds of node that may have a body with no braces have one of these words.
const OWNERS: [&str; 8] = ["if", "else", "for", "foreach", "while", "do", "arrow", "lambda"];

/// The kinds of node that end in an operand, beside operations, have one of these words.
const TAKERS: [&str; 4] = ["declarator", "declaration", "defer", "go"];

/// Whether the code at `range` is a body with no braces, or in Python on the line of its block's colon.
pub fn is_body(source: &Source, range: &Range<usize>) -> bool {
    let Some(language) = source.language().filter(|language| language.braceless_bodies) else { return false };
    let text = source.text();
    let Some(node) = outermost(source, range) else { return false };
    if language.backend == Backend::Python {
        return node.kind() == "block" && text.before_on_line(range.start).trim_end().ends_with(':');
    }
    let is_owned = node.parent().is_some_and(|owner| owner.kind().split('_').any(|word| OWNERS.contains(&word)));
    let ends_head = |code: &str| code.ends_with(')') || ["else", "do", "=>"].contains(&code);
    is_owned && before(node).is_some_and(|before| ends_head(&text[before.byte_range()]))
}

/// Whether the new code at `range` is one statement. A semicolon that is left alone counts as one.
pub fn is_one_statement(after: &Source, range: &Range<usize>) -> bool {
    let text = after.text();
    if range.is_empty() {
        return text.as_str()[range.end..].starts_with(';');
    }
    let end = range.start + text[range.clone()].trim_end().len();
    let node = after.tree().and_then(|tree| tree.root_node().descendant_for_byte_range(range.start, end));
    node.is_none_or(|node| node.start_byte() == range.start)
}

/// Whether the code at `range` is the operand with which another node ends.
pub fn is_last_operand(source: &Source, range: &Range<usize>) -> bool {
    let owner = outermost(source, range).and_then(|node| node.parent()).filter(|owner| owner.end_byte() == range.end);
    owner.is_some_and(|owner| is_operation(owner) || owner.kind().split('_').any(|word| TAKERS.contains(&word)))
}

/// Whether `range` starts a statement below one that has no `;`, and that would run on into a bracket there.
pub fn follows_open_statement(source: &Source, range: &Range<usize>) -> bool {
    let starts = |node: &Node| node.start_byte() == range.start;
    let mut outer =
        std::iter::successors(outermost(source, range).filter(|_| is_script(source)), Node::parent).take_while(starts);
    let above = outer.find(|node| node.kind() == "expression_statement").and_then(before);
    above.is_some_and(|above| {
        ["expression_statement", "lexical_declaration", "variable_declaration", "export_statement"]
            .contains(&above.kind())
            && !source.text()[above.byte_range()].ends_with(';')
    })
}

/// The largest node that is the code at `range`, but for a semicolon.
fn outermost<'a>(source: &'a Source, range: &Range<usize>) -> Option<Node<'a>> {
    let node = source.tree()?.root_node().descendant_for_byte_range(range.start, range.end);
    let is_same = |outer: &Node| {
        outer.start_byte() == range.start && matches!(source.text()[range.end..outer.end_byte()].trim(), "" | ";")
    };
    std::iter::successors(node, |node| node.parent().filter(is_same)).last()
}

fn before(node: Node) -> Option<Node> {
    std::iter::successors(node.prev_sibling(), Node::prev_sibling).find(|each| !each.is_extra())
}
