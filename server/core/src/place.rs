//! Places: how a read or a directive says where.

use std::str::FromStr;

use crate::text::Lines;
use crate::words;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    Lines { first: Line, last: Line },
    Symbol { name: String, nth: Option<usize>, part: Part },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Line {
    Number(usize),
    Last,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Whole,
    Head,
    Body,
}

/// Why something cannot be done, and the lines that would help to mend it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    pub message: String,
    pub show: Vec<Lines>,
}

impl Problem {
    pub fn showing(message: impl Into<String>, show: impl IntoIterator<Item = Lines>) -> Self {
        Self { message: message.into(), show: show.into_iter().collect() }
    }
}

impl From<String> for Problem {
    fn from(message: String) -> Self {
        Self::showing(message, None)
    }
}

impl From<&str> for Problem {
    fn from(message: &str) -> Self {
        Self::showing(message, None)
    }
}

impl FromStr for Place {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some(lines) = parse_lines(text) {
            return Ok(lines);
        }
        let (rest, part) = match text.rsplit_once(':') {
            Some((rest, "head")) if !rest.ends_with(':') => (rest, Part::Head),
            Some((rest, "body")) if !rest.ends_with(':') => (rest, Part::Body),
            _ => (text, Part::Whole),
        };
        let numbered = rest.rsplit_once('#').and_then(|(name, nth)| Some((name, nth.parse().ok()?)));
        let (name, nth) = numbered.map_or((rest, None), |(name, nth)| (name, Some(nth)));
        if name.is_empty() || name.chars().all(|each| each.is_ascii_digit() || "-+:.$".contains(each)) {
            return Err(format!("`{text}` is not a place; write 12, 12-14, 12-, $ or a symbol"));
        }
        Ok(Self::Symbol { name: words::unquote(name)?, nth, part })
    }
}

fn parse_lines(text: &str) -> Option<Place> {
    let line = |text: &str| match text {
        "$" => Some(Line::Last),
        _ if text.bytes().all(|byte| byte.is_ascii_digit()) => text.parse().ok().map(Line::Number),
        _ => None,
    };
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(Place::Lines { first: line(first)?, last: if last.is_empty() { Line::Last } else { line(last)? } })
}

impl Place {
    pub fn line(number: usize) -> Self {
        Self::Lines { first: Line::Number(number), last: Line::Number(number) }
    }

    /// Parses places with commas between them.
    pub fn list(text: &str) -> Result<Vec<Self>, String> {
        let places: Vec<Self> =
            words::split(text, |each| each == ',').into_iter().map(str::parse).collect::<Result<_, _>>()?;
        if places.is_empty() { Err("a place is missing".to_owned()) } else { Ok(places) }
    }

    /// The line numbers that it spells out.
    pub fn numbers(&self) -> Vec<usize> {
        let Self::Lines { first, last } = self else { return Vec::new() };
        let number = |line: &Line| if let Line::Number(number @ 1..) = line { Some(*number) } else { None };
        let mut numbers: Vec<usize> = [first, last].into_iter().filter_map(number).collect();
        numbers.dedup();
        numbers
    }

    pub fn is_line(&self, line: Line) -> bool {
        *self == Self::Lines { first: line, last: line }
    }
}
