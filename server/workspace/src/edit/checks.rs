//! The guards on a directive that is well formed: unseen lines, numbers of another version, slips and repeats.

use stet_core::draft::checks::{bytes, repeats, slips::Typed, unseen};
use stet_core::place::{Line, Place, Problem};
use stet_core::script::{Action, Directive, Piece, Section, SectionKind};
use stet_core::{Edit, Lines, Replacement, Source, Text, fold, words};

use super::gatherer::{Base, Gatherer, Handle, Step, forceable};
use super::{Fault, Override};
use crate::live::View;

/// A range this short is shown whole when an end of it is unseen.
const SHORT_RANGE: usize = 8;
/// A refusal shows this much of what would go unseen. For more, the caller must read it or insist.
const MOST_SHOWN_LINES: usize = 50;
const MOST_SHOWN_BYTES: usize = 4_000;

/// What a directive does at its places, and so what the caller must know of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    /// It finds text that it names, so it checks itself.
    Matches,
    /// It leaves the lines where they are.
    Refers,
    Moves,
    Removes,
}

/// The lines to show of a place: its ends, each with a line of context.
pub(super) fn ends(source: &Source, place: &Place) -> Vec<Lines> {
    let Ok(lines) = place.resolve(source).map(|target| target.lines(source.text())) else { return Vec::new() };
    let ends =
        if lines.count() <= SHORT_RANGE { vec![lines] } else { vec![Lines::one(lines.first), Lines::one(lines.last)] };
    ends.into_iter().filter_map(|lines| source.text().around(lines, 1)).collect()
}

impl Gatherer<'_> {
    /// With no blob, a directive may not go by number or take text away.
    pub(super) fn check_named(&self, handle: Handle, places: &[Place], access: Access) -> Step {
        let needs_blob = match access {
            Access::Matches => false,
            Access::Refers => places.iter().any(|place| !place.numbers().is_empty()),
            Access::Moves | Access::Removes => true,
        };
        if !(handle.is_unnamed && needs_blob) {
            return Ok(());
        }
        let view = &self.bases[handle.index].view;
        let shown = places.iter().flat_map(|place| ends(view.source(), place)).collect();
        let fault = Fault::new(0, "this needs the blob of a read: start its section with the header below");
        Err(Box::new(Fault { show: Some((view.clone(), shown)), ..fault }))
    }

    pub(super) fn check_seen(&self, handle: Handle, places: &[Place], access: Access) -> Step {
        let Base { view, seen: Some(seen), .. } = &self.bases[handle.index] else { return Ok(()) };
        let (source, text, removes) = (view.source(), view.text(), access == Access::Removes);
        let (mut unseen_end, mut shown, mut lost) = (None, Vec::new(), Vec::new());
        for place in places.iter().filter(|place| access != Access::Matches && matches!(place, Place::Lines { .. })) {
            let lines = place.resolve(source).ok().map(|target| target.lines(text));
            let end = unseen::end(text, seen, place, removes).and_then(|_| {
                // A read showed where a fold is, so a range that takes in all of it may start or end there.
                let folds = lines.map(|lines| fold::known(source, lines, seen)).unwrap_or_default();
                unseen::end(text, &Lines::union(seen.iter().copied().chain(folds)), place, removes)
            });
            let middle = lines.filter(|_| removes).map(|lines| unseen::middle(source, seen, lines)).unwrap_or_default();
            if end.is_some() || !middle.is_empty() {
                shown.extend(ends(source, place));
            }
            unseen_end = unseen_end.or(end);
            lost.extend(middle);
        }
        let count: usize = lost.iter().map(|lines| lines.count()).sum();
        let size: usize = shown.iter().chain(&lost).map(|&lines| text.span(lines).len()).sum();
        let has_long_line =
            shown.iter().flat_map(|lines| lines.numbers()).any(|at| text.line(at).len() > MOST_SHOWN_BYTES / 4);
        let is_large = has_long_line || (count > 0 && (count > MOST_SHOWN_LINES || size > MOST_SHOWN_BYTES));
        let loses = format!("it would remove {} never shown under this blob", words::count(count, "line"));
        let message = match unseen_end {
            _ if shown.is_empty() && unseen_end.is_none() => return Ok(()),
            _ if is_large && self.force => return Ok(()),
            Some(number) if count <= MOST_SHOWN_LINES => format!(
                "line {number} was never shown under this blob; line numbers belong to the blob that they were read with"
            ),
            _ => loses,
        };
        shown.extend(lost.into_iter().filter(|_| !is_large));
        let overridable = Some(if is_large { Override::Force } else { Override::Resend });
        Err(Box::new(Fault { overridable, ..Fault::in_view(0, view, Problem::showing(message, shown)) }))
    }

    /// The guards on what a directive has just asked of its draft.
    pub(super) fn check_changes(&mut self, home: Handle, directive: &Directive) -> Step {
        let Base { view, draft, .. } = &self.bases[home.index];
        let changes = draft.changes_of(directive.line);
        self.check_bytes(view, changes.clone())?;
        if self.force || self.script.is_data {
            return Ok(());
        }
        let adds = matches!(directive.action, Action::Substitute { .. } | Action::Insert { .. });
        if home.is_unnamed && adds {
            check_repeat(view, changes.clone())?;
        }
        let (Action::Replace { text, .. } | Action::Insert { text, .. }) = &directive.action else { return Ok(()) };
        let Some(change) = { changes }.next().cloned() else { return Ok(()) };
        let (text, is_fenced) = (typed_lines(text), self.is_fenced(directive.line));
        let typed = Typed {
            home: view.source(),
            path: &view.location.name,
            range: change.range.clone(),
            text: &text,
            is_fenced,
        };
        let last = self.script.sections.last().and_then(|section| section.directives.last());
        let is_last = last.is_some_and(|last| last.line == directive.line);
        if let Some(slip) = typed.slip().or_else(|| is_last.then(|| typed.stray_ending(draft.changes()))?) {
            return Err(forceable(view, slip.into()));
        }
        match &directive.action {
            Action::Replace { place: Place::Lines { .. }, .. } => self.check_numbers(home, directive.line, change),
            _ => Ok(()),
        }
    }

    pub(super) fn check_new_file(&self, section: &Section, created: &View) -> Step {
        let SectionKind::Create(pieces) = &section.kind else { return Ok(()) };
        if self.force || self.script.is_data {
            return Ok(());
        }
        let (home, text) = (Source::new(Text::new(""), created.source().language()), typed_lines(pieces));
        let (path, is_fenced) = (&created.location.name, self.is_fenced(section.line));
        let typed = Typed { home: &home, path, range: 0..0, text: &text, is_fenced };
        let is_last = self.script.sections.last().is_some_and(|last| last.line == section.line);
        let whole = [Replacement::new(0..0, created.text().as_str())];
        let slip = typed.slip().or_else(|| is_last.then(|| typed.stray_ending(whole.iter()))?);
        slip.map_or(Ok(()), |slip| Err(forceable(created, slip.into())))
    }

    pub(super) fn check_bytes<'c>(&self, view: &View, mut changes: impl Iterator<Item = &'c Replacement>) -> Step {
        if !view.document.encoding().is_unknown() || self.force {
            return Ok(());
        }
        let is_within_a_line = |change: &&Replacement| {
            !(view.text().is_line_start(change.range.start) && view.text().is_line_start(change.range.end))
        };
        let problem =
            changes.by_ref().filter(is_within_a_line).find_map(|change| bytes::cuts_a_character(view.text(), change));
        problem.map_or(Ok(()), |problem| Err(forceable(view, problem)))
    }

    fn is_fenced(&self, line: usize) -> bool {
        self.script.fenced.binary_search(&line).is_ok()
    }

    /// Refuses new text that plainly belongs to the same numbers of another version.
    fn check_numbers(&mut self, home: Handle, line: usize, change: Replacement) -> Step {
        let view = self.bases[home.index].view.clone();
        let lines = view.text().lines_of(&change.range);
        let others = self.other_versions(home);
        let Some(other) = others.iter().find(|other| other.versions.means_other(lines, &change.text)) else {
            return Ok(());
        };
        Err(self.two_versions(line, &view, &other.view, lines, "its text fits"))
    }

    /// The fault of numbers that may be `other`'s. It shows them in both texts.
    pub(super) fn two_versions(
        &mut self,
        line: usize,
        view: &View,
        other: &View,
        lines: Lines,
        why: &str,
    ) -> Box<Fault> {
        let message = format!(
            "{why} line {lines} of blob {}, which is other code than line {lines} of this one; \
             send numbers under the blob that they came from",
            &other.document.blob()[..7]
        );
        let showing = |view: &View| forceable(view, Problem::showing(&message, view.text().around(lines, 1)));
        self.faults.push(Fault { line, ..*showing(view) });
        showing(other)
    }
}

/// The ranges that a vi script deletes from a numbered line to another or to the end, as `:15,$d` does.
pub(super) fn numbered_removals(text: &Text, edit: &Edit, numbered: &[usize]) -> Vec<Place> {
    let removals = edit.replacements().iter().filter(|each| each.text.len() < each.range.len() / 2);
    let is_numbered = |number: usize| numbered.binary_search(&number).is_ok();
    let lines = removals.map(|each| text.lines_of(&each.range)).filter(|lines| {
        lines.count() > 1 && is_numbered(lines.first) && (is_numbered(lines.last) || lines.last == text.line_count())
    });
    lines.map(|lines| Place::Lines { first: Line::Number(lines.first), last: Line::Number(lines.last) }).collect()
}

pub(super) fn check_repeat<'c>(view: &View, changes: impl Iterator<Item = &'c Replacement> + Clone) -> Step {
    let Some(first) = changes.clone().next() else { return Ok(()) };
    if !changes.into_iter().all(|change| repeats::is_made(view.text(), change)) {
        return Ok(());
    }
    let shown = view.text().around(view.text().lines_of(&first.range), usize::from(first.range.is_empty()));
    Err(forceable(view, Problem::showing("its new text is there already, and would be there twice", shown)))
}

fn typed_lines(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| if let Piece::Typed(lines) = piece { lines.as_str() } else { "" }).collect()
}
