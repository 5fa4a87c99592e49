//! The insides of two paired blocks, as two lists that can be compared.

use std::ops::Range;

use super::matcher::{Matcher, counts};
use crate::merge::version::Kind;

/// How many new blocks deep a statement is still found.
const MOST_WRAPPERS: usize = 8;

/// A child of a block, or a run of a block's own tokens, such as its head.
#[derive(Clone)]
pub struct Item {
    pub tokens: Range<usize>,
    pub node: Option<usize>,
    pub hash: u64,
    /// Whether it lies in a block that only its side has.
    pub is_wrapped: bool,
}

impl Matcher<'_> {
    /// A block that only one side has, and that holds what the other has at this level, gives way to its items:
    ///
    /// ```text
    /// a()        with lock:
    /// b()    →       a()
    ///                b()
    /// ```
    pub fn items(&self, blocks: [usize; 2]) -> [Vec<Item>; 2] {
        let mut items = [0, 1].map(|side| self.inside(side, blocks[side], false));
        for _ in 0..MOST_WRAPPERS {
            let ids = |side: usize| {
                items[side].iter().filter_map(|item| item.node).flat_map(move |node| self.ids(side, node))
            };
            let counts = counts([0, 1].map(ids));
            let surplus = |side: usize, id: u64| counts.get(&id).is_some_and(|count| count[side] > count[1 - side]);
            let is_wrapper = |side: usize, node: usize| {
                let version = self.versions[side];
                let is_missed = |inner: usize| {
                    // A short argument on a line of its own is there by chance.
                    let least = if version.statement(inner) == inner { 1 } else { 3 };
                    self.ids(side, inner).any(|id| surplus(1 - side, id))
                        && version.words(version.code(inner)).nth(least - 1).is_some()
                };
                // A new key or function may have a line by chance, but hardly two.
                let holds_several = || {
                    version
                        .descendants(node)
                        .filter(|&inner| surplus(1 - side, self.node_hash(side, inner)))
                        .nth(1)
                        .is_some()
                };
                self.ids(side, node).all(|id| surplus(side, id))
                    && version.descendants(node).any(is_missed)
                    && (version.nodes[node].name.is_none() || holds_several())
            };
            let mut is_done = true;
            items = [0, 1].map(|side| {
                let mut opened = Vec::with_capacity(items[side].len());
                for item in &items[side] {
                    match item.node.filter(|&node| is_wrapper(side, node)) {
                        Some(node) => {
                            opened.extend(self.inside(side, node, true));
                            is_done = false;
                        }
                        None => opened.push(item.clone()),
                    }
                }
                opened
            });
            if is_done {
                break;
            }
        }
        items
    }

    /// All that a node can be known by.
    fn ids(&self, side: usize, node: usize) -> impl Iterator<Item = u64> {
        let name = self.versions[side].nodes[node].name.as_ref().map(|name| name.1);
        [Some(self.node_hash(side, node)), name.or_else(|| self.signature(side, node))].into_iter().flatten()
    }

    fn inside(&self, side: usize, block: usize, is_wrapped: bool) -> Vec<Item> {
        let version = self.versions[side];
        // A block's `}` is not its wrapper's.
        let own = |tokens| Item {
            hash: self.run_hash(side, &tokens) ^ u64::from(!is_wrapped),
            tokens,
            node: None,
            is_wrapped,
        };
        let child = |&node: &usize| Item {
            tokens: version.code(node),
            node: Some(node),
            hash: self.node_hash(side, node),
            is_wrapped,
        };
        // An emptied clause leaves `if (a) {` and `} else {` in one run.
        let ends_clause =
            |at: usize| version.starts_line(at) && version.is(at, Kind::Close) && version.spelling(at - 1) == "{";
        let clauses = version.own(block).flat_map(|run| {
            let ends = (run.start + 1..run.end).filter(|&at| ends_clause(at)).chain([run.end]);
            ends.scan(run.start, |start, end| Some(std::mem::replace(start, end)..end))
        });
        let mut items: Vec<_> = version.nodes[block].children.iter().map(child).chain(clauses.map(own)).collect();
        items.sort_by_key(|item| item.tokens.start);
        items
    }
}
