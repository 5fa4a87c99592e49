//! One tool call: one operation, and its rendering.

use std::sync::{Arc, Mutex, PoisonError};

use stet_workspace::bridge::Bridge;
use stet_workspace::{Error, Options, Query, Result, Settings, Workspace};

use super::queue::Queue;
use super::tools::Call;
use crate::render::{self, GrepStyle, Output, Reply};

pub struct Engine {
    queue: Queue,
    /// The workspace of the last call, kept for the syntax trees it holds.
    last: Mutex<Option<(Settings, Arc<Workspace>)>>,
}

impl Engine {
    pub fn new(queue: Queue) -> Self {
        Self { queue, last: Mutex::default() }
    }

    pub fn run(&self, call: Call, settings: Settings, output: Output) -> Reply {
        let run = |workspace: Arc<Workspace>| {
            let is_a_read = call.is_a_read();
            let reply = reply(&workspace, call, output);
            if is_a_read {
                // An edit usually follows, and the parsing that it needs can be done while the agent writes it.
                tokio::task::spawn_blocking(move || workspace.prepare());
            }
            reply
        };
        self.workspace(settings).and_then(run).unwrap_or_else(|error| render::error(&error, output))
    }

    fn workspace(&self, settings: Settings) -> Result<Arc<Workspace>> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, workspace)) = last.as_ref().filter(|(known, _)| known.root == settings.root) {
            return Ok(Arc::clone(workspace));
        }
        let workspace = Workspace::open(settings.clone())?;
        let editors = self.queue.watching(Bridge::new(workspace.store().folder()));
        Ok(Arc::clone(&last.insert((settings, Arc::new(workspace.with_editors(editors)))).1))
    }
}

fn reply(workspace: &Workspace, call: Call, output: Output) -> Result<Reply> {
    let change = |outcome| render::outcome(workspace, &outcome, output);
    Ok(match call {
        Call::Read { paths } | Call::Outline { paths } if paths.is_empty() => {
            return Err(Error::Refused("give at least one path".to_owned()));
        }
        Call::Read { paths } => render::read(workspace, &paths, output),
        Call::Outline { paths } => render::outline(workspace, &paths, output),
        Call::Grep { pattern, paths, glob, context, files_only, hidden } => {
            let query = Query { pattern, paths, globs: glob, hidden, ..Query::default() };
            render::grep(workspace, &query, GrepStyle { before: context, after: context, files_only }, output)
        }
        Call::Ls { path, hidden } => render::ls(workspace, path.as_deref().unwrap_or("."), hidden, output),
        Call::Edit { script, dry_run, force } => change(workspace.edit(script.as_bytes(), Options { dry_run, force })),
        Call::Vi { path, script, blob, dry_run, force } => {
            change(workspace.vi(&path, blob.as_deref(), script.as_bytes(), Options { dry_run, force }, None))
        }
        Call::Undo { id } => change(workspace.undo(id, false)),
    })
}
