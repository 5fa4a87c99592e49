//! Ranges within lines, as editors and parsers give them. Lines and columns count from 0, and the end is excluded.

use std::ops::Range;

use serde::Deserialize;

use crate::place::{Line, Place, Problem};
use crate::text::Text;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(untagged, expecting = "a range: LSP's `start` and `end`, or tree-sitter's four numbers")]
pub enum Span {
    /// LSP's, whose columns are UTF-16 units.
    Units { start: Position, end: Position },
    /// tree-sitter's row, column, row and column, whose columns are bytes.
    Bytes([usize; 4]),
    /// How VS Code writes its ranges as JSON.
    Pair([Position; 2]),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub struct Position {
    line: usize,
    character: usize,
}

impl Span {
    fn ends(self) -> [(usize, usize); 2] {
        match self {
            Self::Units { start, end } | Self::Pair([start, end]) => [start, end].map(|at| (at.line, at.character)),
            Self::Bytes([row, column, end_row, end_column]) => [(row, column), (end_row, end_column)],
        }
    }

    /// The whole lines that it touches.
    pub fn lines(self) -> Place {
        let [(first, _), (last, column)] = self.ends();
        let first = first.saturating_add(1);
        let last = last.saturating_add(usize::from(column > 0)).max(first);
        Place::Lines { first: Line::Number(first), last: Line::Number(last) }
    }

    pub fn resolve(self, text: &Text) -> Result<Range<usize>, Problem> {
        let offset = |(row, column): (usize, usize)| -> Result<usize, String> {
            if row >= text.line_count() {
                let past = || format!("the range's line {row}, from 0, is past the end of {} lines", text.line_count());
                return (row == text.line_count() && column == 0).then(|| text.len()).ok_or_else(past);
            }
            let width = |each: char| if matches!(self, Self::Bytes(_)) { each.len_utf8() } else { each.len_utf16() };
            let (line, mut passed) = (text.line(row + 1), 0);
            // As in LSP, a column past the line's end means its end.
            let at = line.char_indices().find(|&(_, each)| {
                passed >= column || {
                    passed += width(each);
                    false
                }
            });
            if passed > column {
                return Err(format!("the range's column {column} of line {row}, from 0, is inside a character"));
            }
            Ok(text.line_start(row + 1) + at.map_or(line.len(), |(at, _)| at))
        };
        let [start, end] = self.ends().map(offset);
        Some(start?..end?).filter(|range| range.start <= range.end).ok_or_else(|| "the range runs backwards".into())
    }
}
