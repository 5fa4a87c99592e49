//! Ex commands that take, add, move or show whole lines.

use stet_core::Lines;

use super::range::{Range, take};
use super::{strings, take_argument};
use crate::engine::Engine;
use crate::fault::{Fault, Outcome};
use crate::normal::Region;
use crate::registers;
use crate::text::Pos;

/// The text after `:a`, `:i` or `:c` on its own line, as sed has it.
fn inline_text(rest: &str) -> Option<&str> {
    let text = rest.strip_prefix(' ').unwrap_or(rest);
    Some(text.strip_prefix(['\\', '|']).unwrap_or(text)).filter(|text| !text.trim().is_empty())
}

impl Engine<'_> {
    pub(super) fn line_command(&mut self, name: &str, bang: bool, range: Range, text: &mut &str) -> Outcome {
        match name {
            "delete" | "yank" => {
                let register = take(text, |name| registers::is_name(name) && !name.is_ascii_digit());
                let lines = self.counted_lines(range, text)?;
                let taken = self.text_in(Region::Lines(lines));
                if name == "yank" {
                    if register != Some('_') {
                        self.mark_region(Region::Lines(lines));
                    }
                    return self.state.registers.yank(register, taken);
                }
                if self.buffer.stored() == 0 {
                    return Ok(());
                }
                self.state.registers.delete(register, taken, false)?;
                self.mark_jump();
                self.go_to_first_non_blank(lines.first);
                self.delete_lines(lines);
                self.mark_changed(Pos::new(lines.first, 0), Pos::new(lines.first, 0));
                self.go_to_first_non_blank(lines.first);
            }
            "put" => {
                let line = self.target(range)?;
                let put = match take(text, |first| first == '=') {
                    Some(_) => strings::take_lines(text)?.into(),
                    None => self.register(take(text, registers::is_name))?.text,
                };
                self.go_to_address(line);
                let lines = self.put_lines(&put, 1, line.saturating_sub(usize::from(bang)))?;
                self.go_to_first_non_blank(lines.last);
            }
            "move" | "copy" | "t" => {
                let lines = self.lines(range)?;
                let target = self.address(text, false)?;
                let target = target.ok_or_else(|| Fault::refused("say where to: a line, `0`, `$`, `.` or a search"))?;
                self.transfer(lines, self.check_line(target)?, name == "move")?;
            }
            "join" => {
                let counted = text.starts_with(|first: char| first.is_ascii_digit());
                let mut lines = self.counted_lines(range, text)?;
                self.cursor.line = lines.first;
                if lines.count() == 1 && range.given + usize::from(counted) >= 2 {
                    return Ok(());
                }
                lines.last = lines.last.max(lines.first + 1);
                self.check_line(lines.last).map_err(|_| Fault::stuck("there is no line below to join"))?;
                self.join(lines, !bang);
                self.go_to_first_non_blank(lines.first);
            }
            "<" | ">" => {
                let steps = 1 + std::iter::from_fn(|| take(text, |next| name.starts_with(next))).count();
                let lines = self.counted_lines(range, text)?;
                self.mark_jump();
                self.go_to_first_non_blank(lines.first);
                self.shift(lines, name == ">", steps)?;
                self.state.marks.insert('[', Pos::new(lines.first, 0));
                self.cursor.line = lines.last;
            }
            "append" | "insert" | "change" => self.type_lines(name, range, std::mem::take(text))?,
            "read" if bang || text.starts_with('!') => return Err(Fault::no_shell()),
            "read" => self.read_file(range, take_argument(text))?,
            "=" => self.print(if range.given == 0 { self.buffer.last() } else { range.last }.to_string()),
            _ => {
                let lines = self.counted_lines(range, text)?;
                lines.numbers().for_each(|line| self.print_line(line));
                self.go_to_first_non_blank(lines.last);
            }
        }
        Ok(())
    }

    pub fn print_line(&mut self, line: usize) {
        self.print(format!("{line}\t{}", self.buffer.line(line)));
    }

    fn transfer(&mut self, lines: Lines, after: usize, moves: bool) -> Outcome {
        let count = lines.count();
        if moves && (lines.first..lines.last).contains(&after) {
            return Err(Fault::refused(format!("lines {lines} cannot move into themselves")));
        }
        if moves && (after == lines.last || after + 1 == lines.first) {
            self.go_to_first_non_blank(lines.last);
            return Ok(());
        }
        let mut marks = self.state.marks.clone();
        self.insert_lines(after, self.buffer.copy(lines));
        let first = if moves && after > lines.last { after + 1 - count } else { after + 1 };
        if moves {
            let pushed = if after < lines.first { count } else { 0 };
            self.delete_lines(Lines { first: lines.first + pushed, last: lines.last + pushed });
            marks.retain(|_, mark| lines.contains(mark.line));
            let carried = |(name, mark): (char, Pos)| (name, Pos { line: mark.line - lines.first + first, ..mark });
            self.state.marks.extend(marks.into_iter().map(carried));
        }
        self.mark_changed(Pos::new(first, 0), Pos::new(first + count - 1, 0));
        self.go_to_first_non_blank(first + count - 1);
        Ok(())
    }

    /// The text of `:a`, `:i` or `:c`: the rest of its line, or the script's lines up to a lone `.`.
    fn typed_lines(&mut self, rest: &str) -> Outcome<Vec<String>> {
        if let Some(line) = inline_text(rest) {
            self.note("took the text after `:a`, `:i` or `:c` as its one line");
            return Ok(vec![line.to_owned()]);
        }
        if let Some(lines) = self.global.as_ref().and_then(|global| global.text.clone()) {
            return Ok(lines);
        }
        let mut lines = Vec::new();
        loop {
            match self.next_script_line() {
                Some(".") => break,
                Some(line) => lines.push(line.to_owned()),
                None if lines.is_empty() || lines.iter().any(|line| line.starts_with(':')) => {
                    return Err(Fault::refused("its lines never end").hint("end them with a line that is only `.`"));
                }
                None => break,
            }
        }
        if let Some(global) = &mut self.global {
            global.text = Some(lines.clone());
        }
        Ok(lines)
    }

    fn type_lines(&mut self, name: &str, range: Range, rest: &str) -> Outcome {
        let (target, old) = (self.target(range)?, self.lines(range)?);
        let new = self.typed_lines(rest)?;
        let after = match name {
            "append" => target,
            "insert" => old.last - 1,
            _ => old.first - 1,
        };
        if name == "change" {
            self.delete_lines(old);
        }
        let (emptied, count) = (self.buffer.stored() == 0, new.len());
        let after = if emptied { 0 } else { after };
        if count > 0 {
            self.insert_lines(after, new);
            if emptied {
                self.delete_lines(Lines::one(count + 1));
            }
        }
        self.mark_changed(Pos::new(after + 1, 0), Pos::new((after + count).max(1), 0));
        self.go_to_first_non_blank(after + count);
        Ok(())
    }

    fn read_file(&mut self, range: Range, name: &str) -> Outcome {
        let after = self.target(range)?;
        if name.is_empty() {
            return Err(Fault::refused("`:r` takes a file, or `-` for standard input"));
        }
        let text = (self.read)(if name == "/dev/stdin" { "-" } else { name }).map_err(Fault::refused)?;
        if text.is_empty() {
            return Err(Fault::refused(format!("`{name}` has no text to read")));
        }
        let lines = self.put_lines(text.strip_suffix('\n').unwrap_or(&text), 1, after)?;
        self.go_to_first_non_blank(lines.first);
        Ok(())
    }
}
