//! The one check of a merged text.
//!
//! Parsed afresh, it must have just the tokens that were planned. Each must be in the block, the brackets and the list
//! that the three versions together give it. Nothing may be doubled, and the text has no defect that neither side has.

mod blocks;
mod branches;
mod defects;
mod names;
mod origins;
mod twins;

use stet_grammars::{Guard, Spacing};

use self::blocks::Blocks;
use self::origins::Origins;
use super::matching::places;
use super::outcome::{Faults, Reason, Splice};
use super::sides::{LIVE, OURS, Sides};
use super::version::{Kind, Position, Version};
use crate::syntax::Source;

const CLAUSES: [&str; 7] = ["where", "and", "or", "group", "having", "order", "limit"];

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
            faults.extend(twins::line(origins, result).map(|at| (at, Reason::Rival)));
            faults.extend(twins::version(origins, result).map(|at| (at, Reason::Changed)));
            faults.extend(names::undefined(sides, origins, result));
        }
    }
    faults.extend(twins::passage(sides, origins).map(|at| (at, Reason::Rival)));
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
            && origins.is_merged(result, at, |_, version, at| continues_line(version, at))
            && origins.is_merged(result, at, mate)
    };
    let fault = |at: usize| {
        let is_in_place = || {
            placed == Placed::New && origins.author(at).is_none()
                || blocks.is_in_place(at) && !branches::is_astray(origins, result, at)
        };
        if reads_the_same(at) { (!is_in_place()).then_some(Reason::Rival) } else { Some(Reason::Misread) }
    };
    (0..result.tokens.len()).filter_map(|at| Some((at, fault(at)?))).collect()
}

/// The first of a list says nothing, since an item may have come before it.
fn follows_comma(version: &Version, at: usize) -> Option<bool> {
    let token = &version.tokens[at];
    (!token.is_comment && token.kind != Kind::Close && !version.starts_list(at)).then_some(token.follows_comma)
}

/// Whether a line goes on from the one above: after a `\`, or in SQL for want of a `;`.
fn continues_line(version: &Version, at: usize) -> Option<bool> {
    if !version.starts_line(at) || version.tokens[at].is_comment {
        return None;
    }
    let is_sql = version.source.language().is_some_and(|language| language.guard == Guard::Sql);
    let last = version.tokens[..at].iter().rposition(|token| !token.is_comment).map_or(";", |at| version.spelling(at));
    let is_clause = is_sql
        && version.tokens[at].opener().is_none()
        && CLAUSES.iter().any(|word| word.eq_ignore_ascii_case(version.spelling(at)));
    Some(last == "\\" || is_clause && last != ";")
}

/// Where a line break ends a statement, or keeps a comment off the code before it.
fn follows_break(version: &Version, at: usize) -> Option<bool> {
    let token = &version.tokens[at];
    match token.is_comment {
        true => token.mate().map(|_| token.starts_line()),
        false => (version.spacing == Spacing::Indented).then_some(token.position == Position::First),
    }
}
