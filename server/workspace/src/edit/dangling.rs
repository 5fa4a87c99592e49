//! What a move or a delete breaks elsewhere. A language server updates importers; the receipt lists the rest.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use stet_core::references::{FileId, Project, Survey, Verdict, Wanted, importers, module_name};
use stet_core::script::{Action, FileRef, Section, SectionKind};
use stet_core::{guess, place::Place};

use super::gatherer::Gatherer;
use super::remains::Pending;
use crate::live::View;
use crate::paths::Location;
use crate::refs::{Tree, Uses, by_file};

/// So many files and symbols of one script are followed up.
const MOST_FOLLOWED: usize = 32;

/// A file or a symbol that will no longer be where it is.
struct Gone {
    line: usize,
    view: View,
    /// Empty for the file as a module.
    symbol: Vec<String>,
    to: Option<Location>,
}

impl Gone {
    fn word(&self) -> &str {
        let module = || module_name(&self.view.location.name).rsplit('/').next().unwrap_or_default();
        self.symbol.last().map_or_else(module, String::as_str)
    }

    fn language(&self) -> &'static str {
        self.view.source().language().map_or("", |language| language.name)
    }
}

impl Gatherer<'_> {
    pub fn follow_removals(&mut self) {
        let mut all: Vec<Gone> = self.script.sections.iter().flat_map(|section| self.gone_in(section)).collect();
        all.retain(|gone| {
            !gone.word().is_empty() && gone.view.source().language().is_some_and(|it| !it.scopes.is_empty())
        });
        let words: Vec<&str> = all.iter().take(MOST_FOLLOWED).map(Gone::word).collect();
        let Some(tree) = words.first().and_then(|_| self.workspace.tree(&words).ok()) else { return };
        let is_moved = |gone: &&Gone| gone.symbol.is_empty() && gone.to.is_some();
        let moved: HashSet<&Path> = all.iter().filter(is_moved).map(|gone| gone.view.location.path.as_path()).collect();
        let mut moves = Vec::new();
        for (position, gone) in all.iter().enumerate().take(MOST_FOLLOWED) {
            let (Some(file), candidates) = (tree.find(&gone.view.location), tree.having(position)) else { continue };
            let project = Project::new(&tree, gone.word(), &candidates);
            let mut uses = if gone.symbol.is_empty() {
                imports_of(&tree, &project, file)
            } else {
                uses_of(&tree, &project, file, gone)
            };
            // Files that move together keep their relative imports.
            uses.retain(|uses| !gone.symbol.is_empty() || !moved.contains(uses.view.location.path.as_path()));
            let own = own_imports(gone, &moved);
            if let Some(to) = gone.to.as_ref().filter(|_| is_moved(&gone) && (!uses.is_empty() || own.is_some())) {
                moves.push((gone, file, to));
            }
            let (heading, word) = (format!("these still use `{}`:", gone.word()), gone.word().to_owned());
            let starts_at_home = !gone.symbol.is_empty();
            self.remains.push(Pending {
                heading,
                word,
                uses,
                are_dangling: true,
                starts_at_home,
                urgent: usize::MAX,
                more: 0,
            });
            self.remains.extend(own);
        }
        self.update_importers(&tree, &moves);
    }

    fn gone_in(&self, section: &Section) -> Vec<Gone> {
        let is_its = |file: &FileRef, view: &View| {
            self.workspace.locate(&file.path).is_ok_and(|it| it.path == view.location.path)
        };
        let view_of = |file: &FileRef| self.bases.iter().map(|base| &base.view).find(|view| is_its(file, view));
        let symbols = |line, file: &FileRef, places: &[Place]| {
            let is_symbol = |place: &&Place| matches!(place, Place::Symbol { .. });
            let gone = places.iter().filter(is_symbol).filter_map(|place| {
                let view = view_of(file)?;
                let symbol = place.resolve(view.source()).ok()?.whole_symbol().filter(|it| !it.extends)?.path.clone();
                Some(Gone { line, view: view.clone(), symbol, to: None })
            });
            gone.collect::<Vec<_>>()
        };
        let mut all = Vec::new();
        for directive in &section.directives {
            match &directive.action {
                Action::Delete(places) => all.extend(symbols(directive.line, &section.file, places)),
                Action::Move { from: Some(from), place, .. } => {
                    all.extend(symbols(directive.line, from, std::slice::from_ref(place)))
                }
                _ => {}
            }
        }
        let to = match &section.kind {
            SectionKind::Move { to } => self.workspace.locate(to).ok(),
            SectionKind::Delete => None,
            _ => return all,
        };
        let Some(view) = view_of(&section.file) else { return all };
        let file = Gone { line: section.line, view: view.clone(), symbol: Vec::new(), to };
        let stays =
            |same: fn(&str) -> &str| file.to.as_ref().is_some_and(|to| same(&to.name) == same(&view.location.name));
        match file.language() {
            // Their modules are folders, so it is the file's symbols that go.
            "go" | "java" if stays(|path| path.rsplit_once('/').map_or("", |(folder, _)| folder)) => {}
            "go" | "java" => {
                let top = view.source().symbols().iter().filter(|symbol| symbol.path.len() == 1);
                all.extend(top.map(|symbol| Gone {
                    line: section.line,
                    view: view.clone(),
                    symbol: symbol.path.clone(),
                    to: file.to.clone(),
                }));
            }
            _ if stays(module_name) && stays(|path| path.rsplit_once('/').map_or("", |(folder, _)| folder)) => {}
            _ => all.push(file),
        }
        all
    }

    /// A file that the script edits by itself is left to it.
    fn update_importers(&mut self, tree: &Tree, moves: &[(&Gone, FileId, &Location)]) {
        let edited = self.script.sections.iter().filter(|section| !section.directives.is_empty());
        let mut by_hand: HashSet<PathBuf> = HashSet::new();
        for section in edited {
            if self.is_glob(&section.file) {
                return;
            }
            by_hand.extend(self.workspace.locate(&section.file.path).map(|location| location.path));
        }
        let Some((first, ..)) = moves.first().filter(|_| self.faults.is_empty()) else { return };
        let moves: Vec<(FileId, &Location)> = moves.iter().map(|&(_, file, to)| (file, to)).collect();
        for (file, edit) in self.workspace.import_updates(tree, first.language(), &moves) {
            if !edit.is_empty() && !by_hand.contains(&tree.location(file).path) {
                let text = tree.view(file).text().as_str();
                let sites = edit.replacements().iter().map(|each| each.trimmed(text)).collect();
                if let Err(fault) = self.rename_in(tree.view(file), first.line, sites) {
                    self.faults.push(super::Fault { line: first.line, ..*fault });
                }
            }
        }
    }
}

fn imports_of(tree: &Tree, project: &Project, file: FileId) -> Vec<Uses> {
    importers(project, file)
        .into_iter()
        .map(|(file, offsets)| Uses { view: tree.view(file).clone(), offsets })
        .collect()
}

/// The sure uses of a symbol, its own file first. There are none if an overload or a base's member takes them over.
fn uses_of(tree: &Tree, project: &Project, file: FileId, gone: &Gone) -> Vec<Uses> {
    let path = gone.symbol.join(".");
    let Some(target) = Wanted::parse(&path).and_then(|wanted| wanted.find(project, &[file]).ok()) else {
        return Vec::new();
    };
    let survey = Survey::of(project, target, &[]);
    let mut sites: Vec<_> = survey.those(Verdict::Sure).collect();
    if sites.iter().filter(|site| site.is_definition && !guess::is_import(line_of(tree, site))).count() > 1 {
        return Vec::new();
    }
    // In a file that moves, all stays as it was.
    sites.retain(|site| site.file != file || gone.to.is_none());
    by_file(tree, sites)
}

fn line_of<'a>(tree: &'a Tree, site: &stet_core::references::Site) -> &'a str {
    let text = tree.view(site.file).text();
    text.line(text.line_of(site.range.start))
}

/// The relative imports of a file that alone leaves its folder.
///
/// ```text
/// from .rates import tax
/// import { tax } from "./rates";
/// use super::rates;
/// ```
fn own_imports(gone: &Gone, moved: &HashSet<&Path>) -> Option<Pending> {
    let (folder, text) = (gone.view.location.path.parent(), gone.view.text());
    let is_alone = moved.iter().filter(|path| path.parent() == folder).count() == 1;
    gone.to.as_ref().filter(|to| gone.symbol.is_empty() && is_alone && to.path.parent() != folder)?;
    let is_relative = |line: &str| {
        let has_path = ["\"./", "'./", "\"../", "'../"].iter().any(|start| line.contains(start));
        (has_path && ["import", "from", "require"].iter().any(|word| line.contains(word)))
            || ["from .", "use super::"].iter().any(|start| line.starts_with(start))
    };
    let lines = (1..=text.line_count()).filter(|&line| is_relative(text.line(line)));
    let offsets: Vec<usize> = lines.map(|line| text.line_start(line)).collect();
    let uses = vec![Uses { view: gone.view.clone(), offsets }];
    let heading = "these imports are relative to the old folder:".to_owned();
    (!uses[0].offsets.is_empty()).then(|| Pending { heading, uses, are_dangling: true, ..Pending::default() })
}
