//! One running server, and what it has been told about the project.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use ls_types::Uri;
use serde_json::{Value, json};
use stet_core::references::Files;
use stet_core::{Document, Text};

use super::connection::{Connection, Deadline, Failure};
use super::process::Programs;
use super::table::{RUST_ANALYZER, Row, TYPESCRIPT_SERVER, language_id};
use crate::live::View;
pub use crate::lsp_wire::uri;
use crate::refs::Tree;

const CREATED: u8 = 1;
const CHANGED: u8 = 2;
const DELETED: u8 = 3;

pub struct Session {
    pub row: &'static Row,
    pub connection: Connection,
    pub capabilities: Value,
    pub last_used: Instant,
    /// How many calls in a row it has not answered in time.
    pub misses: usize,
    open: HashMap<PathBuf, Arc<Document>>,
    version: u64,
    on_disk: HashMap<PathBuf, Stamp>,
}

type Stamp = Option<(SystemTime, u64)>;

impl Session {
    /// `Ok(None)` if it is not installed, or ends at once, as rustup's stand-in and a `tsc` before version 7 do.
    pub fn start(row: &'static Row, root: &Path, tree: &Tree, deadline: Deadline) -> Result<Option<Self>, Failure> {
        let programs = Programs::for_root(root);
        let Some(mut command) = programs.command(row.program) else { return Ok(None) };
        let mut settings = (row.settings)(programs.is_trusted());
        command.args(row.arguments);
        if !programs.is_trusted() {
            command.envs(row.environment.iter().copied());
            if row.program == RUST_ANALYZER
                && super::crates::describe(tree, &programs, &mut command, &mut settings, deadline).is_none()
            {
                return Ok(None);
            }
            if row.program == TYPESCRIPT_SERVER {
                let Some(tsserver) = tsserver_beside(command.get_program().as_ref(), &programs) else {
                    return Ok(None);
                };
                settings["tsserver"]["path"] = tsserver.to_str().into();
            }
        }
        let on_disk = stamps(row, tree);
        let Some(mut connection) = Connection::open(command, settings.clone()) else { return Ok(None) };
        let params = json!({
            "processId": std::process::id(),
            "clientInfo": { "name": "stet" },
            "rootUri": uri(root),
            "workspaceFolders": [{ "uri": uri(root), "name": tree.root_name() }],
            "initializationOptions": settings,
            "capabilities": {
                "workspace": {
                    "configuration": true,
                    "didChangeWatchedFiles": { "dynamicRegistration": true },
                    "fileOperations": { "willRename": true },
                    "workspaceEdit": { "documentChanges": true },
                },
                "textDocument": { "diagnostic": {} },
                "experimental": { "serverStatusNotification": true },
            },
        });
        let capabilities = match connection.request("initialize", params, deadline) {
            Err(Failure::Dead) | Ok(Value::Null) => return Ok(None),
            answer => answer?["capabilities"].clone(),
        };
        connection.notify("initialized", json!({}));
        Ok(Some(Self {
            row,
            connection,
            capabilities,
            last_used: Instant::now(),
            misses: 0,
            open: HashMap::new(),
            version: 0,
            on_disk,
        }))
    }

    /// Tells it which files have changed on disk. It watches none itself.
    pub fn catch_up(&mut self, tree: &Tree) {
        let now = stamps(self.row, tree);
        let changed = now.iter().filter(|(path, stamp)| self.on_disk.get(*path) != Some(stamp));
        let changed = changed.map(|(path, _)| (path, if self.on_disk.contains_key(path) { CHANGED } else { CREATED }));
        let deleted = self.on_disk.keys().filter(|path| !now.contains_key(*path)).map(|path| (path, DELETED));
        let changes: Vec<Value> =
            changed.chain(deleted).map(|(path, kind)| json!({ "uri": uri(path), "type": kind })).collect();
        if !changes.is_empty() {
            self.connection.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
        }
        self.on_disk = now;
    }

    /// Gives it the texts of just these files. It reads all others from the disk.
    pub fn show<'a>(&mut self, views: impl IntoIterator<Item = &'a View>) {
        let mut before = std::mem::take(&mut self.open);
        for view in views.into_iter().filter(|view| self.row.reads(view)) {
            let (path, text) = (&view.location.path, view.text().as_str());
            if self.open.insert(path.clone(), view.document.clone()).is_some() {
                continue;
            }
            self.version += 1;
            let mut document = json!({ "uri": uri(path), "version": self.version });
            match before.remove(path) {
                Some(known) if known.text() == view.text() => {}
                Some(_) => {
                    let change = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
                    self.connection.notify("textDocument/didChange", change);
                }
                None => {
                    document["languageId"] = view.source().language().map(|it| language_id(it.name)).into();
                    document["text"] = text.into();
                    self.connection.notify("textDocument/didOpen", json!({ "textDocument": document }));
                }
            }
        }
        for path in before.keys() {
            self.connection.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri(path) } }));
        }
    }

    /// The others hold a request back until they can answer it.
    pub fn wait_until_loaded(&self, deadline: Deadline) -> Result<(), Failure> {
        if self.row.program == RUST_ANALYZER { self.connection.wait_until_quiescent(deadline) } else { Ok(()) }
    }
}

impl Row {
    /// Whether it is in one of the server's languages, and they agree on its lines.
    pub fn reads(&self, view: &View) -> bool {
        view.source().language().is_some_and(|language| self.languages.contains(&language.name))
            && view.document.notebook().is_none()
            && !view.text().as_str().contains(['\r', '\u{2028}', '\u{2029}'])
    }
}

/// The TypeScript that was installed with `server`, which would otherwise run the one in the project's `node_modules`.
fn tsserver_beside(server: &Path, programs: &Programs) -> Option<PathBuf> {
    let server = dunce::canonicalize(server).ok()?;
    let packages = server.ancestors().map(|folder| folder.join("node_modules/typescript"));
    let mut installed = packages.filter(|package| package.join("package.json").is_file());
    installed
        .next()
        .map(|package| package.join("lib/tsserver.js"))
        .filter(|path| path.is_file() && programs.allows(path))
}

fn stamps(row: &Row, tree: &Tree) -> HashMap<PathBuf, Stamp> {
    let matters = |path: &&PathBuf| {
        stet_core::detect_language(path, "").is_some_and(|language| row.languages.contains(&language.name))
            || row.manifests.iter().any(|name| path.ends_with(name))
    };
    let stamp = |path: &Path| path.metadata().ok().and_then(|data| Some((data.modified().ok()?, data.len())));
    let paths = (0..tree.paths().len()).map(|file| &tree.location(file).path);
    paths.filter(matters).map(|path| (path.clone(), stamp(path))).collect()
}

pub fn path_of(uri: &Value) -> Option<PathBuf> {
    let uri: Uri = uri.as_str().filter(|uri| uri.starts_with("file:"))?.parse().ok()?;
    Some(uri.to_file_path()?.into_owned())
}

pub fn position(text: &Text, offset: usize) -> Value {
    json!({ "line": text.line_of(offset) - 1, "character": text.before_on_line(offset).encode_utf16().count() })
}

/// `None` if the text has no such position.
pub fn offset(text: &Text, position: &Value) -> Option<usize> {
    let (line, mut units) = (usize::try_from(position["line"].as_u64()?).ok()?, position["character"].as_u64()?);
    let start = (line <= text.line_count()).then(|| text.line_start(line + 1))?;
    let mut at = start;
    for character in text.as_str()[start..].chars().take_while(|&character| character != '\n') {
        let Some(rest) = units.checked_sub(character.len_utf16() as u64) else { break };
        (units, at) = (rest, at + character.len_utf8());
    }
    (units == 0).then_some(at)
}
