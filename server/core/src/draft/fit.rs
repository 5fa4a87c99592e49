//! Fitting new text to a symbol: its indentation, and the parts of the old one that stay.

use std::ops::Range;

use super::preamble::{opening_tag, retypes_attributes, with_old_preamble};
use crate::edit::{Edit, Replacement};
use crate::indent;
use crate::place::Part;
use crate::resolve::Target;
use crate::script::Side;
use crate::syntax::{Source, Symbol, SymbolKind, Token, TokenKind};
use crate::text::{Text, indentation};

const LINE_COMMENTS: [&str; 3] = ["//", "#", "--"];

/// The lines that a directive brings.
#[derive(Debug, Clone, Default)]
pub struct NewText {
    text: String,
    /// Lines copied unshifted from the same file, which may already sit where they belong.
    in_place: Vec<Range<usize>>,
}

impl NewText {
    pub fn push(&mut self, lines: &str, in_place: bool) {
        if in_place {
            self.in_place.push(self.text.len()..self.text.len() + lines.len());
        }
        self.text.push_str(lines);
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// As [`Self::fitted`], for text that replaces `range`, where a flush first line need not mean flush-left text:
    /// the old one may be flush too, as a `#if` is, or start within a line.
    ///
    /// ```text
    /// old                sent
    ///     def f():       def g():       is indented to fit
    /// #if DEBUG          #if DEBUG      starts as the old text does, and stays
    /// ```
    fn fitted_over(self, home: &Source, range: &Range<usize>, margin: &str) -> String {
        let text = home.text();
        let mut later = self.text.lines().skip(1).filter(|line| !line.trim_ascii().is_empty());
        let starts_alike = text[range.clone()].lines().next() == self.text.lines().next();
        let is_in_place = if text.is_line_start(range.start) {
            starts_alike
        } else {
            // Alone, a string that is a whole value would read as a docstring, and be indented.
            let is_string =
                text[0..range.start].trim_end().ends_with('=') && self.text.trim_end().ends_with(['"', '\'']);
            let has_such_lines = starts_alike
                && text[range.clone()].lines().skip(1).any(|line| !line.is_empty() && !line.starts_with(margin));
            is_string || has_such_lines || later.all(|line| line.starts_with(margin))
        };
        if is_in_place { self.text } else { self.fitted(home, margin) }
    }

    /// Puts `margin` before each line, if the text is flush left.
    pub(super) fn fitted(self, home: &Source, margin: &str) -> String {
        if margin.is_empty() || !margin_of(&self.text).is_empty() {
            return self.text;
        }
        let opening = opening_tag(home.text());
        let alone = Source::new(Text::new(format!("{opening}{}", self.text)), home.language());
        let (text, verbatim) = (alone.text(), alone.verbatim());
        let settled: Vec<_> =
            self.in_place.iter().filter(|&copy| margin_of(&self.text[copy.clone()]).starts_with(margin)).collect();
        let starts = text.all_lines().into_iter().flat_map(|lines| indent::movable_lines(text, lines, verbatim));
        let starts = starts.filter_map(|number| text.line_start(number).checked_sub(opening.len()));
        let shifts = starts
            .filter(|at| !settled.iter().any(|copy| copy.contains(at)))
            .map(|at| Replacement::new(at..at, margin));
        Edit::from_sorted(shifts.collect()).apply(&self.text)
    }
}

/// The indentation of the first line that is not blank.
pub fn margin_of(text: &str) -> &str {
    text.lines().find(|line| !line.trim_ascii().is_empty()).map_or("", indentation)
}

pub fn starts_with_comment(text: &str) -> bool {
    LINE_COMMENTS.iter().any(|mark| text.trim_start_matches([' ', '\t']).starts_with(mark))
}

fn body_margin(text: &Text, symbol: &Symbol) -> String {
    // A section has no margin of its own, whatever its first line is.
    if symbol.kind == SymbolKind::Heading {
        return text.margin_at(symbol.head.start).to_owned();
    }
    match symbol.body.as_ref().filter(|body| text.line_of(body.start) > text.lines_of(&symbol.head).last) {
        Some(body) => text.margin_at(body.start).to_owned(),
        None => format!("{}{}", text.margin_at(symbol.head.start), indent::unit(text)),
    }
}

/// The indentation for lines that go on one side of a symbol; `None` beside numbered lines.
pub fn margin_beside(source: &Source, target: &Target, side: Side) -> Option<String> {
    let (symbol, part) = target.symbol?;
    let is_inside = part == Part::Body || (part == Part::Head && side == Side::After && symbol.body.is_some());
    Some(if is_inside {
        body_margin(source.text(), symbol)
    } else {
        source.text().margin_at(symbol.head.start).to_owned()
    })
}

pub fn replacing(source: &Source, target: &Target, new: NewText, notes: &mut Vec<String>) -> Replacement {
    let (text, range) = (source.text(), target.range.clone());
    let Some((symbol, part)) = target.symbol else { return Replacement::new(range, new.text) };
    let margin = text.margin_at(symbol.head.start);
    match part {
        Part::Whole => {
            let new = with_old_preamble(source, symbol, new.fitted_over(source, &range, margin), notes);
            let new = with_ending(new, symbol.separator.clone().map(|separator| &text[separator]), ",");
            // The `;` of `{ a: A; b: B }` parts it from the next.
            let is_parted =
                !text.is_line_start(range.end) && text[range.clone()].ends_with(';') && !new.trim_end().ends_with('}');
            let new = with_ending(new, is_parted.then_some(";"), ";");
            // What stays above the item is no part of the change.
            let kept = range.start..text.line_start(text.line_of(symbol.head.start)).max(range.start);
            match new.strip_prefix(&text[kept.clone()]) {
                Some(rest) => spliced(text, kept.end..range.end, rest),
                None => spliced(text, range, &new),
            }
        }
        Part::Head => {
            let head = &text[symbol.head.clone()];
            let bare = head.strip_suffix(['{', ':', '=']).filter(|_| symbol.body.is_some());
            let opener = bare.map(|bare| (&head[bare.trim_end().len()..], &head[bare.len()..]));
            let (mut new, mut range) = (new.fitted_over(source, &range, margin), range);
            if retypes_attributes(text, symbol, &new) {
                let is_changed = symbol.attributes.iter().any(|run| !new.contains(&text[run.clone()]));
                notes.extend(is_changed.then(|| format!("replaced the attributes of {}", symbol.path.join("."))));
                new = with_old_preamble(source, symbol, new, notes);
                range.start = text.line_start(text.line_of(symbol.span.start));
            }
            spliced(
                text,
                range,
                &with_ending(new, opener.map(|(spaced, _)| spaced), opener.map_or("", |(_, mark)| mark)),
            )
        }
        Part::Body if let Some(range) = meant_value(text, symbol, &new.text) => {
            spliced(text, range.clone(), &new.fitted(source, text.margin_at(range.start)))
        }
        Part::Body if text.is_line_start(range.start) && !range.is_empty() => {
            spliced(text, range.clone(), &new.fitted_over(source, &range, &body_margin(text, symbol)))
        }
        Part::Body => replacing_inline_body(source, symbol, range, new),
    }
}

/// A value's body has its brackets in some languages and not in others, but the new text shows which is meant.
///
/// ```text
/// "ports": [«80»]           [443]         replaces the brackets too
/// ports = «[               443,           goes inside them
///     80,
/// ]»
/// ```
fn meant_value(text: &Text, symbol: &Symbol, new: &str) -> Option<Range<usize>> {
    let body = symbol.body.clone().filter(|_| is_data(symbol))?;
    let (old, new, head) = (&text[body.clone()], new.trim(), &text[symbol.head.clone()]);
    let brackets = [('[', ']'), ('{', '}')].into_iter().find(|pair| head.ends_with(pair.0));
    if let Some((opener, closer)) = brackets {
        let is_whole =
            new.starts_with(opener) && new.trim_end_matches(',').ends_with(closer) && !old.starts_with(opener);
        let end = body.end + text[body.end..symbol.span.end].find(closer)? + 1;
        return (is_whole && !new.ends_with(',')).then_some(symbol.head.end - 1..end);
    }
    let lines = text.lines_of(&body);
    let is_bracketed = old.lines().next()?.ends_with(['[', '{', '('])
        && text.line(lines.last).trim_start().starts_with([']', '}', ')']);
    (is_bracketed && symbol.separator.is_none() && new.ends_with(',') && new.lines().next()?.ends_with(','))
        .then(|| text.line_start(lines.first + 1)..text.line_start(lines.last))
}

fn is_data(symbol: &Symbol) -> bool {
    matches!(symbol.kind, SymbolKind::Key | SymbolKind::Field | SymbolKind::Variable | SymbolKind::Constant)
}

/// A body that is empty, or starts on the line of its head.
fn replacing_inline_body(source: &Source, symbol: &Symbol, range: Range<usize>, new: NewText) -> Replacement {
    let text = source.text();
    let (head, margin) = (&text[symbol.head.clone()], text.margin_at(symbol.head.start));
    // Under `push:` or `[section]`, an empty body has no line to share.
    if range.is_empty() && is_data(symbol) && head.ends_with([':', ']']) {
        let is_scalar = head.ends_with(':')
            && new.text.lines().count() == 1
            && !new.text.contains(": ")
            && !new.text.trim_start().starts_with("- ");
        let margin = if head.ends_with(']') { margin.to_owned() } else { body_margin(text, symbol) };
        let end = text.line_start(text.line_of(range.end) + 1);
        return match is_scalar {
            true => Replacement::new(range, format!(" {}", new.text.trim())),
            false => Replacement::new(end..end, new.fitted(source, &margin)),
        };
    }
    // A macro ends with its line, so its body can't move to the next.
    let is_macro = head.starts_with('#') && source.language().is_some_and(|language| language.preprocessed);
    let is_value = head.ends_with(['=', '>']) || is_data(symbol) || is_macro;
    let is_block = head.ends_with('{') || !is_value;
    let stays_inline = !range.is_empty()
        && !text[range.clone()].trim_end().contains('\n')
        && new.text.lines().count() == 1
        && !has_line_comment(source, &new.text);
    let keeps_shape = !range.is_empty() && new.text.lines().next() == text[range.clone()].lines().next();
    if !is_block || stays_inline || (keeps_shape && text[range.clone()].trim_end().contains('\n')) {
        return spliced(text, range.clone(), &new.fitted_over(source, &range, margin));
    }
    let lines = new.fitted(source, &body_margin(text, symbol));
    let tail = &text[range.end.min(symbol.span.end)..symbol.span.end];
    match tail.trim_start() {
        "" => Replacement::new(symbol.head.end..range.end, format!("\n{}", ended_as(text, range.end, &lines))),
        closer => Replacement::new(symbol.head.end..symbol.span.end - closer.len(), format!("\n{lines}{margin}")),
    }
}

/// The marks alone prove nothing: `#fff` and `--gap` are code in CSS.
fn has_line_comment(home: &Source, line: &str) -> bool {
    LINE_COMMENTS.iter().any(|mark| line.contains(mark)) && {
        let alone = Source::new(Text::new(format!("{}{line}", opening_tag(home.text()))), home.language());
        let is_comment =
            |token: &Token| token.kind == TokenKind::Comment && starts_with_comment(&alone.text()[token.range()]);
        alone.tokens().iter().any(is_comment)
            || (!home.language().is_some_and(|language| language.embedded.is_empty()) && line.contains("//"))
    }
}

/// Whole lines cut to fit a range that may start or end within a line.
fn spliced(text: &Text, range: Range<usize>, lines: &str) -> Replacement {
    let lines = if text.is_line_start(range.start) { lines } else { lines.trim_start_matches([' ', '\t']) };
    Replacement::new(range.clone(), ended_as(text, range.end, lines))
}

fn ended_as<'a>(text: &Text, end: usize, lines: &'a str) -> &'a str {
    if text.is_line_start(end) { lines } else { lines.strip_suffix('\n').unwrap_or(lines) }
}

/// Ends the last line with `ending` unless it has `mark` after its last closing bracket or quote.
///
/// ```text
/// fn f(a: u8)          gets its ` {`
/// fn f() {  // note    has it
/// ```
fn with_ending(mut lines: String, ending: Option<&str>, mark: &str) -> String {
    let code = lines.trim_end();
    let comments = LINE_COMMENTS.iter().chain(&["/*"]).flat_map(|opener| code.match_indices(opener)).map(|(at, _)| at);
    if comments.into_iter().any(|at| code[..at].trim_end().ends_with(mark) && !code[at..].contains('\n')) {
        return lines;
    }
    let last = code.rsplit(['\n', ')', ']', '}', '"']).next().unwrap_or("");
    if let Some(ending) = ending.filter(|_| !last.contains(mark) && !code.is_empty()) {
        lines.insert_str(code.len(), ending);
    }
    lines
}
