//! An edit as changes to whole lines, without the lines that it only retypes.

use std::ops::Range;

use super::shape;
use crate::diff;
use crate::edit::{Edit, Replacement};
use crate::text::Text;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    /// Counted from 0; the end is excluded.
    pub lines: Range<usize>,
    /// Whole lines.
    pub text: String,
    /// Indexes of the replacements that it comes from.
    pub origin: Range<usize>,
}

/// The bytes of lines that are counted from 0.
pub fn bytes(text: &Text, lines: &Range<usize>) -> Range<usize> {
    text.line_start(lines.start + 1)..text.line_start(lines.end + 1)
}

pub fn slice<'a>(text: &'a Text, lines: &Range<usize>) -> &'a str {
    &text[bytes(text, lines)]
}

pub fn count_lines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}

/// One change for each replacement, or for all those that share a line.
pub fn whole_lines(edit: &Edit, base: &Text) -> Vec<Change> {
    let replacements = edit.replacements();
    let mut changes = Vec::new();
    let mut next = 0;
    while let Some(first) = replacements.get(next) {
        let (origin, first_line) = (next, base.line_of(first.range.start));
        let (mut text, mut done) = (String::new(), base.line_start(first_line));
        // Takes in replacements until one ends a line, or the next starts on a later line.
        let end = loop {
            let each = &replacements[next];
            text.push_str(&base[done..each.range.start]);
            text.push_str(&each.text);
            (done, next) = (each.range.end, next + 1);
            if base.is_line_start(done) && (text.is_empty() || text.ends_with('\n')) {
                break done;
            }
            let end = base.line_start((base.line_of(done) + 1).min(base.line_count() + 1));
            if replacements.get(next).is_none_or(|later| later.range.start >= end && later.range.start > done) {
                break end;
            }
        };
        text.push_str(&base[done..end]);
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        changes.push(Change { lines: first_line - 1..base.line_of(end) - 1, text, origin: origin..next });
    }
    changes
}

impl Change {
    /// The lines that it replaces.
    pub fn old<'a>(&self, base: &'a Text) -> &'a str {
        slice(base, &self.lines)
    }

    /// Its parts that really change something.
    pub fn parts(&self, base: &Text) -> Vec<Change> {
        let old = bytes(base, &self.lines);
        let line = |offset: usize| base.line_of(old.start + offset) - 1;
        let part = |part: Replacement| Change {
            lines: line(part.range.start)..line(part.range.end),
            text: part.text,
            origin: self.origin.clone(),
        };
        diff::line_replacements(&base[old.clone()], &self.text).into_iter().map(part).collect()
    }

    /// Whether it changes the indentation of its lines and nothing else.
    pub fn only_indents(&self, base: &Text) -> bool {
        self.old(base).split('\n').map(str::trim_ascii_start).eq(self.text.split('\n').map(str::trim_ascii_start))
    }

    /// The level of its first old line or, for an insert, of its first new one.
    pub fn level(&self, base: &Text) -> Option<usize> {
        shape::first_level(self.old(base)).or_else(|| shape::first_level(&self.text))
    }

    pub fn on(&self, text: &Text) -> Replacement {
        Replacement::new(bytes(text, &self.lines), self.text.as_str())
    }
}

/// Joins the changes that nothing may come between: inserts at one point, and runs of deletes or of indents.
pub fn joined(changes: Vec<Change>, base: &Text) -> Vec<Change> {
    let mut runs: Vec<Change> = Vec::new();
    let mut run_kind = [false; 3];
    for change in changes {
        let kind @ [inserts, deletes, indents] =
            [change.lines.is_empty(), change.text.is_empty(), change.only_indents(base)];
        let between = runs.last().map_or("", |run| slice(base, &(run.lines.end..change.lines.start)));
        let follows_on = if indents { shape::is_blank(between) } else { (inserts || deletes) && between.is_empty() };
        match runs.last_mut().filter(|_| kind == run_kind && follows_on) {
            Some(run) => {
                run.text.extend([between, &change.text]);
                (run.lines.end, run.origin.end) = (change.lines.end, change.origin.end);
            }
            None => runs.push(change),
        }
        run_kind = kind;
    }
    runs
}

/// The edit that makes sorted `changes`.
pub fn edit_of<'a>(changes: impl IntoIterator<Item = &'a Change>, text: &Text) -> Edit {
    Edit::from_sorted(changes.into_iter().map(|change| change.on(text)).collect())
}

/// `text` with sorted `changes` made.
pub fn applied<'a>(changes: impl IntoIterator<Item = &'a Change>, text: &Text) -> Text {
    Text::new(edit_of(changes, text).apply(text.as_str()))
}

/// Where the text of each change is, once all are made.
pub fn new_lines(changes: &[Change]) -> Vec<Range<usize>> {
    let (mut old_end, mut new_end) = (0, 0);
    let placed = changes.iter().map(|change| {
        let start = new_end + (change.lines.start - old_end);
        (old_end, new_end) = (change.lines.end, start + count_lines(&change.text));
        start..new_end
    });
    placed.collect()
}
