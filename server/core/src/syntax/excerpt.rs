//! Shortens a text to what is near some ranges, by leaving out runs of whole statements far from them.
//!
//! A run goes from the start of a block, or the end of a statement, to the end of a later one with the same
//! indentation, in the same block, with as many brackets and `#if`s closed as opened. The statements that meet a range
//! stay, and so do the blocks round it. A wrong guess leaves a text that does not parse, which only sends the caller to
//! the whole.
//!
//! ```text
//! void f() { … }
//! void g() {              void g() {
//!     a();
//!     touched();     ->       touched();
//!     b();
//! }                       }
//! ```

use std::ops::Range;

use stet_grammars::Spacing;

use super::Source;
use super::backends::MAX_BYTES;
use super::literals::Kind;
use super::ranges::{Shifts, first_meeting};
use crate::text::Text;

/// Lines that go on with the statement before them.
const CONTINUATIONS: &[&str] = &["else", "elsif", "catch", "finally", "while", ".", "?", ":", ",", "{", "&&", "||"];

/// The same, where a line's end is all that ends a statement.
const BARE_CONTINUATIONS: &[&str] = &["end", "when ", "in ", "rescue", "ensure", "until ", "do\n", "then\n"];

/// The same, where indentation makes blocks.
const INDENTED_CONTINUATIONS: &[&str] = &["else", "elif", "except", "finally", ")", "]", "}"];

/// What is open at a point.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Open {
    brackets: isize,
    conditions: isize,
}

/// A line, with those that a string or a comment runs on to.
pub struct Line<'a> {
    pub range: Range<usize>,
    pub margin: usize,
    /// Without the margin or a comment at its end.
    pub code: &'a str,
    has_comment: bool,
    has_stray: bool,
    /// At its end.
    open: Open,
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

/// What stays beside the touched statements. Each keeps what the one before does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Keeps {
    Least,
    Comments,
    /// Every item of a list in a statement that stays.
    Lists,
}

impl Source {
    /// The whole statements at some sorted ranges, in their blocks, if that is far less to parse.
    pub(crate) fn statements_at(&self, ranges: &[Range<usize>]) -> Option<(Self, Shifts)> {
        let language = self.whole_language().filter(|language| language.excerpts && language.is_code())?;
        (self.concrete_at_hand().is_none() && self.text().len() <= MAX_BYTES).then_some(())?;
        let Excerpt { text, shifts, .. } = Excerpt::of(self, ranges, Keeps::Lists);
        (text.len() < self.text().len() / 2).then(|| (Self::new(text, Some(language)), shifts))
    }
}

impl Excerpt {
    /// For a check of syntax, which has no use for lines of comments.
    pub fn around(source: &Source, touched: &[Range<usize>]) -> Self {
        Self::of(source, touched, Keeps::Least)
    }

    /// Keeps the comments above each statement that it keeps.
    pub fn with_comments(source: &Source, touched: &[Range<usize>]) -> Self {
        Self::of(source, touched, Keeps::Comments)
    }

    fn of(source: &Source, touched: &[Range<usize>], keeps: Keeps) -> Self {
        let text = source.text();
        let cuts = match source.language().map(|language| language.spacing) {
            Some(Spacing::Indented) => cuts_at_starts(lines(source), touched, keeps),
            _ => cuts_at_ends(text, lines(source), touched, keeps),
        };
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

pub fn lines(source: &Source) -> impl Iterator<Item = Line<'_>> {
    let (text, literals) = (source.text(), source.literals());
    let (mut literals, mut number, mut open) = (literals.iter().peekable(), 1, Open::default());
    std::iter::from_fn(move || {
        let start = (number <= text.line_count()).then(|| text.line_start(number))?;
        let (mut done, mut comment, mut has_stray) = (start, None, false);
        while let Some(literal) = literals.next_if(|literal| literal.range.start < text.line_start(number + 1)) {
            open.count(&text[done..literal.range.start]);
            done = literal.range.end;
            comment = (literal.kind == Kind::Comment).then_some(literal.range.start);
            has_stray |= literal.kind == Kind::Stray;
            while text.line_start(number + 1) < done {
                number += 1;
            }
        }
        number += 1;
        let end = text.line_start(number);
        let rest = text[done..end].trim_ascii();
        open.count(rest);
        let (whole, comment) = (&text[start..end], comment.filter(|_| rest.is_empty()));
        let (margin, code) =
            (whole.len() - whole.trim_ascii_start().len(), text[start..comment.unwrap_or(end)].trim_ascii());
        open.conditions += isize::from(code.starts_with("#if")) - isize::from(code.starts_with("#endif"));
        Some(Line { range: start..end, margin, code, has_comment: comment.is_some(), has_stray, open })
    })
}

impl Line<'_> {
    pub fn is_unfinished(&self) -> bool {
        self.open.brackets != 0 || self.code.ends_with('\\')
    }

    fn must_stay(&self, touched: &[Range<usize>]) -> bool {
        self.has_stray || first_meeting(touched, &self.range).is_some()
    }
}

/// For languages in which the last line of a statement shows that it ends there.
fn cuts_at_ends<'a>(
    text: &Text,
    lines: impl Iterator<Item = Line<'a>>,
    touched: &[Range<usize>],
    keeps: Keeps,
) -> Vec<Cut> {
    let mut cutter = Cutter::default();
    let uses_semicolons = memchr::memmem::find_iter(text.as_str().as_bytes(), ";\n").count() * 50 > text.line_count();
    for line in lines {
        // Such a statement names all that follows it.
        if line.must_stay(touched) || (line.code.starts_with("namespace ") && line.code.ends_with(';')) {
            cutter.firsts.clear();
            // The next statement stays too where it may be part of this one, or say whether a block has the right head.
            let is_over = line.code.ends_with(';') || (keeps == Keeps::Least && line.code.ends_with([')', ',']));
            if line.has_stray || !is_over {
                continue;
            }
        }
        let Line { range, margin, code, has_comment, open, .. } = line;
        if code.is_empty() && has_comment && keeps == Keeps::Least {
            cutter.cuts.push(Cut { range, margin });
            continue;
        }
        // Directives keep to no indentation.
        if code.is_empty() || code.starts_with('#') {
            continue;
        }
        cutter.close_blocks(margin, open);
        let next = || text.as_str()[range.end..].trim_ascii_start();
        let bare_end = || ends_with_its_line(code, margin, &text.as_str()[range.end..]);
        if keeps == Keeps::Least && code.ends_with('{') {
            let rest = &text.as_str()[range.end..];
            let inner = rest.len() - rest.trim_start_matches([' ', '\t']).len();
            if inner > margin {
                cutter.reach(Boundary { offset: range.end, margin: inner, in_list: false, open });
            }
        }
        // An attribute may end as a statement does, but the definition under it has its comments.
        if keeps == Keeps::Comments && code.starts_with('@') && !code.ends_with(';') {
            continue;
        }
        let in_list = code.ends_with(',');
        if in_list && keeps == Keeps::Lists {
            continue;
        }
        let goes_on = |next: &str| starts_with_any(next, CONTINUATIONS) && !(in_list && next.starts_with('{'));
        if (code.ends_with([';', '}', ',']) || code == "end" || (!uses_semicolons && bare_end())) && !goes_on(next()) {
            cutter.reach(Boundary { offset: range.end, margin, in_list, open });
        }
    }
    cutter.cuts
}

/// Whether a line of `code` is a whole statement in a language with no `;`, going by it and the text `below`.
///
/// ```text
/// a = f(b)      is one        a = b +      a = f(b)       a = f(b)      are not
/// c()                           c            .c()         rescue
/// ```
fn ends_with_its_line(code: &str, margin: usize, below: &str) -> bool {
    let next = below.trim_ascii_start();
    let is_level = || below[..below.len() - next.len()].rsplit('\n').next().map(str::len) == Some(margin);
    code.starts_with(char::is_alphabetic)
        && code.ends_with(|last: char| last.is_alphanumeric() || ")]\"'".contains(last))
        && is_level()
        && !starts_with_any(next, BARE_CONTINUATIONS)
        // Kotlin's may stand level with its `class`, after a modifier.
        && !next.splitn(3, [' ', '\n']).take(2).any(|word| word.starts_with("constructor("))
}

/// For languages in which only the indentation of the next statement shows that one has ended.
fn cuts_at_starts<'a>(lines: impl Iterator<Item = Line<'a>>, touched: &[Range<usize>], keeps: Keeps) -> Vec<Cut> {
    let (mut cutter, mut open, mut starts_item) = (Cutter::default(), Open::default(), false);
    // `decorated` is the margin of a decorator whose definition has not come yet.
    let (mut code_end, mut decorated, mut follows_touched) = (0, None, false);
    for line in lines {
        let Line { margin, code, .. } = line;
        if !code.is_empty() {
            cutter.close_blocks(margin, open);
            let may_go = open.brackets == 0 || (starts_item && keeps != Keeps::Lists);
            if may_go && !starts_with_any(code, INDENTED_CONTINUATIONS) {
                if decorated.take_if(|decorator| *decorator == margin).is_none() && !follows_touched {
                    cutter.reach(Boundary { offset: code_end, margin, in_list: false, open });
                }
                decorated = decorated.or(code.starts_with('@').then_some(margin));
            }
            (open, code_end, follows_touched) = (line.open, line.range.end, false);
            starts_item = code.ends_with([',', '(', '[', '{']);
        }
        if line.must_stay(touched) {
            cutter.firsts.clear();
            follows_touched = line.has_stray || keeps != Keeps::Least;
        }
    }
    cutter.cuts
}

fn starts_with_any(code: &str, starts: &[&str]) -> bool {
    // Most lines differ from all in their first byte, which spares a call for each.
    starts.iter().any(|start| start.as_bytes().first() == code.as_bytes().first() && code.starts_with(start))
}

impl Open {
    fn count(&mut self, code: &str) {
        const DEPTHS: [i8; 256] = {
            let mut depths = [0; 256];
            (depths[b'(' as usize], depths[b'[' as usize], depths[b'{' as usize]) = (1, 1, 1);
            (depths[b')' as usize], depths[b']' as usize], depths[b'}' as usize]) = (-1, -1, -1);
            depths
        };
        self.brackets += code.bytes().map(|byte| isize::from(DEPTHS[usize::from(byte)])).sum::<isize>();
    }
}
