//! The parser's steps as a flat tree, which costs one allocation and needs no recursion to walk or to free.

use std::ops::Range;

use ra_ap_parser::{StrStep, SyntaxKind};

use super::{Steps, explained};
use crate::syntax::ranges::Shifts;
use crate::syntax::{SyntaxError, Unparsed};

#[derive(Debug)]
pub struct Tree {
    /// Nodes and tokens in the text's order, each node before what it holds.
    entries: Vec<Entry>,
    pub comments: Vec<Range<usize>>,
    /// Those of the lexer come first.
    pub errors: Vec<SyntaxError>,
}

/// Texts that are parsed are far shorter than these numbers can count.
#[derive(Debug, Clone, Copy)]
struct Entry {
    kind: SyntaxKind,
    start: u32,
    end: u32,
    /// How many entries it and its descendants are.
    size: u32,
}

/// A node or a token. It has no comment or white space at either end.
#[derive(Clone, Copy)]
pub struct Node<'a>(&'a [Entry]);

impl Tree {
    pub fn of(text: &str) -> Result<Self, Unparsed> {
        let parsed = Steps::of(text)?;
        let errors = parsed.tokens.errors().map(|(index, why)| SyntaxError::new(parsed.tokens.text_start(index), why));
        let mut tree = Self {
            entries: Vec::with_capacity(2 * parsed.tokens.len()),
            comments: Vec::new(),
            errors: errors.collect(),
        };
        // The entries from `unplaced` on are nodes that have no token yet.
        let (mut open, mut at, mut code_end, mut unplaced) = (Vec::new(), 0, 0, 0);
        parsed.replay(|step| match step {
            StrStep::Enter { kind } => {
                open.push(tree.entries.len());
                tree.entries.push(Entry { kind, start: code_end, end: code_end, size: 1 });
            }
            StrStep::Token { kind, text } => {
                let start = at;
                at += text.len() as u32;
                if kind == SyntaxKind::COMMENT {
                    tree.comments.push(start as usize..at as usize);
                } else if kind != SyntaxKind::WHITESPACE {
                    tree.entries[unplaced..].iter_mut().for_each(|entry| (entry.start, entry.end) = (start, start));
                    tree.entries.push(Entry { kind, start, end: at, size: 1 });
                    (code_end, unplaced) = (at, tree.entries.len());
                }
            }
            StrStep::Exit => {
                let Some(index) = open.pop() else { return };
                (tree.entries[index].end, tree.entries[index].size) = (code_end, (tree.entries.len() - index) as u32);
            }
            StrStep::Error { msg, pos } => tree.errors.push(explained(text, msg, pos)),
        })?;
        Ok(tree)
    }

    /// The tree of a shortened text, with the offsets of the whole one.
    pub fn shifted(mut self, shifts: &Shifts) -> Self {
        for entry in &mut self.entries {
            let range = shifts.original_range(&(entry.start as usize..entry.end as usize));
            (entry.start, entry.end) = (range.start as u32, range.end as u32);
        }
        self.comments.iter_mut().for_each(|comment| *comment = shifts.original_range(comment));
        self
    }

    pub fn leaves(&self) -> impl Iterator<Item = Node<'_>> {
        self.nodes().filter(|node| node.0.len() == 1 && !node.range().is_empty())
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.entries.len()).map(|index| Node::first_of(&self.entries[index..]))
    }
}

impl<'a> Node<'a> {
    fn first_of(entries: &'a [Entry]) -> Self {
        Self(&entries[..entries[0].size as usize])
    }

    pub fn kind(self) -> SyntaxKind {
        self.0[0].kind
    }

    pub fn range(self) -> Range<usize> {
        self.0[0].start as usize..self.0[0].end as usize
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let mut rest = &self.0[1..];
        std::iter::from_fn(move || {
            let child = (!rest.is_empty()).then(|| Self::first_of(rest))?;
            rest = &rest[child.0.len()..];
            Some(child)
        })
    }

    pub fn child(self, kind: SyntaxKind) -> Option<Self> {
        self.children().find(|child| child.kind() == kind)
    }
}
