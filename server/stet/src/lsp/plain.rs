//! Edits for a client with no extension, through `workspace/applyEdit`.
//!
//! Its reply is weak evidence. Some clients say `applied` after skipping a stale edit, some fail half way, and the
//! `didChange` may come before the reply, after it or never. So the documents themselves have the last word.

use std::sync::PoisonError;
use std::time::Duration;

use serde_json::{Value, json};
use stet_core::Edit;
use stet_workspace::bridge::{self, Heartbeat};
use stet_workspace::editors::{BufferEdit, Delivery};
use tower_lsp_server::ls_types::{ApplyWorkspaceEditResponse, TextEdit};

use super::client::Client;
use super::documents::Documents;
use super::peer::Answer;
use super::positions::{LoneCr, text_edits};
use super::{lock, uri};

/// Editors hold a `didChange` back while the person types.
const REPORT_WAIT: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Evidence {
    Unchanged,
    Landed,
    /// The document has changed or closed, and not by this edit.
    Moved,
}

pub fn document_edit(uri: &str, version: Option<i32>, edits: Vec<TextEdit>) -> Value {
    json!({ "textDocument": { "uri": uri, "version": version }, "edits": edits })
}

/// `None` if a document is no longer what was merged.
pub fn send(client: &Client, edits: &[BufferEdit]) -> Option<Answer> {
    let mut documents = lock(&client.documents);
    let changes = edits.iter().map(|BufferEdit { buffer, edit, .. }| {
        let synced = documents.synced(&uri::key(&buffer.document)).filter(|synced| synced.text() == buffer.text)?;
        Some(document_edit(&buffer.document, Some(synced.version), text_edits(&buffer.text, edit, LoneCr::EndsLine)))
    });
    let edit = client.capabilities().workspace_edit(changes.collect::<Option<_>>()?)?;
    Some(client.peer.request("workspace/applyEdit", json!({ "label": "stet", "edit": edit })))
}

pub fn delivery(
    client: &Client,
    edits: &[BufferEdit],
    reply: ApplyWorkspaceEditResponse,
    heartbeat: Heartbeat,
) -> Result<Delivery, String> {
    let results: Vec<String> = edits.iter().map(|each| each.edit.apply(&each.buffer.text)).collect();
    let gather = |documents: &mut Documents| -> Vec<Evidence> {
        let found = edits.iter().zip(&results).map(|(each, result)| {
            let now = documents.synced(&uri::key(&each.buffer.document)).map(|synced| synced.text());
            now.map_or(Evidence::Moved, |now| evidence(&each.buffer.text, result, &now))
        });
        found.collect()
    };
    let is_unsettled = |documents: &mut Documents| {
        let found = gather(documents);
        if reply.applied {
            found.contains(&Evidence::Moved) || (found.contains(&Evidence::Unchanged) && !documents.reports_late)
        } else {
            !found.contains(&Evidence::Moved)
        }
    };
    heartbeat();
    let waited = client.changed.wait_timeout_while(lock(&client.documents), REPORT_WAIT, is_unsettled);
    let (mut documents, _) = waited.unwrap_or_else(PoisonError::into_inner);
    let found = gather(&mut documents);

    if reply.applied && !found.contains(&Evidence::Moved) {
        for ((each, result), _) in
            edits.iter().zip(results).zip(found).filter(|(_, found)| *found == Evidence::Unchanged)
        {
            documents.reports_late = true;
            if let Some(synced) = documents.synced(&uri::key(&each.buffer.document)) {
                synced.assume(result);
            }
        }
        drop(documents);
        client.publish_saved();
        return Ok(Delivery::Applied { saved: false });
    }
    drop(documents);

    let landed = edits.iter().zip(&found).filter(|(_, found)| **found == Evidence::Landed);
    let landed: Vec<BufferEdit> = landed.map(|(each, _)| each.clone()).collect();
    if !landed.is_empty() {
        bridge::take_back(client, &landed)?;
    }
    Ok(if found.contains(&Evidence::Moved) {
        Delivery::Stale
    } else {
        Delivery::Declined(reply.failure_reason.unwrap_or_else(|| "it gave no reason".into()))
    })
}

/// With typing mixed in, the edit has landed if the text is nearer to its result than to where it started.
///
/// ```text
/// before     result       now
/// f(a)       f(a, b)      f(a, b);     landed
///                         f(a);        moved
/// ```
fn evidence(before: &str, result: &str, now: &str) -> Evidence {
    let distance = |from: &str| -> usize {
        let difference = Edit::between(from, now).minimal(from);
        difference.replacements().iter().map(|each| each.range.len() + each.text.len()).sum()
    };
    if now == result {
        Evidence::Landed
    } else if now == before {
        Evidence::Unchanged
    } else if distance(result) < distance(before) {
        Evidence::Landed
    } else {
        Evidence::Moved
    }
}
