//! Turns the text that names a definition into the parts of its path.

use std::ops::Range;

use crate::syntax::ranges::trimmed;

/// Longer names are cut, since every member's path repeats them.
const MAX_NAME: usize = 200;

/// The parts of a path, and where the last is.
pub type Name = (Vec<String>, Range<usize>);

/// `None` if the parts are all empty.
pub fn path(text: &str, mut parts: Vec<Range<usize>>) -> Option<Name> {
    parts.retain_mut(|part| {
        *part = unquoted(text, trimmed(text, part.clone()));
        part.start < part.end
    });
    Some((parts.iter().map(|part| spelled(text, part)).collect(), parts.last()?.clone()))
}

/// A name as a path has it.
pub fn spelled(text: &str, name: &Range<usize>) -> String {
    let name = &text[name.start..text.floor_char_boundary(name.end.min(name.start + MAX_NAME))];
    if name.contains(char::is_whitespace) { name.split_whitespace().collect::<Vec<_>>().join(" ") } else { name.into() }
}

/// Splits at `.` and `:` outside quotes.
pub fn split_text(text: &str, range: Range<usize>, parts: &mut Vec<Range<usize>>) {
    let (mut start, mut quote) = (range.start, None);
    for (at, byte) in range.clone().zip(text[range.clone()].bytes()) {
        match byte {
            b'"' | b'\'' if quote.is_none() => quote = Some(byte),
            b'.' | b':' if quote.is_none() => parts.push(std::mem::replace(&mut start, at + 1)..at),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
    }
    parts.push(start..range.end);
}

fn unquoted(text: &str, range: Range<usize>) -> Range<usize> {
    match text.as_bytes()[range.clone()] {
        [first @ (b'"' | b'\'' | b'`'), ref inside @ .., last] if first == last && !inside.contains(&first) => {
            range.start + 1..range.end - 1
        }
        _ => range,
    }
}
