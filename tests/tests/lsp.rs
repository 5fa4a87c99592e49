//! `stet lsp` with a plain client.

use serde_json::{Value, json};
use stet_tests::Project;
use stet_tests::lsp::{Lsp, Report, apply_edits, uri};

const SOURCE: &str =
    "class Parser:\n    def parse(self):\n        return \"😀😀\" + \"a\"\n\n\ndef main():\n    pass\n";

/// A server with `a.txt` open and read, with the file's URI and header.
fn with_open(text: &str) -> (Project, Lsp, String, String) {
    let project = Project::with(&[("a.txt", text), ("closed.txt", "one\n")]);
    let (mut lsp, file) = (Lsp::start(&project), uri(&project.path("a.txt")));
    lsp.open(&file, text);
    let header = header(&mut lsp, "a.txt");
    (project, lsp, file, header)
}

fn header(lsp: &mut Lsp, path: &str) -> String {
    let read = lsp.command("stet.read", json!({ "path": path }));
    format!("@@@ {} {}\n", read["path"].as_str().unwrap(), read["blob"].as_str().unwrap())
}

fn script(header: &str, directives: &str) -> Value {
    json!({ "script": format!("{header}{directives}") })
}

#[track_caller]
fn applied(result: Value) -> Value {
    assert_eq!(result["applied"], true, "{result}");
    result
}

#[track_caller]
fn refused(result: Value, words: &str) {
    assert_eq!((&result["applied"], &result["refused"]), (&json!(false), &json!(true)), "{result}");
    assert!(result["text"].as_str().unwrap().contains(words), "{result}");
}

fn range(start: (u32, u32), end: (u32, u32)) -> Value {
    json!({ "start": { "line": start.0, "character": start.1 }, "end": { "line": end.0, "character": end.1 } })
}

#[test]
fn one_character_arrives_as_one_character_below_unsaved_typing() {
    let project = Project::with(&[("a.py", SOURCE)]);
    let (mut lsp, file) = (Lsp::start(&project), uri(&project.path("a.py")));
    lsp.open(&file, SOURCE);
    let header = header(&mut lsp, &file);
    lsp.change(&file, &format!("import os\n{SOURCE}"));
    applied(lsp.command("stet.edit", script(&header, "@@ 3\n        return \"😀😀\" + \"b\"\n")));
    let edit = json!({ "range": range((3, 25), (3, 26)), "newText": "b" });
    let expected = json!([{ "textDocument": { "uri": file, "version": 2 }, "edits": [edit] }]);
    assert_eq!(lsp.last_edit["documentChanges"], expected);
    assert_eq!(project.text("a.py"), SOURCE);
}

#[test]
fn edits_follow_each_other_whenever_the_client_reports_them() {
    for report in [Report::BeforeReply, Report::AfterReply, Report::Never] {
        let (project, mut lsp, file, header) = with_open("a\r\nb\r\nc");
        lsp.report = report;
        for directives in ["@@ before 1\ntop\n", "@@ 2\nB\n", "@@ after 3\nend\n"] {
            applied(lsp.command("stet.edit", script(&header, directives)));
        }
        assert_eq!(lsp.text(&file), "top\r\na\r\nB\r\nc\r\nend", "{report:?}");
        assert_eq!(project.text("a.txt"), "a\r\nb\r\nc");
    }
}

#[test]
fn a_bom_that_the_client_counts_as_text_stays_in_front() {
    let (_project, mut lsp, file, header) = with_open("\u{feff}one\ntwo\n");
    applied(lsp.command("stet.edit", script(&header, "@@ 1\nonce\n")));
    applied(lsp.command("stet.edit", script(&header, "@@ before 1\nzero\n@@ 2\ntwice\n")));
    assert_eq!(lsp.text(&file), "\u{feff}zero\nonce\ntwice\n");
}

#[test]
fn edits_as_data_take_uris() {
    let (_project, mut lsp, file, _) = with_open("one two\n");
    applied(lsp.command("stet.edit", json!({ "edits": [{ "path": file, "old": "two", "new": "2" }] })));
    assert_eq!(lsp.text(&file), "one 2\n");
}

#[test]
fn a_document_that_moves_during_the_edit_is_merged_again() {
    // Neovim's stock client skips a stale edit and still says that it was applied.
    for claims_applied in [false, true] {
        let (_project, mut lsp, file, header) = with_open("one\ntwo\n");
        let id = lsp.begin_command("stet.edit", script(&header, "@@ 2\nTWO\n"));
        let request = lsp.expect("workspace/applyEdit");
        lsp.set_text(&file, "typed\none\ntwo\n");
        lsp.reply(&request, json!({ "applied": claims_applied }));
        lsp.send_change(&file);
        applied(lsp.result(id));
        assert_eq!(lsp.text(&file), "typed\none\nTWO\n");
    }
}

#[test]
fn typing_reported_with_the_edit_does_not_double_it() {
    let (_project, mut lsp, file, header) = with_open("one\ntwo\n");
    let id = lsp.begin_command("stet.edit", script(&header, "@@ after 2\nthree\n"));
    let request = lsp.expect("workspace/applyEdit");
    lsp.reply(&request, json!({ "applied": true }));
    lsp.set_text(&file, "a lot of typing\none\ntwo\nthree\n");
    lsp.send_change(&file);
    applied(lsp.result(id));
    assert_eq!(lsp.last_edit, Value::Null);
}

#[test]
fn a_declined_edit_leaves_closed_files_alone() {
    let (project, mut lsp, _, open) = with_open("one\n");
    let closed = header(&mut lsp, "closed.txt");
    let id = lsp.begin_command("stet.edit", script(&open, &format!("@@ 1\nONE\n{closed}@@ 1\nONE\n")));
    let request = lsp.expect("workspace/applyEdit");
    lsp.reply(&request, json!({ "applied": false, "failureReason": "not today" }));
    refused(lsp.result(id), "not today");
    assert_eq!(project.text("closed.txt"), "one\n");
}

#[test]
fn the_half_that_a_failing_client_applied_is_taken_back() {
    let (project, mut lsp, file, first) = with_open("one\n");
    lsp.open(&uri(&project.path("closed.txt")), "one\n");
    let second = header(&mut lsp, "closed.txt");
    let id = lsp.begin_command("stet.edit", script(&first, &format!("@@ 1\nONE\n{second}@@ 1\nONE\n")));
    let request = lsp.expect("workspace/applyEdit");
    lsp.set_text(&file, "ONE\n");
    lsp.send_change(&file);
    lsp.reply(&request, json!({ "applied": false, "failureReason": "the second is locked" }));
    refused(lsp.result(id), "locked");
    assert_eq!(lsp.text(&file), "one\n");
}

#[test]
fn an_edit_that_lands_after_its_refusal_is_taken_back() {
    let (_project, mut lsp, file, header) = with_open("one\n");
    let id = lsp.begin_command("stet.edit", script(&header, "@@ 1\nONE\n"));
    let request = lsp.expect("workspace/applyEdit");
    refused(lsp.result(id), "not answering");
    lsp.apply(&request);
    let opposite = lsp.expect("workspace/applyEdit");
    lsp.apply(&opposite);
    assert_eq!(lsp.text(&file), "one\n");
}

#[test]
fn a_saved_document_gives_way_to_a_newer_file() {
    let (project, mut lsp, file, header) = with_open("one\ntwo\n");
    project.write("a.txt", "zero\none\ntwo\n");
    applied(lsp.command("stet.edit", script(&header, "@@ 2\nTWO\n")));
    assert_eq!((project.text("a.txt").as_str(), lsp.text(&file)), ("zero\none\nTWO\n", "one\ntwo\n"));
}

#[test]
fn a_closed_document_is_a_file_again() {
    let (project, mut lsp, file, header) = with_open("one\n");
    lsp.change(&file, "dropped\n");
    lsp.notify("textDocument/didClose", json!({ "textDocument": { "uri": file } }));
    applied(lsp.command("stet.edit", script(&header, "@@ 1\nONE\n")));
    assert_eq!(project.text("a.txt"), "ONE\n");
}

#[test]
fn a_dry_run_gives_a_workspace_edit_and_changes_nothing() {
    let (project, mut lsp, file, open) = with_open("one\n");
    let closed = header(&mut lsp, "closed.txt");
    let text = format!("{open}@@ 1\nonce\n{closed}@@ after 1\ntwo\n@@@ create new.txt\nnew\n");
    let result = lsp.command("stet.edit", json!({ "script": text, "dryRun": true }));
    assert_eq!(result["applied"], false);
    let changes = result["workspaceEdit"]["documentChanges"].as_array().unwrap();
    let edited = |name: &str, before: &str| {
        let change = changes.iter().find(|change| change["textDocument"]["uri"] == uri(&project.path(name))).unwrap();
        (apply_edits(before, &change["edits"]), change["textDocument"]["version"].as_i64())
    };
    assert_eq!(edited("a.txt", "one\n"), ("once\n".into(), Some(1)));
    assert_eq!(edited("closed.txt", "one\n"), ("one\ntwo\n".into(), None));
    assert_eq!(edited("new.txt", ""), ("new\n".into(), None));
    assert!(changes.contains(&json!({ "kind": "create", "uri": uri(&project.path("new.txt")) })));
    assert_eq!((lsp.text(&file), project.text("closed.txt").as_str()), ("one\n", "one\n"));
    assert!(!project.path("new.txt").exists());
}

#[test]
fn vi_undo_and_log_work_on_an_open_document() {
    let (project, mut lsp, file, _) = with_open("one two\n");
    applied(lsp.command("stet.vi", json!({ "path": file, "script": "/two\nciw 2" })));
    assert_eq!(lsp.text(&file), "one 2\n");
    lsp.change(&file, "typed\none 2\n");
    assert!(lsp.command("stet.log", json!({}))["text"].as_str().unwrap().contains("a.txt"));
    applied(lsp.command("stet.undo", json!({})));
    assert_eq!((lsp.text(&file), project.text("a.txt").as_str()), ("typed\none two\n", "one two\n"));
}

#[test]
fn resolve_follows_a_place_into_the_live_text() {
    let project = Project::with(&[("a.py", SOURCE)]);
    let (mut lsp, file) = (Lsp::start(&project), uri(&project.path("a.py")));
    let blob = lsp.command("stet.outline", json!({ "path": "a.py" }))["blob"].clone();
    lsp.open(&file, &format!("import os\n{SOURCE}"));
    for (place, expected) in [("Parser.parse", range((2, 0), (3, 27))), ("6-7", range((6, 0), (7, 8)))] {
        let found = lsp.command("stet.resolve", json!({ "path": "a.py", "blob": blob, "place": place }));
        assert_eq!((&found["uri"], &found["range"]), (&json!(file), &expected), "{found}");
    }
    refused(lsp.command("stet.resolve", json!({ "path": "a.py", "place": "missing" })), "missing");
}

#[test]
fn symbols_come_from_buffers_and_from_the_whole_project() {
    let project = Project::with(&[("a [1].py", ""), ("deep/b.rs", "/* 😀 */ fn parse_all() {}\n")]);
    let mut lsp = Lsp::start(&project);
    let raw = format!("{}/a [1].py", uri(&project.root()));
    lsp.open(&raw, SOURCE);
    let symbols = lsp.request("textDocument/documentSymbol", json!({ "textDocument": { "uri": raw } }));
    let method = &symbols[0]["children"][0];
    assert_eq!(json!([symbols[0]["name"], method["name"], symbols[1]["name"]]), json!(["Parser", "parse", "main"]));
    assert_eq!(method["selectionRange"], range((1, 8), (1, 13)));

    let found = lsp.request("workspace/symbol", json!({ "query": "parse" }));
    let named = |name: &str| found.as_array().unwrap().iter().find(|symbol| symbol["name"] == name).unwrap();
    assert_eq!(named("parse")["containerName"], "Parser");
    assert_eq!(named("parse_all")["location"]["uri"], uri(&project.path("deep/b.rs")));
    assert_eq!(named("parse_all")["location"]["range"], range((0, 12), (0, 21)));
}

#[test]
fn options_turn_capabilities_off() {
    let project = Project::with(&[("a.txt", "one\n")]);
    let options = json!({ "initializationOptions": { "symbols": false, "commands": false } });
    let mut lsp = Lsp::with(project.command(&["lsp"]), options);
    for capability in ["documentSymbolProvider", "workspaceSymbolProvider", "executeCommandProvider"] {
        assert_eq!(lsp.capabilities[capability], Value::Null);
    }
    assert!(header(&mut lsp, "a.txt").starts_with("@@@ a.txt "));
}

#[test]
fn the_root_follows_the_workspace_folders() {
    let project = Project::with(&[("one/a.txt", "first\n"), ("two/a.txt", "second\n")]);
    let folder = |name: &str| json!({ "uri": uri(&project.path(name)), "name": name });
    let read = |lsp: &mut Lsp, argument: Value| lsp.command("stet.read", argument)["text"].as_str().unwrap().to_owned();
    let second = json!({ "path": uri(&project.path("two/a.txt")) });

    let mut lsp = Lsp::with(project.command(&["lsp"]), json!({ "workspaceFolders": [folder("one")] }));
    refused(lsp.command("stet.read", second.clone()), "outside");
    lsp.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": [folder("two")], "removed": [] } }));
    assert!(read(&mut lsp, second.clone()).contains("second"));
    assert!(read(&mut lsp, json!({ "path": "a.txt" })).contains("first"));
    assert!(read(&mut lsp, json!({ "path": "a.txt", "root": folder("two")["uri"] })).contains("second"));
    lsp.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": [], "removed": [folder("one")] } }));
    assert!(read(&mut lsp, json!({ "path": "a.txt" })).contains("second"));

    let mut fixed =
        Lsp::with(project.command(&["lsp", "--root", "one"]), json!({ "workspaceFolders": [folder("two")] }));
    refused(fixed.command("stet.read", second), "outside");
}

#[test]
fn bad_messages_get_errors_and_the_server_goes_on() {
    let (_project, mut lsp, _, before) = with_open("one\n");
    for (body, code) in [(&b"{nonsense"[..], -32700), (b"[1]", -32600)] {
        lsp.send_raw(body);
        assert_eq!(lsp.next_message()["error"]["code"], code);
    }
    let calls =
        [("stet.nothing", json!({})), ("stet.read", json!({})), ("stet.edit", json!({ "script": "", "dry": 1 }))];
    for (command, argument) in calls {
        let id = lsp.begin_command(command, argument);
        assert_eq!(lsp.response(id)["error"]["code"], -32602, "{command}");
    }
    refused(lsp.command("stet.edit", json!({ "script": "nonsense" })), "nonsense");
    assert_eq!(header(&mut lsp, "a.txt"), before);
}

#[test]
fn many_commands_at_once_all_land() {
    let text: String = (1..=150).map(|number| format!("{number}\n")).collect();
    let (_project, mut lsp, file, header) = with_open(&text);
    for number in 1..=150 {
        lsp.begin_command("stet.edit", script(&header, &format!("@@ {number}\n{number}!\n")));
    }
    let mut answered = 0;
    while answered < 150 {
        let mut message = lsp.next_message();
        if message["method"] == "workspace/applyEdit" {
            lsp.apply(&message);
        } else {
            applied(message["result"].take());
            answered += 1;
        }
    }
    assert_eq!(lsp.text(&file), text.replace('\n', "!\n"));
}

#[test]
fn the_server_ends_on_exit_and_on_end_of_input_and_leaves_nothing() {
    for says_exit in [true, false] {
        let (project, mut lsp, _, open) = with_open("one\n");
        let closed = header(&mut lsp, "closed.txt");
        lsp.begin_command("stet.edit", script(&open, &format!("@@ 1\nONE\n{closed}@@ 1\nONE\n")));
        lsp.expect("workspace/applyEdit");
        if says_exit {
            lsp.request("shutdown", Value::Null);
            lsp.notify("exit", Value::Null);
        } else {
            lsp.close_input();
        }
        assert!(lsp.exit_status().success());
        assert_eq!(project.text("closed.txt"), "one\n");
        assert_eq!(project.store().join("editors").read_dir().unwrap().count(), 0);
    }
}

#[test]
fn commands_run_only_between_initialize_and_shutdown() {
    let project = Project::with(&[]);
    let error_of = |lsp: &mut Lsp| {
        let id = lsp.begin_command("stet.edit", json!({ "script": "@@@ create a.txt\na" }));
        lsp.response(id)["error"]["code"].take()
    };
    assert_eq!(error_of(&mut Lsp::spawn(project.command(&["lsp"]))), -32002);
    let mut lsp = Lsp::start(&project);
    lsp.request("shutdown", Value::Null);
    assert_eq!(error_of(&mut lsp), -32600);
    assert!(!project.path("a.txt").exists());
}

#[test]
fn exit_without_shutdown_is_status_one() {
    let mut lsp = Lsp::start(&Project::with(&[]));
    lsp.notify("exit", Value::Null);
    assert_eq!(lsp.exit_status().code(), Some(1));
}

fn with_capabilities(project: &Project, capabilities: Value) -> Lsp {
    let mut lsp = Lsp::spawn(project.command(&["lsp"]));
    lsp.request("initialize", json!({ "rootUri": uri(&project.root()), "capabilities": capabilities }));
    lsp
}

#[test]
fn a_client_without_document_changes_or_nesting_gets_the_plain_forms() {
    let project = Project::with(&[("a.py", SOURCE)]);
    let (mut lsp, file) =
        (with_capabilities(&project, json!({ "workspace": { "applyEdit": true } })), uri(&project.path("a.py")));
    lsp.open(&file, SOURCE);
    let symbols = lsp.request("textDocument/documentSymbol", json!({ "textDocument": { "uri": file } }));
    assert_eq!(
        json!([symbols[1]["name"], symbols[1]["containerName"], symbols[1]["location"]["uri"]]),
        json!(["parse", "Parser", file])
    );

    lsp.begin_command("stet.edit", json!({ "script": "@@@ a.py\n@@ s/main/start/" }));
    let edit = lsp.expect("workspace/applyEdit")["params"]["edit"].take();
    assert_eq!(apply_edits(SOURCE, &edit["changes"][&file]), SOURCE.replace("main", "start"));
    assert_eq!(edit["documentChanges"], Value::Null);
}

#[test]
fn a_client_that_applies_no_edits_is_sent_none() {
    let project = Project::with(&[("saved", "one\n"), ("typed", "one\n")]);
    let mut lsp = with_capabilities(&project, json!({ "workspace": { "applyEdit": false } }));
    lsp.open(&uri(&project.path("saved")), "one\n");
    lsp.open(&uri(&project.path("typed")), "one\nmore\n");
    applied(lsp.command("stet.edit", json!({ "script": "@@@ saved\n@@ s/one/1/" })));
    refused(lsp.command("stet.edit", json!({ "script": "@@@ typed\n@@ s/one/1/" })), "save it");
    assert_eq!(
        (project.text("saved"), project.text("typed"), lsp.last_edit.clone()),
        ("1\n".into(), "one\n".into(), Value::Null)
    );
}
