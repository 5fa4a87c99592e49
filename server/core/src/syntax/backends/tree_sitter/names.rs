//! Turns the nodes that name a definition into the parts of its path.

use std::ops::Range;

use tree_sitter::Node;

use super::query::{Match, Query};
use crate::syntax::ranges::trimmed;
use crate::syntax::symbols::spelled;

/// The parts, and where the last is. A `@title` is one part; a `@name` is split at `.` and `:` outside quotes.
pub fn of(found: &Match, query: &Query, text: &str) -> Option<(Vec<String>, Range<usize>)> {
    let mut parts = Vec::new();
    found.all("name").for_each(|node| split(node, query, text, &mut parts));
    parts.extend(found.get("title").map(|node| node.byte_range()));
    parts.retain_mut(|part| {
        *part = unquoted(text, trimmed(text, part.clone()));
        part.start < part.end
    });
    Some((parts.iter().map(|part| spelled(text, part)).collect(), parts.last()?.clone()))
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

fn split_text(text: &str, range: Range<usize>, parts: &mut Vec<Range<usize>>) {
    let (mut start, mut quote) = (range.start, None);
    for (at, byte) in range.clone().zip(text[range.clone()].bytes()) {
        match byte {
            b'"' | b'\'' if quote.is_none() => quote = Some(byte),
            b'.' | b':' if quote.is_none() => parts.push(std::mem::replace(&mut start, at + 1)..at),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
    }
    parts.push(start..range.end);
}

fn unquoted(text: &str, range: Range<usize>) -> Range<usize> {
    match text.as_bytes()[range.clone()] {
        [first @ (b'"' | b'\'' | b'`'), ref inside @ .., last] if first == last && !inside.contains(&first) => {
            range.start + 1..range.end - 1
        }
        _ => range,
    }
}
