//! A small blocking MCP client, for tests and benchmarks.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::Project;

pub struct McpClient {
    server: Child,
    output: BufReader<ChildStdout>,
    last_id: u64,
    /// What the server said to `initialize`.
    pub greeting: Value,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolReply {
    pub is_error: bool,
    pub text: String,
}

impl McpClient {
    /// `stet mcp` in the project, ready for calls.
    pub fn start(project: &Project) -> Self {
        Self::spawn(project.command(&["mcp"])).initialize()
    }

    pub fn spawn(mut command: Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        Self { server, output, last_id: 0, greeting: Value::Null }
    }

    pub fn initialize(mut self) -> Self {
        let client = json!({"name": "stet-tests", "version": "0"});
        self.greeting = self
            .request("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}));
        self.write(json!({"method": "notifications/initialized"}));
        self
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> ToolReply {
        ToolReply::of(&self.request("tools/call", json!({"name": tool, "arguments": arguments})))
    }

    /// Sends a request, and waits for its result.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let mut response = self.receive();
        assert!(response["id"] == id && response["error"].is_null(), "{response}");
        response["result"].take()
    }

    /// Sends a request without waiting, and gives its id.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.write(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    pub fn write(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.server.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    /// The next message. Anything else on the server's stdout is a failure.
    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap_or_else(|error| panic!("{error}: {line:?}"))
    }
}

impl Drop for McpClient {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

impl ToolReply {
    pub fn of(result: &Value) -> Self {
        let text = result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text in {result}"));
        Self { is_error: result["isError"] == true, text: text.to_owned() }
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert!(!self.is_error, "{}", self.text);
        self.text
    }

    #[track_caller]
    pub fn error(self) -> String {
        assert!(self.is_error, "{}", self.text);
        self.text
    }
}
