//! The text of a notebook: a marker line for each cell, and then its source.

use std::ops::Range;

use crate::words;

const MARKER: &str = "# %%";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Code,
    Markdown,
    Raw,
}

/// One cell in the text.
#[derive(Debug, Clone)]
pub struct Block<'a> {
    pub kind: Kind,
    /// Its marker line; empty for lines above the first marker, which are a code cell.
    pub marker: Range<usize>,
    /// The lines after the marker.
    pub body: &'a str,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{0}` is no cell marker: write `# %%`, `# %% [markdown]` or `# %% [raw]` alone on its line, \
     or put `\\` first for a line of source"
)]
pub struct BadMarker(String);

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Code => "code",
            Self::Markdown => "markdown",
            Self::Raw => "raw",
        }
    }

    fn of_marker(line: &str) -> Option<Self> {
        match line.strip_prefix(MARKER)?.trim() {
            "" | "[code]" => Some(Self::Code),
            "[markdown]" | "[md]" => Some(Self::Markdown),
            "[raw]" => Some(Self::Raw),
            _ => None,
        }
    }
}

impl Block<'_> {
    pub fn end(&self) -> usize {
        self.marker.end + self.body.len()
    }

    pub fn source(&self) -> String {
        let lines = self.body.strip_suffix('\n').unwrap_or(self.body).split_inclusive('\n');
        lines.map(|line| &line[usize::from(escapes(line) > 0)..]).collect()
    }
}

/// `# %%time`, a magic that is commented out, is not one.
pub fn is_marker(line: &str) -> bool {
    line.strip_prefix(MARKER).is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace))
}

/// How many backslashes keep a line from being a marker.
pub fn escapes(line: &str) -> usize {
    let rest = line.trim_start_matches('\\');
    if is_marker(rest) { line.len() - rest.len() } else { 0 }
}

/// Adds a cell to `text`. A line of source that would read as a marker gets one more backslash.
pub fn push(text: &mut String, kind: Kind, source: &str) {
    text.push_str(MARKER);
    if kind != Kind::Code {
        text.extend([" [", kind.name(), "]"]);
    }
    text.push('\n');
    for line in source.split('\n').filter(|_| !source.is_empty()) {
        text.extend([if is_marker(line.trim_start_matches('\\')) { "\\" } else { "" }, line, "\n"]);
    }
}

pub fn blocks(text: &str) -> Vec<Block<'_>> {
    let mut blocks = vec![Block { kind: Kind::Code, marker: 0..0, body: "" }];
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        end += line.len();
        if is_marker(line) {
            let kind = Kind::of_marker(line).unwrap_or(Kind::Code);
            blocks.push(Block { kind, marker: end - line.len()..end, body: "" });
        } else if let Some(last) = blocks.last_mut() {
            last.body = &text[last.marker.end..end];
        }
    }
    if blocks[0].body.trim().is_empty() {
        blocks.remove(0);
    }
    blocks
}

/// A marker with more on its line is neither dropped nor taken for source: either would be a guess.
pub fn check(text: &str) -> Result<(), BadMarker> {
    let bad = text.lines().find(|line| is_marker(line) && Kind::of_marker(line).is_none());
    bad.map_or(Ok(()), |line| Err(BadMarker(words::glimpse(line, 40).into_owned())))
}
