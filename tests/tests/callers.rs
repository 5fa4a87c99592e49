//! Seen lines, vi state and `undo` belong to a caller.

use serde_json::json;
use stet_tests::lsp::Lsp;
use stet_tests::mcp::McpClient;
use stet_tests::{Project, Run};

const TEXT: &str = "one\ntwo\nthree\n";
const ANN: (&str, &str) = ("STET_CALLER", "ann");
const BOB: (&str, &str) = ("STET_CALLER", "bob");

fn run(project: &Project, (variable, value): (&str, &str), arguments: &[&str], stdin: &str) -> Run {
    let mut command = project.command(arguments);
    command.env(variable, value);
    Run::of(command, stdin)
}

fn header(reply: &str) -> &str {
    reply.lines().next().unwrap()
}

#[test]
fn one_agents_read_does_not_unlock_anothers_guard() {
    for variable in ["STET_CALLER", "CODEX_THREAD_ID", "CLAUDE_CODE_SESSION_ID"] {
        let project = Project::with(&[("f", TEXT)]);
        let script = format!("{}\n@@ 2\nTWO\n", run(&project, (variable, "first"), &["read", "f"], "").ok().header());
        run(&project, (variable, "second"), &["edit"], &script).refused().says("never shown");
        run(&project, (variable, "first"), &["edit"], &script).ok();
    }
}

#[test]
fn each_connection_is_a_caller() {
    let project = Project::with(&[("f", TEXT)]);
    let (mut first, mut second) = (McpClient::start(&project), McpClient::start(&project));
    let read = first.call("read", json!({"paths": ["f"]})).ok();
    let edit = json!({"script": format!("{}\n@@ 2\nTWO\n", header(&read))});
    assert!(second.call("edit", edit.clone()).error().contains("never shown"));
    first.call("edit", edit).ok();
    assert!(second.call("undo", json!({})).error().contains("no edit of yours"));
    assert_eq!(project.text("f"), "one\nTWO\nthree\n");
}

#[test]
fn a_restarted_server_is_the_same_caller() {
    let project = Project::with(&[("f", TEXT)]);
    let (mut neighbour, mut client) = (McpClient::start(&project), McpClient::start(&project));
    neighbour.call("ls", json!({})).ok();
    let read = client.call("read", json!({"paths": ["f"]})).ok();
    client.call("edit", json!({"script": "@@@ create own\nx"})).ok();
    neighbour.call("edit", json!({"script": "@@@ create theirs\nx"})).ok();
    drop(client);

    let mut client = McpClient::start(&project);
    client.call("undo", json!({})).ok();
    assert!(!project.path("own").exists() && project.path("theirs").exists());
    client.call("edit", json!({"script": format!("{}\n@@ 2\nTWO\n", header(&read))})).ok();
}

#[test]
fn a_session_is_one_caller_in_its_shell_and_over_mcp() {
    let project = Project::with(&[("f", TEXT)]);
    let read = run(&project, ("CODEX_THREAD_ID", "t1"), &["read", "f"], "").ok();
    let mut client = McpClient::spawn(project.command(&["mcp"]));
    let about = json!({"name": "codex-mcp-client", "version": "0"});
    client.request("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about}));
    client.write(json!({"method": "notifications/initialized"}));
    let arguments = json!({"script": format!("{}\n@@ 2\nTWO\n", read.header())});
    for (thread, is_refused) in [("t2", true), ("t1", false)] {
        let result = client
            .request("tools/call", json!({"name": "edit", "arguments": arguments, "_meta": {"threadId": thread}}));
        assert_eq!(result["isError"] == true, is_refused, "{result}");
    }
}

#[test]
fn lines_that_a_person_copies_are_good_for_any_agent() {
    let project = Project::with(&[("f", TEXT)]);
    let copied = Lsp::start(&project).command("stet.read", json!({"path": "f", "places": ["2"]}));
    let header = header(copied["text"].as_str().unwrap());
    run(&project, ANN, &["edit"], &format!("{header}\n@@ 3\nTHREE\n")).refused().says("never shown");
    McpClient::start(&project).call("edit", json!({"script": format!("{header}\n@@ 2\nTWO\n")})).ok();
}

#[test]
fn an_agent_undoes_its_own_latest_edit_and_a_person_the_latest() {
    let project = Project::with(&[]);
    for (caller, name) in [(ANN, "a"), (BOB, "b"), (BOB, "c")] {
        run(&project, caller, &["edit"], &format!("@@@ create {name}\nx\n")).ok();
    }
    project.run(&["log"]).ok().says("created a (by ann)");
    assert_eq!(project.run(&["log", "--json"]).json()["edits"][0]["caller"], "bob");
    run(&project, ANN, &["undo"], "").ok().says("undid edit 1");
    run(&project, ANN, &["undo"], "").refused().says("no edit of yours");
    project.run(&["undo"]).ok().says("undid edit 3");
    assert_eq!(Lsp::start(&project).command("stet.undo", json!({}))["applied"], true);
    assert_eq!(project.root().read_dir().unwrap().count(), 0);
}

#[test]
fn each_caller_has_its_own_vi_cursor() {
    let project = Project::with(&[("f", TEXT)]);
    run(&project, ANN, &["vi", "f"], "/three").ok();
    run(&project, BOB, &["vi", "f"], "/two").ok();
    run(&project, ANN, &["vi", "f"], "rT").ok();
    assert_eq!(project.text("f"), "one\ntwo\nThree\n");
}
