//! Which folder a call works in, when `--root` doesn't say.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::service::RequestContext;
use serde_json::Value;
use stet_hosts::files::{main_checkout, work_tree};

use crate::lsp::path_or_uri;

const ROOTS_WAIT: Duration = Duration::from_secs(5);

/// What the client last said its roots were.
#[derive(Default)]
pub struct Roots {
    pub folders: Vec<PathBuf>,
    /// The client offers roots but has never answered for them.
    is_silent: bool,
}

impl Roots {
    /// Asked before every call, as an agent may have moved to another work tree without its client saying so.
    #[expect(deprecated, reason = "roots are how editors say which folder is open")]
    pub async fn ask(&mut self, context: &RequestContext<RoleServer>) {
        if self.is_silent {
            return;
        }
        match tokio::time::timeout(ROOTS_WAIT, context.peer.list_roots()).await {
            Ok(Ok(answer)) => self.take(&serde_json::json!(answer)),
            Ok(Err(_)) => {}
            Err(_) => self.is_silent = self.folders.is_empty(),
        }
    }

    pub fn take(&mut self, answer: &Value) {
        let uris = answer["roots"].as_array().into_iter().flatten().filter_map(|root| root["uri"].as_str());
        self.folders = uris.filter_map(folder).collect();
    }

    /// The root that holds the working folder, or else the first. `None`: use the working folder.
    pub fn choose(&self, working_folder: &Path) -> Option<PathBuf> {
        let holding = self.folders.iter().filter(|root| working_folder.starts_with(root));
        let root = holding.max_by_key(|root| root.as_os_str().len()).or(self.folders.first())?;
        // A client started in a linked work tree may still name the main checkout.
        let is_main_checkout = main_checkout(work_tree(working_folder)).is_some_and(|main| main == work_tree(root));
        (!is_main_checkout).then(|| root.clone())
    }
}

/// The folder that a root's URI names. One that has gone is kept, so that calls fail instead of working elsewhere.
fn folder(uri: &str) -> Option<PathBuf> {
    let path = Some(path_or_uri(uri)).filter(|path| path.is_absolute())?;
    Some(dunce::canonicalize(&path).unwrap_or(path))
}
