//! What a place is in a text.

use std::ops::Range;

use crate::lookup;
use crate::place::{Line, Part, Place, Problem};
use crate::syntax::{Source, Symbol};
use crate::text::{Lines, Text};

/// A place found in a text.
#[derive(Debug, Clone)]
pub struct Target<'a> {
    /// Whole lines, except where a symbol shares its first or last line with other code.
    pub range: Range<usize>,
    pub symbol: Option<(&'a Symbol, Part)>,
}

impl Place {
    pub fn resolve<'a>(&self, source: &'a Source) -> Result<Target<'a>, Problem> {
        let text = source.text();
        match self {
            Self::Lines { first, last } => {
                Ok(Target { range: text.span(resolve_lines(text, *first, *last)?), symbol: None })
            }
            Self::Symbol { name, nth, part } => {
                let symbol = lookup::find(source, name, *nth)?;
                if let Some((why, lines)) = source.unreliable(symbol) {
                    return Err(Problem::showing(
                        format!("it is not clear where `{name}` ends, since {why}; use line numbers"),
                        [lines],
                    ));
                }
                let no_body = || Problem::showing(format!("`{name}` has no body"), [text.lines_of(&symbol.head)]);
                let exact = match part {
                    Part::Whole => symbol.span.clone(),
                    Part::Head => symbol.head.clone(),
                    Part::Body => symbol.body.clone().ok_or_else(no_body)?,
                };
                let range = if exact.is_empty() { exact } else { widened(text, exact) };
                Ok(Target { range, symbol: Some((symbol, *part)) })
            }
        }
    }
}

fn resolve_lines(text: &Text, first: Line, last: Line) -> Result<Lines, Problem> {
    let count = text.line_count();
    let number = |line| if let Line::Number(number) = line { number } else { count };
    let lines = Lines { first: number(first), last: number(last) };
    let furthest = lines.first.max(lines.last);
    if count == 0 {
        Err("the file is empty; add lines with `@@ after 0`".into())
    } else if lines.first == 0 {
        Err("lines are numbered from 1; only `after 0` means the top".into())
    } else if furthest > count {
        let message = format!("line {furthest} is past the end: the last line is {count}");
        Err(Problem::showing(message, text.around(Lines::one(count), 2)))
    } else if lines.first > lines.last {
        Err(format!("the range {}-{} runs backwards", lines.first, lines.last).into())
    } else {
        Ok(lines)
    }
}

/// Grows `range` to each end of its lines that only white space keeps it from.
fn widened(text: &Text, range: Range<usize>) -> Range<usize> {
    let lines = text.span(text.lines_of(&range));
    let is_space = |between: Range<usize>| text[between].trim_ascii().is_empty();
    let start = if is_space(lines.start..range.start) { lines.start } else { range.start };
    start..if is_space(range.end..lines.end) { lines.end } else { range.end }
}

impl Target<'_> {
    pub fn lines(&self, text: &Text) -> Lines {
        text.lines_of(&self.range)
    }

    pub fn is_whole_lines(&self, text: &Text) -> bool {
        text.is_line_start(self.range.start) && text.is_line_start(self.range.end)
    }

    /// The symbol, if the place is all of one.
    pub fn whole_symbol(&self) -> Option<&Symbol> {
        self.symbol.filter(|(_, part)| *part == Part::Whole).map(|(symbol, _)| symbol)
    }
}
