//! A small blocking LSP client, which keeps documents as an editor does.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::{Project, Run};

/// Far beyond any wait of the server's, so that a fault fails a test instead of hanging it.
const PATIENCE: Duration = Duration::from_secs(60);

/// When the client tells the server of an edit that it has applied.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Report {
    BeforeReply,
    AfterReply,
    Never,
}

pub struct Lsp {
    child: Child,
    input: Option<ChildStdin>,
    messages: Receiver<Value>,
    last_id: u64,
    /// The text and version of each open document, by URI.
    documents: HashMap<String, (String, i64)>,
    pub report: Report,
    /// The server's answer to `initialize`.
    pub capabilities: Value,
    /// The `edit` of the last `workspace/applyEdit`.
    pub last_edit: Value,
}

/// `STET_DRIVE` is for a Windows build under Wine, which sees this machine's files on a drive such as `/Z:`.
pub fn uri(path: &Path) -> String {
    let escape = |byte: u8| match byte {
        b'/' | b'.' | b'-' | b'_' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let path = std::env::var("STET_DRIVE").unwrap_or_default() + path.to_str().unwrap();
    format!("file://{}", path.bytes().map(escape).collect::<String>())
}

/// Applies LSP `TextEdit`s to a text whose lines end at LF.
pub fn apply_edits(text: &str, edits: &Value) -> String {
    let starts: Vec<usize> = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let offset = |position: &Value| {
        let start = starts[position["line"].as_u64().unwrap() as usize];
        let units: Vec<u16> =
            text[start..].encode_utf16().take(position["character"].as_u64().unwrap() as usize).collect();
        start + String::from_utf16(&units).unwrap().len()
    };
    let (mut result, mut done) = (String::new(), 0);
    for edit in edits.as_array().unwrap() {
        result.push_str(&text[done..offset(&edit["range"]["start"])]);
        result.push_str(edit["newText"].as_str().unwrap());
        done = offset(&edit["range"]["end"]);
    }
    result + &text[done..]
}

impl Lsp {
    /// A plain client, with the project as its one workspace folder.
    pub fn start(project: &Project) -> Self {
        Self::with(project.command(&["lsp"]), json!({ "rootUri": uri(&project.root()) }))
    }

    /// Any command, before the handshake.
    pub fn spawn(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|each| sender.send(each))
        });
        Self {
            input: child.stdin.take(),
            child,
            messages,
            last_id: 0,
            documents: HashMap::new(),
            report: Report::BeforeReply,
            capabilities: Value::Null,
            last_edit: Value::Null,
        }
    }

    /// Any command, with these `initialize` parameters.
    pub fn with(command: Command, mut params: Value) -> Self {
        let mut lsp = Self::spawn(command);
        params["capabilities"] = json!({
            "workspace": { "applyEdit": true, "workspaceEdit": { "documentChanges": true } },
            "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } },
        });
        lsp.capabilities = lsp.request("initialize", params)["capabilities"].take();
        lsp.notify("initialized", json!({}));
        lsp
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn send_raw(&mut self, body: &[u8]) {
        let frame = [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
        self.input.as_mut().unwrap().write_all(&frame).unwrap();
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        message.as_object_mut().unwrap().retain(|name, value| name != "params" || !value.is_null());
        self.send_raw(message.to_string().as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    pub fn reply(&mut self, request: &Value, result: Value) {
        self.send(json!({ "id": request["id"], "result": result }));
    }

    /// Sends a request without waiting; [`Self::response`] takes the id.
    pub fn begin(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send(json!({ "id": self.last_id, "method": method, "params": params }));
        self.last_id
    }

    pub fn begin_command(&mut self, command: &str, argument: Value) -> u64 {
        self.begin("workspace/executeCommand", json!({ "command": command, "arguments": [argument] }))
    }

    pub fn next_message(&mut self) -> Value {
        self.messages.recv_timeout(PATIENCE).expect("no message from the server")
    }

    /// The next message, which must be a request or a notification with this method.
    #[track_caller]
    pub fn expect(&mut self, method: &str) -> Value {
        let message = self.next_message();
        assert_eq!(message["method"], method, "{message}");
        message
    }

    /// The whole response, applying the server's edits until it comes.
    pub fn response(&mut self, id: u64) -> Value {
        loop {
            let message = self.next_message();
            if message["method"] == "workspace/applyEdit" {
                self.apply(&message);
            } else if message["method"].is_null() && message["id"] == id {
                return message;
            }
        }
    }

    #[track_caller]
    pub fn result(&mut self, id: u64) -> Value {
        let mut response = self.response(id);
        assert!(response["error"].is_null(), "{response}");
        response["result"].take()
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        self.result(id)
    }

    #[track_caller]
    pub fn command(&mut self, command: &str, argument: Value) -> Value {
        let id = self.begin_command(command, argument);
        self.result(id)
    }

    /// Returns once the server has handled all that was sent, so that other processes see it.
    pub fn settle(&mut self) {
        let id = self.begin("stet/nothing", json!({}));
        self.response(id);
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        self.documents.insert(uri.into(), (text.into(), 1));
        let document = json!({ "uri": uri, "languageId": "", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.settle();
    }

    /// Changes a document as a person would, without telling the server yet.
    pub fn set_text(&mut self, uri: &str, text: &str) {
        let document = self.documents.get_mut(uri).unwrap();
        *document = (text.into(), document.1 + 1);
    }

    pub fn send_change(&mut self, uri: &str) {
        let (text, version) = &self.documents[uri];
        let params =
            json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
    }

    pub fn change(&mut self, uri: &str, text: &str) {
        self.set_text(uri, text);
        self.send_change(uri);
        self.settle();
    }

    pub fn text(&self, uri: &str) -> &str {
        &self.documents[uri].0
    }

    /// Answers a `workspace/applyEdit`, declining it if a version is stale.
    pub fn apply(&mut self, request: &Value) {
        self.last_edit = request["params"]["edit"].clone();
        let changes = request["params"]["edit"]["documentChanges"].as_array().unwrap();
        let uris: Vec<&str> = changes.iter().map(|change| change["textDocument"]["uri"].as_str().unwrap()).collect();
        if changes.iter().zip(&uris).any(|(change, uri)| change["textDocument"]["version"] != self.documents[*uri].1) {
            return self.reply(request, json!({ "applied": false, "failureReason": "stale version" }));
        }
        for (change, uri) in changes.iter().zip(&uris) {
            let (text, version) = self.documents.get_mut(*uri).unwrap();
            *text = apply_edits(text, &change["edits"]);
            *version += i64::from(self.report != Report::Never);
        }
        if self.report == Report::BeforeReply {
            uris.iter().for_each(|uri| self.send_change(uri));
        }
        self.reply(request, json!({ "applied": true }));
        if self.report == Report::AfterReply {
            uris.iter().for_each(|uri| self.send_change(uri));
        }
    }

    /// Runs another process to its end, applying the edits that it sends here.
    pub fn serve(&mut self, run: impl FnOnce() -> Run + Send) -> Run {
        std::thread::scope(|scope| {
            let running = scope.spawn(run);
            while !running.is_finished() {
                if let Ok(message) = self.messages.recv_timeout(Duration::from_millis(5))
                    && message["method"] == "workspace/applyEdit"
                {
                    self.apply(&message);
                }
            }
            running.join().unwrap()
        })
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Waits for the server to end by itself.
    pub fn exit_status(&mut self) -> ExitStatus {
        while self
            .messages
            .recv_timeout(PATIENCE)
            .inspect_err(|end| assert_eq!(*end, mpsc::RecvTimeoutError::Disconnected))
            .is_ok()
        {}
        self.child.wait().unwrap()
    }
}

impl Drop for Lsp {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let headers: Vec<String> =
        output.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = headers.iter().find_map(|line| line.strip_prefix("Content-Length: "))?;
    let mut body = vec![0; length.parse().unwrap()];
    Read::read_exact(output, &mut body).ok()?;
    Some(serde_json::from_slice(&body).unwrap())
}
