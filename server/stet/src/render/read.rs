//! `read`: numbered lines, each at most once, with what is large folded or left for the next call.

mod layout;

use std::collections::BTreeMap;

use stet_core::Lines;
use stet_core::fold::Fold;
use stet_workspace::places::{Extent, Run};
use stet_workspace::read::{Excerpt, Reading};
use stet_workspace::{Error, ErrorKind, Result, View};

use self::layout::{CLIPPED_TO, Layout, Shape, fold_row};
use super::page::Page;
use super::{notes, outline};

/// Room for a page's last line, beyond the arguments that it repeats.
const MORE_BYTES: usize = 60;
const MOST_REPEATED_BYTES: usize = 1_000;
const FOLDED: &str = "(… marks folded lines: read or edit them by range or symbol)";

pub fn read(page: &mut Page, reading: &Reading) -> Result<()> {
    reading.errors.iter().for_each(|error| page.problem(error));
    reading.notes.iter().for_each(|note| _ = page.note(note));
    let mut layouts = layout::of(page, &reading.excerpts);
    let is_abridged =
        |layout: &Layout| !(layout.rest.is_empty() && layout.folds.is_empty() && layout.outlined.is_empty());
    if layouts.iter().any(is_abridged) || !reading.unread.is_empty() {
        let names = reading.excerpts.iter().map(|each| each.view.location.name.len() + 16 * each.parts.len());
        let repeated: usize = names.chain(reading.unread.iter().map(|argument| argument.len() + 4)).sum();
        page.reserve_for(MORE_BYTES + FOLDED.len() + repeated.min(MOST_REPEATED_BYTES));
        layouts = layout::of(page, &reading.excerpts);
    }
    let mut files: Vec<_> = reading.excerpts.iter().zip(layouts).collect();
    if files.iter().any(|(excerpt, layout)| !layout.is_empty() || excerpt.parts.is_empty()) {
        files.iter_mut().for_each(|(excerpt, layout)| file(page, excerpt, layout));
    } else if let Some((excerpt, layout)) = files.first_mut() {
        split_line(page, &excerpt.view, &mut layout.rest[0])?;
    }
    if files.iter().any(|(_, layout)| !layout.folds.is_empty()) {
        page.closing_note(FOLDED);
    }
    let rest = files.iter().filter_map(|(excerpt, layout)| argument_for(excerpt, &layout.rest));
    let rest: Vec<String> = rest.chain(reading.unread.iter().cloned()).collect();
    if !rest.is_empty() {
        page.more("read", rest);
    }
    Ok(())
}

/// The argument that would show `rest`.
fn argument_for(Excerpt { view, parts }: &Excerpt, rest: &[Run]) -> Option<String> {
    let mut rest: Vec<Run> = rest.iter().copied().filter(|run| run.lines.first <= run.lines.last).collect();
    rest.sort_by_key(|run| run.lines);
    rest.dedup();
    if parts.iter().any(|part| part.extent == Extent::File && rest.contains(&part.run)) {
        return Some(view.location.name.clone());
    }
    let places: Vec<String> = rest.iter().map(|run| run.spelled(view.text().line_count())).collect();
    (!places.is_empty()).then(|| format!("{}:{}", view.location.name, places.join(",")))
}

enum Row {
    Line(Shape),
    Fold(Fold),
}

/// Shows a file's rows. Any that don't fit after all join the layout's rest.
fn file(page: &mut Page, Excerpt { view, parts }: &Excerpt, layout: &mut Layout) {
    if layout.is_empty() && !parts.is_empty() {
        return;
    }
    if !page.header(view, 0) {
        layout.rest = parts.iter().map(|part| part.run).collect();
        return;
    }
    notes::with_cells(view).iter().for_each(|note| _ = page.note(note));
    layout.outlined.iter().for_each(|&(lines, bytes)| outline::instead_of_lines(page, view, lines, bytes));
    let labels: BTreeMap<usize, &String> =
        parts.iter().filter_map(|part| Some((part.run.lines.first, part.within.as_ref()?))).collect();
    let mut rows = rows(layout).peekable();
    let (mut shown_to, mut unshown) = (0, Vec::new());
    while let Some((number, ref row)) = rows.next() {
        if let Some(within) = labels.get(&number) {
            page.filler(&format!("in {}", view.document.encoding().display(within)));
        }
        let lines = if let Row::Fold(fold) = row { fold.lines } else { Lines::one(number) };
        let is_between =
            shown_to + 1 == number && shown_to > 0 && rows.peek().is_some_and(|(next, _)| *next == number + 1);
        let fitted = unshown.is_empty()
            && match row {
                Row::Fold(fold) => page.note(&view.document.encoding().display(&fold_row(fold))),
                Row::Line(Shape::From(0)) if is_between => page.inner_line(number),
                Row::Line(Shape::From(0)) => page.line(number),
                Row::Line(Shape::From(from)) => {
                    page.line_part(number, Some(*from..view.text().line(number).len()), ("", ""))
                }
                Row::Line(Shape::Clipped) => clipped(page, view, number),
            };
        unshown.extend((!fitted).then_some(lines));
        shown_to = lines.last;
    }
    drop(rows);
    layout.rest.extend(Lines::union(unshown).into_iter().map(|lines| Run { lines, from: 0 }));
}

/// By first line. A fold gives way where another part shows its lines.
fn rows(layout: &Layout) -> impl Iterator<Item = (usize, Row)> {
    let lines = layout.lines.iter().enumerate();
    let mut lines = lines.filter_map(|(number, shape)| Some((number, Row::Line((*shape)?)))).peekable();
    let mut folds: Vec<&Fold> = layout.folds.iter().collect();
    folds.sort_by_key(|fold| fold.lines);
    let (mut folded, mut folded_to) = (Vec::new(), 0);
    for fold in folds {
        let hidden = fold.lines.numbers().filter(|number| *number > folded_to && !layout.shows(*number));
        for lines in Lines::union(hidden.map(Lines::one)) {
            let summary = fold.summary.clone().filter(|_| lines.first == fold.lines.first);
            folded.push((lines.first, Row::Fold(Fold { lines, summary })));
        }
        folded_to = folded_to.max(fold.lines.last);
    }
    let mut folded = folded.into_iter().peekable();
    std::iter::from_fn(move || {
        folded.next_if(|(first, _)| lines.peek().is_none_or(|(number, _)| first < number)).or_else(|| lines.next())
    })
}

fn clipped(page: &mut Page, view: &View, number: usize) -> bool {
    let line = view.text().line(number);
    let mark = format!("… ({} bytes; read {}:{number})", line.len(), view.location.name);
    page.line_part(number, Some(0..line.floor_char_boundary(CLIPPED_TO)), ("", &mark))
}

/// Shows the start of a line that is longer than a page, and moves `rest` past it.
fn split_line(page: &mut Page, view: &View, rest: &mut Run) -> Result<()> {
    let too_small = || Error::new(ErrorKind::Usage, "--max-output is too small to show anything");
    page.header(view, 0).then_some(()).ok_or_else(too_small)?;
    notes::with_cells(view).iter().for_each(|note| _ = page.note(note));
    let (number, line) = (rest.lines.first, view.text().line(rest.lines.first));
    let mut size = page.room().saturating_sub(page.line_cost(number, ""));
    loop {
        let end = line.floor_char_boundary(rest.from + size);
        if end == rest.from {
            return Err(too_small());
        }
        if page.line_part(number, Some(rest.from..end), ("", "")) {
            rest.lines.first += usize::from(end == line.len());
            rest.from = if end == line.len() { 0 } else { end };
            return Ok(());
        }
        // JSON escapes made it longer than its bytes.
        size = size * 3 / 4;
    }
}
