//! `stet init`, in a scratch home and project.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;
use stet_tests::{Machine, Run, binary};

/// Each agent and scope, with the files that take its server, its rules and its hook.
const SET_UPS: &[(&str, &[&str])] = &[
    ("claude", &[".mcp.json", "CLAUDE.md", ".claude/settings.json"]),
    ("claude --global", &["~/.claude.json", "~/.claude/CLAUDE.md", "~/.claude/settings.json"]),
    ("codex", &[".codex/config.toml", "AGENTS.md", ".codex/hooks.json"]),
    ("codex --global", &["~/.codex/config.toml", "~/.codex/AGENTS.md", "~/.codex/hooks.json"]),
    ("cursor", &[".cursor/mcp.json", ".cursor/rules/stet.mdc", ".cursor/hooks.json"]),
    ("cursor --global", &["~/.cursor/mcp.json", "~/.cursor/hooks.json"]),
    ("gemini", &[".gemini/settings.json", "GEMINI.md"]),
    ("gemini --global", &["~/.gemini/settings.json", "~/.gemini/GEMINI.md"]),
    ("copilot", &[".vscode/mcp.json", ".github/copilot-instructions.md", ".github/hooks/stet.json"]),
    #[cfg(target_os = "linux")]
    (
        "copilot --global",
        &["~/.config/Code/User/mcp.json", "~/.copilot/instructions/stet.instructions.md", "~/.copilot/hooks/stet.json"],
    ),
    ("opencode", &["opencode.json", "AGENTS.md", ".opencode/plugins/stet.js"]),
    (
        "opencode --global",
        &["~/.config/opencode/opencode.json", "~/.config/opencode/AGENTS.md", "~/.config/opencode/plugins/stet.js"],
    ),
    ("copilot-cli", &[".mcp.json", ".github/copilot-instructions.md", ".github/hooks/stet.cli.json"]),
    ("copilot-cli --global", &["~/.copilot/mcp-config.json", "~/.copilot/copilot-instructions.md"]),
    ("zed", &[".zed/settings.json"]),
    ("zed --global", &["~/.config/zed/settings.json", "~/.config/zed/AGENTS.md"]),
    ("cline", &[".clinerules/stet.md"]),
    ("cline --global", &["~/.cline/data/settings/cline_mcp_settings.json", "~/.cline/rules/stet.md"]),
    ("windsurf", &[".windsurf/rules/stet.md"]),
    ("windsurf --global", &["~/.codeium/windsurf/mcp_config.json", "~/.codeium/windsurf/memories/global_rules.md"]),
    ("agents-md", &["AGENTS.md"]),
];

const JSON: &[&str] = &[
    "",
    "{}",
    "{\n  \"mcpServers\": {},\n  \"servers\": { },\n  \"mcp\": {\n  },\n  \"hooks\": {\"PreToolUse\": []}\n}\n",
    r#"{"mcpServers":{"a":{"command":"a"}},"servers":{"a":{}},"mcp":{"a":{}},"hooks":{"Stop":[]},"n":1.50}"#,
    "\u{feff}// Настройки\r\n{\r\n\t\"mcpServers\": {\r\n\t\t\"a\": {}, // mine\r\n\t},\r\n\t/* last */\r\n}",
    "{\n    \"hooks\": {\n        \"PreToolUse\": [\n            {\"command\": \"lint\"} // keep\n        ]\n    }\n}\n\n",
];
const TOML: &[&str] = &[
    "",
    "model = 'o3' # mine",
    "[mcp_servers]\n",
    "mcp_servers.a.command = \"a\"\n\n\n",
    "\u{feff}# Настройки\r\n[mcp_servers.a]\r\n\tcommand   = 'a'\r\n\targs = [\r\n\t\t'x',\r\n\t]\r\n\r\n[tui]\r\n# end",
    "a = 1\r\nb = 2\n",
];
const TEXT: &[&str] = &["", "\n", "# Rules", "# Rules\n\n\n", "\u{feff}# 規則\r\n\r\n\t- one  \r\n", "a\r\nb\n"];

fn init(machine: &Machine, words: &str) -> Run {
    machine.run(&Vec::from_iter(["init"].into_iter().chain(words.split(' '))))
}

#[track_caller]
fn check_round_trip(machine: &Machine, words: &str, files: &[&str]) {
    let before = machine.state();
    init(machine, &format!("{words} --hooks --allow --dry-run")).ok().says("would ").says("+");
    assert_eq!(machine.state(), before, "{words}: a dry run wrote");
    init(machine, &format!("{words} --hooks --allow")).ok();
    files.iter().for_each(|file| assert!(machine.text(file).contains("stet"), "{words}: nothing in {file}"));
    let once = machine.state();
    init(machine, &format!("{words} --hooks")).ok().says("Already set up");
    init(machine, &format!("{words} --remove --dry-run")).ok().says("would ");
    assert_eq!(machine.state(), once, "{words}: a second run wrote");
    init(machine, &format!("{words} --remove")).ok();
    assert_eq!(machine.state(), before, "{words}");
}

#[track_caller]
fn check_refused(machine: &Machine, words: &str, says: &str) {
    let before = machine.state();
    init(machine, words).refused().says("Nothing changed").says(says);
    assert_eq!(machine.state(), before);
}

#[test]
fn removal_leaves_no_file_or_folder_behind() {
    SET_UPS.iter().for_each(|(words, files)| check_round_trip(&Machine::with(&[]), words, files));
}

#[test]
fn lived_in_files_come_back_byte_for_byte() {
    for (words, files) in SET_UPS {
        for style in 0..JSON.len() {
            let content = |file: &str| match file.rsplit('.').next() {
                Some("json") => JSON[style],
                Some("toml") => TOML[style],
                _ => TEXT[style],
            };
            let machine = Machine::with(&Vec::from_iter(files.iter().map(|file| (*file, content(file)))));
            check_round_trip(&machine, words, files);
        }
    }
}

#[test]
fn agents_set_up_together_leave_in_any_order() {
    let machine = Machine::with(&[]);
    fs::create_dir(machine.path(".vscode")).unwrap();
    let before = machine.state();
    for (words, _) in SET_UPS {
        init(&machine, &format!("{words} --hooks")).ok();
    }
    assert_eq!(machine.text("AGENTS.md").matches("stet:begin").count(), 1);
    for (words, _) in SET_UPS {
        assert!(machine.text("AGENTS.md").contains("stet guide"), "gone before {words} left");
        init(&machine, &format!("{words} --remove")).ok();
    }
    assert_eq!(machine.state(), before);
}

#[test]
fn entries_have_each_agents_own_shape_and_grant_nothing() {
    let machine = Machine::with(&[]);
    for agent in ["claude", "codex", "cursor", "gemini", "copilot", "opencode"] {
        init(&machine, &format!("{agent} --hooks")).ok();
    }
    let stdio = json!({"stet": {"type": "stdio", "command": "stet", "args": ["mcp"]}});
    let group = |matcher, command| json!([{"matcher": matcher, "hooks": [{"type": "command", "command": command}]}]);
    let expected = json!({
        ".mcp.json": {"mcpServers": stdio},
        ".claude/settings.json": {"hooks": {
            "PreToolUse": group("^(Edit|MultiEdit|mcp__stet__.*)$", "stet hook claude ; exit 0"),
            "PostToolUse": group("^mcp__stet__(edit|vi)$", "stet hook claude ; exit 0"),
        }},
        ".codex/hooks.json": {"hooks": {"PreToolUse": group("^(apply_patch)$", "stet hook codex ; exit 0")}},
        ".cursor/mcp.json": {"mcpServers": stdio},
        ".cursor/hooks.json":
            {"version": 1, "hooks": {"preToolUse": [{"matcher": "^(Write)$", "command": "stet hook cursor"}]}},
        ".gemini/settings.json": {
            "mcpServers": {"stet": {"command": "stet", "args": ["mcp"]}},
            "hooks": {"BeforeTool": group("^(replace)$", "stet hook gemini ; exit 0")},
        },
        ".vscode/mcp.json": {"servers": stdio},
        ".github/hooks/stet.json": {"hooks": {"PreToolUse": [{"type": "command", "command": "stet hook copilot ; exit 0"}]}},
        "opencode.json": {"mcp": {"stet": {"type": "local", "command": ["stet", "mcp"]}}},
    });
    expected.as_object().unwrap().iter().for_each(|(file, value)| assert_eq!(&machine.json(file), value));
    let codex =
        "[mcp_servers.stet]\ncommand = \"stet\"\nargs = [\"mcp\"]\nomit_tools_from = [\"deferred\", \"code_mode\"]\n";
    assert!(
        machine
            .text(".codex/config.toml")
            .starts_with(&format!("{codex}env_vars = [\"XDG_STATE_HOME\", \"STET_HOME\","))
    );
    assert!(!machine.path(".claude/settings.local.json").exists());
    assert!(machine.text(".cursor/rules/stet.mdc").starts_with("---\nalwaysApply: true\n---\n"));
}

#[test]
fn hooks_come_only_when_asked_for() {
    let machine = Machine::with(&[]);
    init(&machine, "claude").ok();
    assert!(!machine.path(".claude").exists());
}

#[test]
fn links_and_modes_stay() {
    let machine = Machine::with(&[("~/dotfiles/claude.json", "{\"theme\": \"dark\"}\n"), ("AGENTS.md", "# Rules\n")]);
    fs::set_permissions(machine.path("~/dotfiles/claude.json"), Permissions::from_mode(0o600)).unwrap();
    symlink("dotfiles/claude.json", machine.path("~/.claude.json")).unwrap();
    symlink("AGENTS.md", machine.path("CLAUDE.md")).unwrap();
    check_round_trip(&machine, "claude --global", &["~/dotfiles/claude.json"]);
    check_round_trip(&machine, "claude", &["AGENTS.md"]);
    fs::hard_link(machine.path("AGENTS.md"), machine.path("GEMINI.md")).unwrap();
    check_round_trip(&machine, "gemini", &["AGENTS.md"]);
    init(&machine, "codex --global").ok();
    assert_eq!(machine.path("~/.codex/config.toml").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_new_file_never_hides_the_one_in_use() {
    let check = |file, words, changed| check_round_trip(&Machine::with(&[(file, "{}\n")]), words, &[changed]);
    check("AGENTS.md", "claude", ".claude/rules/stet.md");
    check(".claude/CLAUDE.md", "claude", ".claude/CLAUDE.md");
    check("AGENTS.override.md", "codex", "AGENTS.override.md");
    check("CLAUDE.md", "opencode", "CLAUDE.md");
    check(".github/mcp.json", "copilot-cli", ".github/mcp.json");
    check("opencode.jsonc", "opencode", "opencode.jsonc");
}

#[test]
fn an_agents_own_variable_moves_its_folder() {
    let cases = [
        ("claude", "CLAUDE_CONFIG_DIR", "~/moved/.claude.json"),
        ("codex", "CODEX_HOME", "~/moved/config.toml"),
        ("gemini", "GEMINI_CLI_HOME", "~/moved/.gemini/settings.json"),
        ("opencode", "XDG_CONFIG_HOME", "~/moved/opencode/opencode.json"),
    ];
    for (agent, variable, file) in cases {
        let machine = Machine::with(&[]);
        let mut command = machine.program(binary(), &["init", agent, "--global"]);
        command.env(variable, machine.path("~/moved"));
        Run::of(command, "").ok();
        assert!(machine.text(file).contains(machine.bin().join("stet").to_str().unwrap()));
    }
}

#[test]
fn what_was_added_since_survives_removal() {
    let machine = Machine::with(&[]);
    init(&machine, "codex").ok();
    init(&machine, "cursor").ok();
    machine.write(".codex/config.toml", machine.text(".codex/config.toml") + "[tui]\n");
    machine.write("AGENTS.md", format!("Before\n\n{}After\n", machine.text("AGENTS.md")));
    let mut config = machine.json(".cursor/mcp.json");
    config["mcpServers"]["other"] = json!({});
    machine.write(".cursor/mcp.json", config.to_string());
    init(&machine, "codex --remove").ok();
    init(&machine, "cursor --remove").ok();
    assert_eq!(machine.text(".codex/config.toml"), "[tui]\n");
    assert_eq!(machine.text("AGENTS.md"), "Before\nAfter\n");
    assert_eq!(machine.text(".cursor/mcp.json"), r#"{"mcpServers":{"other":{}}}"#);
}

#[test]
fn removal_works_in_someone_elses_checkout() {
    let machine = Machine::with(&[]);
    init(&machine, "cursor").ok();
    fs::remove_dir_all(machine.project.store()).unwrap();
    init(&machine, "cursor --remove").ok();
    assert_eq!(machine.json(".cursor/mcp.json"), json!({"mcpServers": {}}));
    assert!(!machine.path(".cursor/rules/stet.mdc").exists());
}

#[test]
fn an_entry_of_the_users_own_is_never_lost() {
    let json = |entry| format!("{{\"mcpServers\": {{\"stet\": {entry}}}}}");
    let other = Machine::with(&[(".mcp.json", &json(r#"{"command": "npx", "args": ["other"]}"#))]);
    check_refused(&other, "claude", "entry of your own");
    let cases = [
        ("claude", ".mcp.json", json(r#"{"command": "stet", "args": ["mcp", "--root", "src"]}"#), true),
        ("claude", ".mcp.json", json(r#"{"args": ["mcp"], "type": "stdio", "command": "/old/stet"}"#), false),
        ("codex", ".codex/config.toml", "[mcp_servers.stet]\ncommand='stet'\nargs=['mcp']\nenabled=false".into(), true),
        ("codex", ".codex/config.toml", "mcp_servers.stet = {command='stet', args=['mcp']}".into(), true),
        ("codex", ".codex/config.toml", "[mcp_servers.stet] # mine\nargs=['mcp']\ncommand='/old/stet'".into(), false),
    ];
    for (agent, file, config, is_kept) in cases {
        let machine = Machine::with(&[(file, &config)]);
        let said = init(&machine, agent).ok().stdout;
        assert_eq!((said.contains("Kept the server"), machine.text(file) == config), (is_kept, is_kept), "{said}");
        init(&machine, &format!("{agent} --remove")).ok();
        assert_eq!(machine.text(file), config);
    }
}

#[test]
fn a_file_that_cant_be_changed_stops_the_whole_run() {
    let check = |file, content, words, says| check_refused(&Machine::with(&[(file, content)]), words, says);
    check(".mcp.json", "{\"a\": 1 \"b\": 2}", "claude", ".mcp.json: it is not JSON");
    check(".mcp.json", "[]", "claude", "not a JSON object");
    check(".mcp.json", "{\"mcpServers\": []}", "claude", "`mcpServers` is not an object");
    check(".claude/settings.json", "{\"hooks\": {\"PreToolUse\": {}}}", "claude --hooks", "is not a list");
    check(".codex/config.toml", "[a", "codex", "it is not TOML");
    check(".codex/config.toml", "mcp_servers = {}", "codex", "`mcp_servers`");
    check(".codex", "", "codex", "is not a folder");
    check("AGENTS.md", "<!-- stet:begin codex -->\nMine\n", "codex", "not one pair");
    check("AGENTS.md", "", "agents-md --global", "leave out --global");
    let machine = Machine::with(&[("AGENTS.md", "")]);
    machine.write("GEMINI.md", b"caf\xe9");
    check_refused(&machine, "gemini", "can't be read");
    symlink("gone", machine.path(".mcp.json")).unwrap();
    check_refused(&machine, "claude", "link can't be followed");
    fs::set_permissions(machine.path("AGENTS.md"), Permissions::from_mode(0o444)).unwrap();
    check_refused(&machine, "codex", "read-only");
}

#[test]
fn an_odd_path_to_the_binary_stays_text() {
    let machine = Machine::with(&[("a.py", "")]);
    fs::remove_file(machine.bin().join("stet")).unwrap();
    let init_from = |folder: &str, agent| {
        let program = machine.bin().join(folder).join("stet");
        fs::create_dir_all(program.parent().unwrap()).unwrap();
        if !program.exists() {
            // In a process of its own: a file that this one had open for writing might be too busy to run.
            assert!(machine.project.program("cp").args([&binary(), &program]).status().unwrap().success());
        }
        (Run::of(machine.program(&program, &["init", agent, "--hooks"]), ""), program)
    };
    let (run, program) = init_from("it's a \"tool\" $(exit 3) `x` \\n é", "claude");
    run.ok().says("not on PATH");
    assert_eq!(machine.json(".mcp.json")["mcpServers"]["stet"]["command"], program.to_str().unwrap());
    let hook = &machine.json(".claude/settings.json")["hooks"]["PreToolUse"][0]["hooks"][0]["command"];
    let call = json!({"tool_name": "Edit", "tool_input": {"file_path": "a.py"}});
    Run::of(machine.program("/bin/sh", &["-c", hook.as_str().unwrap()]), call.to_string()).ok().says("deny");
    init_from("${HOME}", "cursor").0.refused().says("variable");
    symlink(binary(), machine.bin().join("stet")).unwrap();
    init(&machine, "claude --hooks").ok();
    assert_eq!(machine.json(".mcp.json")["mcpServers"]["stet"]["command"], "stet");
    init(&machine, "claude --remove").ok();
    assert_eq!(machine.state().len(), 1);
}

#[test]
fn approval_is_named_and_added_only_on_request() {
    for (agent, file, approval) in [
        ("claude", ".claude/settings.local.json", "mcp__stet"),
        ("codex", ".codex/config.toml", "default_tools_approval_mode"),
        ("gemini", ".gemini/settings.json", "trust"),
    ] {
        let machine = Machine::with(&[]);
        init(&machine, agent).ok().says(approval).says("--allow");
        init(&machine, &format!("{agent} --allow")).ok();
        assert_eq!(init(&machine, agent).ok().stdout, "Already set up.\n");
        assert!(machine.text(file).contains(approval));
    }
    let own = r#"{"permissions": {"allow": ["mcp__stet"]}}"#;
    let machine = Machine::with(&[(".claude/settings.local.json", own)]);
    init(&machine, "claude --remove").ok();
    assert_eq!(machine.text(".claude/settings.local.json"), own);
}

#[test]
fn an_agent_cant_grant_itself_rights_or_drop_its_hook() {
    let machine = Machine::with(&[]);
    for flag in ["--allow", "--hooks", "--remove"] {
        let mut command = machine.program(binary(), &["init", "claude", flag]);
        command.env("CLAUDECODE", "1");
        Run::of(command, "").refused().says("ask the user");
    }
    assert!(machine.state().is_empty());
}

#[test]
fn with_no_name_it_finds_the_agents_in_use() {
    check_refused(&Machine::with(&[]), "--hooks", "Name one: claude, codex");
    let machine = Machine::with(&[("CLAUDE.md", "Mine\n"), ("~/.codex/config.toml", "")]);
    symlink(binary(), machine.bin().join("gemini")).unwrap();
    let before = machine.state();
    machine.run(&["init"]).ok().says("In use here: claude, codex, gemini.").says(".codex/config.toml (server)");
    init(&machine, "--remove").ok();
    assert_eq!(machine.state(), before);
}

#[test]
fn the_first_releases_entries_are_updated_or_removed() {
    let hook = r#"{"matcher": "^(apply_patch)$", "hooks": [{"type": "command", "command": "stet hook codex"}]}"#;
    let hooks = format!(r#"{{"hooks": {{"PreToolUse": [{hook}]}}}}"#);
    let files = [
        (".codex/config.toml", "[mcp_servers.stet]\ncommand = \"stet\"\nargs = [\"mcp\"]\n"),
        (".codex/hooks.json", &hooks),
    ];
    let machine = Machine::with(&files);
    init(&machine, "codex --hooks").ok();
    assert!(machine.text(".codex/config.toml").contains("env_vars"));
    assert_eq!(
        machine.json(".codex/hooks.json")["hooks"]["PreToolUse"][0]["hooks"][0]["command"],
        "stet hook codex ; exit 0"
    );
    let machine = Machine::with(&files);
    init(&machine, "codex --remove").ok();
    assert!(files.iter().all(|(file, _)| !machine.text(file).contains("stet")));
}

#[test]
fn the_rules_go_where_codex_still_reads() {
    for line in ["Be brief.\n", "\r\nBe brief."] {
        let machine = Machine::with(&[("AGENTS.md", &line.repeat(4000))]);
        check_round_trip(&machine, "codex", &["AGENTS.md"]);
        init(&machine, "codex").ok();
        assert!(machine.text("AGENTS.md").starts_with("<!-- stet:begin"));
    }
}

#[test]
fn a_config_outlives_the_cache_of_the_runner_that_wrote_it() {
    let machine = Machine::with(&[]);
    let cached = machine.path("~/.npm/_npx/1/stet");
    fs::create_dir_all(cached.parent().unwrap()).unwrap();
    fs::remove_file(machine.bin().join("stet")).unwrap();
    assert!(machine.project.program("cp").args([&binary(), &cached]).status().unwrap().success());
    let mut command = machine.program(&cached, &["init", "claude"]);
    command.env("PATH", cached.parent().unwrap());
    Run::of(command, "").ok().says("a copy");
    fs::remove_dir_all(machine.path("~/.npm")).unwrap();
    let program = machine.json(".mcp.json")["mcpServers"]["stet"]["command"].take();
    Run::of(machine.program(program.as_str().unwrap(), &["--version"]), "").ok();
}

#[test]
fn a_server_entry_that_two_agents_read_stays_until_both_have_left() {
    let machine = Machine::with(&[]);
    for words in ["claude", "copilot-cli", "claude --remove"] {
        init(&machine, words).ok();
    }
    assert!(machine.text(".mcp.json").contains("stet"));
    assert!(!machine.run(&["doctor"]).ok().says("copilot-cli: server in .mcp.json").stdout.contains("claude"));
    init(&machine, "copilot-cli --remove").ok();
    assert!(machine.state().is_empty());
}
