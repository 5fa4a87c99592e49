//! The patterns for imports and exports. Each name that they bring is a binding whose value is what it stands for.

use tree_sitter::Node;

use super::{Context, Declaration, Indexer};
use crate::references::index::{Expr, ExprId, Form, Kind, Kinds, ScopeId, UNKNOWN};
use crate::syntax::Match;
use crate::words::is_word;

impl<'a> Indexer<'a> {
    /// The module that the pattern's `@source` spells.
    pub(super) fn source(&mut self, found: &Match, scope: ScopeId) -> Option<ExprId> {
        let node = found.get("source")?;
        let path = self.spelling(node).trim_matches(['"', '\'', '`']).to_owned();
        let module = self.add(Expr::Import { path, scope });
        self.mark(node).is_done = true;
        for word in self.words_in(self.range(node)) {
            self.record(word.clone(), module, Form::Path);
        }
        Some(module)
    }

    /// Gives what the names further in are imported from.
    pub(super) fn import(&mut self, node: Node, found: &Match, parsed: &str, context: Context<'a>) -> Option<ExprId> {
        let from = self.origin(found, context);
        let flags = [found.setting("is").unwrap_or_default(), ""];
        let declaration = Declaration { kind: Kind::Import, scope: context.scope, end: self.range(node).end, flags };
        if found.get("wildcard").is_some() {
            self.index.scopes[context.scope].wildcards.push(from.unwrap_or(UNKNOWN));
        }
        if let Some(exported) = found.get("default") {
            let (name, at) = (self.spelling(exported).to_owned(), self.range(exported).start);
            let value = match exported.child_count() {
                0 => self.add(Expr::Name { name, scope: context.scope, at, kinds: Kinds::ALL }),
                _ => self.slot(exported),
            };
            self.bind("default", declaration.binding(at..at, value));
        }
        if let Some(alias) = found.get("alias") {
            let value = match (found.get("item"), found.setting("item")) {
                (Some(item), _) => self.item(item, from),
                (None, Some(name)) => self.member_of(from.unwrap_or(UNKNOWN), name, Kinds::ALL),
                (None, None) => from.unwrap_or(UNKNOWN),
            };
            let range = self.range(alias);
            let binding = self.bind(self.spelling(alias), declaration.binding(range.clone(), value));
            self.mark(alias).is_done = true;
            self.record(range, binding, Form::Definition);
            return from;
        }
        for item in found.all("item") {
            if self.query.at(item, parsed).is_none_or(|inner| inner.role() != "import") {
                let value = self.item(item, from);
                let end = self.range(item).end;
                let name = match self.spelling(item) {
                    "self" => self.index.last_name(value).unwrap_or_default().to_owned(),
                    path => path.rsplit(|each| !is_word(each) && each != '$').next().unwrap_or_default().to_owned(),
                };
                self.bind(&name, declaration.binding(end..end, value));
            }
        }
        if let Some(source) = found.get("source").filter(|_| found.setting("alias") == Some("last")) {
            // `example.com/shop/cart/v2` is `cart`.
            let is_version = |part: &&str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
            let mut parts = self.spelling(source).trim_matches(['"', '`']).rsplit(['/', '.']);
            let (name, end) = (parts.find(|part| !is_version(part)).unwrap_or_default(), self.range(source).end);
            self.bind(name, declaration.binding(end..end, from.unwrap_or(UNKNOWN)));
            self.index.unnamed_imports.extend(from);
        }
        from
    }

    fn origin(&mut self, found: &Match, context: Context) -> Option<ExprId> {
        let rooted =
            found.setting("from").map(|path| self.add(Expr::Import { path: path.into(), scope: context.scope }));
        let outer = rooted.or(context.from);
        let Some(path) = found.get("from") else { return self.source(found, context.scope).or(outer) };
        if self.spelling(path) == "self" {
            return Some(self.add(Expr::Import { path: "self".into(), scope: context.scope }));
        }
        self.mark(path).from = Some(outer);
        self.mark(path).kinds = Some(Kinds::named("module type"));
        Some(self.slot(path))
    }

    fn item(&mut self, item: Node, from: Option<ExprId>) -> ExprId {
        self.mark(item).kinds = Some(Kinds::ALL);
        // Rust's `use a::{self}`.
        from.filter(|_| self.spelling(item) == "self").unwrap_or_else(|| self.slot(item))
    }
}
