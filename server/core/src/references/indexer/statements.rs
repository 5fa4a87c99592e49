//! A Python file's statements, from its brackets and indentation alone. A block's head is a statement of its own.

use std::ops::Range;

use crate::references::names::{is_word_byte, words_of};
use crate::syntax::Source;
use crate::text::indentation;

/// The bytes at which something may happen.
const IS_MARK: [bool; 256] = {
    let (mut table, mut marks) = ([false; 256], b"()[]{}\n:=;,#\"'\\".as_slice());
    while let [mark, rest @ ..] = marks {
        (table[*mark as usize], marks) = (true, rest);
    }
    table
};

/// Statements name each other by their positions in this.
pub struct Statements(pub Vec<Statement>);

#[derive(Default)]
pub struct Statement {
    /// Without its indentation and its line's end.
    pub code: Range<usize>,
    pub margin: usize,
    /// What it starts with, after any `async`. Empty for an assignment, a call, a `return` and the like.
    pub keyword: &'static str,
    /// The head of its block.
    pub parent: Option<usize>,
    /// The innermost `def` round it.
    pub function: Option<usize>,
    /// What it can't stand without: the `if` before an `else`, or the decorator before a `def`.
    pub leader: Option<usize>,
    /// The first statement after its block.
    pub end: usize,
    /// The offsets of its first `:` and its last `=` outside brackets.
    pub colon: Option<usize>,
    pub equals: Option<usize>,
    /// It has a `;` or a `:=`.
    is_several: bool,
}

impl Statements {
    /// `None` if its brackets don't pair.
    pub fn of(source: &Source) -> Option<Self> {
        let text = source.text().as_str();
        let (mut all, mut heads, mut start) = (Vec::<Statement>::new(), Vec::<usize>::new(), 0);
        while start < text.len() {
            let first = start + indentation(&text[start..]).len();
            let rest = &text[first..];
            if rest.starts_with(['\n', '#']) {
                start = first + rest.find('\n').unwrap_or(rest.len()) + 1;
                continue;
            }
            let mut statement = Statement { margin: first - start, ..Statement::at(source, first)? };
            let (position, mut before) = (all.len(), None);
            while let Some(ended) = heads.pop_if(|head| all[*head].margin >= statement.margin) {
                (all[ended].end, before) = (position, Some(ended));
            }
            let is_clause = matches!(statement.keyword, "elif" | "else" | "except" | "finally");
            statement.leader = before.filter(|&before| is_clause || all[before].keyword == "@");
            statement.parent = heads.last().copied();
            statement.function = statement
                .parent
                .and_then(|head| if all[head].keyword == "def" { Some(head) } else { all[head].function });
            start = statement.code.end + 1;
            heads.push(position);
            all.push(statement);
        }
        let count = all.len();
        heads.into_iter().for_each(|head| all[head].end = count);
        Some(Self(all))
    }
}

impl Statement {
    fn at(source: &Source, start: usize) -> Option<Self> {
        let (text, mut depth) = (source.text().as_str(), 0_usize);
        let mut statement = Self { code: start..text.len(), keyword: keyword(&text[start..]), ..Self::default() };
        for (at, mark) in marks(source, start) {
            match mark {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
                b':' if text[at..].starts_with(":=") => statement.is_several = true,
                _ if depth > 0 => {}
                b';' => statement.is_several = true,
                b':' => _ = statement.colon.get_or_insert(at),
                b'=' => statement.equals = Some(at),
                b'\n' => return Some(Self { code: start..at, ..statement }),
                _ => {}
            }
        }
        (depth == 0).then_some(statement)
    }

    /// What a `def` or an import lists in brackets, each with its comma. A `lambda` has commas of its own, so then none.
    pub fn items(&self, source: &Source) -> Vec<Range<usize>> {
        let (mut found, mut start, mut depth) = (Vec::new(), None, 0);
        let is_plain = matches!(self.keyword, "def" | "from")
            && !self.is_several
            && !source.text()[self.code.clone()].contains("lambda");
        for (at, mark) in marks(source, self.code.start).take_while(|(at, _)| is_plain && *at < self.code.end) {
            match (mark, depth, start) {
                (b'(', 0, _) => start = Some(at + 1),
                (b',', 1, Some(first)) => {
                    found.push(first..at + 1);
                    start = Some(at + 1);
                }
                (b')', 1, Some(first)) => return found.into_iter().chain(Some(first..at)).collect(),
                _ => {}
            }
            depth += i32::from(b"([{".contains(&mark)) - i32::from(b")]}".contains(&mark));
        }
        found
    }

    /// The names that it may define, and some more. A function's parameters are not among them.
    ///
    /// ```text
    /// def area(self): …           area
    /// self.size, n = measure()    size, n
    /// for row in rows:            row
    /// ```
    pub fn defined(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let Range { start, end } = self.code;
        let find = |word: &str| words_of(&text[start..end]).find(|at| text[start..end][at.clone()] == *word);
        let after = |word: &str| find(word).map_or(end, |at| start + at.end);
        let body = self.colon.map_or(end, |colon| colon + 1)..end;
        let parts = match self.keyword {
            _ if self.is_several => [start..end, end..end],
            "def" | "class" => {
                [after(self.keyword)..text[start..end].find(['(', '[', ':']).map_or(end, |at| start + at), body]
            }
            "if" | "elif" | "else" | "while" | "try" | "finally" => [start..start, body],
            "for" => [after("for")..find("in").map_or(end, |at| start + at.start), body],
            "with" | "except" => [after("as")..end, body],
            "from" | "import" => [after("import")..end, end..end],
            "" | "@" => [start..self.equals.or(self.colon).unwrap_or(start), end..end],
            _ => [start..end, end..end],
        };
        let words = parts.into_iter().filter(|part| !part.is_empty()).flat_map(|part| {
            words_of(&text[part.clone()]).map(move |word| part.start + word.start..part.start + word.end)
        });
        // `a.b = c` defines no `a`, but `import a.b` does.
        words.filter(move |word| {
            !self.keyword.is_empty() || self.is_several || !text[word.end..].starts_with(['.', '['])
        })
    }
}

/// The brackets, separators and line ends in code, from `next` on.
fn marks(source: &Source, mut next: usize) -> impl Iterator<Item = (usize, u8)> {
    let bytes = source.text().as_str().as_bytes();
    std::iter::from_fn(move || {
        loop {
            let at = next + bytes.get(next..)?.iter().position(|&byte| IS_MARK[usize::from(byte)])?;
            next = match bytes[at] {
                b'#' => at + memchr::memchr(b'\n', &bytes[at..])?,
                b'"' | b'\'' => memchr::memchr_iter(bytes[at], &bytes[at + 1..])
                    .map(|gap| at + gap + 2)
                    .find(|&end| source.likely_quoted(end).is_none())?,
                b'\\' => at + 2,
                mark => {
                    next = at + 1;
                    return Some((at, mark));
                }
            };
        }
    })
}

fn keyword(code: &str) -> &'static str {
    const KEYWORDS: [&str; 17] = [
        "def", "class", "if", "elif", "else", "while", "for", "try", "except", "finally", "with", "case", "import",
        "from", "global", "nonlocal", "type",
    ];
    let code = code.strip_prefix("async ").map_or(code, str::trim_start);
    let word = &code[..code.bytes().position(|byte| !is_word_byte(byte)).unwrap_or(code.len())];
    KEYWORDS.into_iter().find(|&keyword| keyword == word).unwrap_or(if code.starts_with('@') { "@" } else { "" })
}
