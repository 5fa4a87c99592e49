//! `workspace/executeCommand`: each command calls one operation, and adds what is LSP's own to its reply.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use stet_core::script::data::{DataEdit, Spelled};
use stet_core::{Edit, words};
use stet_workspace::editors::BufferEdit;
use stet_workspace::{Change, Options, Outcome, Result, View, Workspace};

use super::client::Client;
use super::plain::document_edit;
use super::positions::{Positions, text_edits};
use super::roots::Roots;
use super::{lock, uri};
use crate::render::{self, Output, Reply, Status};

pub const NAMES: [&str; 7] =
    ["stet.read", "stet.outline", "stet.resolve", "stet.edit", "stet.vi", "stet.undo", "stet.log"];

const LOGGED_EDITS: usize = 20;

pub struct Call {
    root: Option<PathBuf>,
    command: Command,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all_fields = "camelCase")]
enum Command {
    #[serde(rename = "stet.read")]
    Read(Wanted),
    #[serde(rename = "stet.outline")]
    Outline(Wanted),
    #[serde(rename = "stet.resolve")]
    Resolve { path: String, blob: Option<String>, place: Spelled },
    #[serde(rename = "stet.edit")]
    Edit {
        script: Option<String>,
        edits: Option<Vec<DataEdit>>,
        dry_run: Option<bool>,
        force: Option<bool>,
        review: Option<bool>,
    },
    #[serde(rename = "stet.vi")]
    Vi {
        path: String,
        blob: Option<String>,
        script: String,
        dry_run: Option<bool>,
        force: Option<bool>,
        review: Option<bool>,
    },
    #[serde(rename = "stet.undo")]
    Undo { id: Option<Spelled>, dry_run: Option<bool> },
    #[serde(rename = "stet.log")]
    Log { count: Option<usize> },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wanted {
    path: String,
    places: Option<Places>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`places` is a list of places")]
enum Places {
    One(Spelled),
    Many(Vec<Spelled>),
}

impl Call {
    pub fn parse(name: &str, arguments: Vec<Value>) -> Result<Self, String> {
        let mut argument = match <[Value; 1]>::try_from(arguments) {
            Ok([Value::Object(fields)]) => fields,
            Err(none) if none.is_empty() => Map::new(),
            _ => return Err(format!("{name} takes one object")),
        };
        let root = argument.remove("root").filter(|root| !root.is_null());
        let root =
            root.map(|root| root.as_str().map(uri::path_or_uri).ok_or("`root` is a path or a URI")).transpose()?;
        let mut command = serde_json::from_value(json!({ name: argument })).map_err(|why| format!("{name}: {why}"))?;
        if let Command::Edit { script, edits, .. } = &command
            && script.is_some() == edits.is_some()
        {
            return Err(format!("{name} takes one of `script` and `edits`"));
        }
        for path in command.paths() {
            *path = uri::path_or_uri(path).to_string_lossy().into_owned();
        }
        Ok(Self { root, command })
    }

    pub fn run(mut self, client: &Client, roots: &Roots, output: Output) -> Value {
        let root = roots.choose(self.root, self.command.paths().first().map(Path::new));
        let review =
            matches!(self.command, Command::Edit { review: Some(true), .. } | Command::Vi { review: Some(true), .. });
        let result = roots.workspace(root, review).and_then(|workspace| {
            let mut result = self.command.run(client, &workspace, output)?;
            result["root"] = workspace.root().to_string_lossy().into();
            Ok(result)
        });
        result.unwrap_or_else(|error| result_of(render::error(&error, output)))
    }
}

impl Command {
    fn paths(&mut self) -> Vec<&mut String> {
        match self {
            Self::Read(Wanted { path, .. })
            | Self::Outline(Wanted { path, .. })
            | Self::Resolve { path, .. }
            | Self::Vi { path, .. } => vec![path],
            Self::Edit { edits, .. } => {
                let paths = edits.iter_mut().flatten().flat_map(|DataEdit { path, to, from, .. }| {
                    [Some(path), to.as_mut(), from.as_mut().map(|from| &mut from.path)]
                });
                paths.flatten().collect()
            }
            Self::Undo { .. } | Self::Log { .. } => Vec::new(),
        }
    }

    fn run(self, client: &Client, workspace: &Arc<Workspace>, output: Output) -> Result<Value> {
        let options = |dry_run: Option<bool>, force: Option<bool>| Options {
            dry_run: dry_run == Some(true),
            force: force == Some(true),
        };
        let outcome = match self {
            Self::Read(wanted) => return Ok(shown(workspace, render::read(workspace, &[wanted.spelled()], output))),
            Self::Outline(wanted) => {
                return Ok(shown(workspace, render::outline(workspace, &[wanted.spelled()], output)));
            }
            Self::Resolve { path, blob, place } => {
                return resolve(client, workspace, &path, blob.as_deref(), &spell(place));
            }
            Self::Log { count } => {
                return Ok(result_of(render::log(workspace, count.unwrap_or(LOGGED_EDITS), output)));
            }
            Self::Edit { script: Some(script), dry_run, force, .. } => {
                workspace.edit(script.as_bytes(), options(dry_run, force))
            }
            Self::Edit { edits, dry_run, force, .. } => {
                workspace.edit_data(&edits.unwrap_or_default(), options(dry_run, force))
            }
            Self::Vi { path, blob, script, dry_run, force, .. } => {
                workspace.vi(&path, blob.as_deref(), script.as_bytes(), options(dry_run, force), None)
            }
            Self::Undo { id, dry_run } => {
                let unknown =
                    |_| stet_workspace::Error::Refused("an edit's id is a number, as the log lists it".into());
                let id = id.map(|id| spell(id).parse().map_err(unknown)).transpose();
                id.and_then(|id| workspace.undo(id, dry_run == Some(true)))
            }
        };
        let mut result = result_of(render::outcome(workspace, &outcome, output));
        if let Ok(Outcome::Preview(receipt)) = &outcome {
            let changes: Value = receipt.changes.iter().flat_map(|change| document_changes(client, change)).collect();
            result["workspaceEdit"] = json!({ "documentChanges": changes });
        }
        Ok(result)
    }
}

impl Wanted {
    /// As the command line takes it.
    fn spelled(self) -> String {
        let places = match self.places {
            None => Vec::new(),
            Some(Places::One(place)) => vec![spell(place)],
            Some(Places::Many(places)) => places.into_iter().map(spell).collect(),
        };
        if places.is_empty() { self.path } else { format!("{}:{}", words::quote(&self.path, true), places.join(",")) }
    }
}

fn spell(place: Spelled) -> String {
    match place {
        Spelled::Line(number) => number.to_string(),
        Spelled::Place(place) => place,
    }
}

fn result_of(reply: Reply) -> Value {
    let status = reply.status;
    let (text, mut result) = reply.into_parts();
    result["text"] = text.into();
    if status != Status::Done {
        (result["applied"], result["refused"]) = (false.into(), true.into());
    }
    result
}

/// The result of a read or an outline, with its one file's fields at the top.
fn shown(workspace: &Arc<Workspace>, reply: Reply) -> Value {
    let mut result = result_of(reply);
    if result["files"].as_array().is_some_and(|files| files.len() == 1)
        && let Value::Object(top) = &mut result
        && let Some(Value::Object(file)) = top.shift_remove("files").map(|mut files| files[0].take())
    {
        top.extend(file);
    }
    // An edit usually follows, and the parsing that it needs can be done while its author writes it.
    let workspace = Arc::clone(workspace);
    tokio::task::spawn_blocking(move || workspace.prepare());
    result
}

fn resolve(client: &Client, workspace: &Workspace, path: &str, blob: Option<&str>, place: &str) -> Result<Value> {
    let (view, bytes) = workspace.resolve(path, blob, place)?;
    let (text, name) = (view.text(), &view.location.name);
    let lines = text.lines_of(&bytes);
    let end = bytes.end - usize::from(text[bytes.clone()].ends_with('\n'));
    let mark = view.buffer.as_ref().map_or("", |buffer| &buffer.bom);
    let held = [mark, text.as_str()].concat();
    let range = Positions::new(&held, client.lone_cr()).range(&(mark.len() + bytes.start..mark.len() + end));
    let (uri, _) = document_of(client, &view);
    Ok(json!({ "ok": true, "path": name, "uri": uri, "range": range, "text": format!("{name}:{lines}\n") }))
}

/// The file's URI, as the client spells it if it has it open, and its version there.
fn document_of(client: &Client, view: &View) -> (String, Option<i32>) {
    let documents = lock(&client.documents);
    let open = documents.open.values().find(|document| document.path.as_ref() == Some(&view.location.path));
    open.map_or_else(
        || (uri::of(&view.location.path), None),
        |document| (document.uri.clone(), document.synced.as_ref().map(|synced| synced.version)),
    )
}

fn document_changes(client: &Client, change: &Change) -> Vec<Value> {
    let edit = |view: &View, text: &str, edit: &Edit| {
        let (uri, version) = document_of(client, view);
        (!edit.is_empty()).then(|| document_edit(&uri, version, text_edits(text, edit, client.lone_cr())))
    };
    let uri = |view: &View| document_of(client, view).0;
    let changes = match (&change.before, &change.after) {
        (None, None) => [None, None],
        (Some(before), None) => [Some(json!({ "kind": "delete", "uri": uri(before) })), None],
        (None, Some(after)) => {
            let content = Edit::between("", &after.document.saved_text());
            [Some(json!({ "kind": "create", "uri": uri(after) })), edit(after, "", &content)]
        }
        (Some(before), Some(after)) => {
            let edited = change.saved_edit().and_then(|(text, saved)| match change.buffer() {
                Some(buffer) => {
                    let held = BufferEdit { buffer: buffer.clone(), edit: saved }.as_held();
                    edit(before, &held.buffer.text, &held.edit)
                }
                None => edit(before, &text, &saved),
            });
            let moved = || json!({ "kind": "rename", "oldUri": uri(before), "newUri": uri(after) });
            [edited, change.is_move().then(moved)]
        }
    };
    changes.into_iter().flatten().collect()
}
