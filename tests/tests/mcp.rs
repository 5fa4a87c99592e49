//! `stet mcp` on the wire. tests/mcp drives it with the official SDK.

use std::process::Command;

use serde_json::{Value, json};
use stet_tests::lsp::{Lsp, uri};
use stet_tests::mcp::{McpClient, ToolReply};
use stet_tests::{Project, Run, binary, repository};

const APP: &str = "def one():\n    return 1\n\n\ndef two():\n    return 2\n";

fn project() -> Project {
    Project::with(&[("app.py", APP), ("src/[id].txt", "one\n")])
}

#[test]
#[ignore = "needs Node.js"]
fn the_official_sdk_is_a_working_client() {
    let mut node = Command::new("node");
    node.args(["--import", "tsx", "sdk.test.ts"]).current_dir(repository().join("tests/mcp")).env("STET_BIN", binary());
    Run::of(node, "").ok().says("fail 0");
}

#[test]
fn schemas_hold_only_what_every_client_takes() {
    fn check(schema: &Value) {
        assert!(schema["type"].is_string(), "{schema}");
        for (key, value) in schema.as_object().unwrap() {
            match key.as_str() {
                "properties" => value.as_object().unwrap().values().for_each(check),
                "items" => check(value),
                other => assert!(["type", "required"].contains(&other), "{schema}"),
            }
        }
    }
    let project = project();
    let list = McpClient::start(&project).request("tools/list", json!({}));
    assert_eq!(list["tools"].as_array().unwrap().iter().inspect(|tool| check(&tool["inputSchema"])).count(), 8);
}

#[test]
fn replies_are_the_command_lines_text() {
    let project = project();
    let mut client = McpClient::start(&project);
    let mut check = |tool, arguments: Value, args: &[&str], stdin: &str| {
        let run = project.pipe(&[&[tool], args].concat(), stdin);
        let expected =
            ToolReply { is_error: run.status != 0, text: run.stdout + run.stderr.trim_start_matches("stet: ") };
        assert_eq!(client.call(tool, arguments), expected);
    };
    check("read", json!({"paths": ["app.py:two", "src/[id].txt"]}), &["app.py:two", "src/[id].txt"], "");
    check("read", json!({"paths": ["gone.py"]}), &["gone.py"], "");
    check("outline", json!({"paths": ["app.py"]}), &["app.py"], "");
    check("grep", json!({"pattern": "one", "paths": ["src"]}), &["one", "src"], "");
    check("ls", json!({}), &[], "");
    check("ls", json!({"path": "src"}), &["src"], "");
    let script = "@@@ app.py\n@@ rename one uno\n";
    check("edit", json!({"script": script, "dry_run": true}), &["--dry-run"], script);
    check(
        "vi",
        json!({"path": "app.py", "script": "ggx", "dry_run": "true", "force": true}),
        &["app.py", "--dry-run", "--force"],
        "ggx",
    );
    assert_eq!(project.text("app.py"), APP);
}

#[test]
fn a_list_may_come_in_any_usual_form() {
    let project = project();
    let mut client = McpClient::start(&project);
    let expected = client.call("read", json!({"paths": ["src/[id].txt"]})).ok();
    for arguments in
        [json!({"paths": "src/[id].txt"}), json!({"paths": "[\"src/[id].txt\"]"}), json!({"path": "src/[id].txt"})]
    {
        assert_eq!(client.call("read", arguments).ok(), expected);
    }
    client.call("grep", json!({"pattern": "one", "paths": null})).ok();
}

#[test]
fn a_bad_call_is_told_why_and_changes_nothing() {
    let project = project();
    let mut client = McpClient::start(&project);
    let mut check = |tool, arguments, says| {
        let text = client.call(tool, arguments).error();
        assert!(text.contains(says), "{text}");
    };
    check("edit", json!({"script": "@@@ app.py\n@@ rename one uno\n", "dry": true}), "`dry_run`");
    check("edit", json!({}), "`script`");
    check("read", json!({"paths": []}), "path");
    check("read", json!({"paths": 3}), "expected");
    client.send("tools/call", json!({"name": "write"}));
    let error = client.receive()["error"].take();
    assert!(error["code"] == -32602 && error["message"].as_str().unwrap().contains("`edit`"), "{error}");
    assert_eq!(project.text("app.py"), APP);
}

#[test]
fn force_goes_on_the_retry_line() {
    let project = project();
    let mut client = McpClient::start(&project);
    let refusal = client.call("edit", json!({"script": "@@@ app.py\n@@ s/one():/one(:/\n"})).error();
    let retry = refusal.lines().rfind(|line| line.starts_with("@@@ retry ")).unwrap();
    let id = retry.split(' ').nth(2).unwrap();
    client.call("edit", json!({"script": format!("@@@ retry {id} force")})).ok();
    assert_eq!(project.text("app.py"), APP.replace("one():", "one(:"));
}

#[test]
fn the_budget_is_32000_bytes_unless_set() {
    let project = Project::with(&[("a.txt", &"some words\n".repeat(5000))]);
    let size = |args| {
        McpClient::spawn(project.command(args)).initialize().call("read", json!({"paths": "a.txt:1-"})).ok().len()
    };
    assert!((31_000..=32_000).contains(&size(&["mcp"])));
    assert!((500..=1000).contains(&size(&["mcp", "--max-output", "1000"])));
}

#[test]
fn calls_sent_before_the_input_ends_run_in_order() {
    let project = project();
    let client = json!({"name": "stet-tests", "version": "0"});
    let edit =
        |old, new| json!({"name": "edit", "arguments": {"script": format!("@@@ app.py\n@@ rename {old} {new}")}});
    let requests = [
        ("initialize", json!({"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": client})),
        ("tools/call", edit("one", "a")),
        ("tools/call", edit("a", "b")),
        ("tools/call", edit("b", "c")),
    ];
    let line = |(id, (method, params))| {
        format!("{}\n", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))
    };
    let run = project.pipe(&["mcp"], String::from_iter((1..).zip(requests).map(line))).ok();
    let is_result = |line: &str| serde_json::from_str::<Value>(line).unwrap()["result"].is_object();
    assert_eq!(Vec::from_iter(run.stdout.lines().map(is_result)), [true; 4]);
    assert_eq!(project.text("app.py"), APP.replace("one", "c"));
    assert_eq!(project.run(&["mcp"]).ok().stdout, "");
}

#[test]
fn a_client_with_no_session_is_asked_for_its_roots_in_the_reply() {
    let project = project();
    let mut client = McpClient::spawn(project.command(&["mcp"]));
    let mut call = json!({"name": "read", "arguments": {"paths": ["[id].txt"]}, "_meta": {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "stet-tests", "version": "0"},
        "io.modelcontextprotocol/clientCapabilities": {"roots": {}},
    }});
    assert_eq!(client.request("tools/call", call.clone())["inputRequests"]["roots"]["method"], "roots/list");
    call["inputResponses"] = json!({"roots": {"roots": [{"uri": uri(&project.path("src"))}]}});
    assert!(ToolReply::of(&client.request("tools/call", call)).ok().contains("1\tone"));
}

#[test]
fn a_change_from_outside_between_calls_is_merged() {
    let project = project();
    let mut client = McpClient::start(&project);
    let read = client.call("read", json!({"paths": ["app.py"]})).ok();
    project.write("app.py", format!("import os\n{APP}"));
    client.call("edit", json!({"script": format!("{}\n@@ 2\n    return 0", read.lines().next().unwrap())})).ok();
    assert_eq!(project.text("app.py"), format!("import os\n{}", APP.replace('1', "0")));
}

#[test]
#[cfg(unix)]
fn the_streams_may_be_files_or_a_socket_which_blocks_again_afterwards() {
    use std::fs::File;
    use std::io::{Read, Write};
    use std::os::{fd::OwnedFd, unix::net::UnixStream};

    let project = project();
    let client = json!({"name": "stet-tests", "version": "0"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let hello = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello});
    let call = json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "ls"}});
    project.write("in", format!("{hello}\n{call}\n"));
    let (input, output) = (File::open(project.path("in")).unwrap(), File::create(project.path("out")).unwrap());
    assert!(project.command(&["mcp"]).stdin(input).stdout(output).status().unwrap().success());
    assert!(project.text("out").contains("app.py"));

    let (mut ours, theirs) = UnixStream::pair().unwrap();
    ours.write_all(&project.bytes("in")).and_then(|()| ours.shutdown(std::net::Shutdown::Write)).unwrap();
    let end = || OwnedFd::from(theirs.try_clone().unwrap());
    assert!(project.command(&["mcp"]).stdin(end()).stdout(end()).status().unwrap().success());
    assert!(!rustix::fs::fcntl_getfl(&theirs).unwrap().contains(rustix::fs::OFlags::NONBLOCK));
    drop(theirs);
    let mut replies = String::new();
    ours.read_to_string(&mut replies).unwrap();
    assert!(replies.contains("app.py"), "{replies}");
}

#[test]
fn the_server_outlives_lines_that_are_not_messages() {
    let project = project();
    let client = json!({"name": "stet-tests", "version": "0"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let hello = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello});
    let call = json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "ls"}});
    let input =
        [format!("{hello}\r\n\n{{not JSON\n[]\n").as_bytes(), b"\xff\n", format!("{call}\n").as_bytes()].concat();
    project.pipe(&["mcp"], input).ok().says("app.py");
}

#[test]
fn a_read_sees_what_is_unsaved_in_an_editor_that_attached_later() {
    let project = project();
    let mut client = McpClient::start(&project);
    client.call("read", json!({"paths": ["app.py"]})).ok();
    let mut lsp = Lsp::start(&project);
    lsp.open(&uri(&project.path("app.py")), "typed = 1\n");
    assert!(client.call("read", json!({"paths": ["app.py"]})).ok().contains("1\ttyped = 1"));
}

#[test]
fn reads_pass_an_edit_in_review_and_changes_wait_for_it() {
    let project = project();
    let file = uri(&project.path("app.py"));
    let mut editor = Lsp::with(project.command(&["lsp"]), json!({"initializationOptions": {"editor": true}}));
    editor.open(&file, APP);
    let mut client = McpClient::start(&project);
    let mut send = |name, arguments| client.send("tools/call", json!({"name": name, "arguments": arguments}));
    let reviewed = send("edit", json!({"script": "@@@ app.py\n@@ rename one uno"}));
    let change = send("edit", json!({"script": "@@@ create new.txt\nnew"}));
    let read = send("read", json!({"paths": ["src/[id].txt"]}));
    let review = loop {
        let request = editor.next_message();
        if request["method"] == "stet/review" {
            break request;
        }
        editor.reply(&request, json!({"buffers": [{"uri": file, "text": APP, "unsaved": true}], "review": true}));
    };
    let reply = client.receive();
    assert!(reply["id"] == read && ToolReply::of(&reply["result"]).ok().contains("1\tone"), "{reply}");
    assert!(!project.path("new.txt").exists());

    editor.reply(&review, json!({"accepted": [[false]]}));
    let mut replies = [client.receive(), client.receive()];
    replies.sort_by_key(|reply| reply["id"].as_u64());
    assert_eq!(replies.each_ref().map(|reply| reply["id"].clone()), [reviewed, change]);
    assert!(ToolReply::of(&replies[0]["result"]).error().contains("rejected"));
    assert_eq!(project.text("new.txt"), "new\n");
}
