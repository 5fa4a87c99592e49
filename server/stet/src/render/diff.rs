//! `diff`: what has changed since a snapshot. Old lines have a minus; new ones have their numbers, and count as read.

use serde_json::json;
use stet_core::{Lines, words};
use stet_workspace::diff::Since;

use super::notes;
use super::page::Page;

/// Of a longer run of old lines, the rest are counted.
const MOST_REMOVED: usize = 40;
const REMOVED_WIDTH: usize = 240;

pub fn diff(page: &mut Page, since: &Since) {
    let (old, live) = (&since.snapshot, &since.live);
    page.reserve_for(live.location.name.len() + 200);
    page.header(live, 0);
    notes::of(live).iter().for_each(|note| _ = page.note(note));
    since.still_seen.iter().for_each(|&lines| page.saw(lines));
    if since.hunks.is_empty() {
        page.note(if old.document.bytes() == live.document.bytes() {
            "no change"
        } else if live.document.notebook().is_some() {
            "only its outputs, metadata or layout changed"
        } else {
            "only its line endings or encoding changed"
        });
    }
    for (index, hunk) in since.hunks.iter().enumerate() {
        let removed = hunk.before.clone().take(MOST_REMOVED).all(|number| {
            let text = old.document.encoding().display(old.text().line(number));
            let text = words::glimpse(&text, REMOVED_WIDTH);
            page.entry("removed", &format!("-{number}\t{text}"), || json!({ "line": number, "text": text }))
        });
        if hunk.before.len() > MOST_REMOVED {
            page.note(&format!("-… to {}", hunk.before.end - 1));
        }
        let unshown =
            if removed { hunk.after.clone().find(|&number| !page.line(number)) } else { Some(hunk.after.start) };
        if let Some(first) = unshown {
            let starts = std::iter::once(first).chain(since.hunks[index + 1..].iter().map(|hunk| hunk.after.start));
            let rest = starts
                .zip(&since.hunks[index..])
                .map(|(first, hunk)| Lines { first, last: first.max(hunk.after.end - 1) });
            let mut places: Vec<String> =
                rest.filter_map(|lines| live.text().around(lines, 0)).map(|lines| lines.to_string()).collect();
            if let Some(tail) = places.get(12).map(|place| format!("{}-", place.split('-').next().unwrap_or(place))) {
                places.splice(12.., [tail]);
            }
            page.more(
                "read",
                [format!(
                    "{}:{}",
                    live.location.name,
                    if places.is_empty() { "$".to_owned() } else { places.join(",") }
                )],
            );
            break;
        }
    }
}
