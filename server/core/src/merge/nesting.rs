//! How the lines of a text nest, by their indentation. Lines are counted from 0.

use std::ops::Range;

use super::change::slice;
use super::shape;
use crate::text::Text;

/// Blocks nested deeper than this are not followed further out, nor longer runs of blank lines to their end.
const REACH: usize = 64;

pub struct Nesting<'a> {
    pub text: &'a Text,
    /// For each line, the nearest line above with a lower level; for a blank one, the nearest that is not blank.
    links: Vec<Option<u32>>,
}

impl<'a> Nesting<'a> {
    pub fn of(text: &'a Text) -> Self {
        let mut open: Vec<(usize, u32)> = Vec::new();
        let link = |(index, line): (usize, &str)| {
            if shape::is_blank(line) {
                return open.last().map(|&(_, above)| above);
            }
            let level = shape::level(line);
            open.truncate(open.partition_point(|&(outer, _)| outer < level));
            let parent = open.last().map(|&(_, parent)| parent);
            open.push((level, index as u32));
            parent
        };
        Self { text, links: (1..=text.line_count()).map(|number| text.line(number)).enumerate().map(link).collect() }
    }

    pub fn line(&self, line: usize) -> &'a str {
        self.text.line(line + 1)
    }

    pub fn level(&self, line: usize) -> usize {
        shape::level(self.line(line))
    }

    pub fn depth(&self, line: usize) -> usize {
        shape::depth(self.line(line))
    }

    pub fn is_blank(&self, line: usize) -> bool {
        shape::is_blank(self.line(line))
    }

    pub fn has_word(&self, line: usize) -> bool {
        shape::has_word(self.line(line))
    }

    /// The nearest line above `point` that is not blank.
    pub fn above(&self, point: usize) -> Option<usize> {
        let line = point.checked_sub(1)?;
        if self.is_blank(line) { self.links[line].map(|above| above as usize) } else { Some(line) }
    }

    /// The nearest line at or below `point` that is not blank, if it is close.
    pub fn below(&self, point: usize) -> Option<usize> {
        (point..self.links.len()).take(REACH).find(|&line| !self.is_blank(line))
    }

    /// The nearest line on each side of `lines` that is not blank.
    pub fn neighbours(&self, lines: &Range<usize>) -> impl Iterator<Item = usize> {
        self.above(lines.start).into_iter().chain(self.below(lines.end))
    }

    /// The lines that would enclose a line of that `level` at `point`, from the innermost out.
    pub fn enclosing(&self, point: usize, level: usize) -> impl Iterator<Item = usize> {
        let outwards = std::iter::successors(self.above(point), |&line| self.links[line].map(|parent| parent as usize));
        outwards.take(REACH).filter(move |&line| self.level(line) < level)
    }

    /// Those of the enclosing lines that open a block, as `if` does and `else` does not.
    pub fn heads(&self, point: usize, level: usize) -> impl Iterator<Item = usize> {
        self.enclosing(point, level).filter(|&line| !shape::goes_on(self.line(line)))
    }

    /// The line that encloses `line`, trimmed.
    pub fn heading(&self, line: usize) -> Option<&'a str> {
        self.enclosing(line, self.level(line)).next().map(|outer| self.line(outer).trim_ascii())
    }

    /// A line with the comments and attributes above it and all that it encloses.
    pub fn block(&self, head: usize) -> Range<usize> {
        let outer = self.level(head);
        let is_lead = |&line: &usize| shape::leads(self.line(line)) && self.level(line) == outer;
        let start = (0..head).rev().take_while(is_lead).last().unwrap_or(head);
        let rest = (head + 1..self.links.len()).filter(|&line| !self.is_blank(line));
        start..rest.take_while(|&line| self.level(line) > outer).last().unwrap_or(head) + 1
    }

    pub fn block_text(&self, head: usize) -> &'a str {
        slice(self.text, &self.block(head))
    }
}
