//! The named block or section that a change was made in, as a check on what the alignment says.
//!
//! Blocks often share all their lines but the first, so lines that line up do not prove that it is the same block.

use std::ops::Range;

use stet_grammars::{Language, Sections};

use super::change::{Change, slice};
use super::map::LineMap;
use super::shape::{self, Nesting};
use super::{Landing, Why, names};
use crate::text::Text;

/// A longer block is not searched for a change's lines.
const LARGEST_BLOCK: usize = 2_000;

pub struct Homes<'a> {
    map: &'a LineMap<'a>,
    sections: Sections,
    /// The lines that start a section, in the snapshot and in the live text.
    titles: [Vec<usize>; 2],
}

impl<'a> Homes<'a> {
    pub fn new(map: &'a LineMap<'a>, language: Option<&Language>) -> Self {
        let sections = language.map_or(Sections::Bracketed, |language| language.sections);
        let titles = |text: &Text| {
            let lines = 0..if sections == Sections::None { 0 } else { text.line_count() };
            lines.filter(|&line| is_title(sections, text.line(line + 1))).collect()
        };
        Self { map, sections, titles: [titles(map.base), titles(map.live)] }
    }

    /// Refuses a landing in another block than the change's own, unless a line beside it has moved there too.
    pub fn check(&self, change: &Change, landing: &Landing) -> Result<(), Why> {
        let (map, base, live) = (self.map, self.map.base_nesting(), self.map.live_nesting());
        let Some((owner, inner)) = self.owner(change) else { return Ok(()) };
        let level = shape::first_level(slice(map.live, &landing.lines)).or(shape::first_level(&landing.text));
        let round = |point: usize, level: usize| self.round(live, &self.titles[1], point, level);
        let now = round(landing.lines.start, level.unwrap_or(usize::MAX));
        let place = |line: usize| {
            map.aligned.only_place(map.base_ids[line]).filter(|_| base.line(line).contains(shape::is_word))
        };
        let holds = |line: usize| place(line).is_some_and(|line| now.contains(&line) || landing.lines.contains(&line));
        let is_alongside = |line: usize| {
            place(line).is_some_and(|line| round(line, shape::level(live.line(line))).first() == now.first())
        };
        let beside = [base.above(change.lines.start), base.below(change.lines.end)];
        let is_within = |&line: &usize| {
            line > owner
                && !is_title(self.sections, base.line(line))
                && self.round(base, &self.titles[0], line, shape::level(base.line(line))).contains(&owner)
        };
        if change.lines.clone().chain(inner).chain([owner]).any(holds)
            || beside.into_iter().flatten().filter(is_within).any(is_alongside)
        {
            return Ok(());
        }
        let is_peer = |&&line: &&usize| {
            shape::depth(live.line(line)) == shape::depth(base.line(owner))
                && is_title(self.sections, live.line(line)) == is_title(self.sections, base.line(owner))
        };
        let is_another =
            |&line: &usize| live.line(line) != base.line(owner) && map.aligned.counts(map.live_ids[line])[0] > 0;
        match place(owner) {
            Some(_) => Err(Why::LookAlike),
            None if now.iter().find(is_peer).is_some_and(is_another) => Err(Why::Deleted),
            None => Ok(()),
        }
    }

    /// Whether the block of `changes[index]` plainly lacks it, whatever has become of a block like it.
    pub fn lacks(&self, changes: &[Change], index: usize) -> bool {
        let (map, change) = (self.map, &changes[index]);
        let Some((owner, _)) = self.owner(change) else { return false };
        let Some(now) = map.aligned.only_place(map.base_ids[owner]) else { return false };
        let old = self.extent(map.base_nesting(), &self.titles[0], owner);
        let new = self.extent(map.live_nesting(), &self.titles[1], now);
        let telling = shape::telling(slice(map.base, &change.lines)).chain(shape::telling(&change.text)).next();
        let Some(line) = telling.filter(|_| old.len().max(new.len()) <= LARGEST_BLOCK) else { return false };
        let count = |text: &str| shape::telling(text).filter(|each| *each == line).count();
        let from = &changes[changes.partition_point(|each| each.lines.start < old.start)..];
        let inside = from.iter().take_while(|each| each.lines.start <= old.end);
        let (removed, added) = inside.fold((0, 0), |(removed, added), each| {
            (removed + count(slice(map.base, &each.lines)), added + count(&each.text))
        });
        let (was, is) = (slice(map.base, &old), slice(map.live, &new));
        // New lines may end the block, and then it looks the same with them.
        let stays_inside =
            shape::filled(&change.text).all(|line| shape::depth(line) > shape::depth(map.base.line(owner + 1)));
        removed != added && if change.text.is_empty() { count(was) == count(is) } else { stays_inside && was == is }
    }

    /// An insert at the end of a section goes before the sections that others have added there.
    pub fn kept_in_section(&self, change: &Change, landing: Landing) -> Landing {
        let (map, live) = (self.map, self.map.live_nesting());
        let above = map.base_nesting().above(change.lines.start).and_then(|line| map.aligned.item(line));
        let Some(above) = above.filter(|_| change.lines.is_empty() && !self.starts_section(&change.text)) else {
            return landing;
        };
        let next = self.titles[1].get(self.titles[1].partition_point(|&title| title <= above));
        let Some(&title) = next.filter(|&&title| title < landing.lines.end) else { return landing };
        let is_own = |&line: &usize| !shape::is_blank(live.line(line)) && !shape::leads(live.line(line));
        let end = (above + 1..title).rfind(is_own).unwrap_or(above) + 1;
        // Their lines in this section may have been joined with ours, and that cannot be taken apart here.
        let is_apart = !shape::telling(slice(map.live, &(above + 1..end)))
            .any(|theirs| shape::telling(&change.text).any(|ours| ours == theirs));
        if is_apart { Landing { lines: end..end, text: change.text.clone(), step: landing.step } } else { landing }
    }

    /// The innermost definition, top-level block or section round a change that the snapshot has once, and the heads inside it.
    fn owner(&self, change: &Change) -> Option<(usize, Vec<usize>)> {
        let (map, base) = (self.map, self.map.base_nesting());
        let first = if change.lines.is_empty() { &change.text } else { slice(map.base, &change.lines) };
        if self.starts_section(first) {
            return None;
        }
        let mut round = self.round(base, &self.titles[0], change.lines.start, change.level(map.base)?);
        let is_name = |&line: &usize| {
            let text = base.line(line);
            map.aligned.counts(map.base_ids[line])[0] == 1
                && text.contains(shape::is_word)
                && (shape::depth(text) == 0 || names::is_definition(text))
        };
        round.truncate(round.iter().position(is_name)? + 1);
        Some((round.pop()?, round))
    }

    /// The heads round a line of that `level` at `point`, from the innermost out, and then its section's title.
    fn round(&self, nesting: &Nesting, titles: &[usize], point: usize, level: usize) -> Vec<usize> {
        let title = titles[..titles.partition_point(|&title| title < point)].last().copied();
        nesting.heads(point, level).chain(title).collect()
    }

    fn extent(&self, nesting: &Nesting, titles: &[usize], head: usize) -> Range<usize> {
        match titles.binary_search(&head) {
            Ok(index) => head..titles.get(index + 1).copied().unwrap_or(nesting.text.line_count()),
            Err(_) => {
                let outer = shape::level(nesting.line(head));
                let is_inside =
                    |&line: &usize| shape::is_blank(nesting.line(line)) || shape::level(nesting.line(line)) > outer;
                head..head + 1 + (head + 1..nesting.text.line_count()).take(LARGEST_BLOCK).take_while(is_inside).count()
            }
        }
    }

    fn starts_section(&self, text: &str) -> bool {
        shape::filled(text)
            .find(|line| is_title(self.sections, line) || !shape::leads(line))
            .is_some_and(|line| is_title(self.sections, line))
    }
}

fn is_title(sections: Sections, line: &str) -> bool {
    match sections {
        Sections::None => false,
        Sections::Bracketed => {
            line.starts_with('[') && line.split(['#', ';']).next().is_some_and(|code| code.trim_end().ends_with(']'))
        }
        Sections::Headed => line.starts_with('#') && line.trim_start_matches('#').starts_with(' '),
    }
}
