//! The receipt of an edit, and the diff of a dry run.
//!
//! A receipt is paid for on every later turn, so it shows changes only until it is a quarter of the size of its script.

use std::collections::HashSet;

use serde_json::json;
use stet_core::merge::Step;
use stet_core::{Hunk, Lines, Text, diff, words};
use stet_workspace::{Change, Receipt, View};

use super::page::Page;

/// A receipt this short is never cut.
const SMALL_RECEIPT: usize = 240;
/// For changes that the script did not spell out: those of a glob, or of a finer merge.
const TELLING_RECEIPT: usize = 3_000;
const GLIMPSE_WIDTH: usize = 24;
/// Of a longer run of new lines, only the ends are shown.
const SHORT_RUN: usize = 3;
const SHORT_MERGED_RUN: usize = 16;
const MOST_LISTED_HUNKS: usize = 8;
const DIFF_CONTEXT: usize = 2;

pub fn applied(page: &mut Page, receipt: &Receipt) {
    page.reserve_for(120);
    let is_telling = receipt.changes.iter().any(|change| change.matches.is_some() || !change.finer.is_empty());
    let allowance = (receipt.script_bytes / 4).max(if is_telling { TELLING_RECEIPT } else { SMALL_RECEIPT });
    let shown = receipt.changes.iter().take_while(|change| file(page, change, allowance)).count();

    let mut last = match (receipt.undoes, receipt.id) {
        (Some(undone), _) => format!("undid edit {undone}"),
        (None, Some(id)) => format!("done: edit {id}"),
        (None, None) if receipt.changes.iter().any(Change::is_something) => {
            "done, but not logged, so it cannot be undone".to_owned()
        }
        (None, None) => "nothing to change".to_owned(),
    };
    if shown < receipt.changes.len() {
        last.push_str(&format!(", in {} more too", words::count(receipt.changes.len() - shown, "file")));
    }
    if let Some((line, column)) = receipt.changes.iter().rev().find_map(|change| change.cursor) {
        last.push_str(&format!("; cursor at line {line}, column {column}"));
    }
    page.close_with("id", &last, receipt.id);
}

/// Gives `false` if not even the header fitted.
fn file(page: &mut Page, change: &Change, allowance: usize) -> bool {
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
    let detailed =
        change.hunks.iter().take_while(|each| page.text_len() < allowance && hunk(page, change, after, each)).count();
    let rest = &change.hunks[detailed..];
    if !rest.is_empty() && change.matches.is_none() {
        let place = |hunk: &Hunk| hunk.added().unwrap_or(Lines::one(hunk.after.start)).to_string();
        let places: Vec<String> = rest.iter().take(MOST_LISTED_HUNKS).map(place).collect();
        let others = rest.len().checked_sub(MOST_LISTED_HUNKS).filter(|&others| others > 0);
        let others = others.map_or(String::new(), |others| format!(" and {others} more"));
        page.note(&format!("{}changed at {}{others}", if detailed > 0 { "also " } else { "" }, places.join(",")));
    }
    true
}

fn notes(change: &Change) -> Vec<String> {
    let mut notes = Vec::new();
    match &change.before {
        None => notes.push("created".to_owned()),
        Some(before) if change.is_move() => notes.push(format!("moved from {}", before.location.name)),
        Some(_) => {}
    }
    notes.extend(change.matches.map(|matches| format!("{matches} {}", if matches == 1 { "match" } else { "matches" })));
    if change.merged && change.is_something() {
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

fn hunk(page: &mut Page, change: &Change, after: &View, hunk: &Hunk) -> bool {
    if hunk.before.len() == hunk.after.len() && (2..=SHORT_RUN).contains(&hunk.after.len()) {
        let mut pairs = hunk.before.clone().zip(hunk.after.clone());
        return pairs
            .all(|(old, new)| self::hunk(page, change, after, &Hunk { before: old..old + 1, after: new..new + 1 }));
    }
    let text = after.text();
    let mut focus = 0;
    if let Some(before) = &change.before {
        let (mut went, count) = gone(before.text(), text, hunk);
        if count == 1 && hunk.before.len() == 1 && hunk.after.len() == 1 {
            (focus, went) = changed_words(before.text().line(hunk.before.start), text.line(hunk.after.start));
        }
        let went = before.document.encoding().display(went.trim());
        let went = words::glimpse(&went, GLIMPSE_WIDTH);
        let size = if count > 1 { format!(" ({count} lines)") } else { String::new() };
        let json = || json!({ "line": hunk.after.start, "count": count, "text": went });
        if (!went.is_empty() || hunk.after.is_empty()) && !page.entry("removed", &format!("-{went}{size}"), json) {
            return false;
        }
    }
    let Some(added) = hunk.added() else { return true };
    if added.count() <= if change.finer.is_empty() { SHORT_RUN } else { SHORT_MERGED_RUN } {
        return added.numbers().all(|number| page.short_line(number, focus));
    }
    let mut written = added.numbers().filter(|&number| !text.is_blank(number));
    let shown = page.short_line(written.next().unwrap_or(added.first), 0);
    let Some(last) = written.next_back() else { return shown };
    if written.next().is_some() {
        page.filler("…");
    }
    shown && page.short_line(last, 0)
}

/// The most telling line that a hunk took away and did not just indent, and how many such lines there are.
fn gone<'a>(before: &'a Text, after: &Text, hunk: &Hunk) -> (&'a str, usize) {
    let kept: HashSet<&str> = hunk.after.clone().map(|number| after.line(number).trim_start()).collect();
    let mut gone =
        hunk.before.clone().map(|number| before.line(number).trim_start()).filter(|line| !kept.contains(line));
    let count = gone.clone().count();
    let code = gone.clone().find(|line| line.starts_with(char::is_alphabetic));
    (code.or_else(|| gone.find(|line| !line.is_empty())).unwrap_or(""), count)
}

/// Where `old` stops being `new`, and the whole words of it that went.
fn changed_words<'a>(old: &'a str, new: &str) -> (usize, &'a str) {
    let (head, tail) = diff::shared_ends(old, new);
    if head + tail == old.len() {
        return (head, "");
    }
    let is_word = |each: char| each.is_ascii_alphanumeric() || each == '_' || each == '.';
    let (start, rest) =
        (old[..head].trim_end_matches(is_word).len(), old[old.len() - tail..].trim_start_matches(is_word));
    (start, &old[start..old.len() - rest.len()])
}

pub fn preview(page: &mut Page, receipt: &Receipt) {
    page.reserve_for(100);
    let is_whole = receipt.changes.iter().all(|change| {
        let lines = unified(change).all(|line| page.entry("diff", &line, || line.as_str().into()));
        lines && notes(change).iter().all(|note| page.note(note))
    });
    let cut = if is_whole { "" } else { "; the diff is cut at the output limit" };
    page.close_with("dryRun", &format!("dry run: nothing changed{cut}"), true);
}

/// A change as the lines of a unified diff.
fn unified(change: &Change) -> impl Iterator<Item = String> + '_ {
    let name = |side: &str, view: &Option<View>| {
        view.as_ref().map_or("/dev/null".to_owned(), |view| format!("{side}/{}", view.location.name))
    };
    let names = [format!("--- {}", name("a", &change.before)), format!("+++ {}", name("b", &change.after))];
    let marked = |mark: char, view: &'_ Option<View>, lines: std::ops::Range<usize>| {
        let view = view.clone();
        lines.filter_map(move |number| {
            view.as_ref().map(|view| format!("{mark}{}", view.document.encoding().display(view.text().line(number))))
        })
    };
    let old_end = change.before.as_ref().map_or(0, |before| before.text().line_count()) + 1;
    let groups = change.hunks.chunk_by(|one, next| next.before.start - one.before.end <= 2 * DIFF_CONTEXT).flat_map(
        move |group| {
            let (first, last) = (&group[0], &group[group.len() - 1]);
            let (above, below) =
                (DIFF_CONTEXT.min(first.before.start - 1), DIFF_CONTEXT.min(old_end - last.before.end));
            let range = |start: usize, end: usize| {
                format!("{},{}", start - above - usize::from(end + below == start - above), end + below + above - start)
            };
            let title = format!(
                "@@ -{} +{} @@",
                range(first.before.start, last.before.end),
                range(first.after.start, last.after.end)
            );
            let shared_from =
                std::iter::once(first.before.start - above).chain(group.iter().map(|hunk| hunk.before.end));
            let body = group.iter().zip(shared_from).flat_map(move |(hunk, from)| {
                let old = marked(' ', &change.before, from..hunk.before.start).chain(marked(
                    '-',
                    &change.before,
                    hunk.before.clone(),
                ));
                old.chain(marked('+', &change.after, hunk.after.clone()))
            });
            std::iter::once(title).chain(body).chain(marked(
                ' ',
                &change.before,
                last.before.end..last.before.end + below,
            ))
        },
    );
    names.into_iter().filter(|_| change.is_something()).chain(groups)
}
