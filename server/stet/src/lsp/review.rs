//! `stet/review`: a whole edit goes to the client hunk by hunk, and the person's verdicts come back.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use stet_core::Text;
use stet_core::endings::Endings;
use stet_workspace::bridge::{Editor, Heartbeat};
use stet_workspace::editors::{HunkKind, Proposal, ProposedHunk, Verdict};

use super::client::{Client, NoAnswer};
use super::extension;
use super::hunks::{Layout, free_lines};
use super::positions::{LoneCr, Positions};

const REVIEW_MINUTES: u64 = 10;

#[derive(Deserialize)]
struct Answer {
    accepted: Vec<Vec<bool>>,
    #[serde(default)]
    remarks: Vec<Remark>,
}

#[derive(Deserialize)]
struct Remark {
    document: usize,
    hunk: usize,
    reason: Option<String>,
    text: Option<String>,
}

pub fn ask(client: &Client, files: &[Proposal], heartbeat: Heartbeat) -> Result<Vec<Vec<Verdict>>, String> {
    static LAST_ID: AtomicU64 = AtomicU64::new(0);
    // An editor that is not answering must not pass for a person who takes their time.
    let open = client.open_paths();
    if client.is_silent.load(Ordering::Relaxed) || !files.iter().any(|file| open.contains(&file.path)) {
        let silent = |no_answer| match no_answer {
            NoAnswer::GaveUp => format!("{} reviews edits here, and is not answering; ask the user", client.name()),
            NoAnswer::Failed(failure) => failure,
        };
        extension::fetch(client, &[], heartbeat).map_err(silent)?;
    }
    let id = LAST_ID.fetch_add(1, Ordering::Relaxed) + 1;
    let document =
        |file: &Proposal| json!({ "uri": client.uri_of(&file.path), "text": file.text, "hunks": hunks(file) });
    let documents = Value::from_iter(files.iter().map(document));
    let answer = client.peer.request("stet/review", json!({ "id": id, "documents": documents }));
    match client.wait::<Answer>(&answer, Duration::from_mins(REVIEW_MINUTES), heartbeat) {
        Ok(answer) => Ok(answer.verdicts()),
        Err(NoAnswer::Failed(failure)) => Err(failure),
        Err(NoAnswer::GaveUp) => {
            client.peer.notify("stet/endReview", json!({ "id": id }));
            Err(format!("the user did not review the edit in {} within {REVIEW_MINUTES} minutes", client.name()))
        }
    }
}

fn hunks(Proposal { name, text, hunks, .. }: &Proposal) -> Value {
    let text = Text::new(text.as_str());
    let mut positions = Positions::new(text.as_str(), LoneCr::IsText);
    let runs = hunks.iter().map(|hunk| &hunk.replacement.range);
    let runs: Vec<_> = runs.map(|bytes| text.line_of(bytes.start)..text.line_of(bytes.end)).collect();
    let each = hunks.iter().zip(&runs).zip(free_lines(&text, &runs));
    let laid_out = each.map(|((ProposedHunk { replacement, kind }, lines), free)| {
        let (old, new) = (&text[replacement.range.clone()], &replacement.text);
        let mut hunk = json!(match kind {
            HunkKind::Lines => Layout::of_lines(name, &text, lines, free, old, new),
            HunkKind::Create => Layout::of_file(name, "created", old, new),
            HunkKind::Delete => Layout::of_file(name, "deleted", old, new),
            HunkKind::Move(to) => Layout::of_file(name, &format!("moved to {to}"), old, new),
        });
        hunk["range"] = json!(positions.range(&replacement.range));
        hunk["newText"] = json!(new);
        hunk["amendable"] = matches!(kind, HunkKind::Lines | HunkKind::Create).into();
        hunk
    });
    laid_out.collect()
}

impl Answer {
    fn verdicts(self) -> Vec<Vec<Verdict>> {
        let plain = |accepted| if accepted { Verdict::Accepted } else { Verdict::Rejected { reason: None } };
        let mut verdicts: Vec<Vec<_>> =
            self.accepted.into_iter().map(|file| file.into_iter().map(plain).collect()).collect();
        for Remark { document, hunk, reason, text } in self.remarks {
            match (verdicts.get_mut(document).and_then(|file| file.get_mut(hunk)), text) {
                (Some(Verdict::Rejected { reason: given }), _) => *given = reason,
                (Some(verdict), Some(text)) => *verdict = Verdict::Amended(Endings::split(&text).0.as_str().to_owned()),
                _ => {}
            }
        }
        verdicts
    }
}
