//! `stet doctor` finds each fault, and what it says to do mends it.

use std::fs;

use serde_json::json;
use stet_tests::lsp::{Lsp, uri};
use stet_tests::{Machine, Run};

/// Expects a finding, runs the command that comes with it, and expects a clean bill.
#[track_caller]
fn check_mended(machine: &Machine, finding: &str, status: i32) {
    let run = machine.run(&["doctor"]).says(finding);
    assert_eq!(run.status, status, "{}", run.stdout);
    let advice = run.stdout.split(finding).nth(1).unwrap().split("`stet ").nth(1).unwrap();
    machine.run(&Vec::from_iter(advice.split('`').next().unwrap().split(' '))).ok();
    let after = machine.run(&["doctor"]).ok().stdout;
    assert!(after.lines().all(|line| line.starts_with("ok ")), "{after}");
}

fn set_up(args: &[&str]) -> Machine {
    let machine = Machine::with(&[]);
    machine.run(&[&["init"], args].concat()).ok();
    machine
}

#[test]
fn a_fresh_machine_is_well_and_told_how_to_begin() {
    Machine::with(&[]).run(&["doctor"]).ok().says("ok    binary").says("ok    store").says("stet init AGENT");
}

#[test]
fn lists_what_is_set_up() {
    let machine = set_up(&["gemini", "--global", "--hooks"]);
    machine.run(&["doctor"]).ok().says("gemini --global: server in ~/.gemini/settings.json, rules in").says("hook in");
    assert_eq!(machine.run(&["doctor", "--json"]).ok().json()["ok"], true);
}

#[test]
fn a_binary_that_has_moved() {
    for (file, finding) in [("~/.codex/config.toml", "the server in"), ("~/.codex/hooks.json", "the hook in")] {
        let machine = set_up(&["codex", "--global", "--hooks"]);
        machine.write(file, machine.text(file).replace("bin/stet", "gone/stet"));
        check_mended(&machine, finding, 1);
    }
}

#[test]
fn half_a_set_up() {
    let machine = set_up(&["claude"]);
    fs::remove_file(machine.path(".mcp.json")).unwrap();
    check_mended(&machine, "no server in .mcp.json", 1);
    machine.write("CLAUDE.md", machine.text("CLAUDE.md").replace("Editing", "Older"));
    check_mended(&machine, "out of date", 0);
    machine.write("CLAUDE.md", "");
    check_mended(&machine, "no rules in CLAUDE.md", 0);
}

#[test]
fn a_project_that_needs_stet_on_path() {
    let machine = set_up(&["cursor"]);
    fs::remove_file(machine.bin().join("stet")).unwrap();
    machine.run(&["doctor"]).refused().says("not on PATH").says("runs `stet`");
}

#[test]
fn a_broken_config_matters_only_if_stet_is_in_it() {
    Machine::with(&[(".mcp.json", "{")]).run(&["doctor"]).ok();
    Machine::with(&[(".mcp.json", "{\"stet\"")]).run(&["doctor"]).refused().says("not JSON").says("by hand");
}

#[test]
fn a_store_that_cant_be_used() {
    let machine = Machine::with(&[]);
    fs::write(machine.project.store(), "").unwrap();
    machine.run(&["doctor"]).refused().says("FAULT").says("STET_HOME");
}

#[test]
fn a_command_in_a_config_is_never_run() {
    let config = r#"{"mcpServers": {"stet": {"command": "/bin/sh", "args": ["-c", "echo > ran"]}}}"#;
    let machine = Machine::with(&[(".mcp.json", config)]);
    machine.run(&["doctor"]).ok().says("runs `/bin/sh`");
    assert!(!machine.path("ran").exists());
}

#[test]
fn an_editor_that_answers_and_then_does_not() {
    let machine = Machine::with(&[("a.txt", "a\n")]);
    machine.run(&["doctor"]).ok().says("none is attached");
    let mut lsp = Lsp::with(machine.project.command(&["lsp"]), json!({"clientInfo": {"name": "Quill"}}));
    lsp.open(&uri(&machine.path("a.txt")), "a\n");
    lsp.serve(|| machine.run(&["doctor"])).ok().says("ok    Quill").says("attached, 1 file open");
    Run::of(machine.program("/bin/sh", &["-c", &format!("kill -STOP {}", lsp.pid())]), "").ok();
    machine.run(&["doctor"]).refused().says("FAULT Quill").says("not answering");
}

#[test]
fn codex_would_use_a_second_store_or_miss_the_rules() {
    let machine = set_up(&["codex"]);
    machine.write(".codex/config.toml", "[mcp_servers.stet]\ncommand = \"stet\"\nargs = [\"mcp\"]\n");
    check_mended(&machine, "does not pass on STET_HOME", 1);
    machine.write("AGENTS.md", "Be brief.\n".repeat(4000) + &machine.text("AGENTS.md"));
    check_mended(&machine, "stops reading AGENTS.md", 1);
}

#[test]
fn a_hook_that_blocks_where_stet_is_missing() {
    let machine = set_up(&["gemini", "--hooks"]);
    machine.run(&["doctor"]).ok().says("`trust`");
    machine.write(".gemini/settings.json", machine.text(".gemini/settings.json").replace(" ; exit 0", ""));
    check_mended(&machine, "out of date: the hook", 0);
}

#[test]
fn opencodes_agents_would_have_no_limits() {
    let machine = set_up(&["opencode"]);
    fs::remove_dir_all(machine.path(".opencode")).unwrap();
    check_mended(&machine, "no permissions in", 1);
}

#[test]
fn settings_that_shut_stet_out_or_that_it_passes_by() {
    let machine = set_up(&["claude"]);
    let hooks = json!([{"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "true"}]}]);
    machine.write(".claude/settings.json", json!({"hooks": {"PostToolUse": hooks}}).to_string());
    check_mended(&machine, "PostToolUse hooks on Edit", 0);
    machine.write(".claude/settings.local.json", json!({"hooks": {"PreToolUse": hooks}}).to_string());
    machine.run(&["doctor"]).ok().says("PreToolUse hooks on Edit");
    machine.write(".claude/settings.local.json", r#"{"permissions": {"deny": ["Edit"]}}"#);
    machine.run(&["doctor"]).ok().says("can change no file").says("mcp__stet__edit");
}

#[test]
fn what_a_sandbox_puts_in_the_place_of_settings_is_no_fault() {
    let machine = set_up(&["claude"]);
    std::os::unix::fs::symlink("/dev/null", machine.path(".vscode")).unwrap();
    fs::create_dir_all(machine.path(".claude/settings.local.json")).unwrap();
    assert!(!machine.run(&["doctor"]).ok().stdout.contains("copilot"));
}
