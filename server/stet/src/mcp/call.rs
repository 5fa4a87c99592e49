//! One tool call: one operation, and its rendering.

use stet_workspace::{Error, Options, Query, Result, Settings, Workspace};

use super::tools::Call;
use crate::render::{self, GrepStyle, Output, Reply};

/// The workspace of the last call, kept for the syntax trees it holds.
#[derive(Default)]
pub struct Engine(Option<(Settings, Workspace)>);

impl Engine {
    pub fn run(&mut self, call: Call, settings: Settings, output: Output) -> Reply {
        self.workspace(settings)
            .and_then(|workspace| reply(workspace, call, output))
            .unwrap_or_else(|error| render::error(&error, output))
    }

    fn workspace(&mut self, settings: Settings) -> Result<&Workspace> {
        let current = match self.0.take().filter(|(last, _)| last.root == settings.root) {
            Some(kept) => kept,
            None => (settings.clone(), Workspace::open(settings)?),
        };
        Ok(&self.0.insert(current).1)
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
