//! What a parse may cost, from one quick scan. oxc has no deadline and no limit on recursion.
//!
//! It reads some text twice: `(` as a list of parameters and then as an expression, and in TypeScript `<` as type
//! arguments and then as a comparison. Nested, the first adds up and the second multiplies: `f<(a=f<(a=…`.

use crate::syntax::backends::is_word_byte;
use crate::syntax::literals::quoted_length;

/// Far more than real code has, even where the scan counts too many.
const MAX_LEVELS: usize = 20_000;

/// How often a byte may be read on average, and how many reads any text is allowed.
const READS_PER_BYTE: u64 = 48;
const FREE_READS: u64 = 8 << 20;

/// What is known of the bracket that the scan is in.
#[derive(Clone, Copy)]
struct Bracket {
    closer: u8,
    /// The level at which a statement starts, and how far a `,` takes it back.
    statement: usize,
    item: usize,
    /// How often its bytes may be read.
    reads: u64,
    /// How many `<` in it may still turn out to open type arguments.
    angles: u64,
    /// How many JSX elements in it are open.
    tags: usize,
}

/// A bound on the nesting, in which each token since the statement or list item began may be a level.
/// `None` if that, or the number of bytes read, is past its limit.
pub fn levels(text: &str, types: bool, jsx: bool) -> Option<usize> {
    let (bytes, comment_end) = (text.as_bytes(), memchr::memmem::Finder::new("*/"));
    let mut budget = FREE_READS + READS_PER_BYTE * bytes.len() as u64;
    let (mut here, mut outer) =
        (Bracket { closer: 0, statement: 0, item: 0, reads: 1, angles: 0, tags: 0 }, Vec::new());
    let (mut at, mut level, mut most, mut last) = (0, 0, 0, b';');
    while let Some(&byte) = bytes.get(at) {
        let (rest, next) = (&bytes[at + 1..], bytes.get(at + 1).copied().unwrap_or(0));
        let mut length = 1;
        match byte {
            b' ' | b'\n' | b'\t' => {
                at += 1 + rest.iter().take_while(|&&each| each == b' ').count();
                continue;
            }
            b'/' if next == b'/' || next == b'*' => {
                let end = if next == b'/' { memchr::memchr(b'\n', &rest[1..]) } else { comment_end.find(&rest[1..]) };
                length = end.map_or(2, |end| end + 3 + usize::from(next == b'*'));
                budget =
                    budget.checked_sub(if end.is_some() { length as u64 * here.reads } else { rest.len() as u64 })?;
                at += length;
                continue;
            }
            b'/' if b"(,=:[!&|?{;".contains(&last) && next != b'>' => length += quoted(rest, b'/', &mut budget)?,
            b'"' | b'\'' => length += quoted(rest, byte, &mut budget)?,
            b'`' => length += template(rest, &mut here, &mut outer, level),
            b'(' | b'[' | b'{' => {
                // Only a bracket that does not follow a callee can start an arrow function.
                let may_be_parameters = byte == b'(' && !is_word_byte(last) && !b")]".contains(&last);
                let reads = here.reads.saturating_mul(1 + here.angles).saturating_add(u64::from(may_be_parameters));
                let closer = if byte == b'(' { b')' } else { byte + 2 };
                let inner = Bracket { closer, statement: level + 1, item: level + 1, reads, angles: 0, tags: 0 };
                outer.push(std::mem::replace(&mut here, inner));
            }
            b'}' if here.closer == b'`' => {
                (level, here) = (here.statement, outer.pop()?);
                length += template(rest, &mut here, &mut outer, level);
            }
            _ if byte == here.closer && byte != 0 => (level, here) = (here.statement, outer.pop()?),
            b'<' | b'/' if jsx && matches!([byte, next], [b'<', b'/'] | [b'/', b'>']) && here.tags > 0 => {
                here.statement -= 1;
                here.tags -= 1;
            }
            b'<' => {
                here.angles += u64::from(types && next != b'=');
                let opens_tag = usize::from(jsx && (is_word_byte(next) || next == b'>'));
                (here.statement, here.tags) = (here.statement + opens_tag, here.tags + opens_tag);
                here.item = level + 1;
            }
            b'>' if last != b'=' => here.angles = here.angles.saturating_sub(1),
            b',' => level = here.item,
            b';' => (level, here.item, here.angles) = (here.statement, here.statement, 0),
            _ if is_word_byte(byte) => {
                length += rest.iter().take_while(|&&each| is_word_byte(each)).count();
                if &bytes[at..at + length] == b"else" {
                    here.statement += 1;
                } else if at > 1 && bytes[at - 1] == b'\n' && last == b'}' {
                    (level, here.item, here.angles) = (here.statement, here.statement, 0);
                }
            }
            _ => {}
        }
        level += 1;
        most = most.max(level);
        budget = budget
            .checked_sub(here.reads.saturating_mul(length as u64 + here.angles))
            .filter(|_| most <= MAX_LEVELS)?;
        (at, last) = (at + length, byte);
    }
    Some(most)
}

/// The length of the rest of a string or a regular expression; 0 if the line does not end it, as in JSX text.
fn quoted(rest: &[u8], quote: u8, budget: &mut u64) -> Option<usize> {
    quoted_length(rest, quote).map(Some).unwrap_or_else(|scanned| {
        *budget = budget.checked_sub(scanned as u64)?;
        Some(0)
    })
}

/// The length of a template's text, up to its end or into its next `${`, which is a bracket like any other.
fn template(rest: &[u8], here: &mut Bracket, outer: &mut Vec<Bracket>, level: usize) -> usize {
    let mut at = 0;
    while let Some(gap) = rest.get(at..).and_then(|rest| memchr::memchr3(b'`', b'$', b'\\', rest)) {
        let byte = rest[at + gap];
        at += gap + 1 + usize::from(byte == b'\\');
        if byte == b'`' {
            return at;
        } else if byte == b'$' && rest.get(at) == Some(&b'{') {
            let reads = here.reads.saturating_mul(1 + here.angles);
            let inner = Bracket { closer: b'`', statement: level + 1, item: level + 1, reads, angles: 0, tags: 0 };
            outer.push(std::mem::replace(here, inner));
            return at + 1;
        }
    }
    rest.len()
}
