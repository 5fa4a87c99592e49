//! `log`: this root's latest edits.

use memchr::memmem;
use serde::Deserialize;

use crate::Workspace;
use crate::history::{self, Record};

const USUAL_COUNT: usize = 20;

#[derive(Debug, Default, clap::Args, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LogRequest {
    /// How many [default: 20]
    #[arg(short = 'n')]
    pub count: Option<usize>,
}

pub struct Log {
    /// Newest first, each with whether it stands undone.
    pub edits: Vec<(Record, bool)>,
    /// How many the whole log has.
    pub total: usize,
}

impl Workspace {
    pub(crate) fn latest_edits(&self, request: &LogRequest) -> Log {
        let parts = self.tails(u64::MAX);
        let mut records = history::newest_first(&parts);
        let mut latest = Vec::from_iter(records.by_ref().take(request.count.unwrap_or(USUAL_COUNT)));
        let total = match records.next() {
            // A record that was written whole ends its line with a brace.
            Some(_) => parts.iter().map(|part| memmem::find_iter(part, b"}\n").count() + 1).sum(),
            None => latest.len(),
        };
        // Only later edits say whether one still stands.
        latest.reverse();
        let undone = history::undone(&latest);
        let marked = |record: Record| {
            let is_undone = undone.contains(&record.id);
            (record, is_undone)
        };
        Log { edits: latest.into_iter().rev().map(marked).collect(), total }
    }
}
