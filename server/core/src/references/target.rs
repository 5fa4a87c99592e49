//! Finds the definition that `Context.invoke` means.

use std::ops::Range;

use super::family::Family;
use super::index::{Expr, Form, Kind};
use super::names::is_name;
use super::paths::{module_name, stem};
use super::project::{FileId, Project};
use super::resolver::Resolver;
use super::value::{Definition, In, Meaning};
use crate::words;

const MOST_LISTED: usize = 12;

/// How well a definition fits a symbol as typed, the best first. The examples are for `add`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// `def add` at the top of a file.
    Whole,
    /// The same, but of a kind that gives way: `mod add;`, a field for `add()`, or `#add`.
    LesserWhole,
    /// `Cart.add`
    Tail,
    LesserTail,
    /// A function's own variable or parameter.
    Local,
    /// One of a block or a literal that has no name.
    Nameless,
}

#[derive(Debug, Clone)]
pub struct Target {
    pub file: FileId,
    pub name: Range<usize>,
    /// The names from the outermost container down to its own.
    pub path: Vec<String>,
}

/// A symbol as typed: `Context.invoke`, `Parser::fmt#2`.
pub struct Wanted<'a> {
    path: Vec<&'a str>,
    nth: Option<usize>,
    /// It ends in `()`, which tells a method from a field of its name.
    is_called: bool,
    /// Its name has a `#`.
    is_private: bool,
}

impl<'a> Wanted<'a> {
    /// `None` if it does not end in a name.
    pub fn parse(symbol: &'a str) -> Option<Self> {
        let numbered = symbol.rsplit_once('#').and_then(|(rest, nth)| Some((rest, Some(nth.parse().ok()?))));
        let (symbol, nth) = numbered.unwrap_or((symbol, None));
        let (symbol, is_called) = symbol.strip_suffix("()").map_or((symbol, false), |symbol| (symbol, true));
        let path: Vec<&str> = symbol.split(['.', ':', '#', '\\']).filter(|name| !name.is_empty()).collect();
        let is_private = symbol.starts_with('#') || symbol.contains(".#");
        is_name(path.last()?).then_some(Self { path, nth, is_called, is_private })
    }

    pub fn name(&self) -> &'a str {
        self.path[self.path.len() - 1]
    }

    /// The name in a new name that repeats the container, as in `rename Cart.add Cart.put`.
    pub fn new_name<'n>(&self, typed: &'n str) -> &'n str {
        let outer = &self.path[..self.path.len() - 1];
        Wanted::parse(typed)
            .filter(|new| new.path[..new.path.len() - 1] == *outer && !outer.is_empty())
            .map_or(typed.trim_start_matches('#'), |new| new.name())
    }

    /// The one symbol of `files` that this names. The error lists the choices.
    pub fn find(&self, project: &Project, files: &[FileId]) -> Result<Target, String> {
        let may_define = |&file: &FileId| {
            let has = |outer: &&str| project.path(file).contains(outer) || project.text(file).contains(outer);
            self.path[..self.path.len() - 1].iter().all(has)
        };
        project.files.for_each(files, &|file| _ = may_define(&file).then(|| project.index(file)));
        let files: &[FileId] = &Vec::from_iter(files.iter().copied().filter(may_define));
        let mut ranked: Vec<(Fit, Target)> = files.iter().flat_map(|&file| self.in_index(project, file)).collect();
        // `api.get` may be a literal's method as well as the `get` of `api.ts`.
        if ranked.iter().all(|(fit, _)| *fit >= if self.path.len() > 1 { Fit::Tail } else { Fit::Local }) {
            project.files.for_each(files, &|file| _ = project.source(file).map(|source| source.symbols().len()));
            ranked.extend(files.iter().flat_map(|&file| self.in_outline(project, file)));
        }
        let best = ranked.iter().map(|(fit, _)| *fit).min();
        let mut found: Vec<Target> =
            ranked.into_iter().filter(|each| Some(each.0) == best).map(|each| each.1).collect();
        found.sort_by_key(|target| (target.file, target.name.start));
        found.dedup_by_key(|target| (target.file, target.name.start));
        let spelled = self.path.join(".");
        let Some(first) = found.first() else { return Err(format!("no definition of `{spelled}`")) };
        if let Some(picked) = self.nth.and_then(|nth| found.get(nth.checked_sub(1)?)) {
            return Ok(picked.clone());
        }
        project.focus(first.file);
        if found.len() > 1 {
            project.prepare(project.candidates);
        }
        let resolver = Resolver::new(project);
        let family = first.definition(project).filter(|_| found.len() > 1);
        let family = family.map(|first| Family::of(&resolver, first, project.candidates).sure);
        // Several definitions may be one symbol, as overloads are.
        let is_same = |other: &Target| match (&family, other.definition(project)) {
            _ if !project.is_in_focus(other.file) => false,
            (Some(family), Some(other)) => family.contains(&other),
            _ => other.path == first.path && stem(project.path(other.file)) == stem(project.path(first.file)),
        };
        if self.nth.is_none() && found[1..].iter().all(is_same) {
            return Ok(first.clone());
        }
        Err(format!(
            "`{spelled}` matches {}; pick one:{}",
            words::count(found.len(), "symbol"),
            listing(project, &found)
        ))
    }

    /// The file's path counts too: `shop.cart.Cart.add` may be in `shop/cart/__init__.py`.
    fn fit(&self, project: &Project, target: &Target) -> Option<Fit> {
        let module = module_name(project.path(target.file)).split('/');
        let own: Vec<&str> = module.chain(target.path.iter().map(String::as_str)).collect();
        own.ends_with(&self.path).then_some(if self.path.len() == target.path.len() { Fit::Whole } else { Fit::Tail })
    }

    fn in_index(&self, project: &Project, file: FileId) -> Vec<(Fit, Target)> {
        let Some(index) = project.index(file) else { return Vec::new() };
        let targets = index.uses.iter().filter_map(|each| {
            let Expr::Binding(id) = index.exprs[each.expr] else { return None };
            let binding = Some(&index.bindings[id]).filter(|binding| binding.kind != Kind::Import)?;
            let path = index.path(binding.scope).into_iter().chain([project.name.to_owned()]).collect();
            let target = Target { file, name: each.range.clone(), path };
            let fit = self.fit(project, &target)?;
            let is_nameless = index.scopes[binding.scope].name.is_empty();
            let is_lesser = binding.kind == Kind::Module
                || (self.is_called && binding.kind == Kind::Field)
                || self.is_private != project.text(file)[..each.range.start].ends_with('#');
            let fit = match fit {
                _ if is_nameless && (index.is_local(binding) || index.is_member(binding)) => Fit::Nameless,
                _ if index.is_local(binding) => Fit::Local,
                Fit::Whole if is_lesser => Fit::LesserWhole,
                Fit::Tail if is_lesser => Fit::LesserTail,
                fit => fit,
            };
            Some((fit, target))
        });
        targets.collect()
    }

    fn in_outline(&self, project: &Project, file: FileId) -> Vec<(Fit, Target)> {
        let source = project.source(file).filter(|source| source.language().is_some_and(|language| language.is_code()));
        let symbols = source.into_iter().flat_map(|source| source.symbols()).filter(|symbol| !symbol.extends);
        let targets =
            symbols.filter(|symbol| project.text(file)[symbol.name.clone()].ends_with(project.name)).map(|symbol| {
                let path = symbol.path.iter().flat_map(|name| name.split(['.', ':'])).filter(|name| !name.is_empty());
                let name = symbol.name.end - project.name.len()..symbol.name.end;
                Target { file, name, path: path.map(str::to_owned).collect() }
            });
        targets.filter_map(|target| Some((self.fit(project, &target)?, target))).collect()
    }
}

impl Target {
    /// No other file can name it: it is a `#private` member, a local, or a parameter that no keyword can set.
    pub(super) fn is_confined(&self, project: &Project) -> bool {
        let (Some(definition), resolver) = (self.definition(project), Resolver::new(project)) else { return false };
        let (index, binding) = (resolver.index(definition.file), resolver.binding(definition));
        let is_variable =
            binding.kind == Kind::Variable || (binding.kind == Kind::Parameter && !index.dialect.has("keywords"));
        definition.file == self.file
            && (resolver.name(definition).starts_with('#') || (is_variable && index.is_local(binding)))
    }

    /// `None` in a language with no scopes, and for what only the outline calls a definition.
    pub(super) fn definition(&self, project: &Project) -> Option<Definition> {
        let index = project.index(self.file)?;
        let own = index.uses.iter().find(|each| each.range == self.name)?;
        match own.form {
            Form::Definition => index.bound(own.expr).first().map(|&id| In { file: self.file, id }),
            // A literal's key, or the `a.b` of `a.b = () => {}`, stands for the member of the type that it is in.
            Form::Key | Form::Member => {
                match Resolver::new(project).meaning(In { file: self.file, id: own.expr })[..] {
                    [Meaning::Defined(member)] => Some(member),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

fn listing(project: &Project, found: &[Target]) -> String {
    let row = |(at, target): (usize, &Target)| {
        let is_twin = |other: &&Target| other.file == target.file && other.path == target.path;
        let number = match found.iter().filter(is_twin).count() {
            1 => String::new(),
            _ => format!("#{}", found[..=at].iter().filter(is_twin).count()),
        };
        let line = project.source(target.file).map_or("", |it| it.text().line(it.text().line_of(target.name.start)));
        let (path, line) = (project.path(target.file), words::glimpse(line.trim(), 60));
        format!("\n  {path}:{}{number}  {line}", target.path.join("."))
    };
    let rows: String = found.iter().enumerate().take(MOST_LISTED).map(row).collect();
    match found.len().saturating_sub(MOST_LISTED) {
        0 => rows,
        more => format!("{rows}\n  and {more} more"),
    }
}
