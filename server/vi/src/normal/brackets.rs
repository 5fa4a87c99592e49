//! Matching brackets, for `%` and for objects such as `i(`.

use super::{Reach, Span};
use crate::engine::Engine;
use crate::text::{Buffer, Pos, Step, Walker, chars};

const PAIRS: [(u8, u8); 4] = [(b'(', b')'), (b'[', b']'), (b'{', b'}'), (b'<', b'>')];

/// A search for a bracket that no bracket on the way pairs with.
#[derive(Clone, Copy)]
struct BracketSearch {
    wanted: u8,
    forward: bool,
    /// Whether to pass over strings and character literals.
    skips_quoted: bool,
    /// Brackets after a backslash only pair with each other.
    escaped: bool,
}

fn partner(bracket: u8) -> Option<u8> {
    PAIRS.iter().find_map(|&(open, close)| (bracket == open).then_some(close).or((bracket == close).then_some(open)))
}

fn opens(bracket: u8) -> bool {
    PAIRS.iter().any(|pair| pair.0 == bracket)
}

/// Only where double quotes pair up do they mark strings.
fn has_paired_quotes(line: &[u8]) -> bool {
    let (mut at, mut paired) = (0, true);
    while at < line.len() {
        let is_literal = at > 0 && line[at - 1] == b'\'' && line.get(at + 1) == Some(&b'\'');
        paired ^= line[at] == b'"' && !is_literal;
        at += if line[at] == b'\\' { 2 } else { 1 };
    }
    paired
}

impl BracketSearch {
    fn new(wanted: u8) -> Self {
        Self { wanted, forward: !opens(wanted), skips_quoted: true, escaped: false }
    }

    fn from(self, buffer: &Buffer<'_>, start: Pos) -> Option<Pos> {
        let (other, mut depth) = (partner(self.wanted)?, 0);
        let mut number = start.line;
        while (1..=buffer.last()).contains(&number) {
            let text = buffer.line(number);
            let line = text.as_bytes();
            let (has_strings, mut in_string) = (self.skips_quoted && has_paired_quotes(line), false);
            let edge = if self.forward { usize::MAX } else { line.len() };
            let mut col = if number == start.line { start.col } else { edge };
            loop {
                col = if self.forward { col.wrapping_add(1) } else { col.wrapping_sub(1) };
                let Some(&byte) = line.get(col) else { break };
                if byte == b'"' {
                    in_string ^= has_strings && !chars::is_escaped(text, col);
                } else if byte == b'\'' && self.skips_quoted {
                    col = self.past_literal(line, col);
                } else if in_string || (byte != other && byte != self.wanted) {
                } else if chars::is_escaped(text, col) == self.escaped {
                    depth += if byte == other { 1 } else { -1 };
                    if depth < 0 {
                        return Some(Pos::new(number, col));
                    }
                }
            }
            number = if self.forward { number + 1 } else { number - 1 };
        }
        None
    }

    /// The other quote of `'x'` or `'\x'`.
    fn past_literal(self, line: &[u8], col: usize) -> usize {
        match (self.forward, &line[..col], &line[col + 1..]) {
            (true, _, [b'\\', _, b'\'', ..]) => col + 3,
            (true, _, [_, b'\'', ..]) => col + 2,
            (false, [.., b'\'', _], _) => col - 2,
            (false, [.., b'\'', b'\\', _], _) => col - 3,
            _ => col,
        }
    }
}

impl Engine<'_> {
    pub fn bracket_motion(&self, name: &str, count: usize) -> Option<Pos> {
        if let [_, wanted] = *name.as_bytes() {
            let step = |&from: &Pos| BracketSearch::new(wanted).from(&self.buffer, from);
            return std::iter::successors(step(&self.cursor), step).take(count).last();
        }
        let (line, from) = (self.line(), self.buffer.on_character(self.cursor).col);
        if let Some(comment_end) = self.other_end_of_comment(from) {
            return comment_end;
        }
        let col = from + line[from..].find(['(', ')', '[', ']', '{', '}'])?;
        let search = BracketSearch {
            escaped: chars::is_escaped(line, col),
            ..BracketSearch::new(partner(line.as_bytes()[col])?)
        };
        search.from(&self.buffer, Pos::new(self.cursor.line, col))
    }

    /// `None` unless the cursor is on `/*` or `*/`.
    fn other_end_of_comment(&self, col: usize) -> Option<Option<Pos>> {
        let (number, line) = (self.cursor.line, self.line().as_bytes());
        let starts = [Some(col), col.checked_sub(1)].into_iter().flatten();
        let (at, token) = starts
            .filter_map(|at| Some((at, line.get(at..at + 2)?)))
            .find(|(_, token)| matches!(*token, b"/*" | b"*/"))?;
        if token == b"/*" {
            let rest = |each| if each == number { at + 2 } else { 0 };
            let close = |each| Some(Pos::new(each, rest(each) + self.buffer.line(each)[rest(each)..].find("*/")? + 1));
            return Some((number..=self.buffer.last()).find_map(close));
        }
        let mut open = None;
        for each in (1..=number).rev() {
            let text = if each == number { &self.line()[..at] } else { self.buffer.line(each) };
            let earlier_end = text.rfind("*/").map(|end| end + 2);
            let from = earlier_end.unwrap_or(0);
            open = text[from..].find("/*").map(|col| Pos::new(each, from + col)).or(open);
            if earlier_end.is_some() {
                break;
            }
        }
        Some(open)
    }

    /// The brackets round the cursor, or else the next ones after it.
    pub fn bracket_object(&self, open: u8, around: bool, count: usize) -> Option<Span> {
        let anchor = self.visual.map_or(self.cursor, |visual| visual.anchor);
        let (selection_start, selection_end) = (anchor.min(self.cursor), anchor.max(self.cursor));
        let mut walker = Walker::new(&self.buffer, selection_start);
        if anchor == self.cursor {
            while open == b'{' && walker.in_indent() && walker.forward() == Step::Within {}
            walker.pos.col += usize::from(walker.character() == Some(open as char));
        }
        let mut outward = BracketSearch { skips_quoted: false, ..BracketSearch::new(open) };
        outward.forward = outward.from(&self.buffer, walker.pos).is_none();
        let mut start = (0..count).try_fold(walker.pos, |from, _| outward.from(&self.buffer, from))?;
        loop {
            let end = BracketSearch::new(partner(open)?).from(&self.buffer, start)?;
            if around {
                return Some(Span { start, end, reach: Reach::Inclusive });
            }
            let (inside, ends_a_line) = self.inside(start, end);
            let mut last = Walker::new(&self.buffer, inside.end);
            if self.visual.is_none() {
                if ends_a_line {
                    last.next_character();
                    return Some(Span { end: last.pos, reach: Reach::Exclusive, ..inside });
                }
                let nothing = Span { end: inside.start, reach: Reach::Exclusive, ..inside };
                return Some(if inside.start <= inside.end { inside } else { nothing });
            }
            if inside.start == end {
                return None;
            }
            if inside.start < selection_start || inside.end > selection_end || inside.start == inside.end {
                if ends_a_line && last.character().is_some() {
                    last.forward();
                }
                return Some(Span { end: last.pos, ..inside });
            }
            // All of it is selected already, so the selection grows to the next pair out.
            start = BracketSearch::new(open).from(&self.buffer, start)?;
        }
    }

    /// The characters between two brackets, and whether the closing one starts its line.
    fn inside(&self, open: Pos, close: Pos) -> (Span, bool) {
        let (mut first, mut last) = (Walker::new(&self.buffer, open), Walker::new(&self.buffer, close));
        first.next_character();
        let mut ends_a_line = close.col == 0;
        last.previous_character();
        while last.in_indent() {
            ends_a_line = true;
            if last.previous_character() != Step::Within {
                break;
            }
        }
        (Span { start: first.pos, end: last.pos, reach: Reach::Inclusive }, ends_a_line)
    }
}
