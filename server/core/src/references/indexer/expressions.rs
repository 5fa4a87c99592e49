//! The patterns that say what an expression or a type is made of.

use tree_sitter::Node;

use super::{Context, Indexer, Mark};
use crate::references::index::{Expr, ExprId, Form, Kinds, Passed, ScopeId, ScopeKind, TOP, UNKNOWN};
use crate::syntax::Match;

impl<'a> Indexer<'a> {
    pub(super) fn express(
        &mut self,
        node: Node,
        found: &Match,
        context: Context<'a>,
        inner: ScopeId,
        subject: ExprId,
        mark: Mark,
    ) {
        self.hand_down(found, Context { scope: inner, ..context }, subject, mark);
        let kinds = mark.kinds.or(found.setting("means").map(Kinds::named)).unwrap_or(Kinds::ALL);
        let expr = match found.role() {
            "member" => {
                let member = self.member(found, context, kinds).unwrap_or(UNKNOWN);
                self.index.exprs[member].clone()
            }
            "entry" => return found.all("key").for_each(|key| self.entry(found, key, context, subject, mark, kinds)),
            "call" => self.call(node, found, context, kinds),
            "annotation" => return self.annotation(node),
            "decorator" => return self.decorator(node, found),
            "same" => Expr::Union(found.all("of").map(|part| self.slot(part)).collect()),
            "subject" => Expr::Union(vec![subject]),
            "element" => Expr::Element(self.captured(found, "of")),
            "unwrapped" => Expr::Unwrapped(self.captured(found, "of")),
            "list" => Expr::List(self.captured(found, "of")),
            "index" => {
                let arguments = found.all("argument").map(|argument| self.slot(argument)).collect();
                Expr::Index { of: self.captured(found, "of"), arguments }
            }
            "this" => Expr::This(inner),
            "own_type" => Expr::OwnType(inner),
            "super" => Expr::Super(inner),
            "exports" => Expr::Scope(TOP),
            "nothing" => Expr::Nothing,
            "source" | "require" => Expr::Union(vec![self.source(found, context.scope).unwrap_or(UNKNOWN)]),
            "function" | "class" | "module" => Expr::Scope(inner),
            "builtin" => match found.get("quoted").filter(|_| context.in_type) {
                Some(quoted) => {
                    let slot = self.slot(node);
                    return self.embed(self.range(quoted), context, Some(slot));
                }
                None => Expr::Builtin,
            },
            "package" => {
                self.index.package = found.get("source").map_or("", |name| self.spelling(name)).to_owned();
                self.source(found, context.scope);
                return;
            }
            _ => return,
        };
        self.fill(node, expr);
    }

    /// Tells the captured nodes what they are part of.
    fn hand_down(&mut self, found: &Match, context: Context<'a>, subject: ExprId, mark: Mark) {
        let expected = found.setting("expects").map(Kinds::named);
        for part in found.all("of") {
            self.mark(part).kinds = expected.or(mark.kinds);
            if found.role() == "same" {
                self.pass(part, context.declares, subject);
            }
        }
        found.all("receiver").chain(found.all("callee")).for_each(|part| self.mark(part).kinds = expected);
        for part in found.all("like") {
            self.pass(part, context.declares, subject);
        }
        if found.get("field").is_some() {
            // An array or a promise may be expected where a literal is written.
            let subject = if context.declares.is_some() { subject } else { self.add(Expr::Unwrapped(subject)) };
            for part in found.all("field") {
                self.pass(part, context.declares, subject);
                self.mark(part).is_entry = true;
            }
        }
        for rest in found.all("rest") {
            // The rest of `{ size, ...rest }` has no `size`.
            let is_taken = found.all("field").any(|field| self.has_name(field));
            self.pass(rest, context.declares, if is_taken { UNKNOWN } else { subject });
        }
        for part in found.all("inside") {
            let element = self.add(Expr::Element(subject));
            self.pass(part, context.declares, element);
        }
        for part in found.all("returned") {
            let function = self.index.enclosing(context.scope, ScopeKind::Function);
            self.pass(part, None, function.map_or(UNKNOWN, |function| self.index.scopes[function].returns));
        }
        found.all("given").for_each(|parameter| self.mark(parameter).given = subject);
        found.all("typed").for_each(|part| self.mark(part).in_type = Some(true));
        found.all("text").for_each(|part| self.mark(part).in_type = Some(false));
        found.all("skip").for_each(|part| self.pass_over(part));
        for part in found.all("code") {
            let range = self.range(part);
            let braces = usize::from(self.spelling(part).starts_with('{'));
            self.embed(range.start + braces..range.end - braces, context, None);
        }
        for part in found.all("listed") {
            let of = self.add(Expr::Scope(context.scope));
            self.key(part, of, Form::Member, Kinds::ALL);
        }
    }

    fn captured(&mut self, found: &Match, capture: &str) -> ExprId {
        found.get(capture).map_or(UNKNOWN, |node| self.slot(node))
    }

    fn member(&mut self, found: &Match, context: Context, kinds: Kinds) -> Option<ExprId> {
        let of = match found.get("type") {
            Some(annotation) => self.instance(annotation),
            None => self.source(found, context.scope).unwrap_or_else(|| self.captured(found, "receiver")),
        };
        let form = if of == UNKNOWN { Form::Key } else { Form::Member };
        found.all("key").map(|key| self.key(key, of, form, kinds)).last()
    }

    /// `key: value` in a literal or a pattern, or a keyword argument.
    fn entry(&mut self, found: &Match, key: Node, context: Context<'a>, subject: ExprId, mark: Mark, kinds: Kinds) {
        let (range, name) = (self.range(key), self.spelling(key).to_owned());
        let member = if found.setting("is") == Some("keyword") {
            let callee = match self.index.exprs[subject] {
                Expr::Argument { callee, .. } => callee,
                _ => UNKNOWN,
            };
            let keyword = self.add(Expr::Keyword { callee, name, beside: mark.given });
            self.mark(key).is_done = true;
            self.record(range, keyword, Form::Keyword);
            keyword
        } else if found.setting("is") == Some("or-name") {
            let name = self.add(Expr::Name { name, scope: context.scope, at: range.start, kinds });
            let either = self.add(Expr::KeyOrName { of: subject, name });
            self.mark(key).is_done = true;
            self.record(range, either, Form::Key);
            either
        } else {
            self.key(key, subject, if context.declares.is_some() { Form::Member } else { Form::Key }, kinds)
        };
        found.all("keyed").for_each(|value| self.pass(value, context.declares, member));
    }

    fn call(&mut self, node: Node, found: &Match, context: Context, kinds: Kinds) -> Expr {
        let callee = self.member(found, context, kinds).unwrap_or_else(|| self.captured(found, "callee"));
        for (position, argument) in found.all("argument").enumerate() {
            self.mark(argument).subject = self.add(Expr::Argument { callee, position });
        }
        if self.index.dialect.has("keywords") && self.has_name(node) {
            let arguments = found.all("argument").map(|argument| self.slot(argument)).collect();
            let arguments = self.add(Expr::Union(arguments));
            found.all("argument").for_each(|argument| self.mark(argument).given = arguments);
        }
        if found.get("attribute").is_some() {
            let properties = self.add(Expr::Argument { callee, position: 0 });
            found.all("attribute").for_each(|attribute| self.mark(attribute).subject = properties);
        }
        match found.setting("gives") {
            Some(gives) => {
                let (of, call) = (self.captured(found, "container"), self.add(Expr::Call(callee)));
                Expr::ContainerCall { of, gives_element: gives == "element", call }
            }
            None => Expr::Call(callee),
        }
    }

    /// A decorator is passed the definition that it is part of, or else the one after it.
    fn decorator(&mut self, node: Node, found: &Match) {
        if !self.notes_passed {
            return;
        }
        let callee = self.captured(found, "callee");
        let to = self.add(Expr::Argument { callee, position: 0 });
        for decorated in node.parent().into_iter().chain(definition_after(node)) {
            let passed = Passed { range: self.range(node), value: self.slot(decorated), to };
            self.index.passed.push(passed);
        }
    }

    fn annotation(&mut self, node: Node) {
        if let Some(definition) = self.has_name(node).then(|| definition_after(node)).flatten() {
            self.attributes.push((self.range(node), self.range(definition).start));
        }
    }

    fn has_name(&self, node: Node) -> bool {
        !self.words_in(self.range(node)).is_empty()
    }

    /// Takes `node` for the name of a member of `of`, unless it is being defined.
    pub(super) fn key(&mut self, node: Node, of: ExprId, form: Form, kinds: Kinds) -> ExprId {
        let range = self.name_range(node);
        let member = self.member_of(of, self.name_of(node), kinds);
        if self.mark(node).declares.is_none() {
            self.mark(node).is_done = true;
            self.record(range, member, form);
        }
        member
    }

    pub(super) fn member_of(&mut self, of: ExprId, name: &str, kinds: Kinds) -> ExprId {
        self.add(Expr::Member { of, name: name.to_owned(), kinds })
    }
}

/// What a decorator or an attribute is about, past any others.
fn definition_after(node: Node) -> Option<Node> {
    let mut after = std::iter::successors(Some(node), Node::next_named_sibling);
    after.find(|next| next.kind() != node.kind() && !next.is_extra())
}
