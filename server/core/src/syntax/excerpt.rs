//! Shortens a text to what is near some ranges, by leaving out runs of whole statements far from them.
//!
//! A run goes from the end of one statement to the end of a later one with the same indentation, in the same block,
//! with as many brackets, quotes and comments closed as opened. The statements on both sides of a range stay, and so
//! do the blocks round it. A wrong guess leaves a text that does not parse, which only sends the caller to the whole.

use std::ops::Range;

use stet_grammars::Spacing;

use super::ranges::{Shifts, first_meeting};
use crate::text::Text;

/// Lines that go on with the statement before them.
const CONTINUATIONS: &[&str] = &["else", "elsif", "catch", "finally", "while", ".", "?", ":", ",", "{", "&&", "||"];

/// The same, where a line's end is all that ends a statement.
const BARE_CONTINUATIONS: &[&str] = &["end", "when ", "in ", "rescue", "ensure", "until ", "do\n", "then\n"];

/// The same, where indentation makes blocks.
const INDENTED_CONTINUATIONS: &[&str] = &["else", "elif", "except", "finally", ")", "]", "}"];

/// What is open at a point, counted with no knowledge of the language.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Open {
    brackets: isize,
    comments: isize,
    conditions: isize,
    quote: bool,
    backtick: bool,
}

/// The end of the line that ends a statement.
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
    pub cuts: Vec<Cut>,
}

/// Statements of the whole text that were left out, and their indentation.
pub struct Cut {
    pub range: Range<usize>,
    pub margin: usize,
}

impl Excerpt {
    /// For a check of syntax, which has no use for lines of comments.
    pub fn around(text: &Text, touched: &[Range<usize>]) -> Self {
        Self::without(text, touched, cuts_at_ends(text, touched, false))
    }

    /// Keeps the comments above each statement that it keeps.
    pub fn with_comments(text: &Text, touched: &[Range<usize>], spacing: Spacing) -> Self {
        let is_indented = spacing == Spacing::Indented;
        Self::without(
            text,
            touched,
            if is_indented { cuts_at_starts(text, touched) } else { cuts_at_ends(text, touched, true) },
        )
    }

    fn without(text: &Text, touched: &[Range<usize>], cuts: Vec<Cut>) -> Self {
        let (mut kept, mut moved, mut shifts) = (String::new(), Vec::new(), Shifts::default());
        let (mut touched_left, mut done) = (touched.iter().peekable(), 0);
        for cut in cuts.iter().map(|cut| cut.range.clone()).chain(std::iter::once(text.len()..text.len())) {
            let removed = done - kept.len();
            while let Some(range) = touched_left.next_if(|range| range.end <= cut.start) {
                moved.push(range.start.saturating_sub(removed)..range.end.saturating_sub(removed));
            }
            shifts.resume(kept.len(), done);
            kept.push_str(&text[done..cut.start]);
            done = cut.end;
        }
        Self { text: Text::new(kept), touched: moved, shifts, cuts }
    }
}

/// Joins the boundaries of one block into cuts.
#[derive(Default)]
struct Cutter {
    cuts: Vec<Cut>,
    /// The first boundary since the last touched line, at each indentation that is still open.
    firsts: Vec<Boundary>,
}

impl Cutter {
    /// A block that is not indented, as a namespace may be, shows its end only in its bracket.
    fn close_blocks(&mut self, margin: usize, open: Open) {
        while self.firsts.pop_if(|first| first.margin > margin || first.open.brackets > open.brackets).is_some() {}
    }

    fn reach(&mut self, here: Boundary) {
        match self.firsts.last_mut().filter(|first| first.margin == here.margin) {
            Some(first) if (first.in_list, first.open) == (here.in_list, here.open) => {
                while self.cuts.pop_if(|cut| cut.range.start >= first.offset).is_some() {}
                self.cuts.push(Cut { range: first.offset..here.offset, margin: here.margin });
            }
            Some(first) => *first = here,
            None => self.firsts.push(here),
        }
    }
}

/// Each line's bytes, margin and code, and whether it is touched.
fn lines<'a>(
    text: &'a Text,
    touched: &'a [Range<usize>],
) -> impl Iterator<Item = (Range<usize>, usize, &'a str, bool)> {
    (1..=text.line_count()).map(|number| {
        let (line, range) = (text.line(number), text.line_start(number)..text.line_start(number + 1));
        let (code, is_touched) = (line.trim_ascii_start(), first_meeting(touched, &range).is_some());
        (range, line.len() - code.len(), code.trim_ascii_end(), is_touched)
    })
}

/// For languages in which the last line of a statement shows that it ends there.
fn cuts_at_ends(text: &Text, touched: &[Range<usize>], keeps_comments: bool) -> Vec<Cut> {
    let (mut cutter, mut open) = (Cutter::default(), Open::default());
    let uses_semicolons = memchr::memmem::find_iter(text.as_str().as_bytes(), ";\n").count() * 50 > text.line_count();
    for (range, margin, code, is_touched) in lines(text, touched) {
        // Such a statement names all that follows it.
        if is_touched || (code.starts_with("namespace ") && code.ends_with(';')) {
            cutter.firsts.clear();
            continue;
        }
        if code.starts_with("//") && !code.contains("*/") && open.comments == 0 && !open.quote && !open.backtick {
            cutter.cuts.extend((!keeps_comments).then_some(Cut { range, margin }));
            continue;
        }
        open.count(code);
        // Directives and `#` comments keep to no indentation.
        if code.is_empty() || code.starts_with('#') {
            continue;
        }
        cutter.close_blocks(margin, open);
        let next = || text.as_str()[range.end..].trim_ascii_start();
        let bare_end = || {
            let is_level =
                text.as_str()[range.end..text.len() - next().len()].rsplit('\n').next().map(str::len) == Some(margin);
            code.starts_with(char::is_alphabetic)
                && code.ends_with(|last: char| last.is_alphanumeric() || ")]\"'".contains(last))
                && is_level
                && !BARE_CONTINUATIONS.iter().any(|start| next().starts_with(start))
        };
        let in_list = code.ends_with(',');
        let goes_on =
            |next: &str| CONTINUATIONS.iter().any(|start| next.starts_with(start) && !(in_list && *start == "{"));
        if (code.ends_with([';', '}', ',']) || code == "end" || (!uses_semicolons && bare_end())) && !goes_on(next()) {
            cutter.reach(Boundary { offset: range.end, margin, in_list, open });
        }
    }
    cutter.cuts
}

/// For languages in which only the indentation of the next statement shows that one has ended.
fn cuts_at_starts(text: &Text, touched: &[Range<usize>]) -> Vec<Cut> {
    let (mut cutter, mut open) = (Cutter::default(), Open::default());
    // `decorated` is the margin of a decorator whose definition has not come yet.
    let (mut code_end, mut decorated, mut follows_touched) = (0, None, false);
    for (range, margin, code, is_touched) in lines(text, touched) {
        if !code.is_empty() && !code.starts_with('#') {
            cutter.close_blocks(margin, open);
            if !INDENTED_CONTINUATIONS.iter().any(|start| code.starts_with(start)) {
                if decorated.take_if(|decorator| *decorator == margin).is_none() && !follows_touched {
                    cutter.reach(Boundary { offset: code_end, margin, in_list: false, open });
                }
                decorated = decorated.or(code.starts_with('@').then_some(margin));
            }
            open.count(code);
            (code_end, follows_touched) = (range.end, false);
        }
        if is_touched {
            cutter.firsts.clear();
            follows_touched = true;
        }
    }
    cutter.cuts
}

impl Open {
    fn count(&mut self, line: &str) {
        self.conditions += isize::from(line.starts_with("#if")) - isize::from(line.starts_with("#endif"));
        let (bytes, mut escaped) = (line.as_bytes(), None);
        // Most bytes are letters and spaces, and one cheap test passes over them.
        let marks = bytes.iter().enumerate().filter(|(_, byte)| byte.is_ascii_punctuation());
        for (at, byte) in marks {
            match (bytes[..at].last(), byte) {
                (_, b'{' | b'(' | b'[') => self.brackets += 1,
                (_, b'}' | b')' | b']') => self.brackets -= 1,
                _ if escaped == Some(at) => {}
                (_, b'\\') => escaped = Some(at + 1),
                (_, b'"') => self.quote ^= true,
                (_, b'`') => self.backtick ^= true,
                (Some(b'/'), b'*') => self.comments += 1,
                (Some(b'*'), b'/') => self.comments -= 1,
                _ => {}
            }
        }
    }
}
