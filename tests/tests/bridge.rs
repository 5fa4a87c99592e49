//! Other processes reaching the documents that a `stet lsp` has open.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use stet_tests::lsp::{Lsp, uri};
use stet_tests::{Project, Run};

fn project() -> Project {
    Project::with(&[("a.txt", "one\ntwo\n"), ("b.txt", "one\ntwo\n"), ("closed.txt", "one\ntwo\n")])
}

/// An editor in which a line has been typed at the top of `path`.
fn typing_in(project: &Project, path: &str, line: &str) -> (Lsp, String) {
    let (mut lsp, file) = (Lsp::start(project), uri(&project.path(path)));
    lsp.open(&file, &format!("{line}\n{}", project.text(path)));
    (lsp, file)
}

fn shout(project: &Project, paths: &[&str]) -> String {
    paths.iter().map(|path| format!("{}\n@@ 2\nTWO\n", project.header(path))).collect()
}

fn signal(lsp: &Lsp, name: &str) {
    assert!(Command::new("/bin/sh").args(["-c", &format!("kill {name} {}", lsp.pid())]).status().unwrap().success());
}

fn entries(store: &Path) -> Vec<PathBuf> {
    store.join("editors").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn every_command_works_on_the_buffer() {
    let project = project();
    let script = shout(&project, &["a.txt", "closed.txt"]);
    let (mut lsp, file) = typing_in(&project, "a.txt", "typed");
    project.run(&["read", "a.txt"]).ok().says("1\ttyped");
    project.run(&["grep", "typed"]).ok().says("a.txt");

    lsp.serve(|| project.edit(&script)).ok().says("unsaved");
    assert_eq!((lsp.text(&file), project.text("closed.txt").as_str()), ("typed\none\nTWO\n", "one\nTWO\n"));
    lsp.serve(|| project.run(&["undo"])).ok();
    assert_eq!((lsp.text(&file), project.text("closed.txt").as_str()), ("typed\none\ntwo\n", "one\ntwo\n"));
    lsp.serve(|| project.run(&["vi", "a.txt", "-c", ":%s/typed/keyed/"])).ok();
    assert_eq!((lsp.text(&file), project.text("a.txt").as_str()), ("keyed\none\ntwo\n", "one\ntwo\n"));
}

#[test]
fn a_document_opened_through_a_link_is_found() {
    let project = project();
    std::os::unix::fs::symlink("a.txt", project.path("link.txt")).unwrap();
    let script = shout(&project, &["a.txt"]);
    let (mut lsp, link) = typing_in(&project, "link.txt", "typed");
    lsp.serve(|| project.edit(&script)).ok();
    assert_eq!(lsp.text(&link), "typed\none\nTWO\n");
}

#[test]
fn one_server_reaches_the_documents_of_another() {
    let project = project();
    let (_first, _) = typing_in(&project, "a.txt", "typed");
    let read = Lsp::start(&project).command("stet.read", json!({ "path": "a.txt" }));
    assert!(read["text"].as_str().unwrap().contains("typed"), "{read}");
}

#[test]
fn different_unsaved_texts_are_refused() {
    let project = project();
    let script = shout(&project, &["a.txt"]);
    let _editors = (typing_in(&project, "a.txt", "mine"), typing_in(&project, "a.txt", "yours"));
    project.edit(&script).refused().says("unsaved");
}

#[test]
fn a_script_over_two_editors_is_all_or_nothing() {
    let project = project();
    let script = shout(&project, &["a.txt", "b.txt", "closed.txt"]);
    // Editors are served in an order of stet's choosing, so let each be the one that declines.
    let mut editors = [typing_in(&project, "a.txt", "typed"), typing_in(&project, "b.txt", "typed")];
    for _ in 0..2 {
        editors.swap(0, 1);
        let [(willing, file), (unwilling, _)] = &mut editors;
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let request = unwilling.expect("workspace/applyEdit");
                unwilling.reply(&request, json!({ "applied": false, "failureReason": "not today" }));
            });
            willing.serve(|| project.edit(&script)).refused().says("not today");
        });
        assert_eq!((willing.text(file), project.text("closed.txt").as_str()), ("typed\none\ntwo\n", "one\ntwo\n"));
    }
}

#[test]
fn a_dead_editor_is_ignored_and_cleared() {
    let project = project();
    let script = shout(&project, &["a.txt"]);
    drop(typing_in(&project, "a.txt", "lost"));
    assert_ne!(entries(&project.store()), [] as [PathBuf; 0]);
    project.edit(&script).ok();
    assert_eq!((project.text("a.txt").as_str(), entries(&project.store())), ("one\nTWO\n", vec![]));
}

#[test]
fn a_living_editor_that_cannot_be_reached_is_not_written_under() {
    let project = project();
    let script = shout(&project, &["a.txt"]);
    let _editor = typing_in(&project, "a.txt", "typed");
    let socket = entries(&project.store()).into_iter().find(|path| path.extension().unwrap() == "sock");
    std::fs::remove_file(socket.unwrap()).unwrap();
    project.edit(&script).refused().says("restart");
}

#[test]
fn a_server_returns_to_a_store_that_was_deleted() {
    let project = project();
    let (mut lsp, _) = typing_in(&project, "a.txt", "typed");
    std::fs::remove_dir_all(project.store()).unwrap();
    lsp.open(&uri(&project.path("b.txt")), "");
    project.run(&["read", "a.txt"]).ok().says("typed");
}

#[test]
fn a_stopped_server_holds_up_only_its_own_files() {
    let project = project();
    let (open, closed) = (shout(&project, &["a.txt"]), shout(&project, &["closed.txt"]));
    let (mut lsp, file) = typing_in(&project, "a.txt", "typed");
    signal(&lsp, "-STOP");
    project.edit(&closed).ok();
    project.edit(&open).refused().says("not answering");
    signal(&lsp, "-CONT");
    lsp.settle();
    assert_eq!((lsp.text(&file), project.text("a.txt").as_str()), ("typed\none\ntwo\n", "one\ntwo\n"));
}

#[test]
fn an_edit_whose_sender_gave_up_on_the_server_is_taken_back() {
    let project = project();
    let script = shout(&project, &["a.txt"]);
    let (mut lsp, file) = typing_in(&project, "a.txt", "typed");
    std::thread::scope(|scope| {
        let agent = scope.spawn(|| project.edit(&script));
        let request = lsp.expect("workspace/applyEdit");
        signal(&lsp, "-STOP");
        lsp.apply(&request);
        agent.join().unwrap().refused().says("not answering");
    });
    signal(&lsp, "-CONT");
    let opposite = lsp.expect("workspace/applyEdit");
    lsp.apply(&opposite);
    assert_eq!(lsp.text(&file), "typed\none\ntwo\n");
}

#[test]
fn the_socket_is_private_however_long_the_stores_path() {
    let project = project();
    for store in [project.store(), project.store().join("long".repeat(40))] {
        let command = |args: &[&str]| {
            let mut command = project.command(args);
            command.env("STET_HOME", &store);
            command
        };
        let mut lsp = Lsp::with(command(&["lsp"]), json!({}));
        lsp.open(&uri(&project.path("a.txt")), "typed\n");
        Run::of(command(&["read", "a.txt"]), "").ok().says("typed");

        let listing = entries(&store).into_iter().find(|path| path.extension().unwrap() == "json").unwrap();
        let listing: Value = serde_json::from_slice(&std::fs::read(listing).unwrap()).unwrap();
        let socket = Path::new(listing["socket"].as_str().unwrap());
        assert_eq!(socket.parent().unwrap().metadata().unwrap().permissions().mode() & 0o077, 0);
        drop(lsp);
        Run::of(command(&["read", "a.txt"]), "").ok().says("two");
        assert!(!socket.exists() && socket.parent().unwrap().exists() == socket.starts_with(&store));
    }
}
