//! `log`: this root's edits, newest first.

use serde_json::json;
use stet_core::words;
use stet_workspace::history::{FileRecord, Record};
use stet_workspace::log::Log;

use super::page::Page;

const MOST_FILES: usize = 5;
const AUTHOR_WIDTH: usize = 24;

pub fn log(page: &mut Page, log: &Log) {
    let zone = jiff::tz::TimeZone::system();
    page.reserve_for(80);
    let mut entry = |&&(ref record, is_undone): &&(Record, bool)| {
        let time = jiff::Timestamp::from_second(record.time.cast_signed()).unwrap_or_default();
        let summary = summary(record, is_undone);
        let files = record.files.iter().take(MOST_FILES).map(|file| file.moved_to.as_ref().unwrap_or(&file.path));
        let json = || {
            let files: Vec<_> = files.collect();
            json!({ "id": record.id, "time": time.to_string(), "summary": summary, "files": files, "caller": record.caller, "undoes": record.undoes, "undone": is_undone })
        };
        page.entry(
            "edits",
            &format!("{} {} {summary}{}", record.id, time.to_zoned(zone.clone()).strftime("%F %R"), author(record)),
            json,
        )
    };
    let older = log.total - log.edits.iter().take_while(&mut entry).count();
    if log.total == 0 {
        page.note("no edits yet");
    } else if older > 0 {
        page.close_with("older", &format!("and {older} older; -n and --max-output show more"), older);
    }
}

/// Nothing for a person at a terminal. The start of a session's id is enough to tell it from others.
fn author(record: &Record) -> String {
    let caller = record.caller.as_deref().filter(|caller| !caller.is_empty());
    caller.map_or_else(String::new, |caller| format!(" (by {})", words::glimpse(caller, AUTHOR_WIDTH)))
}

fn summary(record: &Record, is_undone: bool) -> String {
    let mut parts: Vec<String> = record.files.iter().take(MOST_FILES).map(file).collect();
    if record.files.len() > MOST_FILES {
        parts.push(format!("{} more", words::count(record.files.len() - MOST_FILES, "file")));
    }
    let undone: Vec<String> = record.undoes.iter().chain(&record.also_undoes).map(u64::to_string).collect();
    let undoes = if undone.is_empty() { String::new() } else { format!("undo of {}: ", undone.join(",")) };
    format!("{undoes}{}{}", parts.join(", "), if is_undone { " (undone)" } else { "" })
}

fn file(file: &FileRecord) -> String {
    match (&file.before, &file.after, &file.moved_to) {
        (None, ..) => format!("created {}", file.path),
        (_, None, _) => format!("deleted {}", file.path),
        (.., Some(to)) => format!("moved {} to {to}", file.path),
        _ => format!("{} +{} -{}", file.path, file.added, file.removed),
    }
}
