//! Cuts a definition into its span, head and body.

use std::ops::Range;

use tree_sitter::Node;

use super::trivia::Trivia;
use super::{Found, Reader, signature};
use crate::syntax::query::Match;
use crate::syntax::ranges::trimmed;
use crate::syntax::{Symbol, SymbolKind};
use crate::text::Text;

/// The offsets that a query's captures mark inside a definition.
pub struct Marks {
    /// Where the head ends and the body may start.
    open: Option<usize>,
    /// Where the closing token starts.
    close: Option<usize>,
    pub signature_end: Option<usize>,
    /// Parts of the head that the signature leaves out.
    pub omitted: Vec<Range<usize>>,
}

impl Marks {
    pub fn of(found: &Match, reader: Reader) -> Self {
        let range = |capture| found.get(capture).map(|node| reader.range(node));
        let (open, close) = match found.get("body").map(|body| inside(body, reader)) {
            Some(body) => (Some(body.start), Some(body.end)),
            None => (range("open").map(|open| open.end), range("close").map(|close| close.start)),
        };
        let omitted = found.all("omit").map(|node| reader.range(node)).collect();
        Self { open, close, omitted, signature_end: range("signature").map(|signature| signature.end) }
    }

    pub fn shares_body(&self, other: &Self) -> bool {
        self.close.is_some() && (self.open, self.close) == (other.open, other.close)
    }
}

/// What is between the brackets that a node starts and ends with, or else all of it.
fn inside(body: Node, reader: Reader) -> Range<usize> {
    let ends = body.child(0).and_then(|first| Some((first, body.child(body.child_count() - 1)?)));
    ends.filter(|(first, last)| {
        matches!((first.kind(), last.kind()), ("{", "}") | ("(", ")") | ("[", "]") | ("do", "end"))
    })
    .map_or_else(|| reader.range(body), |(first, last)| reader.range(first).end..reader.range(last).start)
}

pub fn symbol(found: Found, text: &Text, trivia: &Trivia) -> Symbol {
    let content = text.as_str();
    let mut item = trivia.without_last_comments(found.item.clone(), text);
    let preamble = trivia.preamble(&item, text);
    let next = content.len() - content[item.end..].trim_start_matches([' ', '\t']).len();
    let is_member = found.kind != SymbolKind::Heading;
    if is_member && content[next..].starts_with(';') && !content[item.clone()].ends_with(';') {
        item.end = next + 1;
    }
    let separator = (is_member && content[next..].starts_with(',')).then_some(next..next + 1);
    let span = preamble.start..trivia.line_end(separator.as_ref().map_or(item.end, |comma| comma.end), text);

    let within = |offset: usize| offset.clamp(preamble.first_token, item.end);
    let head = preamble.first_token..found.marks.open.map_or(item.end, within);
    let head = trivia.without_last_comments(head, text);
    let body = found.marks.open.map(|_| {
        let terminator = usize::from(is_member && content[item.clone()].ends_with(';'));
        let end = found.marks.close.map_or(item.end - terminator, within).max(head.end);
        // A comment that ends the head's line stays where it is when the body is replaced.
        let body = trimmed(content, trivia.line_end(head.end, text).min(end)..end);
        if body.is_empty() { head.end..head.end } else { body }
    });
    let shown = found.marks.signature_end.map_or(head.clone(), |end| head.start..within(end));
    Symbol {
        signature: signature::of(&found, shown, content, trivia),
        name: found.name.unwrap_or(head.start..head.start),
        path: found.path,
        kind: found.kind,
        depth: found.depth,
        extends: found.extends,
        span,
        docs: preamble.docs,
        attributes: preamble.attributes,
        head,
        body,
        separator,
    }
}
