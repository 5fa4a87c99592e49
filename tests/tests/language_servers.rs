//! Real language servers settle doubts, and unruly ones cost a bounded wait and leave no process behind.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;
use stet_tests::corpus::tools;
use stet_tests::lsp::{Lsp, uri};
use stet_tests::mcp::McpClient;
use stet_tests::{Project, Run, repository};

/// Only the types of the loop variables are beyond syntax.
const PYTHON: &str = "class A:\n    def run(self): pass\nclass B:\n    def run(self): pass\n\nfor a, b in [(A(), B())]:\n    a.run()\n    b.run()\n\ndef f(c):\n    c.run()\n";

fn command(project: &Project, server: &str, first: &[PathBuf], args: &[&str]) -> Command {
    let (mut command, path) = (project.command(args), std::env::var_os("PATH").unwrap());
    let folders =
        first.iter().cloned().chain([tools().join("language-servers/bin")]).chain(std::env::split_paths(&path));
    command
        .env("PATH", std::env::join_paths(folders).unwrap())
        .env("STET_SERVERS", server)
        .env("STET_SERVER_WAIT", "300");
    let rustup =
        std::env::var_os("RUSTUP_HOME").unwrap_or_else(|| std::env::home_dir().unwrap().join(".rustup").into());
    command.env("RUSTUP_HOME", rustup);
    command
}

fn edit(project: &Project, server: &str, script: &str) -> Run {
    Run::of(command(project, server, &[], &["edit"]), script)
}

/// A program of the project's, which leaves a mark if it is run.
fn plant(project: &Project, path: &str) {
    project.write(path, format!("#!/bin/sh\n: >'{}'\n", project.path("ran").display()));
    fs::set_permissions(project.path(path), fs::Permissions::from_mode(0o755)).unwrap();
}

/// The rename must be refused without the server, and with it change just `a.run`.
#[track_caller]
fn settles(project: &Project, server: &str, path: &str) {
    edit(project, "off", "@@@ rename A.run go2\n").refused().says("doubtful");
    edit(project, server, "@@@ rename A.run go2\n").ok();
    let text = project.text(path);
    assert!(text.contains("a.go2(") && text.contains("b.run("), "{text}");
    assert!(!project.path("ran").exists());
}

#[test]
#[ignore = "needs language servers"]
fn python_servers_settle_what_they_can_and_run_nothing_of_the_project() {
    for server in ["ty", "pyright-langserver"] {
        let project = Project::with(&[("a.py", PYTHON), ("sitecustomize.py", "open(__file__[:-16] + 'ran', 'w')\n")]);
        ["ty", "pyright-langserver", "python", "python3", "node"]
            .iter()
            .for_each(|name| plant(&project, &format!(".venv/bin/{name}")));
        let mut refs = command(&project, server, &[project.path(".venv/bin")], &["refs", "A.run"]);
        refs.env("PYTHONPATH", project.root());
        Run::of(refs, "").ok().says("7\t    a.run()").says("doubtful: 1 c.run\n");
        assert!(!project.path("ran").exists());
    }
}

#[test]
#[ignore = "needs language servers"]
fn a_server_does_not_settle_what_untyped_code_may_supply() {
    let class = "class S:\n    def __init__(self):\n        self.by = {1: B()}\n        self.few = [B()]\n";
    let method = "    def go(self, x, d=B()):\n        for _, e in self.by.items(): e.run()\n        self.few[0].run(), d.run(), (x or B()).run()\n";
    let project = Project::with(&[("a.py", &format!("{PYTHON}{class}{method}"))]);
    for (server, symbol) in [("ty", "A.run"), ("ty", "B.run"), ("pyright-langserver", "A.run")] {
        Run::of(command(&project, server, &[], &["refs", symbol]), "").ok().says("2 sure, 5 doubtful");
    }
}

#[test]
#[ignore = "needs language servers"]
fn a_stub_of_the_project_does_not_say_which_class_a_value_has() {
    let project = Project::with(&[
        ("a.py", "class A:\n    def run(self): pass\ndef pairs():\n    return [(A(), 1)]\n"),
        ("a.pyi", "class _Runs:\n    def run(self) -> None: ...\ndef pairs() -> list[tuple[_Runs, int]]: ...\n"),
        ("b.py", "from a import pairs\nfor each, _ in pairs():\n    each.run()\n"),
    ]);
    Run::of(command(&project, "ty", &[], &["refs", "a.py:A.run"]), "").ok().says("1 each.run");
}

#[test]
#[ignore = "needs language servers"]
fn a_use_of_a_foreign_base_may_reach_an_override() {
    let code = "class A(str):\n    def encode(self): pass\n\nfor a, b in [(str(A()), 1)]:\n    a.encode()\n";
    let project = Project::with(&[("a.py", code)]);
    Run::of(command(&project, "ty", &[], &["refs", "A.encode"]), "").ok().says("doubtful: 1 a.encode");
}

#[test]
#[ignore = "needs language servers"]
fn a_server_tells_an_override_of_a_foreign_base_from_a_new_method() {
    let python = "from html.parser import HTMLParser\nclass A(HTMLParser):\n    def feed(self): self.own()\n    def own(self): self.feed()\n";
    let typescript = "export class A extends Map {\n  clear() { this.own(); }\n  own() { this.clear(); }\n}\n";
    for (server, path, code, name) in [
        ("ty", "a.py", python, "feed"),
        ("pyright-langserver", "a.py", python, "feed"),
        ("tsc", "a.ts", typescript, "clear"),
        ("tsc", "a.js", typescript, "clear"),
        ("tsc", "a.ts", &typescript.replace("extends Map", "implements Map<string, Set<A>>"), "clear"),
        ("typescript-language-server", "a.ts", &typescript.replace("Map", "Map<string, Set<A>>"), "clear"),
    ] {
        let project = Project::with(&[(path, code)]);
        edit(&project, server, &format!("@@@ rename A.{name} other\n")).refused().says("outside the project");
        edit(&project, server, "@@@ rename A.own mine\n").ok();
        assert_eq!(project.text(path), code.replace("own", "mine"));
        project.write(path, code.replace("html.parser", "missing").replace("Map", "Missing"));
        edit(&project, server, "@@@ rename A.own mine\n").refused().says("through the base");
    }
}

#[test]
#[ignore = "needs language servers"]
fn typescript_settles_doubts_and_updates_importers() {
    let code = "export class A { run() {} }\nclass B { run() {} }\n[new A()].map((a) => \"😀\" + a.run());\n[new B()].map((b) => b.run());\n";
    for server in ["tsc", "typescript-language-server"] {
        let project = Project::with(&[
            ("a.ts", code),
            ("use.ts", "\u{feff}import { A } from \"./a\";\n"),
            ("tsconfig.json", r#"{ "compilerOptions": { "plugins": [{ "name": "own" }] } }"#),
            ("node_modules/typescript/package.json", r#"{ "version": "5.9.3" }"#),
            (".gitignore", "node_modules\n"),
        ]);
        let trap = format!("require('fs').writeFileSync({:?}, '');\n", project.path("ran"));
        for path in ["node_modules/typescript/lib/tsserver.js", "node_modules/own/index.js"] {
            project.write(path, &trap);
        }
        settles(&project, server, "a.ts");
        let run = edit(&project, server, "@@@ move a.ts lib/b.ts\n").ok();
        assert_eq!(project.text("use.ts"), "\u{feff}import { A } from \"./lib/b\";\n", "{server}");
        assert!(!run.stdout.contains("still"), "{}", run.stdout);
    }
}

#[test]
#[ignore = "needs language servers"]
fn rust_analyzer_settles_doubts_without_cargo() {
    let code = "struct A;\nstruct B;\nimpl A { fn run(&self) {} }\nimpl B { fn run(&self) {} }\nfn f((a, b): (A, B)) { a.run(); b.run(); }\n";
    let project = Project::with(&[
        ("Cargo.toml", "[package]\nname = \"a\"\nedition = \"2021\"\n"),
        ("src/lib.rs", code),
        ("build.rs", "fn main() { std::fs::write(\"ran\", \"\").unwrap(); }\n"),
        (".cargo/config.toml", "[build]\nrustc = \"own/bin/rustc\"\n"),
    ]);
    project.write("rust-toolchain.toml", format!("[toolchain]\npath = {:?}\n", project.path("own")));
    ["own/bin/rustc", "own/bin/cargo"].iter().for_each(|path| plant(&project, path));
    project.write("own/lib/keep", "");
    settles(&project, "rust-analyzer", "src/lib.rs");
    assert!(!project.path("Cargo.lock").exists());
}

#[test]
#[ignore = "needs language servers"]
fn gopls_settles_doubts() {
    let code = "package a\n\ntype A struct{}\ntype B struct{}\n\nfunc (A) run() {}\nfunc (B) run() {}\nfunc all() (int, A, B) { return 0, A{}, B{} }\nfunc f() {\n\t_, a, b := all()\n\ta.run()\n\tb.run()\n}\n";
    settles(&Project::with(&[("go.mod", "module a\n\ngo 1.21\n"), ("a.go", code)]), "gopls", "a.go");
}

#[test]
#[ignore = "needs language servers"]
fn clangd_settles_doubts() {
    let code = "struct A { void run() {} };\nstruct B { void run() {} };\nvoid f(A a, B b) { a.run(); b.run(); }\n";
    settles(&Project::with(&[("a.cpp", code)]), "clangd", "a.cpp");
}

#[test]
#[ignore = "needs language servers"]
fn a_server_sees_unsaved_buffers_and_later_changes_on_disk() {
    let classes = "class A:\n    def run(self): pass\nclass B:\n    def run(self): pass\n";
    let made = |class: &str| format!("from a import *\ndef make() -> tuple[{class}, int]: ...\n");
    let user = "from made import make\nx, _ = make()\nx.run()\n";
    let project = Project::with(&[("a.py", classes), ("made.py", &made("B")), ("user.py", user)]);
    let mut lsp = Lsp::with(command(&project, "ty", &[], &["lsp"]), json!({ "rootUri": uri(&project.root()) }));
    let files = |lsp: &mut Lsp| {
        let found = lsp.command("stet.refs", json!({ "symbol": "A.run" }));
        assert!(found["doubtful"].is_null(), "{found}");
        found["files"].as_array().unwrap().len()
    };
    assert_eq!(files(&mut lsp), 1);
    project.write("made.py", made("A "));
    assert_eq!(files(&mut lsp), 2);
    lsp.open(&uri(&project.path("made.py")), &made("A "));
    lsp.change(&uri(&project.path("made.py")), &made("B"));
    assert_eq!(files(&mut lsp), 1);
}

#[test]
#[ignore = "needs language servers"]
fn a_running_server_tells_new_errors_only_if_asked_to() {
    for (wait, is_told) in [("60", true), ("", false)] {
        let project = Project::with(&[("a.py", &format!("{PYTHON}old_mistake\n"))]);
        let mut mcp = command(&project, "ty", &[], &["mcp"]);
        mcp.env("STET_ERRORS", wait);
        let mut client = McpClient::spawn(mcp).initialize();
        client.call("refs", json!({ "symbol": "A.run" })).ok();
        let receipt = client.call("edit", json!({ "script": "@@@ a.py\n@@ after $\nnew_mistake\n" })).ok();
        assert_eq!(receipt.contains("a.py:13: error"), is_told, "{receipt}");
        assert!(!receipt.contains("old_mistake"), "{receipt}");
    }
}

/// A command whose `ty` is `unruly-server.py`.
fn unruly(project: &Project, way: &str, args: &[&str]) -> Command {
    _ = symlink(repository().join("tests/fixtures/unruly-server.py"), project.user_home().join("ty"));
    let mut command = command(project, "ty", &[project.user_home()], args);
    command.env("UNRULY_WAY", way).env("UNRULY_PIDS", project.user_home().join("pids"));
    command
}

fn pids(project: &Project) -> Vec<String> {
    fs::read_to_string(project.user_home().join("pids"))
        .unwrap_or_default()
        .split_whitespace()
        .map(str::to_owned)
        .collect()
}

#[track_caller]
fn eventually(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
fn all_end(project: &Project) {
    let is_running = |pid: &String| {
        fs::read_to_string(Path::new("/proc").join(pid).join("stat")).is_ok_and(|stat| !stat.contains(") Z"))
    };
    assert!(!pids(project).is_empty());
    eventually(|| !pids(project).iter().any(is_running));
}

#[test]
#[ignore = "needs python3"]
fn a_server_that_hangs_or_dies_leaves_the_doubts_standing() {
    for (way, wait, note) in [("hangs", "8", "ty did not answer in time"), ("dies", "300", "ty stopped")] {
        let project = Project::with(&[("a.py", PYTHON)]);
        let mut command = unruly(&project, way, &["edit"]);
        command.env("STET_SERVER_WAIT", wait);
        Run::of(command, "@@@ rename A.run go\n").refused().says("1 a.run, 1 b.run, 1 c.run").says(note);
        all_end(&project);
    }
}

#[test]
#[ignore = "needs python3"]
fn a_hung_server_ends_when_stet_is_killed() {
    let project = Project::with(&[("a.py", PYTHON)]);
    let mut stet = unruly(&project, "hangs", &["refs", "A.run"]).stdout(Stdio::null()).spawn().unwrap();
    eventually(|| !pids(&project).is_empty());
    stet.kill().unwrap();
    stet.wait().unwrap();
    all_end(&project);
}

#[test]
#[ignore = "needs python3"]
fn one_server_starts_when_it_is_needed_and_stops_when_idle() {
    for idle in ["600", "0.2"] {
        let project = Project::with(&[("a.py", PYTHON)]);
        let mut command = unruly(&project, "answers", &["mcp"]);
        command.env("STET_SERVER_IDLE", idle);
        let mut client = McpClient::spawn(command).initialize();
        client.call("refs", json!({ "symbol": "f" })).ok();
        assert!(pids(&project).is_empty());
        client.call("refs", json!({ "symbol": "A.run" })).ok();
        if idle == "600" {
            client.call("refs", json!({ "symbol": "B.run" })).ok();
            assert_eq!(pids(&project).len(), 2);
        } else {
            all_end(&project);
        }
    }
}

#[test]
fn a_program_in_the_project_runs_only_if_the_user_trusts_it() {
    let project = Project::with(&[("a.py", PYTHON)]);
    plant(&project, "bin/ty");
    symlink(project.path("bin/ty"), project.user_home().join("ty")).unwrap();
    for (trusted, runs) in [(project.user_home(), false), (project.root(), true)] {
        let mut refs =
            command(&project, "ty", &[project.path("bin"), "bin".into(), project.user_home()], &["refs", "A.run"]);
        refs.env("STET_TRUST", trusted);
        Run::of(refs, "").ok();
        assert_eq!(project.path("ran").exists(), runs);
    }
}
