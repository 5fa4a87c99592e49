//! `refs`: the sure uses under their headers, then the doubtful ones by group. Also what a rename left behind.

use serde_json::json;
use stet_core::words;
use stet_workspace::edit::Remains;
use stet_workspace::refs::{References, Uses, listing};

use super::page::Page;

/// More sure uses than fit in this are counted by file.
const SURE_BYTES: usize = 6_000;
const DOUBTS_BYTES: usize = 2_500;
const MOST_COUNTED_FILES: usize = 20;

pub fn refs(page: &mut Page, References { name, sure, doubts, doubtful, mentions, notes }: &References) {
    notes.iter().for_each(|note| _ = page.note(note));
    let last_lines = 200.min(page.budget() / 4);
    let for_doubts = if doubts.is_empty() { 0 } else { DOUBTS_BYTES.min(page.budget() / 3) };
    let unused = if page.abridges() { page.room().saturating_sub(SURE_BYTES) } else { 0 };
    page.reserve = (3 * last_lines + for_doubts).max(unused).min(page.budget() / 8 * 7);
    let left = uses(page, sure, Some(true));
    page.end_file();
    page.reserve = last_lines + for_doubts;
    if !left.is_empty() {
        let row = |(uses, count): &(&Uses, usize)| format!("{}:{count}", words::quote(&uses.view.location.name, false));
        let rows: Vec<String> = left.iter().take(MOST_COUNTED_FILES).map(row).collect();
        let total: usize = left.iter().map(|(_, count)| count).sum();
        let files = words::count(left.len(), "file");
        _ = page.note(&format!("(cut; {total} more in {files}: {})", rows.join(" ")))
            || page.note(&format!("(cut; {total} more)"));
        page.field("leftOut", total);
    }
    page.reserve = last_lines;
    if !doubts.is_empty() {
        page.field(
            "doubtful",
            doubts.iter().map(|it| json!({ "receiver": it.receiver, "count": it.count })).collect::<Vec<_>>(),
        );
        page.filler(&format!("doubtful: {}", listing(doubts, name)));
        uses(page, doubtful, Some(false));
    }
    let count = |all: &[Uses]| all.iter().map(|uses| uses.offsets.len()).sum::<usize>();
    let doubted: usize = doubts.iter().map(|doubt| doubt.count).sum();
    let elsewhere = if *mentions > 0 {
        format!("; {mentions} in strings, comments, docs or other languages")
    } else {
        String::new()
    };
    page.close_with("mentions", &format!("{} sure, {doubted} doubtful{elsewhere}", count(sure)), *mentions);
}

/// Shows lines until the room runs out, and gives how many uses of each file did not fit.
pub fn uses<'a>(page: &mut Page, files: &'a [Uses], are_sure: Option<bool>) -> Vec<(&'a Uses, usize)> {
    let mut left = Vec::new();
    for uses in files {
        let text = uses.view.text();
        let lines = uses.offsets.chunk_by(|one, next| text.line_of(*one) == text.line_of(*next));
        let mut shown = 0;
        if left.is_empty() && page.header(&uses.view, 100.min(page.budget() / 4)) {
            are_sure.inspect(|&are_sure| page.field("sure", are_sure));
            let show =
                |offsets: &&[usize]| page.short_line(text.line_of(offsets[0]), text.before_on_line(offsets[0]).len());
            shown = lines.take_while(show).map(<[usize]>::len).sum();
            let place = |&at: &usize| json!({ "line": text.line_of(at), "column": text.before_on_line(at).chars().count() + 1 });
            page.field("uses", uses.offsets[..shown].iter().map(place).collect::<Vec<_>>());
        }
        left.extend((shown < uses.offsets.len()).then_some((uses, uses.offsets.len() - shown)));
    }
    left
}

/// The part of a receipt that is ready to edit.
pub fn remains(page: &mut Page, Remains { heading, uses: files, more }: &Remains) {
    page.end_file();
    if page.is_json() {
        let lines = files.iter().flat_map(|Uses { view, offsets }| {
            let lines = offsets.iter().map(|&at| view.text().line_of(at));
            lines.map(|line| json!({ "path": view.location.name, "line": line }))
        });
        page.entry(
            "remains",
            "",
            || json!({ "what": heading.trim_end_matches(':'), "lines": Vec::from_iter(lines), "more": more }),
        );
    } else if files.is_empty() {
        page.note(&format!("{heading} {}", words::count(*more, "time")));
    } else if page.note(heading) {
        let more = more + uses(page, files, None).iter().map(|(_, count)| count).sum::<usize>();
        page.end_file();
        _ = more > 0 && page.note(&format!("and {more} more"));
    }
}
