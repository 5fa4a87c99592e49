//! `read`: numbered lines, a page at a time.

use stet_core::Lines;
use stet_workspace::read::{Excerpt, Reading, Run};
use stet_workspace::{Error, ErrorKind, Result, View};

use super::outline;
use super::page::Page;

/// Room for a page's last line, beyond the arguments that it repeats.
const MORE_BYTES: usize = 60;
const MOST_REPEATED_BYTES: usize = 1_000;

pub fn read(page: &mut Page, reading: &Reading) -> Result<()> {
    let arguments = &reading.arguments;
    for index in 0..arguments.len() {
        let rest = match reading.excerpts.get(index) {
            Some(Ok(excerpt)) => file(page, excerpt, &arguments[index..])?,
            Some(Err(error)) => {
                page.problem(&error.to_string());
                None
            }
            None => Some(arguments[index].clone()),
        };
        if let Some(rest) = rest {
            page.more("read", std::iter::once(rest).chain(arguments[index + 1..].iter().cloned()));
            break;
        }
    }
    Ok(())
}

/// Shows what fits, and gives the argument that would show the rest. `pending` starts with this file's own.
fn file(page: &mut Page, Excerpt { view, runs, is_whole }: &Excerpt, pending: &[String]) -> Result<Option<String>> {
    let (name, text) = (&view.location.name, view.text());
    let notes = notes(view);
    let fixed =
        page.header_cost(view) + notes.iter().map(|note| page.cost(note.len(), || (*note).into())).sum::<usize>();
    let numbers = runs.iter().flat_map(|run| run.lines.numbers());
    let mut costs = numbers.map(|number| page.line_cost(number, text.line(number)));
    let cost = costs.try_fold(fixed, |sum, cost| Some(sum + cost).filter(|&sum| sum <= page.budget()));

    let repeated: usize = pending.iter().map(|argument| argument.len() + 4).sum();
    page.reserve = 0;
    if pending.len() > 1 || cost.is_none_or(|cost| cost > page.room()) {
        page.reserve_for(MORE_BYTES + name.len() + repeated.min(MOST_REPEATED_BYTES));
    }
    let is_first = page.text_len() == 0;
    if *is_whole && cost.is_none() && outline::has_rows(view) {
        let fitted = outline::instead_of_lines(page, view)?;
        if fitted || !is_first {
            return Ok((!fitted).then(|| pending[0].clone()));
        }
    }
    let first_line =
        runs.first().filter(|_| !is_first).map_or(0, |run| page.line_cost(run.lines.first, text.line(run.lines.first)));
    if !page.header(view, first_line) {
        return if is_first { Err(too_small()) } else { Ok(Some(pending[0].clone())) };
    }
    notes.iter().for_each(|note| _ = page.note(note));
    let mut is_empty = is_first;
    for (index, run) in runs.iter().enumerate() {
        for number in run.lines.numbers() {
            let from = if number == run.lines.first { run.from } else { 0 };
            if let Some(from) = show_line(page, view, number, from, is_empty)? {
                let rest = Run { lines: Lines { first: number, ..run.lines }, from };
                let places: Vec<String> =
                    [rest].iter().chain(&runs[index + 1..]).map(|run| run.spelled(text.line_count())).collect();
                return Ok(Some(format!("{name}:{}", places.join(","))));
            }
            is_empty = false;
        }
    }
    Ok(None)
}

/// Gives the byte to go on from, if the line did not fit. Only a line that has a page to itself is split.
fn show_line(page: &mut Page, view: &View, number: usize, from: usize, may_split: bool) -> Result<Option<usize>> {
    let line = view.text().line(number);
    if page.line_part(number, (from > 0).then_some(from..line.len()), ("", "")) {
        return Ok(None);
    }
    if !may_split {
        return Ok(Some(from));
    }
    let mut size = page.room().saturating_sub(page.line_cost(number, ""));
    loop {
        let end = line.floor_char_boundary(from + size);
        if end == from {
            return Err(too_small());
        }
        if page.line_part(number, Some(from..end), ("", "")) {
            return Ok(Some(end));
        }
        // JSON escapes made it longer than its bytes.
        size = size * 3 / 4;
    }
}

fn too_small() -> Error {
    Error::new(ErrorKind::Usage, "--max-output is too small to show anything")
}

/// What a reader must know about a text besides its lines.
pub fn notes(view: &View) -> Vec<&'static str> {
    let notes = [
        (view.is_unsaved(), "(unsaved editor buffer)"),
        (view.text().is_empty(), "(empty file)"),
        (
            view.text().line_count() == 1 && view.text().line(1).trim_end().contains('\r'),
            "(one line: it has only lone CRs, and a line ends at LF or CRLF)",
        ),
        (
            view.document.encoding().has_stand_ins(),
            "(not UTF-8: \u{FFFD} marks bytes that are kept as they are; --encoding names them)",
        ),
    ];
    notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)).collect()
}
