//! One request, from any front end: execute it, render the response, and store what the reply shows.

use stet_workspace::{Call, Request, Response, Workspace};

use crate::render::{self, Reply};

pub struct Answer {
    pub reply: Reply,
    /// `None` if the request failed.
    pub response: Option<Response>,
}

pub fn answer(workspace: &Workspace, call: &Call, request: Request) -> Answer {
    let failed = if request.is_a_change() { render::failed_change } else { render::error };
    let answered = workspace.execute(call, request).and_then(|response| {
        let mut stored = Vec::new();
        loop {
            let mut reply = render::response(&response, call.output, &stored);
            if workspace.record_shown(call, &mut reply.shown)? {
                return Ok(Answer { reply, response: Some(response) });
            }
            stored.append(&mut reply.shown);
        }
    });
    let mut answer = answered.unwrap_or_else(|error| Answer { reply: failed(&error, call.output), response: None });
    answer.reply.add_notices(call.control.take_notices());
    answer
}
