//! Reads a run of lines into tokens: by the syntax tree where the language has a free layout, or else as prose.

use std::borrow::Cow;
use std::ops::Range;

use stet_grammars::Spacing;
use tree_sitter::{Node, Tree};

use super::{Kind, Token, Tokens, optional, spacing};
use crate::merge::{change, shape};
use crate::syntax::Source;

/// Parts of the names that grammars give to text in which white space counts.
const STRINGS: &[&str] = &["string", "char_literal", "heredoc", "regex", "jsx_text"];

impl<'a> Tokens<'a> {
    pub fn of(source: &'a Source, lines: &Range<usize>) -> Self {
        let (text, spacing) = (source.text(), spacing(source));
        let bytes = change::bytes(text, lines);
        let tokens = Self { text, bytes: bytes.clone(), list: Vec::new() };
        let quotes_alike = source.language().is_some_and(|language| language.quotes_alike);
        let mut reader = Reader { tokens, done: bytes.start, wraps: 0, spacing, quotes_alike, enclosed_until: 0 };
        match (spacing != Spacing::Literal).then(|| source.tree()).flatten() {
            Some(tree) => reader.walk(tree),
            None => reader.prose(bytes.clone(), true),
        }
        reader.skip_to(bytes.end);
        reader.tokens
    }
}

struct Reader<'a> {
    tokens: Tokens<'a>,
    /// Where the text that is not yet read starts.
    done: usize,
    wraps: usize,
    spacing: Spacing,
    quotes_alike: bool,
    /// Up to here, brackets take the meaning out of line breaks.
    enclosed_until: usize,
}

impl<'a> Reader<'a> {
    fn walk(&mut self, tree: &Tree) {
        let (text, wanted) = (self.tokens.text, self.tokens.bytes.clone());
        let mut cursor = tree.walk();
        // The nodes above the cursor, each with whether its brackets are optional.
        let mut above: Vec<(Node, bool)> = Vec::new();
        loop {
            let node = cursor.node();
            if node.start_byte() >= wanted.end {
                return;
            }
            if node.end_byte() > wanted.start && !self.leaf(node, &above) {
                self.skip_to(node.start_byte());
                let is_wrapper = above.last().is_some_and(|(parent, _)| optional::is_wrapper(node, *parent, text));
                if cursor.goto_first_child_for_byte(wanted.start).is_some() {
                    if optional::ends_with_bracket(node, text) {
                        self.enclosed_until = self.enclosed_until.max(node.end_byte());
                    }
                    self.wraps += usize::from(is_wrapper);
                    above.push((node, is_wrapper));
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some((_, is_wrapper)) = above.pop() else { return };
                self.wraps -= usize::from(is_wrapper);
                cursor.goto_parent();
            }
        }
    }

    /// Reads `node` if it is not to be taken apart.
    fn leaf(&mut self, node: Node, above: &[(Node, bool)]) -> bool {
        let (text, kind) = (self.tokens.text, node.kind());
        let is_comment = kind.ends_with("comment");
        let is_string =
            node.is_named() && !kind.starts_with("concatenated") && STRINGS.iter().any(|part| kind.contains(part));
        if !is_comment && !is_string && node.child_count() > 0 {
            return false;
        }
        let bytes = node.start_byte().max(self.done)..node.end_byte().min(self.tokens.bytes.end);
        if bytes.start >= bytes.end
            || !text.as_str().is_char_boundary(bytes.start)
            || !text.as_str().is_char_boundary(bytes.end)
        {
            return true;
        }
        self.skip_to(bytes.start);
        let is_statement = above
            .last()
            .is_some_and(|(parent, _)| matches!(parent.kind(), "expression_statement" | "block" | "module"));
        if is_comment || is_string && is_statement && self.spacing == Spacing::Indented {
            let takes_break =
                is_comment && text.as_str()[bytes.end..].starts_with('\n') && !text[bytes.clone()].ends_with('\n');
            self.prose(bytes.start..(bytes.end + usize::from(takes_break)).min(self.tokens.bytes.end), false);
        } else if is_string || text[bytes.clone()].contains('\n') && kind != "line_continuation" && node.is_named() {
            self.string(bytes, node);
        } else if kind == "line_continuation"
            || shape::is_blank(&text[bytes.clone()])
            || optional::is_optional(node, above, text)
        {
            self.done = bytes.end;
        } else {
            self.push(bytes.clone(), Kind::Code, text[bytes].into());
        }
        true
    }

    /// Reads what no leaf covers: white space, with the line breaks that count, and any stray text.
    fn skip_to(&mut self, end: usize) {
        let Some(skipped) = self.tokens.text.as_str().get(self.done..end) else { return };
        if !skipped.bytes().all(|byte| byte.is_ascii_whitespace() || byte == b'\\') {
            return self.prose(self.done..end, false);
        }
        let ends_statement = |at: &usize| {
            let follows_code = self.tokens.list.last().is_some_and(|token| token.key.0 != Kind::Break);
            // Formatters join a stub's `...` to its signature.
            let is_stub = self.tokens.text[0..*at].ends_with(':')
                && self.tokens.text.as_str()[*at..].trim_ascii_start().starts_with("...\n");
            self.spacing == Spacing::Indented
                && !is_stub
                && follows_code
                && *at >= self.enclosed_until
                && !self.tokens.text[0..*at].ends_with('\\')
        };
        if let Some(at) = skipped.find('\n').map(|at| self.done + at).filter(ends_statement) {
            self.push(at..at + 1, Kind::Break, "".into());
        }
        self.done = end;
    }

    fn string(&mut self, bytes: Range<usize>, node: Node) {
        let (text, is_one_line) = (self.tokens.text, node.start_position().row == node.end_position().row);
        let mut at = bytes.start;
        for piece in text[bytes].split_inclusive('\n') {
            let content = piece.strip_suffix('\n').unwrap_or(piece);
            let key = if is_one_line && self.quotes_alike { requoted(content) } else { content.into() };
            self.push(
                at..at + content.len(),
                if at == node.start_byte() { Kind::Verbatim } else { Kind::Continued },
                key,
            );
            if content.len() < piece.len() {
                self.push(self.done..self.done + 1, Kind::Break, "".into());
            }
            at += piece.len();
        }
    }

    fn prose(&mut self, bytes: Range<usize>, trailing_space_counts: bool) {
        let text = self.tokens.text;
        // Indentation is not part of a key.
        let mut spaced_from = None;
        let mut at = bytes.start;
        while let Some(start) = text[at..bytes.end].find(|c| c != ' ' && c != '\t').map(|skipped| at + skipped) {
            let rest = &text[start..bytes.end];
            let word = rest.find(|c| !shape::is_word(c)).unwrap_or(rest.len());
            at = start + if word > 0 { word } else { rest.chars().next().map_or(1, char::len_utf8) };
            if rest.starts_with('\n') {
                let from = spaced_from.take().filter(|_| trailing_space_counts).unwrap_or(start);
                self.push(start..at, Kind::Break, text[from..start].into());
            } else {
                self.push(start..at, Kind::Prose, text[spaced_from.replace(at).unwrap_or(start)..at].into());
            }
        }
        self.done = bytes.end;
    }

    fn push(&mut self, bytes: Range<usize>, kind: Kind, key: Cow<'a, str>) {
        self.done = bytes.end;
        self.tokens.list.push(Token { bytes, key: (kind, key), wraps: self.wraps });
    }
}

/// A string as it reads in double quotes.
fn requoted(literal: &str) -> Cow<'_, str> {
    let Some((prefix, rest)) = literal.find(['\'', '"']).map(|at| literal.split_at(at)) else { return literal.into() };
    let Some(content) = rest[1..].strip_suffix(&rest[..1]).filter(|_| prefix.chars().all(char::is_alphabetic)) else {
        return literal.into();
    };
    if prefix.contains(['r', 'R']) {
        return format!("{prefix}\"{content}\"").into();
    }
    let unescaped: Vec<String> =
        content.split("\\\\").map(|part| part.replace("\\'", "'").replace("\\\"", "\"")).collect();
    format!("{prefix}\"{}\"", unescaped.join("\\\\")).into()
}
