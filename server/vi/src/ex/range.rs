//! The range in front of an ex command.

use stet_core::Lines;

use crate::engine::Engine;
use crate::fault::{Fault, Outcome};
use crate::pattern;
use crate::text::Pos;

/// The last two addresses as they were given. They may be 0, past the end, or backwards.
#[derive(Debug, Clone, Copy, Default)]
pub struct Range {
    pub first: usize,
    pub last: usize,
    pub given: usize,
}

pub fn take_number(text: &mut &str) -> Option<usize> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    *text = rest;
    (!digits.is_empty()).then(|| digits.parse::<u32>().unwrap_or(u32::MAX) as usize)
}

pub fn take(text: &mut &str, wanted: impl Fn(char) -> bool) -> Option<char> {
    let first = text.chars().next().filter(|&first| wanted(first))?;
    *text = &text[first.len_utf8()..];
    Some(first)
}

impl Engine<'_> {
    fn current_line(&self) -> Outcome<usize> {
        self.need_cursor().map(|()| self.cursor.line)
    }

    pub fn range(&mut self, text: &mut &str) -> Outcome<Range> {
        if take(text, |first| first == '%').is_some() {
            return Ok(Range { first: 1, last: self.buffer.last(), given: 2 });
        }
        let (mut range, mut from_zero) = (Range::default(), false);
        loop {
            let address = self.address(text, from_zero)?;
            let separator = take(text, |next| next == ',' || next == ';');
            if address.is_none() && separator.is_none() && range.given == 0 {
                return Ok(range);
            }
            let line = address.map_or_else(|| self.current_line(), Ok)?;
            range =
                Range { first: if range.given == 0 { line } else { range.last }, last: line, given: range.given + 1 };
            match separator {
                Some(';') => {
                    from_zero = line == 0;
                    self.go_to_address(line);
                    self.state.cursor_gone = false;
                }
                Some(_) => {}
                None => return Ok(range),
            }
        }
    }

    /// With `from_zero`, a search or an offset starts above the first line.
    pub fn address(&mut self, text: &mut &str, from_zero: bool) -> Outcome<Option<usize>> {
        *text = text.trim_start();
        let mut line = match take(text, |first| ".$'".contains(first)) {
            Some('.') => Some(self.current_line()?),
            Some('$') => Some(self.buffer.last()),
            Some(_) => Some(self.mark(take(text, |_| true).unwrap_or(' '))?.line),
            None => take_number(text).map(|line| self.numbered(line)).transpose()?,
        };
        loop {
            *text = text.trim_start();
            line = Some(match take(text, |next| "/?+-".contains(next)) {
                Some(key @ ('/' | '?')) => self.searched_line(text, key, line.or(from_zero.then_some(0)))?,
                Some(sign) => {
                    let from = line.or(from_zero.then_some(0)).map_or_else(|| self.current_line(), Ok)?;
                    let distance = take_number(text).unwrap_or(1);
                    let moved = if sign == '+' { from.checked_add(distance) } else { from.checked_sub(distance) };
                    moved.ok_or_else(|| Fault::refused("the range starts above the first line"))?
                }
                None => match line.and_then(|line| Some(line + take_number(text)?)) {
                    Some(line) => line,
                    None => return Ok(line),
                },
            });
        }
    }

    fn searched_line(&mut self, text: &mut &str, key: char, from: Option<usize>) -> Outcome<usize> {
        let (written, rest) = pattern::split(text, key);
        *text = rest.unwrap_or_default();
        let pattern = self.searched(&written, self.buffer.all())?;
        self.remember_direction(key == '?', text);
        if from.is_none() {
            self.need_cursor_to_find(&pattern)?;
        }
        self.state.goal = None;
        let line = from.unwrap_or(self.cursor.line).min(self.buffer.last());
        let start = match key {
            '?' => Some(Pos::new(line.max(1), 0)),
            _ if line == 0 || (from.is_none() && self.is_first_search_from_top()) => None,
            _ => Some(self.buffer.end_of(line)),
        };
        Ok(self.next_found(&pattern, start, key == '?', false)?.start.line)
    }

    pub fn check_line(&self, line: usize) -> Outcome<usize> {
        let last = self.buffer.last();
        if line > last { Err(Fault::refused(format!("line {line} is past the last, {last}"))) } else { Ok(line) }
    }

    /// The line to add lines after, which may be 0.
    pub fn target(&self, range: Range) -> Outcome<usize> {
        if range.first > range.last {
            let fault = Fault::refused(format!("the range {},{} is backwards", range.first, range.last));
            return Err(
                fault.hint("after `,` a search or offset starts from the cursor; after `;`, from the first address")
            );
        }
        if range.given == 0 { self.current_line() } else { self.check_line(range.last) }
    }

    pub fn lines(&self, range: Range) -> Outcome<Lines> {
        let last = self.target(range)?.max(1);
        Ok(Lines { first: if range.given == 0 { last } else { range.first.max(1) }, last })
    }

    pub fn lines_or_all(&self, range: Range) -> Outcome<Lines> {
        if range.given == 0 { Ok(self.buffer.all()) } else { self.lines(range) }
    }

    /// The range, or with a count after the command, that many lines from the range's last.
    pub fn counted_lines(&self, range: Range, text: &mut &str) -> Outcome<Lines> {
        let lines = self.lines(range)?;
        *text = text.trim_start();
        Ok(match take_number(text) {
            Some(0) => return Err(Fault::refused("a count starts at 1")),
            Some(count) => Lines { first: lines.last, last: (lines.last + count - 1).min(self.buffer.last()) },
            None => lines,
        })
    }
}
