//! A first look at a large folder: the files whose definitions the others use most.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use stet_core::syntax::SymbolKind;
use stet_core::text::indentation;
use stet_core::words::is_word;
use stet_core::{Symbol, fold, guess};

use super::Outline;
use crate::Workspace;
use crate::error::Result;
use crate::live::View;
use crate::paths::Location;

/// More files than this are sampled evenly, so that a huge folder takes no longer.
const MOST_READ: usize = 1_500;
const MOST_FILES: usize = 40;
/// The rows of all the main files, shared among them.
const ROWS: usize = 48;
const LEAST_ROWS: usize = 3;
/// These get twice the rows.
const LEADING_FILES: usize = 4;
const MOST_FOLDERS: usize = 12;

pub struct Overview {
    pub folder: String,
    pub file_count: usize,
    /// Its largest folders, from the root, with how many files each holds.
    pub folders: Vec<(String, usize)>,
    /// The main files, best first, each with its most used symbols.
    pub files: Vec<Outline>,
}

/// What a file seems to define at its margin or in a namespace, and the names that it mentions.
#[derive(Default)]
struct Names {
    defined: HashSet<String>,
    mentioned: HashSet<String>,
    lines: usize,
}

impl Workspace {
    /// `None` for a folder with no code.
    pub(super) fn overview(&self, folder: &Location, files: &[Location]) -> Result<Option<Overview>> {
        let programs = files.iter().filter(|file| guess::is_program(&file.path));
        let (secondary, primary): (Vec<&Location>, Vec<&Location>) =
            programs.partition(|file| guess::is_secondary(inside(folder, file)));
        let code = if primary.is_empty() { secondary } else { primary };
        let sample: Vec<&Location> = code.iter().copied().step_by(code.len().div_ceil(MOST_READ).max(1)).collect();
        let open = self.open_under(std::slice::from_ref(&folder.path))?;
        let names =
            self.each(&sample, |file| self.live(file, &open, None).map(|view| names(&view)).unwrap_or_default());
        let mut uses = uses(&names);
        // An import that passes through a folder does not use what has the folder's name.
        sample.iter().flat_map(|file| file.name.split('/')).for_each(|part| _ = uses.remove(part));
        let of_name = |name: &String| uses.get(name.as_str()).copied().unwrap_or(0);
        let mut ranked: Vec<usize> = (0..sample.len()).collect();
        ranked.sort_by_cached_key(|&index| {
            let mut counts: Vec<usize> = names[index].defined.iter().map(of_name).collect();
            counts.sort_unstable();
            Reverse(weight(counts.iter().rev().take(2 * LEAST_ROWS).sum(), names[index].lines))
        });
        ranked.truncate(MOST_FILES);
        let rows = (ROWS / ranked.len().max(1)).max(LEAST_ROWS);
        let outlines = self.each(&ranked, |&index| {
            let view = self.live(sample[index], &open, None).ok()?;
            let uses = |name: &String| if names[index].defined.contains(name) { of_name(name) } else { 0 };
            let is_leading = ranked.iter().take(LEADING_FILES).any(|&it| it == index);
            let picked = most_used(&view, uses, if is_leading { 2 * rows } else { rows });
            (!picked.is_empty()).then_some(Outline { view, picked })
        });
        let main: Vec<Outline> = outlines.into_iter().flatten().collect();
        let (name, file_count) = (folder.name.clone(), files.len());
        Ok((!main.is_empty()).then(|| Overview {
            folder: name,
            file_count,
            folders: folders(folder, files),
            files: main,
        }))
    }
}

/// The indexes of a file's `most` best symbols, in order.
fn most_used(view: &View, uses: impl Fn(&String) -> usize, most: usize) -> Vec<usize> {
    let all = view.source().symbols();
    let lines = |symbol: &Symbol| view.text().lines_of(&symbol.span).count();
    let used = |symbol: &Symbol| symbol.path.last().map_or(0, &uses);
    let is_trivial = |symbol: &Symbol| lines(symbol) == 1 && (used(symbol) == 0 || symbol.kind == SymbolKind::Module);
    let mut picked = top_level(all);
    picked.retain(|&each| !all[each].extends && all[each].kind != SymbolKind::Field && !is_trivial(&all[each]));
    picked.sort_by_key(|&each| Reverse(weight(used(&all[each]), lines(&all[each]))));
    let mut listed = HashSet::new();
    picked.retain(|&each| listed.insert(&all[each].path));
    picked.truncate(most);
    picked.sort_unstable();
    picked
}

/// The indexes of the outermost symbols. A namespace with types in it gives way to its members.
///
/// ```text
/// module Rack
///   class Request     this
///     def ip
/// ```
fn top_level(all: &[Symbol]) -> Vec<usize> {
    let (mut top, mut next) = (Vec::new(), 0);
    while let Some(symbol) = all.get(next) {
        let inside = &all[next + 1..];
        let inside = &inside[..inside.iter().take_while(|each| each.depth > symbol.depth).count()];
        if symbol.kind != SymbolKind::Module || !inside.iter().any(fold::holds_members) {
            top.push(next);
            next += inside.len();
        }
        next += 1;
    }
    top
}

/// Of two things that are used alike the larger matters more, but no size makes up for never being used.
fn weight(uses: usize, lines: usize) -> (usize, usize) {
    (uses * (lines + 1).ilog2().pow(2) as usize, lines)
}

fn inside<'a>(folder: &Location, file: &'a Location) -> &'a str {
    file.name.strip_prefix(&folder.name).and_then(|rest| rest.strip_prefix('/')).unwrap_or(&file.name)
}

/// A plain lower-case word is as likely a local, so it counts only where it is imported or qualified.
///
/// ```text
/// from .utils import echo     counts
/// name = echo                 does not, though `Echo` and `echo_all` would
/// ```
fn names(view: &View) -> Names {
    let (mut defined, mut mentioned) = (HashSet::new(), HashSet::new());
    let (mut top_margins, mut follows_namespace) = (HashSet::from([0]), false);
    for line in view.text().as_str().lines().filter(|line| line.len() < 300 && !guess::is_comment(line)) {
        let (margin, code) = (indentation(line).len(), line.trim_ascii_start());
        if code.starts_with(is_word) {
            top_margins.extend(follows_namespace.then_some(margin));
            follows_namespace = ["module ", "namespace "].iter().any(|word| code.starts_with(word));
        }
        if top_margins.contains(&margin) {
            defined.extend(guess::defined(code).map(|name| &code[name]).filter(|name| !name.starts_with('_')));
        }
        let is_import = guess::is_import(line) || line.contains("require(");
        let is_telling = |word: &std::ops::Range<usize>| {
            let is_plain = !line[word.clone()].contains(|each: char| each.is_uppercase() || each == '_');
            word.len() > 2 && (!is_plain || is_import || line[..word.start].ends_with("::"))
        };
        mentioned.extend(guess::words(line).filter(is_telling).map(|word| &line[word]));
    }
    let owned = |names: HashSet<&str>| names.into_iter().map(String::from).collect();
    Names { mentioned: owned(&mentioned - &defined), defined: owned(defined), lines: view.text().line_count() }
}

/// For each defined name, ten times the other files that mention it. Namesakes share that.
fn uses(files: &[Names]) -> HashMap<&str, usize> {
    let mut counts: HashMap<&str, (usize, usize)> = HashMap::new();
    files.iter().flat_map(|file| &file.defined).for_each(|name| counts.entry(name).or_default().0 += 1);
    for name in files.iter().flat_map(|file| &file.mentioned) {
        counts.entry(name).and_modify(|(_, mentions)| *mentions += 10);
    }
    counts.into_iter().map(|(name, (definers, mentions))| (name, mentions / definers)).collect()
}

/// A folder that holds nearly everything gives way to the folders inside it.
fn folders(folder: &Location, files: &[Location]) -> Vec<(String, usize)> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for file in files {
        let start = file.name.len() - inside(folder, file).len();
        let ends = file.name.match_indices('/').filter(|(at, _)| *at >= start);
        ends.for_each(|(at, _)| *counts.entry(&file.name[..=at]).or_default() += 1);
    }
    let is_opened = |name: &str| counts.get(name).is_none_or(|count| count * 10 > files.len() * 8);
    let parent = |name: &'_ str| name[..name.len() - 1].rfind('/').map_or(0, |at| at + 1);
    let shown = counts.iter().filter(|(name, _)| !is_opened(name) && is_opened(&name[..parent(name)]));
    let mut shown: Vec<(String, usize)> = shown.map(|(name, count)| ((*name).to_owned(), *count)).collect();
    shown.sort_by_key(|(_, count)| Reverse(*count));
    shown.truncate(MOST_FOLDERS);
    shown
}
