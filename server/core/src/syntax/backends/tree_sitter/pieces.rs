//! The symbols of a long text, found in pieces on several threads.
//!
//! A piece ends with a top-level block. A wrong guess leaves a piece that does not parse, and the whole is read instead.

use std::thread;

use super::rules::Rules;
use super::{parse, symbols};
use crate::syntax::Symbol;
use crate::text::Text;

/// A shorter piece saves less than its thread costs.
const LEAST_BYTES: usize = 16 << 10;
const MOST_PIECES: usize = 4;

pub fn symbols(text: &Text, rules: &Rules) -> Option<Vec<Symbol>> {
    let wanted = Some((text.len() / LEAST_BYTES).min(MOST_PIECES)).filter(|&wanted| wanted > 1)?;
    in_pieces(text, rules, wanted.min(thread::available_parallelism().ok()?.get()))
}

pub fn in_pieces(text: &Text, rules: &Rules, count: usize) -> Option<Vec<Symbol>> {
    let mut starts: Vec<usize> = (1..count).filter_map(|index| next_start(text, text.len() * index / count)).collect();
    starts.dedup();
    let ends = starts.iter().copied().chain([text.len()]);
    let read = |start: usize, end: usize| {
        let tree = parse::without(rules.language, text, text.as_str(), &[0..start, end..text.len()]).ok();
        tree.filter(parse::is_clean).map(|tree| symbols::symbols(&tree, text.as_str(), text, rules.symbols(), &[]))
    };
    let first_end = *starts.first()?;
    thread::scope(|scope| {
        let spawn = |(&start, end)| thread::Builder::new().spawn_scoped(scope, move || read(start, end)).ok();
        let others: Vec<_> = starts.iter().zip(ends.skip(1)).map(spawn).collect();
        let pieces = std::iter::once(read(0, first_end)).chain(others.into_iter().map(|other| other?.join().ok()?));
        Some(pieces.collect::<Option<Vec<_>>>()?.concat())
    })
}

/// The first blank line from `offset` on that has a flush closing line above it.
fn next_start(text: &Text, offset: usize) -> Option<usize> {
    let divides = |&number: &usize| text.line(number - 1) == "}" && text.is_blank(number);
    (text.line_of(offset).max(2)..text.line_count()).find(divides).map(|number| text.line_start(number))
}
