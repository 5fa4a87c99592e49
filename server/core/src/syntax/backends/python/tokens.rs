//! Ruff's tokens, with each f-string as one.

use ruff_python_ast::token::{TokenKind as Ruff, Tokens};
use ruff_text_size::Ranged;

use crate::syntax::parsed::{Token, TokenKind};

pub fn tokens(lexed: &Tokens) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::with_capacity(lexed.len());
    // `open` has where each unfinished f-string starts, and how many tokens came before it.
    let (mut open, mut starts_line) = (Vec::new(), true);
    for (index, token) in lexed.iter().enumerate() {
        let ends_line = || {
            let next = lexed[index + 1..].iter().find(|next| !next.kind().is_trivia());
            next.is_none_or(|next| next.kind() == Ruff::Newline)
        };
        let mut start = token.start();
        let kind = match token.kind() {
            Ruff::Newline | Ruff::Indent | Ruff::Dedent => {
                starts_line = true;
                continue;
            }
            Ruff::NonLogicalNewline => continue,
            Ruff::Comment => TokenKind::Comment,
            Ruff::String if starts_line && ends_line() => TokenKind::Docstring,
            Ruff::String => TokenKind::String,
            Ruff::FStringStart | Ruff::TStringStart => {
                open.push((start, tokens.len()));
                TokenKind::Text
            }
            Ruff::FStringEnd | Ruff::TStringEnd if let Some((opened, count)) = open.pop() => {
                tokens.truncate(count);
                start = opened;
                TokenKind::String
            }
            Ruff::Name => TokenKind::Identifier,
            Ruff::Int | Ruff::Float | Ruff::Complex => TokenKind::Number,
            kind if kind.is_keyword() => TokenKind::Keyword,
            kind if kind.is_operator() || kind == Ruff::Exclamation => TokenKind::Punctuation,
            _ => TokenKind::Text,
        };
        starts_line &= kind == TokenKind::Comment;
        tokens.push(Token { start: start.into(), end: token.end().into(), kind });
    }
    tokens
}
