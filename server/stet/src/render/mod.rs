//! The one rendering of every operation, as text and as JSON, which all three front ends share.

mod diff;
mod grep;
mod log;
mod ls;
mod outline;
mod page;
mod read;
mod receipt;
mod refusal;

pub use diff::diff;
pub use grep::{GrepStyle, grep};
pub use log::log;
pub use ls::ls;
pub use outline::outline;
pub use read::read;
use serde_json::{Value, json};
use stet_workspace::{Error, Outcome, Result, Workspace};

use self::page::Page;

/// Agent shells cut a command's output soon after this.
pub const SHELL_BUDGET: usize = 16_000;

#[derive(Debug, Clone, Copy)]
pub struct Output {
    /// In bytes, of the JSON if that is asked for; 0 is no limit.
    pub budget: usize,
    pub json: bool,
}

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
}

impl Reply {
    /// For a command that shows no file. `json` is an object.
    pub fn new(status: Status, text: String, mut json: Value) -> Self {
        json["ok"] = json!(status == Status::Done);
        Self { status, text, json }
    }

    /// Ends with a newline.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text and the JSON, for a caller that adds to them.
    pub fn into_parts(self) -> (String, Value) {
        (self.text, self.json)
    }

    /// An object, if JSON was asked for.
    pub fn json(&self) -> &Value {
        &self.json
    }
}

/// The reply to `edit`, `vi` or `undo`.
pub fn outcome(workspace: &Workspace, outcome: &Result<Outcome>, output: Output) -> Reply {
    let mut reply = reply(workspace, output, |page| match outcome {
        Ok(Outcome::Applied(receipt)) => receipt::applied(page, receipt),
        Ok(Outcome::Preview(receipt)) => receipt::preview(page, receipt),
        Ok(Outcome::Refused(refusal)) => refusal::refusal(page, refusal),
        Err(Error::Refused(why)) => Err(Error::Refused(format!("{}\n{why}", refusal::NOTHING_CHANGED))),
        Err(error) => Err(error.clone()),
    });
    if output.json {
        reply.json["applied"] = json!(matches!(outcome, Ok(Outcome::Applied(_))));
    }
    reply
}

pub fn error(error: &Error, output: Output) -> Reply {
    let status = if matches!(error, Error::Refused(_)) { Status::Refused } else { Status::Failed };
    let message = error.to_string();
    // Escapes can double a message in JSON.
    let message = page::cut(&message, if output.json { output.budget / 3 } else { output.budget });
    Reply { status, text: format!("{message}\n"), json: json!({ "ok": false, "error": message }) }
}

fn reply(workspace: &Workspace, output: Output, fill: impl FnOnce(&mut Page) -> Result<()>) -> Reply {
    let mut page = Page::new(workspace, output);
    match fill(&mut page) {
        Ok(()) => page.finish(),
        Err(failure) => error(&failure, output),
    }
}
