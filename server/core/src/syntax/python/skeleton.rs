//! Masks the code that defines nothing, so that tree-sitter finds the same symbols in a fraction of the time.

use std::ops::Range;

use ruff_python_ast::Stmt;
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_text_size::Ranged;

use crate::syntax::Unparsed;

/// `text` with each run of such statements made one string literal, and all else in its place.
/// `None` if the text has an error.
pub fn skeleton(text: &str) -> Result<Option<String>, Unparsed> {
    let (parsed, _) = super::parse(text)?;
    let mut skeleton = Skeleton { bytes: text.as_bytes().to_vec(), in_function: false };
    if parsed.has_invalid_syntax() {
        return Ok(None);
    }
    skeleton.visit_body(parsed.suite());
    Ok(String::from_utf8(skeleton.bytes).ok())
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
