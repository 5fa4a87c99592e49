//! The one place that decides whether the live text already has something that we add, or lacks what we remove.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::merge::hunks::Hunk;
use crate::merge::matching::Matching;
use crate::merge::matching::similarity::Bag;
use crate::merge::sides::{BASE, LIVE, OURS, Sides, has_same_edges};
use crate::merge::version::{Kind, Position, Version};

/// A word that is new in more places than this says nothing of where a line went.
const MOST_PLACES: usize = 16;
const QUOTES_AND_MARGIN: [char; 4] = [' ', '\t', '"', '\''];

/// What makes the lines below it conditional without indenting them, in C, Rust and Make.
const CONDITIONS: [&str; 7] = ["#if", "#el", "#[cfg(", "ifdef ", "ifndef ", "ifeq ", "ifneq "];
const MOST_TOKENS_ABOVE: usize = 200;

pub struct Already<'a> {
    sides: &'a Sides<'a>,
    kept: OnceCell<[Vec<(u32, u32)>; 3]>,
    /// The live tokens that only the other side added, by their spelling.
    their_words: OnceCell<FxHashMap<&'a str, Vec<usize>>>,
    /// The statements that we add, by their code.
    our_statements: OnceCell<FxHashMap<u64, usize>>,
    /// How often each version has a statement, by its code.
    counts: OnceCell<FxHashMap<u64, [usize; 3]>>,
}

/// Where the live text has tokens that we add.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Found {
    Here(Range<usize>),
    /// In the same block, but past other code.
    Elsewhere(Range<usize>),
}

impl<'a> Already<'a> {
    pub fn new(sides: &'a Sides<'a>) -> Self {
        let (kept, their_words, our_statements, counts) = Default::default();
        Self { sides, kept, their_words, our_statements, counts }
    }

    /// Whether we change how many equal statements there are, and they did not. What looks like our change is then a
    /// twin out of place, as when two functions swap.
    pub fn is_twin(&self, Hunk { old, new }: &Hunk) -> bool {
        let Sides { base, ours, live, is_logged, .. } = self.sides;
        let count = || {
            let mut counts: FxHashMap<u64, [usize; 3]> = FxHashMap::default();
            for (side, version) in [base, ours, live].into_iter().enumerate() {
                version.hashes.iter().for_each(|&hash| counts.entry(hash).or_default()[side] += 1);
            }
            counts
        };
        let all = |version: &Version, run: &Range<usize>, test: fn([usize; 3]) -> bool| {
            let nodes = version.whole_nodes(run).filter(|nodes| !nodes.is_empty());
            nodes.is_some_and(|nodes| {
                nodes.iter().all(|&node| test(self.counts.get_or_init(count)[&version.hashes[node]]))
            })
        };
        !is_logged
            && (new.is_empty() && all(base, old, |[base, ours, live]| base > 1 && ours < base && live == base)
                || old.is_empty() && all(ours, new, |[base, ours, live]| base > 0 && ours > base && live == base))
    }

    pub fn has(&self, hunk: &Hunk) -> bool {
        let Sides { base, ours, .. } = self.sides;
        let Hunk { old, new } = hunk.clone();
        if new.is_empty() {
            return self.lacks(old.clone()) && self.is_closed_up(&old, hunk.new.start);
        }
        if !base.words(old.clone()).all(|at| self.is_gone(at, &new)) {
            return false;
        }
        let nodes = ours.whole_nodes(&new);
        let is_here = |&node: &usize| match self.find_node(node) {
            Some(Found::Here(_)) => true,
            Some(Found::Elsewhere(_)) => ours.is_declaration(node),
            None => false,
        };
        match nodes {
            Some(nodes) => nodes.iter().all(is_here),
            None => matches!(self.find(new), Some(Found::Here(_))),
        }
    }

    /// Where the other side added the same statement, whole, as one that we add.
    pub fn find_node(&self, node: usize) -> Option<Found> {
        let Sides { ours, live, .. } = self.sides;
        let place = self.sides.ours_to_live().new_run(ours.code(node))?;
        // In another layout it may be part of a line.
        let partner = live
            .nodes_in(place.clone())
            .into_iter()
            .next()
            .filter(|_| live.starts_line(place.start) && ours.statement(node) == node);
        let Some(partner) = partner else {
            return self
                .find(ours.code(node))
                .filter(|found| matches!(found, Found::Here(_)) || ours.are_items(&ours.code(node)));
        };
        let is_sibling = self.sides.live_node(ours.nodes[node].parent) == Some(live.nodes[partner].parent)
            && ours.tokens[ours.code(node).start].opener().and_then(|at| self.sides.live_token(at))
                == live.tokens[place.start].opener();
        (live.hashes[partner] == ours.hashes[node] && !self.is_conditional(node, partner))
            .then(|| self.find(ours.code(node)))?
            .filter(|found| is_sibling || matches!(found, Found::Here(_)))
    }

    /// Whether one side has our statement under a condition that the other lacks:
    ///
    /// ```text
    /// if bad:             #ifdef DEBUG
    ///     unlock()        #include <stdio.h>
    /// ```
    fn is_conditional(&self, own: usize, theirs: usize) -> bool {
        let Sides { ours, live, base_to_ours, base_to_live, .. } = self.sides;
        let (shared, this) = (self.sides.ours_to_live(), &live.nodes[theirs]);
        let siblings = live.nodes[this.parent].children.iter().map(|&each| &live.nodes[each]);
        let mut in_block = siblings.filter(|each| each.clause == this.clause).flat_map(|each| each.tokens.clone());
        let has_own_block = this.clause.clone().any(|at| live.is(at, Kind::Keyword) || live.tokens[at].is_word())
            && this.clause.clone().all(|at| live.is(at, Kind::Close) || self.sides.is_only_theirs(at))
            && in_block.all(|at| base_to_live.is_added(at));
        has_own_block
            || directives_above(ours, base_to_ours, own).any(|at| shared.new_token(at).is_none())
            || directives_above(live, base_to_live, theirs).any(|at| shared.old_token(at).is_none())
    }

    /// Where the other side added the same run of tokens as one that we add.
    pub fn find(&self, new: Range<usize>) -> Option<Found> {
        let Sides { base, ours, live, base_to_ours, base_to_live, .. } = self.sides;
        let shared = self.sides.ours_to_live();
        let place = shared.new_run(new.clone()).filter(|place| has_same_edges(shared, (ours, &new), (live, place)))?;
        let origins: Vec<usize> = live.words(place.clone()).filter_map(|at| base_to_live.old_token(at)).collect();
        // What we copy is not there at all, and what we move is there only if they moved it too.
        let is_copy = origins.iter().any(|&old| {
            base_to_ours.new_token(old).is_some()
                && !base_to_ours.has_moved(old)
                && !base_to_live.is_reordered(base.owner(old))
        });
        // Nor is it what they made of another line that we keep.
        let kept_as = base_to_live.old_node(live.owner(place.start)).and_then(|node| {
            base_to_ours
                .new_node(node)
                .filter(|_| !base_to_live.is_reordered(node) && !base_to_ours.has_moved(base.nodes[node].tokens.start))
        });
        let is_copy = is_copy
            || ours.nodes[ours.owner(new.start)].tokens.start == new.start
                && base_to_ours.old_node(ours.owner(new.start)).is_none_or(|old| base_to_ours.new_node(old) != kept_as)
                && kept_as
                    .is_some_and(|node| node != ours.owner(new.start) && live.code(live.owner(place.start)) == place);
        let is_unmoved = origins.len() == live.words(place.clone()).count()
            && self.is_same_place((BASE, origins[0]), (LIVE, place.start));
        match self.is_same_place((OURS, new.start), (LIVE, place.start)) {
            _ if is_copy || is_unmoved => None,
            true => Some(Found::Here(place)),
            false => origins.is_empty().then_some(Found::Elsewhere(place)),
        }
    }

    /// Whether tokens of two versions have the same kept token before them, or the same after them.
    fn is_same_place(&self, one: (usize, usize), other: (usize, usize)) -> bool {
        let kept = self.kept.get_or_init(|| self.kept_tokens());
        let [one, other] = [one, other].map(|(version, at)| {
            let next = kept[version].partition_point(|each| (each.0 as usize) < at);
            [next.wrapping_sub(1), next].map(|index| kept[version].get(index).map(|each| each.1))
        });
        one[0] == other[0] || one[1] == other[1]
    }

    /// The tokens that both sides kept and we did not move, in each version, with their index in the snapshot.
    fn kept_tokens(&self) -> [Vec<(u32, u32)>; 3] {
        let Sides { base, base_to_ours, base_to_live, .. } = self.sides;
        let kept = (0..base.tokens.len()).filter(|&at| !base_to_ours.has_moved(at));
        let places: Vec<_> =
            kept.filter_map(|at| Some([at, base_to_ours.new_token(at)?, base_to_live.new_token(at)?])).collect();
        [BASE, OURS, LIVE].map(|version| {
            let mut tokens: Vec<_> = places.iter().map(|place| (place[version] as u32, place[BASE] as u32)).collect();
            tokens.sort_unstable();
            tokens
        })
    }

    /// Whether a token that we remove is gone, or lives on only in `replacement`, or where both sides moved it.
    fn is_gone(&self, old: usize, replacement: &Range<usize>) -> bool {
        let Sides { base_to_ours, base_to_live, .. } = self.sides;
        let Some(live) = base_to_live.new_token(old) else { return true };
        self.sides.ours_to_live().old_token(live).is_some_and(|ours| {
            let is_added = base_to_ours.old_token(ours).is_none_or(|from| base_to_ours.has_moved(from));
            replacement.contains(&ours)
                || is_added
                    && self.is_same_place((OURS, ours), (LIVE, live))
                    && !self.is_same_place((BASE, old), (LIVE, live))
        })
    }

    /// Whether tokens that we delete are gone, and not just rewritten as part of another line:
    /// `import b` is still there in `import a, b`.
    pub fn lacks(&self, old: Range<usize>) -> bool {
        let Sides { base, live, base_to_live, .. } = self.sides;
        if !base.words(old.clone()).all(|at| self.is_gone(at, &(0..0))) || self.comes_back(&old) {
            return false;
        }
        // They sorted the list that it is in.
        let statement =
            base_to_live.new_node(base.statement(base.owner(old.start))).filter(|_| base.whole_nodes(&old).is_none());
        if statement.is_some_and(|now| has_item(live, now, base, &old, |at| self.sides.is_only_theirs(at))) {
            return false;
        }
        let their_words = self.their_words.get_or_init(|| {
            let mut places: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
            let added = (0..live.tokens.len()).filter(|&at| live.tokens[at].is_word() && self.sides.is_only_theirs(at));
            added.for_each(|at| places.entry(bare(live, at)).or_default().push(at));
            places
        });
        let lives_on = |node: usize| {
            let line = Bag::of(base, base.head(node));
            let names = base.head(node).filter(|&at| base.is(at, Kind::Name) || base.is(at, Kind::String));
            let places =
                names.filter_map(|at| their_words.get(bare(base, at))).filter(|places| places.len() <= MOST_PLACES);
            places.flatten().any(|&at| {
                let statement = live.statement(live.owner(at));
                let whole = if statement == live.owner(at) { live.head(statement) } else { live.code(statement) };
                Bag::of(live, whole).common(&line) == line.len()
            })
        };
        // A string has a token for each line, and one that is still being typed runs on over code.
        let is_in_string = |at: usize| {
            let places = their_words.get(base.text.line(base.line(at)).trim_matches(QUOTES_AND_MARGIN));
            let is_line = |&now: &usize| live.tokens[now].position == Position::Verbatim;
            base.tokens[at].position == Position::Verbatim && their_words.contains_key(bare(base, at))
                || base.starts_line(at) && places.is_some_and(|places| places.iter().any(is_line))
        };
        let nodes =
            base.nodes_in(old.clone()).into_iter().flat_map(|node| std::iter::once(node).chain(base.descendants(node)));
        !nodes.filter(|&node| !base.is_comment(node)).any(lives_on) && !old.into_iter().any(is_in_string)
    }

    /// Whether we move what they deleted, so that it would come back.
    fn comes_back(&self, old: &Range<usize>) -> bool {
        let Sides { base, ours, base_to_ours, .. } = self.sides;
        let is_only_ours = |new: usize| self.sides.ours_to_live().new_token(new).is_none();
        let has_moved = |at: usize| base_to_ours.has_moved(at) && base_to_ours.new_token(at).is_some_and(is_only_ours);
        let is_retyped = |node: usize| {
            let added = || {
                (1..ours.nodes.len())
                    .filter(|&own| base_to_ours.old_node(own).is_none())
                    .map(|own| (ours.hashes[own], own))
                    .collect()
            };
            self.our_statements.get_or_init(added).get(&base.hashes[node]).is_some_and(|&own| {
                let is_sibling = base_to_ours.new_node(base.nodes[node].parent) == Some(ours.nodes[own].parent);
                (is_sibling || base.nodes[node].name.is_some()) && is_only_ours(ours.code(own).start)
            })
        };
        let statement =
            base_to_ours.new_node(base.statement(base.owner(old.start))).filter(|_| base.whole_nodes(old).is_none());
        base.words(old.clone()).any(has_moved)
            || base.nodes_in(old.clone()).into_iter().any(is_retyped)
            || statement
                .is_some_and(|own| has_item(ours, own, base, old, |at| base_to_ours.is_added(at) && is_only_ours(at)))
    }

    /// Whether nothing stands where `old` was, which is before our token `new`: a new line there may be its rewrite.
    fn is_closed_up(&self, old: &Range<usize>, new: usize) -> bool {
        let Sides { base, base_to_live, .. } = self.sides;
        let [left, right] = self.sides.ours_to_live().sides_of(new..new);
        let is_whole = base.is_boundary(old.start) && base.is_boundary(old.end);
        left.is_some() && left == right
            || is_whole && !old.clone().any(|at| base_to_live.is_doubtful(at)) && self.is_all_ours(old)
    }

    /// Whether every new statement where `old` was is one that we add too.
    pub fn is_all_ours(&self, old: &Range<usize>) -> bool {
        let Sides { base, live, base_to_live, .. } = self.sides;
        let is_inline = base.whole_nodes(old).is_none() && (!base.starts_line(old.start) || base.are_items(old));
        !self.sides.place_of(old.clone()).any(|at| {
            live.tokens[at].is_word()
                && self.sides.is_only_theirs(at)
                && (is_inline
                    || base_to_live.old_node(live.owner(at)).is_none_or(|node| old.contains(&base.head(node).start)))
        })
    }
}

/// The starts of [`CONDITIONS`] among the new lines right above a node.
fn directives_above(version: &Version, matching: &Matching, node: usize) -> impl Iterator<Item = usize> {
    let above = (0..version.code(node).start).rev().take_while(|&at| matching.is_added(at)).take(MOST_TOKENS_ABOVE);
    above.filter(|&at| version.starts_line(at) && !version.tokens[at].is_comment).filter(|&at| {
        let line = version.text.line(version.line(at)).trim_ascii_start();
        CONDITIONS.iter().any(|start| line.starts_with(start))
    })
}

/// A word without its quotes, or a line of a string without its margin.
fn bare<'a>(version: &Version<'a>, token: usize) -> &'a str {
    version.spelling(token).trim_matches(QUOTES_AND_MARGIN)
}

/// Whether a statement has the first word of the snapshot's items `old`, as a token that `is_new`.
fn has_item(
    version: &Version,
    statement: usize,
    base: &Version,
    old: &Range<usize>,
    is_new: impl Fn(usize) -> bool,
) -> bool {
    let word = old.clone().find(|&at| base.tokens[at].is_word()).map(|at| base.spelling(at));
    base.are_items(old) && version.code(statement).any(|at| Some(version.spelling(at)) == word && is_new(at))
}
