//! All of stet's I/O: snapshots, live texts, plans, commits and history.
//!
//! [`Workspace::execute`] runs a [`Request`], and blocks. Each operation has a file of its own.

pub mod bridge;
mod call;
mod caller;
mod commit;
mod decode;
pub mod diff;
pub mod edit;
pub mod editors;
mod error;
mod file_lookup;
pub mod forget;
pub mod grep;
pub mod history;
mod language_servers;
mod live;
pub mod log;
pub mod ls;
pub mod lsp_wire;
pub mod metadata;
pub mod outline;
mod parallel;
mod paths;
pub mod places;
pub mod read;
mod record;
pub mod refs;
mod reminders;
mod request;
pub mod resolve;
mod revert;
mod snapshots;
pub mod store;
mod transaction;
pub mod undo;
mod unique;
pub mod vi;
mod walk;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use call::{Call, Control, Output, Progress};
pub use caller::Caller;
pub use commit::HeldSignals;
pub use edit::{Change, Fault, Outcome, Override, Receipt, Refusal};
pub use error::{Error, ErrorKind, Result};
pub use live::View;
pub use paths::{Location, work_tree};
pub use request::{Request, Response};
pub use revert::Revert;
pub use snapshots::Shown;
use stet_core::encoding::Named;
pub use unique::unique_name;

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

/// Clones share their parsed texts.
#[derive(Clone)]
pub struct Workspace {
    root: Root,
    store: Store,
    encoding: Option<Named>,
    editors: Arc<dyn Editors>,
    recent: Arc<Recent>,
    servers: Arc<language_servers::Servers>,
    /// The call under way.
    call: Call,
}

impl Workspace {
    pub fn open(settings: Settings) -> Result<Self> {
        Self::open_with_store(settings, Store::default_folder()?)
    }

    pub fn open_with_store(settings: Settings, store: PathBuf) -> Result<Self> {
        let root = Root::find(settings.root.as_deref())?;
        let store = Store::open_for(store, root.path())?;
        let editors = Arc::new(bridge::Bridge::new(store.folder()));
        Ok(Self {
            root,
            store,
            encoding: settings.encoding,
            editors,
            recent: Arc::default(),
            servers: Arc::default(),
            call: Call::default(),
        })
    }

    pub fn with_editors(self, editors: Arc<dyn Editors>) -> Self {
        Self { editors, ..self }
    }

    /// Absolute, resolved folders that can be read and edited too.
    pub fn with_further_roots(mut self, folders: Vec<PathBuf>) -> Self {
        self.root.further = folders;
        self
    }

    /// This workspace as one call has it.
    pub(crate) fn during(&self, call: &Call) -> Self {
        let Caller { is_agent, agent, .. } = &call.caller;
        let store = self.store.with_others();
        let root = if *is_agent { self.root.for_agent(agent, store.folders()) } else { self.root.clone() };
        Self { root, call: call.clone(), store, ..self.clone() }
    }

    pub fn root(&self) -> &Path {
        self.root.path()
    }

    pub fn locate(&self, path: &str) -> Result<Location> {
        self.root.locate(path)
    }

    pub fn store(&self) -> &Store {
        &self.store
    }
}
