//! `grep`: matching lines under their file's header and their enclosing symbol.

use std::ops::Range;

use serde_json::json;
use stet_core::syntax::Surrounding;
use stet_core::{Lines, words};
use stet_workspace::{Found, Query, Result, Search, View, Workspace};

use super::page::Page;
use super::{Output, Reply, read};

/// A digit, a tab and a newline.
const SHORTEST_LINE: usize = 3;
const LAST_LINES_BYTES: usize = 600;

#[derive(Debug, Clone, Copy, Default)]
pub struct GrepStyle {
    /// Lines to show before and after each match.
    pub before: usize,
    pub after: usize,
    pub files_only: bool,
}

pub fn grep(workspace: &Workspace, query: &Query, style: GrepStyle, output: Output) -> Reply {
    super::reply(workspace, output, |page| {
        let search = workspace.grep(query)?;
        page.reserve_for(LAST_LINES_BYTES.min(page.budget() / 3));
        if style.files_only {
            names(page, &search.files)
        } else {
            matches(page, &search, style)?
        }
        if page.text_len() == 0 {
            page.note("no matches");
        }
        Ok(())
    })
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

/// A matching line.
struct Hit {
    number: usize,
    /// The first match, within the line.
    matched: Range<usize>,
    within: Option<Surrounding>,
}

fn matches(page: &mut Page, search: &Search, style: GrepStyle) -> Result<()> {
    let locations: Vec<_> = search.files.iter().map(|found| &found.location).collect();
    let most = (page.budget() / SHORTEST_LINE).saturating_add(2);
    let work = |index: usize, view: &View| hits(search, &search.files[index], view, most);
    page.workspace.stream(&locations, work, |index, loaded| {
        // A file may turn out to be binary past the part that the search looked at.
        let Ok((view, hits)) = loaded else { return Ok(true) };
        let Some(line) = file(page, &view, &hits?, style)? else { return Ok(true) };
        cut_short(page, search, index, line);
        Ok(false)
    })
}

fn hits(search: &Search, found: &Found, view: &View, most: usize) -> Result<Vec<Hit>> {
    let (text, runs) = (view.text(), read::runs(view, found.places.as_deref())?);
    let wanted = search.matches(text).filter(|(number, _)| runs.iter().any(|run| run.lines.contains(*number)));
    let lines: Vec<_> = wanted.take(most).collect();
    let offsets: Vec<_> = lines.iter().map(|(number, matched)| text.line_start(*number) + matched.start).collect();
    let hits = lines.into_iter().zip(view.source().surroundings(&offsets));
    Ok(hits.map(|((number, matched), within)| Hit { number, matched, within }).collect())
}

/// Gives the line to go on from, if the budget ran out.
fn file(page: &mut Page, view: &View, hits: &[Hit], style: GrepStyle) -> Result<Option<usize>> {
    let Some(first) = hits.first() else { return Ok(None) };
    if !page.header(view, 100.min(page.budget() / 4))? {
        return Ok(Some(first.number));
    }
    read::notes(view).iter().for_each(|note| _ = page.note(note));
    let (mut shown_to, mut introduced) = (0, &None);
    for (index, &Hit { number, ref matched, ref within }) in hits.iter().enumerate() {
        if within != introduced && !introduce(page, view, within.as_ref()) {
            return Ok(Some(number));
        }
        introduced = within;
        let next = hits.get(index + 1).map_or(view.text().line_count() + 1, |next| next.number);
        let lines =
            number.saturating_sub(style.before).max(shown_to + 1)..=number.saturating_add(style.after).min(next - 1);
        shown_to = *lines.end();
        if !lines.into_iter().all(|each| page.short_line(each, if each == number { matched.start } else { 0 })) {
            return Ok(Some(number));
        }
    }
    Ok(None)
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
fn cut_short(page: &mut Page, search: &Search, index: usize, line: usize) {
    let total: usize = search.files.iter().map(|found| found.matching_lines).sum();
    let note = format!("(cut; {} match in {})", words::count(total, "line"), words::count(search.files.len(), "file"));
    page.closing_note(&note);
    let rest = format!("{}:{line}-", search.files[index].location.name);
    let later = search.files[index + 1..].iter().map(|found| found.location.name.clone());
    page.more("grep in", std::iter::once(rest).chain(later));
}
