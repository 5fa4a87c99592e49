//! Which editors are attached, and whether they answer.

use std::path::Path;

use super::remote::Remote;
use super::{Editor, WANTED, registry};

pub struct Attached {
    pub editor: String,
    pub open_files: usize,
    /// What an edit of one of its files would be refused with.
    pub fault: Option<String>,
}

pub fn attached(store: &Path) -> Vec<Attached> {
    let survey = |remote: Remote| {
        let one_file = &remote.0.open[..remote.0.open.len().min(1)];
        let fault = remote.buffers(one_file, WANTED).err();
        Attached { open_files: remote.0.open.len(), editor: remote.0.editor, fault }
    };
    registry::living(&registry::folder(store), None).into_iter().map(Remote).map(survey).collect()
}
