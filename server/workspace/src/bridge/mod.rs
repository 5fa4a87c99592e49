//! The bridge between processes: how an agent's stet reaches the buffers of every editor's `stet lsp`.
//!
//! A server announces itself and its open files in the store ([`registry`]) and answers on a local socket
//! ([`Host`]). [`Bridge`] joins the editors that have a wanted file into one [`Editors`].
//! Nothing here takes the write lock: the process that asks may be holding it.

mod host;
mod registry;
mod remote;
mod survey;
mod take_back;
mod wire;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

pub use self::host::Host;
pub use self::registry::Scope;
use self::remote::Remote;
pub use self::survey::{Attached, attached};
pub use self::take_back::take_back;
pub use crate::editors::Heartbeat;
use crate::editors::{Buffer, BufferEdit, Delivery, Edited, Editors, Proposal, Selection, Verdict};

/// How long an editor may say nothing before it counts as hung.
pub const TIMEOUT: Duration = Duration::from_secs(3);

/// One editor, in this process or behind a socket.
pub trait Editor: Send + Sync {
    /// Tells this editor from every other; its buffers carry it.
    fn session(&self) -> &str;
    fn open_paths(&self) -> Vec<PathBuf>;
    fn scope(&self) -> Scope;
    fn buffers(&self, paths: &[PathBuf], heartbeat: Heartbeat) -> Result<Vec<Buffer>, String>;
    fn review(&self, files: &[Proposal], heartbeat: Heartbeat) -> Result<Vec<Vec<Verdict>>, String>;
    /// All or nothing, and nothing after `deadline`.
    fn apply(&self, edits: &[BufferEdit], deadline: SystemTime, heartbeat: Heartbeat) -> Result<Delivery, String>;
    /// `is_own`: the person asked for the edit in this editor.
    fn announce(&self, edited: &Edited, is_own: bool);
    fn selection(&self, heartbeat: Heartbeat) -> Result<Option<Selection>, String>;
}

/// Every editor that shares a store.
pub struct Bridge {
    folder: PathBuf,
    own: Option<Arc<dyn Editor>>,
    skips_own_review: bool,
}

/// The edits that go to one editor.
struct Batch {
    editor: Arc<dyn Editor>,
    edits: Vec<BufferEdit>,
}

const NO_HEARTBEAT: Heartbeat<'static> = &|| true;

impl Bridge {
    pub fn new(store: &Path) -> Self {
        Self { folder: registry::folder(store), own: None, skips_own_review: false }
    }

    /// For a server, which reaches its own editor directly. What the person asks for there needs no review there.
    pub fn with_own(self, editor: Arc<dyn Editor>, review: bool) -> Self {
        Self { own: Some(editor), skips_own_review: !review, ..self }
    }

    fn is_own(&self, session: &str) -> bool {
        self.own.as_ref().is_some_and(|own| own.session() == session)
    }

    fn editors(&self) -> Vec<Arc<dyn Editor>> {
        let others = Remote::living(&self.folder, self.own.as_ref().map(|own| own.session()));
        let others = others.map(|remote| Arc::new(remote) as Arc<dyn Editor>);
        self.own.iter().cloned().chain(others).collect()
    }

    /// `None` if an editor has gone since it gave its buffers.
    fn batches(&self, edits: &[BufferEdit]) -> Option<Vec<Batch>> {
        let batches = self.editors().into_iter().filter_map(|editor| {
            let edits: Vec<_> = edits.iter().filter(|each| each.buffer.session == editor.session()).cloned().collect();
            (!edits.is_empty()).then_some(Batch { editor, edits })
        });
        let batches: Vec<Batch> = batches.collect();
        (batches.iter().map(|batch| batch.edits.len()).sum::<usize>() == edits.len()).then_some(batches)
    }
}

impl Editors for Bridge {
    fn buffers(&self, under: &[PathBuf]) -> Result<Vec<Buffer>, String> {
        let under: HashSet<&Path> = under.iter().map(PathBuf::as_path).collect();
        let mut buffers = Vec::new();
        for editor in self.editors() {
            let mut paths = editor.open_paths();
            paths.retain(|path| path.ancestors().any(|folder| under.contains(folder)));
            if !paths.is_empty() {
                buffers.extend(editor.buffers(&paths, NO_HEARTBEAT)?);
            }
        }
        Ok(buffers)
    }

    fn reviewer(&self, paths: &[&Path], buffers: &[&Buffer]) -> Option<String> {
        let may_review = |session: &str| !(self.skips_own_review && self.is_own(session));
        let holder = buffers.iter().find(|buffer| buffer.in_review_mode && may_review(&buffer.session));
        holder.map(|buffer| buffer.session.clone()).or_else(|| {
            let is_covered = |editor: &Arc<dyn Editor>| {
                let (scope, open) = (editor.scope(), editor.open_paths());
                scope.reviews && paths.iter().any(|path| scope.meets(path) || open.iter().any(|each| each == path))
            };
            // What the person asks for in one editor needs no review in another that has no buffer of it.
            let editor = (!self.skips_own_review).then(|| self.editors().into_iter().find(is_covered))??;
            Some(editor.session().to_owned())
        })
    }

    fn review(&self, session: &str, files: &[Proposal], heartbeat: Heartbeat) -> Result<Vec<Vec<Verdict>>, String> {
        let editor = self.editors().into_iter().find(|editor| editor.session() == session);
        let verdicts = editor.ok_or("the editor closed before the edit could be reviewed")?.review(files, heartbeat)?;
        if !verdicts.iter().map(Vec::len).eq(files.iter().map(|file| file.hunks.len())) {
            return Err("the editor did not answer for each hunk of the review".to_owned());
        }
        Ok(verdicts)
    }

    fn apply(&self, edits: &[BufferEdit]) -> Result<Delivery, String> {
        let Some(batches) = self.batches(edits) else { return Ok(Delivery::Stale) };
        let mut all_saved = true;
        for (index, batch) in batches.iter().enumerate() {
            match batch.editor.apply(&batch.edits, deadline_for(&batch.edits), NO_HEARTBEAT) {
                Ok(Delivery::Applied { saved }) => all_saved &= saved,
                failure => {
                    let undone: Vec<_> =
                        batches[..index].iter().map(|done| take_back(&*done.editor, &done.edits)).collect();
                    return undone.into_iter().collect::<Result<(), _>>().and(failure);
                }
            }
        }
        Ok(Delivery::Applied { saved: all_saved })
    }

    fn announce(&self, edited: &Edited) {
        for editor in self.editors() {
            let (open, scope) = (HashSet::<PathBuf>::from_iter(editor.open_paths()), editor.scope());
            let is_own = self.is_own(editor.session());
            if is_own || scope.meets(&edited.root) || edited.paths().any(|path| open.contains(&path)) {
                editor.announce(edited, is_own && self.skips_own_review);
            }
        }
    }

    fn selections(&self, root: &Path) -> Result<Vec<Selection>, String> {
        let mut editors = self.editors();
        editors.retain(|editor| editor.open_paths().iter().any(|path| path.starts_with(root)));
        let (answers, failures): (Vec<_>, Vec<_>) =
            editors.iter().map(|editor| editor.selection(NO_HEARTBEAT)).partition(Result::is_ok);
        // A suspended editor is not where the person is, if another answers.
        let answers = if answers.is_empty() { failures } else { answers };
        answers.into_iter().filter_map(Result::transpose).collect()
    }
}

/// Large buffers take an editor longer to receive and check.
fn deadline_for(edits: &[BufferEdit]) -> SystemTime {
    const BYTES_A_MILLISECOND: usize = 4000;
    let bytes: usize = edits.iter().map(|each| each.buffer.text.len()).sum();
    SystemTime::now() + TIMEOUT + Duration::from_millis((bytes / BYTES_A_MILLISECOND) as u64)
}

/// The refusal for an editor that does not answer.
pub fn hung(editor: &str, path: impl std::fmt::Display) -> String {
    format!(
        "{editor} has {path} open and is not answering; it may be suspended or waiting at a prompt, so ask the user"
    )
}
