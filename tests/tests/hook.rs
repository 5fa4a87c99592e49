//! The hook that `stet init --hooks` installs, given the calls that each agent sends it.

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
    check("gemini", "replace", json!({"file_path": "new.py"}));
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
#[ignore = "needs Node.js"]
fn the_opencode_plugin_throws_the_reason() {
    let machine = machine();
    machine.run(&["init", "opencode", "--global", "--hooks"]).ok();
    let script = machine.text("~/.config/opencode/plugins/stet.js")
        + r#"const before = (await Stet({ directory: process.cwd() }))["tool.execute.before"];
        for (const [tool, filePath] of [["read", "src/a.py"], ["edit", "new.py"], ["edit", "src/a.py"]])
            await before({ tool }, { args: { filePath } }).then(() => console.log("ran"), (it) => console.log(it.message));"#;
    Run::of(machine.tool("node", &["--input-type=module"]), script).ok().says("ran\nran\nEdit with stet");
}

#[test]
fn cursor_may_send_a_bom_and_always_gets_a_permission() {
    let machine = machine();
    for (hook, file, permission) in
        [("cursor", "src/a.py", "deny"), ("cursor", "new.py", "allow"), ("claude", "new.py", "allow")]
    {
        let call = json!({"tool_name": "Write", "tool_input": {"file_path": file}, "cursor_version": "3"});
        let answer = Run::of(machine.program(binary(), &["hook", hook]), format!("\u{feff}{call}")).ok().json();
        assert_eq!(answer["permission"], permission);
    }
}

#[test]
fn there_is_always_a_way_to_edit() {
    let machine = machine();
    let is_denied = |file: &str, text: &str, mode: &str| {
        let input = json!({"file_path": file, "new_string": text});
        let call = json!({"tool_name": "Edit", "tool_input": input, "session_id": "1", "permission_mode": mode});
        Run::of(machine.program(binary(), &["hook", "claude"]), call.to_string()).ok().json() != json!({})
    };
    assert!(is_denied("src/a.py", "a", "default") && !is_denied("src/a.py", "a", "default"), "a repeated call");
    assert!(!is_denied("src/a.py", "b", "dontAsk"), "nobody can approve stet's tool");
    machine.write(".claude/settings.json", r#"{"permissions": {"allow": ["mcp__stet"], "ask": ["Edit(beside.py)"]}}"#);
    assert!(is_denied("src/a.py", "c", "dontAsk"));
    assert!(
        !is_denied("beside.py", "d", "default") && !is_denied(".claude/settings.json", "e", "default"),
        "stet would refuse"
    );
}

#[test]
fn a_hook_succeeds_where_stet_is_not_installed() {
    let machine = machine();
    machine.run(&["init", "gemini", "--hooks"]).ok();
    std::fs::remove_file(machine.bin().join("stet")).unwrap();
    let hook = &machine.json(".gemini/settings.json")["hooks"]["BeforeTool"][0]["hooks"][0]["command"];
    assert_eq!(Run::of(machine.program("/bin/sh", &["-c", hook.as_str().unwrap()]), "{}").ok().stdout, "");
}

#[test]
fn hooks_on_edit_run_after_an_edit_through_stet() {
    let machine = machine();
    let hook = |command, condition| json!({"type": "command", "command": command, "if": condition});
    let hooks = [hook("read -r call; echo \"$call\" >&2; exit 2", "Edit(*.py)"), hook("echo >wrong", "Edit(*.ts)")];
    let groups =
        json!([{"matcher": "Edit|Write", "hooks": hooks}, {"matcher": ".*", "hooks": [hook("echo >wrong", "")]}]);
    machine.write(".claude/settings.json", json!({"hooks": {"PostToolUse": groups}}).to_string());
    let receipt = machine.project.edit("@@@ create it's.py\npass").ok().stdout;
    let call = json!({"hook_event_name": "PostToolUse", "tool_name": "mcp__stet__edit", "tool_response": receipt});
    let run = |args| Run::of(machine.program(binary(), args), call.to_string()).ok();
    run(&["hook", "claude"]).says("additionalContext").says("Write").says("project/it's.py");
    assert_eq!(run(&["hook", "claude", "--global"]).json(), json!({}), "the user's hook runs no project's");
    assert!(!machine.path("wrong").exists());
}
