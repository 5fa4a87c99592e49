//! The editor extension: the client gives its text on request, checks it before an edit, and saves.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, SystemTime};

use serde::Deserialize;
use serde_json::{Value, json};
use stet_core::Lines;
use stet_workspace::bridge::{Heartbeat, TIMEOUT};
use stet_workspace::editors::{Buffer, BufferEdit, Delivery, MovedLines, Selection};

use super::client::{Client, NoAnswer};
use super::documents::canonical;
use super::peer::Answer;
use super::positions::{LoneCr, text_edits};
use super::synced::{file_holds, file_text};
use super::{lock, uri};

/// An editor may sit at a prompt for hours, and every search of its project asks it again.
const REPEATED_TIMEOUT: Duration = Duration::from_millis(250);

#[derive(Deserialize)]
pub struct Held {
    pub buffers: Vec<HeldBuffer>,
    #[serde(default)]
    review: bool,
}

#[derive(Deserialize)]
pub struct HeldBuffer {
    uri: String,
    pub text: String,
    unsaved: bool,
    cursor: Option<u32>,
    #[serde(default)]
    busy: bool,
}

#[derive(Deserialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum Status {
    Applied,
    Stale,
    Declined { reason: String },
}

#[derive(Deserialize)]
struct Place {
    uri: String,
    first: u32,
    last: u32,
    text: String,
    time: u64,
}

pub fn fetch(client: &Client, uris: &[&str], heartbeat: Heartbeat) -> Result<Held, NoAnswer> {
    let limit = if client.is_silent.load(Ordering::Relaxed) { REPEATED_TIMEOUT } else { TIMEOUT };
    let held = client.wait(&client.peer.request("stet/buffers", json!({ "uris": uris })), limit, heartbeat);
    client.is_silent.store(matches!(held, Err(NoAnswer::GaveUp)), Ordering::Relaxed);
    held
}

/// The buffers of documents, each given as its path and its URI.
pub fn buffers(
    client: &Client,
    documents: Vec<(PathBuf, String)>,
    heartbeat: Heartbeat,
) -> Result<Vec<Buffer>, String> {
    let Some((first, _)) = documents.first() else { return Ok(Vec::new()) };
    let uris: Vec<&str> = documents.iter().map(|(_, uri)| uri.as_str()).collect();
    let held = match fetch(client, &uris, heartbeat) {
        Ok(held) => held,
        Err(NoAnswer::GaveUp) => return Ok(from_disk(client, documents)),
        Err(no_answer) => return Err(client.explain(no_answer, first)),
    };
    let buffers = held.buffers.into_iter().filter_map(|HeldBuffer { uri, text, unsaved, cursor, busy }| {
        let (path, _) = documents.iter().find(|(_, asked)| *asked == uri)?;
        // An editor that has evened out a file's line endings could not save it unchanged.
        if !unsaved && !file_holds(path, &text) {
            return None;
        }
        let cursor = cursor.map(|line| line as usize + 1);
        Some(Buffer { in_review_mode: held.review, cursor, busy, ..client.buffer(path.clone(), uri, text, unsaved) })
    });
    Ok(buffers.collect())
}

/// Files stand in for the buffers of a hung editor that had no changes when it last said.
fn from_disk(client: &Client, documents: Vec<(PathBuf, String)>) -> Vec<Buffer> {
    let unsaved = lock(&client.documents).unsaved.clone();
    let buffers = documents.into_iter().filter_map(|(path, uri)| {
        if unsaved.as_ref().is_none_or(|uris| uris.contains(&uri)) {
            return Some(Buffer::unreachable(client.explain(NoAnswer::GaveUp, &path), path));
        }
        let text = file_text(&path)?;
        Some(Buffer { unconfirmed: true, ..client.buffer(path, uri, text, false) })
    });
    buffers.collect()
}

pub fn send(client: &Client, edits: &[BufferEdit], deadline: SystemTime) -> Answer {
    let documents = edits.iter().map(|BufferEdit { buffer, edit, moves }| {
        let save = !buffer.unsaved && file_holds(&buffer.path, &buffer.text);
        let edits = text_edits(&buffer.text, edit, LoneCr::IsText);
        let moves = moves.iter().map(|MovedLines { lines, to, path }| {
            let mut moved = json!({ "first": lines.start - 1, "count": lines.len(), "to": to - 1 });
            path.iter().for_each(|path| moved["uri"] = client.uri_of(path).into());
            moved
        });
        let moves = Value::from_iter(moves);
        json!({ "uri": buffer.document, "text": buffer.text, "edits": edits, "moves": moves, "save": save })
    });
    let deadline = deadline.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
    client.peer.request("stet/apply", json!({ "deadline": deadline, "documents": Value::from_iter(documents) }))
}

pub fn delivery(edits: &[BufferEdit], status: Status) -> Delivery {
    let is_on_disk = |each: &BufferEdit| file_holds(&each.buffer.path, &each.edit.apply(&each.buffer.text));
    match status {
        Status::Applied => {
            Delivery::Applied { saved: edits.iter().filter(|each| !each.buffer.unsaved).all(is_on_disk) }
        }
        Status::Stale => Delivery::Stale,
        Status::Declined { reason } => Delivery::Declined(reason),
    }
}

pub fn selection(client: &Client, heartbeat: Heartbeat) -> Result<Option<Selection>, String> {
    let answer = client.peer.request("stet/selection", json!({}));
    let place = client.wait::<Option<Place>>(&answer, TIMEOUT, heartbeat);
    let place = place.map_err(|no_answer| client.explain(no_answer, Path::new("a file")))?;
    Ok(place.and_then(|Place { uri, first, last, text, time }| {
        let lines = Lines { first: first as usize + 1, last: last.max(first) as usize + 1 };
        Some(Selection { path: canonical(&uri::to_path(&uri)?), lines, text, time })
    }))
}
