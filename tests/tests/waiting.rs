//! Calls that wait, for the write lock or for a review: they hold up no others, report progress, and can be cancelled.

use std::fs::File;

use serde_json::{Value, json};
use stet_tests::lsp::{Lsp, uri};
use stet_tests::mcp::McpClient;
use stet_tests::{Project, corpus};

const SCRIPT: &str = "@@@ f\n@@ s/old/new/\n";

/// A project whose write lock is held, as by a long commit.
fn locked() -> (Project, File) {
    let project = Project::with(&[("f", "old\n"), ("../other/f", "old\n")]);
    project.edit("@@@ create made\nx\n").ok();
    let lock = File::open(&corpus::files(&project.store().join("locks"))[0]).unwrap();
    lock.lock().unwrap();
    (project, lock)
}

fn begin_edit(client: &mut McpClient) -> u64 {
    client.send("tools/call", json!({"name": "edit", "arguments": {"script": SCRIPT}, "_meta": {"progressToken": "t"}}))
}

fn expect_progress(client: &mut McpClient, words: &str) {
    loop {
        let message = client.receive();
        assert!(
            message["method"] == "notifications/progress" && message["params"]["progressToken"] == "t",
            "{message}"
        );
        if message["params"]["message"].as_str().is_some_and(|message| message.contains(words)) {
            return;
        }
    }
}

/// Cancels a call, and waits until it has ended: calls run in order.
fn cancel(client: &mut McpClient, id: u64) {
    client.write(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
    let next = client.send("tools/call", json!({"name": "undo", "arguments": {"id": 99}}));
    while client.receive()["id"] != next {}
}

#[test]
fn another_project_a_read_and_a_refusal_do_not_wait_for_the_lock() {
    let (project, _lock) = locked();
    project.pipe(&["edit", "--root", "../other"], SCRIPT).ok();
    project.run(&["read", "f"]).ok();
    project.edit("@@@ f\n@@ s/missing/new/\n").refused();
}

#[test]
fn an_edit_that_waited_is_merged_with_what_came_before_it() {
    let (project, lock) = locked();
    let mut client = McpClient::start(&project);
    let id = begin_edit(&mut client);
    expect_progress(&mut client, "another edit");
    project.write("f", "first\nold\n");
    drop(lock);
    while client.receive()["id"] != id {}
    assert_eq!(project.text("f"), "first\nnew\n");
}

#[test]
fn a_call_that_is_cancelled_while_it_waits_for_the_lock_changes_nothing() {
    let (project, lock) = locked();
    let mut client = McpClient::start(&project);
    let id = begin_edit(&mut client);
    expect_progress(&mut client, "another edit");
    cancel(&mut client, id);

    let mut lsp = Lsp::start(&project);
    let command = json!({"command": "stet.edit", "arguments": [{"script": SCRIPT}], "workDoneToken": 7});
    let id = lsp.begin("workspace/executeCommand", command);
    assert_eq!(lsp.expect("$/progress")["params"]["value"]["kind"], "begin");
    lsp.notify("$/cancelRequest", json!({"id": id}));
    assert_eq!(lsp.expect("$/progress")["params"], json!({"token": 7, "value": {"kind": "end"}}));
    assert_eq!(lsp.response(id)["error"]["code"], -32800);

    drop(lock);
    project.edit("@@@ create later\nx\n").ok().says("edit 2");
    assert_eq!(project.text("f"), "old\n");
}

#[test]
fn a_call_that_is_cancelled_in_review_changes_nothing_though_it_is_then_accepted() {
    let project = Project::with(&[("f", "old\n")]);
    let file = uri(&project.path("f"));
    let mut editor = Lsp::with(project.command(&["lsp"]), json!({"initializationOptions": {"editor": true}}));
    editor.open(&file, "");
    let mut client = McpClient::start(&project);
    let id = begin_edit(&mut client);
    let review: Value = loop {
        let request = editor.next_message();
        if request["method"] == "stet/review" {
            break request;
        }
        editor.reply(&request, json!({"buffers": [{"uri": file, "text": "old\n", "unsaved": false}], "review": true}));
    };
    expect_progress(&mut client, "review");
    cancel(&mut client, id);
    editor.expect("stet/endReview");
    editor.reply(&review, json!({"accepted": [[true]]}));
    editor.settle();
    project.run(&["log"]).ok().says("no edits");
    assert_eq!(project.text("f"), "old\n");
}
