//! `grep`: matching lines under their file's header and their enclosing symbol.

use serde_json::json;
use stet_core::syntax::SymbolKind;
use stet_core::{Lines, Symbol, lookup, words};
use stet_workspace::{Found, Location, Query, Result, Search, View, Workspace};

use super::page::Page;
use super::{Output, Reply, read};

/// How many files are parsed at a time, so that only about those that are shown are paid for.
const BATCH: usize = 8;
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

fn matches(page: &mut Page, search: &Search, style: GrepStyle) -> Result<()> {
    for (batch_index, batch) in search.files.chunks(BATCH).enumerate() {
        let locations: Vec<Location> = batch.iter().map(|found| found.location.clone()).collect();
        let views = page.workspace.views(&locations, |view| _ = view.source().symbols())?;
        for (index, (found, view)) in batch.iter().zip(views).enumerate() {
            // A file may turn out to be binary past the part that the search looked at.
            let Ok(view) = view else { continue };
            if let Some(line) = file(page, search, found, &view, style)? {
                let later = &search.files[batch_index * BATCH + index + 1..];
                let total: usize = search.files.iter().map(|found| found.matching_lines).sum();
                let note = format!(
                    "(cut; {} match in {})",
                    words::count(total, "line"),
                    words::count(search.files.len(), "file")
                );
                page.end_file();
                page.reserve = page.reserve.saturating_sub(note.len() + 4);
                page.note(&note);
                let rest = format!("{}:{line}-", view.location.name);
                page.more(
                    "grep in",
                    std::iter::once(rest).chain(later.iter().map(|found| found.location.name.clone())),
                );
                return Ok(());
            }
        }
    }
    Ok(())
}

/// Gives the line to go on from, if the budget ran out.
fn file(page: &mut Page, search: &Search, found: &Found, view: &View, style: GrepStyle) -> Result<Option<usize>> {
    let (text, runs) = (view.text(), read::runs(view, found.places.as_deref())?);
    let mut matches =
        search.matches(text).filter(|(number, _)| runs.iter().any(|run| run.lines.contains(*number))).peekable();
    let Some(&(first, _)) = matches.peek() else { return Ok(None) };
    if !page.header(view, 100.min(page.budget() / 4))? {
        return Ok(Some(first));
    }
    read::notes(view).iter().for_each(|note| _ = page.note(note));
    let (mut shown_to, mut within) = (0, None);
    while let Some((number, matched)) = matches.next() {
        let symbol = enclosing(view, text.line_start(number) + matched.start);
        if symbol.map(std::ptr::from_ref) != within.map(std::ptr::from_ref) && !introduce(page, view, symbol) {
            return Ok(Some(number));
        }
        within = symbol;
        let next = matches.peek().map_or(text.line_count() + 1, |(next, _)| *next);
        let lines =
            number.saturating_sub(style.before).max(shown_to + 1)..=number.saturating_add(style.after).min(next - 1);
        shown_to = *lines.end();
        if !lines.into_iter().all(|each| page.short_line(each, if each == number { matched.start } else { 0 })) {
            return Ok(Some(number));
        }
    }
    Ok(None)
}

/// The innermost symbol that says more than the matching line does.
fn enclosing(view: &View, offset: usize) -> Option<&Symbol> {
    let is_telling =
        |symbol: &&Symbol| symbol.kind != SymbolKind::Field && view.text().lines_of(&symbol.span).count() > 1;
    lookup::enclosing(view.source(), offset).rfind(is_telling)
}

fn introduce(page: &mut Page, view: &View, symbol: Option<&Symbol>) -> bool {
    let Some(symbol) = symbol else {
        page.filler("at the top level");
        return true;
    };
    let Lines { first, last } = view.text().lines_of(&symbol.span);
    let name = lookup::selector(view.source(), symbol);
    let name = view.document.encoding().display(&name);
    let fitted = page.entry(
        "symbols",
        &format!("in {name} {first}-{last}"),
        || json!({ "name": name, "first": first, "last": last }),
    );
    if fitted {
        page.saw(Lines::one(first));
        page.saw(Lines::one(last));
    }
    fitted
}
