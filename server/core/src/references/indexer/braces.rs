//! The statements of a Rust or an ECMAScript file, from its brackets and line ends alone.
//!
//! Where it can't tell that a statement ends or that a block holds statements, it takes more for one statement.

use std::ops::Range;

use crate::references::names::{is_word_byte, lists};
use crate::syntax::Source;

const MOST_LEVELS: usize = 64;
const MODIFIERS: &str =
    "pub export default declare abstract async unsafe extern static public private protected readonly override";
/// After these, and before those, a statement goes on.
const UNFINISHED: &str = "export default declare abstract async static else extends implements new await typeof keyof";
const CONTINUATIONS: &str = "else catch finally while extends implements as satisfies in of instanceof from where";

#[derive(Default)]
pub struct Statements<'a> {
    /// Each comes before those in its blocks. They name each other by their positions here.
    pub all: Vec<Statement<'a>>,
    /// Those that have their lines to themselves.
    pub comments: Vec<Range<usize>>,
    /// The `a` of `a = 1` and of `this.a = 1`, and its statement.
    pub assigned: Vec<(&'a str, usize)>,
}

#[derive(Default)]
pub struct Statement<'a> {
    pub code: Range<usize>,
    /// Its first word after any attributes and modifiers, and where that ends.
    pub keyword: &'a str,
    pub after_keyword: usize,
    pub parent: Option<usize>,
    /// The first statement after those in its blocks.
    pub end: usize,
    /// Its first `=` outside brackets.
    pub equals: Option<usize>,
    /// It has a `,` outside brackets.
    pub has_comma: bool,
    /// It may be several.
    pub is_unclear: bool,
    /// The statements in its block are its members.
    pub has_members: bool,
}

struct Scanner<'a> {
    source: &'a Source,
    text: &'a str,
    is_rust: bool,
    found: Statements<'a>,
}

impl<'a> Statements<'a> {
    /// `None` if its brackets don't pair.
    pub fn of(source: &'a Source, is_rust: bool) -> Option<Self> {
        let mut scanner = Scanner { source, text: source.text().as_str(), is_rust, found: Self::default() };
        (scanner.block(0, None, 0)? == scanner.text.len()).then_some(scanner.found)
    }
}

impl<'a> Scanner<'a> {
    /// Gives the offset of its closing brace.
    fn block(&mut self, mut at: usize, parent: Option<usize>, level: usize) -> Option<usize> {
        loop {
            at = self.next_code(at);
            if matches!(self.text.as_bytes().get(at), None | Some(b'}')) {
                return Some(at);
            }
            at = self.statement(at, parent, level)?;
        }
    }

    /// Gives its end.
    fn statement(&mut self, start: usize, parent: Option<usize>, level: usize) -> Option<usize> {
        let (text, bytes, own) = (self.text, self.text.as_bytes(), self.found.all.len());
        let (keyword, after_keyword) = self.keyword(start);
        let is_unclear = bytes[start] == b'@';
        self.found.all.push(Statement { keyword, after_keyword, parent, is_unclear, ..Statement::default() });
        // `end` is that of the code so far.
        let (mut at, mut end, mut depth) = (start, start, 0_usize);
        while let Some(&byte) = bytes.get(at) {
            let mut next = at + 1;
            match byte {
                b' ' | b'\t' | b'\n' | b'/' if byte != b'/' || self.comment_end(at).is_some() => {
                    next = self.next_code(at);
                    if depth == 0 && self.may_end(own, start..end, next) {
                        if text[at..next].contains('\n') {
                            break;
                        }
                        self.found.all[own].is_unclear = true;
                    }
                    at = next;
                    continue;
                }
                b'"' | b'\'' | b'`' | b'/' => next = self.quote_end(at)?,
                b'{' if level < MOST_LEVELS && self.holds_statements(own, start..end, at, depth) => {
                    next = self.block(next, Some(own), level + 1).filter(|&closer| closer < text.len())? + 1;
                }
                b'(' | b'[' | b'{' => depth += 1,
                b'}' if depth == 0 => break,
                b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
                b',' if depth == 0 => self.found.all[own].has_comma = true,
                b';' if depth == 0 && bytes.get(next).is_some_and(|next| !next.is_ascii_whitespace()) => {
                    self.found.all[own].is_unclear = true;
                }
                b'=' if !matches!(bytes.get(next), Some(b'=' | b'>')) => {
                    let equals = &mut self.found.all[own].equals;
                    *equals = equals.or((depth == 0).then_some(at));
                    self.note_assignment(own, start..end);
                }
                _ if is_name_byte(byte) => next = at + word_at(text, at).len(),
                _ => {}
            }
            (at, end) = (next, next);
        }
        let after = self.found.all.len();
        (self.found.all[own].code, self.found.all[own].end) = (start..end, after);
        (depth == 0).then_some(end)
    }

    /// Whether the statement that has `code` so far may end before `next`.
    fn may_end(&self, own: usize, code: Range<usize>, next: usize) -> bool {
        let (text, statement) = (self.text, &self.found.all[own]);
        let Some(&following) = text.as_bytes().get(next).filter(|&&byte| byte != b'}') else { return false };
        let starts_one = || {
            (is_name_byte(following) || matches!(following, b'#' | b'@')) && !lists(CONTINUATIONS, word_at(text, next))
        };
        let margin = |at: usize| self.source.text().before_on_line(at).len();
        match text.as_bytes()[code.end - 1] {
            b';' => starts_one() || !is_name_byte(following),
            b'}' => starts_one(),
            // A script's statement needs no `;`.
            last if self.is_rust || statement.is_unclear || !(is_name_byte(last) || b")]>'\"`!".contains(&last)) => {
                false
            }
            _ => {
                text[code.end..next].contains('\n')
                    && starts_one()
                    && margin(next) <= margin(code.start)
                    && !text[code.clone()].ends_with("=>")
                    && !lists(UNFINISHED, last_word(&text[code]))
            }
        }
    }

    /// Whether the brace at `at`, after `head`, opens a function's body, another block of code, or a type's members.
    fn holds_statements(&mut self, own: usize, head: Range<usize>, at: usize, depth: usize) -> bool {
        let (head, statement) = (&self.text[head], &self.found.all[own]);
        let is_plain = !statement.is_unclear && self.text[at + 1..].starts_with('\n');
        let Some(inside) = is_plain.then(|| &self.text[at + 1..]) else { return false };
        let is_own =
            depth == 0 && (self.is_rust || statement.equals.is_none() || lists("class function", statement.keyword));
        let with_members = if self.is_rust { "impl trait mod" } else { "class" };
        let is_in_a_type =
            !self.is_rust && (head.ends_with([':', '|', '&', '<', ',', '=']) || lists(UNFINISHED, last_word(head)));
        if is_own && !is_in_a_type && lists(with_members, statement.keyword) {
            self.found.all[own].has_members = true;
            return true;
        }
        if self.is_rust {
            // `Cart {` starts a literal or a pattern, and the input of a macro is parsed as a whole.
            return (is_own && statement.keyword == "fn")
                || !(lists("use struct enum union", statement.keyword)
                    || head.ends_with('"')
                    || head.ends_with('!')
                    || last_word(head).starts_with(char::is_uppercase));
        }
        let first = inside.trim_ascii_start();
        let has_keys = first[word_at(first, 0).len()..].starts_with([':', '?']) || first.starts_with("readonly ");
        let is_member = statement.parent.is_some_and(|parent| self.found.all[parent].has_members);
        let is_function = is_own && !is_in_a_type && (is_member || statement.keyword == "function");
        !has_keys
            && !lists("type interface class switch", statement.keyword)
            && !self.source.text().before_on_line(at).contains("class ")
            && (is_function || head.ends_with(')') || head.ends_with("=>") || lists("else try", last_word(head)))
    }

    fn note_assignment(&mut self, own: usize, before: Range<usize>) {
        let before = &self.text[before];
        let name = last_word(before);
        let rest = before[..before.len() - name.len()].trim_end_matches('#');
        let is_declared = || lists("const let type", last_word(rest.trim_ascii_end()));
        if !self.is_rust && !name.is_empty() && (rest.ends_with("this.") || !(rest.ends_with('.') || is_declared())) {
            self.found.assigned.push((name, own));
        }
    }

    fn keyword(&self, mut at: usize) -> (&'a str, usize) {
        let text = self.text;
        loop {
            let (word, rest) = (word_at(text, at), &text[at..]);
            let after = &rest[word.len()..];
            let skipped = match word {
                "" if self.is_rust && rest.starts_with('#') => self.attribute_length(at),
                "pub" if after.starts_with('(') => rest.find(')').map(|end| end + 1),
                "const" if ["fn", "unsafe", "async", "enum"].contains(&word_at(after.trim_ascii_start(), 0)) => {
                    Some(word.len())
                }
                "static" if self.is_rust => None,
                _ => (lists(MODIFIERS, word) && after.starts_with(' ')).then_some(word.len()),
            };
            match skipped {
                Some(length) => at = text.len() - text[at + length..].trim_ascii_start().len(),
                None if let Some(end) = self.comment_end(at) => at = text.len() - text[end..].trim_ascii_start().len(),
                None => return (word, at + word.len()),
            }
        }
    }

    fn attribute_length(&self, start: usize) -> Option<usize> {
        let (rest, mut depth) = (&self.text.as_bytes()[start..], 0);
        let mut brackets =
            memchr::memchr2_iter(b'[', b']', rest).filter(|at| self.source.likely_quoted(start + at).is_none());
        let closes = |&at: &usize| {
            depth += if rest[at] == b'[' { 1 } else { -1 };
            depth == 0
        };
        brackets.find(closes).map(|at| at + 1)
    }

    /// Passes over white space and comments.
    fn next_code(&mut self, mut at: usize) -> usize {
        loop {
            at = self.text.len() - self.text[at..].trim_ascii_start().len();
            let Some(end) = self.comment_end(at) else { return at };
            let is_new = self.found.comments.last().is_none_or(|last| last.end <= at);
            let is_alone = self.source.text().before_on_line(at).trim_ascii().is_empty();
            // In nested templates, a scan may take code for a comment.
            if is_new && is_alone && self.text[end..].starts_with('\n') && !self.text[at..end].contains("${") {
                self.found.comments.push(at..end);
            }
            at = end;
        }
    }

    fn comment_end(&self, at: usize) -> Option<usize> {
        match self.text.as_bytes()[at..] {
            [b'/', b'/', ref rest @ ..] => Some(at + 2 + memchr::memchr(b'\n', rest).unwrap_or(rest.len())),
            [b'/', b'*', ref rest @ ..] => memchr::memmem::find(rest, b"*/").map(|end| at + end + 4),
            _ => None,
        }
    }

    /// The end of the string or the regular expression that starts at `at`, or else of that byte.
    fn quote_end(&self, at: usize) -> Option<usize> {
        let (bytes, is_code) = (self.text.as_bytes(), |end: &usize| self.source.likely_quoted(*end).is_none());
        let closers = memchr::memchr_iter(bytes[at], &bytes[at + 1..]).map(|gap| at + gap + 2);
        let ends = closers.map(|end| end + bytes[end..].iter().take_while(|&&byte| byte == b'#').count());
        std::iter::once(at + 1).chain(ends).find(is_code)
    }
}

pub fn is_name_byte(byte: u8) -> bool {
    is_word_byte(byte) || byte == b'$'
}

fn word_at(text: &str, at: usize) -> &str {
    &text[at..at + text.as_bytes()[at..].iter().take_while(|&&byte| is_name_byte(byte)).count()]
}

fn last_word(text: &str) -> &str {
    &text[text.len() - text.bytes().rev().take_while(|&byte| is_name_byte(byte)).count()..]
}
