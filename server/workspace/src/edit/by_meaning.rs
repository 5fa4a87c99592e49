//! The renames that go by meaning: of one symbol in the whole project, and of a name within places.

use std::collections::HashSet;

use stet_core::draft;
use stet_core::place::{Place, Problem};
use stet_core::references::{self, Clash, FileId, Project, Site, Survey, Verdict, within};
use stet_core::script::{Action, SectionKind, SymbolRename};
use stet_core::{Lines, Replacement, words};

use super::checks::Access;
use super::gatherer::{Gatherer, Handle, Step, fault, forceable};
use super::remains::Pending;
use super::{Fault, FileOp};
use crate::live::View;
use crate::refs::{Symbol, Tree, Uses, by_file, doubts, exposed, listing, picked, samples};

/// Of more mentions than this, only the likeliest are shown.
const FEW_MENTIONS: usize = 6;

impl Gatherer<'_> {
    /// They come after the script's other directives, whose drafts they join.
    pub fn rename_symbols(&mut self) {
        let mut renamed = Vec::new();
        for section in &self.script.sections {
            let own =
                if let SectionKind::Rename(rename) = &section.kind { Some((section.line, None, rename)) } else { None };
            let inside = section.directives.iter().filter_map(|directive| match &directive.action {
                Action::RenameSymbol(rename) => Some((directive.line, Some(section.file.path.as_str()), rename)),
                _ => None,
            });
            for (line, file, rename) in own.into_iter().chain(inside) {
                if let Err(fault) = self.rename_symbol(line, file, rename, &mut renamed) {
                    self.faults.push(Fault { line, ..*fault });
                }
            }
        }
    }

    /// `renamed` has the file and new path of each symbol that the script has renamed so far.
    fn rename_symbol(
        &mut self,
        line: usize,
        file: Option<&str>,
        rename: &SymbolRename,
        renamed: &mut Vec<(String, Vec<String>)>,
    ) -> Step {
        let (workspace, symbol) = (self.workspace, Symbol::parse(&rename.symbol, file).map_err(fault)?);
        let (old, new) = (symbol.wanted.name(), symbol.wanted.new_name(&rename.new));
        check_name(old, new)?;
        let tree = workspace.tree(&[old, new]).map_err(fault)?;
        let candidates = tree.having(0);
        let project = Project::new(&tree, old, &candidates);
        let (mut survey, notes) = workspace.survey(&tree, &project, &symbol).map_err(fault)?;
        let home = tree.view(survey.target.file);
        let force = self.force;
        let may_change = |survey: &Survey, uses: &[Verdict]| match survey.why_it_stays(uses).filter(|_| !force) {
            Some(why) => {
                let lines = [home.text().lines_of(&survey.target.name)];
                Err(forceable(home, Problem::showing(format!("`{old}` has to keep its name: {why}"), lines)))
            }
            None => Ok(()),
        };
        may_change(&survey, &[Verdict::Sure, Verdict::Doubtful])?;
        let groups = survey.doubts();
        let taken: Vec<(FileId, usize)> = picked(&groups, &rename.also, old)
            .map_err(fault)?
            .iter()
            .map(|site| (site.file, site.range.start))
            .collect();
        let has_doubts = !groups.is_empty() || !(survey.exposures.is_empty() || self.force);
        if has_doubts && rename.also.is_empty() && !rename.only {
            self.refuse_for_doubts(line, &tree, &survey, old, &notes);
            return Ok(());
        }
        survey.take(taken);
        may_change(&survey, &[Verdict::Sure])?;
        if let Some((file, clash)) = survey.clash(&project, new, &tree.having(1)).filter(|_| !self.force) {
            return Err(clashing(tree.view(file), clash, new));
        }
        let mut becomes = (home.location.name.clone(), survey.target.path.clone());
        becomes.1.splice(becomes.1.len() - 1.., [new.to_owned()]);
        if renamed.contains(&becomes) && !self.force {
            return Err(forceable(home, format!("the script renames another symbol to `{new}` too").into()));
        }
        renamed.push(becomes);
        for (file, edit) in survey.edits(&project, new) {
            self.rename_in(tree.view(file), line, edit.replacements)?;
        }
        self.move_java_file(line, home, &survey, old, new)?;
        self.notes.extend(notes);
        self.notes.extend(exposed(&tree, &survey.exposures, old).map(|how| format!("{how}. If it does, undo this")));
        let left = survey.doubts();
        self.notes.extend((!left.is_empty()).then(|| format!("left as they were: {}", listing(&doubts(&left), old))));
        self.remains.push(mentions(&tree, &survey, old));
        Ok(())
    }

    /// The fault is repeated for each file that has lines to show, and is told once.
    fn refuse_for_doubts(&mut self, line: usize, tree: &Tree, survey: &Survey, old: &str, notes: &[String]) {
        let (groups, notes) = (survey.doubts(), String::from_iter(notes.iter().map(|note| format!(" {note}"))));
        let mut lines = Vec::new();
        if !groups.is_empty() {
            lines.push(format!("doubtful: {}{notes}", listing(&doubts(&groups), old)));
            lines.push(format!(
                "End the rename with `also {}` for the receivers that are this symbol's, or `only` if none is",
                if groups.len() == 1 { &groups[0][0].group } else { "A,B" },
            ));
        }
        if let Some(exposed) = exposed(tree, &survey.exposures, old) {
            lines.push(format!("doubtful: {exposed}"));
            let advice = if groups.is_empty() { ". If not, end the rename with `only`" } else { "" };
            lines.push(format!("If it does, the name has to stay{advice}"));
        }
        let mut shown = by_file(tree, samples(&groups));
        if let (true, [first, ..]) = (shown.is_empty(), &survey.exposures[..]) {
            shown.push(Uses { view: tree.view(first.file).clone(), offsets: vec![first.range.start] });
        }
        let message = lines.join("\n");
        for Uses { view, offsets } in shown {
            let lines = offsets.iter().map(|&offset| Lines::one(view.text().line_of(offset))).collect();
            self.faults.push(Fault { show: Some((view, lines)), ..Fault::new(line, &message) });
        }
    }

    /// Joins the draft of a snapshot that is the live text, so that the script's directives can share lines with it.
    pub(super) fn rename_in(&mut self, view: &View, line: usize, sites: Vec<Replacement>) -> Step {
        let is_same =
            |other: &View| other.location.path == view.location.path && other.document.blob() == view.document.blob();
        let known = self.bases.iter().position(|base| base.is_edited && is_same(&base.view));
        let base = known.unwrap_or_else(|| self.base(view.clone(), None));
        if !matches!(self.edit_base(base, line).op, FileOp::Delete) {
            self.count_matches(base, line, sites.len());
            self.bases[base]
                .draft
                .rename_sites(line, sites)
                .map_err(|problem| Box::new(Fault::in_view(0, view, problem)))?;
        }
        Ok(())
    }

    /// A Java file is named after its class.
    fn move_java_file(&mut self, line: usize, home: &View, survey: &Survey, old: &str, new: &str) -> Step {
        if survey.target.path.len() == 1 && home.location.path.ends_with(format!("{old}.java")) {
            let path = home.location.path.with_file_name(format!("{new}.java"));
            let to = self.workspace.locate_new(&path.to_string_lossy()).map_err(fault)?;
            let base = self.bases.iter().position(|base| base.view.location.path == home.location.path);
            if let Some(intent) = base.map(|base| self.edit_base(base, line)).filter(|it| matches!(it.op, FileOp::Edit))
            {
                (intent.op, intent.line) = (FileOp::Move(to), line);
            }
        }
        Ok(())
    }

    pub fn rename_within(&mut self, home: Handle, line: usize, places: &[Place], old: &str, new: &str) -> Step {
        check_name(old, new)?;
        let view = self.bases[home.index].view.clone();
        let found = self.with(home, places, Access::Matches, |_| {
            let ranges = places.iter().map(|place| place.resolve(view.source()).map(|target| target.range));
            let ranges = ranges.collect::<Result<Vec<_>, _>>()?;
            draft::identifiers(view.source(), old)?;
            let found = within::rename(view.source(), &ranges, old, new).filter(|found| !found.replacements.is_empty());
            found.ok_or_else(|| format!("no identifier there is named `{old}`; strings and comments need `s`").into())
        })?;
        if let Some(clash) = found.clash.filter(|_| !self.force) {
            return Err(clashing(&view, clash, new));
        }
        let mut uses = vec![Uses { view: view.clone(), offsets: found.left }];
        if let Some(callers) = found.keyword.and_then(|function| self.callers(&view, &function, old)) {
            for callers in callers {
                match callers.view.location.path == view.location.path {
                    true if callers.view.text() == view.text() => uses[0].offsets.extend(callers.offsets),
                    _ => uses.push(callers),
                }
            }
            uses[0].offsets.retain(|at| !found.replacements.iter().any(|each| each.range.contains(at)));
            uses[0].offsets.sort_unstable();
        }
        let heading = format!("outside those places, `{old}` still means it:");
        self.remains.push(Pending { heading, word: old.to_owned(), uses, ..Pending::default() });
        self.count_matches(home.index, line, found.replacements.len());
        self.with(home, &[], Access::Matches, |draft| draft.rename_sites(line, found.replacements))
    }

    /// Where a function's parameter is passed by keyword.
    fn callers(&self, view: &View, function: &[String], parameter: &str) -> Option<Vec<Uses>> {
        let path = format!("{}.{parameter}", function.join("."));
        // A constructor is called by its class's name.
        let called = function.iter().rev().find(|name| !name.starts_with("__"))?;
        let tree = self.workspace.tree(&[parameter, called]).ok()?;
        let (mut candidates, calling) = (tree.having(0), tree.having(1));
        candidates.retain(|file| calling.binary_search(file).is_ok());
        let project = Project::new(&tree, parameter, &candidates);
        let target = references::Wanted::parse(&path)?.find(&project, &[tree.find(&view.location)?]).ok()?;
        let survey = Survey::of(&project, target, &[]);
        Some(by_file(&tree, survey.those(Verdict::Sure).filter(|site| site.is_keyword).collect()))
    }
}

fn check_name(old: &str, new: &str) -> Step {
    match () {
        () if !references::is_name(new) => Err(fault(format!("`{}` is not a name", words::glimpse(new, 40)))),
        () if old == new => Err(fault(format!("it is called `{new}` already"))),
        () => Ok(()),
    }
}

fn clashing(view: &View, clash: Clash, new: &str) -> Box<Fault> {
    let line = view.text().line_of(clash.offset());
    let message = format!("{}:{line}: {}", view.location.name, clash.describe(new));
    forceable(view, Problem::showing(message, [Lines::one(line)]))
}

/// The name in strings, comments and documents. Of many, only the likeliest are shown, in this order:
///
/// ```text
/// patch("app.invoke")      all of a string, which code may look up
/// See Context.invoke       after its type, or a receiver that its uses have
/// Call `invoke`            written as code, if no other symbol has the name
/// ```
fn mentions(tree: &Tree, survey: &Survey, old: &str) -> Pending {
    let text = |site: &Site| tree.view(site.file).text().as_str();
    let receiver = |site: &Site| references::receiver(text(site), &site.range);
    let mut receivers: HashSet<String> = survey.those(Verdict::Sure).map(receiver).collect();
    receivers.extend(survey.target.path.iter().cloned());
    let has_namesakes = survey.those(Verdict::Other).any(|site| site.is_definition);
    let rank = |site: &Site| {
        let (before, after) = (&text(site)[..site.range.start], &text(site)[site.range.end..]);
        let receiver = Some(receiver(site)).filter(|receiver| receiver != old);
        match receiver.as_ref().and_then(|receiver| receiver.rsplit('.').next()) {
            _ if before.ends_with(['"', '\'', '.', ':']) && after.starts_with(['"', '\'']) => Some(0),
            Some(last) if receivers.contains(last) => Some(1),
            _ if has_namesakes => None,
            _ => (before.ends_with(['.', '`', ':', '#']) || after.starts_with(['(', '`'])).then_some(2),
        }
    };
    let line = |site: &Site| (site.file, tree.view(site.file).text().line_of(site.range.start));
    let mut all: Vec<&Site> = survey.those(Verdict::Mention).collect();
    // A line is shown once, at its best rank.
    all.sort_by_cached_key(|site| (line(site), rank(site).unwrap_or(usize::MAX)));
    all.dedup_by_key(|site| line(site));
    let of_rank = |wanted| all.iter().copied().filter(|site| rank(site) == Some(wanted)).collect();
    let ranks: Vec<Vec<&Site>> =
        if all.len() <= FEW_MENTIONS { vec![all.clone()] } else { (0..3).map(of_rank).collect() };
    let more = all.len() - ranks.iter().map(Vec::len).sum::<usize>();
    let urgent = ranks[0].len();
    let in_order = |sites| {
        let mut files = by_file(tree, sites);
        files.sort_by_key(|uses| !uses.view.source().language().is_some_and(|language| language.is_code()));
        files
    };
    let (heading, uses) = (
        format!("`{old}` remains in strings, comments, docs or other languages:"),
        ranks.into_iter().flat_map(in_order),
    );
    Pending { heading, word: old.to_owned(), uses: uses.collect(), urgent, more, ..Pending::default() }
}
