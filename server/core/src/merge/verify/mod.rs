//! The one check of a merged text.
//!
//! Parsed afresh, it must have just the tokens that were planned. Each must be in the block, the brackets and the list
//! that the three versions together give it. Nothing may be doubled, and the text has no defect that neither side has.

mod blocks;
mod defects;
mod names;
mod origins;

use rustc_hash::FxHashMap;
use stet_grammars::{Markup, Spacing};

use self::blocks::Blocks;
use self::origins::Origins;
use super::matching::places;
use super::outcome::{Faults, Reason, Splice};
use super::sides::{BASE, LIVE, OURS, Sides};
use super::version::{Kind, Position, Token, Version, hash};
use crate::syntax::Source;

const VERSION_PARTS: [&str; 4] = ["major", "minor", "patch", "micro"];
/// The parts of one version are no further apart.
const VERSION_TOKENS: usize = 20;
/// Two sections may share fewer words in a row by design, as a note or a table's head.
const PASSAGE_WORDS: usize = 40;

/// Which statements must be in the block that the three versions give them.
#[derive(Clone, Copy, PartialEq)]
pub enum Placed {
    All,
    /// In git's result, a line that neither side touched is under whatever heads they put above it.
    New,
    /// A text that is being typed has no blocks, so only its letters and its defects count.
    None,
}

/// What is wrong with `result`, which `splices` gave.
pub fn faults(sides: &Sides, splices: &[Splice], result: &Source, placed: Placed) -> Faults {
    let has_blocks = placed != Placed::None;
    let (result, origins) = (&Version::of(result), &Origins::new(sides, splices));
    let mut faults = if has_blocks { misread(origins, result) } else { misspelled(origins, result) };
    if has_blocks && faults.is_empty() {
        faults = misplaced(origins, result, placed);
        faults.extend(origins.miscounted(sides).map(|at| (at, Reason::Changed)));
        if !sides.is_logged {
            let twice = doubled(origins, result).or_else(|| doubled_passage(origins, result));
            faults.extend(twice.map(|at| (at, Reason::Rival)));
            faults.extend(mixed_version(origins, result).map(|at| (at, Reason::Changed)));
            faults.extend(names::undefined(sides, origins, result));
        }
    }
    let faults: Faults = faults.into_iter().map(|(at, reason)| (origins.nearest(&(at..at + 1)).1, reason)).collect();
    if faults.is_empty() { defects::new_in(origins, result) } else { faults }
}

/// Where tokens read differently: two words ran together, code became comment, or optional brackets count.
fn misread(origins: &Origins, result: &Version) -> Vec<(usize, Reason)> {
    let read: Vec<u64> = result.tokens.iter().map(|token| token.id).collect();
    if read == origins.ids {
        return Vec::new();
    }
    let [mut found, _] = places([&origins.ids, &read].map(|ids| ids.iter().copied()));
    found.push(Some(read.len()));
    let expected = |at: usize| at.checked_sub(1).map_or(Some(0), |last| Some(found[last]? + 1));
    (0..found.len())
        .filter(|&at| found[at].is_none() || found[at] != expected(at))
        .map(|at| (at, Reason::Misread))
        .collect()
}

/// The same by letters alone, since a parser that has lost its way may part them otherwise.
fn misspelled(origins: &Origins, result: &Version) -> Vec<(usize, Reason)> {
    let planned = (0..origins.ids.len()).flat_map(|at| match origins.of(at) {
        [_, Some(own), now] if now.is_none_or(|now| origins.versions[LIVE].tokens[now].id != origins.ids[at]) => {
            origins.versions[OURS].spelling(own).bytes()
        }
        [_, _, now] => origins.versions[LIVE].spelling(now.unwrap_or(usize::MAX)).bytes(),
    });
    let is_same =
        planned.filter(u8::is_ascii_alphanumeric).eq(result.text.as_str().bytes().filter(u8::is_ascii_alphanumeric));
    (!is_same).then_some((0, Reason::Changed)).into_iter().collect()
}

fn misplaced(origins: &Origins, result: &Version, placed: Placed) -> Vec<(usize, Reason)> {
    // An edit that leaves a bracket open has no blocks to go by.
    if result.is_unbalanced() && origins.versions.map(Version::is_unbalanced) == [false, true, false] {
        return vec![(0, Reason::Changed)];
    }
    let blocks = Blocks::new(origins, result);
    let mate = |side, version: &Version, at: usize| {
        origins.image(side, version.tokens[at].mate().filter(|_| version.is(at, Kind::Open))?)
    };
    let reads_the_same = |at: usize| {
        origins.is_merged(result, at, |_, version, at| follows_comma(version, at))
            && origins.is_merged(result, at, |_, version, at| follows_break(version, at))
            && origins.is_merged(result, at, mate)
    };
    let fault = |at: usize| {
        let is_in_place = || placed == Placed::New && origins.author(at).is_none() || blocks.is_in_place(at);
        if reads_the_same(at) { (!is_in_place()).then_some(Reason::Rival) } else { Some(Reason::Misread) }
    };
    (0..result.tokens.len()).filter_map(|at| Some((at, fault(at)?))).collect()
}

/// The first of a list says nothing, since an item may have come before it.
fn follows_comma(version: &Version, at: usize) -> Option<bool> {
    let token = &version.tokens[at];
    (!token.is_comment && token.kind != Kind::Close && !version.starts_list(at)).then_some(token.follows_comma)
}

/// Where a line break ends a statement, or keeps a comment off the code before it.
fn follows_break(version: &Version, at: usize) -> Option<bool> {
    let token = &version.tokens[at];
    match token.is_comment {
        true => token.mate().map(|_| token.starts_line()),
        false => (version.spacing == Spacing::Indented).then_some(token.position == Position::First),
    }
}

/// The second of two lines of the same words, one of each side's making, with no untouched one between: `- 8` and `- "8"`.
fn doubled(origins: &Origins, result: &Version) -> Option<usize> {
    let is_in = |side: usize, node: usize| {
        let (version, first) = (origins.versions[side], origins.of(result.code(node).start)[side]);
        first.is_some_and(|at| {
            version.ancestors(version.owner(at)).any(|own| version.hashes[own] == result.hashes[node])
        })
    };
    result.nodes.iter().find_map(|block| {
        let mut changed = FxHashMap::default();
        block.children.iter().find_map(|&node| {
            let (is_ours, is_theirs, code) = (is_in(OURS, node), is_in(LIVE, node), result.code(node));
            if is_ours && is_theirs && !changed.is_empty() {
                changed = FxHashMap::default();
            }
            let has_name = result.tokens[code.clone()].iter().any(Token::is_name);
            let is_line = is_ours != is_theirs && has_name && result.nodes[node].children.is_empty();
            // The two branches of an old `if` may get the same line. Those of a new `try` were meant to differ.
            let clause = Some(result.nodes[node].clause.start).filter(|&at| origins.of(at)[BASE].is_some());
            let key = || (result.bare_words(code.clone()), clause);
            (is_line && changed.insert(key(), is_ours) == Some(is_theirs)).then_some(code.start)
        })
    })
}

/// Our copy of a passage that both sides added to a document. Their two inserts need not meet, since a diff may start
/// each at another of several equal lines.
fn doubled_passage(origins: &Origins, result: &Version) -> Option<usize> {
    let is_document = result.is_prose() || result.source.language().is_none_or(|it| it.markup == Some(Markup::Html));
    let words = (0..result.tokens.len()).filter(|&at| is_document && result.tokens[at].is_word());
    let words = Vec::from_iter(words.map(|at| (origins.author(at), result.tokens[at].id, at)));
    let added = words.chunk_by(|one, next| one.0 == next.0).filter(|run| run[0].0.is_some());
    let mut passages = FxHashMap::default();
    added.flat_map(|run| run.windows(PASSAGE_WORDS)).find_map(|passage| {
        let (author, _, at) = passage[0];
        let id = passage.iter().fold(0, |id, word| hash((id, word.1)));
        let (first_author, first) = *passages.entry(id).or_insert((author, at));
        (first_author != author).then_some(if author == Some(OURS) { at } else { first })
    })
}

/// A version is one thing even if its numbers have names: our `MINOR = 4` with their `PATCH = 2` is neither side's.
fn mixed_version(origins: &Origins, result: &Version) -> Option<usize> {
    let is_named = |at: usize| {
        let name = result.spelling(at).trim_matches('"').to_ascii_lowercase();
        VERSION_PARTS.iter().any(|part| name.ends_with(part))
    };
    let is_part =
        |at: usize| result.spelling(at).trim().parse::<u32>().is_ok() && (at.saturating_sub(3)..at).any(is_named);
    let parts =
        (0..result.tokens.len()).filter_map(|at| origins.author(at).filter(|_| is_part(at)).map(|side| (at, side)));
    let parts: Vec<_> = parts.collect();
    parts.windows(2).find(|pair| pair[0].1 != pair[1].1 && pair[1].0 - pair[0].0 < VERSION_TOKENS).map(|pair| pair[0].0)
}
