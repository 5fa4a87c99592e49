//! Motions: each moves the cursor, and says how an operator takes the text that it crossed.

use crate::command::{Command, unknown};
use crate::engine::{Arrival, Engine};
use crate::fault::{Fault, Outcome};
use crate::keys::written;
use crate::state::Find;
use crate::text::{LINE_END, Pos, Step, Walker, chars};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Exclusive,
    Inclusive,
    Lines,
}

/// What a motion crossed or an object covers.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    pub start: Pos,
    pub end: Pos,
    pub reach: Reach,
}

impl Reach {
    pub fn inclusive_if(inclusive: bool) -> Self {
        if inclusive { Self::Inclusive } else { Self::Exclusive }
    }
}

impl Engine<'_> {
    pub fn motion(&mut self, command: &Command) -> Outcome<Reach> {
        let (name, count) = (command.name.as_str(), command.times());
        let stuck = || Fault::stuck(format!("`{}` has nowhere to go", written(name)));
        let reach = match name {
            "j" | "\n" | "k" => {
                let line = self.line_away(count, name != "k").ok_or_else(stuck)?;
                self.go_to_column(line, self.sure_goal()?);
                return Ok(Reach::Lines);
            }
            "$" => {
                let line = self.line_away(count - 1, true).ok_or_else(stuck)?;
                self.go_to_column(line, LINE_END);
                return Ok(Reach::Inclusive);
            }
            "|" => {
                self.go_to_column(self.cursor.line, count - 1);
                return Ok(Reach::Exclusive);
            }
            "h" | "\x08" => self.go_left(command).ok_or_else(stuck)?,
            "l" | " " => self.go_right(command).ok_or_else(stuck)?,
            "0" | "^" => {
                self.cursor = if name == "0" {
                    Pos::new(self.cursor.line, 0)
                } else {
                    self.buffer.first_non_blank(self.cursor.line)
                };
                Reach::Exclusive
            }
            "g_" => {
                let line = self.line_away(count - 1, true).ok_or_else(stuck)?;
                self.cursor = Pos::new(line, chars::last(self.buffer.line(line).trim_end_matches(chars::BLANKS)));
                Reach::Inclusive
            }
            "+" | "\r" | "-" | "_" => {
                let line = self.line_away(count - usize::from(name == "_"), name != "-").ok_or_else(stuck)?;
                if name == "_" && command.operator == "y" {
                    self.go_to_column(line, self.goal());
                } else {
                    self.go_to_first_non_blank(line);
                }
                Reach::Lines
            }
            "G" | "gg" => {
                let line = command.count.map(|line| self.numbered(line)).transpose()?;
                self.mark_jump();
                self.go_to_first_non_blank(line.unwrap_or(if name == "G" { self.buffer.last() } else { 1 }));
                Reach::Lines
            }
            "w" | "W" | "e" | "E" | "b" | "B" | "ge" | "gE" => self.go_by_words(command).ok_or_else(stuck)?,
            "f" | "F" | "t" | "T" | ";" | "," => self.go_to_character(command)?,
            "{" | "}" => self.go_by_paragraphs(count, name == "}").ok_or_else(stuck)?,
            "%" if command.count.is_some() => {
                let line =
                    Some((count * self.buffer.last()).div_ceil(100)).filter(|_| count <= 100).ok_or_else(stuck)?;
                self.mark_jump();
                self.go_to_first_non_blank(line);
                Reach::Lines
            }
            "%" | "[(" | "[{" | "])" | "]}" => {
                let to = self.bracket_motion(name, count).ok_or_else(|| Fault::stuck("no matching bracket"))?;
                self.mark_jump();
                self.cursor = to;
                Reach::inclusive_if(name == "%")
            }
            "'" | "`" => {
                let to = self.mark(command.character())?;
                self.mark_jump();
                self.place_cursor(if name == "'" { self.buffer.first_non_blank(to.line) } else { to });
                self.settle_cursor();
                if name == "'" { Reach::Lines } else { Reach::Exclusive }
            }
            "/" | "?" | "n" | "N" | "*" | "#" | "g*" | "g#" => self.search_motion(command)?,
            _ => return Err(unknown(&[&command.operator, name].concat())),
        };
        self.state.goal = None;
        Ok(reach)
    }

    /// The screen column that vertical motions aim for. On a tab the cursor shows in its last column.
    pub fn goal(&self) -> usize {
        self.state.goal.unwrap_or_else(|| {
            let columns = chars::columns(self.line(), self.cursor.col);
            let on_tab = chars::at(self.line(), self.cursor.col) == Some('\t');
            if on_tab && !self.arrival().at_selection_start { columns.end - 1 } else { columns.start }
        })
    }

    pub fn arrival(&self) -> Arrival {
        let at_selection_start = self.visual.is_some_and(|visual| self.cursor <= visual.anchor);
        let earlier = self.arrival.filter(|arrival| arrival.pos == self.cursor);
        earlier.unwrap_or(Arrival { pos: self.cursor, at_selection_start, is_doubtful: false })
    }

    /// After an undo that reached one of the last two lines. `was` and `goal` are from before it.
    pub fn doubt_goal(&mut self, was: Arrival, goal: usize) {
        let is_doubtful = was.pos == self.cursor && (was.is_doubtful || goal != self.goal());
        self.arrival = Some(Arrival { is_doubtful, ..self.arrival() });
    }

    pub fn sure_goal(&self) -> Outcome<usize> {
        if self.arrival().is_doubtful {
            let fault = Fault::refused("after this undo or redo, Neovim may aim for the cursor's old screen column");
            return Err(fault.hint("give the column first, as in `1|`"));
        }
        Ok(self.goal())
    }

    pub fn go_to_column(&mut self, line: usize, goal: usize) {
        let text = self.buffer.line(line);
        self.cursor = Pos::new(line, if goal == LINE_END { text.len() } else { chars::at_column(text, goal) });
        self.state.goal = Some(goal);
        self.arrival.take_if(|arrival| arrival.is_doubtful);
        self.settle_cursor();
    }

    /// Goes as far as there are lines, but fails if it cannot move at all.
    fn line_away(&self, count: usize, down: bool) -> Option<usize> {
        let from = self.cursor.line;
        let line = if down { (from + count).min(self.buffer.last()) } else { from.saturating_sub(count).max(1) };
        (count == 0 || line != from).then_some(line)
    }

    fn go_left(&mut self, command: &Command) -> Option<Reach> {
        let mut walker = Walker::new(&self.buffer, self.cursor);
        for _ in 0..command.times() {
            if !walker.left() && (command.name == "h" || walker.previous_character() == Step::Blocked) {
                break;
            }
        }
        let moved = std::mem::replace(&mut self.cursor, walker.pos) != walker.pos;
        (moved || !command.operator.is_empty()).then_some(Reach::Exclusive)
    }

    fn go_right(&mut self, command: &Command) -> Option<Reach> {
        let (has_operator, mut inclusive) = (!command.operator.is_empty(), false);
        let mut pos = self.cursor;
        for _ in 0..command.times() {
            let line = self.buffer.line(pos.line);
            let next = chars::next(line, pos.col);
            let wraps = command.name == " " && pos.line < self.buffer.last();
            if next < line.len() || (self.visual.is_some() && next > pos.col) {
                pos.col = next;
            } else if wraps && (inclusive || !has_operator || line.is_empty()) {
                (pos, inclusive) = (Pos::new(pos.line + 1, 0), false);
            } else {
                inclusive = !line.is_empty();
                if !wraps {
                    break;
                }
            }
        }
        let moved = std::mem::replace(&mut self.cursor, pos) != pos;
        (moved || has_operator).then_some(Reach::inclusive_if(inclusive))
    }

    fn go_by_words(&mut self, command: &Command) -> Option<Reach> {
        let (name, count, has_operator) = (command.name.as_str(), command.times(), !command.operator.is_empty());
        let mut walker = Walker::new(&self.buffer, self.cursor).big(name.ends_with(char::is_uppercase));
        let on_text = walker.character().is_some_and(|character| !chars::BLANKS.contains(&character));
        // `cw` leaves the blanks after the word.
        let changes_word = command.operator == "c" && matches!(name, "w" | "W") && on_text;

        let arrived = (1..=count).all(|nth| match name {
            _ if changes_word => walker.word_end(nth == 1, false),
            "w" | "W" | "ge" | "gE" if walker.was_blocked => true,
            "w" | "W" => walker.next_word(has_operator && nth == count),
            "e" | "E" => walker.word_end(false, false),
            "b" | "B" if nth > 1 && walker.pos == Pos::TOP && !walker.line().is_empty() => true,
            "b" | "B" => walker.word_start(false),
            _ => walker.previous_word_end(false),
        });
        let forward = matches!(name, "w" | "W" | "e" | "E");
        let past_the_end = walker.pos > self.cursor && walker.character().is_none() && self.visual.is_none();
        let inclusive = (past_the_end && walker.left()) || changes_word || name.ends_with(['e', 'E']);
        self.cursor = walker.pos;
        (arrived || (forward && has_operator)).then_some(Reach::inclusive_if(inclusive))
    }

    fn go_to_character(&mut self, command: &Command) -> Outcome<Reach> {
        let name = command.name.as_str();
        let repeats = matches!(name, ";" | ",");
        if !repeats {
            let (forward, stops_short) = (matches!(name, "f" | "t"), matches!(name, "t" | "T"));
            self.state.find = Some(Find { target: command.character(), forward, stops_short });
        }
        let Find { target, forward, stops_short } = self.state.find.ok_or_else(|| Fault::stuck("no `f` to repeat"))?;
        let forward = forward != (name == ",");
        let (line, mut col) = (self.line(), self.cursor.col);
        let steps = std::iter::from_fn(|| {
            let to = if forward { chars::next(line, col) } else { chars::previous(line, col) };
            (std::mem::replace(&mut col, to) != to).then_some(to)
        });
        // A repeated `t` would otherwise stay where it is.
        let skipped = usize::from(repeats && stops_short && command.times() == 1);
        let found = steps.skip(skipped).filter(|&col| chars::at(line, col) == Some(target)).nth(command.times() - 1);
        let side = if forward { "after" } else { "before" };
        let found = found.ok_or_else(|| Fault::stuck(format!("too few `{target}` {side} the cursor on its line")))?;
        self.cursor.col = match (stops_short, forward) {
            (false, _) => found,
            (true, true) => chars::previous(line, found),
            (true, false) => chars::next(line, found),
        };
        Ok(Reach::inclusive_if(forward))
    }

    fn go_by_paragraphs(&mut self, count: usize, down: bool) -> Option<Reach> {
        let edge = if down { self.buffer.last() } else { 1 };
        let mut line = self.cursor.line;
        for nth in 1..=count {
            let mut passed_text = false;
            loop {
                passed_text |= !self.buffer.line(line).is_empty();
                if line == edge {
                    (nth == count).then_some(())?;
                    break;
                }
                line = if down { line + 1 } else { line - 1 };
                if passed_text && self.buffer.line(line).is_empty() {
                    break;
                }
            }
        }
        self.mark_jump();
        let to_the_end = down && line == edge && !self.buffer.line(line).is_empty();
        self.cursor = Pos::new(line, if to_the_end { chars::last(self.buffer.line(line)) } else { 0 });
        Some(Reach::inclusive_if(to_the_end))
    }
}
