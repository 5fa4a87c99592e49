//! Pairs the items of two paired blocks: by name, as equal code, by signature, by their order, and last as look-alikes.

use std::ops::Range;

use super::items::Item;
use super::matcher::{Matcher, counts, places, unique_pairs};
use super::similarity::{ALIKE, Bag, NEARLY_EQUAL};
use crate::diff::align::heaviest_rising;
use crate::merge::version::{Kind, hash};

/// In a longer run of changed items, each is compared only with those near its own place.
const MOST_COMPARISONS: usize = 40_000;
const NEAR: usize = 8;
/// How far the best candidate must lead the next.
const LEAD: f32 = 0.03;

pub struct Siblings {
    pub items: [Vec<Item>; 2],
    /// For each item, the index of its partner.
    pub partners: [Vec<Option<usize>>; 2],
    pub doubtful: [Vec<bool>; 2],
    /// Old items whose partner is out of order.
    pub moved: Vec<bool>,
}

impl Siblings {
    pub fn of(matcher: &Matcher, blocks: [usize; 2]) -> Self {
        let items = matcher.items(blocks);
        let counts = [items[0].len(), items[1].len()];
        let (partners, doubtful) = (counts.map(|count| vec![None; count]), counts.map(|count| vec![false; count]));
        let mut this = Self { items, partners, doubtful, moved: vec![false; counts[0]] };
        this.pair_unique(matcher);
        this.gaps().into_iter().for_each(|gap| this.pair_in_order(gap));
        // A second round settles ties that the first round's pairs have parted.
        for is_last in [false, true] {
            this.gaps().into_iter().for_each(|gap| this.pair_alike(matcher, gap, is_last));
        }
        this.doubt_lone_moves(matcher);
        this.doubt_left_behind();
        this.doubt_changed_branches();
        this.doubt_swapped_conditions(matcher);
        this.doubt_repeated_head(matcher);
        this.doubt_wrapped_copies(matcher);
        this
    }

    fn link(&mut self, old: usize, new: usize) {
        (self.partners[0][old], self.partners[1][new]) = (Some(new), Some(old));
    }

    pub fn is_free(&self, side: usize, at: usize) -> bool {
        self.partners[side].get(at) == Some(&None) && !self.doubtful[side][at]
    }

    fn bag(&self, matcher: &Matcher, side: usize, at: usize) -> Bag {
        Bag::of(matcher.versions[side], self.items[side][at].tokens.clone())
    }

    fn name(&self, matcher: &Matcher, side: usize, at: usize) -> Option<u64> {
        Some(matcher.versions[side].nodes[self.items[side][at].node?].name.as_ref()?.1)
    }

    /// The same for `if (a) {` and `} else if (a) {`.
    fn condition(&self, matcher: &Matcher, side: usize, at: usize) -> Option<u64> {
        let (version, item) = (matcher.versions[side], &self.items[side][at]);
        let start = item.tokens.clone().find(|&at| !version.is(at, Kind::Keyword) && !version.is(at, Kind::Close))?;
        let has_name = (start..item.tokens.end).any(|at| version.is(at, Kind::Name));
        (item.node.is_none() && !item.is_wrapped && has_name).then(|| version.hash(start..item.tokens.end))
    }

    fn unique_by(&self, id: impl Fn(usize, usize) -> Option<u64>) -> Vec<(usize, usize)> {
        let id = &id;
        unique_pairs([0, 1].map(|side| (0..self.items[side].len()).filter_map(move |at| Some((at, id(side, at)?)))))
    }

    fn pair_unique(&mut self, matcher: &Matcher) {
        let heads =
            self.items.each_ref().map(|items| items.iter().position(|item| item.node.is_none() && !item.is_wrapped));
        // A function that now stands once more with the same head could be either.
        let declared = |side: usize, at: usize| {
            let version = matcher.versions[side];
            let function = self.items[side][at].node.filter(|&node| version.nodes[node].is_local)?;
            Some(self.name(matcher, side, at)? ^ matcher.run_hash(side, &version.head(function)))
        };
        let ids = [0, 1].map(|side| (0..self.items[side].len()).map(|at| declared(side, at)).collect::<Vec<_>>());
        let counts = counts(ids.each_ref().map(|ids| ids.iter().flatten().copied()));
        self.doubtful = ids.map(|ids| {
            ids.into_iter().map(|id| id.is_some_and(|id| (1..counts[&id][1]).contains(&counts[&id][0]))).collect()
        });
        let by_name = self.unique_by(|side, at| self.name(matcher, side, at));
        let mut by_code = self.unique_by(|side, at| Some(self.items[side][at].hash));
        by_code.extend(self.unique_by(|side, at| self.condition(matcher, side, at)));
        // `if a` → `if b … else if a` keeps its first head, but as its second.
        let head =
            heads[0].zip(heads[1]).filter(|head| by_code.iter().all(|pair| pair.0 != head.0 && pair.1 != head.1));
        let by_signature = self.unique_by(|side, at| matcher.signature(side, self.items[side][at].node?));
        for (pairs, must_be_alike) in
            [(by_name, false), (by_code, false), (head.into_iter().collect(), false), (by_signature, true)]
        {
            for (old, new) in pairs {
                let is_alike = || self.bag(matcher, 0, old).score(&self.bag(matcher, 1, new)) >= ALIKE;
                if self.is_free(0, old) && self.is_free(1, new) && (!must_be_alike || is_alike()) {
                    self.link(old, new);
                }
            }
        }
        let pairs = self.pairs();
        let in_order = heaviest_rising(&pairs, |(old, new)| {
            // What an edit is known to have left in place did not move.
            let is_known = matcher.identity(0, &self.items[0][old].tokens) != 0;
            self.lines(matcher, 0, old).min(self.lines(matcher, 1, new))
                + usize::from(is_known) * matcher.versions[0].text.line_count()
        });
        pairs.iter().zip(in_order).for_each(|(pair, in_order)| self.moved[pair.0] = !in_order);
    }

    fn lines(&self, matcher: &Matcher, side: usize, at: usize) -> usize {
        let tokens = &self.items[side][at].tokens;
        matcher.versions[side].line(tokens.end - 1) + 1 - matcher.versions[side].line(tokens.start)
    }

    /// Whether an old item changed places with a neighbour of its own size, so that either may be the one that moved.
    pub fn is_swapped(&self, matcher: &Matcher, old: usize) -> bool {
        let is_past = |other: usize| {
            self.partners[0]
                .get(other)
                .is_some_and(|place| place.is_some() && (other < old) == (*place > self.partners[0][old]))
        };
        [old.wrapping_sub(1), old + 1]
            .into_iter()
            .any(|other| is_past(other) && self.lines(matcher, 0, other) == self.lines(matcher, 0, old))
    }

    pub fn pairs(&self) -> Vec<(usize, usize)> {
        self.partners[0].iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?))).collect()
    }

    /// The free items between each two pairs that are in order, where both sides have some.
    fn gaps(&self) -> Vec<[Vec<usize>; 2]> {
        let in_order = self.pairs().into_iter().filter(|pair| !self.moved[pair.0]);
        let free = |side: usize, range: Range<usize>| range.filter(|&at| self.is_free(side, at)).collect::<Vec<_>>();
        let (mut gaps, mut from) = (Vec::new(), (0, 0));
        for to in in_order.chain([(self.items[0].len(), self.items[1].len())]) {
            gaps.push([free(0, from.0..to.0), free(1, from.1..to.1)]);
            gaps.pop_if(|gap| gap.iter().any(Vec::is_empty));
            from = (to.0 + 1, to.1 + 1);
        }
        gaps
    }

    /// Equal items that occur several times are told apart by their order, or not at all.
    fn pair_in_order(&mut self, gap: [Vec<usize>; 2]) {
        let [one, other] = places(
            [0, 1].map(|side| gap[side].iter().map(|&at| self.items[side][at].hash).collect::<Vec<_>>().into_iter()),
        );
        for (&old, places) in gap[0].iter().zip(one.into_iter().zip(other)) {
            match places {
                (Some(one), Some(other)) if one == other => self.link(old, gap[1][one]),
                (one, other) => {
                    for place in one.into_iter().chain(other) {
                        (self.doubtful[0][old], self.doubtful[1][gap[1][place]]) = (true, true);
                    }
                }
            }
        }
    }

    /// Two items pair if each is clearly the other's best candidate. A symbol that is left with two may be either.
    fn pair_alike(&mut self, matcher: &Matcher, gap: [Vec<usize>; 2], is_last: bool) {
        let profiles =
            [0, 1].map(|side| gap[side].iter().map(|&at| self.profile(matcher, side, at)).collect::<Vec<_>>());
        let (olds, news) = (gap[0].len(), gap[1].len());
        // For each item: its best score, with whom, and its second best.
        let mut best = [vec![(0.0, 0, 0.0); olds], vec![(0.0, 0, 0.0); news]];
        let near = |old: usize| {
            let middle = old * news / olds;
            if olds * news <= MOST_COMPARISONS { 0..news } else { middle.saturating_sub(NEAR)..news.min(middle + NEAR) }
        };
        for old in 0..olds {
            for new in near(old) {
                let score = profiles[0][old].score(&profiles[1][new]);
                for (side, at, with) in [(0, old, new), (1, new, old)] {
                    let (first, _, second): (f32, usize, f32) = best[side][at];
                    best[side][at] =
                        if score > first { (score, with, first) } else { (first, best[side][at].1, second.max(score)) };
                }
            }
        }
        let is_clear = |&(first, _, second): &(f32, usize, f32)| first >= ALIKE && first - second >= LEAD;
        for old in (0..olds).filter(|&old| is_last && profiles[0][old].name.is_some()) {
            let is_heir =
                |&new: &usize| best[1][new].1 == old && best[1][new].0 >= NEARLY_EQUAL && is_clear(&best[1][new]);
            self.doubtful[0][gap[0][old]] = !is_clear(&best[0][old]) && near(old).filter(is_heir).count() > 1;
        }
        let mutual = (0..olds).map(|old| (old, best[0][old].1));
        let pairs: Vec<_> = mutual
            .filter(|&(old, new)| best[1][new].1 == old && is_clear(&best[0][old]) && is_clear(&best[1][new]))
            .collect();
        for (&(old, new), in_order) in pairs.iter().zip(heaviest_rising(&pairs, |(old, _)| profiles[0][old].bag.len()))
        {
            if in_order || best[0][old].0 >= NEARLY_EQUAL {
                self.link(gap[0][old], gap[1][new]);
                self.moved[gap[0][old]] = !in_order;
            }
        }
    }

    fn profile(&self, matcher: &Matcher, side: usize, at: usize) -> Profile {
        let (version, item, name) = (matcher.versions[side], &self.items[side][at], self.name(matcher, side, at));
        let signature = item.node.and_then(|node| matcher.signature(side, node));
        Profile {
            bag: self.bag(matcher, side, at),
            name: name.map(|name| (name, matcher.names[&name][side] > matcher.names[&name][1 - side])),
            labels: [signature, version.key(item.tokens.clone()).map(|key| version.hash(key))],
            title: item
                .node
                .and_then(|node| version.nodes[node].name.as_ref())
                .map(|name| Bag::of(version, version.tokens_in(&name.0))),
            is_own: item.node.is_none() && !item.is_wrapped,
        }
    }

    /// One line that turns up elsewhere may be another, if a look-alike now stands in its place:
    ///
    /// ```text
    /// return 1    →    if a:
    ///                      return 1
    ///                  return 2
    /// ```
    fn doubt_lone_moves(&mut self, matcher: &Matcher) {
        for (old, new) in self.pairs() {
            let (item, partner) = (&self.items[0][old], &self.items[1][new]);
            let is_line = item.node.is_some_and(|node| matcher.versions[0].nodes[node].children.is_empty());
            if !is_line
                || self.name(matcher, 0, old).is_some()
                || !self.moved[old] && item.is_wrapped == partner.is_wrapped
            {
                continue;
            }
            let beside = |at: Option<usize>, edge: usize| {
                at.filter(|&at| at < self.moved.len()).map_or(Some(edge), |at| self.partners[0][at])
            };
            let (before, after) = (beside(old.checked_sub(1), usize::MAX), beside(Some(old + 1), self.items[1].len()));
            let has_company = before == new.checked_sub(1) || after == Some(new + 1);
            let in_place = [before.map(|at| at.wrapping_add(1)), after.and_then(|at| at.checked_sub(1))];
            let is_rival = |&at: &usize| {
                self.is_free(1, at)
                    && self.items[1][at].node.is_some()
                    && self.items[1][at].is_wrapped == item.is_wrapped
                    && self.bag(matcher, 0, old).score(&self.bag(matcher, 1, at)) >= ALIKE
            };
            if let Some(rival) = in_place
                .into_iter()
                .flatten()
                .find(is_rival)
                .filter(|_| !has_company || !self.moved[old] && self.is_alone(new))
            {
                self.doubt((old, new));
                self.doubtful[1][rival] = true;
            }
        }
    }

    /// A twin that stayed may really have gone with its neighbour, if that has one beside it in its new place too:
    ///
    /// ```text
    /// log(); x()  …  log(); y()    →    log(); y()  …  log(); x()
    /// ```
    fn doubt_left_behind(&mut self) {
        let has_gone_with = |old: usize, new: usize, step: isize| {
            let neighbour = old.checked_add_signed(step).filter(|&at| self.moved.get(at) == Some(&true));
            let beside = neighbour.and_then(|at| self.partners[0][at]?.checked_add_signed(-step));
            beside.is_some_and(|at| {
                at != new && self.items[1].get(at).is_some_and(|twin| twin.hash == self.items[0][old].hash)
            })
        };
        let mut pairs = self.pairs();
        pairs.retain(|&(old, new)| !self.moved[old] && (has_gone_with(old, new, 1) || has_gone_with(old, new, -1)));
        pairs.into_iter().for_each(|pair| self.doubt(pair));
    }

    /// A twin that is now under another of its block's old heads may be the one that was there, as when two `except`s swap.
    fn doubt_changed_branches(&mut self) {
        let heads = self.items.each_ref().map(|items| {
            let latest = |head: &mut usize, (at, item): (usize, &Item)| {
                *head = if item.node.is_none() && !item.is_wrapped { at } else { *head };
                Some(*head)
            };
            Vec::from_iter(items.iter().enumerate().scan(0, latest))
        });
        let mut pairs = self.pairs();
        pairs.retain(|&(old, new)| self.partners[0][heads[0][old]].is_some_and(|head| head != heads[1][new]));
        let twins =
            counts(self.items.each_ref().map(|items| items.iter().filter(|_| !pairs.is_empty()).map(|item| item.hash)));
        pairs.retain(|&(old, _)| self.items[0][heads[0][old]].node.is_none() && twins[&self.items[0][old].hash][0] > 1);
        pairs.into_iter().for_each(|pair| self.doubt(pair));
    }

    /// The same where a branch is no block, and its condition has gone to another keyword:
    ///
    /// ```text
    /// #if A  x  #elif B  x    →    #if B  x  #elif A  x
    /// ```
    fn doubt_swapped_conditions(&mut self, matcher: &Matcher) {
        let condition = |side: usize, at: usize| {
            let (version, item) = (matcher.versions[side], &self.items[side][at]);
            let is_changed = self.partners[side][at].is_none_or(|other| self.items[1 - side][other].hash != item.hash);
            let line = is_changed.then(|| version.text.line(version.line(item.tokens.end - 1)))?;
            let (_, rest) = line.trim_start_matches(|each: char| !each.is_alphabetic()).split_once(' ')?;
            Some(hash(rest.trim()))
        };
        for (old, new) in self.unique_by(condition) {
            for (old, twin) in (old + 1..self.items[0].len()).zip(new + 1..self.items[1].len()) {
                let is_equal = self.items[0][old].hash == self.items[1][twin].hash;
                let Some(new) = self.partners[0][old].filter(|&new| is_equal && new != twin) else { break };
                self.doubt((old, new));
            }
        }
    }

    /// A block's head may have become either of two, if a new block inside it has the same one.
    fn doubt_repeated_head(&mut self, matcher: &Matcher) {
        let after = matcher.versions[1];
        let code = |item: &Item| after.hash(item.tokens.clone());
        let heads = self.items[1].iter().filter(|item| item.is_wrapped && item.node.is_none());
        let heads: Vec<u64> =
            heads.filter(|item| item.tokens.clone().any(|at| after.is(at, Kind::Name))).map(code).collect();
        if let Some(&head) = self.pairs().first().filter(|pair| {
            let item = &self.items[1][pair.1];
            item.node.is_none() && !item.is_wrapped && heads.contains(&code(item))
        }) {
            self.doubt(head);
        }
    }

    /// Lines that are found in a new block may be a copy, if the text now has each of them more often.
    fn doubt_wrapped_copies(&mut self, matcher: &Matcher) {
        let mut pairs = self.pairs();
        pairs.retain(|&(old, new)| !self.items[0][old].is_wrapped && self.items[1][new].is_wrapped);
        for run in pairs.chunk_by(|one, next| one.0 + 1 == next.0) {
            if run.iter().all(|&(old, _)| self.items[0][old].node.is_some_and(|node| matcher.is_copied(node))) {
                run.iter().for_each(|&pair| self.doubt(pair));
            }
        }
    }

    fn doubt(&mut self, (old, new): (usize, usize)) {
        (self.partners[0][old], self.partners[1][new]) = (None, None);
        (self.doubtful[0][old], self.doubtful[1][new]) = (true, true);
    }

    /// Whether no item beside a new one was wrapped along with it.
    fn is_alone(&self, new: usize) -> bool {
        let is_company =
            |at: usize| self.partners[1].get(at).is_some_and(Option::is_some) && self.items[1][at].is_wrapped;
        !is_company(new.wrapping_sub(1)) && !is_company(new + 1)
    }
}

struct Profile {
    bag: Bag,
    /// Its name, and whether the other side has fewer symbols of that name, as after a rename.
    name: Option<(u64, bool)>,
    /// The words of its name, of which a heading has many.
    title: Option<Bag>,
    /// Its signature and its key.
    labels: [Option<u64>; 2],
    is_own: bool,
}

impl Profile {
    fn score(&self, other: &Self) -> f32 {
        let score = self.bag.score(&other.bag);
        match (self.name, other.name) {
            _ if self.is_own != other.is_own => 0.0,
            (Some(old), Some(new)) if old.0 != new.0 => {
                let score =
                    self.title.as_ref().zip(other.title.as_ref()).map_or(0.0, |(old, new)| old.score(new)).max(score);
                if old.1 && new.1 && score >= NEARLY_EQUAL { score } else { 0.0 }
            }
            _ => {
                let shared = (0..2).filter(|&at| self.labels[at].is_some() && self.labels[at] == other.labels[at]);
                score + shared.count() as f32 + f32::from(self.name.is_some() && other.name.is_some())
            }
        }
    }
}
