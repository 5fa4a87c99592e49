//! A body with no braces is one statement. If a rewrite makes it none or several, the code still parses and means
//! something else.
//!
//! ```text
//! if (x)                             if (x)
//!     log(1);     log($$$) =>        save();
//! save();
//! ```

use std::ops::Range;

use stet_grammars::Backend;

use crate::syntax::Source;

/// The kinds of node that have such a body have one of these words.
const OWNERS: [&str; 8] = ["if", "else", "for", "foreach", "while", "do", "arrow", "lambda"];

/// Whether the code at `range` is such a body, or in Python on the line of its block's colon.
pub fn is_body(source: &Source, range: &Range<usize>) -> bool {
    let Some(language) = source.language().filter(|language| language.braceless_bodies) else { return false };
    let text = source.text();
    let node = source.tree().and_then(|tree| tree.root_node().descendant_for_byte_range(range.start, range.end));
    let Some(mut node) = node else { return false };
    let is_same = |outer: &tree_sitter::Node| {
        outer.start_byte() == range.start && matches!(text[range.end..outer.end_byte()].trim(), "" | ";")
    };
    while let Some(outer) = node.parent().filter(is_same) {
        node = outer;
    }
    if language.backend == Backend::Python {
        return node.kind() == "block" && text.before_on_line(range.start).trim_end().ends_with(':');
    }
    let before =
        || std::iter::successors(node.prev_sibling(), |each| each.prev_sibling()).find(|each| !each.is_extra());
    let is_owned = node.parent().is_some_and(|owner| owner.kind().split('_').any(|word| OWNERS.contains(&word)));
    let ends_head = |code: &str| code.ends_with(')') || ["else", "do", "=>"].contains(&code);
    is_owned && before().is_some_and(|before| ends_head(&text[before.byte_range()]))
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
