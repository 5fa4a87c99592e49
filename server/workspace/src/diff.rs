//! What has changed since a snapshot, and which of its line numbers still hold.

use serde::Deserialize;
use stet_core::{Hunk, Lines, diff};

use crate::Workspace;
use crate::error::Result;
use crate::live::View;

#[derive(Debug, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DiffRequest {
    pub path: String,
    /// The blob id of a read or a receipt
    pub blob: String,
}

pub struct Since {
    pub snapshot: View,
    pub live: View,
    pub hunks: Vec<Hunk>,
    /// The lines shown under the snapshot that are the same lines in the live text.
    pub still_seen: Vec<Lines>,
}

impl Workspace {
    pub(crate) fn diff(&self, DiffRequest { path, blob }: &DiffRequest) -> Result<Since> {
        let (snapshot, seen) = self.snapshot(path, blob)?;
        let open = self.open_under(std::slice::from_ref(&snapshot.location.path))?;
        let live = self.live(&snapshot.location, &open, Some(&snapshot.document))?;
        let hunks = diff::line_hunks(snapshot.text().as_str(), live.text().as_str());
        Ok(Since { still_seen: still_seen(&seen, &snapshot, &live, &hunks), snapshot, live, hunks })
    }
}

/// The `seen` lines of `parent` that `hunks` neither touch nor renumber.
pub(crate) fn still_seen(seen: &[Lines], parent: &View, child: &View, hunks: &[Hunk]) -> Vec<Lines> {
    let past = |view: &View| view.text().line_count() + 1..view.text().line_count() + 1;
    let mut unmoved = Vec::new();
    let mut from = 1;
    for hunk in hunks.iter().chain([&Hunk { before: past(parent), after: past(child) }]) {
        if hunk.before.start == hunk.after.start && from < hunk.before.start {
            unmoved.push(Lines { first: from, last: hunk.before.start - 1 });
        }
        from = hunk.before.end;
    }
    let overlaps = |run: &Lines| {
        let later = &seen[seen.partition_point(|seen| seen.last < run.first)..];
        let touching = later.iter().take_while(|seen| seen.first <= run.last);
        touching
            .map(|seen| Lines { first: seen.first.max(run.first), last: seen.last.min(run.last) })
            .collect::<Vec<_>>()
    };
    unmoved.iter().flat_map(overlaps).collect()
}
