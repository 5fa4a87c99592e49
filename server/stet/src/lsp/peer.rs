//! The client at the other end of standard input and output: framing, and requests to it.
//!
//! tower-lsp's own transport stops at the first malformed message, lets a reply overtake the `didChange` before it,
//! and hangs at the end of input while a request is open.

use std::collections::HashMap;
use std::io::{self, BufRead};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use serde::Serialize;
use serde_json::{Value, json};
use stet_workspace::lsp_wire;
use tower_lsp_server::jsonrpc::{self, Id, Request, Response};

use super::lock;
use crate::render;

/// Above the largest file that stet edits, with room for JSON's escapes.
const LARGEST_MESSAGE: u64 = 1 << 30;

pub type Answer = Receiver<jsonrpc::Result<Value>>;

pub enum Incoming {
    Request(Request),
    Response(Response),
    Malformed(Response),
}

pub struct Peer {
    /// An editor that has stopped reading must not block the sender. An empty frame ends the output.
    output: Sender<Vec<u8>>,
    /// `None` once the client has gone.
    waiting: Mutex<Option<Waiting>>,
}

#[derive(Default)]
struct Waiting {
    last_id: i64,
    answers: HashMap<i64, Sender<jsonrpc::Result<Value>>>,
}

impl Peer {
    /// The thread ends after [`Self::finish`], once all is written.
    pub fn on_stdout() -> (Self, JoinHandle<io::Result<()>>) {
        let (output, frames) = mpsc::channel::<Vec<u8>>();
        let writer = thread::spawn(move || {
            let mut stdout = io::stdout().lock();
            frames.iter().take_while(|body| !body.is_empty()).try_for_each(|body| lsp_wire::write(&mut stdout, &body))
        });
        (Self { output, waiting: Mutex::new(Some(Waiting::default())) }, writer)
    }

    pub fn send(&self, message: &impl Serialize) {
        if let Ok(body) = serde_json::to_vec(message) {
            // With nobody left to read it, the end of input follows.
            let _ = self.output.send(body);
        }
    }

    /// Answers a command, whose result holds a reply's JSON.
    pub fn send_reply(&self, id: Id, result: Value) {
        let mut response = json!({ "jsonrpc": "2.0", "id": id });
        response["result"] = result;
        let _ = self.output.send(render::json::to_bytes(&response));
    }

    pub fn notify(&self, method: &'static str, params: Value) {
        self.send(&Request::build(method).params(params).finish());
    }

    /// The answer's channel closes if the client goes first.
    pub fn request(&self, method: &'static str, params: Value) -> Answer {
        let (sender, answer) = mpsc::channel();
        let id = lock(&self.waiting).as_mut().map(|waiting| {
            waiting.last_id += 1;
            waiting.answers.insert(waiting.last_id, sender);
            waiting.last_id
        });
        if let Some(id) = id {
            self.send(&Request::build(method).id(id).params(params).finish());
        }
        answer
    }

    pub fn answered(&self, response: Response) {
        if let (Id::Number(id), result) = response.into_parts()
            && let Some(sender) = lock(&self.waiting).as_mut().and_then(|waiting| waiting.answers.remove(&id))
        {
            let _ = sender.send(result);
        }
    }

    /// Fails every request to the client, open or yet to come.
    pub fn hang_up(&self) {
        lock(&self.waiting).take();
    }

    pub fn finish(&self) {
        let _ = self.output.send(Vec::new());
    }
}

/// The next message, or `None` at the end of input or where the framing is lost.
pub fn read(input: &mut impl BufRead) -> Option<Incoming> {
    lsp_wire::read(input, LARGEST_MESSAGE).map(|body| parse(&body))
}

fn parse(body: &[u8]) -> Incoming {
    // Neovim sends a buffer's bytes as they are, UTF-8 or not.
    let Ok(message) = serde_json::from_str::<Value>(&String::from_utf8_lossy(body)) else {
        return Incoming::Malformed(Response::from_error(Id::Null, jsonrpc::Error::parse_error()));
    };
    let id = serde_json::from_value(message["id"].clone()).unwrap_or(Id::Null);
    let parsed = match message.get("method") {
        Some(_) => serde_json::from_value(message).map(Incoming::Request),
        None => serde_json::from_value(message).map(Incoming::Response),
    };
    parsed.unwrap_or_else(|_| Incoming::Malformed(Response::from_error(id, jsonrpc::Error::invalid_request())))
}
