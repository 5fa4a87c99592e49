//! The three ways into stet, behind one set of timed calls. Replies have no size limit.

use std::cell::RefCell;

use serde_json::{Value, json};
use stet_tests::lsp::{Lsp, uri};
use stet_tests::mcp::McpClient;
use stet_tests::{Project, Run};

use crate::timing::{Milliseconds, timed};

pub type Reply = (String, Milliseconds);

pub struct FrontEnd<'a> {
    project: &'a Project,
    kind: Kind,
}

enum Kind {
    CommandLine,
    Mcp(RefCell<McpClient>),
    Lsp(Box<RefCell<Lsp>>),
}

const UNLIMITED: &str = "--max-output=0";

/// The `@@@ PATH BLOB` line of a reply.
#[track_caller]
pub fn header_of(reply: &str) -> String {
    let header = reply.lines().find(|line| line.starts_with("@@@ "));
    header.unwrap_or_else(|| panic!("no header in:\n{reply}")).to_owned()
}

fn path_and_blob(header: &str) -> (&str, &str) {
    header["@@@ ".len()..].split_once(' ').unwrap()
}

impl<'a> FrontEnd<'a> {
    pub fn command_line(project: &'a Project) -> Self {
        Self { project, kind: Kind::CommandLine }
    }

    pub fn mcp(project: &'a Project) -> Self {
        Self { project, kind: Kind::Mcp(McpClient::spawn(project.command(&["mcp", UNLIMITED])).initialize().into()) }
    }

    pub fn lsp(project: &'a Project) -> Self {
        let lsp = Lsp::with(project.command(&["lsp", UNLIMITED]), json!({ "rootUri": uri(&project.root()) }));
        Self { project, kind: Kind::Lsp(Box::new(lsp.into())) }
    }

    pub fn all(project: &'a Project) -> [Self; 3] {
        [Self::command_line(project), Self::mcp(project), Self::lsp(project)]
    }

    /// Runs the command, tool or LSP command of that name, with whichever arguments are this front end's, if it has any.
    fn call(
        &self,
        name: &str,
        words: Option<(&[&str], &str)>,
        tool: Option<Value>,
        command: Option<Value>,
    ) -> Option<Reply> {
        Some(match &self.kind {
            Kind::CommandLine => {
                let (args, stdin) = words?;
                let command = self.project.command(&[&[name, UNLIMITED], args].concat());
                let (Run { stdout, stderr, .. }, time) = timed(|| Run::of(command, stdin));
                (stdout + &stderr, time)
            }
            Kind::Mcp(mcp) => {
                let arguments = tool?;
                timed(|| mcp.borrow_mut().call(name, arguments).text)
            }
            Kind::Lsp(lsp) => {
                let argument = command?;
                let (result, time) = timed(|| lsp.borrow_mut().command(&format!("stet.{name}"), argument));
                (result["text"].as_str().map_or_else(|| result.to_string(), String::from), time)
            }
        })
    }

    fn request(&self, method: &str, params: Value) -> Option<Reply> {
        let Kind::Lsp(lsp) = &self.kind else { return None };
        let (result, time) = timed(|| lsp.borrow_mut().request(method, params));
        Some((result.to_string(), time))
    }

    fn show(&self, name: &str, path: &str, place: Option<&str>) -> Reply {
        let target = place.map_or(path.to_owned(), |place| format!("{path}:{place}"));
        let argument = json!({ "path": path, "places": Vec::from_iter(place) });
        self.call(name, Some((&[&target], "")), Some(json!({ "paths": [target] })), Some(argument)).unwrap()
    }

    pub fn read(&self, path: &str, place: Option<&str>) -> Reply {
        self.show("read", path, place)
    }

    /// Reads the whole file, and gives its `@@@` line.
    pub fn header(&self, path: &str) -> String {
        header_of(&self.read(path, None).0)
    }

    pub fn outline(&self, path: &str) -> Reply {
        self.show("outline", path, None)
    }

    pub fn edit(&self, script: &str) -> Reply {
        let arguments = json!({ "script": script });
        self.call("edit", Some((&[], script)), Some(arguments.clone()), Some(arguments)).unwrap()
    }

    pub fn dry_run(&self, script: &str) -> Reply {
        let [tool, command] = ["dry_run", "dryRun"].map(|flag| json!({ "script": script, flag: true }));
        self.call("edit", Some((&["--dry-run"], script)), Some(tool), Some(command)).unwrap()
    }

    pub fn vi(&self, header: &str, script: &str) -> Reply {
        let (path, blob) = path_and_blob(header);
        let arguments = json!({ "path": path, "blob": blob, "script": script });
        self.call("vi", Some((&[path, blob], script)), Some(arguments.clone()), Some(arguments)).unwrap()
    }

    pub fn undo(&self) -> Reply {
        self.call("undo", Some((&[], "")), Some(json!({})), Some(json!({}))).unwrap()
    }

    pub fn grep(&self, pattern: &str) -> Option<Reply> {
        let arguments = json!({ "pattern": pattern });
        self.call("grep", Some((&[pattern], "")), Some(arguments.clone()), Some(arguments))
    }

    pub fn refs(&self, symbol: &str) -> Option<Reply> {
        let arguments = json!({ "symbol": symbol });
        self.call("refs", Some((&[symbol], "")), Some(arguments.clone()), Some(arguments))
    }

    pub fn ls(&self) -> Option<Reply> {
        self.call("ls", Some((&[], "")), Some(json!({})), Some(json!({})))
    }

    pub fn diff(&self, header: &str) -> Option<Reply> {
        let (path, blob) = path_and_blob(header);
        let arguments = json!({ "path": path, "blob": blob });
        self.call("diff", Some((&[path, blob], "")), Some(arguments.clone()), Some(arguments))
    }

    pub fn log(&self) -> Option<Reply> {
        self.call("log", Some((&[], "")), Some(json!({})), Some(json!({})))
    }

    pub fn resolve(&self, path: &str, place: &str) -> Option<Reply> {
        let arguments = json!({ "path": path, "place": place });
        self.call("resolve", Some((&[path, place], "")), Some(arguments.clone()), Some(arguments))
    }

    pub fn document_symbols(&self, path: &str) -> Option<Reply> {
        self.request("textDocument/documentSymbol", json!({ "textDocument": { "uri": uri(&self.project.path(path)) } }))
    }

    pub fn workspace_symbols(&self, query: &str) -> Option<Reply> {
        self.request("workspace/symbol", json!({ "query": query }))
    }
}
