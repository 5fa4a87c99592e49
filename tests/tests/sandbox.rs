//! Commands that cannot write the store, or reach an editor's socket.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::PathBuf;
use std::process::Command;

use serde_json::json;
use stet_tests::lsp::{Lsp, uri};
use stet_tests::{Project, Run, binary, corpus};

struct Sandbox {
    project: Project,
}

impl Sandbox {
    fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self { project: Project::with(files) };
        fs::create_dir(sandbox.temporary()).unwrap();
        sandbox.outside(&["log"], "").ok();
        sandbox
    }

    fn temporary(&self) -> PathBuf {
        self.project.root().with_file_name("tmp")
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.project.command(arguments);
        command.env("TMPDIR", self.temporary());
        command
    }

    fn outside(&self, arguments: &[&str], stdin: &str) -> Run {
        Run::of(self.command(arguments), stdin)
    }

    /// As an agent, for which the store is read-only. Even the superuser's stet heeds a folder with no write permission.
    fn inside(&self, arguments: &[&str], stdin: &str) -> Run {
        let store = self.project.store();
        let contents = || Vec::from_iter(corpus::files(&store).into_iter().map(|file| (fs::read(&file).ok(), file)));
        let (before, mut command) = (contents(), self.command(arguments));
        command.env("STET_CALLER", "agent");
        fs::set_permissions(&store, Permissions::from_mode(0o500)).unwrap();
        let run = Run::of(command, stdin);
        fs::set_permissions(&store, Permissions::from_mode(0o700)).unwrap();
        assert_eq!(contents(), before);
        run
    }
}

#[test]
fn every_command_works_and_keeps_its_copies_private_and_out_of_the_project() {
    let sandbox = Sandbox::with(&[("f", "a\nb\n")]);
    let header = sandbox.inside(&["read", "f"], "").ok().header();
    let refusal = sandbox.inside(&["edit"], &format!("{header}\n@@ 1\nA\n@@ 9\nx\n")).refused();
    sandbox.inside(&["edit"], refusal.stdout.lines().last().unwrap()).ok();
    sandbox.inside(&["vi", "f"], "/b").ok();
    sandbox.inside(&["vi", "f"], "rB").ok();
    assert_eq!(sandbox.project.text("f"), "A\nB\n");
    sandbox.inside(&["undo"], "").ok();
    assert_eq!(sandbox.project.text("f"), "A\nb\n");

    assert_eq!(corpus::files(&sandbox.project.root()), [sandbox.project.path("f")]);
    let stand_in = sandbox.temporary().read_dir().unwrap().next().unwrap().unwrap();
    assert_eq!(stand_in.metadata().unwrap().mode() & 0o077, 0);
}

#[test]
fn the_stand_in_is_closed_to_agents() {
    let sandbox = Sandbox::with(&[("f", "a\n")]);
    sandbox.inside(&["read", "f"], "").ok();
    let format = sandbox.temporary().read_dir().unwrap().next().unwrap().unwrap().path().join("format");
    sandbox.inside(&["read", "--root", "../tmp", format.to_str().unwrap()], "").refused().says("the store");
}

#[test]
fn each_side_finds_the_others_blobs_and_edits() {
    let sandbox = Sandbox::with(&[("f", "a\nb\nc\n")]);
    let header = sandbox.outside(&["read", "f"], "").ok().header();
    sandbox.outside(&["edit"], &format!("{header}\n@@ 1\nA\n")).ok().says("edit 1");
    let receipt = sandbox.inside(&["edit"], &format!("{header}\n@@ 3\nC\n")).ok().says("edit 2");
    sandbox.outside(&["diff", "f", &receipt.blob()], "").ok().says("no change");
    sandbox.outside(&["undo"], "").ok().says("undid edit 2");
    sandbox.inside(&["log"], "").ok().says("undo of 2");
    assert_eq!(sandbox.project.text("f"), "A\nb\nc\n");
}

#[test]
fn forget_reaches_the_copies_that_a_sandbox_made() {
    let sandbox = Sandbox::with(&[("f", "secret\n")]);
    let blob = sandbox.inside(&["read", "f"], "").ok().blob();
    sandbox.outside(&["forget"], "").ok().says("forgot 1 snapshot");
    sandbox.inside(&["diff", "f", &blob], "").refused().says("expired");
}

#[test]
#[ignore = "needs bubblewrap"]
fn where_nothing_can_be_written_reads_still_work_under_bwrap() {
    let project = Project::with(&[("f", "a\n")]);
    let read_only = |arguments: &[&str], stdin: &str| {
        let mut bwrap = project.program("bwrap");
        bwrap.args(["--ro-bind", "/", "/"]).arg(binary()).args(arguments);
        Run::of(bwrap, stdin)
    };
    read_only(&["read", "f"], "").ok().says("1\ta").says("not kept");
    assert_eq!(read_only(&["edit"], "@@@ create g\nx\n").says("STET_HOME").status, 2);
}

/// `blocked` runs a command that cannot connect.
fn check_only_unsaved_files_are_refused(project: &Project, block: impl Fn(), blocked: impl Fn(&[&str], &str) -> Run) {
    let (saved, typed) = (uri(&project.path("saved")), uri(&project.path("typed")));
    let mut plain = Lsp::start(project);
    plain.open(&saved, "word\n");
    plain.open(&typed, "word\n");
    plain.change(&typed, "word\nmore\n");
    let mut plugin = Lsp::with(project.command(&["lsp"]), json!({"initializationOptions": {"editor": true}}));
    plugin.notify("stet/unsaved", json!({"uris": []}));
    plugin.open(&saved, "");
    block();

    let grep = blocked(&["grep", "word"], "").says("@@@ closed").says("@@@ saved").says("typed open");
    assert!(!grep.stdout.contains("@@@ typed"), "{grep:?}");
    blocked(&["ls"], "").ok();
    blocked(&["edit"], "@@@ saved\n@@ s/word/new/\n").ok();
    blocked(&["read", "typed"], "").refused().says("typed open");
    blocked(&["edit"], "@@@ typed\n@@ s/word/new/\n").refused().says("typed open");
    blocked(&["edit"], "@@@ *\n@@ s/word/new/\n").refused().says("typed open");
    assert_eq!(["saved", "typed", "closed"].map(|path| project.text(path)), ["new\n", "word\n", "word\n"]);
}

const FILES: [(&str, &str); 3] = [("closed", "word\n"), ("saved", "word\n"), ("typed", "word\n")];

#[test]
fn a_socket_that_is_hidden_costs_only_the_unsaved_files() {
    let project = Project::with(&FILES);
    let hide = || {
        let sockets =
            corpus::files(&project.store()).into_iter().filter(|file| file.extension() == Some("sock".as_ref()));
        sockets.for_each(|socket| fs::remove_file(socket).unwrap());
    };
    check_only_unsaved_files_are_refused(&project, hide, |arguments, stdin| project.pipe(arguments, stdin));
}

#[test]
#[ignore = "needs strace"]
fn a_socket_that_is_forbidden_costs_only_the_unsaved_files() {
    let project = Project::with(&FILES);
    let forbidden = |arguments: &[&str], stdin: &str| {
        let mut strace = project.program("strace");
        strace.args(["-fo", "/dev/null", "-e", "trace=connect", "-e", "inject=connect:error=EPERM"]);
        strace.arg(binary()).args(arguments);
        Run::of(strace, stdin)
    };
    check_only_unsaved_files_are_refused(&project, || {}, forbidden);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_user_with_no_entry_and_no_home_can_search_under_bwrap() {
    let project = Project::with(&[("f", "a\n")]);
    let mut bwrap = project.program("bwrap");
    bwrap.args(["--ro-bind", "/", "/", "--proc", "/proc", "--unshare-user", "--uid", "54321"]);
    bwrap.arg(binary()).args(["grep", "a"]).env_remove("HOME").env_remove("STET_HOME");
    Run::of(bwrap, "").ok().says("1\ta");
}
