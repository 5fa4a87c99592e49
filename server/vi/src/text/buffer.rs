//! The lines being edited. Each remembers the source line it was, so the edit is read off them with no diff.

use std::cell::RefCell;

use memchr::memmem::Finder;
use stet_core::{Edit, Lines, Replacement, Text};

use super::tail::Tail;
use super::{Pos, chars};

/// Lines are held in chunks of about this many, so that adding or removing one moves few others.
const CHUNK: usize = 256;

#[derive(Debug, Clone)]
pub struct Line {
    /// `None` while it is as the source has it.
    text: Option<Box<str>>,
    /// Its number in the source, or 0 for a new line. These only ever rise down the buffer.
    origin: u32,
    /// Still to be visited by `:g`.
    pub flagged: bool,
}

pub struct Buffer<'a> {
    source: &'a Text,
    chunks: Vec<Vec<Line>>,
    /// How many lines come before each chunk, then how many there are.
    before: Vec<usize>,
    /// No line above this one is flagged.
    first_flagged: usize,
    tail: RefCell<Tail>,
}

impl Line {
    pub fn new(text: impl Into<Box<str>>) -> Self {
        Self { text: Some(text.into()), origin: 0, flagged: false }
    }

    /// The same line with other text.
    pub fn rewritten(&self, text: impl Into<Box<str>>) -> Self {
        Self { text: Some(text.into()), ..*self }
    }

    pub fn size(&self) -> usize {
        size_of::<Self>() + self.text.as_ref().map_or(0, |text| text.len())
    }
}

impl<'a> Buffer<'a> {
    pub fn new(source: &'a Text) -> Self {
        let count = source.line_count();
        let line = |number| Line { text: None, origin: number as u32, flagged: false };
        let chunk = |skipped| (skipped + 1..count.min(skipped + CHUNK) + 1).map(line).collect();
        let before: Vec<usize> = (0..count.max(1)).step_by(CHUNK).collect();
        let chunks = before.iter().copied().map(chunk).collect();
        Self { source, chunks, before: [before, vec![count]].concat(), first_flagged: 1, tail: RefCell::default() }
    }

    /// How many lines are stored. With none, the buffer shows one empty line.
    pub fn stored(&self) -> usize {
        self.before[self.chunks.len()]
    }

    pub fn last(&self) -> usize {
        self.stored().max(1)
    }

    pub fn all(&self) -> Lines {
        Lines { first: 1, last: self.last() }
    }

    fn locate(&self, number: usize) -> (usize, usize) {
        let chunk = self.before[1..self.chunks.len()].partition_point(|&before| before < number);
        (chunk, number.saturating_sub(self.before[chunk] + 1))
    }

    pub fn entry(&self, number: usize) -> Option<&Line> {
        let (chunk, index) = self.locate(number);
        self.chunks[chunk].get(index)
    }

    fn entries(&self, first: usize) -> impl Iterator<Item = &Line> {
        let (chunk, index) = self.locate(first);
        self.chunks[chunk].iter().skip(index).chain(self.chunks[chunk + 1..].iter().flatten())
    }

    pub fn text_of<'b>(&'b self, line: &'b Line) -> &'b str {
        line.text.as_deref().unwrap_or_else(|| self.source.line(line.origin as usize))
    }

    /// A line past the end is empty.
    pub fn line(&self, number: usize) -> &str {
        self.entry(number).map_or("", |line| self.text_of(line))
    }

    pub fn origin(&self, number: usize) -> Option<usize> {
        self.entry(number).map(|line| line.origin as usize).filter(|&origin| origin > 0)
    }

    pub fn is_changed(&self, number: usize) -> bool {
        self.entry(number).is_some_and(|line| line.text.is_some())
    }

    pub fn end_of(&self, line: usize) -> Pos {
        Pos::new(line, self.line(line).len())
    }

    /// The character before `pos`, or the first of its line.
    pub fn before(&self, pos: Pos) -> Pos {
        Pos::new(pos.line, chars::previous(self.line(pos.line), pos.col))
    }

    /// The first character after the indentation, or a blank line's last.
    pub fn first_non_blank(&self, line: usize) -> Pos {
        self.on_character(Pos::new(line, chars::indent_end(self.line(line.min(self.last())))))
    }

    /// The nearest position that exists, which may be a line's end.
    pub fn clamp(&self, pos: Pos) -> Pos {
        let line = pos.line.clamp(1, self.last());
        Pos::new(line, chars::snap(self.line(line), pos.col))
    }

    pub fn on_character(&self, pos: Pos) -> Pos {
        let pos = self.clamp(pos);
        Pos::new(pos.line, pos.col.min(chars::last(self.line(pos.line))))
    }

    pub fn copy(&self, lines: Lines) -> Vec<String> {
        lines.numbers().map(|number| self.line(number).to_owned()).collect()
    }

    pub fn between(&self, start: Pos, end: Pos) -> String {
        if start.line == end.line {
            return self.line(start.line)[start.col..end.col].to_owned();
        }
        let whole = (start.line + 1..end.line).map(|number| self.line(number));
        let (head, tail) = (&self.line(start.line)[start.col..], &self.line(end.line)[..end.col]);
        [head].into_iter().chain(whole).chain([tail]).collect::<Vec<_>>().join("\n")
    }

    /// Puts `added` in place of `count` stored lines, and gives those back.
    pub fn splice(&mut self, first: usize, count: usize, added: Vec<Line>) -> Vec<Line> {
        let lines_after = self.stored() + 1 - first - count;
        self.tail.get_mut().keep(lines_after);
        if self.first_flagged >= first + count {
            self.first_flagged = self.first_flagged + added.len() - count;
        } else {
            self.first_flagged = self.first_flagged.min(first);
        }
        let (chunk, index) = self.locate(first);
        let last_chunk = self.locate(first + count.saturating_sub(1)).0;
        self.before.drain(chunk + 1..=last_chunk);
        let joined: Vec<Line> = self.chunks.drain(chunk + 1..=last_chunk).flatten().collect();
        self.chunks[chunk].extend(joined);
        let growth = added.len().wrapping_sub(count);
        // A line that `u` brings back is no longer one that `:g` chose.
        let unflagged = |line| Line { flagged: false, ..line };
        let removed = self.chunks[chunk].splice(index..index + count, added).map(unflagged).collect();
        if growth != 0 {
            self.before[chunk + 1..].iter_mut().for_each(|before| *before = before.wrapping_add(growth));
        }
        self.rebalance(chunk);
        removed
    }

    fn rebalance(&mut self, chunk: usize) {
        if self.chunks[chunk].is_empty() && self.chunks.len() > 1 {
            self.chunks.remove(chunk);
            self.before.remove(chunk);
        } else if self.chunks[chunk].len() > 2 * CHUNK {
            let mut lines = std::mem::take(&mut self.chunks[chunk]).into_iter();
            let starts = (self.before[chunk]..self.before[chunk + 1]).step_by(CHUNK);
            self.chunks.splice(chunk..=chunk, starts.clone().map(|_| lines.by_ref().take(CHUNK).collect()));
            self.before.splice(chunk..=chunk, starts);
        }
    }

    pub fn flag(&mut self, number: usize) {
        let (chunk, index) = self.locate(number);
        if let Some(line) = self.chunks[chunk].get_mut(index) {
            line.flagged = true;
            self.first_flagged = self.first_flagged.min(number);
        }
    }

    pub fn take_flagged(&mut self) -> Option<usize> {
        let skipped = self.entries(self.first_flagged).position(|line| line.flagged)?;
        self.first_flagged += skipped + 1;
        let (chunk, index) = self.locate(self.first_flagged - 1);
        self.chunks[chunk][index].flagged = false;
        Some(self.first_flagged - 1)
    }

    /// The first of `lines` that holds the needle. Unchanged lines are searched many at once, in the source.
    pub fn first_holding(&self, needle: &Finder<'_>, lines: Lines) -> Option<usize> {
        let (mut clear_before, mut number) = (0, lines.first);
        let (chunk, mut skipped) = self.locate(lines.first);
        for chunk in &self.chunks[chunk..] {
            for line in chunk.iter().skip(std::mem::take(&mut skipped)).take(lines.last + 1 - number) {
                let origin = line.origin as usize;
                let holds = match &line.text {
                    Some(text) => needle.find(text.as_bytes()).is_some(),
                    None if origin < clear_before => false,
                    None => {
                        let last = (origin + CHUNK.min(lines.last - number)).min(self.source.line_count());
                        let span = self.source.span(Lines { first: origin, last });
                        let found = needle.find(self.source[span.clone()].as_bytes());
                        clear_before = found.map_or(last + 1, |at| self.source.line_of(span.start + at));
                        clear_before == origin
                    }
                };
                if holds {
                    return Some(number);
                }
                number += 1;
            }
            if number > lines.last {
                break;
            }
        }
        None
    }

    /// Calls `look` on the text from line `first` to the end, in one piece.
    pub fn with_rest<T>(&self, first: usize, look: impl FnOnce(&str) -> T) -> T {
        let last = self.last();
        look(self.tail.borrow_mut().lines(last + 1 - first, |from_end| self.line(last - from_end)))
    }

    pub fn edit(&self) -> Edit {
        let mut replacements = Vec::new();
        let (mut next_origin, mut added) = (1, String::new());
        let end = Line { text: None, origin: self.source.line_count() as u32 + 1, flagged: false };
        for line in self.entries(1).chain([&end]) {
            let origin = line.origin as usize;
            if origin < next_origin {
                added.extend([self.text_of(line), "\n"]);
                continue;
            }
            if origin > next_origin || !added.is_empty() {
                let gone = self.source.line_start(next_origin)..self.source.line_start(origin);
                let added = std::mem::take(&mut added);
                replacements.extend((self.source[gone.clone()] != added).then(|| Replacement::new(gone, added)));
            }
            if let Some(text) = &line.text {
                let old = self.source.line_start(origin)..self.source.line_start(origin + 1) - 1;
                replacements.push(Replacement::new(old, &**text).trimmed(self.source.as_str()));
            }
            next_origin = origin + 1;
        }
        Edit::new(replacements).expect("the replacements were made in order")
    }
}
