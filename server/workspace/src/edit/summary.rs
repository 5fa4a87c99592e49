//! What each directive came to in the new text, so that a receipt can leave out what its caller knows.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use stet_core::place::Place;
use stet_core::script::{Action, Script, SectionKind};
use stet_core::{Hunk, Lines, Replacement, Text};

use super::{Change, Effect, Receipt, Role, leftovers};
use crate::Workspace;
use crate::parallel::each_mut;

impl Workspace {
    /// Completes the changes of a script. `known` are the script lines of each `s` whose lines the caller had seen.
    pub(super) fn summarize(&self, receipt: &mut Receipt, script: &Script, known: &HashSet<usize>) {
        let roles = roles(script, known);
        each_mut(&mut receipt.changes, |_, change| {
            change.effects = effects(change, &roles).unwrap_or_default();
            leftovers::note(change);
            if let (Some(after), Some(blob)) = (&change.after, &change.blob) {
                let created = after.text().all_lines().filter(|_| change.before.is_none());
                let written = change.effects.iter().flat_map(Effect::known_lines);
                self.mark_seen(after, blob, written.chain(created).collect());
            }
        });
    }
}

impl Effect {
    fn known_lines(&self) -> Vec<Lines> {
        match (self.role, self.hunk.added()) {
            (Role::Numbered | Role::Written, Some(lines)) => vec![lines],
            (Role::Moved, Some(lines)) => vec![Lines::one(lines.first), Lines::one(lines.last)],
            _ => Vec::new(),
        }
    }
}

fn roles(script: &Script, known: &HashSet<usize>) -> HashMap<usize, Role> {
    let by_place = |places: &[Place]| {
        if places.iter().any(|place| matches!(place, Place::Lines { .. })) { Role::Numbered } else { Role::Written }
    };
    let directives = script.sections.iter().flat_map(|section| &section.directives).filter_map(|directive| {
        let role = match &directive.action {
            Action::Replace { place, .. } => by_place(std::slice::from_ref(place)),
            Action::Delete(places) => by_place(places),
            Action::Splice { .. } => Role::Numbered,
            Action::Insert { .. } => Role::Written,
            Action::Indent { .. } | Action::Move { .. } => Role::Moved,
            Action::Substitute { .. } if known.contains(&directive.line) => Role::Written,
            Action::Substitute { .. } | Action::Rewrite { .. } | Action::Rename { .. } | Action::RenameSymbol(_) => {
                Role::Matched
            }
            Action::Vi(_) => return None,
        };
        Some((directive.line, role))
    });
    let is_bulk = |kind: &SectionKind| matches!(kind, SectionKind::Rename(_) | SectionKind::Move { .. });
    let sections = script.sections.iter().filter(|section| is_bulk(&section.kind));
    sections.map(|section| (section.line, Role::Matched)).chain(directives).collect()
}

/// `None` if the change is not just what its directives spelled out, as after a vi script or a review.
fn effects(change: &Change, roles: &HashMap<usize, Role>) -> Option<Vec<Effect>> {
    let (before, after, landed) =
        (change.before.as_ref()?.text(), change.after.as_ref()?.text(), change.landed.as_ref()?);
    let (mut effects, mut old_end, mut new_end) = (Vec::new(), 0, 0);
    for (Replacement { range: old, text }, &line) in landed.edit.replacements().iter().zip(&landed.origins) {
        let start = new_end + (old.start - old_end);
        (old_end, new_end) = (old.end, start + text.len());
        (after.as_str().get(start..new_end)? == text).then_some(())?;
        let is_whole = before.is_line_start(old.start) && before.is_line_start(old.end) && after.is_line_start(new_end);
        let lines = |text: &Text, range: &Range<usize>| {
            text.line_of(range.start)..(text.line_of(range.end) + usize::from(!is_whole)).min(text.line_count() + 1)
        };
        let hunk = Hunk { before: lines(before, old), after: lines(after, &(start..new_end)) };
        let role = roles.get(&line).copied().or(change.matches.map(|_| Role::Matched))?;
        effects.push(Effect { line, role, hunk, range: start..new_end });
    }
    (before.len() - old_end == after.len() - new_end).then_some(effects)
}
