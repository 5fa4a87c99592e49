//! The editor extension: the client gives its text on request, checks it before an edit, saves and reviews.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use serde::Deserialize;
use serde_json::{Value, json};
use stet_workspace::bridge::{PATIENCE, Pulse};
use stet_workspace::editors::{Buffer, BufferEdit, Delivery};

use super::client::{Client, Silence};
use super::lock;
use super::peer::Answer;
use super::positions::{LoneCr, Positions, text_edits};
use super::synced::{file_holds, file_text};

const REVIEW_MINUTES: u64 = 10;
/// An editor may sit at a prompt for hours, and every search of its project asks it again.
const PATIENCE_WITH_THE_SILENT: Duration = Duration::from_millis(250);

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
}

#[derive(Deserialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum Status {
    Applied,
    Stale,
    Declined { reason: String },
}

#[derive(Deserialize)]
struct Verdicts {
    accepted: Vec<Vec<bool>>,
}

pub fn fetch(client: &Client, uris: &[&str], pulse: Pulse) -> Result<Held, Silence> {
    let limit = if client.is_silent.load(Ordering::Relaxed) { PATIENCE_WITH_THE_SILENT } else { PATIENCE };
    let held = client.wait(&client.peer.request("stet/buffers", json!({ "uris": uris })), limit, pulse);
    client.is_silent.store(matches!(held, Err(Silence::GaveUp)), Ordering::Relaxed);
    held
}

/// The buffers of documents, each given as its path and its URI.
pub fn buffers(client: &Client, documents: Vec<(PathBuf, String)>, pulse: Pulse) -> Result<Vec<Buffer>, String> {
    let Some((first, _)) = documents.first() else { return Ok(Vec::new()) };
    let uris: Vec<&str> = documents.iter().map(|(_, uri)| uri.as_str()).collect();
    let held = match fetch(client, &uris, pulse) {
        Ok(held) => held,
        Err(Silence::GaveUp) => return from_disk(client, documents),
        Err(silence) => return Err(client.explain(silence, first)),
    };
    let buffers = held.buffers.into_iter().filter_map(|HeldBuffer { uri, text, unsaved }| {
        let (path, _) = documents.iter().find(|(_, asked)| *asked == uri)?;
        // An editor that has evened out a file's line endings could not save it unchanged.
        if !unsaved && !file_holds(path, &text) {
            return None;
        }
        Some(Buffer { in_review_mode: held.review, ..client.buffer(path.clone(), uri, text, unsaved) })
    });
    Ok(buffers.collect())
}

/// Files stand in for the buffers of a hung editor, if it last said that none of them had changes.
fn from_disk(client: &Client, documents: Vec<(PathBuf, String)>) -> Result<Vec<Buffer>, String> {
    let unsaved = lock(&client.documents).unsaved.clone();
    if let Some((path, _)) = documents.iter().find(|(_, uri)| unsaved.as_ref().is_none_or(|uris| uris.contains(uri))) {
        return Err(client.explain(Silence::GaveUp, path));
    }
    let buffers = documents.into_iter().filter_map(|(path, uri)| {
        let text = file_text(&path)?;
        Some(Buffer { unconfirmed: true, ..client.buffer(path, uri, text, false) })
    });
    Ok(buffers.collect())
}

pub fn send(client: &Client, edits: &[BufferEdit], deadline: SystemTime) -> Answer {
    let documents = edits.iter().map(|BufferEdit { buffer, edit }| {
        let save = !buffer.unsaved && file_holds(&buffer.path, &buffer.text);
        let edits = text_edits(&buffer.text, edit, LoneCr::IsText);
        json!({ "uri": buffer.document, "text": buffer.text, "edits": edits, "save": save })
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

pub fn review(client: &Client, edits: &[BufferEdit], pulse: Pulse) -> Result<Vec<Vec<bool>>, String> {
    static LAST_ID: AtomicU64 = AtomicU64::new(0);
    let id = LAST_ID.fetch_add(1, Ordering::Relaxed) + 1;
    let documents = edits.iter().map(|BufferEdit { buffer, edit }| {
        let hunks = Positions::new(&buffer.text, LoneCr::IsText).edits(edit.replacements());
        json!({ "uri": buffer.document, "text": buffer.text, "hunks": hunks })
    });
    let answer = client.peer.request("stet/review", json!({ "id": id, "documents": Value::from_iter(documents) }));
    match client.wait::<Verdicts>(&answer, Duration::from_mins(REVIEW_MINUTES), pulse) {
        Ok(verdicts) => Ok(verdicts.accepted),
        Err(Silence::Failed(failure)) => Err(failure),
        Err(Silence::GaveUp) => {
            client.peer.notify("stet/endReview", json!({ "id": id }));
            Err(format!("the user did not review the edit in {} within {REVIEW_MINUTES} minutes", client.name()))
        }
    }
}
