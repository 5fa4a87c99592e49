//! Two versions of one thing, one of each side's making, that no name ties together.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::origins::Origins;
use crate::merge::matching::similarity::NEARLY_EQUAL;
use crate::merge::sides::{BASE, LIVE, OURS, Sides};
use crate::merge::version::{ROOT, Token, Version, hash};

const VERSION_PARTS: [&str; 4] = ["major", "minor", "patch", "micro"];
/// The parts of one version are no further apart.
const VERSION_TOKENS: usize = 20;
/// Fewer phrases could be shared by chance, as two links to one site are.
const LEAST_PHRASES: usize = 12;
/// Two sections may share fewer by design, as a note or a table's head.
const LEAST_PHRASES_APART: usize = 40;
/// A phrase that more passages have says nothing.
const MOST_HOLDERS: usize = 16;

/// The second of two lines of the same words, with no untouched one between: `- 8` and `- "8"`. In a document, case
/// and endings make no difference, and two headings of plain text count wherever they are.
pub fn line(origins: &Origins, result: &Version) -> Option<usize> {
    let is_in = |side: usize, node: usize| {
        let (version, first) = (origins.versions[side], origins.of(result.code(node).start)[side]);
        first.is_some_and(|at| {
            version.ancestors(version.owner(at)).any(|own| version.hashes[own] == result.hashes[node])
        })
    };
    let stem = |word: &str| match result.is_document() {
        true => hash(word.to_lowercase().trim_end_matches(['d', 'e', 's'])),
        false => hash(word),
    };
    result.nodes.iter().find_map(|block| {
        let (mut changed, mut run) = (FxHashMap::default(), 0);
        block.children.iter().find_map(|&node| {
            let (is_ours, is_theirs, code) = (is_in(OURS, node), is_in(LIVE, node), result.code(node));
            run += usize::from(is_ours && is_theirs);
            let is_line = result.nodes[node].children.is_empty();
            let is_heading = !is_line && result.nodes[node].parent == ROOT && result.source.language().is_none();
            let (code, author) = match is_heading {
                true => (result.head(node), result.head(node).find_map(|at| origins.author(at))),
                false => (code, (is_line && is_ours != is_theirs).then_some(if is_ours { OURS } else { LIVE })),
            };
            let author = author.filter(|_| result.tokens[code.clone()].iter().any(Token::is_name))?;
            // The two branches of an old `if` may get the same line. Those of a new `try` were meant to differ.
            let clause = Some(result.nodes[node].clause.start).filter(|&at| origins.of(at)[BASE].is_some());
            let words = Vec::from_iter(result.bare_words(code.clone()).into_iter().map(stem));
            let earlier = changed.insert((words, clause, is_line.then_some(run)), author)?;
            (earlier != author).then_some(code.start)
        })
    })
}

/// What one side added in a row.
struct Passage {
    /// In the result.
    place: Range<usize>,
    /// In that side's text.
    tokens: Range<usize>,
    /// Each run of three words. Two long texts have many words in common by chance, but few of these.
    phrases: FxHashSet<u64>,
}

/// Our passage with mostly the phrases of one of theirs, in the same block or anywhere in a document. Two definitions may
/// well be alike, and so may what logged edits put in two places.
pub fn passage(sides: &Sides, origins: &Origins) -> Option<usize> {
    let (Sides { ours, live, .. }, own) = (sides, passages(origins, OURS));
    let theirs = if own.is_empty() { Vec::new() } else { passages(origins, LIVE) };
    let mut holders: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (index, passage) in theirs.iter().enumerate() {
        passage.phrases.iter().for_each(|&phrase| holders.entry(phrase).or_default().push(index));
    }
    let defines = |version: &Version, passage: &Passage| {
        version.is_code()
            && !version.is_document()
            && version.nodes_in(passage.tokens.clone()).into_iter().any(|node| version.is_declaration(node))
    };
    let are_twins = |one: &Passage, other: &Passage, common: usize| {
        let meet = one.place.end == other.place.start || other.place.end == one.place.start;
        let is_same_block = sides.live_node(ours.spanning(one.tokens.start)) == Some(live.spanning(other.tokens.start));
        let least = if meet || is_same_block { LEAST_PHRASES } else { LEAST_PHRASES_APART };
        common >= least
            && common as f32 >= NEARLY_EQUAL * one.phrases.len().min(other.phrases.len()) as f32
            && (meet || !sides.is_logged && (is_same_block || live.is_document()))
            && !(defines(ours, one) && defines(live, other))
    };
    let has_twin = |one: &&Passage| {
        let mut common: FxHashMap<usize, usize> = FxHashMap::default();
        let sharing =
            one.phrases.iter().filter_map(|phrase| holders.get(phrase)).filter(|all| all.len() <= MOST_HOLDERS);
        sharing.flatten().for_each(|&index| *common.entry(index).or_default() += 1);
        common.into_iter().any(|(index, common)| are_twins(one, &theirs[index], common))
    };
    own.iter().find(has_twin).map(|passage| passage.place.start)
}

fn passages(origins: &Origins, side: usize) -> Vec<Passage> {
    let version = origins.versions[side];
    let added = (0..origins.ids.len()).filter(|&at| origins.author(at) == Some(side));
    let added = Vec::from_iter(added.filter_map(|at| Some((at, origins.of(at)[side]?))));
    let passage = |run: &[(usize, usize)]| {
        let ((start, first), length) = (run[0], run.len());
        let words = Vec::from_iter(version.words(first..first + length).map(|at| hash(version.spelling(at))));
        Passage {
            place: start..start + length,
            tokens: first..first + length,
            phrases: words.windows(3).map(hash).collect(),
        }
    };
    let runs = added.chunk_by(|one, next| (one.0 + 1, one.1 + 1) == *next);
    runs.filter(|run| run.len() > LEAST_PHRASES).map(passage).collect()
}

/// A version is one thing even if its numbers have names: our `MINOR = 4` with their `PATCH = 2` is neither side's.
pub fn version(origins: &Origins, result: &Version) -> Option<usize> {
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
