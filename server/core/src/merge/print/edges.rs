//! The gaps round a splice: an insert makes two of one, and a delete one of two.

use std::ops::Range;

use super::gap::Gap;
use crate::merge::hunks::Hunk;
use crate::merge::sides::Sides;
use crate::merge::version::{Kind, Version};

/// Each array has the gap before a splice and the one after it.
pub struct Edges<'a> {
    pub sides: &'a Sides<'a>,
    pub hunk: &'a Hunk,
    pub place: &'a Range<usize>,
    /// As we wrote them, with the live text's margins.
    pub own: [Gap; 2],
    pub live: [Gap; 2],
    /// The live margin of the line before the splice.
    pub margin_above: String,
}

impl Edges<'_> {
    fn merged(&self) -> [Gap; 2] {
        let (Sides { base, ours, .. }, Hunk { old, new }) = (self.sides, self.hunk);
        let merged = |side: usize, was, is| {
            Gap::merged(&Gap::at(base, was), &Gap::at(ours, is), &self.own[side], &self.live[side])
        };
        let right = merged(1, old.end, new.end);
        // Their trailing comma is of no use before a bracket that we have pulled up.
        let is_pulled_up = self.live[1].breaks() && !right.breaks() && self.sides.live.is(self.place.end, Kind::Close);
        let comma = if is_pulled_up { self.own[1].has_comma() } else { right.has_comma() };
        [merged(0, old.start, new.start), right.with_comma(comma)]
    }

    /// Optional brackets go with whole lines that are replaced.
    pub fn of_replacement(self) -> [Gap; 2] {
        let (Sides { base, ours, live, .. }, [left, right]) = (self.sides, self.merged());
        let runs = [(base, &self.hunk.old), (ours, &self.hunk.new), (live, self.place)];
        let are_lines =
            runs.iter().all(|(version, tokens)| version.starts_line(tokens.start) && version.starts_line(tokens.end));
        if are_lines { [left.with_lead(&self.own[0]), right.with_tail(&self.own[1])] } else { [left, right] }
    }

    /// The gap that is left is that of a list's edge, or else the one that we kept, or else the one that they changed.
    pub fn of_delete(self) -> Gap {
        let (Sides { base, ours, live, .. }, Hunk { old, new }, place) = (self.sides, self.hunk, self.place);
        let shape =
            |version: &Version, token: usize| (Gap::at(version, token).has_comma(), Gap::at(version, token).space);
        let ([left, right], [starts, ends]) = (self.merged(), [place.start, place.end].map(|at| live.is_boundary(at)));
        let is_statement = live.code(live.statement(live.owner(place.start))).start == place.start;
        let is_left = match [old.start, old.end].map(|at| shape(base, at) == shape(ours, new.start)) {
            _ if starts != ends => starts,
            _ if live.is(place.end, Kind::Close) || !is_statement && right.tail.contains(')') => false,
            _ if live.is(place.start.wrapping_sub(1), Kind::Open) || !is_statement && left.tail.contains('(') => true,
            [is_kept, other] if is_kept != other => is_kept,
            _ => shape(base, old.start) != shape(live, place.start),
        };
        let mut gap = if is_left { &left } else { &right }.clone();
        // If we deleted no blank line, all of theirs stay.
        let joined =
            |[above, below]: [Gap; 2]| (above.breaks() && below.breaks()).then(|| above.space + &below.space[1..]);
        if joined([old.start, old.end].map(|at| Gap::at(base, at))) == Some(self.own[0].space.clone()) {
            gap.space = joined(self.live).unwrap_or(gap.space);
        }
        if starts && ends && is_statement { gap.with_tail(&left).with_lead(&right) } else { gap }
    }

    /// The rest of a line, as in `a«.b»`, leaves the live gap after it. The start of a line or of a block, as in
    /// `«await »a`, leaves it before.
    pub fn of_insert(self) -> [Gap; 2] {
        let (Sides { base, ours, live, .. }, Hunk { old, new }) = (self.sides, self.hunk);
        let ([left, right], [own_left, own_right], was) = (self.merged(), self.own.clone(), Gap::at(base, old.start));
        let [starts, ends] =
            [new.start, new.end].map(|token| ours.is_boundary(token) && live.is_boundary(self.place.start));
        let depth = |token: usize| ours.nodes[ours.spanning(token)].depth;
        let opens = depth(new.end) > depth(new.start) && ours.lines_before(new.end).is_empty();
        match (starts, ends) {
            _ if ours.tokens[new.start].is_comment && !ours.starts_line(new.start) => {
                [own_left.with_tail(&left), right.with_tail(&own_right)]
            }
            (true, true) if !opens => self.of_whole_insert(&was),
            (false, true) => [own_left, right],
            (false, false) if !opens && own_right.space == was.space => [own_left, right],
            _ if own_left.breaks() && self.live[0].breaks() => [Gap { margin: own_left.margin, ..left }, own_right],
            _ => [left, own_right],
        }
    }

    /// Round whole lines or items the live gap is on both sides, but its optional tokens and blank lines on only one.
    fn of_whole_insert(self, was: &Gap) -> [Gap; 2] {
        let (Sides { ours, live, .. }, new, at) = (self.sides, &self.hunk.new, self.place.start);
        let ([left, right], [own_left, own_right], [now, _]) = (self.merged(), self.own, self.live);
        // The live list ends in a bracket that ours can do without.
        if now.tail.contains(')') && !was.tail.contains(')') && ours.are_items(new) {
            let space = if now.tail.contains('\n') { "\n".to_owned() } else { own_left.space };
            return [Gap { space, margin: self.margin_above, ..own_left }, right];
        }
        let (mut left, mut right) = (left.with_lead(&own_left), right.with_tail(&own_right));
        if live.is(at.wrapping_sub(1), Kind::Open) && !ours.is(new.start.wrapping_sub(1), Kind::Open) {
            left = Gap { space: now.space.clone(), ..left }.with_comma(false);
        }
        if ours.tokens[new.end - 1].is_comment {
            right = right.with_comma(own_right.has_comma());
        }
        let of_list = if live.is(at, Kind::Close) { self.margin_above } else { now.margin.clone() };
        left.margin = if own_left.breaks() { own_left.margin.clone() } else { of_list };
        if was.space != now.space && was.breaks() && now.breaks() {
            let is_first = (at == 0 || live.owner(at - 1) == live.spanning(at)) && was.space.len() > now.space.len();
            let is_same_point = self.sides.base_to_live.sides_of(self.hunk.old.clone()) == [Some(at); 2];
            let is_made = is_same_point && own_left.space == now.space;
            let is_before = is_first || is_made || own_left.space == was.space && own_right.space != was.space;
            (left.space, right.space) =
                if is_before { (now.space, own_right.space) } else { (own_left.space, now.space) };
        }
        [left, right]
    }
}
