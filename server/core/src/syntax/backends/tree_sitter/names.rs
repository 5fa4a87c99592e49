//! Turns the nodes that name a definition into the parts of its path.

use std::ops::Range;

use tree_sitter::Node;

use super::query::{Match, Query};
use crate::syntax::symbols::names::{self, Name, split_text};

/// The parts, and where the last is. A `@title` is one part; a `@name` is split at `.` and `:` outside quotes.
pub fn of(found: &Match, query: &Query, text: &str) -> Option<Name> {
    let mut parts = Vec::new();
    found.all("name").for_each(|node| split(node, query, text, &mut parts));
    parts.extend(found.all("title").map(|node| node.byte_range()));
    names::path(text, parts)
}

/// Follows `@inner` captures through what is wrapped round a name: pointers, generics, qualifiers.
fn split(node: Node, query: &Query, text: &str, parts: &mut Vec<Range<usize>>) {
    let mut pending = vec![node];
    while let Some(node) = pending.pop() {
        let inner: Vec<Node> = query.at(node, text).iter().flat_map(|found| found.all("inner")).collect();
        if inner.is_empty() {
            split_text(text, node.byte_range(), parts);
        }
        pending.extend(inner.into_iter().rev());
    }
}
