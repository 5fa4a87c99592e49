//! Shortens a text to what an edit could have broken, by leaving out runs of whole statements far from it.
//!
//! A run goes from the end of one statement to the end of a later one with the same indentation, in the same block,
//! with as many brackets, quotes and comments closed as opened. The statements on both sides of a change stay, and so
//! do the blocks round it. A wrong guess leaves a text that does not parse, which only sends the guard to the whole.

use std::ops::Range;

use crate::syntax::ranges::{Shifts, first_meeting};
use crate::text::{Text, indentation};

/// Lines that go on with the statement before them.
const CONTINUATIONS: &[&str] = &["else", "elsif", "catch", "finally", "while", ".", "?", ":", ",", "{", "&&", "||"];

/// The same, where a line's end is all that ends a statement.
const BARE_CONTINUATIONS: &[&str] = &["end", "when ", "in ", "rescue", "ensure", "until ", "do\n", "then\n"];

/// What is open at a point, counted with no knowledge of the language.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Open {
    brackets: isize,
    comments: isize,
    conditions: isize,
    quote: bool,
    backtick: bool,
}

/// The end of a line that ends a statement.
#[derive(Clone, Copy)]
struct Boundary {
    offset: usize,
    margin: usize,
    in_list: bool,
    open: Open,
}

pub struct Excerpt {
    pub text: Text,
    /// Where the touched ranges are now.
    pub touched: Vec<Range<usize>>,
    pub shifts: Shifts,
}

impl Excerpt {
    pub fn around(text: &Text, touched: &[Range<usize>]) -> Self {
        let (mut kept, mut moved, mut shifts) = (String::new(), Vec::new(), Shifts::default());
        let (mut touched_left, mut done) = (touched.iter().peekable(), 0);
        for cut in cuts(text, touched).into_iter().chain(std::iter::once(text.len()..text.len())) {
            let removed = done - kept.len();
            while let Some(range) = touched_left.next_if(|range| range.end <= cut.start) {
                moved.push(range.start.saturating_sub(removed)..range.end.saturating_sub(removed));
            }
            shifts.resume(kept.len(), done);
            kept.push_str(&text[done..cut.start]);
            done = cut.end;
        }
        Self { text: Text::new(kept), touched: moved, shifts }
    }
}

fn cuts(text: &Text, touched: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut cuts: Vec<Range<usize>> = Vec::new();
    // The first boundary since the last change, at each indentation that is still open.
    let mut firsts: Vec<Boundary> = Vec::new();
    let mut open = Open::default();
    let uses_semicolons = memchr::memmem::find_iter(text.as_str().as_bytes(), ";\n").count() * 50 > text.line_count();
    for number in 1..=text.line_count() {
        let (line, range) = (text.line(number), text.line_start(number)..text.line_start(number + 1));
        let (margin, code) = (indentation(line).len(), line.trim_ascii());
        if first_meeting(touched, &range).is_some() {
            firsts.clear();
            continue;
        }
        if code.starts_with("//") && !code.contains("*/") && open.comments == 0 && !open.quote && !open.backtick {
            cuts.push(range);
            continue;
        }
        open.count(code);
        // Directives and `#` comments keep to no indentation.
        if code.is_empty() || code.starts_with('#') {
            continue;
        }
        while firsts.pop_if(|first| first.margin > margin).is_some() {}
        let next = text.as_str()[range.end..].trim_ascii_start();
        let bare_end = || {
            let is_level =
                text.as_str()[range.end..text.len() - next.len()].rsplit('\n').next().map(str::len) == Some(margin);
            code.starts_with(char::is_alphabetic)
                && code.ends_with(|last: char| last.is_alphanumeric() || ")]\"'".contains(last))
                && is_level
                && !BARE_CONTINUATIONS.iter().any(|start| next.starts_with(start))
        };
        let ends = code.ends_with([';', '}', ',']) || code == "end" || (!uses_semicolons && bare_end());
        if !ends || CONTINUATIONS.iter().any(|start| next.starts_with(start) && !(code.ends_with(',') && *start == "{"))
        {
            continue;
        }
        let here = Boundary { offset: range.end, margin, in_list: code.ends_with(','), open };
        match firsts.last_mut().filter(|first| first.margin == margin) {
            Some(first) if (first.in_list, first.open) == (here.in_list, open) => {
                while cuts.pop_if(|cut| cut.start >= first.offset).is_some() {}
                cuts.push(first.offset..here.offset);
            }
            Some(first) => *first = here,
            None => firsts.push(here),
        }
    }
    cuts
}

impl Open {
    fn count(&mut self, line: &str) {
        self.conditions += isize::from(line.starts_with("#if")) - isize::from(line.starts_with("#endif"));
        let mut previous = b'\n';
        for byte in line.bytes() {
            match (previous, byte) {
                (_, b'{' | b'(' | b'[') => self.brackets += 1,
                (_, b'}' | b')' | b']') => self.brackets -= 1,
                (b'\\', _) => {}
                (_, b'"') => self.quote ^= true,
                (_, b'`') => self.backtick ^= true,
                (b'/', b'*') => self.comments += 1,
                (b'*', b'/') => self.comments -= 1,
                _ => {}
            }
            previous = if (previous, byte) == (b'\\', b'\\') { b' ' } else { byte };
        }
    }
}
