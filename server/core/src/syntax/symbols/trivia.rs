//! Comments and attributes, and which definition each belongs to.

use std::ops::Range;

use crate::syntax::ranges::{between, trimmed};
use crate::text::Text;

/// Words that mark the comments at the top of a file as being about the file.
const HEADER_WORDS: &[&str] = &[
    "copyright",
    "spdx-",
    "licensed",
    "-*-",
    "coding:",
    "frozen_string_literal",
    "$schema",
    "<reference ",
    "@ts-nocheck",
    "eslint-disable ",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Belongs to the definition directly below it, or to the one whose line it ends.
    Comment,
    /// A comment that the language binds to the next definition, across blank lines too.
    Doc,
    Attribute,
    /// A comment about the file or the enclosing block.
    Header,
    /// Part of the definition before it that the tree keeps apart, such as a here-document.
    Trailer,
}

/// In the text's order, and disjoint.
#[derive(Default)]
pub struct Trivia(Vec<(Role, Range<usize>)>);

/// What comes before a definition's first token.
pub struct Preamble {
    pub start: usize,
    pub docs: Vec<Range<usize>>,
    pub attributes: Vec<Range<usize>>,
    pub first_token: usize,
}

impl Trivia {
    pub fn add(&mut self, role: Role, range: Range<usize>, text: &Text) {
        let role = if range.start == 0 && text.as_str().starts_with("#!") { Role::Header } else { role };
        let inside = trimmed(text.as_str(), range.clone());
        self.0.push((role, if role == Role::Trailer { range.start..inside.end } else { inside }));
    }

    /// Puts what was added in order, and drops the comments that are inside an attribute.
    pub fn settle(&mut self, text: &Text) {
        self.0.sort_by_key(|(_, range)| range.start);
        self.0.dedup_by(|(_, next), (_, kept)| next.end <= kept.end);
        self.mark_header(text);
    }

    /// Keeps a licence or an encoding line from being taken for the docs of the first definition.
    fn mark_header(&mut self, text: &Text) {
        let (mut end, mut marked, mut header) = (0, false, 0);
        for (index, (_, range)) in self.0.iter().take_while(|each| each.0 != Role::Doc).enumerate() {
            let (gap, comment) = (text[end..range.start].trim_start_matches("<?php"), &text[range.clone()]);
            let starts_docs = marked && ["/*", "///"].iter().any(|opener| comment.starts_with(opener));
            if !gap.trim().is_empty() || (marked && has_blank_line(gap)) || starts_docs {
                break;
            }
            let lowercase = comment.to_lowercase();
            marked |= HEADER_WORDS.iter().any(|word| lowercase.contains(word));
            header = if marked { index + 1 } else { header };
            end = range.end;
        }
        self.0[..header].iter_mut().filter(|each| each.0 == Role::Comment).for_each(|each| each.0 = Role::Header);
    }

    /// For a definition whose node covers `item`; grammars put attributes both inside that and before it.
    pub fn preamble(&self, item: &Range<usize>, text: &Text) -> Preamble {
        let inside = self.0.partition_point(|(_, range)| range.start < item.start);
        let (mut first_token, mut end) = (item.start, inside);
        while let Some((_, range)) = self.0.get(end).filter(|each| each.1.start == first_token && each.1.end < item.end)
        {
            first_token = trimmed(text.as_str(), range.end..item.end).start;
            end += 1;
        }
        let first = self.first_attached(inside, item.start, text);
        let mut preamble = Preamble { start: item.start, docs: Vec::new(), attributes: Vec::new(), first_token };
        let mut previous: Option<(bool, usize)> = None;
        for (role, range) in &self.0[first..end] {
            let ends_attribute =
                previous.is_some_and(|(attribute, end)| attribute && !text[end..range.start].contains('\n'));
            let is_attribute = *role == Role::Attribute || ends_attribute;
            let runs = if is_attribute { &mut preamble.attributes } else { &mut preamble.docs };
            match runs.last_mut() {
                Some(run) if previous.is_some_and(|previous| previous.0 == is_attribute) => run.end = range.end,
                _ => runs.push(range.clone()),
            }
            preamble.start = preamble.start.min(range.start);
            previous = Some((is_attribute, range.end));
        }
        preamble
    }

    /// The index of the first of the trivia before index `end` that belong to a definition at `start`.
    ///
    /// ```text
    /// a(); // not this
    /// // nor this
    ///
    /// // but this
    /// fn f() {}
    /// ```
    fn first_attached(&self, end: usize, start: usize, text: &Text) -> usize {
        let (mut first, mut next, mut apart) = (end, start, false);
        for (index, (role, range)) in self.0[..end].iter().enumerate().rev() {
            let gap = &text[range.end.min(next)..next];
            if !gap.trim_end().is_empty() {
                break;
            }
            apart |= has_blank_line(gap);
            match role {
                Role::Header | Role::Trailer => break,
                Role::Attribute | Role::Doc => (first, apart) = (index, false),
                Role::Comment => {
                    let column = text.before_on_line(range.start).len();
                    if !apart && column == text.margin_at(range.start).len() && column <= text.margin_at(start).len() {
                        first = index;
                    }
                }
            }
            next = range.start;
        }
        first
    }

    /// `range` without the comments and white space that it ends with.
    pub fn without_last_comments(&self, mut range: Range<usize>, text: &Text) -> Range<usize> {
        range = trimmed(text.as_str(), range);
        let before = self.0.partition_point(|(_, each)| each.start < range.end);
        for (role, each) in self.0[..before].iter().rev() {
            if each.end != range.end || each.start <= range.start || matches!(role, Role::Attribute | Role::Trailer) {
                break;
            }
            range = trimmed(text.as_str(), range.start..each.start);
        }
        range
    }

    /// Where a line's code that stops at `end` stops with the comments and trailers that finish the line.
    pub fn line_end(&self, end: usize, text: &Text) -> usize {
        let (mut reached, mut finished) = (end, end);
        for (role, range) in &self.0[self.0.partition_point(|(_, range)| range.start < end)..] {
            if *role == Role::Attribute || !text[reached..range.start].trim_start_matches([' ', '\t']).is_empty() {
                break;
            }
            reached = range.end;
            if text.as_str()[reached..].trim_start_matches([' ', '\t']).starts_with('\n') {
                finished = reached;
            }
        }
        finished
    }

    /// The stretches of `range` between its comments.
    pub fn uncommented(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let from = &self.0[self.0.partition_point(|(_, each)| each.start < range.start)..];
        let comments =
            from.iter().take_while(move |each| each.1.end <= range.end).filter(|each| each.0 != Role::Attribute);
        between(range, comments.map(|each| each.1.clone()))
    }
}

pub fn has_blank_line(gap: &str) -> bool {
    gap.matches('\n').nth(1).is_some()
}
