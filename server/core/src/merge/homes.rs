//! The named block or section that a change was made in, as a check on what the alignment says.
//!
//! Blocks often share all their lines but the first, so lines that line up do not prove that it is the same block.

use std::ops::Range;

use stet_grammars::{Language, Sections};

use super::change::{Change, slice};
use super::map::LineMap;
use super::nesting::Nesting;
use super::{Landing, Why, names, shape};

/// A longer block is not searched for a change's lines.
const LARGEST_BLOCK: usize = 2_000;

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
        let is_inside = |&line: &usize| nesting.is_blank(line) || nesting.level(line) > nesting.level(head);
        head..head + 1 + (head + 1..end).take(LARGEST_BLOCK).take_while(is_inside).count()
    }
}

impl<'a> Homes<'a> {
    pub fn new(map: &'a LineMap<'a>, language: Option<&Language>) -> Self {
        let sections = language.map_or(Sections::Bracketed, |language| language.sections);
        let [base, live] = [map.base_nesting(), map.live_nesting()].map(|nesting| Blocks::of(nesting, sections));
        Self { map, sections, base, live }
    }

    /// Refuses a landing in another block than the change's own, unless a line beside it has moved there too.
    pub fn check(&self, change: &Change, landing: &Landing) -> Result<(), Why> {
        let (map, base, live) = (self.map, self.base.nesting, self.live.nesting);
        let Some((owner, inner)) = self.owner(change) else { return Ok(()) };
        let heads = self.live.heads(landing.lines.start, landing.level(map.live).unwrap_or(usize::MAX));
        let place = |line: usize| map.only_place(line).filter(|_| base.has_word(line));
        let holds =
            |line: usize| place(line).is_some_and(|line| heads.contains(&line) || landing.lines.contains(&line));
        let is_alongside =
            |line: usize| place(line).is_some_and(|line| self.live.heads_of(line).first() == heads.first());
        let is_within =
            |&line: &usize| line > owner && !self.base.is_title(line) && self.base.heads_of(line).contains(&owner);
        if change.lines.clone().chain(inner).chain([owner]).any(holds)
            || base.neighbours(&change.lines).filter(is_within).any(is_alongside)
        {
            return Ok(());
        }
        let is_peer = |&line: &usize| {
            live.depth(line) == base.depth(owner) && self.live.is_title(line) == self.base.is_title(owner)
        };
        match place(owner) {
            Some(_) => Err(Why::LookAlike),
            None if heads.iter().copied().find(is_peer).is_some_and(|peer| map.is_another(owner, peer)) => {
                Err(Why::Deleted)
            }
            None => Ok(()),
        }
    }

    /// Whether the block of `changes[index]` plainly lacks it, whatever has become of a block like it.
    pub fn lacks(&self, changes: &[Change], index: usize) -> bool {
        let (map, change) = (self.map, &changes[index]);
        let Some((owner, _)) = self.owner(change) else { return false };
        let Some(now) = map.only_place(owner) else { return false };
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

    /// The innermost definition, top-level block or section round a change that the snapshot has once, and the heads inside it.
    fn owner(&self, change: &Change) -> Option<(usize, Vec<usize>)> {
        let (map, base) = (self.map, self.base.nesting);
        if self.starts_section(if change.lines.is_empty() { &change.text } else { change.old(map.base) }) {
            return None;
        }
        let mut heads = self.base.heads(change.lines.start, change.level(map.base)?);
        let is_name = |&line: &usize| {
            map.counts(line)[0] == 1
                && base.has_word(line)
                && (base.depth(line) == 0 || names::is_definition(base.line(line)))
        };
        heads.truncate(heads.iter().position(is_name)? + 1);
        Some((heads.pop()?, heads))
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
