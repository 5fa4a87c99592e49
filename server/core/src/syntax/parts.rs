//! The programs within a text, each parsed alone: the cells of a notebook, or the script and style of a page.

use std::collections::HashSet;
use std::ops::Range;

use stet_grammars::{Backend, Language};

use super::guard::{Verdict, steers_template};
use super::parsed::Token;
use super::{Source, Symbol, Unparsed};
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
    pub role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Program,
    /// Code in a dialect that its parser does not know, as a REPL's is. It has all but a guard.
    Unguarded,
    /// Code inside a line that is not code. It has identifiers, but no symbols and no guard.
    Fragment,
}

/// With a `$`, these are Svelte's own words.
const RUNES: &[&str] = &["state", "derived", "effect", "props", "bindable", "inspect", "host"];

/// What a template engine or a build fills in before the code is run.
const TEMPLATE_MARKS: &[&str] = &["{{", "{%", "<%", "<?", "<!--"];

impl Part {
    pub(crate) fn placed(&self, range: &Range<usize>) -> Range<usize> {
        self.start + range.start..self.start + range.end
    }

    fn end(&self) -> usize {
        self.start + self.source.text().len()
    }

    pub(crate) fn is_code(&self) -> bool {
        self.source.language().is_some_and(Language::is_code)
    }

    fn is_style(&self) -> bool {
        self.source.language().is_some_and(|language| matches!(language.backend, Backend::Stylesheet { .. }))
    }

    fn content(&self) -> (Option<&str>, &str) {
        (self.source.language().map(|language| language.name), self.source.text().as_str())
    }
}

impl Source {
    /// Whether `offset` is in a page's styles or classes, whose names are not its script's.
    pub fn is_in_style(&self, offset: usize) -> bool {
        let round = self.parts().iter().filter(|part| (part.start..part.end()).contains(&offset));
        round.max_by_key(|part| part.start).is_some_and(Part::is_style)
    }
}

fn programs(whole: &Source) -> impl Iterator<Item = &Part> {
    whole.parts().iter().filter(|part| part.role != Role::Fragment)
}

/// The program that holds `offset`.
pub(super) fn program_at(whole: &Source, offset: usize) -> Option<&Part> {
    programs(whole).find(|part| (part.start..part.end()).contains(&offset))
}

/// Each of these adds what the parts have to what the whole has of its `own`.
pub(super) fn symbols(whole: &Source, mut own: Vec<Symbol>) -> Vec<Symbol> {
    let placed = |part: &Part, depth: usize, symbol: &Symbol| Symbol {
        depth: depth + symbol.depth,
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
    let mut inner = Vec::new();
    for part in programs(whole) {
        let depth = own.iter().rfind(|outer| outer.span.contains(&part.start)).map_or(0, |outer| outer.depth + 1);
        inner.extend(part.source.symbols().iter().map(|symbol| placed(part, depth, symbol)));
    }
    if !inner.is_empty() {
        own.append(&mut inner);
        own.sort_by_key(|symbol| symbol.span.start);
    }
    own
}

/// A name that a script uses is another thing than a class spelled the same, so styles count only where none does.
pub(super) fn identifiers(whole: &Source, name: &str, mut own: Vec<Range<usize>>) -> Option<Vec<Range<usize>>> {
    let store =
        whole.language().filter(|language| language.has_stores && !RUNES.contains(&name)).map(|_| format!("${name}"));
    for styles in [false, true] {
        let is_wanted = |part: &&Part| part.is_code() && part.is_style() == styles;
        for part in whole.parts().iter().filter(is_wanted) {
            let reads = store.iter().filter(|_| !styles).filter_map(|store| part.source.identifiers(store)).flatten();
            let found = part.source.identifiers(name)?.into_iter().chain(reads.map(|read| read.start + 1..read.end));
            let found = found.map(|range| part.placed(&range));
            own.extend(found.filter(|range| whole.text().as_str().get(range.clone()) == Some(name)));
        }
        if !own.is_empty() {
            break;
        }
    }
    own.sort_unstable_by_key(|range| range.start);
    own.dedup();
    Some(own)
}

pub(super) fn verbatim(whole: &Source, mut own: Vec<Range<usize>>) -> Vec<Range<usize>> {
    own.extend(programs(whole).flat_map(|part| part.source.verbatim().iter().map(|range| part.placed(range))));
    own.sort_by_key(|range| range.start);
    own
}

/// The whole takes a program for one string, which the program's tokens replace.
pub(super) fn tokens(whole: &Source, mut own: Vec<Token>) -> Vec<Token> {
    let parts: Vec<&Part> = programs(whole).filter(|part| !part.source.tokens().is_empty()).collect();
    if !parts.is_empty() {
        own.retain(|token| parts.binary_search_by_key(&token.range().start, |part| part.start).is_err());
        for part in parts {
            own.extend(part.source.tokens().iter().map(|token| Token::new(part.placed(&token.range()), token.kind)));
        }
        own.sort_by_key(|token| token.start);
    }
    own
}

/// Each changed part is judged against the parts that it came from, so one that was broken excuses no other.
pub(super) fn check(before: &Source, after: &Source) -> Verdict {
    if after.parts().is_empty() {
        return Verdict::Sound;
    }
    let old: Vec<&Part> = programs(before).collect();
    let known: HashSet<_> = old.iter().map(|part| part.content()).collect();
    let hunks = diff::line_hunks(before.text().as_str(), after.text().as_str());
    let is_templated = after.language().is_some_and(|language| language.templated);
    let judge = |part: &Part| {
        if part.role == Role::Unguarded {
            return if part.is_code() { Verdict::Unchecked(Unparsed::InCell) } else { Verdict::Sound };
        }
        let lines = after.text().lines_of(&(part.start..part.end().min(after.text().len())));
        let start = before.text().line_start(origin(&hunks, lines.first).start);
        let end = before.text().line_start(origin(&hunks, lines.last).end);
        let near = old[old.partition_point(|each| each.end() <= start)..].iter().take_while(|each| each.start < end);
        let parents = near.filter(|each| each.content().0 == part.content().0).map(|each| &each.source);
        let new = &part.source;
        let against = |old: &Source| {
            let edit = Edit::between(old.text().as_str(), new.text().as_str());
            match old.check(&edit, new) {
                Verdict::Broken(error)
                    if is_templated && steers_template(old.text(), &edit, new.text(), TEMPLATE_MARKS) =>
                {
                    Verdict::Doubtful(error)
                }
                verdict => verdict,
            }
        };
        let mildest = parents.map(against).min_by_key(Verdict::severity);
        let verdict = mildest.unwrap_or_else(|| against(&Source::new(Text::new(""), new.language())));
        verdict.map(|offset| part.start + offset.min(new.text().len().saturating_sub(1)))
    };
    let changed = programs(after).filter(|part| !known.contains(&part.content()));
    changed.fold(Verdict::Sound, |verdict, part| verdict.or(|| judge(part)))
}

/// The old lines that a new line is, or took the place of.
fn origin(hunks: &[Hunk], line: usize) -> Range<usize> {
    match hunks[..hunks.partition_point(|hunk| hunk.after.start <= line)].last() {
        Some(hunk) if line < hunk.after.end => hunk.before.clone(),
        Some(hunk) => line - hunk.after.end + hunk.before.end..line - hunk.after.end + hunk.before.end + 1,
        None => line..line + 1,
    }
}
