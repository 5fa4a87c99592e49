//! Sorts every occurrence of a name into this symbol's, another's and doubtful.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::foreign::{Exposure, Foreign, escapes, keys, lookups};
use super::index::{Expr, Kind, Lacking, Language};
use super::judge::Judge;
use super::names::is_in_text;
use super::outline::Outline;
use super::project::{FileId, Project};
use super::resolver::Resolver;
use super::site::{Site, Verdict};
use super::target::Target;

const PASSED_UNCALLED: &str = "no sure use calls it, and code from outside the project gets a value that has it";
const HAS_A_FILE: &str = "it is named after its file, which would have to move";

#[derive(Debug, Clone)]
pub struct Survey {
    pub target: Target,
    /// In the order of the files, and of each text.
    pub sites: Vec<Site>,
    /// Why its name can't be changed by editing these sites alone.
    pub obstacle: Option<&'static str>,
    obstacle_if_uncalled: Option<&'static str>,
    /// Its type extends one from outside the project, so a use of that one's member may reach it.
    pub has_foreign_base: bool,
    /// Where code from outside the project may come to use it.
    pub exposures: Vec<Exposure>,
    /// For a parameter, its method, which is what a base may have.
    pub method: Option<String>,
    /// For a member that foreign code could use on a value: the names by which a file can come to hold one.
    pub value_names: Vec<String>,
    /// The names of types whose subtypes, in files that lack the symbol's name, may tie it to a namesake or to such a base.
    pub base_names: Vec<String>,
    /// Those that were looked at.
    pub(super) files: Vec<FileId>,
    /// How its language looks up a name that is made at run time, if that could reach it.
    lookups: &'static str,
    /// For a method, the files of the types that have it and of their bases.
    type_files: Vec<FileId>,
}

impl Survey {
    /// `more_files` are those in which a class may inherit the symbol together with a namesake.
    pub fn of(project: &Project, target: Target, more_files: &[FileId]) -> Self {
        project.focus(target.file);
        // A rename parses the other files even so, since its receipt shows which of their strings are not code.
        let is_confined = project.is_sliced() && target.is_confined(project);
        let files: Vec<FileId> = match is_confined {
            true => vec![target.file],
            false => project.candidates.iter().chain(more_files).copied().collect(),
        };
        project.prepare(&files);
        let resolver = Resolver::new(project);
        let judge = target.definition(project).map(|definition| Judge::new(&resolver, definition, &files));
        // Where the symbol can't be named, it is enough to tell code from text.
        let in_code = |file: FileId| {
            let source = project.source(file).filter(|_| project.is_in_focus(file));
            project.words(file).iter().filter(move |word| source.is_some_and(|source| !is_in_text(source, word)))
        };
        if is_confined {
            project.files.for_each(project.candidates, &|file| _ = in_code(file).next());
        }
        let (mut sites, outline) = (Vec::new(), OnceCell::new());
        for &file in project.candidates {
            let Some(source) = project.source(file) else { continue };
            let mut found = match &judge {
                _ if !project.is_in_focus(file) => Vec::new(),
                _ if is_confined && file != target.file => {
                    in_code(file).map(|word| Site::new(file, word.clone(), Verdict::Other)).collect()
                }
                Some(judge) if let Some(index) = project.index(file) => {
                    index.uses.iter().map(|each| judge.site(file, each)).collect()
                }
                _ => outline.get_or_init(|| Outline::new(project, &target)).sites(file, source),
            };
            let identifiers: Vec<usize> = found.iter().map(|site| site.range.start).collect();
            let mut mentions = project.words(file).to_vec();
            mentions.retain(|word| identifiers.binary_search(&word.start).is_err());
            found.extend(mentions.into_iter().map(|range| Site::new(file, range, Verdict::Mention)));
            found.sort_by_key(|site| site.range.start);
            sites.extend(found);
        }
        drop(outline);
        let mut survey = Self {
            target,
            sites,
            obstacle: None,
            obstacle_if_uncalled: None,
            has_foreign_base: false,
            exposures: Vec::new(),
            method: None,
            value_names: Vec::new(),
            base_names: Vec::new(),
            files: Vec::new(),
            lookups: "",
            type_files: Vec::new(),
        };
        match judge {
            Some(judge) => survey.look_beyond_sites(&judge, &files),
            None => survey.obstacle = keys::obstacle(project, &survey.target),
        }
        Self { files, ..survey }
    }

    fn look_beyond_sites(&mut self, Judge { resolver, target, family, .. }: &Judge, files: &[FileId]) {
        let Foreign { obstacle, obstacle_if_uncalled, exposures, types, method } =
            Foreign::of(resolver, *target, family, files);
        let (index, binding) = (resolver.index(target.file), resolver.binding(*target));
        let has_a_file = binding.kind == Kind::Module && matches!(index.exprs[binding.values[0]], Expr::Import { .. });
        self.obstacle = obstacle.or(has_a_file.then_some(HAS_A_FILE));
        (self.obstacle_if_uncalled, self.method) = (obstacle_if_uncalled, method);
        (self.exposures, self.has_foreign_base) = (exposures, family.has_foreign_base);
        if index.is_member(binding) || binding.kind == Kind::Function {
            self.lookups = index.dialect.lookups;
        }
        if binding.kind == Kind::Method {
            let files = types.iter().flat_map(|&of| resolver.ancestry(of).types).map(|of| of.file);
            self.type_files = Vec::from_iter(BTreeSet::from_iter(files));
        }
        // A script's interface may ask for a field too.
        if binding.kind == Kind::Method || index.dialect.language == Language::Ecmascript {
            self.value_names = escapes::value_names(resolver, &types);
        }
        self.base_names = types.iter().map(|&of| resolver.scope(of).name.clone()).collect();
        if self.those(Verdict::Other).any(|site| site.is_definition) {
            self.base_names.extend(self.target.path.iter().rev().nth(1).into_iter().chain(&family.base_names).cloned());
        }
        self.base_names.retain(|name| !name.is_empty());
        // A slice has a class only if it is asked for its name or its base's.
        let subtypes = Vec::from_iter(self.base_names.iter().map(|name| Lacking::subtypes(name)));
        for index in files.iter().filter_map(|&file| resolver.project.index(file)) {
            self.base_names.iter().chain(&subtypes).for_each(|name| index.lacking.look_up(name));
        }
    }

    /// Adds an exposure for each foreign module that gets a value with the member. `files` have one of its `value_names`.
    pub fn find_escapes(&mut self, project: &Project, files: &[FileId]) {
        let [sure, doubtful] = [Verdict::Sure, Verdict::Doubtful].map(|verdict| {
            let definitions = self.those(verdict).filter(|site| site.is_definition);
            Vec::from_iter(definitions.map(|site| (site.file, site.range.start)))
        });
        let found = escapes::find(project, [&sure, &[&sure[..], &doubtful].concat()], files);
        if found.iter().any(|escape| escape.fits_a_protocol) {
            self.obstacle_if_uncalled.get_or_insert(PASSED_UNCALLED);
        }
        self.exposures.extend(found.into_iter().map(|escape| escape.exposure));
    }

    /// One of these is in each file that may build the name at run time.
    pub fn building_words(&self, project: &Project) -> Vec<String> {
        if self.lookups.is_empty() { Vec::new() } else { lookups::telling_words(project.name) }
    }

    /// Adds an exposure if one of `files` does, or if a method's name is in a string that may be looked up.
    pub fn find_lookups(&mut self, project: &Project, files: &[FileId]) {
        if self.lookups.is_empty() {
            return;
        }
        if !self.type_files.is_empty() {
            let mentions = self.those(Verdict::Mention).map(|site| (site.file, site.range.clone()));
            self.exposures.extend(lookups::find_quoted(project, mentions, &self.type_files, self.lookups));
        }
        // The symbol's own file is the likeliest.
        self.exposures.extend(lookups::find_built(project, &[&[self.target.file], files].concat(), self.lookups));
    }

    /// Why it has to keep its name, if the uses with these verdicts are all that it has.
    pub fn why_it_stays(&self, verdicts: &[Verdict]) -> Option<&'static str> {
        let is_called = self.sites.iter().any(|site| !site.is_definition && verdicts.contains(&site.verdict));
        self.obstacle.or(self.obstacle_if_uncalled.filter(|_| !is_called && !self.exposures.is_empty()))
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
