//! Cuts a definition into its span, head and body.

use std::ops::Range;

use super::trivia::Trivia;
use super::{Found, signature};
use crate::syntax::ranges::trimmed;
use crate::syntax::{Symbol, SymbolKind};
use crate::text::Text;

/// The offsets that a parser marks inside a definition.
#[derive(Default)]
pub struct Marks {
    /// Where the head ends and the body may start.
    pub open: Option<usize>,
    /// Where the closing token starts.
    pub close: Option<usize>,
    pub signature_end: Option<usize>,
    /// Parts of the head that the signature leaves out.
    pub omitted: Vec<Range<usize>>,
}

impl Marks {
    pub fn round(body: Range<usize>) -> Self {
        Self { open: Some(body.start), close: Some(body.end), ..Self::default() }
    }

    pub fn shares_body(&self, other: &Self) -> bool {
        self.close.is_some() && (self.open, self.close) == (other.open, other.close)
    }
}

pub fn symbol(found: Found, text: &Text, trivia: &Trivia) -> Symbol {
    let content = text.as_str();
    let mut item = trivia.without_last_comments(found.item.clone(), text);
    let preamble = trivia.preamble(&item, text);
    let next = content.len() - content[item.end..].trim_start_matches([' ', '\t']).len();
    let is_member = found.kind != SymbolKind::Heading;
    // The `;` of `let a = 1, b = 2;` ends them all.
    let is_one_of_several = content[..preamble.start].trim_end().ends_with(',');
    if is_member && !is_one_of_several && content[next..].starts_with(';') && !content[item.clone()].ends_with(';') {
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
        // In a block with no closing token, the comment on the last line is that line's.
        let is_open_block =
            found.marks.close.is_none() && content[head.end..end].trim_start_matches([' ', '\t']).starts_with('\n');
        let end = if is_open_block && terminator == 0 { trivia.line_end(end, text) } else { end };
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
