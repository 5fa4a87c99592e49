//! Which definitions of a name are one symbol, and which others may have to keep the same name.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::index::{Imports, Kind, Kinds, ScopeKind, TOP};
use super::project::{FileId, folder_of};
use super::resolver::Resolver;
use super::value::{Definition, In, Meaning, Type, Value};

/// A definition with its overloads, overrides and other assignments.
#[derive(Default)]
pub struct Family {
    pub sure: HashSet<Definition>,
    pub doubtful: HashSet<Definition>,
    /// It is also a member of types from outside the project, through a trait.
    pub is_on_foreign_types: bool,
    /// Its type extends one from outside the project, so a value declared as that may be its own.
    pub has_foreign_base: bool,
    /// It implements or overrides something from outside the project, which can't be renamed.
    pub is_imposed: bool,
    /// If a structural type has the name: the types that have or inherit it, whose subtypes may fit that one.
    pub lineage: Vec<String>,
    links: HashMap<Definition, Vec<Definition>>,
}

impl Family {
    /// `files` are searched for classes that join two bases.
    pub fn of(resolver: &Resolver, target: Definition, files: &[FileId]) -> Self {
        let (index, binding) = (resolver.index(target.file), resolver.binding(target));
        let (name, mut family) = (resolver.name(target), Self::default());
        let kinds = compatible(resolver, target);
        let is_inherited = index.is_member(binding) && !name.starts_with('#');
        if is_inherited {
            family.link_members(resolver, name, kinds, files, index.dialect.imports);
        } else if binding.kind == Kind::Parameter {
            family.link(parameters(resolver, target, files));
        }
        let siblings = index.named(binding.scope, name, kinds).map(|id| target.with(id));
        let is_same = |other: &Definition| {
            let other = resolver.binding(*other);
            other.kind != Kind::Import && (other.end == binding.end || !(other.is_ordered || binding.is_ordered))
        };
        family.link(siblings.filter(is_same).collect());
        if binding.scope == TOP {
            let twins = Meaning::definitions(resolver.in_own_package(target.file, name, kinds));
            let is_twin = |twin: &Definition| {
                index.dialect.imports != Imports::Python || is_stub(resolver, *twin) != is_stub(resolver, target)
            };
            family.link(twins.filter(is_twin).chain([target]).collect());
        }
        family.sure = family.component(target);
        if is_inherited {
            family.look_outside(resolver);
            family.doubt_lookalikes(resolver, name, kinds, files, index.dialect.imports);
        }
        family
    }

    fn link(&mut self, group: Vec<Definition>) {
        for pair in group.windows(2) {
            self.links.entry(pair[0]).or_default().push(pair[1]);
            self.links.entry(pair[1]).or_default().push(pair[0]);
        }
    }

    fn component(&self, start: Definition) -> HashSet<Definition> {
        let (mut all, mut next) = (HashSet::from([start]), vec![start]);
        while let Some(each) = next.pop() {
            next.extend(self.links.get(&each).into_iter().flatten().filter(|&&other| all.insert(other)));
        }
        all
    }

    /// Takes `definition` and all that is linked to it for doubtful. Says whether that is new.
    pub fn doubt(&mut self, definition: Definition) -> bool {
        let is_new = !self.sure.contains(&definition) && !self.doubtful.contains(&definition);
        if is_new {
            self.doubtful.extend(self.component(definition));
        }
        is_new
    }

    fn link_members(&mut self, resolver: &Resolver, name: &str, kinds: Kinds, files: &[FileId], imports: Imports) {
        for block in blocks(resolver, files, imports) {
            let scope = resolver.scope(block);
            let own = |block: Type| resolver.own_members(block, name, kinds);
            let related: Vec<Type> = match imports {
                Imports::Rust | Imports::Go if own(block).is_empty() => continue,
                // A trait's method is one with those that implement it, but not with a namesake on the same type.
                Imports::Rust if scope.owner.is_some() && !scope.bases.is_empty() => {
                    resolver.bases(block).into_iter().flatten().chain([block]).collect()
                }
                Imports::Rust | Imports::Go => {
                    let extensions = owners(resolver, block).flat_map(|owner| resolver.extensions_of(owner).to_vec());
                    extensions.filter(|&other| resolver.scope(other).bases.is_empty()).chain([block]).collect()
                }
                _ => [resolver.ancestry(block).types, redeclarations(resolver, block)].concat(),
            };
            self.link(related.into_iter().flat_map(own).collect());
        }
    }

    fn look_outside(&mut self, resolver: &Resolver) {
        for &member in &self.sure {
            let block = member.with(resolver.binding(member).scope);
            let is_extension = resolver.scope(block).owner.is_some();
            self.is_on_foreign_types |=
                is_extension && (owners(resolver, block).next().is_none() || is_blanket(resolver, block));
            let ancestry = resolver.ancestry(block);
            self.has_foreign_base |= ancestry.is_open && !is_extension && !resolver.scope(block).is_trait;
            let inherits = || {
                ancestry.types[1..]
                    .iter()
                    .any(|&base| !resolver.own_members(base, resolver.name(member), Kinds::ALL).is_empty())
            };
            self.is_imposed |= if is_extension {
                resolver.bases(block).contains(&Err(false))
            } else {
                let is_outside = |&each: &Type| resolver.bases(each).contains(&Err(false));
                resolver.binding(member).overrides && ancestry.types.iter().any(is_outside) && !inherits()
            };
        }
    }

    /// Namesakes that nothing declares to be related, but may be.
    ///
    /// ```text
    /// interface Job { run(): void }     class Backup { run() {} }     a Backup is a Job, with no `implements`
    /// class Copy(make_base()):          def run(self): …              the base may be the class being renamed
    /// ```
    fn doubt_lookalikes(&mut self, resolver: &Resolver, name: &str, kinds: Kinds, files: &[FileId], imports: Imports) {
        let has_name = |block: &Type| !resolver.own_members(*block, name, kinds).is_empty();
        let blocks = blocks(resolver, resolver.project.candidates, imports).filter(has_name);
        let mut shapes: Vec<(Definition, Shape)> =
            blocks.map(|block| (resolver.own_members(block, name, kinds)[0], Shape::of(resolver, block))).collect();
        let mut next: Vec<_> = shapes.extract_if(.., |(member, _)| self.sure.contains(member)).collect();
        let ours = next.iter().map(|(_, shape)| shape);
        let (may_inherit, has_trait) = ours.fold((false, false), |(open, of_a_trait), shape| {
            (open || shape.has_unknown_base, of_a_trait || shape.is_trait)
        });
        for (member, shape) in &shapes {
            let is_related = match imports {
                Imports::Rust => {
                    (shape.has_unknown_base && has_trait) || (may_inherit && shape.is_trait) || shape.has_unknown_owner
                }
                _ => may_inherit || shape.has_unknown_base,
            };
            if is_related {
                self.doubt(*member);
            }
        }
        if shapes.iter().chain(&next).any(|(_, shape)| shape.required.is_some()) {
            for (member, heir) in heirs(resolver, name, kinds, files, imports) {
                self.lineage.push(resolver.scope(heir).name.clone());
                if !has_name(&heir) {
                    if self.sure.contains(&member) { &mut next } else { &mut shapes }
                        .push((member, Shape::of(resolver, heir)));
                }
            }
        }
        while let Some((own, known)) = next.pop() {
            let is_tied =
                |(member, shape): &mut (Definition, Shape)| *member == own || shape.fits(&known) || known.fits(shape);
            for (member, shape) in shapes.extract_if(.., is_tied) {
                self.doubt(member);
                next.push((member, shape));
            }
        }
    }
}

/// Each type that has or inherits a member called `name`, after that member.
///
/// ```text
/// type Job interface { Name(); Run() }
/// func (base) Name()                      base is no Job,
/// type Backup struct { base }             but with a Run of its own, Backup is one
/// ```
fn heirs(resolver: &Resolver, name: &str, kinds: Kinds, files: &[FileId], imports: Imports) -> Vec<(Definition, Type)> {
    let (project, mut files) = (resolver.project, files.to_vec());
    if imports == Imports::Go {
        let folders: BTreeSet<&str> = project.candidates.iter().map(|&file| folder_of(project.path(file))).collect();
        files.extend(folders.into_iter().flat_map(|folder| resolver.modules.in_folder(folder, ".go")));
        project.prepare(&files);
    }
    files.sort_unstable();
    files.dedup();
    let types = blocks(resolver, &files, imports).filter(|&block| resolver.scope(block).owner.is_none());
    types.filter_map(|each| Some((*resolver.members(each, name, kinds).first()?, each))).collect()
}

/// What tells whether one type can stand for another.
struct Shape<'a> {
    members: HashSet<&'a str>,
    /// For a structural type, the members that another needs.
    required: Option<Vec<&'a str>>,
    is_open: bool,
    has_unknown_base: bool,
    has_unknown_owner: bool,
    is_trait: bool,
}

impl<'a> Shape<'a> {
    fn of(resolver: &Resolver<'a>, block: Type) -> Self {
        let (scope, owner) = (resolver.scope(block), owners(resolver, block).next());
        let is_rust = resolver.index(block.file).dialect.imports == Imports::Rust;
        let ancestry = resolver.ancestry(owner.filter(|_| !is_rust).unwrap_or(block));
        let extensions =
            ancestry.types.iter().filter(|_| !is_rust).flat_map(|&each| resolver.extensions_of(each).to_vec());
        let members = extensions.chain(ancestry.types.iter().copied()).flat_map(|each| {
            let index = resolver.index(each.file);
            let named = resolver.scope(each).names.iter().map(|(name, ids)| (name.as_str(), &index.bindings[ids[0]]));
            named.filter(|(_, binding)| index.is_member(binding))
        });
        let members: Vec<_> = members.collect();
        let required = members.iter().filter(|(_, binding)| !binding.is_optional).map(|(name, _)| *name);
        Self {
            required: scope.is_structural.then(|| required.collect()),
            members: members.iter().map(|(name, _)| *name).collect(),
            is_open: ancestry.is_open && !scope.is_structural,
            has_unknown_base: if is_rust {
                resolver.bases(block).contains(&Err(true))
            } else {
                ancestry.has_unknown_base
            },
            has_unknown_owner: scope.bases.is_empty() && owner.is_none(),
            is_trait: scope.is_trait,
        }
    }

    fn fits(&self, other: &Self) -> bool {
        other
            .required
            .as_ref()
            .is_some_and(|names| self.is_open || names.iter().all(|name| self.members.contains(name)))
    }
}

/// The kinds that can't share a name with `definition`: a Rust or Java field can, with a method.
fn compatible(resolver: &Resolver, definition: Definition) -> Kinds {
    let kind = resolver.binding(definition).kind;
    let (index, binding) = (resolver.index(definition.file), resolver.binding(definition));
    if !index.dialect.has("namespaces") || (kind == Kind::Parameter && index.is_member(binding)) {
        return Kinds::ALL;
    }
    let spaces = ["function method constant", "type generic module", "field", "variable parameter", "macro"];
    spaces.map(Kinds::named).into_iter().find(|space| space.has(kind)).unwrap_or(Kinds::ALL)
}

pub fn blocks(resolver: &Resolver, files: &[FileId], imports: Imports) -> impl Iterator<Item = Type> {
    let indexes = files.iter().filter_map(|&file| Some((file, resolver.project.index(file)?)));
    indexes.filter(move |(_, index)| index.dialect.imports == imports).flat_map(|(file, index)| {
        let types = index.scopes.iter().enumerate().filter(|(_, scope)| scope.kind == ScopeKind::Type);
        types.map(move |(id, _)| In { file, id })
    })
}

fn owners(resolver: &Resolver, block: Type) -> impl Iterator<Item = Type> + use<> {
    resolver
        .extended(block)
        .into_iter()
        .filter_map(|value| if let Value::Instance(of) = value { Some(of) } else { None })
}

/// `impl<T: Read> Parse for T`
fn is_blanket(resolver: &Resolver, block: Type) -> bool {
    owners(resolver, block).any(|owner| resolver.scope(owner).is_trait)
}

/// The same type as declared elsewhere: in a stub, in the other branch of an `if`, or as a merged interface.
fn redeclarations(resolver: &Resolver, of: Type) -> Vec<Type> {
    let (index, scope) = (resolver.index(of.file), resolver.scope(of));
    let (Some(parent), kinds) = (scope.parent, Kinds::named("type")) else { return Vec::new() };
    if parent != TOP {
        return Vec::new();
    }
    let own = index.named(parent, &scope.name, kinds).map(|id| of.with(id));
    let stubs = Meaning::definitions(resolver.in_own_package(of.file, &scope.name, kinds))
        .filter(|&other| is_stub(resolver, other));
    let values = own.chain(stubs).filter(|&each| resolver.binding(each).kind == Kind::Type);
    let values = values.flat_map(|each| resolver.instance(each.with(resolver.binding(each).values[0])));
    values.filter_map(|value| if let Value::Instance(other) = value { Some(other) } else { None }).collect()
}

fn is_stub(resolver: &Resolver, definition: Definition) -> bool {
    resolver.project.path(definition.file).ends_with(".pyi")
}

/// The parameters of the same name in the overloads and overrides of a parameter's function.
fn parameters(resolver: &Resolver, parameter: Definition, files: &[FileId]) -> Vec<Definition> {
    let index = resolver.index(parameter.file);
    let function = &index.scopes[resolver.binding(parameter).scope];
    let Some(home) = function.parent.filter(|_| index.dialect.has("keywords")) else { return Vec::new() };
    let Some(own) = index.named(home, &function.name, Kinds::ALL).next() else { return Vec::new() };
    let mut functions = Family::default();
    functions.link(index.named(home, &function.name, Kinds::ALL).map(|id| parameter.with(id)).collect());
    if function.name != index.dialect.constructor {
        functions.link_members(resolver, &function.name, Kinds::ALL, files, index.dialect.imports);
    }
    let of_one = |function: Definition| {
        let index = resolver.index(function.file);
        let name_at = resolver.binding(function).name.start;
        let scopes = index.scopes.iter().enumerate().filter(move |(_, scope)| {
            scope.parent == Some(resolver.binding(function).scope) && scope.range.contains(&name_at)
        });
        scopes.flat_map(move |(id, _)| {
            index.named(id, resolver.project.name, Kinds::ALL).map(move |id| function.with(id))
        })
    };
    functions.component(parameter.with(own)).into_iter().flat_map(of_one).collect()
}
