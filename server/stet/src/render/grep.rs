//! `grep`: matching lines under their file's header and their enclosing symbol.

use serde_json::json;
use stet_core::syntax::Surrounding;
use stet_core::{Lines, words};
use stet_workspace::View;
use stet_workspace::grep::{Found, Hit, Matches};

use super::page::Page;
use super::read;

const LAST_LINES_BYTES: usize = 600;

pub fn grep(page: &mut Page, matches: &Matches) {
    page.reserve_for(LAST_LINES_BYTES.min(page.budget() / 3));
    if matches.request.files_only {
        names(page, &matches.files)
    } else {
        lines(page, matches)
    }
    if page.text_len() == 0 {
        page.note("no matches");
    }
}

fn names(page: &mut Page, files: &[Found]) {
    let mut list = |found: &&Found| {
        let name = &found.location.name;
        page.entry("files", &words::quote(name, false), || json!({ "path": name, "matches": found.matching_lines }))
    };
    let left_out = files.len() - files.iter().take_while(&mut list).count();
    if left_out > 0 {
        page.close_with("leftOut", &format!("and {left_out} more; narrow the search with a path or a glob"), left_out);
    }
}

fn lines(page: &mut Page, matches: &Matches) {
    let unfinished =
        matches.loaded.iter().find_map(|each| Some((each.index, file(page, &each.view, &each.hits, matches)?)));
    if let Some((index, line)) = unfinished.or(matches.first_unread.map(|index| (index, 1))) {
        cut_short(page, matches, index, line);
    }
}

/// Gives the line to go on from, if the budget ran out.
fn file(page: &mut Page, view: &View, hits: &[Hit], Matches { request, .. }: &Matches) -> Option<usize> {
    let (before, after) = (request.before.unwrap_or(request.context), request.after.unwrap_or(request.context));
    let first = hits.first()?;
    if !page.header(view, 100.min(page.budget() / 4)) {
        return Some(first.number);
    }
    read::notes(view).iter().for_each(|note| _ = page.note(note));
    let (mut shown_to, mut introduced) = (0, &None);
    for (index, &Hit { number, ref matched, ref within }) in hits.iter().enumerate() {
        if within != introduced && !introduce(page, view, within.as_ref()) {
            return Some(number);
        }
        introduced = within;
        let next = hits.get(index + 1).map_or(view.text().line_count() + 1, |next| next.number);
        let lines = number.saturating_sub(before).max(shown_to + 1)..=number.saturating_add(after).min(next - 1);
        shown_to = *lines.end();
        if !lines.into_iter().all(|each| page.short_line(each, if each == number { matched.start } else { 0 })) {
            return Some(number);
        }
    }
    None
}

fn introduce(page: &mut Page, view: &View, symbol: Option<&Surrounding>) -> bool {
    let Some(Surrounding { selector, lines: Lines { first, last } }) = symbol else {
        page.filler("at the top level");
        return true;
    };
    let name = view.document.encoding().display(selector);
    let fitted = page.entry(
        "symbols",
        &format!("in {name} {first}-{last}"),
        || json!({ "name": name, "first": first, "last": last }),
    );
    if fitted {
        page.saw(Lines::one(*first));
        page.saw(Lines::one(*last));
    }
    fitted
}

/// Ends a reply that stops before `line` of the file at `index`.
fn cut_short(page: &mut Page, search: &Matches, index: usize, line: usize) {
    let total: usize = search.files.iter().map(|found| found.matching_lines).sum();
    let note = format!("(cut; {} match in {})", words::count(total, "line"), words::count(search.files.len(), "file"));
    page.closing_note(&note);
    let rest = format!("{}:{line}-", search.files[index].location.name);
    let later = search.files[index + 1..].iter().map(|found| found.location.name.clone());
    page.more("grep in", std::iter::once(rest).chain(later));
}
