//! A refusal: every fault, the lines needed to mend them, and the retry line to send.

use std::sync::Arc;

use serde_json::json;
use stet_core::{Lines, words};
use stet_workspace::{Fault, Override, Refusal, View};

use super::Status;
use super::page::{self, Page};

pub const NOTHING_CHANGED: &str = "refused: nothing changed";
/// For vi and for edits as data, which have no retry line.
const FORCE: &str = "If it is right as it is, send it again with --force (the argument `force`).";
/// Of a longer run, only the ends are shown.
const LONGEST_RUN: usize = 60;
/// A line this short is never clipped, since only a whole one counts as seen.
const WHOLE_LINE: usize = 1_000;
const LONGEST_MESSAGE: usize = 2_000;

pub fn refusal(page: &mut Page, refusal: &Refusal) {
    page.status = Status::Refused;
    let retry = refusal
        .retry
        .as_deref()
        .map(|id| Retry::new(id, &refusal.faults))
        .filter(|retry| retry.size() < page.budget() / 2);
    let may_force = refusal.retry.is_none() && refusal.faults.iter().all(|it| it.overridable == Some(Override::Force));
    page.reserve = retry.as_ref().map_or(if may_force { FORCE.len() + 2 } else { 0 }, Retry::size);
    page.filler(NOTHING_CHANGED);

    // Faults get half the room, so that some of their lines can follow.
    let (kept_back, shows) = (page.reserve, shows(&refusal.faults));
    page.reserve += if shows.is_empty() { 40 } else { page.room() / 2 };
    let mut faults: Vec<&Fault> = refusal.faults.iter().collect();
    faults.dedup_by(|next, kept| next.line == kept.line && next.message == kept.message);
    let listed = faults.iter().take_while(|each| fault(page, each)).count();
    page.reserve = kept_back;
    if listed < faults.len() {
        page.note(&format!("and {} more", words::count(faults.len() - listed, "fault")));
    }
    for (view, runs) in shows {
        if page.header(view, 0) {
            runs.into_iter().all(|run| lines(page, view, run));
        }
    }
    if let Some(Retry { advice, line }) = retry {
        page.end_file();
        page.reserve = 0;
        page.filler(&advice);
        page.close_with("retry", &line, line.as_str());
    } else if may_force {
        page.reserve = 0;
        page.filler(FORCE);
    }
}

fn fault(page: &mut Page, fault: &Fault) -> bool {
    let message = page::cut(&fault.message, LONGEST_MESSAGE.min(page.room().saturating_sub(80).max(80)));
    let text = match (fault.line, fault.directive.as_str()) {
        (0, _) => message.to_owned(),
        (line, "") => format!("edit {line}: {message}"),
        (line, directive) => format!("script line {line} ({directive}): {message}"),
    };
    page.entry(
        "faults",
        &text,
        || json!({ "line": fault.line, "message": message, "forceable": fault.overridable == Some(Override::Force) }),
    )
}

/// The lines to show, gathered under each text.
fn shows(faults: &[Fault]) -> Vec<(&View, Vec<Lines>)> {
    let mut shows: Vec<(&View, Vec<Lines>)> = Vec::new();
    for (view, runs) in faults.iter().filter_map(|fault| fault.show.as_ref()) {
        let is_same = |known: &View| {
            known.location.path == view.location.path
                && (Arc::ptr_eq(&known.document, &view.document) || known.document.blob() == view.document.blob())
        };
        match shows.iter_mut().find(|(known, _)| is_same(known)) {
            Some((_, known)) => known.extend(runs),
            None => shows.push((view, runs.clone())),
        }
    }
    shows
        .into_iter()
        .map(|(view, runs)| (view, Lines::union(runs.into_iter().filter_map(|run| view.text().around(run, 0)))))
        .collect()
}

fn lines(page: &mut Page, view: &View, run: Lines) -> bool {
    // A line that must be retyped has to be whole, unless it would crowd out the others.
    let show = |page: &mut Page, number| {
        if view.text().line(number).len() < page.room() / 8 || view.text().line(number).len() <= WHOLE_LINE {
            page.line(number)
        } else {
            page.short_line(number, 0)
        }
    };
    if run.count() <= LONGEST_RUN {
        return run.numbers().all(|number| show(page, number));
    }
    let head = run.numbers().take(LONGEST_RUN / 2).all(|number| show(page, number));
    page.filler("…");
    head && (run.last + 1 - LONGEST_RUN / 2..=run.last).all(|number| show(page, number))
}

struct Retry {
    advice: String,
    line: String,
}

impl Retry {
    fn new(id: &str, faults: &[Fault]) -> Self {
        let mut numbers: Vec<String> =
            faults.iter().filter(|fault| fault.line > 0).map(|fault| fault.line.to_string()).collect();
        numbers.dedup();
        let without = if numbers.is_empty() { String::new() } else { format!(" without {}", numbers.join(",")) };
        let forces = faults.iter().any(|fault| fault.overridable == Some(Override::Force));
        let overriding = match faults.iter().all(|fault| fault.overridable.is_some()) {
            true => format!(
                "If it is right as it is, send only `@@@ retry {id}{}`. Else s",
                if forces { " force" } else { "" }
            ),
            false => "S".to_owned(),
        };
        // Leaving out a header leaves out what is under it.
        let then = match faults.iter().any(|fault| fault.directive.starts_with("@@@")) {
            true => "each refused header with all its directives, and any other mended ones",
            false => "a header and just the mended directives",
        };
        Self { advice: format!("{overriding}end this line, then {then}:"), line: format!("@@@ retry {id}{without}") }
    }

    fn size(&self) -> usize {
        self.advice.len() + self.line.len() + 16
    }
}
