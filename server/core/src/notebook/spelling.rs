//! A cell's source as the JSON spells it: one string or a list of them, with whatever escapes its writer chose.

use std::ops::Range;

use super::json::{self, Layout};
use crate::edit::Edit;

/// How deep the lines of a source are in a notebook's brackets.
const DEPTH: usize = 4;

#[derive(Debug)]
pub struct Spelled {
    pub value: Range<usize>,
    /// What is between the quotes of each string.
    strings: Vec<Range<usize>>,
}

/// How new source is spelled.
#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub layout: &'a Layout,
    pub is_list: bool,
    pub is_crlf: bool,
}

impl Spelled {
    pub fn at(json: &str, value: Range<usize>) -> Option<Self> {
        let strings = json::elements(json, &value).unwrap_or_else(|| vec![value.clone()]).into_iter();
        let inside =
            |string: Range<usize>| json[string.start..].starts_with('"').then(|| string.start + 1..string.end - 1);
        Some(Self { strings: strings.map(inside).collect::<Option<_>>()?, value })
    }

    pub fn is_list(&self, json: &str) -> bool {
        json[self.value.start..].starts_with('[')
    }

    /// Whether its first line ends in CRLF, if it ends at all.
    pub fn is_crlf(&self, json: &str) -> Option<bool> {
        let (_, ending) = self.characters(json).find(|(character, _)| *character == '\n')?;
        Some(first_character(&json[ending]).is_some_and(|(first, _)| first == '\r'))
    }

    pub fn text(&self, json: &str) -> String {
        self.characters(json).map(|(character, _)| character).collect()
    }

    /// Each character, and where it is spelled. CRLF is one `\n`.
    fn characters(&self, json: &str) -> impl Iterator<Item = (char, Range<usize>)> {
        let of_string = move |string: &Range<usize>| {
            let (mut at, end) = (string.start, string.end);
            std::iter::from_fn(move || {
                let (character, length) = first_character(&json[at..end])?;
                at += length;
                Some((character, at - length..at))
            })
        };
        let mut all = self.strings.iter().flat_map(of_string).peekable();
        std::iter::from_fn(move || {
            let (character, range) = all.next()?;
            let ending = all.next_if(|(next, _)| character == '\r' && *next == '\n');
            Some(ending.map_or((character, range.clone()), |(_, last)| ('\n', range.start..last.end)))
        })
    }

    /// The value for `source`, in which each character that stays keeps its spelling, and the break after it.
    pub fn rewritten(&self, json: &str, source: &str, usual: Style) -> String {
        let old = self.text(json);
        let style =
            Style { is_list: self.is_list(json), is_crlf: self.is_crlf(json).unwrap_or(usual.is_crlf), ..usual };
        if old == source {
            return json[self.value.clone()].to_owned();
        }
        let mut kept = self.characters(json).peekable();
        let (Some((_, first)), false) = (kept.peek(), source.is_empty()) else { return style.spell(source) };
        let line_break = match &self.strings[..] {
            [first, second, ..] => json[first.end..second.start].to_owned(),
            _ => style.line_break(),
        };
        let mut writer =
            Writer { style, line_break: &line_break, out: json[self.value.start..first.start].to_owned(), gap: "" };
        let mut end = first.end;
        let edit = Edit::between(&old, source).minimal(&old);
        let (mut changes, mut offset, mut removed_to) = (edit.replacements().iter().peekable(), 0, 0);
        while let Some((character, range)) = kept.next() {
            while let Some(change) = changes.next_if(|change| change.range.start <= offset) {
                writer.new_text(&change.text);
                removed_to = change.range.end;
            }
            end = range.end;
            if offset >= removed_to {
                let last_gap = if character == '\n' { &line_break } else { "" };
                let gap = kept.peek().map_or(last_gap, |(_, next)| &json[end..next.start]);
                writer.push(&json[range], gap);
            }
            offset += character.len_utf8();
        }
        changes.for_each(|change| writer.new_text(&change.text));
        writer.out + &json[end..self.value.end]
    }
}

impl Style<'_> {
    pub fn spell(self, source: &str) -> String {
        if self.is_list && source.is_empty() {
            return "[]".to_owned();
        }
        let line_break = self.line_break();
        let mut writer = Writer { style: self, line_break: &line_break, out: String::new(), gap: "" };
        writer.new_text(source);
        let Self { layout, is_list, .. } = self;
        let string = format!("\"{}\"", writer.out);
        if is_list { format!("[{}{string}{}]", layout.margin(DEPTH), layout.margin(DEPTH - 1)) } else { string }
    }

    /// What ends the string of one line and starts that of the next.
    fn line_break(self) -> String {
        if self.is_list { format!("\"{}\"", self.layout.separator(DEPTH)) } else { String::new() }
    }
}

struct Writer<'a> {
    style: Style<'a>,
    line_break: &'a str,
    out: String,
    /// Written only if more follows, so that no list ends in an empty string.
    gap: &'a str,
}

impl<'a> Writer<'a> {
    fn push(&mut self, spelling: &str, gap: &'a str) {
        self.out.extend([std::mem::replace(&mut self.gap, gap), spelling]);
    }

    fn new_text(&mut self, text: &str) {
        for line in text.split_inclusive('\n') {
            let ending = if self.style.is_crlf { "\r\n" } else { "\n" };
            let quoted = serde_json::Value::from(line.replace('\n', ending)).to_string();
            let mut spelling = quoted[1..quoted.len() - 1].to_owned();
            if self.style.layout.escapes_unicode {
                let escaped = |unit: u16| match u8::try_from(unit) {
                    Ok(ascii @ ..0x80) => char::from(ascii).to_string(),
                    _ => format!("\\u{unit:04x}"),
                };
                spelling = spelling.encode_utf16().map(escaped).collect();
            }
            self.push(&spelling, if line.ends_with('\n') { self.line_break } else { "" });
        }
    }
}

/// The first character inside a valid JSON string, and the length of its spelling. Half a surrogate pair is U+FFFD.
fn first_character(inside: &str) -> Option<(char, usize)> {
    let Some(escape) = inside.strip_prefix('\\') else {
        return inside.chars().next().map(|character| (character, character.len_utf8()));
    };
    let character = match escape.chars().next()? {
        'u' => {
            let unit = |at: usize| u16::from_str_radix(inside.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
            let character = char::decode_utf16([0, 6].into_iter().map_while(unit)).next()?;
            let character = character.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((character, 6 * character.len_utf16()));
        }
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'b' => '\x08',
        'f' => '\x0C',
        itself => itself,
    };
    Some((character, 2))
}
