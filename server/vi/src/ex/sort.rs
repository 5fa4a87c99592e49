//! `:sort`.

use super::range::{Range, take};
use crate::engine::Engine;
use crate::fault::{Fault, Outcome};
use crate::pattern;
use crate::text::Pos;

/// Lines with no number come before those with one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Text(String),
    Number(Option<i128>),
}

fn first_number(text: &str, base: u32) -> Option<i128> {
    // Vim reads a sign with no digits as 0.
    let Some(start) = text.find(|digit: char| digit.is_digit(base)) else { return text.ends_with('-').then_some(0) };
    let digits = match (base, &text.as_bytes()[start..]) {
        (16, [b'0', b'x' | b'X', next, ..])
        | (8, [b'0', b'o' | b'O', next, ..])
        | (2, [b'0', b'b' | b'B', next, ..])
            if char::from(*next).is_digit(base) =>
        {
            &text[start + 2..]
        }
        _ => &text[start..],
    };
    let length = digits.find(|digit: char| !digit.is_digit(base)).unwrap_or(digits.len());
    let value = i128::from_str_radix(&digits[..length], base).unwrap_or(i128::MAX);
    Some(if text[..start].ends_with('-') { -value } else { value })
}

impl Engine<'_> {
    pub(super) fn sort(&mut self, range: Range, reversed: bool, text: &mut &str) -> Outcome {
        let lines = self.lines_or_all(range)?;
        let (mut flags, mut pattern) = (String::new(), None);
        while let Some(next) = take(text, |next| !"|\"\x1b".contains(next)) {
            if " inxobur".contains(next) {
                flags.push(next);
            } else if next.is_alphanumeric() || pattern.is_some() {
                let fault = Fault::refused(format!("`{next}` is not a flag of `:sort`"));
                return Err(fault.hint("it has ! i n x o b u r /PATTERN/"));
            } else {
                let (written, rest) = pattern::split(text, next);
                *text = rest.unwrap_or_default();
                let written = if written.is_empty() { self.last_search()?.pattern.text } else { written };
                pattern = Some(self.reading(&written, self.settings.ignore_case, None, lines)?);
            }
        }
        if lines.count() == 1 {
            return Ok(());
        }
        let base = [('n', 10), ('x', 16), ('o', 8), ('b', 2)].into_iter().find(|base| flags.contains(base.0));
        let folded = |text: &str| if flags.contains('i') { text.to_ascii_lowercase() } else { text.to_owned() };
        let key = |part| base.map_or_else(|| Key::Text(folded(part)), |base| Key::Number(first_number(part, base.1)));
        let mut keyed = Vec::new();
        for number in lines.numbers() {
            let line = self.buffer.line(number);
            let col = |pos: Pos| if pos.line == number { pos.col } else { line.len() };
            let found = pattern.as_ref().map(|pattern| pattern.find(&self.buffer, Pos::new(number, 0)));
            let part = match found.transpose()? {
                None => line,
                Some(None) => "",
                Some(Some(found)) if flags.contains('r') => &line[col(found.start)..col(found.end)],
                Some(Some(found)) => &line[col(found.end)..],
            };
            keyed.push((key(part), number));
            self.check_limits()?;
        }
        keyed.sort_unstable();
        if reversed {
            keyed.reverse();
        }
        let mut sorted: Vec<String> = keyed.iter().map(|&(_, number)| self.buffer.line(number).to_owned()).collect();
        if flags.contains('u') {
            sorted.dedup_by(|next, kept| folded(next) == folded(kept));
        }
        let (last, has_shrunk) = (lines.first + sorted.len() - 1, sorted.len() < lines.count());
        self.replace_lines(lines, sorted);
        if has_shrunk {
            // Vim drops the marks of the last line that is left, along with those of the lines that went.
            self.state.marks.retain(|name, mark| !name.is_alphabetic() || mark.line != last);
        }
        self.go_to_first_non_blank(lines.first);
        Ok(())
    }
}
