//! One tool call: one operation, and its rendering.

use std::sync::{Arc, Mutex, PoisonError};

use stet_workspace::bridge::Bridge;
use stet_workspace::{Call, Request, Result, Settings, Workspace};

use super::queue::Queue;
use crate::engine;
use crate::render::{self, Reply};

pub struct Engine {
    queue: Queue,
    /// The workspace of the last call, kept for the syntax trees it holds.
    last: Mutex<Option<(Settings, Arc<Workspace>)>>,
}

impl Engine {
    pub fn new(queue: Queue) -> Self {
        Self { queue, last: Mutex::default() }
    }

    pub fn run(&self, call: &Call, request: Request, settings: Settings) -> Reply {
        let run = |workspace: Arc<Workspace>| {
            let is_a_read = !request.is_a_change();
            let reply = engine::answer(&workspace, call, request).reply;
            if is_a_read {
                // An edit usually follows, and the parsing that it needs can be done while the agent writes it.
                tokio::task::spawn_blocking(move || workspace.prepare());
            }
            reply
        };
        self.workspace(settings).map(run).unwrap_or_else(|error| render::error(&error, call.output))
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
