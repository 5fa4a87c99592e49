//! Markdown's headings, from `pulldown-cmark`. All the rest is prose.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};

use super::without_panic;
use crate::syntax::parsed::{Errors, Parsed, Token};
use crate::syntax::ranges::trimmed;
use crate::syntax::symbols::{Collector, Found, Marks, names};
use crate::syntax::{Symbol, SymbolKind};
use crate::text::Text;

#[derive(Debug)]
pub struct Document;

impl Parsed for Document {
    fn errors(&self, _: &Text) -> Errors {
        Errors::default()
    }

    fn tokens(&self, _: &Text) -> Option<Vec<Token>> {
        Some(Vec::new())
    }

    fn symbols(&self, text: &Text) -> Option<Vec<Symbol>> {
        let (mut collector, mut open) = (Collector::new(text), Vec::<(HeadingLevel, usize)>::new());
        for (level, head) in without_panic(|| headings(text.as_str())).ok()? {
            let (title, is_underlined) = title(text.as_str(), head.clone());
            let Some(name) = names::path(text.as_str(), vec![title.clone()]) else { continue };
            while let Some((_, ended)) = open.pop_if(|(outer, _)| *outer >= level) {
                collector.found[ended].item.end = head.start;
            }
            let signature_end = is_underlined.then_some(title.end);
            let marks = Marks { open: Some(head.end), signature_end, ..Marks::default() };
            let found = Found::named(SymbolKind::Heading, name, head.start..text.len(), marks);
            open.extend(collector.add(open.last().map(|outer| outer.1), found).map(|index| (level, index)));
        }
        Some(collector.finish())
    }

    fn identifiers(&self, _: &Text, _: &str) -> Option<Vec<Range<usize>>> {
        Some(Vec::new())
    }
}

/// Those outside lists and quotes.
fn headings(text: &str) -> Vec<(HeadingLevel, Range<usize>)> {
    let (start, mut depth, mut headings) = (front_matter(text), 0, Vec::new());
    for (event, range) in Parser::new_ext(&text[start..], Options::ENABLE_TABLES).into_offset_iter() {
        if let (Event::Start(Tag::Heading { level, .. }), 0) = (&event, depth) {
            headings.push((*level, trimmed(text, start + range.start..start + range.end)));
        }
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
    }
    headings
}

/// The length of the settings with which a page may start.
fn front_matter(text: &str) -> usize {
    let end = |fence: &str| Some(text.strip_prefix(&fence[1..])?.find(fence)? + 2 * fence.len() - 1);
    ["\n---\n", "\n+++\n"].into_iter().find_map(end).unwrap_or(0)
}

/// The `B` of `## B ##`, or of a `B` that is underlined.
fn title(text: &str, head: Range<usize>) -> (Range<usize>, bool) {
    let own = &text[head.clone()];
    if let Some(underline) = own.rfind('\n') {
        return (trimmed(text, head.start..head.start + underline), true);
    }
    let marked = own.trim_start_matches('#');
    let title = marked.trim_end_matches('#').strip_suffix([' ', '\t']).unwrap_or(marked);
    let start = head.end - marked.len();
    (trimmed(text, start..start + title.len()), false)
}
