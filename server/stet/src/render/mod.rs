//! The one rendering of every operation, as text and as JSON, which all three front ends share.
//!
//! It is pure: a response goes in, and a reply comes out, with the lines that it shows.

mod diff;
mod grep;
pub mod json;
mod log;
mod ls;
mod notes;
mod outline;
mod page;
mod read;
mod receipt;
mod refs;
mod refusal;

use serde_json::{Value, json};
use stet_core::words;
use stet_workspace::forget::Forgotten;
use stet_workspace::{Error, Outcome, Output, Response, Shown};

use self::page::Page;

/// Agents' shells cut a call's output at about 30,000 bytes, and a read often shares its call with a search or a test.
pub const SHELL_BUDGET: usize = 24_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    Refused = 1,
    Failed = 2,
}

#[derive(Debug)]
pub struct Reply {
    pub status: Status,
    text: String,
    json: Value,
    pub shown: Vec<Shown>,
}

impl Reply {
    /// For a command that shows no file. `json` is an object.
    pub fn new(status: Status, text: String, mut json: Value) -> Self {
        json["ok"] = json!(status == Status::Done);
        Self { status, text, json, shown: Vec::new() }
    }

    /// They come first, since a reply's last line says how to go on.
    pub fn add_notices(&mut self, notices: Vec<String>) {
        if !notices.is_empty() {
            self.text.insert_str(0, &notices.iter().map(|notice| format!("({notice})\n")).collect::<String>());
            self.json["notices"] = notices.into();
        }
    }

    /// Ends with a newline.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text and the JSON, for a caller that adds to them, and then writes it with [`json::to_bytes`].
    pub fn into_parts(self) -> (String, Value) {
        (self.text, self.json)
    }

    /// An object, if JSON was asked for.
    pub fn json(&self) -> Vec<u8> {
        json::to_bytes(&self.json)
    }
}

/// `stored` has the ids of texts that need more digits than usual.
pub fn response(response: &Response, output: Output, stored: &[Shown]) -> Reply {
    let mut page = Page::new(output, stored);
    match response {
        Response::Read(reading) => {
            if let Err(failure) = read::read(&mut page, reading) {
                return error(&failure, output);
            }
        }
        Response::Outline(outlines) => outline::outline(&mut page, outlines),
        Response::Ls(listing) => ls::ls(&mut page, listing),
        Response::Grep(matches) => grep::grep(&mut page, matches),
        Response::Refs(references) => refs::refs(&mut page, references),
        Response::Change(Outcome::Applied(receipt)) => receipt::applied(&mut page, receipt),
        Response::Change(Outcome::Preview(receipt)) => receipt::preview(&mut page, receipt),
        Response::Change(Outcome::Refused(refusal)) => refusal::refusal(&mut page, refusal),
        Response::Diff(since) => diff::diff(&mut page, since),
        Response::Resolve(resolved) => {
            let (name, lines) = (&resolved.live.location.name, resolved.live.text().lines_of(&resolved.bytes));
            page.field("path", name.as_str());
            page.field("first", lines.first);
            page.close_with("last", &format!("{name}:{lines}"), lines.last);
        }
        Response::Forget(Forgotten { copies }) => {
            page.close_with("forgotten", &format!("forgot {}", words::count(*copies, "snapshot")), *copies);
        }
        Response::Log(log) => log::log(&mut page, log),
    }
    let mut reply = page.finish();
    if let Response::Change(outcome) = response {
        reply.json["applied"] = matches!(outcome, Outcome::Applied(_)).into();
    }
    reply
}

pub fn error(error: &Error, output: Output) -> Reply {
    let status = if error.is_refusal() { Status::Refused } else { Status::Failed };
    let message = error.to_string();
    // Escapes can double a message in JSON, and the hint is there twice.
    let message = page::cut(&message, if output.json { output.budget / 4 } else { output.budget });
    let mut json = json!({ "ok": false, "error": message, "kind": error.kind });
    if let Some(hint) = error.hint.as_deref().filter(|hint| message.ends_with(hint)) {
        json["hint"] = hint.into();
    }
    Reply::new(status, format!("{message}\n"), json)
}

/// The error of a request that would have changed files.
pub fn failed_change(failure: &Error, output: Output) -> Reply {
    let mut failure = failure.clone();
    if failure.is_refusal() {
        failure.message = format!("{}\n{}", refusal::NOTHING_CHANGED, failure.message);
    }
    let mut reply = error(&failure, output);
    reply.json["applied"] = false.into();
    reply
}
