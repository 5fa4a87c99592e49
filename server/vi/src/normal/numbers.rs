//! `<C-a>` and `<C-x>`, on decimal, hexadecimal and binary numbers.

use std::ops::Range;

use super::operators::Region;
use crate::engine::Engine;
use crate::fault::{Fault, Outcome};
use crate::text::Pos;

/// The first number that ends after `col`, with its sign or prefix, and its base.
fn number_from(text: &str, col: usize) -> Option<(Range<usize>, u32)> {
    let mut at = 0;
    loop {
        let start = at + text[at..].find(|digit: char| digit.is_ascii_digit())?;
        let run = |from: usize, base| text[from..].chars().take_while(|digit| digit.is_digit(base)).count();
        let base = match text.as_bytes()[start..] {
            [b'0', b'x' | b'X', ..] if run(start + 2, 16) > 0 => 16,
            [b'0', b'b' | b'B', ..] if run(start + 2, 2) > 0 => 2,
            _ => 10,
        };
        let digits = if base == 10 { start } else { start + 2 };
        at = digits + run(digits, base);
        if at > col {
            return Some((start - usize::from(base == 10 && text[..start].ends_with('-'))..at, base));
        }
    }
}

fn added(number: &str, base: u32, amount: i128) -> String {
    let (prefix, digits) = number.split_at(if base == 10 { usize::from(number.starts_with('-')) } else { 2 });
    // As in Vim, a number past 64 bits becomes the largest, and a decimal sum past them changes its sign.
    let (value, amount) = u64::from_str_radix(digits, base).map_or((u64::MAX, 0), |value| (value, amount));
    let mut sum = if prefix == "-" { amount - i128::from(value) } else { amount + i128::from(value) };
    if base == 10 && sum.unsigned_abs() > u64::MAX.into() {
        sum = -sum.signum() * i128::from(!(sum.unsigned_abs() as u64));
    }
    let width = if base != 10 || digits.starts_with('0') { digits.len() } else { 0 };
    let capitals = number.chars().rfind(char::is_ascii_alphabetic).is_some_and(|letter| letter.is_ascii_uppercase());
    match base {
        10 => {
            format!("{}{:0width$}", if sum < 0 { "-" } else { "" }, sum.unsigned_abs() as u64, width = width.min(999))
        }
        2 => format!("{prefix}{:0width$b}", sum as u64, width = width.min(999)),
        _ if capitals => format!("{prefix}{:0width$X}", sum as u64, width = width.min(999)),
        _ => format!("{prefix}{:0width$x}", sum as u64, width = width.min(999)),
    }
}

impl Engine<'_> {
    pub fn add_at_cursor(&mut self, amount: i128) -> Outcome {
        let Pos { line, col } = self.cursor;
        let found = number_from(self.line(), col);
        let (number, base) = found.ok_or_else(|| Fault::stuck("there is no number at or after the cursor"))?;
        let sum = added(&self.line()[number.clone()], base, amount);
        self.replace_between(Pos::new(line, number.start), Pos::new(line, number.end), &sum);
        self.cursor.col = number.start + sum.len() - 1;
        self.mark_changed(Pos::new(line, number.start), self.cursor);
        Ok(())
    }

    /// Adds to the first selected number of each line; if `rising`, once more for each number before it.
    pub fn add_in(&mut self, region: Region, amount: i128, rising: bool) {
        let (mut step, mut changed) = (amount, None);
        for line in region.lines().numbers() {
            let mut text = self.buffer.line(line).to_owned();
            let part = region.part(line, &text);
            if let Some((number, base)) = number_from(&text[part.clone()], 0) {
                let number = part.start + number.start..part.start + number.end;
                let sum = added(&text[number.clone()], base, step);
                let start = changed.map_or(Pos::new(line, number.start), |(start, _)| start);
                changed = Some((start, Pos::new(line, number.start + sum.len() - 1)));
                text.replace_range(number, &sum);
                step += if rising { amount } else { 0 };
            }
            self.set_line(line, text);
        }
        if let Some((start, end)) = changed {
            self.mark_changed(start, end);
        }
    }
}
