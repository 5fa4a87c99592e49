//! JavaScript and TypeScript through oxc. Its tree cannot outlive the parse, so all is taken from it at once.

mod cost;
mod shapes;
mod symbols;
mod tokens;

use std::ops::Range;

use oxc_allocator::Allocator;
use oxc_parser::config::TokensParserConfig;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use super::{Wanted, without_panic};
use crate::syntax::parsed::{Errors, Parsed, Token};
use crate::syntax::{Symbol, SyntaxError};
use crate::text::Text;
use tokens::Lexed;

/// The parser and the walks of its tree recurse without a check, so they get this much stack for each level.
const STACK_PER_LEVEL: usize = 6 << 10;

/// The scan for levels can be misled by a quote in JSX text, though not for more than a line.
const SPARE_LEVELS: usize = 64;

#[derive(Debug)]
pub struct Script {
    errors: Errors,
    /// `None` if the parser gave up, or only errors were wanted.
    content: Option<(Lexed, Vec<Symbol>)>,
}

impl Script {
    /// `None` if the parse might take too long, or too much stack.
    pub fn parse(text: &Text, types: bool, jsx: bool, wanted: Wanted) -> Option<Self> {
        let stack = (cost::levels(text.as_str(), types, jsx)? + SPARE_LEVELS) * STACK_PER_LEVEL;
        let kind = if types { SourceType::ts() } else { SourceType::unambiguous() }.with_jsx(jsx);
        let parse = || {
            let script = Self::parse_as(text, kind, wanted);
            // Only its name tells a file of declarations, where `const a: A` needs no value.
            let may_declare = types && !jsx && !script.errors.rejected.is_empty();
            let declarations = may_declare.then(|| Self::parse_as(text, SourceType::d_ts(), wanted));
            declarations.filter(|declared| declared.errors.first().is_none()).unwrap_or(script)
        };
        without_panic(|| stacker::maybe_grow(stack, stack, parse)).ok()
    }

    fn parse_as(text: &Text, kind: SourceType, wanted: Wanted) -> Self {
        let allocator = Allocator::new();
        let options =
            ParseOptions { allow_return_outside_function: true, enable_ident_hashes: false, ..ParseOptions::default() };
        let parsed =
            Parser::new(&allocator, text.as_str(), kind).with_options(options).with_config(TokensParserConfig).parse();
        let mut errors = parsed.diagnostics.iter().map(|error| {
            let label = error.labels.iter().find(|label| label.primary()).or(error.labels.first());
            SyntaxError::new(label.map_or(0, |label| label.offset() as usize).min(text.len()), error.message.as_ref())
        });
        if parsed.panicked {
            return Self { errors: errors.next_back().into(), content: None };
        }
        let (program, tokens) = (&parsed.program, &parsed.tokens);
        let content =
            (wanted == Wanted::All).then(|| (Lexed::of(program, tokens), symbols::symbols(program, tokens, text)));
        Self { errors: Errors { rejected: errors.collect(), ..Errors::default() }, content }
    }
}

impl Parsed for Script {
    fn errors(&self, _: &Text) -> Errors {
        self.errors.clone()
    }

    fn tokens(&self, _: &Text) -> Option<Vec<Token>> {
        Some(self.content.as_ref()?.0.tokens())
    }

    fn symbols(&self, _: &Text) -> Option<Vec<Symbol>> {
        Some(self.content.as_ref()?.1.clone())
    }

    fn identifiers(&self, text: &Text, name: &str) -> Option<Vec<Range<usize>>> {
        Some(self.content.as_ref()?.0.identifiers(text.as_str(), name))
    }
}
