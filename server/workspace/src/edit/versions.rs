//! A script names one version of a file, and its sender often knows later ones too.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::rc::Rc;

use stet_core::draft::checks::numbers::{Versions, is_retyping};
use stet_core::draft::checks::unseen;
use stet_core::draft::{Found, Pattern};
use stet_core::place::{Line, Place, Problem};
use stet_core::script::{Action, Directive};
use stet_core::{Hunk, Lines, Source, Text, words};

use super::Fault;
use super::checks;
use super::gatherer::{Base, Gatherer, Handle, Other, Step, forceable};
use crate::Workspace;
use crate::live::View;

/// How many earlier or later snapshots a directive's numbers are tried on.
const MOST_VERSIONS: usize = 3;
const MOST_SHOWN: usize = 12;

impl Other {
    fn new(named: &View, view: View, seen: OnceCell<Option<Vec<Lines>>>) -> Rc<Self> {
        Rc::new(Self { versions: Versions::new(named.source().clone(), view.source().clone()), view, seen })
    }

    fn seen(&self, workspace: &Workspace) -> &[Lines] {
        let load = || Some(workspace.stored(&self.view.location, self.view.document.blob()).ok()?.1);
        self.seen.get_or_init(load).as_deref().unwrap_or_default()
    }

    fn showed(&self, workspace: &Workspace, mut numbers: impl Iterator<Item = usize>) -> bool {
        numbers.all(|number| unseen::is_seen(self.view.text(), self.seen(workspace), number))
    }
}

impl Gatherer<'_> {
    /// The live text, if the script names a blob and the file has changed since.
    fn later_text(&self, home: Handle) -> Option<Rc<Other>> {
        let Base { view, seen, others, .. } = &self.bases[home.index];
        let load = || {
            let open = self.workspace.open_under(std::slice::from_ref(&view.location.path)).ok()?;
            let live = self.workspace.live(&view.location, &open, Some(&view.document)).ok()?;
            (live.text() != view.text()).then(|| Other::new(view, live, OnceCell::new()))
        };
        seen.as_ref().and_then(|_| others.live.get_or_init(load).clone())
    }

    /// The texts that the caller could have taken numbers from: the live one, as a compiler counts it, and its last few.
    pub(super) fn other_versions(&self, home: Handle) -> Rc<[Rc<Other>]> {
        let Base { view, seen, others, .. } = &self.bases[home.index];
        let load = || {
            let live = self.later_text(home);
            let is_new = |blob: &String| {
                let mut loaded = live.iter().map(|live| &live.view).chain([view]);
                loaded.all(|loaded| !loaded.document.blob().starts_with(blob.as_str()))
            };
            let blobs = self.workspace.known_versions(&view.location).into_iter().filter(is_new).take(MOST_VERSIONS);
            let known = blobs.filter_map(|blob| self.workspace.stored(&view.location, &blob).ok());
            let known = known.filter(|(other, _)| other.document.reading() == view.document.reading());
            live.clone()
                .into_iter()
                .chain(known.map(|(other, seen)| Other::new(view, other, Some(seen).into())))
                .collect()
        };
        others.all.get_or_init(|| if seen.is_some() { load() } else { Rc::default() }).clone()
    }

    /// For a directive that failed under its blob, perhaps because it means what was written since: a later text to run
    /// it on, if that is safe, and the directive for that text. Otherwise the fault to give, which shows the live text if
    /// that has what it means.
    ///
    /// ```text
    /// @@@ cart.py OLD
    /// @@ s/total_due/due/      `total_due` was written after OLD, so this runs on the live text
    /// ```
    pub(super) fn retarget(
        &mut self,
        home: Handle,
        directive: &Directive,
        fault: Box<Fault>,
    ) -> Step<(Handle, Directive)> {
        let (snapshot, line) = (self.bases[home.index].view.clone(), directive.line);
        let wanted = Wanted::of(&directive.action);
        let Some(live) = (!wanted.is_in(snapshot.source())).then(|| self.later_text(home)).flatten() else {
            return Err(fault);
        };
        let (source, is_in_live) = (live.view.source(), wanted.is_in(live.view.source()));
        let lines_of = |pattern: &Pattern, source: &Source| {
            matched_lines(source.text(), &pattern.find(source).unwrap_or_default())
        };
        let lacked =
            wanted.patterns.iter().filter(|pattern| is_in_live || lines_of(pattern, snapshot.source()).is_empty());
        let mut shown: Vec<Lines> = lacked.flat_map(|pattern| lines_of(pattern, source)).collect();
        let is_numbered = wanted.places.iter().any(|place| !place.numbers().is_empty());
        let action = match &directive.action {
            _ if is_numbered && !wanted.patterns.iter().all(Pattern::checks_itself) => None,
            // A number is taken for the live text's only if no other line could be meant.
            action if is_numbered && is_in_live && !wanted.patterns.is_empty() => {
                let lines = Lines::union(wanted.lines_in(source));
                let is_plain = shown.iter().all(|found| found.is_within(&lines))
                    || lines.iter().all(|&lines| !live.versions.is_renumbered(lines));
                is_plain.then(|| action.clone())
            }
            Action::Substitute { changes, .. } if is_numbered => wanted
                .place_now(snapshot.source(), &live)
                .map(|place| Action::Substitute { places: vec![place], changes: changes.clone() }),
            _ if is_numbered || !is_in_live => None,
            action @ (Action::Substitute { .. }
            | Action::Rewrite { .. }
            | Action::Rename { .. }
            | Action::Insert { .. }) => Some(action.clone()),
            _ => match self.version_that_showed(home, &wanted, line) {
                Some(handle) => return Ok((handle, directive.clone())),
                None => None,
            },
        };
        if let Some(action) = action {
            let index = self.base(live.view.clone(), None);
            self.edit_base(index, line);
            let is_unnamed = matches!(action, Action::Substitute { .. } | Action::Insert { .. });
            return Ok((Handle { index, is_unnamed }, Directive { line, action }));
        }
        shown.splice(0..0, wanted.places.iter().filter(|_| is_in_live).flat_map(|place| checks::ends(source, place)));
        shown.truncate(MOST_SHOWN);
        let message = "this blob is from before what it names; send it under the header below, with those numbers";
        Err(if shown.is_empty() {
            fault
        } else {
            Box::new(Fault::in_view(0, &live.view, Problem::showing(message, shown)))
        })
    }

    /// Counts numbered lines as seen if `new` shows that it means these, and the caller saw them at other numbers, or
    /// must have seen them in a test run since the file changed.
    pub(super) fn recognize(&mut self, home: Handle, place: &Place, new: &str) {
        let Base { view, seen: Some(seen), .. } = &self.bases[home.index] else { return };
        let unseen = unseen::end(view.text(), seen, place, true).and_then(|_| place.resolve(view.source()).ok());
        let Some(lines) = unseen.map(|target| target.lines(view.text())) else { return };
        let others = self.other_versions(home);
        let showed = |other: &Other, number: usize| {
            let there = other.versions.in_other(number);
            there.len() == 1
                && other.view.text().line(there.start) == view.text().line(number)
                && other.showed(self.workspace, there)
        };
        let is_known = |at| unseen::is_seen(view.text(), seen, at) || others.iter().any(|other| showed(other, at));
        let is_from_a_run =
            || !others.is_empty() && self.later_text(home).is_none() && is_retyping(view.text(), lines, new);
        if others.iter().all(|other| other.versions.means_named(lines, new))
            && (lines.numbers().all(is_known) || is_from_a_run())
        {
            self.bases[home.index].seen = Some(Lines::union(seen.iter().copied().chain([lines])));
        }
    }

    /// A version in which the caller wrote or read all that it names. The merge then guards what others did to it since.
    fn version_that_showed(&mut self, home: Handle, wanted: &Wanted, line: usize) -> Option<Handle> {
        let others = self.other_versions(home);
        let other = others.iter().find(|other| {
            let source = other.view.source();
            wanted.is_in(source) && other.showed(self.workspace, wanted.lines_in(source).flat_map(Lines::numbers))
        })?;
        let index = self.base(other.view.clone(), Some(other.seen(self.workspace).to_vec()));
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
            let now = pattern.find_in(live.view.source(), places).unwrap_or_default();
            let new = written_since((view.text(), found), (live.view.text(), &now), live.versions.hunks());
            let message = format!(
                "it would miss {} written since this blob; to take all, send it under the header below",
                words::count(new.len(), "line")
            );
            let problem = Problem::showing(message, new.iter().copied().take(MOST_SHOWN));
            return if new.is_empty() { Ok(()) } else { Err(forceable(&live.view, problem)) };
        }
        // An unseen line vouches for its number by matching, unless that number matches in another version too.
        let is_unseen = |place: &&Place| unseen::end(view.text(), seen, place, false).is_some();
        for place in places.iter().filter(is_unseen).collect::<Vec<_>>() {
            let Ok(lines) = place.resolve(view.source()).map(|target| target.lines(view.text())) else { continue };
            let is_rival = |other: &&Rc<Other>| {
                other.versions.is_renumbered(lines)
                    && pattern.find_in(other.view.source(), std::slice::from_ref(place)).is_ok()
            };
            if let Some(other) = self.other_versions(home).iter().find(is_rival) {
                return Err(self.two_versions(line, &view, &other.view, lines, "it also matches"));
            }
        }
        Ok(())
    }
}

/// What an action looks for in its own file.
struct Wanted<'a> {
    places: &'a [Place],
    patterns: Vec<Pattern<'a>>,
    identifier: Option<&'a str>,
}

impl<'a> Wanted<'a> {
    fn of(action: &'a Action) -> Self {
        let at = |places| Self { places, patterns: Vec::new(), identifier: None };
        match action {
            Action::Substitute { places, changes } => Self {
                patterns: changes.iter().filter_map(|change| Pattern::substitution(change).ok()).collect(),
                ..at(places)
            },
            Action::Rewrite { places, rewrite } => Self { patterns: vec![Pattern::Rewrite(rewrite)], ..at(places) },
            Action::Rename { places, old, .. } => Self { identifier: Some(old), ..at(places) },
            Action::Replace { place, .. } => at(std::slice::from_ref(place)),
            Action::Insert { places, .. } | Action::Delete(places) | Action::Indent { places, .. } => at(places),
            Action::Move { .. } | Action::Splice { .. } | Action::RenameSymbol(_) | Action::Vi(_) => at(&[]),
        }
    }

    fn is_in(&self, source: &Source) -> bool {
        self.places.iter().all(|place| place.resolve(source).is_ok())
            && self.patterns.iter().all(|pattern| pattern.find_in(source, self.places).is_ok())
            && self.identifier.and_then(|name| source.identifiers(name)).is_none_or(|found| !found.is_empty())
    }

    fn lines_in(&self, source: &'a Source) -> impl Iterator<Item = Lines> {
        self.places.iter().filter_map(|place| Some(place.resolve(source).ok()?.lines(source.text())))
    }

    /// What has become of its one numbered line, if each pattern has one match there.
    fn place_now(&self, snapshot: &'a Source, live: &Other) -> Option<Place> {
        let lines = self.lines_in(snapshot).next().filter(|lines| self.places.len() == 1 && lines.count() == 1)?;
        let now = Some(live.versions.in_other(lines.first)).filter(|now| !now.is_empty())?;
        let place = Place::Lines { first: Line::Number(now.start), last: Line::Number(now.end - 1) };
        let found = |pattern: &Pattern| pattern.find_in(live.view.source(), std::slice::from_ref(&place));
        self.patterns.iter().all(|pattern| found(pattern).is_ok_and(|found| found.count == 1)).then_some(place)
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
fn written_since((then, found): (&Text, &Found), (now, found_now): (&Text, &Found), hunks: &[Hunk]) -> Vec<Lines> {
    let (old, new) = (matched_lines(then, found), matched_lines(now, found_now));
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
