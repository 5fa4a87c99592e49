//! Byte offsets to UTF-16 positions, and edits to `TextEdit`s.

use std::ops;

use stet_core::{Edit, Replacement};
use tower_lsp_server::ls_types::{Position, Range, TextEdit};

/// Whether a CR with no LF after it ends a line: it does in LSP, and does not in the editor extension.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LoneCr {
    EndsLine,
    IsText,
}

/// Walks a text, so that offsets in rising order cost one pass however long its lines are.
pub struct Positions<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
    last: (usize, Position),
}

impl<'a> Positions<'a> {
    pub fn new(text: &'a str, lone_cr: LoneCr) -> Self {
        let bytes = text.as_bytes();
        let ends_line =
            |&at: &usize| bytes[at] == b'\n' || (lone_cr == LoneCr::EndsLine && bytes.get(at + 1) != Some(&b'\n'));
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(ends_line);
        let line_starts = std::iter::once(0).chain(ends.map(|at| at + 1)).collect();
        Self { text, line_starts, last: (0, Position::new(0, 0)) }
    }

    pub fn at(&mut self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let units = |bytes: ops::Range<usize>| self.text[bytes].encode_utf16().count() as u32;
        let character = match self.last {
            (last, position) if position.line as usize == line && last <= offset => {
                position.character + units(last..offset)
            }
            (last, position) if position.line as usize == line => position.character - units(offset..last),
            _ => units(self.line_starts[line]..offset),
        };
        self.last = (offset, Position::new(line as u32, character));
        self.last.1
    }

    pub fn range(&mut self, bytes: &ops::Range<usize>) -> Range {
        Range::new(self.at(bytes.start), self.at(bytes.end))
    }

    pub fn edits<'r>(&mut self, replacements: impl IntoIterator<Item = &'r Replacement>) -> Vec<TextEdit> {
        replacements.into_iter().map(|each| TextEdit::new(self.range(&each.range), each.text.clone())).collect()
    }
}

/// The smallest edits, none of which touch: clients differ on the order of those that do.
pub fn text_edits(text: &str, edit: &Edit, lone_cr: LoneCr) -> Vec<TextEdit> {
    let mut joined: Vec<Replacement> = Vec::new();
    for each in edit.replacements().iter().flat_map(|each| line_by_line(text, each)) {
        match joined.last_mut() {
            Some(last) if last.range.end == each.range.start => {
                last.range.end = each.range.end;
                last.text.push_str(&each.text);
            }
            _ => joined.push(each),
        }
    }
    Positions::new(text, lone_cr).edits(&joined)
}

/// Splits a change that keeps the number of lines, so that cursors and marks on those lines stay.
fn line_by_line(text: &str, whole: &Replacement) -> Vec<Replacement> {
    let old = &text[whole.range.clone()];
    if old.matches('\n').count() != whole.text.matches('\n').count() {
        return vec![whole.clone()];
    }
    let mut start = whole.range.start;
    let lines = with_last(old).zip(with_last(&whole.text)).filter_map(|(old, new)| {
        let range = start..start + old.len();
        start = range.end;
        (old != new).then(|| Replacement::new(range, new).trimmed(text))
    });
    lines.collect()
}

/// Each line with its newline, and then what follows the last newline, even if that is nothing.
fn with_last(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive('\n').chain((text.is_empty() || text.ends_with('\n')).then_some(""))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(before: &str, after: &str, lone_cr: LoneCr, expected: &[&str]) {
        let edits = text_edits(before, &Edit::between(before, after).minimal(before), lone_cr);
        let shown = edits.iter().map(|TextEdit { range: Range { start, end }, new_text }| {
            format!("{}:{}-{}:{} {new_text}", start.line, start.character, end.line, end.character)
        });
        assert_eq!(shown.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn columns_count_utf16_units() {
        check("x\n😀é = 1\n", "x\n😀é = 2\n", LoneCr::IsText, &["1:6-1:7 2"]);
        check("😀\n", "😁\n", LoneCr::IsText, &["0:0-0:2 😁"]);
    }

    #[test]
    fn adjacent_lines_change_apart() {
        check("a1\r\nb1\r\nc\r\n", "a2\r\nb2\r\nc\r\n", LoneCr::EndsLine, &["0:1-0:2 2", "1:1-1:2 2"]);
        check("a\nb\n", "a\nx\ny\nb\n", LoneCr::EndsLine, &["1:0-1:0 x\ny\n"]);
    }

    #[test]
    fn a_lone_cr_ends_a_line_only_in_plain_lsp() {
        check("a\rb\nc\n", "a\rb\nd\n", LoneCr::EndsLine, &["2:0-2:1 d"]);
        check("a\rb\nc\n", "a\rb\nd\n", LoneCr::IsText, &["1:0-1:1 d"]);
    }
}
