//! What can be told of lines without a grammar: how they nest, and how alike they are.

use std::collections::HashMap;
use std::ops::Range;

pub use crate::indent::columns as depth;
use crate::text::Text;
pub use crate::words::is_word;

/// Blocks nested deeper than this are not followed further out.
const DEEPEST: usize = 64;

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c| !is_word(c)).filter(|word| !word.is_empty())
}

pub fn is_blank(text: &str) -> bool {
    text.trim_ascii_start().is_empty()
}

/// The lines of `text` that are not blank.
pub fn filled(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split_terminator('\n').filter(|line| !is_blank(line))
}

/// The lines of `text` that have a word, trimmed.
pub fn telling(text: &str) -> impl Iterator<Item = &str> {
    filled(text).filter(|line| line.contains(is_word)).map(str::trim_ascii)
}

/// The least depth of the lines of `text`; the greatest there is, if all are blank.
pub fn outermost(text: &str) -> usize {
    filled(text).map(depth).min().unwrap_or(usize::MAX)
}

/// Orders lines by nesting. One that goes on with a block (`}`, `else`) lies just inside the line that opened it.
pub fn level(line: &str) -> usize {
    let rest = line.trim_ascii();
    let first_word = rest.split(|c| !is_word(c)).next().unwrap_or_default();
    let goes_on = closes(rest)
        || matches!(rest, "{" | ">" | "> {")
        || rest.starts_with(">(")
        || matches!(rest, "end" | "fi" | "done" | "esac")
        || matches!(
            first_word,
            "else" | "elif" | "elsif" | "elseif" | "except" | "finally" | "catch" | "rescue" | "where"
        );
    2 * depth(line) + usize::from(goes_on)
}

/// The level of the first line that is not blank.
pub fn first_level(text: &str) -> Option<usize> {
    filled(text).next().map(level)
}

/// Whether a line is about the line below it, as comments, attributes and decorators are.
pub fn leads(line: &str) -> bool {
    let rest = line.trim_ascii();
    let is_directive =
        ["#include", "#define", "#import", "#endif", "#![", "//!"].iter().any(|start| rest.starts_with(start));
    !is_directive
        && (rest.ends_with("*/") && rest.starts_with('*')
            || ["#", "//", "/*", "@", "-- "].iter().any(|start| rest.starts_with(start)))
}

/// Whether `text` ends with a line that is about the line below it.
pub fn ends_leading(text: &str) -> bool {
    text.split_terminator('\n').next_back().is_some_and(leads)
}

pub fn closes(text: &str) -> bool {
    text.trim_ascii_start().starts_with([')', ']', '}'])
}

pub fn opens(line: &str) -> bool {
    !leads(line) && line.trim_ascii_end().ends_with(['(', '[', '{', ':'])
}

/// Whether lines stand by themselves, neither closing a block above them nor opening one round the `next` line.
pub fn is_whole(text: &str, next: Option<&str>) -> bool {
    let Some(first) = filled(text).next() else { return true };
    let goes_on = |line: &str| level(line) % 2 == 1 && line.trim_ascii() != "{";
    let last = filled(text).next_back().unwrap_or(first);
    !goes_on(first)
        && !opens(last)
        && filled(text).all(|line| depth(line) >= depth(first))
        && next.is_none_or(|next| depth(next) <= depth(first))
}

/// `text` without what formatters add and take away.
pub fn squeezed(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(|byte| !byte.is_ascii_whitespace() && !b",(){};'\"\\".contains(byte))
}

/// How many items the two have in common, and how many each has.
pub fn shared<'a>(a: impl Iterator<Item = &'a str>, b: impl Iterator<Item = &'a str>) -> (usize, [usize; 2]) {
    let mut counts: HashMap<&str, [usize; 2]> = HashMap::new();
    a.for_each(|item| counts.entry(item).or_default()[0] += 1);
    b.for_each(|item| counts.entry(item).or_default()[1] += 1);
    counts
        .values()
        .fold((0, [0, 0]), |(both, [a, b]), count| (both + count[0].min(count[1]), [a + count[0], b + count[1]]))
}

/// Whether half of the words of the shorter text are in the other.
pub fn resembles(a: &str, b: &str) -> bool {
    let (both, [in_a, in_b]) = shared(words(a), words(b));
    2 * both >= in_a.min(in_b) && (both > 0 || in_a == in_b)
}

/// How the lines of a text nest, by their indentation. Lines are counted from 0.
pub struct Nesting<'a> {
    pub text: &'a Text,
    /// For each line, the nearest line above with a lower level; for a blank one, the nearest that is not blank.
    links: Vec<Option<u32>>,
}

impl<'a> Nesting<'a> {
    pub fn of(text: &'a Text) -> Self {
        let mut open: Vec<(usize, u32)> = Vec::new();
        let link = |(index, line): (usize, &str)| {
            if is_blank(line) {
                return open.last().map(|&(_, above)| above);
            }
            let level = level(line);
            open.truncate(open.partition_point(|&(outer, _)| outer < level));
            let parent = open.last().map(|&(_, parent)| parent);
            open.push((level, index as u32));
            parent
        };
        Self { text, links: (1..=text.line_count()).map(|number| text.line(number)).enumerate().map(link).collect() }
    }

    pub fn line(&self, index: usize) -> &'a str {
        self.text.line(index + 1)
    }

    /// The nearest line above `point` that is not blank.
    pub fn above(&self, point: usize) -> Option<usize> {
        let line = point.checked_sub(1)?;
        if is_blank(self.line(line)) { self.links[line].map(|above| above as usize) } else { Some(line) }
    }

    /// The nearest line at or below `point` that is not blank, if it is close.
    pub fn below(&self, point: usize) -> Option<usize> {
        (point..self.links.len()).take(DEEPEST).find(|&line| !is_blank(self.line(line)))
    }

    /// The lines that would enclose a line of that `level` at `point`, from the innermost out.
    pub fn enclosing(&self, point: usize, inner: usize) -> impl Iterator<Item = usize> {
        let outwards = std::iter::successors(self.above(point), |&line| self.links[line].map(|parent| parent as usize));
        outwards.take(DEEPEST).filter(move |&line| level(self.line(line)) < inner)
    }

    /// Those of the enclosing lines that open a block, as `if` does and `else` does not.
    pub fn heads(&self, point: usize, inner: usize) -> impl Iterator<Item = usize> {
        self.enclosing(point, inner).filter(|&line| level(self.line(line)).is_multiple_of(2))
    }

    /// A line with the comments and attributes above it and all that it encloses.
    pub fn block(&self, head: usize) -> Range<usize> {
        let outer = level(self.line(head));
        let is_lead = |&line: &usize| leads(self.line(line)) && level(self.line(line)) == outer;
        let start = (0..head).rev().take_while(is_lead).last().unwrap_or(head);
        let rest = (head + 1..self.links.len()).filter(|&line| !is_blank(self.line(line)));
        start..rest.take_while(|&line| level(self.line(line)) > outer).last().unwrap_or(head) + 1
    }
}
