//! Adds items to a list with commas, or takes them out, in whatever layout the live list has.

use std::ops::Range;

use super::context::Context;
use super::margins::Anchor;
use super::rivals::{self, MOST_COMPARED};
use crate::merge::already::{Found, without_commas};
use crate::merge::changes::Hunk;
use crate::merge::outcome::{Landing, Reason, Step};
use crate::merge::sides::Sides;
use crate::merge::version::{Kind, Version};

impl<'a> Context<'a> {
    /// `None` if the new tokens are not whole items. Ours go after any that the other side added there.
    pub fn insert_items(&self, hunk: &Hunk, anchor: &Anchor<'a>) -> Option<Result<Vec<Landing>, Reason>> {
        let Sides { base, ours, live, base_to_live, .. } = self.sides;
        // Both sides may have put brackets round a single item.
        let closes = ours.tokens[hunk.new.end - 1]
            .mate()
            .is_some_and(|opener| opener < hunk.new.start && self.sides.ours_to_live().new_token(opener).is_some());
        let new = without_commas(ours, &(hunk.new.start..hunk.new.end - usize::from(closes && hunk.new.len() > 1)));
        let own = whole_items(ours, &new)
            .filter(|_| ours.is(new.start.wrapping_sub(1), Kind::Comma) || ours.is(new.end, Kind::Comma))?;
        let level = ours.tokens[new.start].opener();
        let previous = new.start.checked_sub(2).filter(|_| ours.is(new.start - 1, Kind::Comma));
        let next = Some(new.end + 1).filter(|_| ours.is(new.end, Kind::Comma));
        let live_level = match level {
            Some(opener) => {
                Some(self.sides.live_token(opener).or_else(|| self.sides.ours_to_live().new_token(opener))?)
            }
            None => None,
        };
        // The end of the live item to follow, or else the start of the one to go before.
        let follows = previous.and_then(|at| Some(self.sides.live_token(at)? + 1)).or_else(|| {
            self.sides.live_token(new.end).filter(|_| {
                ours.is(new.end, Kind::Close) && previous.is_some_and(|at| self.is_replaced(at, live_level))
            })
        });
        let follows = follows
            .filter(|&end| ends_item(live, end) && live.tokens.get(end).and_then(|next| next.opener()) == live_level);
        let precedes = next
            .and_then(|at| self.sides.live_token(at))
            .filter(|&at| live.tokens[at].opener() == live_level && starts_item(live, at));
        let Some(member) = follows.map(|end| end - 1).or(precedes) else { return Some(Err(Reason::Changed)) };
        let list = live_level.map_or_else(
            || live.code(live.statement(live.owner(member))),
            |opener| opener + 1..live.tokens[opener].mate().unwrap_or(opener + 1),
        );
        let items = split(
            live,
            if level.is_some() {
                list
            } else {
                (list.clone().rfind(|&at| at < member && live.is(at, Kind::Keyword)).map_or(list.start, |at| at + 1))
                    ..list.end
            },
        );
        let is_theirs = |item: &&Range<usize>| (*item).clone().all(|at| base_to_live.is_added(at));
        let theirs: Vec<_> = items.iter().filter(is_theirs).take(MOST_COMPARED).collect();

        let mut added = Vec::new();
        for item in own {
            let is_same = |other: &&&Range<usize>| ours.ids(item.clone()).eq(live.ids((**other).clone()));
            match theirs.iter().find(is_same) {
                // In a call or an array, the same item in another place is another meaning.
                Some(_)
                    if level.is_some_and(|opener| ours.spelling(opener) != "{")
                        && !matches!(self.already.find(item.clone()), Some(Found::Here(_))) =>
                {
                    return Some(Err(Reason::Rival));
                }
                Some(_) => {}
                None => added.push(item),
            }
        }
        for (one, other) in
            added.iter().take(MOST_COMPARED).flat_map(|one| theirs.iter().map(move |other| (one, other)))
        {
            if let Err(reason) = rivals::check((ours, one.clone()), (live, (*other).clone())) {
                return Some(Err(reason));
            }
        }
        let index = items.partition_point(|item| item.end <= member);
        let model =
            items.get(index.max(1)).or(items.last()).filter(|item| items.len() > 1 || live.starts_line(item.start));
        let gap = model.map_or(" ", |item| &live.text[live.gap(item.start)]);
        let gap = &gap[gap.rfind('\n').unwrap_or(0)..];
        let texts =
            added.iter().map(|item| self.margins.fitted(anchor, ours.bytes(item)).trim_ascii_start().to_owned());
        let (at, text) = match follows {
            Some(end) => {
                let last = items.iter().skip(index + 1).take_while(is_theirs).last().map_or(end, |item| item.end);
                match gap.strip_prefix('\n').filter(|_| live.tail_before(last).trim_ascii() == ",") {
                    Some(margin) => (
                        live.text.line_start(live.line(last - 1) + 1),
                        texts.map(|text| format!("{margin}{text},\n")).collect(),
                    ),
                    None => (live.gap(last).start, texts.map(|text| format!(",{gap}{text}")).collect::<String>()),
                }
            }
            None => (live.gap(member).end, texts.map(|text| format!("{text},{gap}")).collect()),
        };
        let step = if theirs.is_empty() { None } else { Some(Step::Lists) };
        let mut landing = Landing { tokens: added, ..Landing::new(at..at, text, 0..0).by(step) };
        // We took the trailing comma away.
        if theirs.is_empty()
            && follows.is_some_and(|end| live.is(end, Kind::Close))
            && base.follows_comma(hunk.old.start)
            && ours.is(new.end, Kind::Close)
            && !ours.follows_comma(new.end)
        {
            match landing.text.strip_suffix(",\n") {
                Some(text) => landing.text = format!("{text}\n"),
                None => landing.bytes.end += usize::from(live.text.as_str()[at..].starts_with(',')),
            }
        }
        Some(Ok(vec![landing]))
    }

    /// Whether the other side changed or removed the item that our token `last` ends, and did not take it out of its list.
    fn is_replaced(&self, last: usize, list: Option<usize>) -> bool {
        let Sides { ours, live, .. } = self.sides;
        let (node, block) = (ours.owner(last), ours.spanning(last + 2));
        node == block
            || self.sides.live_node(node).map_or_else(
                || self.is_lost(last, block),
                |now| live.tokens[live.nodes[now].tokens.start].opener() == list,
            )
    }

    /// `None` if the old tokens are not whole items that are still side by side.
    pub fn delete_items(&self, hunk: &Hunk) -> Option<Landing> {
        let Sides { base, live, base_to_live, .. } = self.sides;
        let old = without_commas(base, &hunk.old);
        whole_items(base, &old)
            .filter(|_| base.is(old.start.wrapping_sub(1), Kind::Comma) || base.is(old.end, Kind::Comma))?;
        let place = base_to_live.new_run(old).filter(|place| ends_item(live, place.end))?;
        let bytes = live.bytes(&place);
        let bytes = if live.is(place.end, Kind::Comma) && !live.tokens.get(place.end + 1)?.is_comment {
            bytes.start..live.gap(place.end + 1).end
        } else if live.is(place.start.wrapping_sub(1), Kind::Comma) {
            live.gap(place.start - 1).start..bytes.end
        } else if live.is(place.start.wrapping_sub(1), Kind::Open) && live.is(place.end, Kind::Close) {
            live.gap(place.start).start..live.gap(place.end).end
        } else {
            return None;
        };
        Some(Landing::new(bytes, String::new(), 0..0))
    }
}

/// A list with no brackets starts after a keyword, as in `import a, b`.
fn starts_item(version: &Version, start: usize) -> bool {
    let before = start.wrapping_sub(1);
    version.is(before, Kind::Comma)
        || version.is(before, Kind::Open)
        || version.is(before, Kind::Keyword) && version.tokens[before].opener().is_none()
}

fn ends_item(version: &Version, end: usize) -> bool {
    version.is(end, Kind::Comma) || version.is(end, Kind::Close) || version.starts_line(end)
}

/// The items of `tokens`, if it starts and ends where items do, and has no comment.
fn whole_items(version: &Version, tokens: &Range<usize>) -> Option<Vec<Range<usize>>> {
    let starts = starts_item(version, tokens.start);
    let is_whole = |at: usize| {
        !version.tokens[at].is_comment && version.tokens[at].mate().is_none_or(|mate| tokens.contains(&mate))
    };
    let is_last = version.starts_line(tokens.end) && version.tokens.get(tokens.start)?.opener().is_none();
    let ends = version.is(tokens.end, Kind::Comma) || version.is(tokens.end, Kind::Close) || is_last;
    (starts && ends && !version.is(tokens.start, Kind::Comma) && !tokens.is_empty() && tokens.clone().all(is_whole))
        .then(|| split(version, tokens.clone()))
}

fn split(version: &Version, list: Range<usize>) -> Vec<Range<usize>> {
    let (mut items, mut start, mut at) = (Vec::new(), list.start, list.start);
    while at < list.end {
        if version.is(at, Kind::Comma) {
            items.push(start..at);
            start = at + 1;
        }
        at = version.tokens[at].mate().filter(|&mate| mate > at).unwrap_or(at) + 1;
    }
    items.push(start..list.end);
    items.retain(|item| !item.is_empty());
    items
}
