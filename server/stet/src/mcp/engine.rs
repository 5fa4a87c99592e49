//! One tool call: one request, in the workspace of its root.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use stet_workspace::{Call, Request, Result, Settings, Workspace};

use crate::engine::{self, Answer};
use crate::render::{self, Reply};

#[derive(Default)]
pub struct Engine {
    /// The workspace of the last call, kept for the syntax trees it holds.
    last: Mutex<Option<(Settings, Workspace)>>,
}

impl Engine {
    pub fn run(
        &self,
        call: &Call,
        request: Request,
        settings: Settings,
        further_roots: Vec<PathBuf>,
        send: impl FnOnce(Reply),
    ) {
        let workspace = match self.workspace(settings) {
            Ok(workspace) => workspace.with_further_roots(further_roots),
            Err(error) => return send(render::error(&error, call.output)),
        };
        let is_a_read = !request.is_a_change();
        let Answer { reply, response: _freed_after_the_reply } = engine::answer(&workspace, call, request);
        send(reply);
        if is_a_read {
            workspace.prepare();
        }
    }

    fn workspace(&self, settings: Settings) -> Result<Workspace> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, workspace)) = last.as_ref().filter(|(known, _)| known.root == settings.root) {
            return Ok(workspace.clone());
        }
        let workspace = Workspace::open(settings.clone())?;
        Ok(last.insert((settings, workspace)).1.clone())
    }
}
