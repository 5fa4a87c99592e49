//! The diff of a dry run.

use stet_workspace::{Change, Receipt, View};

use super::notes;
use crate::render::page::Page;

const DIFF_CONTEXT: usize = 2;

pub fn preview(page: &mut Page, receipt: &Receipt) {
    page.reserve_for(100);
    let is_whole = receipt.changes.iter().all(|change| {
        let lines = unified(change).all(|line| page.entry("diff", &line, || line.as_str().into()));
        // With no diff above them, only a name tells one file's notes from the next one's.
        let unchanged = change.before.as_ref().filter(|_| !change.is_something() && receipt.changes.len() > 1);
        let name = unchanged.map(|view| format!("{}: ", view.location.name)).unwrap_or_default();
        lines && notes(change).iter().all(|note| page.note(&format!("{name}{note}")))
    });
    receipt.notes.iter().for_each(|note| _ = page.note(note));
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
