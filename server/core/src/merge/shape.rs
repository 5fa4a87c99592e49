//! What can be told of lines without a grammar: what part they play in a block, and how alike they are.

use std::collections::HashMap;

pub use crate::indent::columns as depth;
pub use crate::words::is_word;

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c| !is_word(c)).filter(|word| !word.is_empty())
}

pub fn has_word(text: &str) -> bool {
    text.contains(is_word)
}

pub fn is_blank(text: &str) -> bool {
    text.trim_ascii_start().is_empty()
}

/// The lines of `text` that are not blank.
pub fn filled(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split_terminator('\n').filter(|line| !is_blank(line))
}

/// The lines of `text` that have a word, trimmed. Only those tell one place from another.
pub fn telling(text: &str) -> impl Iterator<Item = &str> {
    filled(text).filter(|line| has_word(line)).map(str::trim_ascii)
}

/// The least depth of the lines of `text`; the greatest there is, if all are blank.
pub fn outermost(text: &str) -> usize {
    filled(text).map(depth).min().unwrap_or(usize::MAX)
}

/// Whether a line goes on with a block that another opened, as `}` and `else` do.
pub fn goes_on(line: &str) -> bool {
    let rest = line.trim_ascii();
    let first_word = rest.split(|c| !is_word(c)).next().unwrap_or_default();
    closes(rest)
        || matches!(rest, "{" | ">" | "> {" | "end" | "fi" | "done" | "esac")
        || rest.starts_with(">(")
        || matches!(
            first_word,
            "else" | "elif" | "elsif" | "elseif" | "except" | "finally" | "catch" | "rescue" | "where"
        )
}

/// Orders lines by nesting: twice the depth, and one more for a line that goes on with a block, which is inside it.
pub fn level(line: &str) -> usize {
    2 * depth(line) + usize::from(goes_on(line))
}

/// The level of the first line that is not blank.
pub fn first_level(text: &str) -> Option<usize> {
    filled(text).next().map(level)
}

/// Whether a line is about the line below it, as comments, attributes and decorators are.
pub fn leads(line: &str) -> bool {
    let rest = line.trim_ascii();
    let is_directive =
        ["#include", "#define", "#import", "#endif", "#![", "//!"].iter().any(|start| rest.starts_with(start));
    !is_directive
        && (rest.ends_with("*/") && rest.starts_with('*')
            || ["#", "//", "/*", "@", "-- "].iter().any(|start| rest.starts_with(start)))
}

/// Whether `text` ends with a line that is about the line below it.
pub fn ends_leading(text: &str) -> bool {
    text.split_terminator('\n').next_back().is_some_and(leads)
}

pub fn closes(text: &str) -> bool {
    text.trim_ascii_start().starts_with([')', ']', '}'])
}

pub fn opens(line: &str) -> bool {
    !leads(line) && line.trim_ascii_end().ends_with(['(', '[', '{', ':'])
}

/// Whether lines stand by themselves, neither closing a block above them nor opening one round the `next` line.
pub fn is_whole(text: &str, next: Option<&str>) -> bool {
    let Some(first) = filled(text).next() else { return true };
    let last = filled(text).next_back().unwrap_or(first);
    (!goes_on(first) || first.trim_ascii() == "{")
        && !opens(last)
        && filled(text).all(|line| depth(line) >= depth(first))
        && next.is_none_or(|next| depth(next) <= depth(first))
}

/// `text` without what formatters add and take away.
pub fn squeezed(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(|byte| !byte.is_ascii_whitespace() && !b",(){};'\"\\".contains(byte))
}

/// Whether two texts differ in nothing but what formatters add and take away.
pub fn reads_alike(a: &str, b: &str) -> bool {
    squeezed(a).eq(squeezed(b))
}

/// How many items the two have in common, and how many each has.
pub fn shared<'a>(a: impl Iterator<Item = &'a str>, b: impl Iterator<Item = &'a str>) -> (usize, [usize; 2]) {
    let mut counts: HashMap<&str, [usize; 2]> = HashMap::new();
    a.for_each(|item| counts.entry(item).or_default()[0] += 1);
    b.for_each(|item| counts.entry(item).or_default()[1] += 1);
    counts
        .values()
        .fold((0, [0, 0]), |(both, [a, b]), count| (both + count[0].min(count[1]), [a + count[0], b + count[1]]))
}

/// Whether half of the words of the shorter text are in the other.
pub fn resembles(a: &str, b: &str) -> bool {
    let (both, [in_a, in_b]) = shared(words(a), words(b));
    2 * both >= in_a.min(in_b) && (both > 0 || in_a == in_b)
}
