//! A text that is several programs, each parsed alone, as the cells of a notebook are.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::OnceLock;

use stet_grammars::Language;

use super::{Source, Symbol, SyntaxError};
use crate::diff;
use crate::edit::{Edit, Hunk};
use crate::text::Text;

/// Finds the parts of a text, given its main language. Whole programs come in order, and do not overlap.
pub type Divide = fn(&Text, Option<&'static Language>) -> Vec<Part>;

#[derive(Debug)]
pub struct Part {
    pub start: usize,
    /// The bytes from `start` on. What its parser should not see may be overwritten, byte for byte.
    pub source: Source,
    /// Code inside a line that is not code. It has identifiers, but no symbols and no guard.
    pub is_fragment: bool,
}

#[derive(Debug)]
pub(super) struct Parts {
    pub divide: Divide,
    found: OnceLock<Vec<Part>>,
}

impl Parts {
    pub fn new(divide: Divide) -> Self {
        Self { divide, found: OnceLock::new() }
    }
}

impl Part {
    fn placed(&self, range: &Range<usize>) -> Range<usize> {
        self.start + range.start..self.start + range.end
    }

    fn end(&self) -> usize {
        self.start + self.source.text().len()
    }

    fn is_code(&self) -> bool {
        self.source.language().is_some_and(Language::is_code)
    }

    fn content(&self) -> (Option<&str>, &str) {
        (self.source.language().map(|language| language.name), self.source.text().as_str())
    }
}

fn all(whole: &Source) -> &[Part] {
    let Some(parts) = &whole.parts else { return &[] };
    parts.found.get_or_init(|| (parts.divide)(whole.text(), whole.language()))
}

fn programs(whole: &Source) -> impl Iterator<Item = &Part> {
    all(whole).iter().filter(|part| !part.is_fragment)
}

pub(super) fn symbols(whole: &Source) -> Vec<Symbol> {
    let placed = |part: &Part, symbol: &Symbol| Symbol {
        // A definition wins its name over a heading.
        extends: symbol.extends || !part.is_code(),
        name: part.placed(&symbol.name),
        span: part.placed(&symbol.span),
        docs: symbol.docs.iter().map(|run| part.placed(run)).collect(),
        attributes: symbol.attributes.iter().map(|run| part.placed(run)).collect(),
        head: part.placed(&symbol.head),
        body: symbol.body.as_ref().map(|body| part.placed(body)),
        separator: symbol.separator.as_ref().map(|separator| part.placed(separator)),
        ..symbol.clone()
    };
    programs(whole).flat_map(|part| part.source.symbols().iter().map(move |symbol| placed(part, symbol))).collect()
}

pub(super) fn identifiers(whole: &Source, name: &str) -> Option<Vec<Range<usize>>> {
    let mut found = Vec::new();
    for part in all(whole).iter().filter(|part| part.is_code()) {
        found.extend(part.source.identifiers(name)?.iter().map(|range| part.placed(range)));
    }
    found.retain(|range| whole.text().as_str().get(range.clone()) == Some(name));
    found.sort_unstable_by_key(|range| range.start);
    Some(found)
}

pub(super) fn verbatim(whole: &Source) -> Vec<Range<usize>> {
    programs(whole).flat_map(|part| part.source.verbatim().iter().map(|range| part.placed(range))).collect()
}

/// Each changed part is judged against the parts that it came from, so one that was broken excuses no other.
pub(super) fn broken_by(before: &Source, after: &Source) -> Option<SyntaxError> {
    let old: Vec<&Part> = programs(before).collect();
    let known: HashSet<_> = old.iter().map(|part| part.content()).collect();
    let hunks = diff::line_hunks(before.text().as_str(), after.text().as_str());
    programs(after).filter(|part| !known.contains(&part.content())).find_map(|part| {
        let lines = after.text().lines_of(&(part.start..part.end()));
        let start = before.text().line_start(origin(&hunks, lines.first).start);
        let end = before.text().line_start(origin(&hunks, lines.last).end);
        let near = old[old.partition_point(|each| each.end() <= start)..].iter().take_while(|each| each.start < end);
        let mut parents = near.filter(|each| each.content().0 == part.content().0).map(|each| &each.source);
        let new = &part.source;
        let against = |old: &Source| old.broken_by(&Edit::between(old.text().as_str(), new.text().as_str()), new);
        let error = against(parents.next().unwrap_or(&Source::new(Text::new(""), new.language())))?;
        let offset = part.start + error.offset.min(new.text().len().saturating_sub(1));
        parents.all(|parent| against(parent).is_some()).then_some(SyntaxError { offset, ..error })
    })
}

/// The old lines that a new line is, or took the place of.
fn origin(hunks: &[Hunk], line: usize) -> Range<usize> {
    match hunks[..hunks.partition_point(|hunk| hunk.after.start <= line)].last() {
        Some(hunk) if line < hunk.after.end => hunk.before.clone(),
        Some(hunk) => line - hunk.after.end + hunk.before.end..line - hunk.after.end + hunk.before.end + 1,
        None => line..line + 1,
    }
}
