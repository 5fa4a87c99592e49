//! Characters within one line. A character is a grapheme cluster, so an accent stays with its letter.

use std::ops::Range;

use stet_core::text::indentation;
use unicode_segmentation::{GraphemeCursor, UnicodeSegmentation};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub const TAB_STOP: usize = 8;
pub const BLANKS: [char; 2] = [' ', '\t'];

pub fn at(line: &str, col: usize) -> Option<char> {
    line.get(col..)?.chars().next()
}

/// The start of the next character, or the line's end.
pub fn next(line: &str, col: usize) -> usize {
    match line.as_bytes().get(col..).unwrap_or_default() {
        [] => line.len(),
        [0..0x80] | [0..0x80, 0..0x80, ..] => col + 1,
        _ => col + line[col..].graphemes(true).next().map_or(0, str::len),
    }
}

pub fn previous(line: &str, col: usize) -> usize {
    snap(line, col.min(line.len()).saturating_sub(1))
}

pub fn last(line: &str) -> usize {
    previous(line, line.len())
}

/// The start of the character that holds the byte `col`, or the line's end.
pub fn snap(line: &str, col: usize) -> usize {
    let col = line.floor_char_boundary(col);
    if col == 0 || col == line.len() || line.as_bytes()[col - 1..=col].is_ascii() {
        return col;
    }
    let mut cursor = GraphemeCursor::new(col, line.len(), true);
    if cursor.is_boundary(line, 0) == Ok(true) {
        col
    } else {
        cursor.prev_boundary(line, 0).ok().flatten().unwrap_or(0)
    }
}

/// Where the indentation ends, which on a blank line is the line's end.
pub fn indent_end(line: &str) -> usize {
    indentation(line).len()
}

pub fn is_blank(line: &str) -> bool {
    indent_end(line) == line.len()
}

/// One character's bytes and screen columns.
#[derive(Debug, Clone)]
pub struct Cell {
    pub bytes: Range<usize>,
    pub columns: Range<usize>,
}

pub fn cells(line: &str) -> impl Iterator<Item = Cell> {
    let (mut col, mut column) = (0, 0);
    std::iter::from_fn(move || {
        let end = next(line, col);
        let width = match line.as_bytes()[col..end] {
            [] => return None,
            [b'\t'] => TAB_STOP - column % TAB_STOP,
            [byte] => 1 + usize::from(byte.is_ascii_control()),
            _ => line[col..end].width().clamp(1, 2),
        };
        let cell = Cell { bytes: col..end, columns: column..column + width };
        (col, column) = (end, column + width);
        Some(cell)
    })
}

pub fn width(line: &str) -> usize {
    cells(line).last().map_or(0, |cell| cell.columns.end)
}

/// The screen columns of the character at `col`. The line's end takes one.
pub fn columns(line: &str, col: usize) -> Range<usize> {
    let past_the_end = || width(line)..width(line) + 1;
    cells(line).find(|cell| cell.bytes.end > col).map_or_else(past_the_end, |cell| cell.columns)
}

pub fn cell_at_column(line: &str, column: usize) -> Option<Cell> {
    cells(line).find(|cell| cell.columns.end > column)
}

/// The character that covers a screen column, or the line's end.
pub fn at_column(line: &str, column: usize) -> usize {
    cell_at_column(line, column).map_or(line.len(), |cell| cell.bytes.start)
}

/// A word is a run of one class.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Blank,
    Punctuation,
    Word,
    Emoji,
    Hiragana,
    Katakana,
    Han,
    Hangul,
}

impl Class {
    pub fn of(character: char) -> Self {
        match character {
            ' ' | '\t' | '\u{a0}' | '\u{2000}'..='\u{200b}' => Self::Blank,
            '0'..='9' | 'a'..='z' | 'A'..='Z' | '_' | 'µ' | 'À'..='ÿ' => Self::Word,
            '\0'..='¿' => Self::Punctuation,
            _ if character.is_whitespace() => Self::Blank,
            '\u{1f000}'..='\u{1faff}' | '\u{2600}'..='\u{2604}' | '⚠' | '✔' | '✖' | '❤' | '™' => Self::Emoji,
            '\u{2300}'..='\u{2bff}' if character.width() == Some(2) => Self::Emoji,
            '\u{200c}'..='\u{27ff}' => Self::Punctuation,
            '\u{3040}'..='\u{309f}' => Self::Hiragana,
            '\u{30a0}'..='\u{30ff}' => Self::Katakana,
            '\u{3300}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{2fa1f}' => Self::Han,
            '\u{ac00}'..='\u{d7a3}' => Self::Hangul,
            _ if character.is_alphanumeric() || character.width() == Some(0) => Self::Word,
            _ => Self::Punctuation,
        }
    }

    pub fn at(line: &str, col: usize) -> Self {
        at(line, col).map_or(Self::Blank, Self::of)
    }

    pub fn before(line: &str, col: usize) -> Self {
        if col == 0 { Self::Blank } else { Self::at(line, previous(line, col)) }
    }

    pub fn is_word(self) -> bool {
        self >= Self::Word
    }
}

/// Keeps a letter whose capital is several letters.
pub fn upper(character: char) -> char {
    if character == 'ß' {
        return 'ẞ';
    }
    let mut capital = character.to_uppercase();
    if capital.len() == 1 { capital.next().unwrap_or(character) } else { character }
}

pub fn lower(character: char) -> char {
    character.to_lowercase().next().unwrap_or(character)
}

/// Whether an odd number of backslashes comes before `col`.
pub fn is_escaped(line: &str, col: usize) -> bool {
    line.as_bytes()[..col].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}
