//! What a language server finds by itself, with its own defaults.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use stet_tests::Project;
use stet_tests::lsp::{Lsp, uri};

use crate::Member;
use crate::packages::{Package, with_servers};

/// How many of the lines with true uses its own rename changes, and how many it leaves.
pub fn coverage(
    package: &Package,
    project: &Project,
    truths: &[(Member, BTreeSet<(String, usize)>)],
) -> (usize, usize) {
    let mut command =
        project.program(stet_tests::corpus::tools().join("language-servers/bin").join(package.server()[0]));
    with_servers(&mut command).args(&package.server()[1..]).stderr(std::process::Stdio::null());
    let (mut server, root) = (Lsp::spawn(command), uri(&project.root()));
    let params = json!({
        "processId": null,
        "rootUri": root,
        "workspaceFolders": [{ "uri": root, "name": package.name }],
        "capabilities": { "experimental": { "serverStatusNotification": true } },
        "initializationOptions": { "checkOnSave": false, "cachePriming": { "enable": false }, "procMacro": { "enable": false } },
    });
    ask(&mut server, "initialize", params);
    server.notify("initialized", json!({}));
    if package.extension == "rs" {
        until(&mut server, |message| message["params"]["quiescent"] == true);
    }
    let (mut found, mut all) = (0, 0);
    for (member, truth) in truths {
        let document = json!({ "uri": uri(&project.path(&member.file)) });
        let language = [("py", "python"), ("rs", "rust"), ("go", "go"), ("js", "javascript")]
            .iter()
            .find(|it| it.0 == package.extension)
            .map_or("typescript", |it| it.1);
        let opened =
            json!({ "uri": document["uri"], "languageId": language, "version": 1, "text": project.text(&member.file) });
        server.notify("textDocument/didOpen", json!({ "textDocument": opened }));
        let position = json!({ "line": member.line - 1, "character": member.column });
        let params =
            json!({ "textDocument": document, "position": position, "newName": format!("{}_renamed", member.name) });
        let answer = ask(&mut server, "textDocument/rename", params);
        let by_uri = answer["changes"].as_object().into_iter().flatten().map(|(uri, edits)| (uri.as_str(), edits));
        let listed = answer["documentChanges"].as_array().into_iter().flatten();
        let listed = listed.filter_map(|change| Some((change["textDocument"]["uri"].as_str()?, &change["edits"])));
        let files: Vec<(&str, &Value)> = by_uri.chain(listed).collect();
        let is_found = |(file, line): &&(String, usize)| {
            let own = files.iter().filter(|(uri, _)| uri.ends_with(&format!("/{file}")));
            own.flat_map(|(_, edits)| edits.as_array().unwrap()).any(|edit| edit["range"]["start"]["line"] == line - 1)
        };
        eprintln!("{}: {} of {}", member.symbol, truth.iter().filter(is_found).count(), truth.len());
        (found, all) = (found + truth.iter().filter(is_found).count(), all + truth.len());
        server.notify("textDocument/didClose", json!({ "textDocument": document }));
    }
    (found, all - found)
}

fn ask(server: &mut Lsp, method: &str, params: Value) -> Value {
    let id = server.begin(method, params);
    until(server, |message| message["method"].is_null() && message["id"] == id)["result"].take()
}

fn until(server: &mut Lsp, is_awaited: impl Fn(&Value) -> bool) -> Value {
    loop {
        let message = server.next_message();
        if is_awaited(&message) {
            return message;
        }
        if message.get("id").is_some() && message.get("method").is_some() {
            server.reply(&message, Value::Null);
        }
    }
}
