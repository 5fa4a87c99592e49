//! The named block or section that a change was made in, as a check on what the alignment says.
//!
//! Blocks often share all their lines but the first, so lines that line up do not prove that it is the same block.

use std::ops::Range;

use stet_grammars::{Language, Sections};

use super::change::{Change, slice};
use super::map::LineMap;
use super::moved::{CONVINCING, only};
use super::nesting::Nesting;
use super::{Landing, Why, names, shape};

/// A longer block is not searched for a change's lines.
const LARGEST_BLOCK: usize = 2_000;
/// How many lines on each side of a change are asked whether they moved with it.
const NEARBY: usize = 12;

pub struct Homes<'a> {
    map: &'a LineMap<'a>,
    sections: Sections,
    base: Blocks<'a>,
    live: Blocks<'a>,
}

/// One text's blocks and sections.
struct Blocks<'a> {
    nesting: &'a Nesting<'a>,
    /// The lines that start a section.
    titles: Vec<usize>,
}

impl<'a> Blocks<'a> {
    fn of(nesting: &'a Nesting<'a>, sections: Sections) -> Self {
        let lines = 0..if sections == Sections::None { 0 } else { nesting.text.line_count() };
        Self { nesting, titles: lines.filter(|&line| is_title(sections, nesting.line(line))).collect() }
    }

    fn is_title(&self, line: usize) -> bool {
        self.titles.binary_search(&line).is_ok()
    }

    fn title_below(&self, line: usize) -> Option<usize> {
        self.titles.get(self.titles.partition_point(|&title| title <= line)).copied()
    }

    /// The heads round a line of that `level` at `point`, from the innermost out, and then its section's title.
    fn heads(&self, point: usize, level: usize) -> Vec<usize> {
        let title = self.titles[..self.titles.partition_point(|&title| title < point)].last().copied();
        self.nesting.heads(point, level).chain(title).collect()
    }

    fn heads_of(&self, line: usize) -> Vec<usize> {
        self.heads(line, self.nesting.level(line))
    }

    /// The lines of the block or section at `head`, with the blank lines after it.
    fn extent(&self, head: usize) -> Range<usize> {
        let (nesting, end) = (self.nesting, self.nesting.text.line_count());
        if self.is_title(head) {
            return head..self.title_below(head).unwrap_or(end);
        }
        let outer = nesting.level(head);
        let is_inside = |&line: &usize| nesting.is_blank(line) || nesting.level(line) > outer;
        head..head + 1 + (head + 1..end).take(LARGEST_BLOCK).take_while(is_inside).count()
    }

    /// The one line in the block at `head` that reads as `text`.
    fn only_within(&self, head: usize, text: &str) -> Option<usize> {
        let lines = Some(self.extent(head)).filter(|lines| lines.len() <= LARGEST_BLOCK)?;
        only(lines.filter(|&line| self.nesting.line(line) == text))
    }
}

impl<'a> Homes<'a> {
    pub fn new(map: &'a LineMap<'a>, language: Option<&Language>) -> Self {
        let sections = language.map_or(Sections::Bracketed, |language| language.sections);
        let [base, live] = [map.base_nesting(), map.live_nesting()].map(|nesting| Blocks::of(nesting, sections));
        Self { map, sections, base, live }
    }

    /// Refuses a landing in another block than the change's own, unless the code round it has moved there too.
    pub fn check(&self, change: &Change, landing: &Landing) -> Result<(), Why> {
        let (map, base, live) = (self.map, self.base.nesting, self.live.nesting);
        let homes = self.homes(change);
        let level = landing.level(map.live).unwrap_or(usize::MAX);
        let heads = self.live.heads(landing.lines.start, level);
        for (index, &head) in homes.iter().enumerate() {
            if heads.iter().copied().chain(landing.lines.clone()).any(|line| self.is_same(head, line)) {
                continue;
            }
            let is_peer = |&line: &usize| {
                live.depth(line) == base.depth(head) && self.live.is_title(line) == self.base.is_title(head)
            };
            let peer = heads.iter().copied().find(is_peer);
            let has_stayed = self.innermost_found(&homes[index..]).is_some_and(|(found, _)| found == head);
            // The lines that open the block now: its head, and the end of that if it is wrapped.
            let mut opening = live.enclosing(landing.lines.start, level).filter(is_peer).chain(peer);
            let (why, enough) = if has_stayed && (peer.is_some() || index + 1 == homes.len()) {
                (Why::LookAlike, CONVINCING)
            } else if peer.is_some_and(|peer| map.is_another(head, peer))
                && !opening.any(|line| map.has_multiplied(line))
            {
                // Two blocks may have been made one.
                (Why::Deleted, CONVINCING - 1)
            } else {
                // The head was changed, or the lines were only taken out of an inner block.
                continue;
            };
            // A definition goes by its name, but another line or two may as well have been deleted and written anew.
            let moved = self.moved_with(change, landing, head);
            let is_named = |line: &usize| change.lines.contains(line) && !names::lasting(base.line(*line)).is_empty();
            return if moved.len() >= enough || moved.iter().any(is_named) { Ok(()) } else { Err(why) };
        }
        Ok(())
    }

    fn is_same(&self, line: usize, now: usize) -> bool {
        self.base.nesting.line(line).trim_ascii() == self.live.nesting.line(now).trim_ascii()
    }

    /// The lines of `change` and near it that left the block at `head` for the place of `landing`.
    fn moved_with(&self, change: &Change, landing: &Landing, head: usize) -> Vec<usize> {
        let widened = |lines: &Range<usize>| lines.start.saturating_sub(NEARBY)..lines.end + NEARBY;
        let was_inside = |&line: &usize| {
            self.base.nesting.has_word(line) && !self.base.is_title(line) && self.base.heads_of(line).contains(&head)
        };
        let has_left = |now: usize| {
            widened(&landing.lines).contains(&now)
                && !self.live.heads_of(now).iter().any(|&line| self.is_same(head, line))
        };
        let nearby = widened(&change.lines).take_while(|&line| line < self.map.base.line_count());
        nearby.filter(was_inside).filter(|&line| self.map.only_place(line).is_some_and(has_left)).collect()
    }

    /// Whether the block of `changes[index]` plainly lacks it, whatever has become of a block like it.
    pub fn lacks(&self, changes: &[Change], index: usize) -> bool {
        let (map, change) = (self.map, &changes[index]);
        let mut homes = self.homes(change);
        homes.retain(|&head| self.base.extent(head).end >= change.lines.end);
        let Some((owner, now)) = self.innermost_found(&homes) else { return false };
        let (old, new) = (self.base.extent(owner), self.live.extent(now));
        let telling = shape::telling(change.old(map.base)).chain(shape::telling(&change.text)).next();
        let Some(line) = telling.filter(|_| old.len().max(new.len()) <= LARGEST_BLOCK) else { return false };
        let count = |text: &str| shape::telling(text).filter(|each| *each == line).count();
        let from = &changes[changes.partition_point(|each| each.lines.start < old.start)..];
        let inside = from.iter().take_while(|each| each.lines.start <= old.end);
        let (removed, added) = inside
            .fold((0, 0), |(removed, added), each| (removed + count(each.old(map.base)), added + count(&each.text)));
        let (was, is) = (slice(map.base, &old), slice(map.live, &new));
        // New lines may end the block, and then it looks the same with them.
        let stays_inside = shape::outermost(&change.text) > self.base.nesting.depth(owner);
        removed != added && if change.text.is_empty() { count(was) == count(is) } else { stays_inside && was == is }
    }

    /// An insert at the end of a section goes before the sections that others have added there.
    pub fn kept_in_section(&self, change: &Change, landing: Landing) -> Landing {
        let (map, live) = (self.map, self.live.nesting);
        let above = self.base.nesting.above(change.lines.start).and_then(|line| map.aligned.item(line));
        let Some(above) = above.filter(|_| change.lines.is_empty() && !self.starts_section(&change.text)) else {
            return landing;
        };
        let Some(title) = self.live.title_below(above).filter(|&title| title < landing.lines.end) else {
            return landing;
        };
        let is_own = |&line: &usize| !live.is_blank(line) && !shape::leads(live.line(line));
        let end = (above + 1..title).rfind(is_own).unwrap_or(above) + 1;
        // Their lines in this section may have been joined with ours, and that cannot be taken apart here.
        let (joined, _) =
            shape::shared(shape::telling(slice(map.live, &(above + 1..end))), shape::telling(&change.text));
        if joined == 0 { Landing { lines: end..end, text: change.text.clone(), step: landing.step } } else { landing }
    }

    /// The innermost of `homes` that the file, or a block round it, has once; and where it is now.
    fn innermost_found(&self, homes: &[usize]) -> Option<(usize, usize)> {
        homes.iter().rev().fold(None, |outer, &head| {
            let within = |(old, new)| {
                let text = self.base.nesting.line(head);
                self.base.only_within(old, text).and(self.live.only_within(new, text))
            };
            self.map.only_place(head).or_else(|| within(outer?)).map(|now| (head, now)).or(outer)
        })
    }

    /// The heads round a change, out to the first definition, top-level block or section that the snapshot has once.
    fn homes(&self, change: &Change) -> Vec<usize> {
        let (map, base) = (self.map, self.base.nesting);
        let first = if change.lines.is_empty() { &change.text } else { change.old(map.base) };
        let Some(level) = change.level(map.base).filter(|_| !self.starts_section(first)) else { return Vec::new() };
        let mut heads = self.base.heads(change.lines.start, level);
        heads.retain(|&line| base.has_word(line));
        let is_named = |&line: &usize| {
            map.counts(line)[0] == 1 && (base.depth(line) == 0 || names::is_definition(base.line(line)))
        };
        heads.truncate(heads.iter().position(is_named).map_or(0, |at| at + 1));
        heads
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
