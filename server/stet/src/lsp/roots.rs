//! Which root a request is about, and the workspace for it.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use stet_workspace::bridge::Bridge;
use stet_workspace::{Result, Settings, Workspace};

use super::client::Client;
use super::documents::canonical;
use super::lock;

/// Each keeps its last few parsed texts.
const KEPT_WORKSPACES: usize = 3;

pub struct Roots {
    /// The client's workspace folders, in its order.
    pub folders: Mutex<Vec<PathBuf>>,
    settings: Settings,
    client: Arc<Client>,
    recent: Mutex<VecDeque<(Purpose, Arc<Workspace>)>>,
}

#[derive(PartialEq, Eq)]
struct Purpose {
    root: Option<PathBuf>,
    review: bool,
}

impl Roots {
    pub fn new(client: &Arc<Client>, settings: Settings) -> Self {
        Self { folders: Mutex::default(), settings, client: Arc::clone(client), recent: Mutex::default() }
    }

    /// `None` stands for the command line's default.
    pub fn choose(&self, asked: Option<PathBuf>, path: Option<&Path>) -> Option<PathBuf> {
        self.settings.root.clone().or(asked).or_else(|| {
            let folders = lock(&self.folders);
            let holder = path.filter(|path| path.is_absolute()).map(canonical).and_then(|path| {
                let holders = folders.iter().filter(|folder| path.starts_with(canonical(folder)));
                holders.max_by_key(|folder| folder.components().count())
            });
            holder.or(folders.first()).cloned()
        })
    }

    pub fn all(&self) -> Vec<Option<PathBuf>> {
        let folders = lock(&self.folders);
        if self.settings.root.is_some() || folders.is_empty() {
            return vec![self.settings.root.clone()];
        }
        folders.iter().cloned().map(Some).collect()
    }

    /// `review`: whether this server's own editor may review the edits.
    pub fn workspace(&self, root: Option<PathBuf>, review: bool) -> Result<Arc<Workspace>> {
        let purpose = Purpose { root, review };
        if let Some((_, workspace)) = lock(&self.recent).iter().find(|(known, _)| *known == purpose) {
            return Ok(Arc::clone(workspace));
        }
        let workspace = Workspace::open(Settings { root: purpose.root.clone(), ..self.settings.clone() })?;
        let editors = Bridge::new(workspace.store().folder()).with_own(self.client.clone(), review);
        let workspace = Arc::new(workspace.with_editors(Arc::new(editors)));
        let mut recent = lock(&self.recent);
        recent.push_front((purpose, Arc::clone(&workspace)));
        recent.truncate(KEPT_WORKSPACES);
        Ok(workspace)
    }
}
