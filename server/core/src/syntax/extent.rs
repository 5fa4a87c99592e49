//! Whether a symbol's span can be relied on. Near an error a parser guesses, so there the indentation must agree.

use std::ops::Range;

use super::parts::program_at;
use super::ranges::first_meeting;
use super::{Source, Symbol, SymbolKind};
use crate::text::{Lines, Text, indentation};
use crate::words::is_word;

/// Why it is not known where a symbol ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Unreliable {
    #[error("it runs into the markers of a merge conflict")]
    Conflict,
    #[error("it does not parse")]
    Error,
}

/// The reason, and the lines that the symbol may cover.
pub fn unreliable(source: &Source, symbol: &Symbol) -> Option<(Unreliable, Lines)> {
    let text = source.text();
    let span = text.lines_of(&symbol.span);
    let margin = text.margin_at(symbol.head.start).len();
    let reach = Lines { first: span.first, last: last_by_indentation(source, span, margin) };
    if crosses_conflict(text, symbol, span, reach) {
        return Some((Unreliable::Conflict, reach));
    }
    let is_block = !matches!(symbol.kind, SymbolKind::Module | SymbolKind::Heading)
        && text.as_str()[symbol.span.end..].starts_with('\n');
    let is_odd = reach.last > span.last || (!is_quoted(text, symbol) && swallows_another(source, symbol, span, margin));
    (is_block && is_odd && has_error(source, text.span(reach))).then_some((Unreliable::Error, reach))
}

fn has_error(source: &Source, range: Range<usize>) -> bool {
    match program_at(source, range.end - 1) {
        Some(part) => part.source.has_error_within(range.start.saturating_sub(part.start)..range.end - part.start),
        None => source.has_error_within(range),
    }
}

fn is_marker(line: &str) -> bool {
    line == "=======" || ["<<<<<<< ", "||||||| ", ">>>>>>> "].iter().any(|marker| line.starts_with(marker))
}

fn is_comment(code: &str) -> bool {
    ["//", "/*", "*", "#", "--", ";"].iter().any(|mark| code.starts_with(mark))
}

/// The last line that is laid out as part of it. Here a parser ends `f` at line 1, and the layout at line 3:
///
/// ```text
/// def f(a
/// ) -> int:
///     return a
/// ```
fn last_by_indentation(source: &Source, span: Lines, margin: usize) -> usize {
    let (text, mut last) = (source.text(), span.last);
    let is_in_comment = |number: usize| {
        source.language().is_some_and(|language| language.preprocessed) && source.is_in_prose(text.line_start(number))
    };
    for number in span.last + 1..=text.line_count() {
        let (line, code) = (text.line(number), text.line(number).trim());
        if code.is_empty() || is_marker(line) || is_comment(code) || is_in_comment(number) {
            continue;
        }
        let depth = indentation(line).len();
        let follows_deeper = last > span.last || indentation(text.line(last)).len() > margin;
        let goes_on =
            code.starts_with([')', '{']) || (follows_deeper && (code.starts_with(['}', ']']) || code == "end"));
        if depth < margin || (depth == margin && !goes_on) {
            break;
        }
        last = number;
    }
    last
}

/// Whether its body is all that is between two of SQL's `$$` or `$name$`, which no error inside can move.
fn is_quoted(text: &Text, symbol: &Symbol) -> bool {
    let head = &text[symbol.head.clone()];
    let quote = head.strip_suffix('$').and_then(|rest| rest.rfind('$')).map(|start| &head[start..]);
    quote.zip(symbol.body.clone()).is_some_and(|(quote, body)| {
        text.as_str()[body.end..].trim_start().starts_with(quote) && !text[body].contains(quote)
    })
}

/// Whether, after its body has begun, something new starts as far left as it does:
///
/// ```text
/// fn f() {
///     a();
///
/// fn g() {}
/// ```
fn swallows_another(source: &Source, symbol: &Symbol, span: Lines, margin: usize) -> bool {
    let text = source.text();
    let depth = |number: usize| indentation(text.line(number)).len();
    let lines = (text.line_of(symbol.head.start) + 1..=span.last).filter(|&number| !text.is_blank(number));
    lines.skip_while(|&number| depth(number) <= margin).any(|number| {
        let (code, start) = (text.line(number).trim(), text.line_start(number));
        let is_label = code.trim_end_matches(':').chars().all(is_word);
        let starts_anew = code.starts_with(|first: char| first.is_alphabetic() || first == '.') && !is_label;
        depth(number) <= margin && starts_anew && first_meeting(source.verbatim(), &(start..start + 1)).is_none()
    })
}

/// Whether it has some of a conflict's markers and not all, or stops at a marker and goes on after it.
fn crosses_conflict(text: &Text, symbol: &Symbol, span: Lines, reach: Lines) -> bool {
    let mut starts =
        memchr::memmem::find_iter(text.as_str().as_bytes(), "<<<<<<< ").filter(|&at| text.is_line_start(at));
    let mut done = 0;
    starts.any(|start| {
        let first = text.line_of(start);
        let Some(last) = (first > done)
            .then(|| (first..=text.line_count()).find(|&number| text.line(number).starts_with(">>>>>>> ")))
        else {
            return false;
        };
        done = last.unwrap_or(usize::MAX);
        let Some(last) = last else { return false };
        let has_marker =
            |lines: Lines| (first.max(lines.first)..=last.min(lines.last)).any(|number| is_marker(text.line(number)));
        // `=======` makes a heading of the lines above it, which ends the section before them.
        let is_prose = |number: usize| !text.is_blank(number) && !text.line(number).starts_with('#');
        let is_cut = symbol.kind == SymbolKind::Heading
            && span.last < first
            && (span.last + 1..first).skip_while(|&number| text.is_blank(number)).all(is_prose);
        let holds_all = span.first < first && last <= span.last;
        is_cut || if holds_all { reach != span } else { has_marker(reach) }
    })
}
