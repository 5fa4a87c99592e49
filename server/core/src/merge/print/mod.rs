//! Turns splices into text. Our tokens keep their own layout, and the gaps round them are merged three ways.

mod edges;
mod gap;
mod margins;
mod shifts;

use std::ops::Range;

use self::edges::Edges;
use self::gap::Gap;
use self::margins::{Anchor, Margins};
use super::hunks::Hunk;
use super::outcome::{Faults, Printed, Reason, Splice, Step};
use super::sides::Sides;
use super::version::{Kind, Version};
use crate::diff::shared_ends;
use crate::edit::Replacement;
use crate::syntax::Source;

/// The gap that a splice starts with and, if it adds tokens, their text and the gap after them.
type Parts = (Gap, Option<(String, Gap)>);

struct Printer<'a> {
    sides: &'a Sides<'a>,
    margins: Margins<'a>,
    shifts: Vec<Printed>,
}

/// The replacements that make `splices`, in order, and the text that they give.
pub fn print(sides: &Sides, splices: &[Splice]) -> Result<(Vec<Printed>, Source), Faults> {
    let (live, margins) = (sides.live, Margins::new(sides));
    let contested = splices.iter().filter(|splice| has_contested_bracket(sides, splice));
    let faults: Faults = contested.map(|splice| (splice.hunk.clone(), Reason::Misread)).collect();
    if !faults.is_empty() {
        return Err(faults);
    }
    let printer = Printer { sides, shifts: shifts::of(sides, &margins)?, margins };
    let runs: Vec<_> =
        splices.chunk_by(|one, next| one.place.end == next.place.start).map(|run| printer.run(run)).collect();
    let (mut shifts, mut printed) = (printer.shifts.into_iter().peekable(), Vec::new());
    for (bytes, run) in runs {
        let earlier = std::iter::from_fn(|| shifts.next_if(|shift| shift.replacement.range.start <= bytes.end));
        printed.extend(earlier.filter(|shift| shift.replacement.range.start < bytes.start).chain([run]));
    }
    printed.extend(shifts);
    printed.retain(|each| live.text[each.replacement.range.clone()] != each.replacement.text);
    let result = live.source.edited(&Printed::edit(&printed));
    Ok((printed, result))
}

/// Optional brackets come in pairs, so a gap can't be merged by itself if both sides changed those in it.
fn has_contested_bracket(Sides { base, ours, live, .. }: &Sides, Splice { hunk, place, .. }: &Splice) -> bool {
    let [was, own, now] = [(base, &hunk.old), (ours, &hunk.new), (live, place)].map(|(version, tokens)| {
        let gaps = [tokens.start].into_iter().chain((!tokens.is_empty()).then_some(tokens.end));
        gaps.map(|at| version.text[version.gap(at)].matches(['(', ')', '{', '}']).count()).sum::<usize>()
    });
    let is_made = own == now && hunk.old.is_empty() && hunk.new.is_empty();
    let are_lines = live.starts_line(place.start) && live.starts_line(place.end) && !place.is_empty();
    was != own && was != now && !is_made && !are_lines
}

impl<'a> Printer<'a> {
    /// Splices that meet, and the live bytes from the token before them to the token after them.
    fn run(&self, splices: &[Splice]) -> (Range<usize>, Printed) {
        let Sides { ours, live, .. } = self.sides;
        let place = splices[0].place.start..splices[splices.len() - 1].place.end;
        let (mut text, mut made) = (String::new(), Vec::new());
        let (mut last, mut gap) = (live.tokens.get(place.start.wrapping_sub(1)), None);
        for Splice { hunk, place, beside, step } in splices {
            let anchor = self.margins.anchor(*beside);
            made.push((hunk.clone(), step.or(anchor.is_shifted().then_some(Step::Layout))));
            let (left, added) = self.parts(hunk, place, &anchor);
            let left = gap.map_or(left.clone(), |right| joined(right, left, &self.live_gap(place.start)));
            gap = Some(added.map_or(left.clone(), |(body, right)| {
                text.extend([left.between(last, ours.tokens.get(hunk.new.start)), body]);
                last = ours.tokens.get(hunk.new.end - 1);
                right
            }));
        }
        let margin = live.starts_line(place.end).then(|| self.live_gap(place.end).margin);
        let gap = gap.map(|gap| Gap { margin: margin.unwrap_or(gap.margin), ..gap });
        text.extend(gap.map(|gap| gap.between(last, live.tokens.get(place.end))));
        let bytes = live.gap(place.start).start..live.gap(place.end).end;
        (bytes.clone(), Printed { replacement: trimmed(live, bytes, &text), made })
    }

    /// With the margin that our shifts give it.
    fn live_gap(&self, token: usize) -> Gap {
        let (live, gap) = (self.sides.live, Gap::at(self.sides.live, token));
        let line = live.text.line_start(live.line(token));
        let shift = self
            .shifts
            .binary_search_by_key(&line, |shift| shift.replacement.range.start)
            .ok()
            .filter(|_| gap.breaks());
        Gap { margin: shift.map_or(gap.margin, |at| self.shifts[at].replacement.text.clone()), ..gap }
    }

    fn parts(&self, hunk: &Hunk, place: &Range<usize>, anchor: &Anchor<'a>) -> Parts {
        let (sides @ Sides { base, ours, live, .. }, Hunk { old, new }) = (self.sides, hunk);
        // Each margin is fitted after those before it.
        let fitted = |end: usize| self.margins.fitted(anchor, ours.gap(new.start).start..end);
        let (before, through, all) =
            (fitted(ours.gap(new.start).end), fitted(ours.gap(new.end).start), fitted(ours.gap(new.end).end));
        let own = [(new.start, &before[..]), (new.end, if new.is_empty() { &before } else { &all[through.len()..] })]
            .map(|(token, text)| {
                let gap = Gap::new(text, token == 0);
                Gap { separates: gap.has_comma() && ours.follows_comma(token), ..gap }
            });
        let margin_above = self.live_gap(live.lines_round(place.start.max(1) - 1, place.start.max(1) - 1).start).margin;
        let edges =
            Edges { sides, hunk, place, own, live: [place.start, place.end].map(|at| self.live_gap(at)), margin_above };
        if new.is_empty() {
            return (edges.of_delete(), None);
        }
        let [left, right] = if place.is_empty() { edges.of_insert() } else { edges.of_replacement() };
        let is_string = (old.len(), new.len(), place.len()) == (1, 1, 1) && ours.is(new.start, Kind::String);
        let body = &through[before.len()..];
        (
            left,
            Some((
                if is_string {
                    requoted(body, base.spelling(old.start), live.spelling(place.start))
                } else {
                    body.to_owned()
                },
                right,
            )),
        )
    }
}

/// Without the lines that stay at its start, and what stays at its end, so that a new line is added as a line.
fn trimmed(live: &Version, bytes: Range<usize>, text: &str) -> Replacement {
    let old = &live.text[bytes.clone()];
    let head = old[..shared_ends(old, text).0].rfind('\n').map_or(0, |at| at + 1);
    let pairs = old[head..].chars().rev().zip(text[head..].chars().rev());
    let tail: usize = pairs.take_while(|(one, other)| one == other).map(|(same, _)| same.len_utf8()).sum();
    Replacement::new(bytes.start + head..bytes.end - tail, &text[head..text.len() - tail])
}

/// What two splices that meet made of the `live` gap between them.
fn joined(right: Gap, left: Gap, live: &Gap) -> Gap {
    let merged = Gap::merged(live, &right, &right, &left).with_tail(&right);
    Gap { margin: left.margin, lead: left.lead, separates: right.separates && left.separates, ..merged }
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
