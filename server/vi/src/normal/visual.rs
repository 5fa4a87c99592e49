//! The three visual modes: making a selection, and the commands that use it.

use stet_core::Lines;

use super::Reach;
use super::block::Block;
use super::operators::Region;
use crate::command::{Command, unknown};
use crate::engine::{Engine, Visual};
use crate::fault::{Fault, Outcome};
use crate::state::{Extent, Selected};
use crate::text::{LINE_END, Pos, Shape, chars};

const CHANGES: [&str; 30] = [
    "d", "x", "D", "X", "y", "Y", "c", "s", "C", "S", "R", "r", "J", "gJ", "u", "U", "~", "gu", "gU", "g~", "<", ">",
    "I", "A", "p", "P", "\x01", "\x18", "g\x01", "g\x18",
];

impl Engine<'_> {
    pub fn select(&mut self, command: &Command) -> Outcome {
        let shape = match command.name.as_str() {
            "v" => Shape::Characters,
            "V" => Shape::Lines,
            "gv" => return self.select_again(),
            "gn" => {
                let found = self.next_match(command.times())?;
                self.visual = Some(Visual { anchor: self.buffer.clamp(found.start), shape: Shape::Characters });
                self.place_cursor(self.last_character(&found));
                return Ok(());
            }
            _ => Shape::Block,
        };
        match &mut self.visual {
            Some(visual) if visual.shape == shape => self.leave_visual(),
            Some(visual) => visual.shape = shape,
            None => {
                self.state.goal = Some(self.goal());
                self.visual = Some(Visual { anchor: self.cursor, shape });
                if command.times() > 1 {
                    let name = if shape == Shape::Lines { "j" } else { "l" }.to_owned();
                    self.motion(&Command { name, count: Some(command.times() - 1), ..Command::default() })?;
                }
            }
        }
        Ok(())
    }

    fn select_again(&mut self) -> Outcome {
        let Selected { shape, cursor_first, goal } = self.state.selected;
        let ends = self.state.marks.get(&'<').zip(self.state.marks.get(&'>'));
        let (anchor, cursor) = ends
            .map(|(&start, &end)| if cursor_first { (end, start) } else { (start, end) })
            .filter(|(anchor, _)| anchor.line <= self.buffer.last())
            .ok_or_else(|| Fault::stuck("nothing was selected before"))?;
        self.leave_visual();
        self.visual = Some(Visual { anchor: self.buffer.clamp(anchor), shape });
        (self.cursor, self.state.goal) = (cursor, goal);
        Ok(())
    }

    pub fn leave_visual(&mut self) {
        let goal = self.visual.map(|_| self.goal());
        let Some(Visual { anchor, shape }) = self.visual.take() else { return };
        self.state.marks.extend([('<', anchor.min(self.cursor)), ('>', anchor.max(self.cursor))]);
        self.state.selected = Selected { shape, cursor_first: self.cursor < anchor, goal };
        self.state.goal = None;
    }

    pub fn visual_command(&mut self, command: &Command) -> Outcome {
        let Some(mut visual) = self.visual else { return Ok(()) };
        let name = command.name.as_str();
        if CHANGES.contains(&name) {
            return self.change_selection(visual, command);
        } else if name == "O" && visual.shape == Shape::Block {
            let [anchor, cursor] =
                [visual.anchor, self.cursor].map(|pos| chars::columns(self.buffer.line(pos.line), pos.col));
            visual.anchor.col = chars::at_column(self.buffer.line(visual.anchor.line), cursor.start);
            self.go_to_column(self.cursor.line, anchor.start);
        } else if matches!(name, "o" | "O") {
            let anchor = std::mem::replace(&mut visual.anchor, self.cursor);
            self.place_cursor(anchor);
        } else if command.is_object() {
            let span = self.object(command)?;
            let keeps_shape = visual.shape == Shape::Block && name.ends_with(['w', 'W'])
                || name.ends_with('p') && visual.anchor.line != self.cursor.line;
            if !keeps_shape {
                visual.shape = if span.reach == Reach::Lines { Shape::Lines } else { Shape::Characters };
            }
            visual.anchor = span.start;
            self.place_cursor(span.end);
        } else {
            self.motion(command)?;
        }
        self.visual = Some(visual);
        Ok(())
    }

    fn change_selection(&mut self, mut visual: Visual, command: &Command) -> Outcome {
        let name = command.name.as_str();
        match name {
            "D" | "C" if visual.shape == Shape::Block => self.state.goal = Some(LINE_END),
            "X" | "Y" if visual.shape == Shape::Block => {}
            "D" | "C" | "X" | "Y" | "S" | "R" => visual.shape = Shape::Lines,
            _ => {}
        }
        let ((start, end), to_line_end) = (visual.ends(self.cursor), self.state.goal == Some(LINE_END));
        self.leave_visual();
        let mut block = Block::between(&self.buffer, start, end);
        if to_line_end {
            block.right = LINE_END;
        }
        let columns = match visual.shape {
            _ if to_line_end => LINE_END,
            Shape::Characters if end.line > start.line => chars::columns(self.buffer.line(end.line), end.col).end,
            _ => block.right - block.left,
        };
        let extent = Extent { shape: visual.shape, more_lines: end.line - start.line, columns };
        self.change_between(command, extent, (start, end), block)
    }

    pub fn repeat_on_extent(&mut self, command: &Command, extent: Extent) -> Outcome {
        let start = self.cursor;
        let last = start.line.saturating_add(extent.more_lines).min(self.buffer.last());
        let left = chars::columns(self.line(), start.col).start;
        // As in Vim, a block that is repeated after `$` runs to the ends of its lines.
        let to_line_end = self.state.goal.take() == Some(LINE_END) && extent.shape == Shape::Block;
        let from = match (extent.shape, extent.more_lines) {
            (Shape::Characters, 0) => self.sure_goal()?,
            (Shape::Characters, _) => 0,
            _ => left,
        };
        // Neovim's column overflows here, and it takes the text before the cursor.
        if (extent.shape, extent.more_lines, extent.columns) == (Shape::Characters, 0, LINE_END) && from > 1 {
            let fault = Fault::refused("Neovim repeats a change of `v$` backwards from this column");
            return Err(fault.hint("use an operator with `$`, as in `d$`, or select again"));
        }
        let right = if to_line_end { LINE_END } else { from.saturating_add(extent.columns.max(1)).min(LINE_END) };
        let end = Pos::new(last, chars::at_column(self.buffer.line(last), right - 1));
        let block = Block { lines: Lines { first: start.line, last }, left, right };
        self.change_between(command, extent, (start.min(end), start.max(end)), block)
    }

    fn change_between(&mut self, command: &Command, extent: Extent, (start, end): (Pos, Pos), block: Block) -> Outcome {
        let name = command.name.as_str();
        let last_line = self.buffer.line(end.line);
        let takes_line_break = end.col == last_line.len() && end.line < self.buffer.last();
        let region = match extent.shape {
            Shape::Block => Region::Block(block),
            Shape::Lines => Region::Lines(block.lines),
            Shape::Characters if takes_line_break && !matches!(name, "<" | ">" | "J" | "gJ") => {
                Region::Characters(start, Pos::new(end.line + 1, 0))
            }
            Shape::Characters => Region::Characters(start, Pos::new(end.line, chars::next(last_line, end.col))),
        };
        if extent.shape == Shape::Block {
            self.go_to_corner(block)
        } else {
            self.place_cursor(start)
        }
        if let ("I" | "A" | "c" | "s" | "C" | "p" | "P", Region::Block(block)) = (name, region) {
            block.check_edges(self.line())?;
        }
        match name {
            "y" | "Y" => self.operate("y", region, command, 1),
            "p" | "P" => {
                // As in Vim, `.` repeats only the deletion.
                let deletion =
                    Command { name: "d".to_owned(), register: (name == "P").then_some('_'), ..Command::default() };
                self.repeatable(&deletion, Some(extent), |this| this.put_over(region, command))
            }
            _ => self.repeatable(command, Some(extent), |this| this.change_region(region, command)),
        }
    }

    fn change_region(&mut self, region: Region, command: &Command) -> Outcome {
        let (name, count) = (command.name.as_str(), command.times());
        if name == "r" && (region.is_empty() || self.buffer.stored() == 0) {
            return Ok(());
        }
        if matches!(region, Region::Lines(_)) && name.ends_with(['r', '\x01', '\x18']) {
            self.touch();
            self.cursor.col = 0;
        }
        let operator = match (name, region) {
            ("d" | "x" | "D" | "X", _) => "d",
            ("c" | "s" | "C" | "S" | "R", _) => "c",
            ("u" | "gu", _) => "gu",
            ("U" | "gU", _) => "gU",
            ("~" | "g~", _) => "g~",
            ("<" | ">", _) => name,
            ("J" | "gJ", _) => return self.join_from_cursor(region.lines().count(), name == "J"),
            ("I" | "A", Region::Block(block)) => return self.insert_in_block(block, name == "A", count),
            ("I" | "A", _) => {
                self.cursor = match region {
                    _ if name == "I" => Pos::new(region.lines().first, 0),
                    Region::Characters(_, end) => end,
                    _ => self.buffer.end_of(region.lines().last),
                };
                return self.insert_near("i", count);
            }
            ("r", _) if command.argument.contains(['\r', '\n']) => return Err(unknown("r\r on a selection")),
            ("r", Region::Block(_)) if chars::width(&command.argument) != 1 => {
                return Err(Fault::refused("a block cannot be changed to tabs or wide characters"));
            }
            ("r", Region::Block(block)) => {
                let corner = self.cursor;
                self.fill_block(block, |columns| command.argument.repeat(columns));
                self.cursor = corner;
                self.mark_region(region);
                return Ok(());
            }
            ("r", _) => {
                self.rewrite(region, |text| command.argument.repeat(chars::cells(text).count()));
                return Ok(());
            }
            _ => {
                let amount = if name.ends_with('\x01') { count as i128 } else { -(count as i128) };
                self.add_in(region, amount, name.starts_with('g'));
                return Ok(());
            }
        };
        self.operate(operator, region, command, count)
    }
}
