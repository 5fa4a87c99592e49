//! `log`: this root's latest edits.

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
        let records = self.log();
        let (undone, total) = (history::undone(&records), records.len());
        let latest = records.into_iter().rev().take(request.count.unwrap_or(USUAL_COUNT));
        let marked = |record: Record| {
            let is_undone = undone.contains(&record.id);
            (record, is_undone)
        };
        Log { edits: latest.map(marked).collect(), total }
    }
}
