//! Python through Ruff's parser, which knows indentation as tree-sitter's grammar does not, and is far quicker.

mod compiler;

use std::ops::Range;

use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{ModModule, PySourceType, Stmt};
use ruff_python_parser::lexer::lex;
use ruff_python_parser::{Mode, Parsed, parse_unchecked_source};
use ruff_text_size::Ranged;

use super::parse::MAX_BYTES;
use super::{SyntaxError, Unparsed};

/// Statements and expressions inside one another. CPython itself stops at 200 brackets and 100 blocks.
const MAX_DEPTH: usize = 1000;

/// The first reason for which CPython would not compile `text`.
pub fn first_error(text: &str) -> Result<Option<SyntaxError>, Unparsed> {
    let (parsed, rejected) = parse(text)?;
    let unparsable = parsed.errors().iter().min_by_key(|error| error.location.start());
    let unparsable = unparsable.map(|error| SyntaxError::new(error.location.start().into(), error.error.to_string()));
    Ok(unparsable.or(rejected).or_else(|| mixed_tabs(&parsed, text)))
}

/// The tree, and what the compiler has against it.
fn parse(text: &str) -> Result<(Parsed<ModModule>, Option<SyntaxError>), Unparsed> {
    if text.len() > MAX_BYTES {
        return Err(Unparsed::TooLarge);
    }
    if nests_too_deeply(text) {
        return Err(Unparsed::TooDeep);
    }
    let parsed = parse_unchecked_source(text, PySourceType::Python);
    match compiler::first_error(parsed.suite()) {
        Ok(error) => Ok((parsed, error)),
        Err(too_deep) => {
            // Freeing a tree recurses to its full depth, which could overflow the stack.
            std::mem::forget(parsed);
            Err(too_deep)
        }
    }
}

/// Judges by the tokens, because parts of Ruff's parser recurse without a check.
fn nests_too_deeply(text: &str) -> bool {
    let mut lexer = lex(text, Mode::Module);
    // Each operator since the last comma may be a level. `outer` has the depth at each open bracket.
    let (mut depth, mut outer) = (0, Vec::new());
    while depth <= MAX_DEPTH {
        match lexer.next_token() {
            TokenKind::EndOfFile => return false,
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => {
                depth += 1;
                outer.push(depth);
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => depth = outer.pop().unwrap_or(depth),
            TokenKind::Comma | TokenKind::Newline | TokenKind::Semi => depth = outer.last().copied().unwrap_or(0),
            kind => depth += usize::from(kind.is_operator() || kind.is_keyword()),
        }
    }
    true
}

/// CPython wants a block to be deeper whether a tab is 1 column or 8. Ruff tries 1 and 2.
fn mixed_tabs(parsed: &Parsed<ModModule>, text: &str) -> Option<SyntaxError> {
    memchr::memchr(b'\t', text.as_bytes())?;
    let mut widths = Vec::new();
    for token in parsed.tokens().iter() {
        if token.kind() == TokenKind::Dedent {
            widths.pop();
        } else if token.kind() == TokenKind::Indent {
            let width =
                text[token.range()].bytes().fold(0, |at, byte| if byte == b'\t' { at / 8 * 8 + 8 } else { at + 1 });
            if widths.last().is_some_and(|&outer| width <= outer) {
                return Some(SyntaxError::new(
                    token.end().into(),
                    "inconsistent use of tabs and spaces in indentation",
                ));
            }
            widths.push(width);
        }
    }
    None
}

/// `text` with each run of statements that defines nothing made one string literal, and all else in its place.
/// It has the same symbols and takes tree-sitter a fraction of the time. `None` if the text has an error.
pub fn skeleton(text: &str) -> Option<String> {
    let (parsed, _) = parse(text).ok().filter(|(parsed, _)| parsed.has_valid_syntax())?;
    let mut skeleton = Skeleton { bytes: text.as_bytes().to_vec(), in_function: false };
    skeleton.visit_body(parsed.suite());
    String::from_utf8(skeleton.bytes).ok()
}

struct Skeleton {
    bytes: Vec<u8>,
    in_function: bool,
}

impl Skeleton {
    fn mask(&mut self, first: &impl Ranged, last: &impl Ranged) {
        if let [open, inside @ .., close] = &mut self.bytes[first.start().into()..last.end().into()]
            && !inside.is_empty()
        {
            (*open, *close) = (b'"', b'"');
            inside.fill(b'x');
        }
    }

    fn is_filler(&self, statement: &Stmt) -> bool {
        match statement {
            Stmt::Import(_) | Stmt::ImportFrom(_) | Stmt::Expr(_) => true,
            _ if self.in_function => {
                let mut search = Definitions(false);
                search.visit_stmt(statement);
                !search.0
            }
            _ => false,
        }
    }
}

impl StatementVisitor<'_> for Skeleton {
    fn visit_body(&mut self, mut body: &[Stmt]) {
        while let Some(first) = body.first() {
            let fillers = body.iter().take_while(|statement| self.is_filler(statement)).count();
            match body[..fillers].last() {
                Some(last) => self.mask(first, last),
                None => self.visit_stmt(first),
            }
            body = &body[fillers.max(1)..];
        }
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        let outer = self.in_function;
        match statement {
            Stmt::FunctionDef(function) => {
                self.in_function = true;
                let Range { start, end } = Range::<usize>::from(function.parameters.range());
                let parameters = &mut self.bytes[start + 1..end - 1];
                // Signatures leave out the comments that the tree shows.
                if !parameters.contains(&b'#') {
                    parameters.fill(b'x');
                }
            }
            Stmt::ClassDef(_) => self.in_function = false,
            Stmt::Assign(assignment) => self.mask(&*assignment.value, &*assignment.value),
            _ => {}
        }
        walk_stmt(self, statement);
        self.in_function = outer;
    }
}

/// Whether a statement holds a `def` or a `class`.
struct Definitions(bool);

impl StatementVisitor<'_> for Definitions {
    fn visit_stmt(&mut self, statement: &Stmt) {
        self.0 |= matches!(statement, Stmt::FunctionDef(_) | Stmt::ClassDef(_));
        if !self.0 {
            walk_stmt(self, statement);
        }
    }
}
