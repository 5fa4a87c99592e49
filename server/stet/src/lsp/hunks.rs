//! Hunks laid out for a person: lines round them, and the words that changed. Every client shows these.

use std::ops::Range;

use serde::Serialize;
use stet_core::words::is_word;
use stet_core::{Hunk, Text, diff};

const CONTEXT: usize = 2;
/// Past this, marking words would help nobody.
const MOST_BYTES_BY_WORD: usize = 20_000;

#[derive(Serialize)]
pub struct Layout {
    title: String,
    path: String,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    sign: char,
    text: String,
    /// In UTF-16 units.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    words: Vec<[usize; 2]>,
}

impl Layout {
    /// Something that happens to a whole file.
    pub fn of_file(path: &str, what: &str, old: &str, new: &str) -> Self {
        Self { title: format!("{path}: {what}"), path: path.to_owned(), rows: changed_rows(old, new) }
    }

    /// `old` becoming `new` at `lines` of `text`. The lines round them come from within `free`.
    pub fn of_lines(path: &str, text: &Text, lines: &Range<usize>, free: Range<usize>, old: &str, new: &str) -> Self {
        let context = |lines: Range<usize>| {
            lines.map(|number| Row { sign: ' ', text: text.line(number).to_owned(), words: Vec::new() })
        };
        let above = context(lines.start.saturating_sub(CONTEXT).max(free.start)..lines.start);
        let below = context(lines.end..(lines.end + CONTEXT).min(free.end));
        let rows = above.chain(changed_rows(old, new)).chain(below).collect();
        Self { title: format!("{path}:{}", lines.start), path: path.to_owned(), rows }
    }

    pub fn noting(self, note: &str) -> Self {
        Self { title: format!("{}  {note}", self.title), ..self }
    }
}

/// For each of these runs of `text`, the lines from the one before it to the one after it.
pub fn free_lines<'a>(text: &Text, runs: &'a [Range<usize>]) -> impl Iterator<Item = Range<usize>> + use<'a> {
    let starts = std::iter::once(1).chain(runs.iter().map(|run| run.end));
    let ends = runs.iter().skip(1).map(|run| run.start).chain([text.line_count() + 1]);
    starts.zip(ends).map(|(start, end)| start..end)
}

pub fn lines<'a>(text: &'a Text, lines: &Range<usize>) -> &'a str {
    &text[text.bytes_of(lines)]
}

pub fn between(path: &str, before: &Text, after: &Text) -> Vec<Layout> {
    let hunks = diff::line_hunks(before.as_str(), after.as_str());
    let runs: Vec<_> = hunks.iter().map(|hunk| hunk.after.clone()).collect();
    let layout = |(hunk, free): (&Hunk, _)| {
        Layout::of_lines(path, after, &hunk.after, free, lines(before, &hunk.before), lines(after, &hunk.after))
    };
    hunks.iter().zip(free_lines(after, &runs)).map(layout).collect()
}

fn changed_rows(old: &str, new: &str) -> Vec<Row> {
    let (old_words, new_words) = (words(old), words(new));
    let is_worth_it = !old.is_empty() && !new.is_empty() && old.len() + new.len() <= MOST_BYTES_BY_WORD;
    let one_a_line =
        |words: &[&str]| words.iter().flat_map(|word| [word.trim_end_matches('\n'), "\n"]).collect::<String>();
    let hunks =
        if is_worth_it { diff::line_hunks(&one_a_line(&old_words), &one_a_line(&new_words)) } else { Vec::new() };
    let mut all = rows('-', &old_words, hunks.iter().map(|hunk| &hunk.before));
    all.extend(rows('+', &new_words, hunks.iter().map(|hunk| &hunk.after)));
    all
}

/// Runs of letters and digits, and each other character alone.
fn words(text: &str) -> Vec<&str> {
    let mut rest = text;
    let next = || {
        let first = rest.chars().next()?;
        let end =
            if is_word(first) { rest.find(|each| !is_word(each)).unwrap_or(rest.len()) } else { first.len_utf8() };
        let word;
        (word, rest) = rest.split_at(end);
        Some(word)
    };
    std::iter::from_fn(next).collect()
}

/// `changed` counts words from 1.
fn rows<'a>(sign: char, words: &[&str], changed: impl Iterator<Item = &'a Range<usize>>) -> Vec<Row> {
    let (mut changed, mut number) = (changed.flat_map(Range::clone).peekable(), 0);
    let row = |line: &[&str]| {
        let (mut row, mut column) = (Row { sign, text: String::new(), words: Vec::new() }, 0);
        for word in line.iter().map(|word| word.trim_end_matches('\n')) {
            number += 1;
            let end = column + word.encode_utf16().count();
            match (changed.next_if_eq(&number), row.words.last_mut()) {
                (Some(_), Some(last)) if last[1] == column => last[1] = end,
                (Some(_), _) if end > column => row.words.push([column, end]),
                _ => {}
            }
            row.text.push_str(word);
            column = end;
        }
        // A line that is all new or all gone is marked as a line already.
        row.words.retain(|&[start, end]| row.text.trim_start().encode_utf16().count() > end - start);
        row
    };
    words.split_inclusive(|word| *word == "\n").map(row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changed_words_are_marked_in_utf16_units() {
        let rows = changed_rows("😀 = tax(1)\n", "😀 = vat(1, 2)\n    added\n");
        let shown: Vec<_> = rows.iter().map(|row| (row.sign, row.text.as_str(), row.words.as_slice())).collect();
        let expected: [(_, _, &[_]); 3] =
            [('-', "😀 = tax(1)", &[[5, 8]]), ('+', "😀 = vat(1, 2)", &[[5, 8], [10, 13]]), ('+', "    added", &[])];
        assert_eq!(shown, expected);
    }
}
