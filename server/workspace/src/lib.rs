//! All of stet's I/O: snapshots, live texts, plans, commits and history.
//!
//! Each operation is a method of [`Workspace`], in a file of its own. They block.

pub mod bridge;
mod commit;
mod diff;
mod edit;
pub mod editors;
mod error;
mod grep;
pub mod history;
mod live;
mod parallel;
mod paths;
mod read;
pub mod store;
mod undo;
mod vi;
mod walk;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use commit::metadata;
pub use diff::Since;
pub use edit::{Change, Fault, Insist, Options, Outcome, Receipt, Refusal};
pub use error::{Error, Result};
pub use grep::{Found, Query, Search};
pub use live::View;
pub use paths::{Location, work_tree};
pub use read::Wanted;
use stet_core::encoding::Named;

use crate::editors::Editors;
use crate::live::Recent;
use crate::paths::Root;
use crate::store::Store;

#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// `None` is the enclosing git work tree, else the current folder.
    pub root: Option<PathBuf>,
    pub encoding: Option<Named>,
}

/// Told how many files are done, and of how many.
pub type Progress = dyn Fn(usize, usize) + Send + Sync;

pub struct Workspace {
    root: Root,
    store: Store,
    encoding: Option<Named>,
    editors: Arc<dyn Editors>,
    progress: Option<Box<Progress>>,
    recent: Recent,
}

impl Workspace {
    /// Also finishes or rolls back a commit that was interrupted.
    pub fn open(settings: Settings) -> Result<Self> {
        Self::open_with_store(settings, Store::default_folder()?)
    }

    pub fn open_with_store(settings: Settings, store: PathBuf) -> Result<Self> {
        let root = Root::find(settings.root.as_deref())?;
        let store = Store::open(store)?;
        let editors = Arc::new(bridge::Bridge::new(store.folder()));
        let workspace =
            Self { root, store, encoding: settings.encoding, editors, progress: None, recent: Recent::default() };
        workspace.settle()?;
        Ok(workspace)
    }

    pub fn with_editors(self, editors: Arc<dyn Editors>) -> Self {
        Self { editors, ..self }
    }

    /// Reports on work over many files.
    pub fn with_progress(self, progress: Box<Progress>) -> Self {
        Self { progress: Some(progress), ..self }
    }

    pub fn root(&self) -> &Path {
        self.root.path()
    }

    pub fn store(&self) -> &Store {
        &self.store
    }
}
