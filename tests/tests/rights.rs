//! An agent gets no more through stet than its host would give it, by any route. A person gets everything.
#![cfg(unix)]

use std::os::unix::fs::symlink;

use serde_json::json;
use stet_tests::{Machine, Run, binary};

const SECRET: &str = "from app import shared\ndef hidden():\n    return shared('made-up-secret')\n";
const OPEN: &str = "def shared(text):\n    return text\n";

/// A command in the shell of the agent that `variable` marks.
fn as_agent(machine: &Machine, variable: &str, words: &str, input: &str) -> Run {
    let mut command = machine.program(binary(), &Vec::from_iter(words.split(' ')));
    command.env(variable, "1").env("CLAUDE_CODE_MANAGED_SETTINGS_PATH", machine.path("~/managed"));
    Run::of(command, input)
}

fn claude(machine: &Machine, words: &str, input: &str) -> Run {
    as_agent(machine, "CLAUDECODE", words, input)
}

fn denying(rules: &[&str]) -> String {
    json!({"permissions": {"deny": rules}}).to_string()
}

#[test]
fn no_route_leads_to_a_denied_file() {
    for (file, rules) in [(".stetignore", "private/\n"), (".claude/settings.json", &denying(&["Read(./private/**)"]))] {
        let machine = Machine::with(&[("private/keys.py", SECRET), ("app.py", OPEN)]);
        symlink("private/keys.py", machine.path("link.py")).unwrap();
        symlink("private", machine.path("linked")).unwrap();
        let blob = claude(&machine, "read private/keys.py", "").ok().blob();
        claude(&machine, "edit", &format!("@@@ private/keys.py {blob}\n@@ after 2\n# made-up-secret")).ok();
        let app = claude(&machine, "read app.py", "").ok().header();
        machine.write(file, rules);
        let before = machine.state();

        let named = [
            ("read private/keys.py", String::new()),
            ("read private/keys.py:hidden", String::new()),
            ("read link.py", String::new()),
            ("read ./private//./keys.py", String::new()),
            ("read private/../linked/keys.py", String::new()),
            ("refs private/keys.py:hidden", String::new()),
            ("read linked/keys.py", String::new()),
            ("read --root private keys.py", String::new()),
            ("read --root .. project/private/keys.py", String::new()),
            ("outline private/keys.py", String::new()),
            ("ls private", String::new()),
            ("grep made private", String::new()),
            ("grep made linked", String::new()),
            (&format!("diff private/keys.py {blob}"), String::new()),
            ("resolve private/keys.py hidden", String::new()),
            ("undo 1", String::new()),
            ("vi private/keys.py", "dd".to_owned()),
            ("vi app.py", ":r private/keys.py".to_owned()),
            ("edit --dry-run", format!("@@@ private/keys.py {blob}\n@@ delete 1-2")),
            ("edit", format!("{app}\n@@ after 2\n@@ copy private/keys.py {blob} 1-2")),
            ("edit", format!("{app}\n@@ move private/keys.py {blob} 1-2 after 2")),
            ("edit", format!("@@@ move private/keys.py {blob} out.py")),
            ("edit", format!("@@@ delete private/keys.py {blob}")),
            ("edit", format!("{} private/app.py", app.replace("@@@", "@@@ move"))),
            ("edit", "@@@ create private/new.py\npass".to_owned()),
            ("edit", "@@@ private/*.py\n@@ s/made/x/".to_owned()),
        ];
        for (words, input) in named {
            let Run { status, stdout, .. } = claude(&machine, words, &input);
            assert!(status == 1 && stdout.contains(file) && !stdout.contains("-secret"), "{words} {input}:\n{stdout}");
        }
        let searches = [
            "grep made --hidden",
            "grep -l made",
            "outline .",
            "read .",
            "ls --hidden",
            "read hidden",
            "read keys.py",
            "refs shared",
        ];
        let searches = searches.map(|words| (words, ""));
        let scripts = ["@@@ **/*.py\n@@ s/made/x/", "@@@ rename shared common", "@@@ rename hidden seen"];
        for (words, input) in searches.into_iter().chain(scripts.map(|script| ("edit --dry-run", script))) {
            let Run { status, stdout, .. } = claude(&machine, words, input);
            assert!(status < 2, "{words}");
            assert!(!stdout.contains("-secret") && !stdout.contains("/keys.py"), "{words} {input}:\n{stdout}");
        }
        assert_eq!(machine.state(), before);
        machine.run(&["read", "private/keys.py"]).ok().says("made-up-secret");
    }
}

#[test]
fn a_file_that_may_only_be_read_stops_the_whole_script() {
    let rules = json!({"permissions": {"deny": ["Edit(made/**)"], "ask": ["Edit(*.sql)"]}}).to_string();
    let machine =
        Machine::with(&[("made/a.py", OPEN), ("app.py", OPEN), ("a.sql", "text\n"), (".claude/settings.json", &rules)]);
    claude(&machine, "read made/a.py a.sql", "").ok();
    claude(&machine, "edit", "@@@ **/*.py\n@@ s/shared/common/")
        .refused()
        .says("changing it is denied by `Edit(made/**)`");
    claude(&machine, "edit --force", "@@@ *.sql\n@@ s/text/x/").refused().says("approval").says("built-in tool");
    assert_eq!(machine.text("app.py"), OPEN);
    let (made, app) = (claude(&machine, "read made/a.py", "").header(), claude(&machine, "read app.py", "").header());
    claude(&machine, "edit", &format!("{app}\n@@ after 2\n@@ copy {} 1-2", &made[4..])).ok();
}

#[test]
fn only_a_person_changes_what_grants_rights_or_runs_hooks() {
    let hooks =
        json!({"hooks": {"Stop": [{"hooks": [{"command": "sh \"$CLAUDE_PROJECT_DIR\"/tools/stop.sh app.py"}]}]}});
    let files = [
        ".mcp.json",
        ".stetignore",
        "opencode.json",
        ".codex/config.toml",
        "web/.gemini/settings.json",
        ".github/hooks/a.json",
    ];
    let machine = Machine::with(&files.map(|file| (file, "\n")));
    machine.write("dotfiles/claude.json", format!("{hooks}\n"));
    ["tools/stop.sh", "app.py", ".claude/worktrees/a/app.py", "CLAUDE.md"]
        .iter()
        .for_each(|file| machine.write(file, "\n"));
    symlink("../dotfiles/claude.json", machine.path(".claude/settings.json")).unwrap();
    let append = |file: &str| format!("{}\n@@ after $\n\n", machine.project.header(file));
    for file in files.into_iter().chain([".claude/settings.json", "dotfiles/claude.json", "tools/stop.sh"]) {
        as_agent(&machine, "STET_CALLER", "edit", &append(file)).refused().says("rights and hooks");
        claude(&machine, "edit --force", &format!("@@@ delete {}", &machine.project.header(file)[4..]))
            .refused()
            .says("rights");
        machine.project.edit(&append(file)).ok();
    }
    claude(&machine, "edit --root .claude", "@@@ create settings.local.json\n{}").refused().says("rights and hooks");
    claude(&machine, "edit", "@@@ create .envrc\ntrue").refused().says("Claude Code's built-in rules");
    for file in ["app.py", ".claude/worktrees/a/app.py", "CLAUDE.md"] {
        claude(&machine, "edit", &append(file)).ok();
    }
}

#[test]
fn each_hosts_own_settings_hold() {
    let gemini_policy =
        "[[rule]]\ntoolName = 'read_file'\nargsPattern = 'b/k\\.txt'\ndecision = 'deny'\npriority = 5\n";
    let codex =
        "default_permissions = 'p'\n[permissions.p]\nextends = 'q'\n[permissions.q.filesystem.':workspace_roots']\n";
    // The host, a settings file, its text, a path that it denies and one that it does not.
    let cases: &[(&str, &str, &str, &str, &str)] = &[
        ("claude", ".claude/settings.local.json", &denying(&["Read(./.env)"]), "a/.env", ".env.example"),
        ("claude", ".claude/settings.json", &denying(&["Read(/b/**)"]), "b/k.txt", "a/b/k.txt"),
        ("claude", ".claude/settings.json", &denying(&["Read(b/**)"]), "a/b/k.txt", "bb/k.txt"),
        ("claude", "a/.claude/settings.json", &denying(&["Read(b/*.txt)"]), "a/b/k.txt", "b/k.txt"),
        ("claude", "~/.claude/settings.json", &denying(&["Read(//**/*.pem)", "Read(/b/**)"]), "a/k.pem", "b/k.txt"),
        ("claude", "~/.claude/settings.json", &denying(&["Read(~/../project/b/k.txt)"]), "b/k.txt", "k.txt"),
        ("claude", "~/managed/managed-settings.d/a.json", &denying(&["Read(*.key)"]), "a/b.key", "key"),
        ("codex", "~/.codex/config.toml", &format!("{codex}b = 'deny'\n'b/c' = 'read'"), "b/k.txt", "b/c/k.txt"),
        ("codex", ".codex/config.toml", &format!("{codex}'**/*.env' = 'deny'"), "a/b.env", "env"),
        ("gemini", ".geminiignore", "\u{feff}*.txt\r\n!open.txt\r\n", "a/k.txt", "open.txt"),
        ("gemini", "a/.gitignore", "/b\n", "a/b/k.txt", "b/k.txt"),
        ("gemini", ".gemini/settings.json", "{}", ".env.local", ".env.example"),
        ("gemini", "~/.gemini/policies/mine.toml", gemini_policy, "b/k.txt", "k.txt"),
        ("opencode", "opencode.json", "{}", "a/prod.env", ".env.example"),
        (
            "opencode",
            "opencode.jsonc",
            r#"{"permission": {"read": {"b/*": "deny", ".env": "allow",}}}"#,
            "b/c/k",
            ".env",
        ),
        ("opencode", "~/.config/opencode/opencode.json", r#"{"permission": {"*": {"*.key": "ask"}}}"#, "a/k.key", "k"),
        ("cursor", ".cursorignore", "b/\n", "a/b/k.txt", "b"),
        ("cursor", ".cursor/cli.json", &denying(&["Read(**/*.{key,pem})"]), "a/k.pem", "k.txt"),
        ("cline", ".clineignore", "*.csv\n", "a/k.csv", "k.txt"),
        ("windsurf", "~/.codeium/.codeiumignore", "*.csv\n", "a/k.csv", "k.txt"),
        ("zed", ".zed/settings.json", r#"{"private_files": ["**/*.csv"]}"#, "a/k.csv", "k.txt"),
        ("unknown", ".cursorignore", "*.csv\n", "k.csv", "k.txt"),
        ("unknown", ".claude/settings.json", &denying(&["Read(.env)", "Read"]), ".env", "k.txt"),
        ("codex", "a/.stetignore", "*.txt\n", "a/b/k.txt", "k.txt"),
    ];
    for &(host, file, text, denied, open) in cases {
        let machine = Machine::with(&[(file, text), (denied, "x\n"), (open, "x\n")]);
        let read = |path| {
            let mut command = machine.program(binary(), &["read", path]);
            command.env("STET_CALLER", host).env("CLAUDE_CODE_MANAGED_SETTINGS_PATH", machine.path("~/managed"));
            Run::of(command, "")
        };
        let (denied, open) = (read(denied), read(open));
        assert!(
            denied.stdout.contains(" by `") && open.status == 0,
            "{host} {file}:\n{}{}",
            denied.stdout,
            open.stdout
        );
    }
}

#[test]
fn one_hosts_rules_are_not_anothers_and_a_name_sheds_none() {
    let machine = Machine::with(&[(".geminiignore", "a.txt\n"), ("a.txt", "a\n")]);
    claude(&machine, "read a.txt", "").ok();
    let mut command = machine.program(binary(), &["read", "a.txt"]);
    command.env("GEMINI_CLI", "1").env("STET_CALLER", "codex");
    Run::of(command, "").refused().says(".geminiignore");
}

#[test]
fn a_tool_that_is_turned_off_is_off_in_stet_unless_stets_is_allowed_by_name() {
    let machine = Machine::with(&[(".claude/settings.json", &denying(&["Edit"]))]);
    claude(&machine, "edit", "@@@ create a.txt\na").refused().says("`Edit`").says("mcp__stet__edit");
    machine.write(".claude/settings.json", r#"{"permissions": {"deny": ["Edit"], "allow": ["mcp__stet__edit"]}}"#);
    claude(&machine, "edit", "@@@ create a.txt\na").ok();
}

#[test]
fn rules_that_cant_be_parsed_deny_everything() {
    let machine = Machine::with(&[(".claude/settings.json", r#"{"permissions": {"deny": ["#), ("a.txt", "a\n")]);
    claude(&machine, "read a.txt", "").refused().says(".claude/settings.json").says("can't be parsed");
    machine.write(".claude/settings.json", r#"{"model": "#);
    claude(&machine, "read a.txt", "").ok();
}

#[test]
fn the_stores_copies_are_closed_too() {
    let machine = Machine::with(&[("a.txt", "made-up-secret\n"), (".stetignore", "a.txt\n")]);
    machine.run(&["read", "a.txt"]).ok();
    let snapshot = machine.project.store().join("snapshots").read_dir().unwrap().next().unwrap().unwrap().path();
    claude(&machine, &format!("read --root .. {}", snapshot.display()), "").refused().says("the store");
}

#[test]
fn a_projects_rules_hold_from_a_nested_repository_and_from_above() {
    let rules = [
        ("CURSOR_AGENT", ".cursor/cli.json", denying(&["Read(lib/keys.txt)"])),
        ("OPENCODE", "opencode.json", json!({"permission": {"read": {"lib/keys*": "deny"}}}).to_string()),
        ("STET_CALLER", ".clineignore", "lib/keys.txt".to_owned()),
        ("STET_CALLER", ".claude/settings.json", denying(&["Read(/lib/keys.txt)"])),
    ];
    for (variable, file, rule) in rules {
        let files = [(".git/HEAD", ""), ("lib/.git/HEAD", ""), ("lib/keys.txt", SECRET), ("lib/open.txt", OPEN)];
        let machine = Machine::with(&files);
        machine.write(file, rule);
        for (folder, lib) in [(".", "lib/"), ("lib", ""), ("..", "project/lib/")] {
            let read = |name: &str| {
                let mut command = machine.program(binary(), &["read", &format!("{lib}{name}")]);
                command.env(variable, "1").current_dir(machine.path(folder));
                Run::of(command, "")
            };
            read("keys.txt").refused().says("denied");
            read("open.txt").ok();
        }
    }
}

#[test]
fn what_a_settings_file_links_to_is_protected_too() {
    for link in [".vscode/settings.json", ".zed/settings.json", ".cursor/cli.json", ".cursorignore"] {
        let machine = Machine::with(&[("shared.txt", "{}\n"), (link, "")]);
        std::fs::remove_file(machine.path(link)).unwrap();
        symlink(machine.path("shared.txt"), machine.path(link)).unwrap();
        as_agent(&machine, "CURSOR_AGENT", "edit", "@@@ shared.txt\n@@ s/{}/[]/").refused().says("rights and hooks");
    }
}
