//! What a member's own name and its type's bases say of foreign code's use of it.

use std::collections::BTreeSet;

use super::exposure::{Exposure, Through};
use super::library::Library;
use crate::references::family::Family;
use crate::references::index::{Base, Expr, ExprId, Form, Kind, Kinds, Language, Members, ScopeKind};
use crate::references::names::lists;
use crate::references::paths::file_name;
use crate::references::project::FileId;
use crate::references::resolver::Resolver;
use crate::references::shape::Shape;
use crate::references::value::{BaseIs, Definition, In, Type};

pub const IMPOSED: &str = "it implements something from outside the project";
const LOOKED_UP: &str = "the language or its library looks for a method of that name";
const UNCALLED: &str = "no sure use calls it, so it may override a method of its base class from outside the project";

const LOMBOK_ANNOTATIONS: [&str; 7] = ["Data", "Value", "Getter", "Setter", "Builder", "SuperBuilder", "With"];

#[derive(Default)]
pub struct Foreign {
    /// Why the member has to keep its name.
    pub obstacle: Option<&'static str>,
    /// The same, if the project never calls it.
    pub obstacle_if_uncalled: Option<&'static str>,
    pub exposures: Vec<Exposure>,
    /// The types that have or inherit it, unless it is hidden from foreign code.
    pub types: BTreeSet<Type>,
    /// For a parameter, the method that the rest is about.
    pub method: Option<String>,
}

impl Foreign {
    /// `files` are searched for the types that inherit the member.
    pub fn of(resolver: &Resolver, target: Definition, family: &Family, files: &[FileId]) -> Self {
        let (index, binding, name) = (resolver.index(target.file), resolver.binding(target), resolver.name(target));
        let (language, is_method) = (index.dialect.language, binding.kind == Kind::Method);
        let is_special = language == Language::Python && name.starts_with("__") && name.ends_with("__");
        let refusal = |why| Self { obstacle: Some(why), ..Self::default() };
        if is_method && (is_special || binding.is_hook || lists(index.dialect.hooks, name)) {
            return refusal(LOOKED_UP);
        }
        if let Some(exposure) = generated_methods(resolver, target) {
            return Self { exposures: vec![exposure], ..Self::default() };
        }
        if binding.kind == Kind::Parameter && index.dialect.has("keywords") {
            return Self::of_parameter(resolver, target, files).unwrap_or_default();
        }
        if !index.is_member(binding) || is_hidden(resolver, target) {
            return Self::default();
        }
        if family.sure.iter().any(|&member| is_declared_to_implement(resolver, member)) {
            return refusal(IMPOSED);
        }
        let Some(library) = Library::of(language) else {
            return Self { exposures: unknown_traits(resolver, family), ..Self::default() };
        };
        let types = types_with(resolver, target, family, files);
        if is_used_on_a_base(resolver, family, &types) {
            return refusal(IMPOSED);
        }
        let (mut exposures, is_imposed) = bases_that_may_have(resolver, library, &types, name);
        if is_imposed {
            return refusal(IMPOSED);
        }
        let may_override = is_method && !exposures.is_empty();
        if may_override && library.dispatches(name) {
            return refusal(LOOKED_UP);
        }
        // Java marks its overrides as a rule. Elsewhere, a method that is never called is likely to be one.
        let obstacle_if_uncalled = (may_override && language != Language::Java).then_some(UNCALLED);
        if language == Language::Go {
            exposures.extend(types.iter().find_map(|&of| standard_interface(resolver, library, target, of)));
        }
        Self { obstacle_if_uncalled, exposures, types, ..Self::default() }
    }

    /// A base that may call a method may pass its parameters by keyword.
    fn of_parameter(resolver: &Resolver, parameter: Definition, files: &[FileId]) -> Option<Self> {
        let (index, binding) = (resolver.index(parameter.file), resolver.binding(parameter));
        let function = &index.scopes[binding.scope];
        let method = parameter.with(index.named(function.parent?, &function.name, Kinds::named("method")).next()?);
        let is_receiver = matches!(index.exprs[binding.values[0]], Expr::This(_) | Expr::OwnType(_));
        if is_receiver || is_hidden(resolver, method) {
            return None;
        }
        let types = types_with(resolver, method, &Family::of(resolver, method, files), files);
        let (exposures, _) =
            bases_that_may_have(resolver, Library::of(index.dialect.language)?, &types, &function.name);
        Some(Self { exposures, types, method: Some(function.name.clone()), ..Self::default() })
    }
}

/// Whether a bare name is in a class that may get it from a foreign base, and so hide that of a class round it.
///
/// ```text
/// class Job { String getName() {…}  Thread worker = new Thread() { void run() { log(getName()); } }; }
/// ```
pub fn may_be_inherited(resolver: &Resolver, expr: In<ExprId>) -> bool {
    let index = resolver.index(expr.file);
    let (Expr::Name { name, scope, kinds, .. }, Members::Everywhere) = (&index.exprs[expr.id], index.dialect.members)
    else {
        return false;
    };
    let types = index.outwards(*scope).filter(|&id| index.scopes[id].kind == ScopeKind::Type).map(|id| expr.with(id));
    let inner = types.take_while(|&of| resolver.members(of, name, *kinds).is_empty()).collect();
    Library::of(index.dialect.language)
        .is_some_and(|library| !bases_that_may_have(resolver, library, &inner, name).0.is_empty())
}

/// Lombok names methods after a field.
fn generated_methods(resolver: &Resolver, field: Definition) -> Option<Exposure> {
    let (text, binding) = (resolver.project.text(field.file), resolver.binding(field));
    let is_java_field = binding.kind == Kind::Field && resolver.index(field.file).dialect.language == Language::Java;
    if !is_java_field || !text.contains("lombok.") {
        return None;
    }
    let is_asked = |name: &&str| text.contains(&format!("@{name}")) || text.contains(&format!("@lombok.{name}"));
    let annotation = LOMBOK_ANNOTATIONS.into_iter().find(is_asked)?;
    Some(Exposure { file: field.file, range: binding.name.clone(), through: Through::Generated(annotation) })
}

/// The types that have or inherit a member.
fn types_with(resolver: &Resolver, member: Definition, family: &Family, files: &[FileId]) -> BTreeSet<Type> {
    let (name, language) = (resolver.name(member), resolver.index(member.file).dialect.language);
    let has_it = |of: &Type| resolver.members(*of, name, Kinds::ALL).iter().any(|it| family.sure.contains(it));
    let owners = family.sure.iter().flat_map(|&it| resolver.owners(resolver.scope_of(it)));
    resolver.types(files, language).filter(has_it).chain(owners).collect()
}

/// The outside bases of `types` that are not known to lack `name`, and whether one is known to have it.
fn bases_that_may_have(
    resolver: &Resolver,
    library: &Library,
    types: &BTreeSet<Type>,
    name: &str,
) -> (Vec<Exposure>, bool) {
    let (mut exposures, mut is_known) = (Vec::new(), false);
    let declarations = types.iter().flat_map(|&of| resolver.redeclarations(of).into_iter().chain([of]));
    for of in BTreeSet::from_iter(declarations.flat_map(|of| resolver.ancestry(of).types)) {
        for base in resolver.outside_bases(of) {
            let spelled = resolver.index(of.file).last_name(base.expr).unwrap_or_default();
            let is_standard = resolver.origins(of.with(base.expr)).iter().all(|module| library.has_module(module));
            let has_it = library.base_has(spelled, name).filter(|_| is_standard);
            is_known |= has_it == Some(true);
            exposures.extend((has_it != Some(false)).then(|| through_base(resolver, of, base)));
        }
    }
    (exposures, is_known)
}

/// In Rust only a trait can ask for a name, and one that can't be found may be foreign.
///
/// ```text
/// use std::io::prelude::*;
/// impl Read for Cart { fn read … }
/// ```
fn unknown_traits(resolver: &Resolver, family: &Family) -> Vec<Exposure> {
    let blocks = family.sure.iter().map(|&member| resolver.scope_of(member));
    let impls = BTreeSet::from_iter(blocks.filter(|&block| resolver.scope(block).owner.is_some()));
    let traits = |of: Type| resolver.outside_bases(of).map(move |base| through_base(resolver, of, base));
    impls.into_iter().flat_map(traits).collect()
}

/// A Go type implements an interface just by having its methods: with `Less` and `Swap`, `Len` is `sort.Interface`'s.
fn standard_interface(resolver: &Resolver, library: &Library, method: Definition, of: Type) -> Option<Exposure> {
    let shape = Shape::of(resolver, of);
    let names =
        library.protocols_with(resolver.name(method)).find(|names| shape.defines_all(resolver, names.split(' ')))?;
    Some(Exposure {
        file: method.file,
        range: resolver.binding(method).name.clone(),
        through: Through::Interface(names),
    })
}

fn through_base(resolver: &Resolver, of: Type, base: &Base) -> Exposure {
    let name = resolver.index(of.file).last_name(base.expr).unwrap_or("…");
    let mut head = base.expr;
    while let Expr::Call(inner) | Expr::Index { of: inner, .. } = resolver.index(of.file).exprs[head] {
        head = inner;
    }
    let is_own = !resolver.definitions(of.with(head)).is_empty()
        && resolver.origins(of.with(base.expr)).iter().all(String::is_empty)
        && !resolver.bases(of).contains(&BaseIs::Foreign);
    let through = if is_own { Through::ComputedBase } else { Through::Base };
    Exposure { file: of.file, range: base.range.clone(), through: through(name.to_owned()) }
}

/// Foreign code can't name it, or does not care what it is called.
///
/// ```text
/// #size    __size    private size()    func (c Cart) size()    def test_size(self), in a file of tests
/// ```
fn is_hidden(resolver: &Resolver, member: Definition) -> bool {
    let (binding, name) = (resolver.binding(member), resolver.name(member));
    let is_test = || name.starts_with("test") && file_name(resolver.project.path(member.file)).contains("test");
    binding.is_private
        || match resolver.index(member.file).dialect.language {
            Language::Python => name.starts_with("__") || is_test(),
            Language::Ecmascript => name.starts_with('#'),
            // A field only hides its base's.
            Language::Go => binding.kind == Kind::Field || !name.starts_with(char::is_uppercase),
            Language::Java => binding.kind == Kind::Field,
            Language::Rust => false,
        }
}

/// ```text
/// impl Display for Cart { fn fmt … }
/// class Job extends Thread { @Override void run() … }
/// ```
fn is_declared_to_implement(resolver: &Resolver, member: Definition) -> bool {
    let block = resolver.scope_of(member);
    let has_foreign_base = |&of: &Type| resolver.bases(of).contains(&BaseIs::Foreign);
    if resolver.scope(block).owner.is_some() {
        return has_foreign_base(&block);
    }
    let types = resolver.ancestry(block).types;
    let has_it = |&base: &Type| !resolver.own_members(base, resolver.name(member), Kinds::ALL).is_empty();
    resolver.binding(member).overrides && types.iter().any(has_foreign_base) && !types[1..].iter().any(has_it)
}

/// The project's own code shows that a foreign base has the member too.
///
/// ```text
/// super().feed()    HTMLParser.feed(self)    Base.prototype.feed.call(this)
/// ```
fn is_used_on_a_base(resolver: &Resolver, family: &Family, types: &BTreeSet<Type>) -> bool {
    let open: Vec<Type> = types.iter().copied().filter(|&of| resolver.ancestry(of).is_open).collect();
    let names_of =
        |of: Type| resolver.outside_bases(of).filter_map(move |base| resolver.index(of.file).last_name(base.expr));
    let bases: Vec<&str> = open.iter().flat_map(|&of| resolver.ancestry(of).types).flat_map(names_of).collect();
    // An unknown base may be the project's, and its namesake is then a doubt.
    let is_settled = |of: Type| family.doubtful.is_empty() || !resolver.ancestry(of).has_unknown_base;
    let is_base = |receiver: In<ExprId>| {
        let index = resolver.index(receiver.file);
        let class = match &index.exprs[receiver.id] {
            Expr::Super(scope) => {
                let own = index.own_type(*scope).map(|id| receiver.with(id));
                return own.is_some_and(|own| open.contains(&own) && is_settled(own));
            }
            Expr::Member { of, name, .. } if name == "prototype" => *of,
            _ => receiver.id,
        };
        index.last_name(class).is_some_and(|class| bases.contains(&class)) && open.iter().all(|&of| is_settled(of))
    };
    let has_such_a_use = |&file: &FileId| {
        let Some(index) = resolver.project.index(file) else { return false };
        index.uses.iter().filter(|each| each.form == Form::Member).any(|each| {
            matches!(index.exprs[each.expr], Expr::Member { of, .. } if is_base(In { file, id: of }))
                && resolver.definitions(In { file, id: each.expr }).is_empty()
        })
    };
    !open.is_empty() && resolver.project.candidates.iter().any(has_such_a_use)
}
