//! Identifiers in the input of macros and attributes, which may make anything of them.

use std::ops::Range;

use super::Indexer;
use crate::references::index::{Expr, Form, Kinds, Language, ScopeId, TOP, UNKNOWN};
use crate::references::names::is_in_text;
use crate::syntax::Source;

impl Indexer<'_> {
    /// Adds the identifiers that the walk did not reach.
    pub(super) fn add_tokens(&mut self, source: &Source) {
        let known: Vec<usize> = self.index.uses.iter().map(|each| each.range.start).collect();
        let may_be_code = |word: &Range<usize>| match self.index.dialect.language {
            Language::Rust | Language::Ecmascript if self.is_sliced => !is_in_text(source, word),
            _ => !source.is_in_prose(word.start),
        };
        if self.words.iter().any(|word| known.binary_search(&word.start).is_err() && may_be_code(word)) {
            let mut scopes: Vec<ScopeId> = (0..self.index.scopes.len()).collect();
            scopes.sort_by_key(|&id| self.index.scopes[id].range.start);
            for range in source.identifiers(self.name).unwrap_or_default() {
                if known.binary_search(&range.start).is_err() {
                    let last =
                        scopes[scopes.partition_point(|&id| self.index.scopes[id].range.start <= range.start) - 1];
                    let scope =
                        self.index.outwards(last).find(|&id| self.index.scopes[id].range.contains(&range.start));
                    self.token(range, scope.unwrap_or(TOP));
                }
            }
            self.index.uses.sort_by_key(|each| each.range.start);
        }
    }

    /// An identifier that the query did not reach, judged by its neighbours alone.
    ///
    /// ```text
    /// json!({ "a": x.size })      a member of something
    /// shape! { size: 3 => }       a key
    /// println!("{size:>4}")       a name
    /// ```
    fn token(&mut self, range: Range<usize>, scope: ScopeId) {
        let (before, after) = (&self.text[..range.start], &self.text[range.end..]);
        let is_formatted = (before.ends_with('{') && after.starts_with(['}', ':']) && !after.starts_with(": "))
            || after.starts_with('$');
        let before = before.trim_end();
        let form = match () {
            () if is_formatted => Form::Token,
            () if (before.ends_with('.') && !before.ends_with("..")) || before.ends_with("::") => Form::Member,
            () if after.starts_with(':') && !after.starts_with("::") => Form::Key,
            () => Form::Token,
        };
        let (name, kinds) = (self.name.to_owned(), Kinds::ALL);
        let expr = match form {
            Form::Member => {
                let of = self.token_head(before, scope).map_or(UNKNOWN, |head| self.add(head));
                let kinds = if before.ends_with('.') {
                    kinds
                } else {
                    Kinds::named("constant function method type module macro")
                };
                self.add(Expr::Member { of, name, kinds })
            }
            Form::Key => self.add(Expr::Member { of: UNKNOWN, name, kinds }),
            _ => {
                let annotated = self.annotated_function(&range);
                let name = self.add(Expr::Name { name, scope: annotated.unwrap_or(scope), at: range.start, kinds });
                let may_be_key = annotated.is_some() || self.is_macro_key(&range);
                if may_be_key { self.add(Expr::KeyOrName { of: UNKNOWN, name }) } else { name }
            }
        };
        self.record(range, expr, form);
    }

    /// The `Shape` of `Shape::`, if it starts its path.
    fn token_head(&self, before: &str, scope: ScopeId) -> Option<Expr> {
        let path = before.strip_suffix("::")?;
        let rest = path.trim_end_matches(crate::words::is_word);
        match &path[rest.len()..] {
            _ if rest.ends_with([':', '$', '#']) => None,
            "Self" => Some(Expr::OwnType(scope)),
            name => Some(Expr::Name { name: name.to_owned(), scope, at: rest.len(), kinds: Kinds::named("type") }),
        }
    }

    /// The function below the attribute that has `name`, if it has such a parameter: `#[instrument(skip(user))]`.
    fn annotated_function(&self, name: &Range<usize>) -> Option<ScopeId> {
        let (_, start) = self.attributes.iter().find(|(attribute, _)| attribute.contains(&name.start))?;
        let function = self.index.scopes.iter().position(|scope| scope.range.start == *start)?;
        self.index.named(function, self.name, Kinds::named("parameter")).next().map(|_| function)
    }

    /// The macro may put the `len` of `each!(len, 2)` after a dot.
    pub(super) fn is_macro_argument(&self, name: &Range<usize>) -> bool {
        self.depth > 0
            && self.index.dialect.language == Language::Rust
            && self.text[..name.start].trim_end().ends_with(['(', '[', '{', ',', ';', '>'])
            && self.text[name.end..].trim_start().starts_with([')', ']', '}', ',', ';', '='])
    }

    /// ```text
    /// info!(id = 1, "login")         a key, or an assignment
    /// format!("{id}", id = 1)        renamed with its place in the string
    /// select! { id = next() => … }   a pattern
    /// ```
    pub(super) fn is_macro_key(&self, name: &Range<usize>) -> bool {
        let (before, after) = (self.text[..name.start].trim_end(), self.text[name.end..].trim_start());
        let Some(value) = after.strip_prefix('=').filter(|_| before.ends_with(['(', ','])) else { return false };
        let input = [before.rsplit('!').next(), value.split(';').next()];
        self.index.dialect.language == Language::Rust
            && !value.starts_with('=')
            && after.lines().next().is_some_and(|line| !line.contains("=>"))
            && !input.into_iter().flatten().any(|part| part.contains(&format!("{{{}", self.name)))
    }
}
