//! Finds places of the snapshot in the live text.

use std::ops::Range;

use super::matching::{self, Matching};
use super::version::Version;
use crate::syntax::Source;

/// Where `range` of `base` is in `live`, or `None` if it is gone or could be in several places.
pub fn locate(base: &Source, range: Range<usize>, live: &Source) -> Option<Range<usize>> {
    if base.text() == live.text() { Some(range) } else { Locator::new(base, live).find(range) }
}

/// The same for many places, with the texts matched once.
pub struct Locator<'a> {
    old: Version<'a>,
    new: Version<'a>,
    matching: Matching,
}

impl<'a> Locator<'a> {
    pub fn new(base: &'a Source, live: &'a Source) -> Self {
        let (old, new) = (Version::of(base), Version::of(live));
        Self { matching: matching::between(&old, &new, None), old, new }
    }

    pub fn find(&self, range: Range<usize>) -> Option<Range<usize>> {
        if range.start == self.old.text.len() {
            return Some(self.new.text.len()..self.new.text.len());
        }
        let first = self.old.tokens.partition_point(|token| token.bytes().end <= range.start);
        let end = self.old.token_from(range.end);
        if first >= end
            && !(range.is_empty()
                && first < self.old.tokens.len()
                && self.old.line(first) == self.old.text.line_of(range.start))
        {
            return self.in_gap(first, &range);
        }
        let start = self.start(first, range.start)?;
        let end = if range.is_empty() { start } else { self.end(end, range.end)? };
        (start <= end).then_some(start..end)
    }

    /// A statement's first token may have changed, and its start is still its start.
    fn start(&self, token: usize, offset: usize) -> Option<usize> {
        let (old, new) = (&self.old, &self.new);
        let starts = old
            .ancestors(old.owner(token))
            .take_while(|&node| old.nodes[node].depth > 0 && old.nodes[node].tokens.start == token);
        let by_node =
            starts.filter_map(|node| self.matching.new_node(node)).next().map(|node| new.nodes[node].tokens.start);
        let now = self.matching.new_token(token).or(by_node)?;
        let (was, is) = (old.tokens[token].bytes(), new.tokens[now].bytes());
        if offset >= was.start {
            return Some(new.text.as_str().floor_char_boundary(is.end.min(is.start + offset - was.start)));
        }
        let now = by_node.unwrap_or(now);
        let lines_above = old.line(token) - old.text.line_of(offset);
        let line = (new.line(now).saturating_sub(lines_above)).max(new.lines_before(now).start);
        let is_line_start = old.text.is_line_start(offset) && new.starts_line(now);
        Some(if is_line_start {
            new.text.line_start(line)
        } else {
            new.gap(now).end.saturating_sub(was.start - offset).max(new.gap(now).start)
        })
    }

    fn end(&self, end: usize, offset: usize) -> Option<usize> {
        let (old, new) = (&self.old, &self.new);
        let ends = old
            .ancestors(old.owner(end - 1))
            .take_while(|&node| old.nodes[node].depth > 0 && old.nodes[node].tokens.end == end);
        let by_node =
            ends.filter_map(|node| self.matching.new_node(node)).next().map(|node| new.nodes[node].tokens.end);
        let was = old.tokens[end - 1].bytes();
        if offset < was.end {
            let is = new.tokens[self.matching.new_token(end - 1)?].bytes();
            return Some(new.text.as_str().floor_char_boundary(is.end.min(is.start + offset - was.start)));
        }
        let now = by_node.or_else(|| Some(self.matching.new_token(end - 1)? + 1))?;
        if offset > was.end && old.text.is_line_start(offset) && new.starts_line(now) {
            let lines_below = old.text.line_of(offset) - old.line(end - 1);
            return Some(new.text.line_start((new.line(now - 1) + lines_below).min(new.line(now))));
        }
        Some((new.gap(now).start + offset - was.end).min(new.gap(now).end))
    }

    /// A place in the layout before `token`, which must be the same beside one of its neighbours.
    fn in_gap(&self, token: usize, range: &Range<usize>) -> Option<Range<usize>> {
        let (old, new, gap) = (&self.old, &self.new, self.old.gap(token));
        let [before, after] = self.matching.sides_of(token..token);
        let (head, tail) = (&old.text[gap.start..range.end], &old.text[range.start..gap.end]);
        let from_start = before
            .map(|at| new.gap(at))
            .filter(|now| new.text[now.clone()].starts_with(head))
            .map(|now| now.start + head.len() - range.len());
        let from_end = after
            .map(|at| new.gap(at))
            .filter(|now| new.text[now.clone()].ends_with(tail))
            .map(|now| now.end - tail.len());
        from_start.or(from_end).map(|start| start..start + range.len())
    }
}
