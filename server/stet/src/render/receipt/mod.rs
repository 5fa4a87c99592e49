//! The receipt of an edit. It is paid for on every later turn, so it tells only what the caller could not know.

mod hunks;
mod kinds;
mod preview;

use serde_json::json;
use stet_core::draft::checks::numbers::fit;
use stet_core::merge::Step;
use stet_core::{Lines, words};
use stet_workspace::edit::{Effect, Role};
use stet_workspace::{Change, Receipt, View};

use super::page::Page;
use hunks::Loss;
pub use preview::preview;

/// Hunks are shown until a receipt has this many bytes, and a quarter of its script's.
const SMALL_RECEIPT: usize = 240;
/// The same for the changes of a glob or a finer merge.
const TELLING_RECEIPT: usize = 3_000;
/// How many of a file's numbered places say what they removed.
const MOST_LOSSES: usize = 2;
/// After the first, only those do whose old lines fit their new ones less well than this.
const UNLIKE: f64 = 0.7;
const MOST_LISTED: usize = 6;
/// In a bulk change of more files, one with nothing of its own to show is only counted.
const FEW_FILES: usize = 12;

pub fn applied(page: &mut Page, receipt: &Receipt) {
    page.reserve_for(120);
    let is_telling = receipt.changes.iter().any(|change| change.matches.is_some() || !change.finer.is_empty());
    let allowance = (receipt.script_bytes / 4).max(if is_telling { TELLING_RECEIPT } else { SMALL_RECEIPT });
    receipt.notes.iter().for_each(|note| _ = page.note(note));
    let (chosen, hidden) = kinds::choose(&receipt.changes);
    let mut left_out = Vec::new();
    for (change, sites) in receipt.changes.iter().zip(chosen) {
        let is_folded = receipt.changes.len() > FEW_FILES && !page.is_json() && sites.is_empty() && is_routine(change);
        if is_folded || !file(page, change, &sites, allowance) {
            left_out.push(change);
        }
    }
    if hidden > 0 && !page.is_json() {
        page.closing_note(&format!("{} of changed line not shown", words::count(hidden, "more kind")));
    }

    receipt.remains.iter().for_each(|remains| super::refs::remains(page, remains));

    let mut last = match (receipt.undoes, receipt.id) {
        (Some(first), _) if receipt.also_undoes > 0 => {
            format!("undid edit {first} and {} after it", receipt.also_undoes)
        }
        (Some(undone), _) => format!("undid edit {undone}"),
        (None, Some(id)) => format!("done: edit {id}"),
        (None, None) if receipt.changes.iter().any(Change::is_something) => {
            "done, but not logged, so it cannot be undone".to_owned()
        }
        (None, None) => "nothing to change".to_owned(),
    };
    if !left_out.is_empty() {
        let matches: usize = left_out.iter().filter_map(|change| change.matches).sum();
        let matches = if matches > 0 { format!(" ({})", count_matches(matches)) } else { String::new() };
        last.push_str(&format!(", in {} more too{matches}", words::count(left_out.len(), "file")));
    }
    if let Some((line, column)) = receipt.changes.iter().rev().find_map(|change| change.cursor) {
        last.push_str(&format!("; cursor at line {line}, column {column}"));
    }
    page.close_with("id", &last, receipt.id);
}

fn is_routine(change: &Change) -> bool {
    let is_all_matched = !change.effects.is_empty() && change.effects.iter().all(|effect| effect.role == Role::Matched);
    is_all_matched && change.on_disk && change.notes.is_empty() && change.mentions.is_empty() && !change.is_move()
}

/// Gives `false` if not even the header fitted.
fn file(page: &mut Page, change: &Change, sites: &[&Effect], allowance: usize) -> bool {
    let (Some(after), Some(blob)) = (&change.after, &change.blob) else {
        page.end_file();
        change.notes.iter().for_each(|note| _ = page.note(note));
        let name = change.before.as_ref().map_or("", |before| &before.location.name);
        return page.entry("deleted", &format!("deleted {name}"), || name.into());
    };
    if !page.stored_header(after, blob) {
        return false;
    }
    page.field("merged", change.merged);
    page.field("onDisk", change.on_disk);
    change.cursor.inspect(|(line, column)| page.field("cursor", json!({ "line": line, "column": column })));
    notes(change).iter().for_each(|note| _ = page.note(note));
    if !change.on_disk {
        page.note("in the user's unsaved buffer, not on disk: tests will see the old text until they save");
    }
    let mut lines: Vec<(usize, usize)> =
        change.mentions.iter().flat_map(|lines| lines.numbers()).map(|at| (at, 0)).collect();
    // A program did not pay for its reply by the token, and may want the lines.
    if page.is_json() || !change.finer.is_empty() || (change.effects.is_empty() && change.before.is_some()) {
        hunks::show(page, change, after, allowance);
    } else if let Some(before) = &change.before {
        spelled_out(page, before, after, &change.effects);
        for site in sites {
            let column = after.text().before_on_line(site.range.start).len();
            match kinds::shown_lines(site) {
                Some(shown) => lines.extend(shown.numbers().map(|number| (number, column))),
                None => _ = page.note(&format!("deleted: {}", Loss::of(before, after.text(), &site.hunk))),
            }
        }
    }
    lines.sort_unstable();
    lines.dedup_by_key(|(number, _)| *number);
    lines.into_iter().all(|(number, column)| page.short_line(number, column));
    true
}

/// For lines that the caller wrote: their new numbers, and a glimpse of the old ones that are least like them.
fn spelled_out(page: &mut Page, before: &View, after: &View, effects: &[Effect]) {
    let (old, new) = (before.text(), after.text());
    let is_unchecked = |effect: &&Effect| effect.role == Role::Numbered || effect.hunk.after.is_empty();
    let losses =
        effects.iter().filter(|effect| effect.role != Role::Matched).filter(is_unchecked).filter_map(|effect| {
            let loss = Some(Loss::of(before, new, &effect.hunk)).filter(|loss| !loss.glimpse.is_empty())?;
            let (was, is) =
                (&old[old.span(effect.hunk.removed()?)], effect.hunk.added().map(|lines| &new[new.span(lines)]));
            Some((is.map_or(0.0, |is| fit(is, was)), effect, loss))
        });
    let mut losses: Vec<_> = losses.collect();
    losses.sort_by(|one, other| one.0.total_cmp(&other.0));
    losses.truncate(losses.iter().take_while(|(fit, ..)| *fit < UNLIKE).count().clamp(1, MOST_LOSSES));
    losses.sort_by_key(|(_, effect, _)| effect.range.start);
    for (_, effect, loss) in &losses {
        let place = match (effect.hunk.added(), effect.role) {
            (Some(lines), _) => format!("{lines} was"),
            (None, Role::Moved) => "moved".to_owned(),
            (None, _) => "deleted".to_owned(),
        };
        page.note(&format!("{place}: {loss}"));
    }
    let is_told = |effect: &Effect| losses.iter().any(|(_, told, _)| std::ptr::eq(*told, effect));
    let rest = effects.iter().filter(|effect| effect.role != Role::Matched && !is_told(effect));
    let written = Lines::union(rest.filter_map(|effect| effect.hunk.added()));
    if !written.is_empty() {
        page.note(&format!("wrote {}", listed(written.into_iter())));
    }
}

fn listed(runs: impl ExactSizeIterator<Item = Lines>) -> String {
    let others = runs.len().saturating_sub(MOST_LISTED);
    let listed = runs.take(MOST_LISTED).map(|lines| lines.to_string()).collect::<Vec<_>>().join(",");
    if others > 0 { format!("{listed} and {others} more") } else { listed }
}

fn count_matches(matches: usize) -> String {
    format!("{matches} {}", if matches == 1 { "match" } else { "matches" })
}

fn notes(change: &Change) -> Vec<String> {
    let mut notes = Vec::new();
    match &change.before {
        None => notes.push("created".to_owned()),
        Some(before) if change.is_move() => notes.push(format!("moved from {}", before.location.name)),
        Some(_) => {}
    }
    notes.extend(change.matches.map(count_matches));
    if (change.merged_with_others || !change.finer.is_empty()) && change.is_something() {
        let name = |step: &Step| match step {
            Step::Layout => "through a layout change",
            Step::Moved => "into moved code",
            Step::Words => "by words",
            Step::Lists => "as list additions",
        };
        let steps: Vec<&str> = change.finer.iter().map(name).collect();
        notes.push(format!(
            "merged with later changes{}{}",
            if steps.is_empty() { "" } else { ", " },
            steps.join(", ")
        ));
    }
    notes.extend(change.notes.iter().map(|note| stet_core::encoding::display_stand_ins(note)));
    notes
}
