//! A person moves a function among its siblings while the agent makes the real change inside it.

use std::ops::Range;

use stet_core::syntax::SymbolKind;
use stet_core::text::indentation;
use stet_core::{Edit, Hunk, Replacement, Source, Symbol};
use stet_tests::corpus::{Change, LANGUAGES};

use crate::trial::{Case, Tally, edit, source};

const MOST_IN_A_FILE: usize = 4;

pub fn functions(source: &Source) -> impl Iterator<Item = &Symbol> {
    source.symbols().iter().filter(|symbol| matches!(symbol.kind, SymbolKind::Function | SymbolKind::Method))
}

/// The bytes of a symbol's lines.
pub fn lines_of(source: &Source, symbol: &Symbol) -> Range<usize> {
    source.text().span(source.text().lines_of(&symbol.span))
}

/// The ends of the functions that share a container with `function`, but for the one just before it.
pub fn places_for(source: &Source, function: &Symbol) -> Vec<usize> {
    let symbols = source.symbols();
    let container = |symbol: &Symbol| {
        symbols.iter().rposition(|outer| outer.depth < symbol.depth && outer.span.contains(&symbol.span.start))
    };
    let own = lines_of(source, function);
    let margin = |symbol: &Symbol| indentation(&source.text()[lines_of(source, symbol)]);
    let siblings =
        functions(source).filter(|other| margin(other) == margin(function) && container(other) == container(function));
    siblings
        .map(|other| lines_of(source, other).end)
        .filter(|&end| end > own.end || end < own.start && !source.text()[end..own.start].trim().is_empty())
        .collect()
}

/// The text with the function at `own` gone, and `function` after a blank line at each of `places`.
pub fn moved(source: &Source, own: &Range<usize>, function: &str, places: &[usize]) -> String {
    let text = source.text().as_str();
    let start = own.start - usize::from(text[..own.start].ends_with("\n\n"));
    let inserts = places.iter().map(|&at| Replacement::new(at..at, format!("\n{function}")));
    Edit::new(inserts.chain([Replacement::new(start..own.end, "")]).collect()).unwrap().apply(text)
}

pub fn run(changes: &[Change]) {
    Tally::table("A function moved in between");
    let mut again = Tally::new("All three, and the script sent again");
    for (language, extension) in LANGUAGES {
        let (mut tally, mut random) = (Tally::new(language), fastrand::Rng::with_seed(1));
        for change in changes.iter().filter(|change| change.has_extension(extension)) {
            let (base, after, hunks) = (source(change, &change.before), source(change, &change.after), change.hunks());
            let text = base.text();
            let edited = functions(&base).filter_map(|function| {
                let lines = text.lines_of(&function.span);
                let is_inside = |hunk: &&Hunk| {
                    hunk.before.start >= lines.first
                        && hunk.before.end <= lines.last + 1
                        && hunk.before.start <= lines.last
                        && hunk.before.end > lines.first
                };
                let edit = edit(change, &hunks.iter().filter(is_inside).cloned().collect::<Vec<_>>());
                let own = lines_of(&base, function);
                let whole = edit.apply(text.as_str());
                let new = whole[own.start..whole.len() - (text.len() - own.end)].to_owned();
                // A hunk that ends one function and starts another is not an edit inside one.
                let is_one =
                    !edit.is_empty() && functions(&after).any(|later| after.text()[lines_of(&after, later)] == new);
                let place = is_one.then(|| random.choice(places_for(&base, function)))??;
                Some((edit, own, new, place))
            });
            for (edit, own, new, place) in edited.take(MOST_IN_A_FILE) {
                let [live, expected] =
                    [&text[own.clone()], &new].map(|function| moved(&base, &own, function, &[place]));
                let case = Case { change, base: text.as_str(), edit: &edit, live: &live };
                tally.judge(&case, |result| result == expected);
                again.judge(&Case { live: &expected, ..case }, |result| result == expected);
            }
        }
        tally.print();
    }
    again.print();
}
