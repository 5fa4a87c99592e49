//! `workspace/executeCommand`: decodes a request, and adds what is LSP's own to its reply.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Map, Value, json};
use stet_core::{Edit, words};
use stet_workspace::bridge::Editor;
use stet_workspace::editors::BufferEdit;
use stet_workspace::resolve::Resolved;
use stet_workspace::{Call, Caller, Change, Control, Outcome, Output, Request, Response, View, Workspace};

use super::client::Client;
use super::plain::document_edit;
use super::positions::{Positions, text_edits};
use super::roots::Roots;
use super::{gutter, lock, uri};
use crate::engine::{self, Answer};
use crate::render::{self, Reply, Status};

const PREFIX: &str = "stet.";

pub fn names() -> Vec<String> {
    Request::names().iter().map(String::as_str).chain(gutter::NAMES).map(|name| format!("{PREFIX}{name}")).collect()
}

/// A request, and the arguments that only LSP has.
pub struct Command {
    operation: Operation,
    root: Option<PathBuf>,
    /// The first path that it names.
    path: Option<PathBuf>,
    review: bool,
}

pub struct Done {
    pub result: Value,
    /// The workspace of a read, which an edit usually follows.
    pub read_in: Option<Arc<Workspace>>,
}

enum Operation {
    Request(Box<Request>),
    Gutter(gutter::Command),
}

impl Command {
    pub fn parse(name: &str, arguments: Vec<Value>) -> Result<Self, String> {
        let operation = name.strip_prefix(PREFIX).ok_or_else(|| format!("there is no command {name}"))?;
        let mut argument = match <[Value; 1]>::try_from(arguments) {
            Ok([Value::Object(fields)]) => fields,
            Err(none) if none.is_empty() => Map::new(),
            _ => return Err(format!("{name} takes one object")),
        };
        let mut take = |key: &str| argument.remove(key).filter(|value| !value.is_null());
        let root = take("root").map(|root| root.as_str().map(uri::path_or_uri).ok_or("`root` is a path or a URI"));
        let review = take("review").map(|review| review.as_bool().ok_or("`review` is true or false"));
        let places = take("places");
        let mut path = None;
        argument.iter_mut().for_each(|(key, value)| uris_to_paths(key, value, &mut path));
        if let Some(places) = places {
            add_places(&mut argument, places).ok_or("`places` is a list of places, and goes with `path`")?;
        }
        let operation = if gutter::NAMES.contains(&operation) {
            serde_json::from_value(json!({ operation: argument })).map(Operation::Gutter).map_err(|why| why.to_string())
        } else {
            Request::decode(operation, argument).map(Box::new).map(Operation::Request)
        };
        let operation = operation.map_err(|why| format!("{name}: {why}"))?;
        Ok(Self { operation, root: root.transpose()?, path, review: review.transpose()?.unwrap_or(false) })
    }

    pub fn run(self, client: &Client, roots: &Roots, output: Output, control: Control) -> Done {
        let workspace = match roots.workspace(roots.choose(self.root, self.path.as_deref()), self.review) {
            Ok(workspace) => workspace,
            Err(error) => return Done { result: result_of(render::error(&error, output)), read_in: None },
        };
        let call = Call { caller: Caller::of_editor(client.session()), output, control };
        let Answer { reply, response } = match self.operation {
            Operation::Request(request) => engine::answer(&workspace, &call, *request),
            Operation::Gutter(command) => {
                let reply = command.run(client, roots, &workspace, &call);
                Answer { reply: reply.unwrap_or_else(|error| render::error(&error, output)), response: None }
            }
        };
        let mut result = result_of(reply);
        result["root"] = workspace.root().to_string_lossy().into();
        let mut read_in = None;
        match response {
            Some(Response::Read(_) | Response::Outline(_)) => {
                lift_only_file(&mut result);
                read_in = Some(workspace);
            }
            Some(Response::Resolve(resolved)) => add_range(client, &resolved, &mut result),
            Some(Response::Change(Outcome::Preview(receipt))) => {
                let changes = receipt.changes.iter().flat_map(|change| document_changes(client, change)).collect();
                if let Some(edit) = client.capabilities().workspace_edit(changes) {
                    result["workspaceEdit"] = edit;
                }
            }
            _ => {}
        }
        Done { result, read_in }
    }
}

/// Wherever an argument has a path, it may have a URI.
fn uris_to_paths(key: &str, value: &mut Value, first: &mut Option<PathBuf>) {
    match value {
        Value::String(text) if matches!(key, "path" | "paths" | "to") => {
            let path = uri::path_or_uri(text);
            *text = path.to_string_lossy().into_owned();
            first.get_or_insert(path);
        }
        Value::Array(items) => items.iter_mut().for_each(|item| uris_to_paths(key, item, first)),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, value)| uris_to_paths(key, value, first)),
        _ => {}
    }
}

/// Turns `path` and `places` into `PATH:PLACE,…`.
fn add_places(argument: &mut Map<String, Value>, places: Value) -> Option<()> {
    let spell = |place: &Value| place.as_str().map(str::to_owned).or(place.as_u64().map(|line| line.to_string()));
    let places = places.as_array().map_or(std::slice::from_ref(&places), Vec::as_slice);
    let places = places.iter().map(spell).collect::<Option<Vec<_>>>()?;
    let path = argument.get_mut("path")?;
    if !places.is_empty() {
        *path = format!("{}:{}", words::quote(path.as_str()?, true), places.join(",")).into();
    }
    Some(())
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

/// Puts the fields of a result's one file at its top.
fn lift_only_file(result: &mut Value) {
    if result["files"].as_array().is_some_and(|files| files.len() == 1)
        && let Value::Object(top) = result
        && let Some(Value::Object(file)) = top.shift_remove("files").map(|mut files| files[0].take())
    {
        top.extend(file);
    }
}

fn add_range(client: &Client, Resolved { live, bytes }: &Resolved, result: &mut Value) {
    // An editor holds a notebook's JSON, not its cells.
    let in_json = live.document.notebook().and_then(|notebook| notebook.saved_range(live.text(), bytes));
    let text = if in_json.is_some() { live.document.saved_text() } else { live.text().as_str().into() };
    let bytes = in_json.as_ref().unwrap_or(bytes);
    let end = bytes.end - usize::from(text[bytes.clone()].ends_with('\n'));
    let mark = live.buffer.as_ref().map_or("", |buffer| &buffer.bom);
    let held = [mark, &text].concat();
    result["range"] =
        json!(Positions::new(&held, client.lone_cr()).range(&(mark.len() + bytes.start..mark.len() + end)));
    result["uri"] = document_of(client, live).0.into();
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
                    let held = BufferEdit { buffer: buffer.clone(), edit: saved, moves: Vec::new() }.as_held();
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
