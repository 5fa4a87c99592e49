//! The patterns that open scopes and define names.

use std::ops::Range;

use tree_sitter::Node;

use super::{Context, Declaration, Indexer, Mark};
use crate::references::index::{
    Base, Binding, Expr, ExprId, Form, Kind, Kinds, NOTHING, Scope, ScopeId, ScopeKind, TOP, UNKNOWN,
};
use crate::references::names::lists;
use crate::syntax::Match;

impl Declaration<'_> {
    fn is(&self, flag: &str) -> bool {
        self.flags.iter().any(|flags| lists(flags, flag))
    }

    pub(super) fn binding(&self, name: Range<usize>, value: ExprId) -> Binding {
        Binding {
            name,
            scope: self.scope,
            kind: self.kind,
            values: vec![value],
            end: self.end,
            is_ordered: self.is("ordered"),
            is_export: self.is("export"),
            is_optional: self.is("optional"),
            is_private: self.is("private"),
            is_uninherited: self.is("uninherited"),
            is_only_declared: self.is("declared"),
            is_hook: self.is("hook"),
            overrides: self.is("override"),
            is_injected: self.is("injected"),
        }
    }
}

impl<'a> Indexer<'a> {
    /// Gives the scope of the node's children.
    pub(super) fn open(&mut self, node: Node, found: &Match, mut parent: ScopeId, mark: Mark) -> ScopeId {
        let kind = match found.role() {
            "block" => ScopeKind::Block,
            "function" => ScopeKind::Function,
            "class" => ScopeKind::Type,
            "module" => ScopeKind::Module,
            _ => return parent,
        };
        let (range, flags) = (self.range(node), found.setting("is").unwrap_or_default());
        let mut owner = found.get("owner").map(|owner| self.slot(owner));
        if kind == ScopeKind::Function && owner.is_some() {
            let (kind, range, owner) = (ScopeKind::Type, range.clone(), owner.take());
            self.index.scopes.push(Scope { kind, parent: Some(parent), range, owner, ..Scope::default() });
            parent = self.index.scopes.len() - 1;
        }
        let scope = Scope {
            kind,
            parent: Some(parent),
            range,
            name: found.get("define").map_or("", |name| self.spelling(name)).to_owned(),
            owner,
            returns: found.get("returns").map_or(UNKNOWN, |returns| self.instance(returns)),
            is_structural: lists(flags, "structural") || found.get("structural").is_some(),
            is_trait: lists(flags, "trait"),
            rebinds_this: lists(flags, "unbound") || (mark.is_entry && found.get("define").is_some()),
            ..Scope::default()
        };
        self.index.scopes.push(scope);
        found.all("body").for_each(|body| self.mark(body).is_body = true);
        self.index.scopes.len() - 1
    }

    /// Marks what the pattern defines, and gives its subject: the value that those names get.
    pub(super) fn declare(
        &mut self,
        node: Node,
        found: &Match,
        context: Context<'a>,
        inner: ScopeId,
        mark: Mark<'a>,
    ) -> ExprId {
        let opens = inner != context.scope;
        let around = self.index.scopes[inner].parent.unwrap_or(TOP);
        found.all("outer").for_each(|outer| self.mark(outer).scope = Some(around));
        for base in found.all("base") {
            let base = Base { range: self.range(base), expr: self.slot(base) };
            if let Some(of) = self.index.enclosing(inner, ScopeKind::Type) {
                self.index.scopes[of].bases.push(base);
            }
        }
        for name in found.all("borrowed") {
            let name = self.spelling(name).to_owned();
            self.index.scopes[inner].borrowed.push(name);
        }
        let flags = found.setting("is").unwrap_or_default();
        found.all("modified").for_each(|modified| self.mark(modified).flags = flags);
        let kind = found.setting("kind").map_or(Kind::Variable, Kind::named);
        let mut declaration = Declaration { kind, scope: inner, end: self.range(node).end, flags: [flags, mark.flags] };
        let subject = self.subject(found, declaration, opens, mark);
        for name in found.all("assign") {
            let name = self.slot(name);
            self.assignments.push((name, subject));
        }
        let defined_in = match () {
            () if declaration.is("instance") => self.index.own_type(inner),
            () if declaration.is("top") => Some(TOP),
            () if declaration.is("hoisted") => {
                self.index.outwards(inner).find(|&scope| self.index.scopes[scope].kind != ScopeKind::Block)
            }
            () => Some(if opens { around } else { inner }),
        };
        if kind == Kind::Parameter && !opens {
            self.index.scopes[inner].parameters.push(subject);
        }
        for name in found.all("local") {
            let subject = if found.role() == "function" { UNKNOWN } else { subject };
            let kind = if found.role() == "function" { Kind::Parameter } else { Kind::Variable };
            self.pass(name, Some(Declaration { kind, ..declaration }), subject);
        }
        let Some(defined_in) = defined_in else { return subject };
        declaration.scope = defined_in;
        if kind == Kind::Function && self.index.scopes[defined_in].kind == ScopeKind::Type {
            declaration.kind = Kind::Method;
        }
        let mut names: Vec<Node> = found.all("define").collect();
        if let Some(field) = found.setting("define") {
            names.extend(node.children_by_field_name(field, &mut node.walk()));
        }
        for name in names {
            if mark.is_entry && opens {
                self.key(name, mark.subject, Form::Key, Kinds::ALL);
            } else {
                self.pass(name, Some(declaration), if declaration.is("unknown") { UNKNOWN } else { subject });
            }
        }
        let declares = if found.get("define").is_some() { Some(declaration) } else { context.declares };
        found.all("part").for_each(|part| self.pass(part, declares, UNKNOWN));
        subject
    }

    fn subject(&mut self, found: &Match, declaration: Declaration, opens: bool, mark: Mark) -> ExprId {
        let value = found.get("value");
        let declared = found.get("type").map(|annotation| self.instance(annotation));
        // Java's declarators get their type from the declaration round them.
        let inherited = Some(mark.subject).filter(|_| declaration.is("typed") && mark.subject != UNKNOWN);
        if let Some(declared) = declared.or(inherited) {
            value.inspect(|&value| self.mark(value).subject = declared);
            return declared;
        }
        if let Some(value) = value {
            let value = self.slot(value);
            let Some(method) = found.setting("through") else { return value };
            let method = self.add(Expr::Member { of: value, name: method.to_owned(), kinds: Kinds::ALL });
            return self.add(Expr::Call(method));
        }
        if let Some(each) = found.get("each") {
            let each = self.slot(each);
            return self.add(Expr::Element(each));
        }
        if let Some(source) = found.get("source").filter(|_| declaration.kind == Kind::Module) {
            let path = self.spelling(source).to_owned();
            return self.add(Expr::Import { path, scope: declaration.scope });
        }
        match () {
            () if declaration.is("setter") || declaration.is("unset") => NOTHING,
            () if declaration.is("getter") => self.index.scopes[declaration.scope].returns,
            () if opens && found.get("define").is_some() => self.add(Expr::Scope(declaration.scope)),
            () => mark.subject,
        }
    }

    pub(super) fn instance(&mut self, annotation: Node) -> ExprId {
        self.mark(annotation).in_type = Some(true);
        let annotation = self.slot(annotation);
        self.add(Expr::Instance(annotation))
    }

    pub(super) fn pass(&mut self, node: Node, declares: Option<Declaration<'a>>, subject: ExprId) {
        let mark = self.mark(node);
        // An outer pattern that picked this very node knows more.
        if mark.declares.is_none() {
            mark.declares = declares;
            mark.subject = if subject == UNKNOWN { mark.subject } else { subject };
        }
    }

    /// An identifier: a definition if the context says so, else a use.
    pub(super) fn identifier(&mut self, node: Node, found: &Match, context: Context<'a>, mark: Mark) -> Option<()> {
        let whole = found.get("key").unwrap_or(node);
        let range = self.name_range(whole);
        let name = self.name_of(whole);
        let kinds = mark.kinds.or(found.setting("means").map(Kinds::named)).unwrap_or(Kinds::ALL);
        let key = (found.role() == "shorthand").then(|| self.member_of(mark.subject, name, kinds));
        let kinds = if key.is_some() { Kinds::ALL } else { kinds };
        let is_constant = |declaration: &Declaration| {
            matches!(declaration.kind, Kind::Variable | Kind::Parameter)
                && self.index.dialect.has("capital-constants")
                && name.starts_with(char::is_uppercase)
        };
        let declares = context.declares.filter(|declaration| !is_constant(declaration));
        let own = &self.index.scopes[context.scope];
        let is_borrowed = own.borrowed.iter().any(|borrowed| borrowed == name)
            || declares.is_some_and(|declaration| declaration.is("reused")) && own.names.contains_key(name);
        let (expr, form) = match declares {
            Some(declaration) if !is_borrowed || declaration.is("instance") => {
                let value = match found.setting("receiver").filter(|_| declaration.kind == Kind::Parameter) {
                    Some(_) if mark.subject != UNKNOWN => mark.subject,
                    Some("instance") => self.add(Expr::This(context.scope)),
                    Some(_) => self.add(Expr::OwnType(context.scope)),
                    None if mark.subject == UNKNOWN && key.is_none() => mark.given,
                    None => key.unwrap_or(mark.subject),
                };
                if declaration.is("property") {
                    let id = self.index.bindings.len();
                    self.index.scopes[context.scope].names.entry(name.to_owned()).or_default().push(id);
                }
                (self.bind(name, declaration.binding(range.clone(), value)), Form::Definition)
            }
            _ if mark.flags == "tag" && name.starts_with(char::is_lowercase) => {
                self.fill(node, Expr::Builtin);
                (NOTHING, Form::Key)
            }
            _ => {
                let name = name.to_owned();
                let expr = match context.from {
                    Some(of) => Expr::Member { of, name, kinds: mark.kinds.unwrap_or(Kinds::ALL) },
                    None => Expr::Name { name, scope: context.scope, at: range.start, kinds },
                };
                let expr = self.fill(node, expr);
                self.assignments.extend(declares.map(|_| (expr, mark.subject)));
                match key.is_none() && self.is_macro_argument(&range) {
                    true if self.is_macro_key(&range) => {
                        (self.add(Expr::KeyOrName { of: UNKNOWN, name: expr }), Form::Token)
                    }
                    true => (expr, Form::Token),
                    false => (expr, Form::Name),
                }
            }
        };
        // Rust's `ref mut name` is one entry, but an attribute before it is not part of it.
        let start = if self.spelling(node).starts_with('#') { range.start } else { self.range(node).start };
        self.record(range, expr, form)?.shorthand = key.map(|key| (start, key));
        None
    }
}
