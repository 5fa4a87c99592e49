//! Agents' changes for an editor's gutter, and the commands that list, show, take back and dismiss them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};
use stet_core::{Text, words};
use stet_workspace::editors::Edited;
use stet_workspace::history::{self, FileRecord};
use stet_workspace::{Call, Error, ErrorKind, Response, Result, Revert, View, Workspace};

use super::client::Client;
use super::documents::canonical;
use super::hunks::{self, Layout};
use super::lock;
use super::marks::{Gutter, Marks, Origin};
use super::roots::Roots;
use crate::render::{self, Reply, Status};

pub const NAMES: [&str; 4] = ["changes", "revert", "dismiss", "show"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
pub enum Command {
    Changes { path: Option<PathBuf> },
    Revert { keys: Vec<u64> },
    Dismiss { keys: Option<Vec<u64>> },
    Show { id: u64 },
}

impl Command {
    pub fn run(self, client: &Client, roots: &Roots, workspace: &Workspace, call: &Call) -> Result<Reply> {
        let gutter = || {
            let mut gutter = lock(&client.gutter);
            // An agent doesn't wait for this, so it is done only when the editor asks.
            let unread = std::mem::take(&mut *lock(&client.unread));
            unread.iter().for_each(|(edited, is_own)| gutter.take_in(roots, edited, *is_own));
            gutter
        };
        let result = match self {
            Self::Show { id } => json!({ "hunks": show(workspace, id)? }),
            Self::Changes { path } => {
                let path = path.map(|path| canonical(&workspace.root().join(path)));
                let mut gutter = gutter();
                gutter.catch_up(roots, |each, _| path.as_ref().is_none_or(|path| path == each));
                let files = gutter.0.iter().filter(|(each, _)| path.as_ref().is_none_or(|path| path == *each));
                json!({ "changes": Value::from_iter(files.flat_map(|(path, (root, file))| listed(client, root, path, file))) })
            }
            Self::Dismiss { keys } => {
                gutter().0.retain(|_, (_, file)| {
                    file.marks.retain(|mark| keys.as_ref().is_some_and(|keys| !keys.contains(&mark.key)));
                    !file.marks.is_empty()
                });
                json!({})
            }
            Self::Revert { keys } => {
                let mut gutter = gutter();
                let is_meant = |file: &Marks| file.marks.iter().any(|mark| keys.contains(&mark.key));
                let mut views = gutter.catch_up(roots, |_, file| is_meant(file));
                let (mut files, mut roots_meant) = (Vec::new(), Vec::new());
                for (path, (root, file)) in gutter.0.iter().filter(|(_, (_, file))| is_meant(file)) {
                    let (written, restored) = file.reverting(&keys);
                    files.extend(views.remove(path).map(|live| Revert { live, written, restored }));
                    roots_meant.push(root.clone());
                }
                drop(gutter);
                roots_meant.dedup();
                if roots_meant.len() > 1 {
                    return Err(Error::refused(
                        "those changes are in different roots; take them back a root at a time",
                    ));
                }
                let gone = || Error::new(ErrorKind::NotFound, "that change is no longer there");
                let root = roots_meant.pop().filter(|_| !files.is_empty()).ok_or_else(gone)?;
                let outcome = roots.workspace(Some(root), false)?.revert(call, files)?;
                return Ok(render::response(&Response::Change(outcome), call.output, &[]));
            }
        };
        Ok(Reply::new(Status::Done, String::new(), result))
    }
}

impl Gutter {
    /// `is_own`: the person made the edit here, so it is like their typing.
    fn take_in(&mut self, roots: &Roots, Edited { root, record, author, .. }: &Edited, is_own: bool) {
        let Ok(workspace) = roots.workspace(Some(root.clone()), false) else { return };
        let origin = Origin { edit: record.id, author: author.clone() };
        let nothing = Text::new("");
        for file in &record.files {
            let known = self.0.remove(&root.join(&file.path));
            let Ok([before, Some(after)]) = workspace.sides(file) else { continue };
            let before = before.as_ref().map_or(&nothing, View::text);
            let mut marks = known.map_or_else(|| Marks::new(before.clone()), |(_, marks)| marks);
            marks.follow(before, None);
            marks.follow(after.text(), (!is_own).then_some(&origin));
            // An editor shows a notebook's JSON, whose lines are not these.
            if !marks.marks.is_empty() && after.document.notebook().is_none() {
                self.0.insert(after.location.path, (root.clone(), marks));
            }
        }
    }

    /// Follows the person's typing in the chosen files, and gives their live texts.
    fn catch_up(&mut self, roots: &Roots, is_chosen: impl Fn(&Path, &Marks) -> bool) -> BTreeMap<PathBuf, View> {
        let mut views = BTreeMap::new();
        self.0.retain(|path, (root, file)| {
            if !is_chosen(path, file) {
                return true;
            }
            let live = roots.workspace(Some(root.clone()), false).and_then(|each| each.view(&path.to_string_lossy()));
            let Ok(live) = live else { return path.exists() };
            file.follow(live.text(), None);
            views.insert(path.clone(), live);
            !file.marks.is_empty()
        });
        views
    }
}

fn listed(client: &Client, root: &Path, path: &Path, Marks { text, marks }: &Marks) -> Vec<Value> {
    let (name, uri) = (path.strip_prefix(root).unwrap_or(path).to_string_lossy(), client.uri_of(path));
    let runs: Vec<_> = marks.iter().map(|mark| mark.lines.clone()).collect();
    let listed = marks.iter().zip(hunks::free_lines(text, &runs)).map(|(mark, free)| {
        let (now, Origin { edit, author }) = (hunks::lines(text, &mark.lines), &mark.origin);
        let (kind, sign, shown) = match (mark.old.as_str(), now) {
            (old, "") => ("delete", '-', old),
            ("", now) => ("add", '+', now),
            (_, now) => ("change", '~', now),
        };
        let start = words::glimpse(shown.trim().lines().next().unwrap_or(""), 60);
        let by = format!("({author}, edit {edit})");
        let mut change = json!(Layout::of_lines(&name, text, &mark.lines, free, &mark.old, now).noting(&by));
        let fields = json!({
            "key": mark.key, "uri": uri, "kind": kind, "first": mark.lines.start - 1, "count": mark.lines.len(),
            "edit": edit, "author": author, "summary": format!("{sign} {start}  {by}"),
        });
        fields.as_object().into_iter().flatten().for_each(|(key, value)| change[key] = value.clone());
        change
    });
    listed.collect()
}

fn show(workspace: &Workspace, id: u64) -> Result<Vec<Layout>> {
    let mut layouts = Vec::new();
    for file @ FileRecord { path, moved_to, .. } in &history::find(&workspace.log(), id)?.files {
        layouts.extend(moved_to.iter().map(|to| Layout::of_file(path, &format!("moved to {to}"), "", "")));
        match workspace.sides(file)? {
            [Some(before), Some(after)] => {
                layouts.extend(hunks::between(&after.location.name, before.text(), after.text()))
            }
            [Some(before), None] => layouts.push(Layout::of_file(path, "deleted", before.text().as_str(), "")),
            [None, after] => {
                layouts.extend(after.map(|after| Layout::of_file(path, "created", "", after.text().as_str())))
            }
        }
    }
    Ok(layouts)
}

/// The parameters of `stet/edited`.
pub fn notice(client: &Client, Edited { root, record, author, unsaved }: &Edited) -> Value {
    let files = record.files.iter().map(|file| {
        let kind = match (&file.before, &file.after, &file.moved_to) {
            (None, ..) => "create",
            (_, None, _) => "delete",
            (.., Some(_)) => "move",
            _ => "edit",
        };
        let path = root.join(&file.path);
        let changed = file.added + file.removed > 0;
        let mut entry = json!({ "uri": client.uri_of(&path), "kind": kind, "changed": changed, "unsaved": unsaved.contains(&path) });
        file.moved_to.iter().for_each(|to| entry["to"] = client.uri_of(&root.join(to)).into());
        entry
    });
    json!({ "id": record.id, "root": root.to_string_lossy(), "author": author, "files": Value::from_iter(files) })
}
