//! Says of one identifier whether it is the symbol's, another's or doubtful.

use std::ops::Range;

use super::family::Family;
use super::foreign::may_be_inherited;
use super::index::{Expr, ExprId, Form, Index, Kind, Kinds, Language, Members, Use};
use super::names::lists;
use super::project::FileId;
use super::receiver::{KEYS, receiver};
use super::resolver::Resolver;
use super::site::{Part, Site, Verdict};
use super::value::{Definition, In, Meaning, Value};

pub struct Judge<'a> {
    pub resolver: &'a Resolver<'a>,
    pub target: Definition,
    pub family: Family,
    /// Of the target's file.
    index: &'a Index,
}

impl<'a> Judge<'a> {
    /// `files` are searched for the classes that inherit the target.
    pub fn new(resolver: &'a Resolver<'a>, target: Definition, files: &[FileId]) -> Self {
        let family = Family::of(resolver, target, files);
        let mut judge = Self { resolver, target, family, index: resolver.index(target.file) };
        judge.doubt_alternatives(files);
        judge
    }

    /// Where `x.size` may be this member or another, as with a union of types, the other has to keep the same name.
    ///
    /// ```text
    /// def f(x: Cart | Crate): x.size        Crate.size is a doubt for Cart.size
    /// ```
    fn doubt_alternatives(&mut self, files: &[FileId]) {
        let project = self.resolver.project;
        for &file in files {
            let uses = project.index(file).into_iter().flat_map(|index| &index.uses);
            for each in uses.filter(|each| each.form == Form::Member) {
                let meanings = self.resolver.meaning(In { file, id: each.expr });
                if meanings.len() > 1 && meanings.iter().any(|meaning| self.is_ours(meaning)) {
                    Meaning::definitions(meanings).for_each(|other| self.family.doubt(other));
                }
            }
        }
    }

    fn is_ours(&self, meaning: &Meaning) -> bool {
        matches!(meaning, Meaning::Defined(definition) if self.family.sure.contains(definition))
    }

    /// Whether it defines the symbol, and does not just import it.
    fn is_own(&self, file: FileId, each: &Use) -> bool {
        matches!(self.resolver.index(file).exprs[each.expr], Expr::Binding(id) if self.family.sure.contains(&In { file, id }))
    }

    /// A shorthand such as `{ user }` is judged twice: as a name, and as a key.
    pub fn site(&self, file: FileId, each: &Use) -> Site {
        let is_definition = each.form == Form::Definition;
        let mut site = self.judged(In { file, id: each.expr }, each.range.clone(), each.form);
        (site.is_definition, site.is_keyword) = (is_definition, each.form == Form::Keyword);
        let Some((start, key)) = each.shorthand else { return site };
        if !self.index.is_member(self.resolver.binding(self.target)) && self.is_own(file, each) {
            return Site { part: Part::Value(start), ..site };
        }
        let key =
            self.judged(In { file, id: key }, each.range.clone(), if is_definition { Form::Member } else { Form::Key });
        match (key.verdict, site.verdict) {
            (Verdict::Other, _) => Site { part: Part::Value(start), ..site },
            (_, Verdict::Other) => Site { part: Part::Key(start), ..key },
            (Verdict::Doubtful, Verdict::Sure) => Site { part: Part::Both(start), ..key },
            (Verdict::Doubtful, _) => key,
            _ => site,
        }
    }

    fn judged(&self, expr: In<ExprId>, range: Range<usize>, form: Form) -> Site {
        let meanings = self.resolver.meaning(expr);
        let mut verdicts = meanings.iter().map(|meaning| self.verdict(meaning, expr, form));
        let first = verdicts.next().unwrap_or(Verdict::Other);
        let verdict = if verdicts.all(|verdict| verdict == first) { first } else { Verdict::Doubtful };
        let (is_doubtful, has_ours) = (verdict == Verdict::Doubtful, meanings.iter().any(|each| self.is_ours(each)));
        Site {
            group: if is_doubtful { self.group(&meanings, expr.file, &range, form) } else { String::new() },
            is_bound: verdict == Verdict::Sure || (form == Form::Name && has_ours),
            is_mixed: is_doubtful && (has_ours || self.resolver.has_untyped_receiver(expr)),
            ..Site::new(expr.file, range, verdict)
        }
    }

    /// ```text
    /// backup.run()           Backup, if that is known to be its type, and otherwise backup
    /// { run: f }             {}
    /// getattr(x, "run")      {}
    /// ```
    fn group(&self, meanings: &[Meaning], file: FileId, range: &Range<usize>, form: Form) -> String {
        let text = self.resolver.project.text(file);
        let group = match meanings {
            [Meaning::Defined(other)] if self.family.doubtful.contains(other) => {
                Some(self.resolver.scope(self.resolver.scope_of(*other)).name.clone())
            }
            _ if matches!(form, Form::Key | Form::Keyword) => None,
            _ => Some(receiver(text, range)).filter(|receiver| {
                form != Form::Member || *receiver != text[range.clone()] || text[..range.start].ends_with('.')
            }),
        };
        group.filter(|group| !group.is_empty()).unwrap_or_else(|| KEYS.to_owned())
    }

    /// Besides what is unknown, these are doubtful:
    ///
    /// ```text
    /// def test_total(cart)       any parameter, if the symbol is a pytest fixture
    /// shape! { size => }         a bare token, which the macro may use as a member
    /// def f(x: dict): x.total    on a basic type that has no such member, so that the annotation is not all
    /// parser.feed()              on a foreign type, if the symbol's type extends one or its trait is on one
    /// ```
    fn verdict(&self, meaning: &Meaning, expr: In<ExprId>, form: Form) -> Verdict {
        let target = self.resolver.binding(self.target);
        let is_doubtful = match meaning {
            _ if self.is_ours(meaning) && self.index.is_member(target) && may_be_inherited(self.resolver, expr) => true,
            _ if self.is_ours(meaning) => return Verdict::Sure,
            Meaning::Defined(other) => {
                let binding = self.resolver.binding(*other);
                self.family.doubtful.contains(other)
                    || (target.is_injected && binding.kind == Kind::Parameter)
                    || (form == Form::Token
                        && !self.resolver.index(other.file).is_local(binding)
                        && self.index.is_member(target))
            }
            Meaning::Just(Value::Unknown) => self.may_be(expr, form),
            Meaning::Just(_) if form == Form::Token => self.may_be(expr, form),
            Meaning::Just(Value::Builtin) if form == Form::Member && self.is_lacked_by_builtins() => {
                self.may_be(expr, form)
            }
            Meaning::Just(value) => {
                (self.family.is_on_foreign_types || (self.family.has_foreign_base && *value == Value::ForeignInstance))
                    && form == Form::Member
                    && self.may_be(expr, form)
            }
        };
        if is_doubtful { Verdict::Doubtful } else { Verdict::Other }
    }

    fn is_undefined_name(&self, expr: In<ExprId>) -> bool {
        matches!(self.resolver.index(expr.file).exprs[expr.id], Expr::Name { .. })
            && self.resolver.definitions(expr).is_empty()
    }

    fn is_lacked_by_builtins(&self) -> bool {
        let (members, name) = (self.index.dialect.builtin_members, self.resolver.name(self.target));
        !members.is_empty() && !name.starts_with("__") && !lists(members, name)
    }

    /// Whether something unknown, written in this form, can be the target: `x.size` can't be a local, nor a bare
    /// `size` a Python method.
    fn may_be(&self, expr: In<ExprId>, form: Form) -> bool {
        let (target, dialect) = (self.resolver.binding(self.target), &self.index.dialect);
        let (is_member, is_local) = (self.index.is_member(target), self.index.is_local(target));
        let kinds = match &self.resolver.index(expr.file).exprs[expr.id] {
            Expr::Name { kinds, .. } if form != Form::Token => *kinds,
            Expr::Member { name, .. } if name != self.resolver.name(self.target) => return false,
            Expr::Member { name, .. } if name.starts_with('#') && expr.file != self.target.file => return false,
            // A receiver that nothing defines may be a package.
            Expr::Member { of, kinds, .. } if self.is_undefined_name(expr.with(*of)) => *kinds,
            Expr::Member { kinds, .. } => kinds.and(dialect.reachable),
            _ => Kinds::ALL,
        };
        let is_variant = dialect.language == Language::Rust && target.kind == Kind::Type;
        kinds.has(target.kind)
            && match form {
                // A class's annotated variable may be a dataclass's field.
                Form::Keyword => target.kind == Kind::Parameter || (is_member && target.kind == Kind::Variable),
                Form::Path => false,
                _ if is_local => false,
                Form::Name | Form::Definition => !is_member || dialect.members == Members::Everywhere || is_variant,
                Form::Member | Form::Token => true,
                Form::Key => is_member || dialect.language == Language::Rust,
            }
    }
}
