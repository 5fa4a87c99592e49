//! Lands a change token by token, where the other side re-wrapped its lines or changed other words of them.

use std::ops::Range;

use super::context::Context;
use super::margins::Anchor;
use crate::merge::changes::{Change, Hunk};
use crate::merge::matching::Matching;
use crate::merge::outcome::{Landing, Reason, Step};
use crate::merge::sides::{Sides, has_same_edges};
use crate::merge::version::{Kind, Version};

impl<'a> Context<'a> {
    pub fn splice(&self, change: &Change) -> Result<Vec<Landing>, Reason> {
        let Sides { base, ours, live, base_to_ours, base_to_live, .. } = self.sides;
        let is_layout = base_to_live
            .new_run(change.old.clone())
            .is_some_and(|place| has_same_edges(base_to_live, (base, &change.old), (live, &place)))
            || change.old.is_empty();
        let hunks: Vec<Hunk> = change.hunks().filter(|hunk| !self.already.has(hunk)).collect();
        if !is_layout
            && !hunks.is_empty()
            && [base_to_ours, base_to_live].iter().any(|side| hunks.iter().any(|hunk| rewrites(base, side, hunk)))
        {
            return Err(self.sides.what_became_of(change.old.clone()));
        }
        // A formatter gave the statement braces because it was too long, and we shorten it.
        let has_braces = |version: &Version, tokens: Range<usize>| {
            tokens.skip(1).any(|at| version.text[version.gap(at)].contains('{'))
        };
        if change.new.len() < change.old.len()
            && !has_braces(base, change.old.clone())
            && base_to_live.new_run(change.old.clone()).is_some_and(|place| has_braces(live, place))
            && let Some(landing) = self.retype(change).filter(|landing| landing.tokens[0] == change.new)
        {
            return Ok(vec![landing]);
        }
        let first = (0..=change.old.start.min(base.tokens.len().saturating_sub(1))).rev().take(64).find_map(|at| {
            Some((at, base_to_live.new_token(at).filter(|&now| base.starts_line(at) && live.starts_line(now))?))
        });
        let (old, now) = first.unwrap_or((usize::MAX, usize::MAX));
        let anchor = self.margins.anchor(old, base_to_ours.new_token(old).unwrap_or(change.new.start), now);
        let mut landings = Vec::new();
        for hunk in &hunks {
            let is_edge = [hunk.old.start == change.old.start, hunk.old.end == change.old.end]
                .map(|edge| edge && !change.old.is_empty());
            landings.extend(match (hunk.old.is_empty(), hunk.new.is_empty()) {
                (true, _) => self
                    .insert_items(hunk, &anchor)
                    .unwrap_or_else(|| Ok(vec![self.insert(hunk, is_edge, &anchor)?]))?,
                (_, true) => vec![self.delete_items(hunk).map_or_else(|| self.delete(hunk), Ok)?],
                _ => self.replace(hunk, is_edge, &anchor)?,
            });
        }
        for (index, &(old, new)) in change.kept.iter().enumerate() {
            let Some(now) = base_to_live.new_token(old) else { continue };
            if base.spelling(old) != ours.spelling(new) && base.spelling(old) == live.spelling(now) {
                landings.push(Landing::new(live.tokens[now].bytes(), ours.spelling(new).to_owned(), new..new + 1));
            }
            let is_last = old + 1 == change.old.end && new + 1 == change.new.end;
            if is_last
                || change.kept.get(index + 1) == Some(&(old + 1, new + 1))
                    && base_to_live.new_token(old + 1) == Some(now + 1)
            {
                landings.extend(self.merge_gap([old + 1, new + 1, now + 1], is_last, &anchor));
            }
        }
        let step = if base_to_live.has_moved(change.old.start) {
            Step::Moved
        } else if is_layout {
            Step::Layout
        } else {
            Step::Words
        };
        Ok(landings.into_iter().map(|landing| Landing { step: landing.step.or(Some(step)), ..landing }).collect())
    }

    /// Where tokens that we remove are now, if the other side changed neither them nor a token that touches them.
    fn untouched(&self, old: &Range<usize>) -> Result<Range<usize>, Reason> {
        let Sides { base, live, base_to_live, .. } = self.sides;
        // The numbers of `(2, 14, 0)` are one version.
        let is_numeric = |at: usize| {
            base.is(at, Kind::Number)
                || base.is(at, Kind::Comma)
                    && base.is(at + 1, Kind::Number)
                    && base.is(at.wrapping_sub(1), Kind::Number)
        };
        let mut whole = old.clone();
        while is_numeric(whole.start) && is_numeric(whole.start.wrapping_sub(1)) && !base.starts_line(whole.start) {
            whole.start -= 1;
        }
        while is_numeric(whole.end - 1) && is_numeric(whole.end) && !base.starts_line(whole.end) {
            whole.end += 1;
        }
        let place = base_to_live
            .new_run(whole.clone())
            .filter(|place| has_same_edges(base_to_live, (base, &whole), (live, place)));
        place.and(base_to_live.new_run(old.clone())).ok_or_else(|| self.sides.what_became_of(whole))
    }

    fn replace(&self, hunk: &Hunk, is_edge: [bool; 2], anchor: &Anchor<'a>) -> Result<Vec<Landing>, Reason> {
        let Sides { base, ours, live, .. } = self.sides;
        let place = self.untouched(&hunk.old)?;
        let mut text = self.margins.fitted(anchor, ours.bytes(&hunk.new)).trim_ascii_start().to_owned();
        if hunk.new.len() == 1 && ours.is(hunk.new.start, Kind::String) {
            text = requoted(ours.spelling(hunk.new.start), base.spelling(hunk.old.start), live.spelling(place.start));
        }
        let before =
            self.merge_gap([hunk.old.start, hunk.new.start, place.start], false, anchor).filter(|_| !is_edge[0]);
        let after = self.merge_gap([hunk.old.end, hunk.new.end, place.end], is_edge[1], anchor);
        Ok(before.into_iter().chain([Landing::new(live.bytes(&place), text, hunk.new.clone())]).chain(after).collect())
    }

    fn insert(&self, hunk: &Hunk, is_edge: [bool; 2], anchor: &Anchor<'a>) -> Result<Landing, Reason> {
        let Sides { base, ours, live, base_to_live, .. } = self.sides;
        let before = hunk.old.start.checked_sub(1).map_or(Some(0), |at| Some(base_to_live.new_token(at)? + 1));
        let after = if hunk.old.end == base.tokens.len() {
            Some(live.tokens.len())
        } else {
            base_to_live.new_token(hunk.old.end)
        };
        let ends_line = |&at: &usize| {
            live.starts_line(at)
                || live.is(at, Kind::Comma) && live.starts_line(at + 1) && !base.is(hunk.old.end, Kind::Comma)
        };
        let at = before
            .filter(|at| before == after || is_edge[1] && ends_line(at))
            .or(after.filter(|&at| is_edge[0] && live.starts_line(at)));
        let at = at.ok_or_else(|| self.sides.what_became_of(hunk.old.clone()))?;

        // Both sides put the same words into the line, but in different places.
        let line = live.tokens_on(&(live.line(at.saturating_sub(1))..live.line(at.saturating_sub(1)) + 1));
        let is_theirs_too =
            |new: usize| line.clone().any(|now| base_to_live.is_added(now) && live.spelling(now) == ours.spelling(new));
        if ours.words(hunk.new.clone()).all(is_theirs_too)
            && ours.tokens[hunk.new.clone()].iter().any(|token| token.is_word())
        {
            return Err(Reason::Rival);
        }
        // Both sides extend one word, each at an end: `?array` and `array|null`.
        let extends = |version: &Version, gap: usize, token: usize| {
            version.tokens.get(token).is_some_and(|token| !matches!(token.kind, Kind::Comma | Kind::Open | Kind::Close))
                && version.gap(gap).is_empty()
        };
        let is_extended = |word: usize, gap: usize, token: usize| {
            live.tokens.get(word).is_some_and(|word| word.is_word())
                && extends(live, gap, token)
                && base_to_live.is_added(token)
        };
        if extends(ours, hunk.new.end, hunk.new.end - 1) && is_extended(at, at + 1, at + 1)
            || at > 1 && extends(ours, hunk.new.start, hunk.new.start) && is_extended(at - 1, at - 1, at - 2)
        {
            return Err(Reason::Rival);
        }
        let (old, gap, body) = (&base.text[base.gap(hunk.old.start)], live.gap(at), ours.bytes(&hunk.new));
        let (left, right) = (ours.gap(hunk.new.start), ours.gap(hunk.new.end));
        let fitted = |bytes: Range<usize>| self.margins.fitted(anchor, bytes);
        let keeps = |gap: &Range<usize>| same_gap(&ours.text[gap.clone()], old);
        let is_own_line = ours.tokens[hunk.new.start].is_comment && ours.starts_line(hunk.new.start);
        let (bytes, text) = if is_own_line {
            (gap, fitted(left.start..right.end))
        } else if is_edge[0] && !is_edge[1] || keeps(&left) && !keeps(&right) && !is_edge[1] {
            (gap.end..gap.end, fitted(body.start..right.end).trim_ascii_start().to_owned())
        } else if keeps(&left) && keeps(&right) && live.text[gap.clone()].trim_ascii().is_empty() && !is_edge[1] {
            (gap.start..gap.start, live.text[gap].to_owned() + fitted(body).trim_ascii_start())
        } else if keeps(&right) {
            (gap.start..gap.start, fitted(left.start..body.end))
        } else if is_edge[1] {
            let tails = [base.tail_before(hunk.old.start), ours.tail_before(hunk.new.end), live.tail_before(at)];
            let is_ours = tails[0] != tails[1] && live.starts_line(at);
            let lengths = if is_ours { [tails[2].len(), tails[1].len()] } else { [0, 0] };
            (gap.start..gap.start + lengths[0], fitted(left.start..body.end + lengths[1]))
        } else {
            (gap, fitted(left.start..right.end))
        };
        Ok(Landing::new(bytes, text, hunk.new.clone()))
    }

    fn delete(&self, hunk: &Hunk) -> Result<Landing, Reason> {
        let Sides { base, ours, live, .. } = self.sides;
        let place = self.untouched(&hunk.old)?;
        let (left, right, gap) = (live.gap(place.start), live.gap(place.end), &ours.text[ours.gap(hunk.new.start)]);
        let keeps = |at: usize| same_gap(&base.text[base.gap(at)], gap);
        let (bytes, text) = if keeps(hunk.old.end) && (!keeps(hunk.old.start) || live.starts_line(place.end)) {
            (left.start..right.start, "")
        } else if keeps(hunk.old.start) {
            (left.end..right.end, "")
        } else if gap.contains('\n') && live.starts_line(place.end) {
            (left.start..right.start + live.tail_before(place.end).len(), ours.tail_before(hunk.new.start))
        } else {
            (left.start..right.end, gap)
        };
        Ok(Landing::new(bytes, text.to_owned(), 0..0))
    }

    /// Our layout before a token, if only we changed it. At the end of a change only the rest of the line is ours.
    fn merge_gap(&self, [old, new, now]: [usize; 3], is_end: bool, anchor: &Anchor<'a>) -> Option<Landing> {
        let Sides { base, ours, live, .. } = self.sides;
        let gap = |version: &Version, at: usize| {
            let gap = version.gap(at);
            if is_end { gap.start..gap.end.min(gap.start + version.tail_before(at).len()) } else { gap }
        };
        let (old, new, now) = (&base.text[gap(base, old)], gap(ours, new), gap(live, now));
        let is_ours = !same_gap(old, &ours.text[new.clone()]) && same_gap(old, &live.text[now.clone()]);
        is_ours.then(|| Landing::new(now, self.margins.fitted(anchor, new), 0..0))
    }
}

/// Whether two gaps differ in nothing but margins and blank lines.
fn same_gap(one: &str, other: &str) -> bool {
    let lines = |gap| {
        str::split(gap, '\n')
            .enumerate()
            .map(|(at, line)| if at == 0 { line } else { line.trim_ascii() })
            .filter(|line| !line.is_empty())
    };
    one.contains('\n') == other.contains('\n') && lines(one).eq(lines(other))
}

/// Whether a side kept under half the words of the lines that `hunk` is on: `f(a, b)` → `g(c, b)` is another statement.
fn rewrites(base: &Version, side: &Matching, hunk: &Hunk) -> bool {
    let (first, last) = if hunk.old.is_empty() {
        (hunk.old.start.saturating_sub(1), hunk.old.start.saturating_sub(1))
    } else {
        (hunk.old.start, hunk.old.end - 1)
    };
    let is_inline = !base.starts_line(hunk.old.start) || !base.starts_line(hunk.old.end);
    let first = if hunk.old.is_empty() && base.starts_line(hunk.old.start) { return false } else { first };
    let words: Vec<usize> = base.words(base.tokens_on(&(base.line(first)..base.line(last) + 1))).collect();
    is_inline && 2 * words.iter().filter(|&&at| side.new_token(at).is_some()).count() < words.len()
}

/// Our string in the quotes that a formatter gave the old one.
fn requoted(ours: &str, old: &str, live: &str) -> String {
    let is_quote = |character: &char| matches!(character, '\'' | '"');
    match [ours, old, live].map(|string| string.chars().next_back().filter(is_quote)) {
        [Some(own), Some(old), Some(live)] if own == old && ours.chars().filter(is_quote).count() == 2 => {
            ours.replace(own, &live.to_string())
        }
        _ => ours.to_owned(),
    }
}
