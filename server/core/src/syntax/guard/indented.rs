//! What an excerpt of Python must keep, since its compiler judges a statement by what is round it.

use std::ops::Range;

use super::neighbours::{ends_alike, starts_alike};
use crate::edit::Hunk;
use crate::syntax::Source;
use crate::syntax::excerpt::lines;
use crate::text::{Text, indentation};

/// `touched`, widened to whole statements, and to all whose meaning the hunks may have changed. Sorted and disjoint.
///
/// ```text
/// for a in b:   became   if b:       the block stays, for its `break`
/// for a in b:            for a in c: it need not
/// nonlocal a                         the outermost function stays, for where it binds `a`
/// ```
pub fn in_reach(before: &Text, after: &Source, hunks: &[Hunk], touched: &[Range<usize>]) -> Vec<Range<usize>> {
    let (text, statements) = (after.text(), statements(after));
    let index_at = |offset: usize| statements.partition_point(|each| each.range.end <= offset);
    let start_of = |index: usize| statements.get(index).map_or(text.len(), |each| each.range.start);
    let ends = block_ends(&statements);
    let past_block = |first: usize, margin: usize| {
        let is_outside = |&index: &usize| statements.get(index).is_none_or(|each| each.margin <= margin);
        std::iter::successors(Some(first), |&index| ends.get(index).copied())
            .find(is_outside)
            .map_or(text.len(), start_of)
    };
    let mut kept = Vec::new();
    for (hunk, near) in hunks.iter().zip(touched) {
        let changed = hunk.before.clone().map(|at| before.line(at)).chain(hunk.after.clone().map(|at| text.line(at)));
        let margin = changed.filter(|line| !line.trim_ascii().is_empty()).map(|line| indentation(line).len()).min();
        let is_one_line = hunk.before.len() == 1 && hunk.after.len() == 1;
        let keeps_its_kind = is_one_line && starts_alike(before, text, hunk) && ends_alike(before, text, hunk);
        let next = index_at(near.end.saturating_sub(1)) + 1;
        let end = past_block(next, margin.filter(|_| !keeps_its_kind).unwrap_or(usize::MAX));
        kept.push(start_of(index_at(near.start)).min(near.start)..end);
    }
    let mut function: Option<(usize, &Statement)> = None;
    for (index, statement) in statements.iter().enumerate() {
        let starts = |word: &str| statement.code.starts_with(word);
        function = function.filter(|(_, head)| head.margin < statement.margin);
        function = function.or((starts("def ") || starts("async def ")).then_some((index, statement)));
        let is_async_generator = || starts("yield") && function.is_some_and(|(_, head)| head.code.starts_with("async"));
        if starts("from __future__") {
            kept.push(0..statement.range.end);
        } else if starts("global ") || starts("nonlocal ") || is_async_generator() {
            let (first, head) = function.unwrap_or((index, statement));
            kept.push(head.range.start..past_block(first + 1, head.margin));
        }
    }
    kept.sort_unstable_by_key(|range| range.start);
    kept.dedup_by(|next, last| (next.start <= last.end).then(|| last.end = last.end.max(next.end)).is_some());
    kept
}

/// For each statement, the index of the next one that is less indented.
fn block_ends(statements: &[Statement]) -> Vec<usize> {
    let (mut ends, mut open) = (vec![statements.len(); statements.len()], Vec::<usize>::new());
    for (index, statement) in statements.iter().enumerate() {
        while let Some(deeper) = open.pop_if(|earlier| statements[*earlier].margin > statement.margin) {
            ends[deeper] = index;
        }
        open.push(index);
    }
    ends
}

/// A statement, or the head of a block.
struct Statement<'a> {
    /// Of all its lines.
    range: Range<usize>,
    margin: usize,
    /// That of its first line.
    code: &'a str,
}

fn statements(source: &Source) -> Vec<Statement<'_>> {
    let (mut statements, mut goes_on) = (Vec::<Statement>::with_capacity(source.text().line_count()), false);
    for line in lines(source).filter(|line| !line.code.is_empty()) {
        let continued = std::mem::replace(&mut goes_on, line.is_unfinished());
        match statements.last_mut().filter(|_| continued) {
            Some(last) => last.range.end = line.range.end,
            None => statements.push(Statement { range: line.range, margin: line.margin, code: line.code }),
        }
    }
    statements
}
