//! What every step of the matching shares: the two versions, and the ways to pair tokens.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::pairs::Matching;
use crate::diff::align;
use crate::merge::history::KeptLines;
use crate::merge::version::{Kind, Version, hash};

pub struct Matcher<'a> {
    pub versions: [&'a Version<'a>; 2],
    pub found: Matching,
    /// Running sums of a number for each line that an edit is known to have kept, so that it equals only itself.
    identities: [Vec<u64>; 2],
    /// How many symbols have each name.
    pub names: FxHashMap<u64, [usize; 2]>,
    /// How many nodes have each code.
    codes: OnceCell<FxHashMap<u64, [usize; 2]>>,
}

impl<'a> Matcher<'a> {
    pub fn new(versions: [&'a Version<'a>; 2], kept: Option<&KeptLines>) -> Self {
        let found = Matching::empty(versions.map(|each| each.tokens.len()), versions.map(|each| each.nodes.len()));
        let names = counts(versions.map(|each| each.nodes.iter().filter_map(|node| Some(node.name.as_ref()?.1))));
        let identities = kept.map(|kept| identities(versions, kept)).unwrap_or_default();
        Self { versions, found, identities, names, codes: OnceCell::new() }
    }

    /// Whether the new version has an old node's code more often than the old one.
    pub fn is_copied(&self, old: usize) -> bool {
        let all = |side: usize| (1..self.versions[side].nodes.len()).map(move |node| self.node_hash(side, node));
        let [before, after] = self.codes.get_or_init(|| counts([0, 1].map(all)))[&self.node_hash(0, old)];
        after > before
    }

    pub fn identity(&self, side: usize, tokens: &Range<usize>) -> u64 {
        let sums = &self.identities[side];
        sums.get(tokens.end).map_or(0, |end| end.wrapping_sub(sums[tokens.start]))
    }

    pub fn run_hash(&self, side: usize, tokens: &Range<usize>) -> u64 {
        self.versions[side].hash(tokens.clone()) ^ self.identity(side, tokens)
    }

    pub fn node_hash(&self, side: usize, node: usize) -> u64 {
        self.versions[side].hashes[node] ^ self.identity(side, &self.versions[side].code(node))
    }

    pub fn signature(&self, side: usize, node: usize) -> Option<u64> {
        Some(self.versions[side].signature(node)? ^ self.identity(side, &self.versions[side].head(node)))
    }

    /// Pairs two nodes token by token, if they are the same code.
    pub fn pair_if_equal(&mut self, old: usize, new: usize) -> bool {
        let [before, after] = self.versions;
        let (from, to) = (before.code(old), after.code(new));
        if self.node_hash(0, old) != self.node_hash(1, new) || !before.ids(from.clone()).eq(after.ids(to.clone())) {
            return false;
        }
        from.clone().zip(to.clone()).for_each(|(old, new)| self.found.link(old, new));
        // Layout may differ, and with it the trees.
        for inner in before.descendants(old) {
            let code = before.code(inner);
            let place = code.start - from.start + to.start..code.end - from.start + to.start;
            let mut candidates = after.ancestors(after.owner(place.start)).take_while(|&node| node != new);
            if let Some(partner) = candidates.find(|&node| after.code(node) == place) {
                self.found.link_nodes(inner, partner);
            }
        }
        true
    }

    /// A word among look-alikes stays unpaired. Which of two dots is the new one makes no difference.
    pub fn align_tokens(&mut self, old: Range<usize>, new: Range<usize>) {
        let ids = [(0, &old), (1, &new)].map(|(side, tokens)| {
            let this = &*self;
            tokens.clone().map(move |at| this.versions[side].tokens[at].id ^ this.identity(side, &(at..at + 1)))
        });
        if ids[0].clone().eq(ids[1].clone()) {
            return old.zip(new).for_each(|(old, new)| self.found.link(old, new));
        }
        let [one, other] = places(ids);
        for (at, (one, other)) in old.zip(one.into_iter().zip(other)) {
            match one {
                Some(place) if one == other || !self.versions[0].tokens[at].is_word() => {
                    self.found.link(at, new.start + place)
                }
                _ => self.found.doubtful[0][at] = one.or(other).is_some(),
            }
        }
    }

    /// A kept line that the blocks gave no partner, because the edit split its block or changed its name, is still itself.
    /// Unless that `is_certain`, it can't be in a symbol other than the one that its own became.
    pub fn pair_kept_lines(&mut self, kept: &KeptLines, is_certain: bool) {
        let [before, after] = self.versions;
        for (mut old, mut new) in kept_tokens(self.versions, kept) {
            // The `}` of `} else {` goes with its `{`, wherever the rest of the line does.
            if old.len().min(new.len()) > 1 && before.is(old.start, Kind::Close) && after.is(new.start, Kind::Close) {
                let is_taken = usize::from(self.found.new_token(old.start).is_some());
                (old.start, new.start) = (old.start + is_taken, new.start + is_taken);
            }
            let nodes = (before.owner(old.start), after.owner(new.start));
            let agrees = || {
                let was = before
                    .ancestors(nodes.0)
                    .skip(1)
                    .find_map(|node| self.found.new_node(node).filter(|_| before.nodes[node].name.is_some()));
                was == after
                    .ancestors(nodes.1)
                    .skip(1)
                    .find(|&node| after.nodes[node].name.is_some() && self.found.old_node(node).is_some())
            };
            if self.found.is_free(0, old.clone()) && self.found.is_free(1, new.clone()) && (is_certain || agrees()) {
                if before.head(nodes.0).start == old.start
                    && after.head(nodes.1).start == new.start
                    && self.found.new_node(nodes.0).or(self.found.old_node(nodes.1)).is_none()
                {
                    self.found.link_nodes(nodes.0, nodes.1);
                }
                self.align_tokens(old, new);
            }
        }
    }

    /// An edit may leave a line under a new head, and type it again under the old one. It could then be either.
    pub fn doubt_retyped_lines(&mut self, kept: &KeptLines) {
        let [before, after] = self.versions;
        for (old, new) in kept_tokens(self.versions, kept) {
            let is_statement =
                before.code(before.owner(old.start)) == old && before.ids(old.clone()).eq(after.ids(new.clone()));
            if is_statement && self.found.is_free(1, new) && self.found.new_run(old.clone()).is_some() {
                old.clone().for_each(|at| self.found.unlink(at));
                self.found.doubtful[0][old].fill(true);
            }
        }
    }

    /// A closing bracket goes with its opening one: in `f(a)` → `f(g(a))` it is the last.
    pub fn pair_brackets(&mut self) {
        let [before, after] = self.versions;
        let mut wanted = Vec::new();
        for (at, token) in before.tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Close) {
            let opener = token.mate().and_then(|opener| self.found.new_token(opener));
            let closer = opener.filter(|&opener| after.is(opener, Kind::Open)).and_then(|at| after.tokens[at].mate());
            // A bracket with no mate is being typed, and says nothing.
            let is_unbalanced = opener.is_some() && closer.is_none();
            if self.found.new_token(at) != closer && !is_unbalanced {
                self.found.unlink(at);
                wanted.extend(closer.map(|closer| (at, closer)));
            }
        }
        for (old, new) in wanted {
            if self.found.old_token(new).is_none() && before.tokens[old].id == after.tokens[new].id {
                self.found.link(old, new);
            }
        }
    }
}

/// How often each side has each id.
pub fn counts(sides: [impl Iterator<Item = u64>; 2]) -> FxHashMap<u64, [usize; 2]> {
    let mut counts: FxHashMap<u64, [usize; 2]> = FxHashMap::default();
    for (side, ids) in sides.into_iter().enumerate() {
        ids.for_each(|id| counts.entry(id).or_default()[side] += 1);
    }
    counts
}

/// The indexes on both sides of each id that each side has once, in the old order.
pub fn unique_pairs(sides: [impl Iterator<Item = (usize, u64)>; 2]) -> Vec<(usize, usize)> {
    let mut seen: FxHashMap<u64, [(usize, usize); 2]> = FxHashMap::default();
    for (side, ids) in sides.into_iter().enumerate() {
        for (at, id) in ids {
            let seen = &mut seen.entry(id).or_default()[side];
            *seen = (seen.0 + 1, at);
        }
    }
    let unique = seen.into_values().filter(|[old, new]| old.0 == 1 && new.0 == 1);
    let mut pairs: Vec<_> = unique.map(|[old, new]| (old.1, new.1)).collect();
    pairs.sort_unstable();
    pairs
}

/// [`align::places`] for ids of any size.
pub fn places(sides: [impl Iterator<Item = u64>; 2]) -> [Vec<Option<usize>>; 2] {
    let mut numbers: FxHashMap<u64, u32> = FxHashMap::default();
    let [old, new] = sides.map(|ids| {
        let number = |id| {
            let next = numbers.len() as u32;
            *numbers.entry(id).or_insert(next)
        };
        ids.map(number).collect::<Vec<_>>()
    });
    align::places(&old, &new)
}

fn identities([before, after]: [&Version; 2], kept: &KeptLines) -> [Vec<u64>; 2] {
    let mut sums = [vec![0_u64; before.tokens.len() + 1], vec![0; after.tokens.len() + 1]];
    let block = |version: &Version, token: usize| {
        let owner = version.owner(token);
        let block = if version.nodes[owner].children.is_empty() { version.nodes[owner].parent } else { owner };
        version.nodes[block].name.as_ref().map_or_else(|| version.hash(version.head(block)), |name| name.1)
    };
    let same =
        kept_tokens([before, after], kept).filter(|(old, new)| before.ids(old.clone()).eq(after.ids(new.clone())));
    let mut same = same.peekable();
    while let Some((old, new)) = same.next() {
        // A delete from below one `[[bin]]` down to the next has kept the head of the one and the lines of the other.
        let has_other_lines = same.peek().is_some_and(|(was, is)| {
            let [was, is] =
                [(before, was), (after, is)].map(|(version, tokens)| version.nodes[version.owner(tokens.start)].parent);
            is == after.owner(new.start)
                && was != before.owner(old.start)
                && before.hash(before.head(was)) == before.hash(old.clone())
        });
        if has_other_lines {
            continue;
        }
        // An edit that came from a line diff may have "kept" a `}` or a twin line from another block.
        if before.margin(old.start) != after.margin(new.start) || block(before, old.start) == block(after, new.start) {
            (sums[0][old.start + 1], sums[1][new.start + 1]) =
                (hash(old.start.to_string()), hash(old.start.to_string()));
        }
    }
    for sums in &mut sums {
        (1..sums.len()).for_each(|at| sums[at] = sums[at].wrapping_add(sums[at - 1]));
    }
    sums
}

/// The tokens of each kept line, if it has any.
fn kept_tokens<'a>(
    versions: [&'a Version; 2],
    kept: &'a KeptLines,
) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let mut next = [0, 0];
    kept.pairs().take(versions[0].text.line_count()).filter_map(move |(old_line, new_line)| {
        let [old, new] = [(0, old_line), (1, new_line)].map(|(side, line)| {
            let version = versions[side];
            let count =
                |from: usize, line| version.tokens[from..].iter().take_while(|token| token.line() < line).count();
            let start = next[side] + count(next[side], line);
            next[side] = start + count(start, line + 1);
            start..next[side]
        });
        (!old.is_empty() && !new.is_empty()).then_some((old, new))
    })
}
