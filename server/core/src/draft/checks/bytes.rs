//! In Shift-JIS, GBK and Big5 the second byte of a character may be an ASCII letter, which a pattern would match.

use crate::edit::Replacement;
use crate::encoding::is_stand_in;
use crate::place::Problem;
use crate::text::{Lines, Text};

/// For a text whose encoding is not known: the problem of a change that may cut one of its characters in two.
pub fn cuts_a_character(text: &Text, change: &Replacement) -> Option<Problem> {
    let range = change.trimmed(text.as_str()).range;
    let line = text.line_of([range.start, range.end].into_iter().find(|&at| may_be_inside(text, at))?);
    let message = format!(
        "the file is not UTF-8, and the change in line {line} may cut a character in two; name the encoding with --encoding"
    );
    Some(Problem::showing(message, [Lines::one(line)]))
}

/// ```text
/// 83 41       `A` is the second byte of a katakana
/// 82 A0 41    `A` follows a whole hiragana
/// ```
fn may_be_inside(text: &Text, at: usize) -> bool {
    let byte = |each: char| if each.is_ascii() || is_stand_in(each) { u32::from(each) as u8 } else { b' ' };
    let (before, mut after) = (&text.as_str()[..at], text.as_str()[at..].chars().map(byte));
    let is_second = match (after.next(), after.next()) {
        (Some(0x40..=0x7E | 0x80..), _) => true,
        // GB18030 has characters of four bytes, whose second and fourth are digits.
        (Some(b'0'..=b'9'), next) => {
            next.is_some_and(|next| next > 0x80) || before.chars().rev().nth(2).is_some_and(is_stand_in)
        }
        _ => false,
    };
    // No character goes on past an ASCII byte, so the pairs are counted from the last one.
    let run = &before[before.trim_end_matches(is_stand_in).len()..];
    let ends_in_a_first =
        |is_first: fn(u8) -> bool| run.chars().fold(false, |open, each| !open && is_first(byte(each)));
    is_second
        && (ends_in_a_first(|byte| matches!(byte, 0x81..=0xFE))
            || ends_in_a_first(|byte| matches!(byte, 0x81..=0x9F | 0xE0..=0xFC)))
}
