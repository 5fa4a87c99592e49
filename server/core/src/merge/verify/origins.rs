//! Where each token of a merged text comes from, by the plan.

use std::ops::Range;

use crate::merge::hunks::Hunk;
use crate::merge::outcome::Splice;
use crate::merge::sides::{BASE, LIVE, OURS, Sides};
use crate::merge::version::Version;

pub struct Origins<'a> {
    pub versions: [&'a Version<'a>; 3],
    /// What each token should be.
    pub ids: Vec<u64>,
    /// For each token, its index in each version that has it.
    sources: Vec<[Option<u32>; 3]>,
    /// For each token of each version, where it is in the result.
    images: [Vec<Option<u32>>; 3],
    /// The result's tokens of each hunk.
    places: Vec<(Range<usize>, &'a Hunk)>,
}

impl<'a> Origins<'a> {
    pub fn new(sides: &Sides<'a>, splices: &'a [Splice]) -> Self {
        let Sides { base, ours, live, base_to_ours, base_to_live, .. } = *sides;
        let versions = [base, ours, live];
        let images = versions.map(|version| vec![None; version.tokens.len()]);
        let mut this = Self { versions, ids: Vec::new(), sources: Vec::new(), images, places: Vec::new() };
        let keep = |this: &mut Self, tokens: Range<usize>| {
            for now in tokens {
                let old = base_to_live.old_token(now);
                let new = old.filter(|&old| !base_to_ours.has_moved(old)).and_then(|old| base_to_ours.new_token(old));
                this.push(live.tokens[now].id, [old, new, Some(now)]);
            }
        };
        let mut done = 0;
        for Splice { hunk, place, .. } in splices {
            keep(&mut this, done..place.start);
            this.places.push((this.ids.len()..this.ids.len() + hunk.new.len(), hunk));
            // Our first token stands for the first that it replaces.
            let mut replaced = hunk.old.clone().zip(place.clone()).next();
            for new in hunk.new.clone() {
                let (old, now) = replaced.take().filter(|&(old, now)| base_to_live.new_token(old) == Some(now)).unzip();
                this.push(ours.tokens[new].id, [old, Some(new), now]);
            }
            done = place.end;
        }
        keep(&mut this, done..live.tokens.len());
        this
    }

    fn push(&mut self, id: u64, sources: [Option<usize>; 3]) {
        for (images, source) in self.images.iter_mut().zip(sources) {
            source.into_iter().for_each(|at| images[at] = Some(self.ids.len() as u32));
        }
        self.ids.push(id);
        self.sources.push(sources.map(|source| source.map(|at| at as u32)));
    }

    pub fn of(&self, token: usize) -> [Option<usize>; 3] {
        self.sources[token].map(|source| source.map(|at| at as usize))
    }

    /// One of our tokens that the plan has twice, or the place of one that the live text has too and the plan takes out.
    pub fn miscounted(&self, sides: &Sides) -> Option<usize> {
        let is_twice = |&at: &usize| self.of(at)[OURS].is_some_and(|own| self.image(Some(OURS), own) != Some(at));
        let unplanned = (0..sides.ours.tokens.len()).filter(|&own| self.image(Some(OURS), own).is_none());
        let is_lost = |own: usize| {
            let is_kept = sides.base_to_ours.old_token(own).is_some_and(|old| !sides.base_to_ours.has_moved(old));
            let now = if is_kept { sides.live_token(own) } else { sides.ours_to_live().new_token(own) }?;
            let stays = self.image(Some(LIVE), now).is_some_and(|at| self.ids[at] == sides.live.tokens[now].id);
            (!stays && sides.ours.tokens[own].is_word()).then_some(now)
        };
        let place = |now: usize| (0..now).rev().find_map(|at| self.image(Some(LIVE), at)).unwrap_or(0);
        (0..self.ids.len()).find(is_twice).or_else(|| unplanned.filter_map(is_lost).map(place).next())
    }

    /// The side that alone has a token.
    pub fn author(&self, token: usize) -> Option<usize> {
        let has =
            |side: usize| self.of(token)[side].is_some_and(|at| self.versions[side].tokens[at].id == self.ids[token]);
        (has(OURS) != has(LIVE)).then_some(if has(OURS) { OURS } else { LIVE })
    }

    /// Where a token of a version is in the result. With no `side`, it is the result's own.
    pub fn image(&self, side: Option<usize>, token: usize) -> Option<usize> {
        side.map_or(Some(token), |side| self.images[side][token].map(|at| at as usize))
    }

    /// Whether a token of `result` has the value that one side gave it, or that both left it. `None` says nothing.
    pub fn is_merged<T: PartialEq>(
        &self,
        result: &Version,
        at: usize,
        value: impl Fn(Option<usize>, &Version, usize) -> Option<T>,
    ) -> bool {
        let (Some(found), sources) = (value(None, result, at), self.of(at)) else { return true };
        match [BASE, OURS, LIVE].map(|side| value(Some(side), self.versions[side], sources[side]?)) {
            [Some(base), Some(ours), Some(live)] if base == ours => found == live,
            [Some(base), Some(ours), Some(live)] => found == ours && (live == base || live == ours),
            [None, Some(ours), Some(live)] => found == ours || found == live,
            [None, Some(ours), None] if sources[LIVE].is_none() => found == ours,
            [None, None, Some(live)] if sources[OURS].is_none() => found == live,
            _ => true,
        }
    }

    /// How far the hunk nearest to `tokens` of the result is, and which. With none, only margins changed.
    pub fn nearest(&self, tokens: &Range<usize>) -> (usize, Hunk) {
        let next = self.places.partition_point(|(place, _)| place.end <= tokens.start);
        let distance = |place: &Range<usize>| {
            (tokens.start + 1).saturating_sub(place.end).max((place.start + 1).saturating_sub(tokens.end))
        };
        let near = self.places.iter().skip(next.saturating_sub(1)).take(2);
        near.map(|&(ref place, hunk)| (distance(place), hunk.clone())).min_by_key(|each| each.0).unwrap_or_else(|| {
            let [old, new, _] =
                self.sources.get(tokens.start).copied().unwrap_or_default().map(|at| at.unwrap_or(0) as usize);
            (0, Hunk { old: old..old, new: new..new })
        })
    }
}
