//! A paragraph added at the start or the end of a text, in such a way that cutting it gives the text back.

use std::ops::Range;

pub fn ending(text: &str) -> &'static str {
    if text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) { "\r\n" } else { "\n" }
}

/// `paragraph` has no final newline: it gets one if the text has one.
pub fn append(text: &str, paragraph: &str) -> String {
    let newline = ending(text);
    let paragraph = paragraph.replace('\n', newline);
    match text {
        "" => paragraph + newline,
        _ if text.ends_with('\n') => [text, newline, &paragraph, newline].concat(),
        _ => [text, newline, newline, &paragraph].concat(),
    }
}

pub fn prepend(text: &str, paragraph: &str) -> String {
    format!("{paragraph}\n\n").replace('\n', ending(text)) + text
}

pub fn replace(text: &str, range: Range<usize>, paragraph: &str) -> String {
    splice(text, range, &paragraph.replace('\n', ending(text)))
}

pub fn splice(text: &str, range: Range<usize>, new: &str) -> String {
    [&text[..range.start], new, &text[range.end..]].concat()
}

/// Takes out a paragraph, its line ending, and the blank line before it, or after it at the start of the text.
pub fn cut(text: &str, range: Range<usize>) -> String {
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let before = Some(without_ending(before)).filter(|rest| rest.ends_with('\n')).unwrap_or(before);
    match after_ending(after) {
        Some(after) if range.start == 0 => after_ending(after).unwrap_or(after).to_owned(),
        Some(after) => [before, after].concat(),
        None if after.is_empty() => without_ending(before).to_owned(),
        None => [before, after].concat(),
    }
}

fn after_ending(text: &str) -> Option<&str> {
    text.strip_prefix("\r\n").or_else(|| text.strip_prefix('\n'))
}

fn without_ending(text: &str) -> &str {
    text.strip_suffix("\r\n").or_else(|| text.strip_suffix('\n')).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str, expected: &str) {
        let added = append(text, "<\n>");
        assert_eq!(added, expected);
        assert_eq!(cut(&added, added.find('<').unwrap()..added.find('>').unwrap() + 1), text);
    }

    #[test]
    fn cutting_undoes_appending() {
        check("", "<\n>\n");
        check("\n", "\n\n<\n>\n");
        check("a", "a\n\n<\n>");
        check("a\n", "a\n\n<\n>\n");
        check("a\n\n", "a\n\n\n<\n>\n");
        check("a\r\nb", "a\r\nb\r\n\r\n<\r\n>");
        check("a\r\nb\n", "a\r\nb\n\r\n<\r\n>\r\n");
    }
}
