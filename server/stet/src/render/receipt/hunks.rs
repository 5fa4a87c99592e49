//! A change hunk by hunk, for one that its caller did not spell out: a vi script's, an undo's, or a finer merge's.

use std::collections::HashSet;
use std::fmt;

use serde_json::json;
use stet_core::{Hunk, Lines, Text, diff, words};
use stet_workspace::{Change, View};

use crate::render::page::Page;

const GLIMPSE_WIDTH: usize = 24;
/// Of a longer run of new lines, only the ends are shown.
const SHORT_RUN: usize = 3;
const SHORT_MERGED_RUN: usize = 16;

/// What a hunk took away.
pub struct Loss {
    pub glimpse: String,
    /// How many lines did not come back.
    pub count: usize,
    /// Where the change is, in a line that changed in part.
    column: usize,
}

impl Loss {
    pub fn of(before: &View, after: &Text, hunk: &Hunk) -> Self {
        let ((mut went, count), mut column) = (gone(before.text(), after, hunk), 0);
        if count == 1 && hunk.before.len() == 1 && hunk.after.len() == 1 {
            (column, went) = changed_words(before.text().line(hunk.before.start), after.line(hunk.after.start));
        }
        let glimpse = words::glimpse(&before.document.encoding().display(went.trim()), GLIMPSE_WIDTH).into_owned();
        Self { glimpse, count, column }
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.glimpse)?;
        if self.count > 1 { write!(f, " ({} lines)", self.count) } else { Ok(()) }
    }
}

/// Shows hunks until the reply has `allowance` bytes, and lists the rest.
pub fn show(page: &mut Page, change: &Change, after: &View, allowance: usize) {
    let detailed =
        change.hunks.iter().take_while(|each| page.text_len() < allowance && hunk(page, change, after, each)).count();
    let rest = change.hunks[detailed..].iter().map(|hunk| hunk.added().unwrap_or(Lines::one(hunk.after.start)));
    if rest.len() > 0 && change.matches.is_none() {
        page.note(&format!("{}changed at {}", if detailed > 0 { "also " } else { "" }, super::listed(rest)));
    }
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
        let loss = Loss::of(before, text, hunk);
        focus = loss.column;
        let json = || json!({ "line": hunk.after.start, "count": loss.count, "text": loss.glimpse });
        if (!loss.glimpse.is_empty() || hunk.after.is_empty()) && !page.entry("removed", &format!("-{loss}"), json) {
            return false;
        }
    }
    let Some(added) = hunk.added() else { return true };
    // The sender of a vi script typed or chose these lines, and needs only to see where they went.
    if change.cursor.is_some() && change.finer.is_empty() && !page.is_json() && added.count() > 1 {
        let shown = page.short_line(added.numbers().find(|&number| !text.is_blank(number)).unwrap_or(added.first), 0);
        page.filler(&format!("… to {}", added.last));
        return shown;
    }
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
