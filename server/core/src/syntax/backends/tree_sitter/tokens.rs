//! Tokens and strings: the leaves of the tree, but for the nodes that the language's `tokens.scm` takes whole.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::parse::{is_multiline, walk};
use super::rules::Rules;
use crate::syntax::parsed::{Token, TokenKind};
use crate::words::is_word;

pub fn tokens(tree: &Tree, rules: &Rules, text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    walk(tree, |node, _| {
        let found = rules.tokens().at(node, text);
        let kind = match found.as_ref().map(|found| found.role()) {
            Some("string" | "literal" | "code") => TokenKind::String,
            Some("number") => TokenKind::Number,
            Some("text") => TokenKind::Text,
            _ if node.is_named() && node.kind().ends_with("comment") => TokenKind::Comment,
            Some("comment") => TokenKind::Comment,
            _ if node.child_count() > 0 => return true,
            _ => leaf_kind(node, text.get(node.byte_range()).unwrap_or_default()),
        };
        tokens.push(Token::new(node.byte_range(), kind));
        false
    });
    tokens
}

fn leaf_kind(leaf: Node, spelling: &str) -> TokenKind {
    if leaf.is_error() || spelling.contains(char::is_whitespace) {
        TokenKind::Text
    } else if spelling.trim_start_matches(['-', '+', '.']).starts_with(|first: char| first.is_ascii_digit()) {
        TokenKind::Number
    } else if !spelling.contains(is_word) {
        TokenKind::Punctuation
    } else if leaf.is_named() {
        TokenKind::Identifier
    } else {
        TokenKind::Keyword
    }
}

pub fn verbatim(tree: &Tree, rules: &Rules, text: &str) -> Vec<Range<usize>> {
    let mut strings = Vec::new();
    walk(tree, |node, _| {
        if !is_multiline(node) {
            return false;
        }
        let string = rules.tokens().at(node, text).and_then(|found| found.get("string"));
        strings.extend(string.map(|string| string.byte_range()));
        string.is_none()
    });
    strings
}
