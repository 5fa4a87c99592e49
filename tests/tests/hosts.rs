//! What the MCP server does for particular hosts, given the calls that they really send.
#![cfg(unix)]

use serde_json::{Value, json};
use stet_tests::mcp::{McpClient, ToolReply};
use stet_tests::{Machine, Run, binary};

fn connect(machine: &Machine, name: &str) -> McpClient {
    let mut command = machine.program(binary(), &["mcp"]);
    command.env("CLAUDE_CODE_MANAGED_SETTINGS_PATH", machine.path("~/managed"));
    let mut client = McpClient::spawn(command);
    let info = json!({"name": name, "version": "1"});
    client.greeting =
        client.request("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": info}));
    client.write(json!({"method": "notifications/initialized"}));
    client
}

fn git(machine: &Machine, words: &[&str]) {
    Run::of(machine.tool("git", &[&["-c", "user.name=a", "-c", "user.email=a@example.com"], words].concat()), "").ok();
}

#[test]
fn a_new_rule_holds_from_the_next_call() {
    let machine = Machine::with(&[("a.txt", "a\n")]);
    let mut client = connect(&machine, "gemini-cli-mcp-client");
    client.call("read", json!({"paths": ["a.txt"], "wait_for_previous": true})).ok();
    machine.write(".geminiignore", "a.txt\n");
    assert!(client.call("read", json!({"paths": ["a.txt"]})).error().contains("`a.txt` in .geminiignore"));
}

#[test]
fn codex_sends_its_sandbox_with_each_call() {
    let machine = Machine::with(&[("open/a.txt", "a\n"), ("private/a.txt", "a\n"), ("a.env", "a\n")]);
    let mut client = connect(&machine, "codex-mcp-client");
    assert!(client.greeting["capabilities"]["experimental"]["codex/sandbox-state-meta"].is_object());
    let entries = json!([
        {"path": {"type": "path", "path": machine.path("private")}, "access": "deny"},
        {"path": {"type": "special", "value": {"kind": "root"}}, "access": "read"},
        {"path": {"type": "path", "path": machine.path("open")}, "access": "write"},
        {"path": {"type": "glob_pattern", "pattern": machine.path("**/*.env")}, "access": "deny"},
    ]);
    let meta = json!({"codex/sandbox-state-meta": {"permissionProfile": {"file_system": {"entries": entries}}}});
    let mut call = |name, arguments: Value| {
        ToolReply::of(&client.request("tools/call", json!({"name": name, "arguments": arguments, "_meta": meta})))
    };
    assert_eq!(call("grep", json!({"pattern": "a", "files_only": true})).ok().matches("a.").count(), 1);
    call("edit", json!({"script": "@@@ create open/b.txt\nb"})).ok();
    assert!(call("edit", json!({"script": "@@@ create b.txt\nb"})).error().contains("`/ = read` in Codex's sandbox"));
}

#[test]
fn opencodes_rule_for_all_edits_gives_way_only_where_it_asks_about_stets_too() {
    let is_refused = |permission: Value, host_rules: Value| {
        let machine = Machine::with(&[("opencode.json", &json!({"permission": permission}).to_string())]);
        let arguments = json!({"script": "@@@ create a.txt\na", "host_rules": host_rules});
        connect(&machine, "opencode").call("edit", arguments).is_error
    };
    assert!(is_refused(json!({"edit": "ask"}), json!([["edit", "*", "allow"]])));
    assert!(!is_refused(json!("ask"), json!([])));
    assert!(!is_refused(
        json!({"edit": "deny", "stet_*": "allow"}),
        json!([["edit", "*", "deny"], ["stet_*", "*", "allow"]])
    ));
    assert!(
        is_refused(json!({"stet_*": "allow"}), json!([["edit", "*", "deny"], ["stet_*", "*", "allow"]])),
        "the Plan agent"
    );
}

#[test]
fn a_reply_fits_what_the_client_passes_on() {
    let machine = Machine::with(&[("docs/a.txt", &"Some words in a line.\n".repeat(3000)), ("docs/AGENTS.md", "")]);
    let size = |name| connect(&machine, name).call("read", json!({"paths": ["docs/a.txt:1-3000"]})).ok().len();
    assert!((7_000..=8_000).contains(&size("Visual Studio Code - Insiders")));
    assert!((31_000..=32_000).contains(&size("claude-code")));
}

#[test]
fn a_folders_own_rules_are_pointed_to_once() {
    let machine =
        Machine::with(&[("CLAUDE.md", "a\n"), ("a/CLAUDE.md", "a\n"), ("a/b/x.txt", "x\n"), ("a/y.txt", "y\n")]);
    let mut client = connect(&machine, "claude-code");
    let first = client.call("read", json!({"paths": ["a/b/x.txt"]})).ok();
    assert!(first.contains(": a/CLAUDE.md)\n@@@ a/b/x.txt"), "{first}");
    assert!(client.call("read", json!({"paths": ["a/y.txt"]})).ok().starts_with("@@@"));
    assert!(machine.run(&["read", "a/y.txt"]).ok().stdout.starts_with("@@@"), "a person is not told");
}

#[test]
#[ignore = "needs git"]
fn while_a_subagent_has_a_work_tree_a_call_must_say_which_tree_it_means() {
    const TREE: &str = ".claude/worktrees/agent-1";
    let machine = Machine::with(&[("a.txt", "a\n"), ("config/key", "k\n")]);
    for words in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "a"]] {
        git(&machine, words);
    }
    git(&machine, &["worktree", "add", "-q", "--lock", "--reason", "claude agent agent-1 (pid 1)", TREE]);
    machine.write("~/.claude/settings.json", r#"{"permissions": {"deny": ["Read(config/key)"]}}"#);
    let mut client = connect(&machine, "claude-code");
    let script = "@@@ *.txt\n@@ s/a/b/";
    assert!(client.call("edit", json!({"script": script})).error().contains("`root`"));
    assert!(client.call("edit", json!({"script": script, "root": machine.path("~/")})).error().contains("Bad `root`"));
    client.call("edit", json!({"script": script, "root": machine.path(TREE)})).ok();
    assert_eq!([machine.text("a.txt"), machine.text(&format!("{TREE}/a.txt"))], ["a\n", "b\n"]);
    client.call("read", json!({"paths": [machine.path("a.txt"), format!("{TREE}/a.txt")]})).ok();
    assert!(client.call("read", json!({"paths": [format!("{TREE}/config/key")]})).error().contains("denied"));
    git(&machine, &["worktree", "unlock", TREE]);
    client.call("edit", json!({"script": script})).ok();
}

#[test]
fn a_server_that_may_have_started_anywhere_is_told_its_project() {
    let machine = Machine::with(&[("~/shop/.git", ""), ("~/shop/a.txt", "a\n"), ("~/.git", ""), ("~/.ssh/key", "k\n")]);
    let mut client = connect(&machine, "Cline");
    for root in [json!(null), json!("/"), json!(machine.path("~/")), json!(machine.path("~/.ssh"))] {
        assert!(client.call("ls", json!({"root": root})).error().contains("which project"));
    }
    assert!(client.call("ls", json!({"root": machine.path("~/shop")})).ok().contains("a.txt"));
}

#[test]
fn a_project_among_a_hosts_own_files_can_be_edited() {
    let machine = Machine::with(&[("~/.gemini/scratch/shop/a.txt", "a\n")]);
    let mut command = machine.program(binary(), &["mcp"]);
    command.current_dir(machine.path("~/.gemini/scratch/shop"));
    let mut client = McpClient::spawn(command).initialize();
    client.call("edit", json!({"script": "@@@ create b.txt\nb"})).ok();
    client.call("edit", json!({"script": "@@@ create .gemini/settings.json\n{}"})).error();
}

#[test]
fn an_argument_cannot_pass_for_codexs_sandbox() {
    let config = "default_permissions = 'mine'\n[permissions.mine.filesystem.':workspace_roots']\nprivate = 'deny'\n";
    let machine = Machine::with(&[("~/.codex/config.toml", config), ("private/a.txt", "a\n")]);
    let arguments = json!({"paths": ["private/a.txt"], "host_rules": {"permissionProfile": {}}});
    assert!(connect(&machine, "codex-mcp-client").call("read", arguments).error().contains("denied"));
}
