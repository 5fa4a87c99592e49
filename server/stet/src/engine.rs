//! One request, from any front end: execute it, render the response, and store what the reply shows.

use stet_workspace::{Call, Request, Response, Workspace};

use crate::render::{self, Reply};

/// The bytes that go round a notice, in JSON.
const NOTICE_FRAME: usize = 16;

pub struct Answer {
    pub reply: Reply,
    /// `None` if the request failed.
    pub response: Option<Response>,
}

pub fn answer(workspace: &Workspace, call: &Call, request: Request) -> Answer {
    let failed = if request.is_a_change() { render::failed_change } else { render::error };
    let answered = workspace.execute(call, request).and_then(|response| {
        let (mut stored, mut output) = (Vec::new(), call.output);
        let mut reply = render::response(&response, output, &stored);
        let reminder = workspace.folder_rules(call, &reply.shown);
        if let Some(bytes) = reminder.as_ref().map(|it| it.len() + NOTICE_FRAME).filter(|it| 2 * it < output.budget) {
            output.budget -= bytes;
            reply = render::response(&response, output, &stored);
        }
        loop {
            if workspace.record_shown(call, &mut reply.shown)? {
                reply.add_notices(reminder.into_iter().collect());
                return Ok(Answer { reply, response: Some(response) });
            }
            stored.append(&mut reply.shown);
            reply = render::response(&response, output, &stored);
        }
    });
    let mut answer = answered.unwrap_or_else(|error| Answer { reply: failed(&error, call.output), response: None });
    answer.reply.add_notices(call.control.take_notices());
    answer
}
