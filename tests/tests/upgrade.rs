//! A store that release 0.1 wrote opens whole. tests/fixtures/store-1/write says what was done in it.
#![cfg(unix)]

use std::fs;
use std::path::Path;

use stet_core::document::blob_id;
use stet_tests::{Project, Run, corpus, repository};

const WRITTEN_IN: &str = "/tmp/stet-format-1";
const NAMES: [&str; 7] = ["", "/notes.txt", "/keys.txt", "/gone.txt", "/read.txt", "/first.txt", "/second.txt"];

/// The fixture in a new place. Keys are hashes of absolute paths, so they change with it, and nothing else does.
fn moved() -> Project {
    let project = Project::with(&[]);
    let place = project.root().parent().unwrap().canonicalize().unwrap();
    let place = place.to_str().unwrap();
    let key = |top: &str, name: &str| blob_id(format!("{top}/project{name}").as_bytes())[..16].to_owned();
    let relocated = |text: &str| {
        let text = text.replace(WRITTEN_IN, place);
        NAMES.iter().fold(text, |text, name| text.replace(&key(WRITTEN_IN, name), &key(place, name)))
    };
    let fixture = repository().join("tests/fixtures/store-1");
    for file in ["project", "store"].iter().flat_map(|folder| corpus::files(&fixture.join(folder))) {
        let name = relocated(file.strip_prefix(&fixture).unwrap().to_str().unwrap());
        project.write(Path::new(place).join(name).to_str().unwrap(), relocated(&fs::read_to_string(file).unwrap()));
    }
    assert_eq!(project.text("../store/format"), "1\n");
    project
}

/// Format 1 knew no callers, so what it holds is good for any.
fn as_agent(project: &Project, arguments: &[&str], stdin: &str) -> Run {
    let mut command = project.command(arguments);
    command.env("STET_CALLER", "agent");
    Run::of(command, stdin)
}

#[test]
fn its_interrupted_commit_is_finished_and_its_log_goes_on() {
    let project = moved();
    let log = project.run(&["log"]).ok().says("finished edit 3");
    log.says("notes.txt +1 -1, deleted gone.txt").says("keys.txt +1 -1").says("first.txt +1 -1, second.txt +1 -1");
    assert_eq!(project.text("second.txt"), "new\n");
    assert_eq!(corpus::files(&project.root()).len(), 5);
    project.edit("@@@ create more.txt\nx\n").ok().says("edit 4");
    assert_eq!(project.text("../store/format"), "2\n");
}

#[test]
fn its_blobs_and_seen_lines_hold() {
    let project = moved();
    as_agent(&project, &["edit"], "@@@ notes.txt b2f931a\n@@ 3\nTHREE\n").ok();
    as_agent(&project, &["edit"], "@@@ notes.txt 5ccba2f\n@@ 5\nFIVE\n").refused().says("never shown");
    assert_eq!(project.text("notes.txt"), "ONE\ntwo\nTHREE\nfour\nfive\n");
}

#[test]
fn its_edits_can_be_undone_and_its_refused_script_retried() {
    let project = moved();
    as_agent(&project, &["undo"], "").ok().says("undid edit 3");
    as_agent(&project, &["edit"], "@@@ retry 9e13a0 without 4\n").ok();
    project.run(&["undo", "1"]).ok();
    assert_eq!([project.text("notes.txt"), project.text("gone.txt")], ["one\nTWO\nthree\nfour\nfive\n", "gone\n"]);
}

#[test]
fn its_vi_cursor_and_registers_hold() {
    let project = moved();
    as_agent(&project, &["vi", "keys.txt"], "\"ap").ok();
    assert_eq!(project.text("keys.txt"), "alpha\nbeta\nGamma\nalpha\n");
}

#[test]
fn its_copies_can_be_forgotten() {
    let project = moved();
    project.run(&["forget"]).ok().says("forgot 10 snapshots");
    assert_eq!(project.store().join("snapshots").read_dir().unwrap().count(), 0);
}
