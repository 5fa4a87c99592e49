//! Where a literal substitution matches.

use std::ops::Range;

use memchr::memmem::Finder;

use super::{near_miss, quoted, resolve_all};
use crate::place::{Place, Problem};
use crate::script::{Reach, Substitution};
use crate::syntax::Source;
use crate::text::{Lines, Text};

const MOST_SHOWN: usize = 5;

/// The start of each match, in order, and whether it is one too many for its line.
pub fn matches(source: &Source, places: &[Place], change: &Substitution) -> Result<Vec<(usize, bool)>, Problem> {
    let text = source.text();
    let mut scopes: Vec<Range<usize>> = resolve_all(source, places)?.into_iter().map(|target| target.range).collect();
    if places.is_empty() {
        scopes.push(0..text.len());
    }
    let mut starts = Vec::new();
    let mut missed = Vec::new();
    for scope in scopes {
        let found = starts_in(text, &scope, change);
        if found.is_empty() {
            missed.push(scope);
        }
        starts.extend(found);
    }
    if !missed.is_empty() {
        return Err(near_miss::explain(text, &missed, &change.old));
    }
    starts.sort_unstable();
    starts.dedup();
    if change.reach == Reach::Once && starts.len() > 1 {
        let message =
            format!("{} is there {} times; add text round it, a `place`, or `all`", quoted(&change.old), starts.len());
        return Err(Problem::showing(message, starts.iter().take(MOST_SHOWN).map(|&at| Lines::one(text.line_of(at)))));
    }
    let shares_a_line = |index: usize| index > 0 && !text[starts[index - 1]..starts[index]].contains('\n');
    Ok((0..starts.len())
        .map(|index| (starts[index], change.reach == Reach::OnceALine && shares_a_line(index)))
        .collect())
}

/// The fault of a match that is one too many for its line.
pub fn twice(text: &Text, matched: Range<usize>) -> Problem {
    let (number, old) = (text.line_of(matched.start), quoted(&text[matched]));
    Problem::showing(
        format!("{old} is in line {number} more than once; add text round it, or the flag g"),
        [Lines::one(number)],
    )
}

fn starts_in(text: &Text, scope: &Range<usize>, change: &Substitution) -> Vec<usize> {
    let finder = Finder::new(&change.old);
    let bytes = &text.as_str().as_bytes()[..scope.end];
    let mut starts: Vec<usize> = Vec::new();
    let mut from = scope.start;
    while let Some(at) = finder.find(&bytes[from..]).map(|found| from + found) {
        // Where one match is meant, `aa` in `aaa` is two readings, so overlapping matches count.
        let overlaps = starts.last().is_some_and(|last| at < last + change.old.len());
        from = at + if change.reach == Reach::All || overlaps { change.old.len() } else { 1 };
        starts.push(at);
    }
    starts
}
