//! Where a text's comments and strings are, from one scan with no parse.
//!
//! It knows the usual forms of each language, and not the likes of a heredoc. So it serves only guesses: an excerpt,
//! which a parser then judges, and a receipt's notes.

use std::ops::Range;

use memchr::memmem;

use super::{Source, TokenKind, parsed};

/// A longer one is taken for code, so that no `/` costs a long search.
const LONGEST_REGEX: usize = 400;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Literal {
    pub range: Range<usize>,
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Comment,
    String,
    /// A `"` or a `*/` with no partner: a slip, or an end of a form that the scan does not know.
    Stray,
}

impl Source {
    /// Nearly [`Self::identifiers`], and in most languages with no parse.
    pub fn likely_identifiers(&self, name: &str) -> Vec<Range<usize>> {
        if !self.has_known_literals() {
            return self.identifiers(name).unwrap_or_default();
        }
        let mut words = parsed::words(self.text.as_str(), name, false);
        words.retain(|word| {
            let is_interpolated = |kind| kind == Kind::String && self.text[0..word.start].ends_with('{');
            at(self.literals(), word.start).is_none_or(|literal| is_interpolated(literal.kind))
        });
        words
    }

    /// The kind of comment or string that `offset` is likely to be strictly inside. In most languages it needs no parse.
    pub fn likely_quoted(&self, offset: usize) -> Option<TokenKind> {
        if !self.has_known_literals() {
            let tokens = self.tokens();
            let token = tokens.get(tokens.partition_point(|token| token.range().end <= offset))?;
            let is_quoted = matches!(token.kind, TokenKind::String | TokenKind::Docstring | TokenKind::Comment);
            return (is_quoted && token.range().start < offset).then_some(token.kind);
        }
        let Literal { range, kind } = at(self.literals(), offset).filter(|literal| literal.range.start < offset)?;
        let is_docstring = || {
            self.text[range.clone()].starts_with("\"\"\"") && self.text.before_on_line(range.start).trim().is_empty()
        };
        match kind {
            Kind::Comment => Some(TokenKind::Comment),
            Kind::String if is_docstring() => Some(TokenKind::Docstring),
            Kind::String => Some(TokenKind::String),
            Kind::Stray => None,
        }
    }

    pub(super) fn literals(&self) -> &[Literal] {
        self.literals.get_or_init(|| scan(self.text.as_str(), self.language.map_or("", |language| language.name)))
    }

    fn has_known_literals(&self) -> bool {
        self.whole_language().is_some_and(|language| language.excerpts || language.preprocessed)
    }
}

/// What opens a literal, and how it ends.
type Form = (&'static str, End);

#[derive(Clone, Copy)]
enum End {
    LineComment,
    /// The same, but not in the middle of a word, as in `$#`.
    WordComment,
    BlockComment(&'static str),
    /// At the opening mark again, on the same line.
    Short,
    /// The same, on any line.
    Long,
    /// At this mark, with no escapes.
    Raw(&'static str),
    /// Rust's `"`, which may follow `r#`.
    MaybeRaw,
    /// Rust's `'`, which may start a lifetime.
    MaybeCharacter,
    MaybeRegex,
    Stray,
}

/// A language's own forms, and then those that it shares. The first that fits is taken.
fn forms(language: &str) -> impl Iterator<Item = Form> {
    use End::*;
    const SLASHES: &[Form] = &[("//", LineComment), ("/*", BlockComment("*/")), ("*/", Stray)];
    const HASH: &[Form] = &[("#", WordComment)];
    let (comments, own): (&[Form], &[Form]) = match language {
        "python" => (&[("#", LineComment)], &[("\"\"\"", Long), ("'''", Long)]),
        "rust" => (SLASHES, &[("\"", MaybeRaw), ("'", MaybeCharacter)]),
        "go" => (SLASHES, &[("`", Raw("`"))]),
        "javascript" | "typescript" | "tsx" => (SLASHES, &[("`", Long), ("/", MaybeRegex)]),
        "c" | "cpp" => (SLASHES, &[]),
        "php" => (SLASHES, &[("# ", WordComment), ("\"", Long)]),
        "ruby" | "bash" | "elixir" => (HASH, &[("\"", Long)]),
        "lua" => (&[("--[[", BlockComment("]]")), ("--", LineComment)], &[("[[", Raw("]]"))]),
        _ => (SLASHES, &[("\"\"\"", Raw("\"\"\"")), ("'''", Raw("'''"))]),
    };
    comments.iter().chain(own).copied().chain([("\"", Short), ("'", Short)])
}

/// In order. One that is never closed runs to the end of the text.
pub fn scan(text: &str, language: &str) -> Vec<Literal> {
    let (bytes, forms) = (text.as_bytes(), Vec::from_iter(forms(language)));
    let mut is_mark = [false; 256];
    forms.iter().for_each(|(opener, _)| is_mark[usize::from(opener.as_bytes()[0])] = true);
    is_mark[usize::from(b'\\')] = true;
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(gap) = bytes.get(at..).and_then(|rest| rest.iter().position(|&byte| is_mark[usize::from(byte)])) {
        let start = at + gap;
        let opens = |(opener, _): &&Form| bytes[start..].iter().take(opener.len()).eq(opener.as_bytes());
        let literal = forms.iter().find(opens).and_then(|&form| literal(text, start, form));
        at = literal.as_ref().map_or(start + 1 + usize::from(bytes[start] == b'\\'), |literal| literal.range.end);
        found.extend(literal);
    }
    found
}

fn literal(text: &str, start: usize, (opener, end): Form) -> Option<Literal> {
    let (before, inside) = (&text[..start], &text[start + opener.len()..]);
    let rest = inside.as_bytes();
    let past = |closer: &str| memmem::find(rest, closer.as_bytes()).map_or(rest.len(), |at| at + closer.len());
    let (kind, length) = match end {
        End::WordComment if before.ends_with(|last: char| !last.is_whitespace()) => return None,
        End::LineComment | End::WordComment => (Kind::Comment, memchr::memchr(b'\n', rest).unwrap_or(rest.len())),
        End::BlockComment(closer) => (Kind::Comment, past(closer)),
        End::Raw(closer) => (Kind::String, past(closer)),
        End::MaybeRaw if let Some(head) = before.trim_end_matches('#').strip_suffix('r') => {
            (Kind::String, past(&format!("\"{}", &before[head.len() + 1..])))
        }
        End::Long | End::MaybeRaw => (Kind::String, escaped_length(rest, opener, b'\\').unwrap_or(rest.len())),
        End::MaybeCharacter if !inside.starts_with('\\') && inside.chars().nth(1) != Some('\'') => return None,
        End::Short | End::MaybeCharacter => match escaped_length(rest, opener, b'\n') {
            Some(length) => (Kind::String, length),
            None if opener == "'" => return None,
            None => (Kind::Stray, 0),
        },
        End::MaybeRegex => (Kind::String, regex_length(before, rest)?),
        End::Stray => (Kind::Stray, 0),
    };
    Some(Literal { range: start..start + opener.len() + length, kind })
}

/// Through the first `closer` that no backslash escapes. `None` if a bare `limit` comes first.
fn escaped_length(rest: &[u8], closer: &str, limit: u8) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr::memchr3(closer.as_bytes()[0], b'\\', limit, rest.get(at..)?)?;
        match rest[at] {
            b'\\' => at += 2,
            byte if byte == limit => return None,
            _ if rest[at..].starts_with(closer.as_bytes()) => return Some(at + closer.len()),
            _ => at += 1,
        }
    }
}

/// ```text
/// a.split(/["']/)      a regex, since no value comes before it
/// a / b / c            two divisions
/// <br a={b} />         the end of a tag
/// ```
fn regex_length(before: &str, rest: &[u8]) -> Option<usize> {
    let before = before.trim_ascii_end();
    let may_start = before.ends_with(['(', ',', '=', ':', '[', '!', '&', '|', '?', ';']) || before.ends_with("return");
    may_start.then(|| quoted_length(&rest[..rest.len().min(LONGEST_REGEX)], b'/').ok())?
}

/// The length of the rest of a string or a regular expression of JavaScript.
/// `Err` is that of a line that does not end it.
pub fn quoted_length(rest: &[u8], quote: u8) -> Result<usize, usize> {
    let (mut at, mut in_class) = (0, false);
    while let Some(&byte) = rest.get(at).filter(|&&byte| byte != b'\n') {
        at += 1 + usize::from(byte == b'\\');
        in_class = quote == b'/' && (byte == b'[' || (in_class && byte != b']'));
        if byte == quote && !in_class {
            return Ok(at);
        }
    }
    Err(at)
}

/// The literal that holds `offset`.
pub fn at(literals: &[Literal], offset: usize) -> Option<&Literal> {
    literals.get(literals.partition_point(|each| each.range.end <= offset)).filter(|each| each.range.start <= offset)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_language_has_its_own_forms() {
        for (language, text, expected) in [
            (
                "rust",
                "f::<'a>('{', r#\"\"\\\"#, \"a\n\\\"\") // 'é\n",
                &["'{'", "\"\"\\\"#", "\"a\n\\\"\"", "// 'é"][..],
            ),
            ("python", "'''a\n'\\''''#\"\nb = '#'\n", &["'''a\n'\\''''", "#\"", "'#'"]),
            ("go", "a(`\\`, '\"') /* ` */\n", &["`\\`", "'\"'", "/* ` */"]),
            ("tsx", "a(/[/\"]/, b / c / d, <e>it's</e>, `\\``)\n", &["/[/\"]/", "`\\``"]),
            ("bash", "echo $# \\\" # it's\n", &["# it's"]),
            ("c", "a \"\n*/ b /* c\n", &["\"", "*/", "/* c\n"]),
        ] {
            let found = Vec::from_iter(super::scan(text, language).into_iter().map(|each| &text[each.range]));
            assert_eq!(found, expected, "{language}");
        }
    }
}
