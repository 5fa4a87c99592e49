//! A script names one version of a file, and its sender often knows later ones too.

use std::collections::HashSet;
use std::rc::Rc;

use stet_core::draft::checks::{numbers, unseen};
use stet_core::draft::{Found, Pattern};
use stet_core::place::{Place, Problem};
use stet_core::script::{Action, Directive};
use stet_core::{Lines, Source, Text, diff, words};

use super::Fault;
use super::checks::{self, forceable};
use super::gather::{Base, Gatherer, Handle, Step};
use crate::live::View;

/// How many earlier or later snapshots a directive's numbers are tried on.
const MOST_VERSIONS: usize = 3;
const MOST_SHOWN: usize = 12;

impl Gatherer<'_> {
    /// The live text, if the script names a blob and the file has changed since.
    fn later_text(&self, home: Handle) -> Option<View> {
        let Base { view, seen, later, .. } = &self.bases[home.index];
        let load = || {
            let open = self.workspace.open_under(std::slice::from_ref(&view.location.path)).ok()?;
            let live = self.workspace.live(&view.location, &open, Some(&view.document)).ok()?;
            (live.text() != view.text()).then_some(live)
        };
        seen.as_ref().and_then(|_| later.get_or_init(load).clone())
    }

    /// The texts that the caller could have taken numbers from: the live one, as a compiler counts it, and its last few.
    pub(super) fn other_versions(&self, home: Handle) -> Rc<[View]> {
        let Base { view, seen, others, .. } = &self.bases[home.index];
        let load = || {
            let live = self.later_text(home);
            let is_new = |blob: &String| {
                live.iter().chain([view]).all(|known| !known.document.blob().starts_with(blob.as_str()))
            };
            let blobs = self.workspace.known_versions(&view.location).into_iter().filter(is_new).take(MOST_VERSIONS);
            let known: Vec<_> =
                blobs.filter_map(|blob| Some(self.workspace.stored(&view.location, &blob).ok()?.0)).collect();
            live.into_iter().chain(known).filter(|other| other.document.reading() == view.document.reading()).collect()
        };
        others.get_or_init(|| if seen.is_some() { load() } else { Rc::default() }).clone()
    }

    /// For a directive that failed under its blob, perhaps because it means what was written since: the live text to
    /// run it on, if that is safe. Otherwise the fault to give, which shows the live text if that has what it means.
    pub(super) fn fall_forward(&mut self, home: Handle, directive: &Directive, fault: Box<Fault>) -> Step<Handle> {
        let snapshot = self.bases[home.index].view.clone();
        let (places, patterns) = targets(&directive.action);
        let fits = |source: &Source| {
            places.iter().all(|place| place.resolve(source).is_ok())
                && patterns.iter().all(|pattern| pattern.find_in(source, places).is_ok())
                && !matches!(&directive.action, Action::Rename { old, .. } if source.identifiers(old).is_some_and(|found| found.is_empty()))
        };
        let Some(live) = (!fits(snapshot.source())).then(|| self.later_text(home)).flatten() else { return Err(fault) };
        let lines_of = |pattern: &Pattern, source: &Source| {
            matched_lines(source.text(), &pattern.find(source).unwrap_or_default())
        };
        let written_since: Vec<Lines> = patterns
            .iter()
            .filter(|pattern| lines_of(pattern, snapshot.source()).is_empty() || fits(live.source()))
            .flat_map(|pattern| lines_of(pattern, live.source()))
            .collect();
        let is_numbered =
            places.iter().any(|place| matches!(place, Place::Lines { .. }) && !place.numbers().is_empty());
        let mut shown = written_since.clone();
        if fits(live.source()) {
            let resolved = places.iter().filter_map(|place| place.resolve(live.source()).ok());
            let lines = Lines::union(resolved.map(|target| target.lines(live.text())));
            let is_safe = match &directive.action {
                // A number is the blob's, so it is taken for the live text's only if no other line could be meant.
                _ if !patterns.is_empty() && is_numbered => {
                    patterns.iter().all(Pattern::checks_itself)
                        && (written_since.iter().all(|found| found.is_within(&lines))
                            || lines.iter().all(|&lines| !numbers::is_renumbered(snapshot.text(), live.text(), lines)))
                }
                _ if is_numbered => false,
                Action::Substitute { .. } | Action::Rewrite { .. } | Action::Rename { .. } | Action::Insert { .. } => {
                    true
                }
                _ => {
                    if let Some(handle) = self.version_that_showed(home, places, directive.line) {
                        return Ok(handle);
                    }
                    false
                }
            };
            if is_safe {
                let index = self.base(live, None);
                self.edit_base(index, directive.line);
                let is_unnamed = matches!(directive.action, Action::Substitute { .. } | Action::Insert { .. });
                return Ok(Handle { index, is_unnamed });
            }
            shown.splice(0..0, places.iter().flat_map(|place| checks::ends(live.source(), place)));
        }
        if shown.is_empty() {
            return Err(fault);
        }
        shown.truncate(MOST_SHOWN);
        let message = "this blob is from before what it names; send it under the header below, with those numbers";
        Err(Box::new(Fault::in_view(0, &live, Problem::showing(message, shown))))
    }

    /// Counts numbered lines as seen if the caller saw them at other numbers, and `new` shows that it means these.
    pub(super) fn recognize(&mut self, home: Handle, place: &Place, new: &str) {
        let Base { view, seen: Some(seen), .. } = &self.bases[home.index] else { return };
        let unseen = unseen::end(view.text(), seen, place, true).and_then(|_| place.resolve(view.source()).ok());
        let Some(lines) = unseen.map(|target| target.lines(view.text())) else { return };
        let (text, others) = (view.text(), self.other_versions(home));
        let showed_them = |other: &View| {
            let Ok((_, seen_there)) = self.workspace.stored(&other.location, other.document.blob()) else {
                return false;
            };
            let known =
                Lines::union(unseen::renumbered(other.text(), &seen_there, text).into_iter().chain(seen.clone()));
            lines.numbers().all(|number| unseen::is_seen(text, &known, number))
        };
        let is_plain = others.iter().all(|other| numbers::belongs_to_named(text, other.text(), lines, new));
        if is_plain && others.iter().any(showed_them) {
            self.bases[home.index].seen = Some(Lines::union(seen.iter().copied().chain([lines])));
        }
    }

    /// A version in which the caller wrote or read all of `places`. The merge then guards what others did to them since.
    fn version_that_showed(&mut self, home: Handle, places: &[Place], line: usize) -> Option<Handle> {
        let (view, seen) = self.other_versions(home).iter().find_map(|other| {
            let (view, seen) = self.workspace.stored(&other.location, other.document.blob()).ok()?;
            let is_seen = |place: &Place| {
                let lines = place.resolve(view.source()).map(|target| target.lines(view.text()));
                lines.is_ok_and(|lines| lines.numbers().all(|number| unseen::is_seen(view.text(), &seen, number)))
            };
            places.iter().all(is_seen).then_some((view, seen))
        })?;
        let index = self.base(view, Some(seen));
        self.edit_base(index, line);
        Some(Handle { index, is_unnamed: false })
    }

    /// The guards on a pattern under a blob. `found` is what it matched there.
    pub(super) fn check_pattern(
        &mut self,
        home: Handle,
        line: usize,
        places: &[Place],
        pattern: &Pattern,
        found: &Found,
    ) -> Step {
        let Base { view, seen: Some(seen), .. } = &self.bases[home.index] else { return Ok(()) };
        let view = view.clone();
        if self.force {
            return Ok(());
        }
        if places.iter().all(|place| place.numbers().is_empty()) {
            let Some(live) = self.later_text(home) else { return Ok(()) };
            let now = pattern.find_in(live.source(), places).unwrap_or_default();
            let new = written_since((view.text(), found), (live.text(), &now));
            let message = format!(
                "it would miss {} written since this blob; to take all, send it under the header below",
                words::count(new.len(), "line")
            );
            let problem = Problem::showing(message, new.iter().copied().take(MOST_SHOWN));
            return if new.is_empty() { Ok(()) } else { Err(forceable(&live, problem)) };
        }
        // An unseen line vouches for its number by matching, unless that number matches in another version too.
        let is_unseen = |place: &&Place| unseen::end(view.text(), seen, place, false).is_some();
        for place in places.iter().filter(is_unseen).collect::<Vec<_>>() {
            let Ok(lines) = place.resolve(view.source()).map(|target| target.lines(view.text())) else { continue };
            let is_rival = |other: &&View| {
                pattern.find_in(other.source(), std::slice::from_ref(place)).is_ok()
                    && numbers::is_renumbered(view.text(), other.text(), lines)
            };
            if let Some(other) = self.other_versions(home).iter().find(is_rival) {
                return Err(self.two_versions(line, &view, other, lines, "it also matches"));
            }
        }
        Ok(())
    }
}

/// The places that an action goes by in its own file, and the patterns that it looks for there.
fn targets(action: &Action) -> (&[Place], Vec<Pattern<'_>>) {
    match action {
        Action::Substitute { places, changes } => {
            (places, changes.iter().filter_map(|change| Pattern::substitution(change).ok()).collect())
        }
        Action::Rewrite { places, rewrite } => (places, vec![Pattern::Rewrite(rewrite)]),
        Action::Replace { place, .. } => (std::slice::from_ref(place), Vec::new()),
        Action::Insert { places, .. }
        | Action::Delete(places)
        | Action::Indent { places, .. }
        | Action::Rename { places, .. } => (places, Vec::new()),
        Action::Move { .. } | Action::Splice { .. } | Action::RenameSymbol(_) | Action::Vi(_) => (&[], Vec::new()),
    }
}

fn matched_lines(text: &Text, found: &Found) -> Vec<Lines> {
    found.matches.iter().map(|each| Lines::one(text.line_of(each.change.range.start))).collect()
}

/// The live lines with a match that stands for none of the snapshot's.
///
/// ```text
/// return old()        return old() + 1      the same match, changed round about
///                     log(old())            a new one
/// ```
fn written_since((then, found): (&Text, &Found), (now, found_now): (&Text, &Found)) -> Vec<Lines> {
    let (old, new) = (matched_lines(then, found), matched_lines(now, found_now));
    let hunks = diff::line_hunks(then.as_str(), now.as_str());
    let within = |all: &'_ [Lines], numbers: &std::ops::Range<usize>| {
        all.partition_point(|each| each.first < numbers.start)..all.partition_point(|each| each.first < numbers.end)
    };
    let gone = hunks.iter().flat_map(|hunk| &old[within(&old, &hunk.before)]);
    let moved: HashSet<&str> = gone.map(|line| then.line(line.first).trim()).collect();
    let grown = hunks.iter().filter(|hunk| within(&new, &hunk.after).len() > within(&old, &hunk.before).len());
    let mut lines: Vec<Lines> = grown.flat_map(|hunk| &new[within(&new, &hunk.after)]).copied().collect();
    lines.retain(|line| new.len() > old.len() || !moved.contains(now.line(line.first).trim()));
    lines.dedup();
    lines
}
