//! The client at the other end of standard input and output: framing, and requests to it.
//!
//! tower-lsp's own transport stops at the first malformed message, lets a reply overtake the `didChange` before it,
//! and hangs at the end of input while a request is open.

use std::collections::HashMap;
use std::io::{self, BufRead};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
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
    /// What is yet to be written. An editor that has stopped reading must not block the loop that reads it.
    unwritten: Arc<Unwritten>,
    /// Wakes the thread that writes. `false` ends it.
    writer: Sender<bool>,
    /// `None` once the client has gone.
    waiting: Mutex<Option<Waiting>>,
}

type Unwritten = Mutex<Vec<Vec<u8>>>;

#[derive(Default)]
struct Waiting {
    last_id: i64,
    answers: HashMap<i64, Sender<jsonrpc::Result<Value>>>,
}

impl Peer {
    /// The thread ends after [`Self::finish`], once all is written.
    pub fn on_stdout() -> (Self, JoinHandle<io::Result<()>>) {
        // Replies have no size limit here, and one that fills the pipe waits for the client to wake.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(io::stdout(), 1 << 20);
        let (writer, calls) = mpsc::channel();
        let peer = Self { unwritten: Arc::default(), writer, waiting: Mutex::new(Some(Waiting::default())) };
        let unwritten = Arc::clone(&peer.unwritten);
        (peer, thread::spawn(move || calls.iter().take_while(|&goes_on| goes_on).try_for_each(|_| write(&unwritten))))
    }

    pub fn send(&self, message: &impl Serialize) {
        if let Ok(body) = serde_json::to_vec(message) {
            lock(&self.unwritten).push(body);
            // With nobody left to read it, the end of input follows.
            let _ = self.writer.send(true);
        }
    }

    /// Answers a command, whose result holds a reply's JSON. It blocks, since waking the writer takes longer than writing.
    pub fn write_reply(&self, id: Id, result: Value) {
        let mut response = json!({ "jsonrpc": "2.0", "id": id });
        response["result"] = result;
        let body = render::json::to_bytes(&response);
        lock(&self.unwritten).push(body);
        let _ = write(&self.unwritten);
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
        let _ = self.writer.send(false);
    }
}

/// Holding standard output first keeps the messages in order, whichever thread writes them.
fn write(unwritten: &Unwritten) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    let bodies = std::mem::take(&mut *lock(unwritten));
    bodies.iter().try_for_each(|body| lsp_wire::write(&mut stdout, body))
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
