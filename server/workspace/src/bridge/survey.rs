//! Which editors are attached, and whether they answer.

use std::path::Path;

use super::remote::Remote;
use super::{Editor, NO_HEARTBEAT, hung, registry};

pub struct Attached {
    pub editor: String,
    pub open_files: usize,
    /// What an edit of one of its files would be refused with.
    pub fault: Option<String>,
}

pub fn attached(store: &Path) -> Vec<Attached> {
    let survey = |remote: Remote| {
        let one_file = &remote.entry.open[..remote.entry.open.len().min(1)];
        let fault = match remote.buffers(one_file, NO_HEARTBEAT) {
            Ok(buffers) => buffers.into_iter().find_map(|each| {
                each.unreachable.or(each.unconfirmed.then(|| hung(&each.editor, each.path.display())))
            }),
            Err(fault) => Some(fault),
        };
        Attached { open_files: remote.entry.open.len(), editor: remote.entry.editor, fault }
    };
    Remote::living(&registry::folder(store), None).map(survey).collect()
}
