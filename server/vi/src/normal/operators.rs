//! Operators: the text that a motion or an object gives them, and what they do to it.

use std::ops::Range;

use stet_core::Lines;

use super::block::Block;
use super::{Reach, Span};
use crate::command::Command;
use crate::engine::{Engine, Visual};
use crate::fault::Outcome;
use crate::limits;
use crate::registers::Register;
use crate::text::{LINE_END, Pos, Shape, Walker, chars};

/// The text that an operator works on.
#[derive(Debug, Clone, Copy)]
pub enum Region {
    /// From the first position up to the second.
    Characters(Pos, Pos),
    Lines(Lines),
    Block(Block),
}

impl Region {
    pub fn lines(self) -> Lines {
        match self {
            Self::Characters(start, end) => Lines { first: start.line, last: end.line },
            Self::Lines(lines) | Self::Block(Block { lines, .. }) => lines,
        }
    }

    /// The bytes that it covers of one of its lines.
    pub fn part(self, number: usize, line: &str) -> Range<usize> {
        match self {
            Self::Characters(start, end) => {
                let from = if number == start.line { start.col } else { 0 };
                from..if number == end.line { end.col } else { line.len() }
            }
            Self::Lines(_) => 0..line.len(),
            Self::Block(block) => block.cut(line).whole,
        }
    }

    pub fn is_empty(self) -> bool {
        matches!(self, Self::Characters(start, end) if start == end)
    }
}

pub fn recased(text: &str, operator: &str) -> String {
    let recase = |letter: char| match operator {
        "gU" => chars::upper(letter),
        "g~" if letter.is_lowercase() => chars::upper(letter),
        _ => chars::lower(letter),
    };
    text.chars().map(recase).collect()
}

impl Engine<'_> {
    pub fn operate_on_motion(&mut self, command: &Command) -> Outcome {
        let was_at_line_end = self.state.goal == Some(LINE_END);
        let span = self.target_span(command)?;
        let (start, end) = (span.start.min(span.end), span.start.max(span.end));
        let reach = match command.force {
            Some('V') => Reach::Lines,
            Some('v') => Reach::inclusive_if(span.reach == Reach::Exclusive),
            _ => span.reach,
        };
        self.cursor = start;
        let region = if command.force == Some('\x16') {
            self.forced_block(command, span, was_at_line_end)
        } else if command.name == "gn" && command.force.is_none() {
            let mut walker = Walker::new(&self.buffer, end);
            walker.back();
            let last = walker.pos.max(start);
            self.remember_selection(Visual { anchor: start, shape: Shape::Characters }, last);
            // A shift leaves out the line that a matched line break leads to.
            Region::Characters(start, if matches!(&*command.operator, "<" | ">") { last } else { end })
        } else {
            self.region(command, start, end, reach)
        };
        let on_empty_line = region.is_empty() && reach == Reach::Inclusive;
        if command.operator == "d" && on_empty_line {
            return Ok(());
        }
        if command.operator == "c" && on_empty_line && self.buffer.stored() > 0 {
            self.state.registers.delete(command.register, Register::default(), false)?;
        }
        self.operate(&command.operator, region, command, 1)?;
        let is_block = matches!(region, Region::Block(_));
        let yanked = command.operator == "y" && command.register != Some('_') && command.name != "gn";
        if yanked && reach == Reach::Exclusive && (is_block || region.is_empty()) {
            // As in Vim, `']` is before the motion's end, even if that is on the line above.
            let mut last = Walker::new(&self.buffer, if is_block { self.mark(']')? } else { start });
            last.previous_character();
            self.state.marks.insert(']', last.pos);
        }
        Ok(())
    }

    fn target_span(&mut self, command: &Command) -> Outcome<Span> {
        Ok(if command.is_object() {
            let span = self.object(command)?;
            Span { end: self.buffer.on_character(span.end), ..span }
        } else if command.name == "gn" {
            let found = self.next_match(command.times())?;
            let [start, end] = [found.start, found.end].map(|pos| pos.min(self.buffer.end_of(self.buffer.last())));
            // An empty match stands for the character that it is at.
            let mut after = Walker::new(&self.buffer, end);
            if start == end {
                after.forward();
            }
            Span { start, end: after.pos, reach: Reach::Exclusive }
        } else {
            let start = self.cursor;
            let reach = self.motion(command)?;
            Span { start, end: self.cursor, reach }
        })
    }

    /// The region of `d<C-v>j` and the like. As a selection does, it runs to the ends of its lines after `$`.
    fn forced_block(&mut self, command: &Command, span: Span, was_at_line_end: bool) -> Region {
        let (start, end) = (span.start.min(span.end), span.start.max(span.end));
        let mut block = Block::between(&self.buffer, start, end);
        if command.name == "g_" || self.state.goal.map_or(was_at_line_end, |goal| goal == LINE_END) {
            (block.right, self.state.goal) = (LINE_END, Some(LINE_END));
        }
        self.remember_selection(Visual { anchor: span.start, shape: Shape::Block }, span.end);
        self.go_to_corner(block);
        let is_empty =
            start == end && span.reach != Reach::Inclusive && (block.right != LINE_END || self.line().is_empty());
        if is_empty && matches!(&*command.operator, "d" | "c") {
            Region::Characters(start, end)
        } else {
            Region::Block(block)
        }
    }

    /// For the operators that work through a selection, which `gv` brings back.
    fn remember_selection(&mut self, visual: Visual, end: Pos) {
        let cursor = std::mem::replace(&mut self.cursor, end);
        self.visual = Some(visual);
        self.leave_visual();
        self.cursor = cursor;
    }

    fn region(&self, command: &Command, start: Pos, mut end: Pos, reach: Reach) -> Region {
        let from_indent = start.col <= chars::indent_end(self.buffer.line(start.line));
        let mut whole_lines = reach == Reach::Lines;
        if reach == Reach::Inclusive {
            end.col = chars::next(self.buffer.line(end.line), end.col);
        } else if reach == Reach::Exclusive
            && end.col == 0
            && end.line > start.line
            && !matches!(&*command.name, "it" | "gn")
        {
            // A motion that only reaches the start of a line leaves that line alone.
            end = self.buffer.end_of(end.line - 1);
            whole_lines = from_indent;
        }
        let leaves_only_blanks = from_indent && chars::is_blank(&self.buffer.line(end.line)[end.col..]);
        whole_lines |=
            command.operator == "d" && command.force.is_none() && end.line > start.line && leaves_only_blanks;
        if whole_lines {
            Region::Lines(Lines { first: start.line, last: end.line })
        } else {
            Region::Characters(start, end)
        }
    }

    /// The cursor is at the region's start. `steps` is how far `<` and `>` shift.
    pub fn operate(&mut self, operator: &str, region: Region, command: &Command, steps: usize) -> Outcome {
        match (operator, region) {
            ("y", _) if command.register == Some('_') => {}
            ("y", _) => {
                self.mark_region(region);
                self.state.registers.yank(command.register, self.text_in(region))?;
            }
            ("d", _) => self.delete(region, command)?,
            ("c", _) => self.change(region, command)?,
            ("<" | ">", Region::Block(block)) => self.shift_block(block, operator == ">", steps)?,
            ("<" | ">", _) => {
                self.shift(region.lines(), operator == ">", steps)?;
                self.go_to_first_non_blank(region.lines().first);
            }
            _ => self.rewrite(region, |text| recased(text, operator)),
        }
        Ok(())
    }

    pub fn mark_region(&mut self, region: Region) {
        let Lines { first, last } = region.lines();
        let (start, end) = match region {
            Region::Characters(start, end) => (start, end),
            Region::Lines(_) => (Pos::new(first, 0), self.buffer.end_of(last)),
            Region::Block(block) => {
                (block.corner(&self.buffer), Pos::new(last, block.cut(self.buffer.line(last)).touched.end))
            }
        };
        let ends_with_break = matches!(region, Region::Characters(..)) && end.col == 0 && end.line > start.line;
        self.mark_changed(
            start,
            if ends_with_break { self.buffer.end_of(end.line - 1) } else { self.buffer.before(end) },
        );
    }

    pub fn text_in(&self, region: Region) -> Register {
        match region {
            Region::Characters(start, end) => Register::new(self.buffer.between(start, end), Shape::Characters),
            Region::Lines(lines) => Register::new(self.buffer.copy(lines).join("\n"), Shape::Lines),
            Region::Block(block) => block.text(&self.buffer),
        }
    }

    fn keep_deleted(&mut self, region: Region, command: &Command) -> Outcome {
        let far = ["%", "`", "/", "?", "n", "N", "*", "#", "{", "}"].contains(&command.name.as_str());
        if region.is_empty() || self.buffer.stored() == 0 {
            return Ok(());
        }
        self.state.registers.delete(command.register, self.text_in(region), far)
    }

    /// A block on one empty line has nothing to delete, so it leaves no undo step and no register.
    pub fn delete(&mut self, region: Region, command: &Command) -> Outcome {
        let is_empty_block =
            matches!(region, Region::Block(block) if block.lines.count() == 1) && self.line().is_empty();
        if is_empty_block { Ok(()) } else { self.remove(region, command) }
    }

    fn remove(&mut self, region: Region, command: &Command) -> Outcome {
        if self.buffer.stored() == 0 {
            return Ok(());
        }
        self.keep_deleted(region, command)?;
        self.begin_step();
        let start = self.cursor;
        match region {
            Region::Characters(start, end) => {
                for (name, mark) in &mut self.state.marks {
                    let outlives_its_line = mark.line == end.line || "<>".contains(*name);
                    if outlives_its_line && (start.line + 1..=end.line).contains(&mark.line) {
                        *mark = Pos::new(start.line, start.col + mark.col);
                    }
                }
                self.replace_between(start, end, "");
            }
            Region::Lines(lines) => {
                self.delete_lines(lines);
                self.go_to_first_non_blank(lines.first);
            }
            Region::Block(block) => self.fill_block(block, |_| String::new()),
        }
        let last = if let Region::Block(block) = region { block.lines.last } else { start.line };
        if !region.is_empty() {
            self.mark_changed(start, Pos { line: last, ..start });
        }
        Ok(())
    }

    fn change(&mut self, region: Region, command: &Command) -> Outcome {
        let text = self.typed_text(matches!(region, Region::Characters(..)))?;
        match region {
            Region::Lines(lines) => {
                self.keep_deleted(region, command)?;
                if lines.count() > 1 {
                    // This is where `u` comes back to.
                    self.cursor.line = lines.first + 1;
                    self.delete_lines(Lines { first: lines.first + 1, ..lines });
                }
                self.set_line(lines.first, String::new());
                self.cursor = Pos::new(lines.first, 0);
            }
            Region::Block(block) => {
                self.touch();
                self.remove(region, command)?;
                return self.change_block(block, &text);
            }
            Region::Characters(..) if region.is_empty() => self.touch(),
            Region::Characters(..) => self.remove(region, command)?,
        }
        self.insert(&text);
        Ok(())
    }

    /// Changes the region's part of each line.
    pub fn rewrite(&mut self, region: Region, change: impl Fn(&str) -> String) {
        for number in region.lines().numbers() {
            let line = self.buffer.line(number);
            let part = region.part(number, line);
            self.set_line(number, [&line[..part.start], &change(&line[part.clone()]), &line[part.end..]].concat());
        }
        self.mark_region(region);
    }

    pub fn shift(&mut self, lines: Lines, right: bool, steps: usize) -> Outcome {
        let (indent, start) = (self.indent(), Pos { line: lines.first, ..self.cursor });
        self.begin_step();
        limits::check_size((indent.step * steps).saturating_mul(lines.count()))?;
        for number in lines.numbers() {
            let line = self.buffer.line(number);
            let (blanks, rest) = line.split_at(chars::indent_end(line));
            let (width, change) = (chars::width(blanks), if line.is_empty() { 0 } else { indent.step * steps });
            let width = if right { width + change } else { width.saturating_sub(change) };
            let shifted = indent.fill(0..width) + rest;
            let col = (shifted != line || line.is_empty()).then_some(shifted.len() - rest.len());
            self.set_line(number, shifted);
            self.cursor.col = col.unwrap_or(self.cursor.col);
        }
        self.mark_changed(start, self.buffer.before(self.buffer.end_of(lines.last)));
        Ok(())
    }
}
