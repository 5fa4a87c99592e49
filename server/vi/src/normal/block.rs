//! Rectangles of screen columns. Where an edge splits a tab or a wide character, spaces stand in for it.

use std::ops::Range;

use stet_core::Lines;

use crate::engine::Engine;
use crate::fault::{Fault, Outcome};
use crate::limits;
use crate::registers::Register;
use crate::text::{Buffer, LINE_END, Pos, Shape, chars};

#[derive(Debug, Clone, Copy)]
pub struct Block {
    pub lines: Lines,
    pub left: usize,
    /// The first column after it, or `LINE_END`.
    pub right: usize,
}

/// How a block lies on one line.
pub struct Cut {
    /// The characters that it touches, and those that it covers whole.
    pub touched: Range<usize>,
    pub whole: Range<usize>,
    /// The screen columns of each.
    touched_columns: Range<usize>,
    whole_columns: Range<usize>,
}

fn split_character() -> Fault {
    Fault::refused("the block's edge splits a tab or a wide character").hint("use `:normal` or `:s`")
}

pub fn spaces(count: usize) -> String {
    " ".repeat(count)
}

/// `line` with `text` at a screen column, and where what is new ends. A short line is padded and a tab is split.
pub fn inserted_at(line: &str, column: usize, text: &str) -> (String, usize) {
    let (head, before, after, tail) = match chars::cell_at_column(line, column) {
        None => (line, column - chars::width(line), 0, ""),
        Some(chars::Cell { bytes, columns }) if columns.start < column && &line[bytes.clone()] == "\t" => {
            (&line[..bytes.start], column - columns.start, columns.end - column, &line[bytes.end..])
        }
        Some(cell) => (&line[..cell.bytes.start], column - cell.columns.start, 0, &line[cell.bytes.start..]),
    };
    let line = [head, &spaces(before), text, &spaces(after), tail].concat();
    let end = line.len() - tail.len();
    (line, end)
}

impl Block {
    pub fn between(buffer: &Buffer<'_>, start: Pos, end: Pos) -> Self {
        let [one, other] = [start, end].map(|pos| chars::columns(buffer.line(pos.line), pos.col));
        let lines = Lines { first: start.line, last: end.line };
        Self { lines, left: one.start.min(other.start), right: one.end.max(other.end) }
    }

    pub fn corner(self, buffer: &Buffer<'_>) -> Pos {
        Pos::new(self.lines.first, chars::at_column(buffer.line(self.lines.first), self.left))
    }

    pub fn cut(self, line: &str) -> Cut {
        let end = (line.len(), chars::width(line));
        let edge = |column: usize| match chars::cell_at_column(line, column) {
            None => (end, end),
            Some(chars::Cell { bytes, columns }) => {
                let start = (bytes.start, columns.start);
                (start, if columns.start == column { start } else { (bytes.end, columns.end) })
            }
        };
        let ((outer_left, inner_left), (inner_right, outer_right)) = (edge(self.left), edge(self.right));
        let inner_right = inner_right.max(inner_left);
        Cut {
            touched: outer_left.0..outer_right.0,
            whole: inner_left.0..inner_right.0,
            touched_columns: outer_left.1..outer_right.1,
            whole_columns: inner_left.1..inner_right.1,
        }
    }

    /// Typing starts on the block's first line, which needs a place between characters for it.
    pub fn check_edges(self, line: &str) -> Outcome {
        let cut = self.cut(line);
        if cut.touched == cut.whole { Ok(()) } else { Err(split_character()) }
    }

    pub fn text(self, buffer: &Buffer<'_>) -> Register {
        let widest = || self.lines.numbers().map(|number| chars::width(buffer.line(number))).max().unwrap_or(0);
        let right = if self.right == LINE_END { widest() + 1 } else { self.right };
        let row = |number| {
            let line = buffer.line(number);
            let cut = self.cut(line);
            if cut.touched_columns.end < self.left {
                return spaces(right.saturating_sub(self.left));
            }
            let before = cut.whole_columns.start.min(right).saturating_sub(self.left);
            let after = cut.touched_columns.end.min(right).saturating_sub(cut.whole_columns.end);
            [&spaces(before), &line[cut.whole], &spaces(after)].concat()
        };
        let width = right.saturating_sub(self.left + usize::from(self.right == LINE_END)).max(1);
        Register { width, ..Register::new(self.lines.numbers().map(row).collect::<Vec<_>>().join("\n"), Shape::Block) }
    }

    /// `line` with `fill` of the covered width in the block's place, and where that starts.
    fn filled(self, line: &str, fill: impl Fn(usize) -> String) -> Option<(String, usize)> {
        let Cut { touched, touched_columns: columns, .. } =
            Some(self.cut(line)).filter(|cut| !cut.touched.is_empty())?;
        let (before, after) = (self.left - columns.start, columns.end.saturating_sub(self.right));
        let middle = fill(columns.len() - before - after);
        let parts = [&line[..touched.start], &spaces(before), &middle, &spaces(after), &line[touched.end..]];
        Some((parts.concat(), touched.start + before))
    }
}

impl Engine<'_> {
    pub fn go_to_corner(&mut self, block: Block) {
        self.place_cursor(block.corner(&self.buffer));
        self.arrival = None;
    }

    pub fn fill_block(&mut self, block: Block, fill: impl Fn(usize) -> String) {
        self.touch();
        for number in block.lines.numbers() {
            if let Some((line, col)) = block.filled(self.buffer.line(number), &fill) {
                self.set_line(number, line);
                if number == self.cursor.line {
                    self.cursor.col = col;
                }
            }
        }
    }

    /// Types `text` at the cursor, and at `column` of the block's other lines.
    fn type_down(&mut self, block: Block, column: usize, text: &str, pads_short_lines: bool) -> Outcome<bool> {
        limits::check_size(text.len().saturating_mul(block.lines.count()))?;
        self.insert(text);
        if text.is_empty() || text.contains('\n') {
            return Ok(false);
        }
        for number in block.lines.numbers().skip(1) {
            let line = self.buffer.line(number);
            let (line, end) = match column {
                LINE_END => ([line, text].concat(), line.len() + text.len()),
                _ if pads_short_lines || chars::width(line) >= column => inserted_at(line, column, text),
                _ => continue,
            };
            self.set_line(number, line);
            if number == block.lines.last {
                self.state.marks.insert(']', Pos::new(number, end));
            }
        }
        Ok(true)
    }

    pub fn change_block(&mut self, block: Block, text: &str) -> Outcome {
        if text.contains('\n') && block.lines.count() > 1 {
            return Err(Fault::refused("a block cannot be changed to several lines").hint("use `:normal` or `:s`"));
        }
        let start = self.cursor;
        self.type_down(block, block.left, text, false)?;
        self.mark_changed(start, start.after(text));
        Ok(())
    }

    /// `I` and `A`.
    pub fn insert_in_block(&mut self, block: Block, append: bool, count: usize) -> Outcome {
        let text = self.typed_times(count)?;
        let corner = self.cursor;
        if append {
            let missing =
                if block.right == LINE_END { 0 } else { block.right.saturating_sub(chars::width(self.line())) };
            self.cursor.col = block.cut(self.line()).touched.end;
            if missing > 0 {
                self.set_line(corner.line, [self.line(), &spaces(missing)].concat());
            }
            self.cursor.col += missing;
        }
        if self.type_down(block, if append { block.right } else { block.left }, &text, append)? {
            self.cursor = corner;
        }
        Ok(())
    }

    /// Widens or narrows the blanks at the block's left edge.
    pub fn shift_block(&mut self, block: Block, right: bool, steps: usize) -> Outcome {
        let indent = self.indent();
        let change = indent.step * steps;
        limits::check_size(change.saturating_mul(block.lines.count()))?;
        self.touch();
        for number in block.lines.numbers() {
            let line = self.buffer.line(number);
            if line.is_empty() || chars::width(line) < block.left {
                continue;
            }
            let Cut { touched, touched_columns, .. } = block.cut(line);
            let edge = touched.start;
            if !right && touched_columns.start < block.left && chars::at(line, edge) != Some('\t') {
                return Err(split_character());
            }
            let text = edge + chars::indent_end(&line[edge..]);
            let (from, to) = (chars::width(&line[..edge]), chars::width(&line[..text]));
            let (kept, blanks) = if right {
                let kept = line[..edge].trim_end_matches(chars::BLANKS).len();
                (kept, indent.fill(chars::width(&line[..kept])..to + change))
            } else {
                let to = to.saturating_sub(change).max(block.left.min(to)).max(from);
                let kept = chars::at_column(line, to);
                (kept, spaces(to - chars::width(&line[..kept])))
            };
            self.set_line(number, [&line[..kept], &blanks, &line[text..]].concat());
        }
        self.mark_changed(self.cursor, self.buffer.before(self.buffer.end_of(block.lines.last)));
        Ok(())
    }
}
