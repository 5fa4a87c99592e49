//! Sorts every occurrence of a name into this symbol's, another's and doubtful.

use std::cell::OnceCell;
use std::ops::Range;

use super::family::Family;
use super::index::{Expr, ExprId, Form, Imports, Index, Kind, Kinds, Members, Use, lists};
use super::keys;
use super::outline::Outline;
use super::overrides::Outside;
use super::project::{FileId, Project, words};
use super::receiver::{KEYS, receiver};
use super::resolver::Resolver;
use super::site::{Part, Site, Verdict};
use super::target::Target;
use super::value::{Definition, In, Meaning, Value};

pub const IMPOSED: &str = "it implements something from outside the project";

#[derive(Debug, Clone)]
pub struct Survey {
    pub target: Target,
    /// In the order of the files, and of each text.
    pub sites: Vec<Site>,
    /// Why its name can't be changed by editing these sites alone.
    pub obstacle: Option<&'static str>,
    /// Its type extends one from outside the project, so a use of that one's member may reach it.
    pub has_foreign_base: bool,
    /// The bases from outside the project that may have a member of its name.
    pub outside_bases: Vec<String>,
    /// The names of types whose subtypes, in files that lack the symbol's name, may tie it to a namesake or to such a base.
    pub lineage: Vec<String>,
}

impl Survey {
    /// `relatives` are more files in which a class may inherit the symbol together with a namesake.
    pub fn of(project: &Project, target: Target, relatives: &[FileId]) -> Self {
        let files: Vec<FileId> = project.candidates.iter().chain(relatives).copied().collect();
        project.focus(target.file);
        project.prepare(&files);
        let resolver = Resolver::new(project);
        let mut judge = target.definition(project).map(|definition| Judge::new(&resolver, definition, &files));
        let (mut sites, outline) = (Vec::new(), OnceCell::new());
        if let Some(judge) = &mut judge {
            judge.doubt_alternatives();
        }
        for &file in project.candidates {
            let Some(source) = project.source(file) else { continue };
            let mut found = match (&judge, project.index(file)) {
                _ if !project.is_in_focus(file) => Vec::new(),
                (Some(judge), Some(index)) => index.uses.iter().map(|each| judge.site(file, each)).collect(),
                _ => outline.get_or_init(|| Outline::new(project, &target)).sites(file, source),
            };
            let identifiers: Vec<usize> = found.iter().map(|site| site.range.start).collect();
            let mut mentions = words(source.text().as_str(), project.name);
            mentions.retain(|word| identifiers.binary_search(&word.start).is_err());
            found.extend(mentions.into_iter().map(|range| Site::new(file, range, Verdict::Mention)));
            found.sort_by_key(|site| site.range.start);
            sites.extend(found);
        }
        drop(outline);
        let has_namesakes = sites.iter().any(|site| site.is_definition && site.verdict == Verdict::Other);
        let owner = target.path.iter().rev().nth(1);
        let lineage = owner.into_iter().chain(judge.iter().flat_map(|judge| &judge.family.lineage));
        // A mixin meets its foreign base in a class that need not have the name.
        let may_be_mixed_in = judge.as_ref().is_some_and(|judge| {
            judge.index.dialect.imports == Imports::Python && judge.index.is_member(resolver.binding(judge.target))
        });
        let lineage = lineage.filter(|name| (has_namesakes || may_be_mixed_in) && !name.is_empty()).cloned().collect();
        let has_foreign_base = judge.as_ref().is_some_and(|judge| judge.family.has_foreign_base);
        let outside = judge.as_ref().map(|judge| Outside::of(&resolver, judge.target, &judge.family, &files));
        let Outside { bases, is_overridden } = outside.unwrap_or_default();
        let obstacle = judge.map_or_else(|| keys::obstacle(project, &target), |judge| judge.obstacle(&sites));
        let obstacle = is_overridden.then_some(IMPOSED).or(obstacle);
        Self { obstacle, has_foreign_base, outside_bases: Vec::from_iter(bases), lineage, target, sites }
    }

    pub fn those(&self, verdict: Verdict) -> impl Iterator<Item = &Site> {
        self.sites.iter().filter(move |site| site.verdict == verdict)
    }

    /// Takes the sites at these offsets for the symbol's.
    pub fn take(&mut self, sites: Vec<(FileId, usize)>) {
        for wanted in sites {
            if let Ok(at) = self.sites.binary_search_by_key(&wanted, |site| (site.file, site.range.start)) {
                self.sites[at].verdict = Verdict::Sure;
            }
        }
    }

    /// The doubtful sites by their group, the smallest first, since those are the likeliest to need a look.
    pub fn doubts(&self) -> Vec<Vec<&Site>> {
        let mut sites: Vec<&Site> = self.those(Verdict::Doubtful).collect();
        sites.sort_by_key(|site| &site.group);
        let mut groups: Vec<Vec<&Site>> = sites.chunk_by(|a, b| a.group == b.group).map(<[_]>::to_vec).collect();
        groups.sort_by_key(Vec::len);
        groups
    }
}

struct Judge<'a> {
    resolver: &'a Resolver<'a>,
    target: Definition,
    index: &'a Index,
    family: Family,
}

impl<'a> Judge<'a> {
    fn new(resolver: &'a Resolver<'a>, target: Definition, files: &[FileId]) -> Self {
        Self { resolver, target, index: resolver.index(target.file), family: Family::of(resolver, target, files) }
    }

    fn obstacle(&self, sites: &[Site]) -> Option<&'static str> {
        let binding = self.resolver.binding(self.target);
        // Python and JavaScript need not mark an override, but a method that the project never calls is likely one.
        let is_hook = self.family.has_foreign_base
            && binding.kind == Kind::Method
            && matches!(self.index.dialect.imports, Imports::Python | Imports::Ecmascript)
            && !self.resolver.project.name.starts_with("test")
            && !sites.iter().any(|site| site.verdict == Verdict::Sure && !site.is_definition);
        let (name, dialect) = (self.resolver.project.name, &self.index.dialect);
        let is_special = dialect.imports == Imports::Python && name.starts_with("__") && name.ends_with("__");
        match self.index.exprs[binding.values[0]] {
            _ if binding.kind == Kind::Method && (is_special || lists(dialect.hooks, name)) => {
                Some("the language or its library looks for a method of that name")
            }
            _ if is_hook && !self.family.is_imposed => {
                Some("no sure use calls it, so it may override a method of its base class from outside the project")
            }
            Expr::Import { .. } if binding.kind == Kind::Module => {
                Some("it is named after its file, which would have to move")
            }
            _ => self.family.is_imposed.then_some(IMPOSED),
        }
    }

    /// Where `x.size` may be this member or another, as with a union of types, the other has to keep the same name.
    fn doubt_alternatives(&mut self) {
        let project = self.resolver.project;
        for &file in project.candidates {
            let uses = project.index(file).into_iter().flat_map(|index| &index.uses);
            for each in uses.filter(|each| each.form == Form::Member) {
                let meanings = self.resolver.meaning(In { file, id: each.expr });
                if meanings.len() > 1 && meanings.iter().any(|meaning| self.is_ours(meaning)) {
                    for meaning in meanings {
                        _ = matches!(meaning, Meaning::Defined(other) if self.family.doubt(other));
                    }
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

    fn site(&self, file: FileId, each: &Use) -> Site {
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
        let is_bound =
            verdict == Verdict::Sure || (form == Form::Name && meanings.iter().any(|each| self.is_ours(each)));
        let owner = |meaning: &Meaning| match meaning {
            Meaning::Defined(other) if self.family.doubtful.contains(other) && meanings.len() == 1 => {
                Some(&self.resolver.scope(other.with(self.resolver.binding(*other).scope)).name)
            }
            _ => None,
        };
        let text = self.resolver.project.text(expr.file);
        let group = match meanings.first().and_then(owner) {
            _ if verdict != Verdict::Doubtful => String::new(),
            Some(owner) if owner.is_empty() => KEYS.to_owned(),
            Some(owner) => owner.clone(),
            None if matches!(form, Form::Key | Form::Keyword) => KEYS.to_owned(),
            None => match receiver(text, &range) {
                bare if form == Form::Member && bare == text[range.clone()] && !text[..range.start].ends_with('.') => {
                    KEYS.to_owned()
                }
                receiver => receiver,
            },
        };
        Site {
            group,
            is_bound,
            is_mixed: verdict == Verdict::Doubtful && meanings.iter().any(|each| self.is_ours(each)),
            ..Site::new(expr.file, range, verdict)
        }
    }

    fn verdict(&self, meaning: &Meaning, expr: In<ExprId>, form: Form) -> Verdict {
        let target = self.resolver.binding(self.target);
        let is_doubtful = match meaning {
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
            Meaning::Just(value) => {
                (self.family.is_on_foreign_types || (self.family.has_foreign_base && *value == Value::Foreign))
                    && form == Form::Member
                    && self.may_be(expr, form)
            }
        };
        if is_doubtful { Verdict::Doubtful } else { Verdict::Other }
    }

    /// Whether something unknown, written in this form, can be the target.
    fn may_be(&self, expr: In<ExprId>, form: Form) -> bool {
        let (target, dialect) = (self.resolver.binding(self.target), &self.index.dialect);
        let (is_member, is_local) = (self.index.is_member(target), self.index.is_local(target));
        let kinds = match &self.resolver.index(expr.file).exprs[expr.id] {
            Expr::Name { kinds, .. } => *kinds,
            Expr::Member { name, .. } if name != self.resolver.name(self.target) => return false,
            Expr::Member { name, .. } if name.starts_with('#') && expr.file != self.target.file => return false,
            Expr::Member { kinds, .. } => kinds.and(dialect.reachable),
            _ => Kinds::ALL,
        };
        let is_variant = dialect.imports == Imports::Rust && target.kind == Kind::Type;
        kinds.has(target.kind)
            && match form {
                // A class's annotated variable may be a dataclass's field.
                Form::Keyword => target.kind == Kind::Parameter || (is_member && target.kind == Kind::Variable),
                Form::Path => false,
                _ if is_local => false,
                Form::Name | Form::Definition => !is_member || dialect.members == Members::Everywhere || is_variant,
                Form::Member | Form::Token => true,
                Form::Key => is_member || dialect.imports == Imports::Rust,
            }
    }
}
