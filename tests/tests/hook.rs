//! The hook that `stet init --hooks` installs, given the calls that each agent sends it.

use std::process::Command;

use serde_json::{Value, json};
use stet_tests::{Machine, Run, binary};

fn machine() -> Machine {
    Machine::with(&[
        ("src/a.py", ""),
        (".git/config", ""),
        ("src/.git/config", ""),
        ("beside.py", ""),
        ("trees/b/.git", ""),
        ("trees/b/a.py", ""),
        ("~/plan.md", ""),
    ])
}

fn verdict(machine: &Machine, agent: &str, tool: &str, input: Value) -> Value {
    let call = json!({"tool_name": tool, "tool_input": input, "cwd": machine.path("src")});
    Run::of(machine.program(binary(), &["hook", agent]), call.to_string()).ok().json()
}

#[test]
fn a_built_in_edit_is_sent_to_stet_in_the_agents_own_words() {
    let machine = machine();
    let file = machine.path("src/a.py").canonicalize().unwrap();
    let patch = "*** Begin Patch\n*** Update File: a.py\n@@\n+x\n*** End Patch\n";
    let nested = ["/hookSpecificOutput/permissionDecision", "/hookSpecificOutput/permissionDecisionReason"];
    let cases = [
        ("claude", "Edit", json!({"file_path": file}), nested),
        ("codex", "apply_patch", json!({"command": patch}), nested),
        ("copilot", "multi_replace_string_in_file", json!({"replacements": [{"filePath": file}]}), nested),
        ("cursor", "Write", json!({"file_path": file}), ["/permission", "/agent_message"]),
        ("gemini", "replace", json!({"file_path": "a.py"}), ["/decision", "/reason"]),
    ];
    for (agent, tool, input, [decision, reason]) in cases {
        let verdict = verdict(&machine, agent, tool, input);
        assert_eq!(verdict.pointer(decision), Some(&json!("deny")), "{agent}");
        assert!(verdict.pointer(reason).unwrap().as_str().unwrap().contains(file.to_str().unwrap()));
    }
}

#[test]
fn on_all_else_it_has_no_opinion() {
    let machine = machine();
    let check = |agent, tool, input| assert_eq!(verdict(&machine, agent, tool, input), json!({}));
    check("claude", "Edit", json!({"file_path": machine.path("~/plan.md")}));
    check("claude", "Edit", json!({"file_path": ".git/config"}));
    check("claude", "Edit", json!({"file_path": "../beside.py"}));
    check("cursor", "Write", json!({"file_path": "new.py"}));
    check("copilot", "read_file", json!({"filePath": "a.py"}));
    check("codex", "apply_patch", json!({"command": "*** Add File: new.py\n+x\n"}));
    assert_eq!(Run::of(machine.program(binary(), &["hook", "claude"]), "not JSON").ok().json(), json!({}));
}

#[test]
fn an_agent_that_left_the_servers_work_tree_keeps_its_own_tool() {
    let machine = machine();
    let mut command = machine.program(binary(), &["hook", "claude"]);
    command.env("CLAUDE_PROJECT_DIR", machine.project.root());
    let call = json!({"tool_name": "Edit", "tool_input": {"file_path": "a.py"}, "cwd": machine.path("trees/b")});
    assert_eq!(Run::of(command, call.to_string()).ok().json(), json!({}));
}

#[test]
fn the_opencode_plugin_throws_the_reason() {
    let machine = machine();
    machine.run(&["init", "opencode", "--global", "--hooks"]).ok();
    let script = machine.text("~/.config/opencode/plugins/stet.js")
        + r#"const before = (await Stet({ directory: process.cwd() }))["tool.execute.before"];
        for (const [tool, filePath] of [["read", "src/a.py"], ["edit", "new.py"], ["edit", "src/a.py"]])
            await before({ tool }, { args: { filePath } }).then(() => console.log("ran"), (it) => console.log(it.message));"#;
    let mut node = Command::new("node");
    node.arg("--input-type=module").current_dir(machine.project.root());
    Run::of(node, script).ok().says("ran\nran\nEdit with stet");
}
