//! Where a value is handed to code from outside the project, which may call its methods with no base to show it.
//!
//! ```text
//! sort.Sort(byName(rows))        its type has Len, Less and Swap, which the standard library looks for together
//! logrus.AddHook(&hook{})        another's library may look for any method
//! ```

use std::collections::{BTreeMap, BTreeSet};

use super::exposure::{Exposure, Through};
use super::library::Library;
use crate::references::index::{Kinds, Language, ScopeKind, TOP};
use crate::references::paths::folder_of;
use crate::references::project::{FileId, Project};
use crate::references::resolver::Resolver;
use crate::references::shape::Shape;
use crate::references::value::{Definition, In, Meaning, Type, Value};

/// The names by which a file can come to hold a value of one of `types`: theirs, and those of the functions beside them that return one.
/// There are none where only a declared base makes a method known to others, as in Java.
pub fn value_names(resolver: &Resolver, types: &BTreeSet<Type>) -> Vec<String> {
    let has_protocols = |of: &Type| {
        Library::of(resolver.index(of.file).dialect.language).is_some_and(|library| !library.protocols.is_empty())
    };
    if !types.iter().any(has_protocols) {
        return Vec::new();
    }
    let mut names: BTreeSet<&String> = types.iter().map(|&of| &resolver.scope(of).name).collect();
    for file in BTreeSet::from_iter(types.iter().map(|of| of.file)) {
        let scopes = resolver.index(file).scopes.iter();
        for function in scopes.filter(|scope| scope.kind == ScopeKind::Function && scope.parent == Some(TOP)) {
            let is_one = |value: &Value| matches!(value, Value::Instance(of) if types.contains(of));
            names
                .extend(resolver.value(In { file, id: function.returns }).iter().any(is_one).then_some(&function.name));
        }
    }
    names.into_iter().filter(|name| !name.is_empty()).cloned().collect()
}

/// Where a module from outside the project first gets a value that has the member.
pub struct Escape {
    pub exposure: Exposure,
    /// The value's type has all of a protocol that the method is part of.
    pub fits_a_protocol: bool,
}

/// The member's names start at `definitions`, and those and the doubtful ones at `listed`. `files` have one of its [`value_names`].
pub fn find(project: &Project, [definitions, listed]: [&[(FileId, usize)]; 2], files: &[FileId]) -> Vec<Escape> {
    let project = project.with_all_bodies();
    let resolver = Resolver::new(&project);
    let own_files =
        BTreeSet::from_iter(definitions.iter().map(|it| it.0).filter(|&file| project.index(file).is_some()));
    let Some(language) = own_files.first().map(|&own| resolver.index(own).dialect.language) else {
        return Vec::new();
    };
    let Some(library) = Library::of(language) else { return Vec::new() };
    let mut files: BTreeSet<FileId> = files.iter().chain(&own_files).copied().collect();
    if language == Language::Go {
        // Many packages have a `New`, and a package's own files need not name the type.
        let sees = |file: FileId, own: FileId| project.text(file).contains(&resolver.index(own).package);
        files.retain(|&file| own_files.iter().any(|&own| sees(file, own)));
        files.extend(own_files.iter().flat_map(|&own| resolver.modules.in_folder(folder_of(project.path(own)), ".go")));
    }
    let files = Vec::from_iter(files);
    project.prepare(&files);

    let with_member = |of: Type| {
        let mut members = resolver.members(of, project.name, Kinds::ALL).into_iter();
        Some((of, members.find(|&it| definitions.contains(&(it.file, resolver.binding(it).name.start)))?))
    };
    let fits_a_protocol = |of: Type, member: Definition| {
        let is_function =
            |value: &Value| matches!(value, Value::Scope(it) if resolver.scope(*it).kind == ScopeKind::Function);
        let is_method = resolver.values_of(vec![Meaning::Defined(member)]).iter().any(is_function);
        let shape = Shape::of(&resolver, of);
        let forwards = library.forwarder.is_some_and(|name| shape.defines_all(&resolver, [name].into_iter()));
        let fits = |names: &str| forwards || shape.has_all(&resolver, names.split(' '));
        is_method && library.protocols_with(project.name).any(fits)
    };
    let types = resolver.blocks(&files, language).filter_map(with_member);
    let types: BTreeMap<Type, bool> = types.map(|(of, member)| (of, fits_a_protocol(of, member))).collect();
    let fit_of = |value| match value {
        Value::Instance(of) | Value::Scope(of) => types.get(&of).copied(),
        _ => None,
    };

    // With a spread, or with optional members, one type stands for another that it does not fit.
    let is_namesake = |of: &Type| {
        let is_unlisted = |member: &Definition| !listed.contains(&(member.file, resolver.binding(*member).name.start));
        resolver.scope(*of).is_structural && resolver.members(*of, project.name, Kinds::ALL).iter().any(is_unlisted)
    };

    let mut found = BTreeMap::new();
    for (file, index) in files.iter().filter_map(|&file| Some((file, project.index(file)?))) {
        for passed in &index.passed {
            let values = resolver.value(In { file, id: passed.value });
            let Some(fits) = values.into_iter().filter_map(fit_of).max() else { continue };
            for module in resolver.origins(In { file, id: passed.to }) {
                if fits || !library.has_module(&module) {
                    found.entry((Through::Value(module), fits)).or_insert((file, passed.range.clone()));
                }
            }
            let expected = resolver.value(In { file, id: passed.to }).into_iter().filter_map(Value::instance_of);
            for of in expected.filter(is_namesake) {
                let through = Through::Namesake(resolver.scope(of).name.clone());
                found.entry((through, false)).or_insert((file, passed.range.clone()));
            }
        }
    }
    let escape = |((through, fits_a_protocol), (file, range))| Escape {
        exposure: Exposure { file, range, through },
        fits_a_protocol,
    };
    found.into_iter().map(escape).collect()
}
