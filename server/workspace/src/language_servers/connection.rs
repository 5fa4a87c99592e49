//! JSON-RPC with one server. Threads do the reading and writing, so a server that hangs can't make a call hang.

use std::io::{BufRead, BufReader};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::process::Process;
use crate::call::Control;
use crate::lsp_wire;

const MAX_MESSAGE_BYTES: u64 = 64 << 20;
/// So many requests are under way at once.
const WINDOW: usize = 32;
/// How often a wait looks whether its call was cancelled.
const TICK: Duration = Duration::from_millis(20);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    Slow,
    Dead,
}

#[derive(Clone, Copy)]
pub struct Deadline<'a> {
    pub at: Instant,
    pub control: &'a Control,
}

pub struct Connection {
    outgoing: Sender<Value>,
    responses: Receiver<Value>,
    last_id: usize,
    /// rust-analyzer has said that it has loaded the project.
    is_quiescent: Arc<AtomicBool>,
    _process: Process,
}

impl Connection {
    /// `settings` answers the server's questions about its configuration.
    pub fn open(command: Command, settings: Value) -> Option<Self> {
        let mut process = Process::start(command).ok()?;
        let (mut input, mut output) = (process.child.stdin.take()?, BufReader::new(process.child.stdout.take()?));
        let ((outgoing, to_write), (received, responses)) = (mpsc::channel::<Value>(), mpsc::channel());
        std::thread::spawn(move || {
            to_write.into_iter().try_for_each(|mut message| {
                message["jsonrpc"] = "2.0".into();
                lsp_wire::write(&mut input, message.to_string().as_bytes())
            })
        });
        let is_quiescent = Arc::new(AtomicBool::new(false));
        let (replies, status) = (outgoing.clone(), is_quiescent.clone());
        std::thread::spawn(move || {
            while let Some(message) = read(&mut output) {
                match (message["method"].as_str(), message.get("id")) {
                    (None, _) => _ = received.send(message),
                    (Some("workspace/configuration"), Some(id)) => {
                        let items = message["params"]["items"].as_array().into_iter().flatten();
                        _ = replies.send(json!({ "id": id, "result": Vec::from_iter(items.map(|_| &settings)) }));
                    }
                    (Some(_), Some(id)) => _ = replies.send(json!({ "id": id, "result": null })),
                    (Some("experimental/serverStatus"), None) => {
                        status.store(message["params"]["quiescent"] == true, Ordering::SeqCst);
                    }
                    (Some(_), None) => {}
                }
            }
        });
        Some(Self { outgoing, responses, last_id: 0, is_quiescent, _process: process })
    }

    pub fn notify(&self, method: &str, params: Value) {
        _ = self.outgoing.send(json!({ "method": method, "params": params }));
    }

    pub fn request(&mut self, method: &str, params: Value, deadline: Deadline) -> Result<Value, Failure> {
        let mut answer = [Value::Null];
        self.requests(method, &[params], &mut answer, deadline).map(|()| answer[0].take())
    }

    /// Fills in `answers` as they come. An error leaves its answer null.
    pub fn requests(
        &mut self,
        method: &str,
        all: &[Value],
        answers: &mut [Value],
        deadline: Deadline,
    ) -> Result<(), Failure> {
        let first = self.last_id + 1;
        self.last_id += all.len();
        let (mut sent, mut answered) = (0, 0);
        while answered < all.len() {
            while sent < all.len().min(answered + WINDOW) {
                _ = self.outgoing.send(json!({ "id": first + sent, "method": method, "params": all[sent] }));
                sent += 1;
            }
            let Some(mut response) = self.receive(deadline)? else { continue };
            let position = response["id"].as_u64().and_then(|id| (id as usize).checked_sub(first));
            if let Some(answer) = position.and_then(|position| answers.get_mut(position)) {
                *answer = response["result"].take();
                answered += 1;
            }
        }
        Ok(())
    }

    pub fn wait_until_quiescent(&self, deadline: Deadline) -> Result<(), Failure> {
        while !self.is_quiescent.load(Ordering::SeqCst) {
            self.receive(deadline)?;
        }
        Ok(())
    }

    fn receive(&self, deadline: Deadline) -> Result<Option<Value>, Failure> {
        if Instant::now() > deadline.at || deadline.control.is_cancelled() {
            return Err(Failure::Slow);
        }
        match self.responses.recv_timeout(TICK) {
            Ok(response) => Ok(Some(response).filter(Value::is_object)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(Failure::Dead),
        }
    }
}

/// `None` at the end, and for anything that is not a message.
fn read(from: &mut impl BufRead) -> Option<Value> {
    serde_json::from_slice(&lsp_wire::read(from, MAX_MESSAGE_BYTES)?).ok()
}
