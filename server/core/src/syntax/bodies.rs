//! Guesses from layout at the bodies of functions. They are most of a file, and a parse often needs few of them.
//!
//! ```text
//! fun area(): Int {       fun area(): Int {
//!     return a * b    ->  }
//! }
//! ```

use std::ops::Range;

use super::literals::{self, Kind, Literal};
use super::ranges::first_meeting;
use crate::text::{Text, indentation};
use crate::words::is_word;

/// A body that is needed is read again for those inside it, but the text only so many times in all.
const MAX_READINGS: usize = 8;

/// To pass over a shorter comment costs a parser more than to read it.
const LEAST_COMMENT_BYTES: usize = 100;

/// Each of its methods gives, in order, stretches that meet nothing that is `needed`.
pub struct Layout<'a> {
    pub text: &'a Text,
    pub literals: &'a [Literal],
    /// Sorted by their starts and by their ends.
    pub needed: &'a [Range<usize>],
}

impl Layout<'_> {
    /// The lines between braces. With `looks_inside`, those of the blocks in a needed body too.
    pub fn braced(&self, looks_inside: bool) -> Vec<Range<usize>> {
        let text = self.text;
        let (mut bodies, mut number, mut allowance) = (Vec::new(), 1, MAX_READINGS * text.line_count());
        while number < text.line_count() && allowance > 0 {
            let line = text.line(number).trim();
            let head = if line == "{" && number > 1 { text.line(number - 1) } else { line };
            number += 1;
            if !line.ends_with('{') || !(head.contains(')') || (looks_inside && opens_value(head))) {
                continue;
            }
            let end = end_of_block(text, number);
            allowance = allowance.saturating_sub(end - number);
            let body = text.line_start(number)..text.line_start(end);
            // What is needed may end with the brace, as the head of Java's anonymous class does.
            let is_spare = text.as_str()[body.end..].trim_ascii_start().starts_with('}')
                && self.is_spare(&(body.start - "{\n".len()..body.end))
                && is_balanced(text, &body, self.literals)
                && has_whole_conditions(text, &body);
            bodies.extend(is_spare.then_some(body));
            number = if is_spare || !looks_inside { end } else { number };
        }
        bodies
    }

    /// The insides of long comments that have their lines to themselves. A run of `//` lines counts as one.
    ///
    /// ```text
    /// // Reads the file,       only `// Reads` and the last two bytes are parsed
    /// // line by line.
    /// ```
    pub fn comments(&self) -> Vec<Range<usize>> {
        let text = self.text;
        let is_alone = |range: &Range<usize>| {
            text.before_on_line(range.start).trim_ascii().is_empty() && text.as_str()[range.end..].starts_with('\n')
        };
        let comments = self.literals.iter().filter(|each| each.kind == Kind::Comment).map(|each| each.range.clone());
        let mut runs = Vec::from_iter(comments.filter(|range| self.is_spare(range) && is_alone(range)));
        let is_plain = |start: usize| matches!(text.as_str().as_bytes()[start..], [b'/', b'/', b' ' | b'\n', ..]);
        runs.dedup_by(|next, run| {
            let joins = is_plain(run.start)
                && is_plain(next.start)
                && text[run.end + 1..next.start] == *text.before_on_line(run.start);
            joins.then(|| run.end = next.end).is_some()
        });
        // A comment may hold another, and in C a backslash joins lines.
        let is_simple = |inside: &Range<usize>| !["/*", "\\\n"].iter().any(|mark| text[inside.clone()].contains(mark));
        let (long, content) = (runs.into_iter().filter(|run| run.len() >= LEAST_COMMENT_BYTES), text.as_str());
        // Its start stays, since that says what kind it is, as `//go:` and `/**` do.
        let insides =
            long.map(|run| content.ceil_char_boundary(run.start + 8)..content.floor_char_boundary(run.end - 2));
        insides.filter(is_simple).collect()
    }

    /// In Python: bodies with their parameters, and the insides of docstrings and of long literals.
    ///
    /// ```text
    /// def area(self, unit) -> Size:       def area() -> Size:
    ///     return self.a * self.b      ->
    /// ```
    pub fn indented(&self) -> Vec<Range<usize>> {
        let text = self.text;
        let (mut spare, mut number, mut allowance) = (Vec::new(), 1, MAX_READINGS * text.line_count());
        while number < text.line_count() && allowance > 0 {
            let (line, start) = (text.line(number), text.line_start(number));
            let (code, margin) = (line.trim_ascii(), indentation(line).len());
            let is_function = code.starts_with("def ") || code.starts_with("async def ");
            let is_head = is_function || (margin == 0 && (code.ends_with("= {") || code.ends_with("= [")));
            number += 1;
            let opener = if is_function { line.find('(') } else { line.rfind(['{', '[']) };
            let Some(opener) = opener.map(|at| start + at).filter(|&at| is_head && self.is_code(at)) else { continue };
            let Some(closer) = self.closer(opener) else { break };
            let (inside, last) = (opener + 1..closer, text.line_of(closer));
            let is_block = is_function
                && text.line(last).trim_ascii_end().ends_with(':')
                && self.is_code(text.line_start(last + 1) - 2);
            let end = if is_block { self.end_of_suite(last + 1, margin) } else { last + 1 };
            allowance = allowance.saturating_sub(end - number);
            let body = text.line_start(last + 1)..text.line_start(end);
            if is_block == is_function && self.is_spare(&body) {
                spare.extend([inside, body].into_iter().filter(|part| !part.is_empty() && self.is_spare(part)));
                number = end;
            }
            number = number.max(last + 1);
        }
        let strings = self.literals.iter().filter(|each| each.kind == Kind::String && each.range.len() > 6);
        let docstrings =
            strings.map(|each| &each.range).filter(|range| text.as_str()[range.start..].starts_with("\"\"\""));
        let insides = docstrings.map(|range| range.start + 3..range.end - 3);
        let insides: Vec<_> =
            insides.filter(|inside| self.is_spare(inside) && first_meeting(&spare, inside).is_none()).collect();
        spare.extend(insides.into_iter().filter(|inside| text.as_str()[inside.end..].starts_with("\"\"\"")));
        spare.sort_by_key(|range| range.start);
        spare
    }

    fn is_spare(&self, range: &Range<usize>) -> bool {
        first_meeting(self.needed, range).is_none()
    }

    fn is_code(&self, offset: usize) -> bool {
        literals::at(self.literals, offset).is_none()
    }

    fn closer(&self, opener: usize) -> Option<usize> {
        let marks = (opener..).zip(&self.text.as_str().as_bytes()[opener..]);
        let mut brackets =
            marks.filter(|(at, byte)| matches!(byte, b'(' | b'[' | b'{' | b')' | b']' | b'}') && self.is_code(*at));
        let mut depth = 0;
        let closes = |(_, byte): &(usize, &u8)| {
            depth += if matches!(byte, b'(' | b'[' | b'{') { 1 } else { -1 };
            depth == 0
        };
        brackets.find(closes).map(|(at, _)| at)
    }

    /// The first line from `first` on that starts a statement no deeper than `margin`.
    fn end_of_suite(&self, first: usize, margin: usize) -> usize {
        let ends = |&number: &usize| {
            let line = self.text.line(number);
            indentation(line).len() <= margin
                && line.trim_ascii_start().starts_with(|first| !"#)]}".contains(first))
                && self.is_code(self.text.line_start(number) - 1)
        };
        (first..=self.text.line_count()).find(ends).unwrap_or(self.text.line_count() + 1)
    }
}

/// Whether a line that ends in `{` opens a list or a table.
///
/// ```text
/// int a[] = {      var a = []B{      }{      but not val a = object : B {
/// ```
fn opens_value(head: &str) -> bool {
    head.ends_with("= {") || head == "}{" || (head.contains(" = ") && !head.ends_with(" {"))
}

/// The first line from `first` on that is indented less than the first, and is no label or directive.
fn end_of_block(text: &Text, first: usize) -> usize {
    let counts = |&number: &usize| {
        let line = text.line(number).trim_ascii();
        let is_label = line.strip_suffix(':').is_some_and(|label| label.chars().all(is_word));
        !line.is_empty() && !line.starts_with('#') && !is_label
    };
    let margin = |number: usize| indentation(text.line(number)).len();
    let mut lines = (first..=text.line_count()).filter(counts);
    let inner = lines.next().filter(|&number| !text.line(number).trim_ascii().starts_with('}')).map_or(0, margin);
    if inner == 0 { first } else { lines.find(|&number| margin(number) < inner).unwrap_or(text.line_count() + 1) }
}

/// Whether it starts and ends in code, and closes every brace that it opens and no other.
fn is_balanced(text: &Text, body: &Range<usize>, literals: &[Literal]) -> bool {
    let is_code = |at: &usize| literals::at(literals, *at).is_none();
    let braces = memchr::memchr2_iter(b'{', b'}', text[body.clone()].as_bytes()).map(|at| body.start + at);
    let step = |depth: usize, at: usize| if &text[at..at + 1] == "{" { Some(depth + 1) } else { depth.checked_sub(1) };
    !body.is_empty()
        && [body.start - 1, body.end - 1].iter().all(is_code)
        && braces.filter(is_code).try_fold(0, step) == Some(0)
}

/// Whether it has all the branches of each `#if` that it has any of.
///
/// ```text
/// #if A … #else … #endif      has them        #else … #endif      has not
/// ```
fn has_whole_conditions(text: &Text, body: &Range<usize>) -> bool {
    let marks = memchr::memchr_iter(b'#', text[body.clone()].as_bytes()).map(|at| body.start + at);
    let step = |depth: usize, at: usize| match text.as_str().as_bytes()[at + 1..].trim_ascii_start() {
        [b'i', b'f', ..] => Some(depth + 1),
        [b'e', b'l', ..] => Some(depth).filter(|&depth| depth > 0),
        [b'e', b'n', b'd', b'i', b'f', ..] => depth.checked_sub(1),
        _ => Some(depth),
    };
    marks.filter(|&at| text.before_on_line(at).trim_ascii().is_empty()).try_fold(0, step) == Some(0)
}
