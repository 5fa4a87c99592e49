//! Which definitions of a name are one symbol, and which others may have to keep the same name.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::index::{Kind, Kinds, Language, Scope, ScopeId, ScopeKind, TOP};
use super::paths::folder_of;
use super::project::FileId;
use super::resolver::Resolver;
use super::shape::Shape;
use super::value::{BaseIs, Definition, Meaning, Type};

/// A definition with its overloads, overrides and other assignments.
#[derive(Default)]
pub struct Family {
    pub sure: HashSet<Definition>,
    pub doubtful: HashSet<Definition>,
    /// It is also a member of types from outside the project, through a trait.
    pub is_on_foreign_types: bool,
    /// Its type extends one from outside the project, so a value declared as that may be its own.
    pub has_foreign_base: bool,
    /// If a structural type has the name: the types that have or inherit it, whose subtypes may fit that one.
    pub base_names: Vec<String>,
    /// Between all definitions of the name: those that can reach each other are one symbol.
    links: HashMap<Definition, Vec<Definition>>,
}

impl Family {
    /// `files` are searched for classes that join two bases.
    pub fn of(resolver: &Resolver, target: Definition, files: &[FileId]) -> Self {
        let (index, binding) = (resolver.index(target.file), resolver.binding(target));
        let (name, mut family) = (resolver.name(target), Self::default());
        let kinds = compatible(resolver, target);
        // A Go field can't stand in for a method, but neither can it have the name of one.
        let rivals = if index.dialect.language == Language::Go { Kinds::ALL } else { kinds };
        let is_inherited = index.is_member(binding) && !name.starts_with('#');
        family.link(record_component(resolver, target));
        if is_inherited {
            family.link_members(resolver, name, rivals, files, index.dialect.language);
        } else if binding.kind == Kind::Parameter {
            family.link(parameters(resolver, target, files));
        }
        let siblings = index.named(binding.scope, name, rivals).map(|id| target.with(id));
        let is_same = |other: &Definition| {
            let other = resolver.binding(*other);
            other.kind != Kind::Import && (other.end == binding.end || !(other.is_ordered || binding.is_ordered))
        };
        family.link(siblings.filter(is_same).collect());
        // A Go function may be defined once for each platform, and a Python or JavaScript one again in its stub.
        if binding.scope == TOP {
            let twins = Meaning::definitions(resolver.in_own_package(target.file, name, rivals));
            let is_twin = |twin: &Definition| {
                matches!(index.dialect.language, Language::Go | Language::Java)
                    || resolver.is_in_stub(*twin) != resolver.is_in_stub(target)
            };
            family.link(twins.filter(is_twin).chain([target]).collect());
        }
        family.sure = family.component(target);
        if is_inherited {
            family.look_outside(resolver);
            family.doubt_lookalikes(resolver, name, kinds, files, index.dialect.language);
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

    /// Takes `definition` and all that is linked to it for doubtful.
    pub fn doubt(&mut self, definition: Definition) {
        if !self.sure.contains(&definition) && !self.doubtful.contains(&definition) {
            self.doubtful.extend(self.component(definition));
        }
    }

    /// Links the members that one type has or inherits.
    ///
    /// ```text
    /// class Both(Reader, Writer): pass        Reader.close and Writer.close are now one symbol
    /// ```
    fn link_members(&mut self, resolver: &Resolver, name: &str, kinds: Kinds, files: &[FileId], language: Language) {
        for block in resolver.blocks(files, language) {
            let scope = resolver.scope(block);
            let own = |block: Type| resolver.own_members(block, name, kinds);
            let related: Vec<Type> = match language {
                Language::Rust | Language::Go if own(block).is_empty() => continue,
                // A trait's method is one with those that implement it, but not with a namesake on the same type.
                Language::Rust if scope.owner.is_some() && !scope.bases.is_empty() => {
                    resolver.bases(block).into_iter().filter_map(BaseIs::own).chain([block]).collect()
                }
                Language::Rust | Language::Go => {
                    let extensions = resolver.owners(block).flat_map(|owner| resolver.extensions_of(owner).to_vec());
                    extensions.filter(|&other| resolver.scope(other).bases.is_empty()).chain([block]).collect()
                }
                _ => [resolver.ancestry(block).types, resolver.redeclarations(block)].concat(),
            };
            let is_its = |member: &Definition| resolver.scope_of(*member) == block || resolver.is_inherited(*member);
            self.link(related.into_iter().flat_map(own).filter(is_its).collect());
        }
    }

    /// ```text
    /// impl Parse for String                   it is on a foreign type
    /// class Links(HTMLParser)                 it has a foreign base
    /// ```
    fn look_outside(&mut self, resolver: &Resolver) {
        for &member in &self.sure {
            let block = resolver.scope_of(member);
            let is_extension = resolver.scope(block).owner.is_some();
            self.is_on_foreign_types |=
                is_extension && (resolver.owners(block).next().is_none() || is_blanket(resolver, block));
            self.has_foreign_base |=
                resolver.ancestry(block).is_open && !is_extension && !resolver.scope(block).is_trait;
        }
    }

    /// Namesakes that nothing declares to be related, but may be.
    ///
    /// ```text
    /// interface Job { run(): void }     class Backup { run() {} }     a Backup is a Job, with no `implements`
    /// class Copy(make_base()):          def run(self): …              the base may be the class being renamed
    /// ```
    fn doubt_lookalikes(
        &mut self,
        resolver: &Resolver,
        name: &str,
        kinds: Kinds,
        files: &[FileId],
        language: Language,
    ) {
        let has_name = |block: &Type| !resolver.own_members(*block, name, kinds).is_empty();
        let blocks = resolver.blocks(resolver.project.candidates, language).filter(has_name);
        let mut shapes: Vec<(Definition, Shape)> =
            blocks.map(|block| (resolver.own_members(block, name, kinds)[0], Shape::of(resolver, block))).collect();
        let mut next: Vec<_> = shapes.extract_if(.., |(member, _)| self.sure.contains(member)).collect();
        let ours = next.iter().map(|(_, shape)| shape);
        let (may_inherit, has_trait) = ours.fold((false, false), |(open, of_a_trait), shape| {
            (open || shape.has_unknown_base, of_a_trait || shape.is_trait)
        });
        for (member, shape) in &shapes {
            let is_related = match language {
                Language::Rust => {
                    (shape.has_unknown_base && has_trait) || (may_inherit && shape.is_trait) || shape.has_unknown_owner
                }
                _ => may_inherit || shape.has_unknown_base,
            };
            if is_related {
                self.doubt(*member);
            }
        }
        if shapes.iter().chain(&next).any(|(_, shape)| shape.required.is_some()) {
            for (member, of) in types_with_member(resolver, name, kinds, files, language) {
                self.base_names.push(resolver.scope(of).name.clone());
                if !has_name(&of) {
                    if self.sure.contains(&member) { &mut next } else { &mut shapes }
                        .push((member, Shape::of(resolver, of)));
                }
            }
        }
        while let Some((own, known)) = next.pop() {
            let is_tied = |(member, shape): &mut (Definition, Shape)| {
                *member == own || shape.fits(resolver, &known) || known.fits(resolver, shape)
            };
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
fn types_with_member(
    resolver: &Resolver,
    name: &str,
    kinds: Kinds,
    files: &[FileId],
    language: Language,
) -> Vec<(Definition, Type)> {
    let (project, mut files) = (resolver.project, files.to_vec());
    if language == Language::Go {
        let folders: BTreeSet<&str> = project.candidates.iter().map(|&file| folder_of(project.path(file))).collect();
        files.extend(folders.into_iter().flat_map(|folder| resolver.modules.in_folder(folder, ".go")));
        project.prepare(&files);
    }
    files.sort_unstable();
    files.dedup();
    resolver
        .types(&files, language)
        .filter_map(|each| Some((*resolver.members(each, name, kinds).first()?, each)))
        .collect()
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

/// A Java record's component, and the parameter that has to have its name.
///
/// ```text
/// record Row(int id) { Row(int id) { … } }
/// ```
fn record_component(resolver: &Resolver, target: Definition) -> Vec<Definition> {
    let (index, binding) = (resolver.index(target.file), resolver.binding(target));
    let is_java_parameter = index.dialect.language == Language::Java && binding.kind == Kind::Parameter;
    let Some(record) = index.enclosing(binding.scope, ScopeKind::Type).filter(|_| is_java_parameter) else {
        return Vec::new();
    };
    let count = index.scopes[record].parameters.len();
    let is_canonical = |&id: &ScopeId| {
        let Scope { parent, name, parameters, .. } = &index.scopes[id];
        *parent == Some(record) && name.is_empty() && parameters.len() == count
    };
    let scopes = (0..index.scopes.len()).filter(is_canonical).chain([record]);
    let named = scopes.flat_map(|id| index.named(id, resolver.name(target), Kinds::named("parameter")));
    named.map(|id| target.with(id)).collect()
}

/// `impl<T: Read> Parse for T`
fn is_blanket(resolver: &Resolver, block: Type) -> bool {
    resolver.owners(block).any(|owner| resolver.scope(owner).is_trait)
}

/// The parameters of the same name in the overloads and overrides of a parameter's function.
///
/// ```text
/// class Job:           def run(self, force): …
/// class Backup(Job):   def run(self, force): …        `job.run(force=True)` may reach either
/// ```
fn parameters(resolver: &Resolver, parameter: Definition, files: &[FileId]) -> Vec<Definition> {
    let index = resolver.index(parameter.file);
    let function = &index.scopes[resolver.binding(parameter).scope];
    let Some(outer) = function.parent.filter(|_| index.dialect.has("keywords")) else { return Vec::new() };
    let Some(own) = index.named(outer, &function.name, Kinds::ALL).next() else { return Vec::new() };
    let mut functions = Family::default();
    functions.link(index.named(outer, &function.name, Kinds::ALL).map(|id| parameter.with(id)).collect());
    if function.name != index.dialect.constructor {
        functions.link_members(resolver, &function.name, Kinds::ALL, files, index.dialect.language);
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
