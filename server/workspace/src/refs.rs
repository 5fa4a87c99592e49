//! `refs`: a symbol's sure uses, and its doubtful ones by group.

mod tree;

use std::collections::{BTreeSet, HashSet};

use serde::Deserialize;
use stet_core::references::{Exposure, FileId, Files, KEYS, Project, Site, Survey, Target, Through, Verdict, Wanted};
use stet_core::words;

use self::tree::MOST_WORDS;
pub(crate) use self::tree::Tree;
use crate::Workspace;
use crate::error::{Error, ErrorKind, Result};
use crate::live::View;

/// So many groups show so many lines each, unless all the doubts are few.
const SAMPLED_GROUPS: usize = 8;
const SAMPLES: usize = 2;
const FEW_DOUBTS: usize = 16;
const MOST_GROUPS: usize = 24;
const MOST_EXPOSURES: usize = 4;
/// Each goes one level down a hierarchy of types.
const MOST_WALKS: usize = 6;
/// `also *` takes every group.
const EVERY_GROUP: &str = "*";

#[derive(Debug, Default, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RefsRequest {
    /// Such as Context.invoke, or PATH:Context.invoke
    pub symbol: String,
    /// List these groups of doubtful uses in full
    #[arg(long, value_delimiter = ',', value_name = "RECEIVER")]
    #[serde(default)]
    pub also: Vec<String>,
}

pub struct References {
    pub name: String,
    pub sure: Vec<Uses>,
    pub doubts: Vec<Doubt>,
    /// Some lines of each group, or all of them for a program.
    pub doubtful: Vec<Uses>,
    /// In strings, comments and documents.
    pub mentions: usize,
    pub notes: Vec<String>,
}

/// Occurrences of a name in one text, by their offsets, in order.
#[derive(Debug, Clone)]
pub struct Uses {
    pub view: View,
    pub offsets: Vec<usize>,
}

pub struct Doubt {
    /// What `also` calls it.
    pub receiver: String,
    pub count: usize,
}

/// A symbol as typed, taken apart.
pub(crate) struct Symbol<'a> {
    path: Option<&'a str>,
    pub wanted: Wanted<'a>,
}

impl<'a> Symbol<'a> {
    /// `file` is the section's, for a rename that is in one.
    pub fn parse(typed: &'a str, file: Option<&'a str>) -> Result<Self> {
        let is_lone = |&at: &usize| !typed[..at].ends_with(':') && !typed[at + 1..].starts_with(':');
        // Lua's `Cart:add` has no path.
        let ends_a_path =
            |&at: &usize| typed[..at].contains('/') || stet_core::detect_language(typed[..at].as_ref(), "").is_some();
        let colon = typed.match_indices(':').map(|(at, _)| at).filter(is_lone).find(ends_a_path);
        let (path, symbol) = colon.map_or((file, typed), |at| (Some(&typed[..at]), &typed[at + 1..]));
        let bad = || {
            Error::refused(format!("`{}` is not a symbol", words::glimpse(typed, 60)))
                .with_hint("write NAME, Class.NAME or PATH:Class.NAME")
        };
        Ok(Self { path, wanted: Wanted::parse(symbol.trim_matches('"')).ok_or_else(bad)? })
    }
}

impl Workspace {
    pub(crate) fn refs(&self, request: &RefsRequest) -> Result<References> {
        let symbol = Symbol::parse(&request.symbol, None)?;
        let name = symbol.wanted.name();
        let tree = self.tree(&[name])?;
        let candidates = tree.having(0);
        let mut project = Project::new(&tree, name, &candidates);
        let target = project.on_slices(|project| self.target(&tree, project, &symbol))?;
        let mut survey = project.on_slices(|project| Survey::of(project, target.clone(), &[]));
        let mut notes = self.finish_survey(&tree, &mut survey, name)?;
        notes.extend(exposed(&tree, &survey.exposures, name));
        let groups = survey.doubts();
        let asked = picked(&groups, &request.also, name)?;
        let doubtful = if self.call.output.json || self.call.output.budget == 0 {
            groups.concat()
        } else if request.also.is_empty() {
            samples(&groups)
        } else {
            asked
        };
        Ok(References {
            name: name.to_owned(),
            sure: by_file(&tree, survey.those(Verdict::Sure).collect()),
            doubts: doubts(&groups),
            doubtful: by_file(&tree, doubtful),
            mentions: survey.those(Verdict::Mention).count(),
            notes,
        })
    }

    fn target(&self, tree: &Tree, project: &Project, symbol: &Symbol) -> Result<Target> {
        let files = match symbol.path {
            Some(path) => {
                self.files_called(tree, path)?.into_iter().filter(|file| project.candidates.contains(file)).collect()
            }
            None => project.candidates.to_vec(),
        };
        let target = symbol.wanted.find(project, &files).map_err(|why| match symbol.path {
            Some(path) => Error::about(path, why),
            None => Error::refused(why),
        })?;
        self.call.control.check()?;
        Ok(target)
    }

    /// The survey for a rename, and its notes. It spends more walks than `refs` does: on the subtypes that may tie the
    /// symbol to a namesake or a foreign base, on where its values go, and on code that builds its name.
    pub(crate) fn survey(&self, tree: &Tree, project: &Project, symbol: &Symbol) -> Result<(Survey, Vec<String>)> {
        let target = self.target(tree, project, symbol)?;
        let mut survey = Survey::of(project, target.clone(), &[]);
        let (mut searched, mut more_files) = (HashSet::new(), BTreeSet::new());
        for _ in 0..MOST_WALKS {
            let new = survey.base_names.iter().filter(|name| searched.insert((*name).clone()));
            let names: Vec<&str> = new.take(MOST_WORDS).map(String::as_str).collect();
            if names.is_empty() {
                break;
            }
            more_files.extend(self.files_with(tree, &names)?);
            survey = Survey::of(project, target.clone(), &Vec::from_iter(more_files.iter().copied()));
        }
        if !survey.value_names.is_empty() {
            let unsearched = survey.value_names.iter().filter(|name| !searched.contains(*name)).map(String::as_str);
            for names in Vec::from_iter(unsearched).chunks(MOST_WORDS) {
                more_files.extend(self.files_with(tree, names)?);
            }
            survey.find_escapes(project, &Vec::from_iter(more_files));
        }
        let words = survey.building_words(project);
        let words = Vec::from_iter(words.iter().take(MOST_WORDS).map(String::as_str));
        let files = if words.is_empty() { Vec::new() } else { self.files_with(tree, &words)? };
        survey.find_lookups(project, &Vec::from_iter(BTreeSet::from_iter(files)));
        let notes = self.finish_survey(tree, &mut survey, project.name)?;
        Ok((survey, notes))
    }

    /// Asks a language server about the doubts, and gives notes on what could not be looked at.
    fn finish_survey(&self, tree: &Tree, survey: &mut Survey, name: &str) -> Result<Vec<String>> {
        let is_code =
            |file: &FileId| stet_core::detect_language(&tree.location(*file).path, "").is_some_and(|it| it.is_code());
        let unread = tree.having(0).into_iter().filter(is_code).filter_map(|file| tree.try_view(file).err());
        let mut notes: Vec<String> = unread.take(3).map(|error| format!("not searched: {error}")).collect();
        notes.extend(self.settle_doubts(tree, survey));
        self.settle_bases(tree, survey, name);
        self.call.control.check()?;
        Ok(notes)
    }

    /// The files of `tree` that have one of `words`, by another walk.
    fn files_with(&self, tree: &Tree, words: &[&str]) -> Result<Vec<FileId>> {
        let found = self.tree(words)?;
        let files = (0..words.len()).flat_map(|word| found.having(word));
        Ok(files.filter_map(|file| tree.find(found.location(file))).collect())
    }

    /// The file at `path`, or those that it is the tail of.
    fn files_called(&self, tree: &Tree, path: &str) -> Result<Vec<FileId>> {
        let location = self.locate(path)?;
        let tail = format!("/{}", path.trim_start_matches("./"));
        let tails: Vec<FileId> = (0..tree.paths().len()).filter(|&file| tree.paths()[file].ends_with(&tail)).collect();
        match tree.find(&location) {
            Some(file) => Ok(vec![file]),
            None if location.path.exists() => Err(Error::about(path, "it is a folder, or hidden or ignored")),
            None if tails.is_empty() => Err(Error::about(path, "no such file").with_kind(ErrorKind::NotFound)),
            None => Ok(tails),
        }
    }
}

/// The sites of the groups that `also` names.
pub(crate) fn picked<'a>(groups: &[Vec<&'a Site>], also: &[String], name: &str) -> Result<Vec<&'a Site>> {
    // A model may copy a group as it was shown, with the name at its end.
    let names = |typed: &str, group: &str| typed == EVERY_GROUP || typed == group || typed == spelled(group, name);
    let is_unknown = |typed: &&String| !groups.iter().any(|group| names(typed, &group[0].group));
    if let Some(unknown) = also.iter().find(is_unknown).filter(|_| !groups.is_empty()) {
        let listed = listing(&doubts(groups), name);
        return Err(Error::refused(format!("no doubtful use has the receiver `{unknown}`; there are {listed}")));
    }
    let wanted = groups.iter().filter(|group| also.iter().any(|typed| names(typed, &group[0].group)));
    Ok(wanted.flatten().copied().collect())
}

/// Says how code from outside the project may come to use the name, if it may.
pub(crate) fn exposed(tree: &Tree, exposures: &[Exposure], name: &str) -> Option<String> {
    let mut distinct: Vec<&Exposure> = exposures.iter().collect();
    distinct.sort_by_key(|exposure| &exposure.through);
    distinct.dedup_by_key(|exposure| &exposure.through);
    let row = |Exposure { file, range, through }: &&Exposure| {
        let view = tree.view(*file);
        let place = format!("{}:{}", view.location.name, view.text().line_of(range.start));
        match through {
            Through::Base(base) | Through::ComputedBase(base) => format!("the base {base} ({place})"),
            Through::Value(module) if module.is_empty() => format!("the value passed at {place}"),
            Through::Value(module) => format!("the value that {module} gets ({place})"),
            Through::Namesake(of) if of.is_empty() => format!("the type that gets the value at {place}"),
            Through::Namesake(of) => format!("{of}, which gets the value at {place}"),
            Through::Generated(annotation) => format!("the methods that @{annotation} names after it ({place})"),
            Through::QuotedName => format!("a lookup of the string at {place}"),
            Through::BuiltName => format!("the name that is built at {place}"),
            Through::Interface(methods) => {
                format!("a standard interface that has {} ({place})", methods.replace(' ', ", "))
            }
        }
    };
    let mut rows: Vec<String> = distinct.iter().take(MOST_EXPOSURES).map(row).collect();
    rows.extend((distinct.len() > MOST_EXPOSURES).then(|| format!("and {} more", distinct.len() - MOST_EXPOSURES)));
    let is_own = distinct.iter().all(|exposure| {
        matches!(
            exposure.through,
            Through::ComputedBase(_)
                | Through::Namesake(_)
                | Through::Generated(_)
                | Through::BuiltName
                | Through::QuotedName
        )
    });
    let code = if is_own { "code that stet can't follow" } else { "code from outside the project" };
    (!rows.is_empty()).then(|| format!("{code} may use `{name}`, through {}", rows.join(", ")))
}

pub(crate) fn doubts(groups: &[Vec<&Site>]) -> Vec<Doubt> {
    groups.iter().map(|group| Doubt { receiver: group[0].group.clone(), count: group.len() }).collect()
}

fn spelled(receiver: &str, name: &str) -> String {
    if receiver == name { name.to_owned() } else { format!("{receiver}.{name}") }
}

/// `11 ctx.invoke, 270 runner.invoke`. Of many groups, the largest.
pub fn listing(doubts: &[Doubt], name: &str) -> String {
    let (rest, listed) = doubts.split_at(doubts.len().saturating_sub(MOST_GROUPS));
    let row = |Doubt { receiver, count }: &Doubt| match receiver.as_str() {
        KEYS => format!("{count} {KEYS} (keys)"),
        receiver => format!("{count} {}", spelled(receiver, name)),
    };
    let mut rows: Vec<String> = listed.iter().map(row).collect();
    let others: usize = rest.iter().map(|doubt| doubt.count).sum();
    rows.extend((others > 0).then(|| format!("and {others} in {} more", words::count(rest.len(), "group"))));
    rows.join(", ")
}

/// Enough of each group to judge it by: its first site, and its last, which is likeliest to differ.
pub(crate) fn samples<'a>(groups: &[Vec<&'a Site>]) -> Vec<&'a Site> {
    if groups.iter().map(Vec::len).sum::<usize>() <= FEW_DOUBTS {
        return groups.concat();
    }
    let each = if groups.len() <= SAMPLED_GROUPS { SAMPLES } else { 1 };
    let largest = groups.iter().rev().take(SAMPLED_GROUPS * SAMPLES);
    largest.flat_map(|group| [group[0], group[group.len() - 1]].into_iter().take(each)).collect()
}

pub(crate) fn by_file(tree: &Tree, mut sites: Vec<&Site>) -> Vec<Uses> {
    sites.sort_by_key(|site| (site.file, site.range.start));
    sites.dedup_by_key(|site| (site.file, site.range.start));
    let mut files: Vec<&[&Site]> = sites.chunk_by(|one, next| one.file == next.file).collect();
    files.sort_by_key(|sites| !sites.iter().any(|site| site.is_definition));
    let uses = |sites: &[&Site]| Uses {
        view: tree.view(sites[0].file).clone(),
        offsets: sites.iter().map(|site| site.range.start).collect(),
    };
    files.into_iter().map(uses).collect()
}
