//! Which documents the client has open. Notifications change this in the order that they arrive.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use stet_workspace::bridge::{Host, Scope};
use tower_lsp_server::ls_types::TextDocumentContentChangeEvent;

use super::synced::{Report, Synced};
use super::uri;

#[derive(Default)]
pub struct Documents {
    /// By [`uri::key`].
    pub open: BTreeMap<String, Document>,
    /// Tells other processes what is open.
    pub host: Option<Host>,
    /// The client has accepted an edit and sent no `didChange` in good time, so waiting for one is no use.
    pub reports_late: bool,
    /// The URIs of the last `stet/unsaved`, if the client sends those.
    pub unsaved: Option<Vec<String>>,
    pub scope: Scope,
}

pub struct Document {
    /// As the client spelled it.
    pub uri: String,
    /// Canonical. `None` if the URI is not a file's.
    pub path: Option<PathBuf>,
    /// `None` with the editor extension, which gives the text on request.
    pub synced: Option<Synced>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Notification {
    text_document: Item,
    #[serde(default)]
    content_changes: Vec<TextDocumentContentChangeEvent>,
}

#[derive(Deserialize)]
struct Item {
    uri: String,
    version: Option<i32>,
    text: Option<String>,
}

impl Documents {
    /// Handles `textDocument/did{event}`.
    pub fn notice(&mut self, event: &str, params: Value, keeps_text: bool) -> std::io::Result<()> {
        let Notification { text_document: item, content_changes } = serde_json::from_value(params)?;
        let key = uri::key(&item.uri);
        match event {
            "Open" => {
                let synced = keeps_text.then(|| Synced::new(&item.text.unwrap_or_default(), item.version.unwrap_or(0)));
                let path = uri::to_path(&item.uri).map(|path| canonical(&path));
                self.open
                    .entry(key)
                    .insert_entry(Document { uri: item.uri, path, synced })
                    .get_mut()
                    .compare_with_file();
                return self.publish();
            }
            "Close" => {
                self.open.remove(&key);
                return self.publish();
            }
            _ => {}
        }
        let Some(document) = self.open.get_mut(&key) else { return Ok(()) };
        match (event, &mut document.synced) {
            ("Change", Some(synced)) => {
                if synced.change(item.version.unwrap_or(synced.version), content_changes) == Report::Unexpected {
                    self.reports_late = false;
                }
                document.compare_with_file();
            }
            ("Save", Some(synced)) => synced.mark_saved(),
            _ => {}
        }
        self.publish_saved()
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.open.values().filter_map(|document| document.path.clone()).collect()
    }

    pub fn synced(&mut self, key: &str) -> Option<&mut Synced> {
        self.open.get_mut(key)?.synced.as_mut()
    }

    /// The files that are known to have no unsaved changes here.
    fn saved_paths(&self) -> Vec<PathBuf> {
        let is_saved = |document: &&Document| match &document.synced {
            Some(synced) => synced.is_clean,
            None => self.unsaved.as_ref().is_some_and(|uris| !uris.contains(&document.uri)),
        };
        self.open.values().filter(is_saved).filter_map(|document| document.path.clone()).collect()
    }

    pub fn publish(&mut self) -> std::io::Result<()> {
        let (paths, saved) = (self.paths(), self.saved_paths());
        self.host.as_mut().map_or(Ok(()), |host| host.publish(paths, saved, self.scope.clone()))
    }

    /// Most keystrokes change nothing that others are told.
    pub fn publish_saved(&mut self) -> std::io::Result<()> {
        if self.host.as_ref().is_some_and(|host| host.saved() != self.saved_paths()) { self.publish() } else { Ok(()) }
    }
}

impl Document {
    pub fn compare_with_file(&mut self) {
        if let (Some(path), Some(synced)) = (&self.path, &mut self.synced) {
            synced.compare_with(path);
        }
    }
}

/// Resolves as much of the path as exists: a new buffer may have no file or folder yet.
pub fn canonical(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => canonical(folder).join(name),
        _ => path.to_owned(),
    })
}
