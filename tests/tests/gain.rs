//! `stet gain`, on a history made by real edits.

use serde_json::json;
use stet_tests::Project;

const LINE: &str = "a line of forty bytes, with its ending.\n";

#[test]
fn counts_edits_merges_and_refusals_and_charges_for_all_that_was_sent() {
    let project = Project::with(&[("a.txt", &format!("first\n{}middle\nx\ny\nz\nlast\n", LINE.repeat(10)))]);
    project.run(&["gain"]).ok().says("no edits yet");
    let header = project.header("a.txt");
    let scripts = ["delete 2-11", "99\npast the end", "16\nend"].map(|rest| format!("{header}\n@@ {rest}\n"));
    project.edit(&scripts[0]).ok();
    project.edit(&scripts[1]).refused();
    project.pipe(&["edit", "--dry-run"], &scripts[2]).ok();
    project.edit(&scripts[2]).ok();
    project.run(&["undo"]).ok();

    let sent = scripts.concat().len();
    let deletion = "a.txt".len() + 10 * LINE.len();
    let replacement = deletion + "a.txt".len() + "last\n".len() + "end\n".len();
    let saved = replacement / 4 - sent / 4;
    let expected = json!({"edits": 2, "changes": 2, "merges": 1, "refusals": 1, "roundTrips": 3,
        "sentBytes": sent, "replacementBytes": replacement, "tokensSaved": saved});
    assert_eq!(project.run(&["gain", "--json"]).ok().json()["total"], expected);
    let written = format!("tokens written: {}, against {} as old/new", sent / 4, replacement / 4);
    project.run(&["gain"]).ok().says("3 round trips").says(&written).says("4 bytes a token");
}

#[test]
fn old_new_is_not_charged_for_more_than_it_would_send() {
    let old_new = |script: &str| {
        let project = Project::with(&[("a.txt", &LINE.repeat(20))]);
        project.edit(script).ok();
        project.run(&["gain", "--json"]).ok().json()["total"]["replacementBytes"].clone()
    };
    assert_eq!(old_new("@@@ a.txt\n@@ s/forty/fifty/\n"), "a.txtfortyfifty".len());
    assert_eq!(old_new("@@@ a.txt\n@@ after $\nend\n"), "a.txt".len() + 2 * LINE.trim_end().len() + "end\n".len());
    assert_eq!(old_new("@@@ create b.txt\nnew\n"), "b.txtnew\n".len());
    assert_eq!(old_new("@@@ move a.txt b.txt\n"), "a.txtb.txt".len());
}

#[test]
fn charts_each_day_to_scale_with_losses_shown() {
    let project = Project::with(&[]);
    project.edit("@@@ create a.txt\na\n").ok();
    let log = project.store().join("history").read_dir().unwrap().next().unwrap().unwrap().path();
    let record = |(day, sent, replacement)| {
        format!("{}\n", json!({"time": day * 86_400, "script_bytes": sent, "replacement_bytes": replacement}))
    };
    std::fs::write(log, [(0, 0, 40), (1, 0, 200), (1, 0, 200), (3, 40, 0)].map(record).concat()).unwrap();
    let mut command = project.command(&["gain", "--days", "2"]);
    command.env("TZ", "UTC");
    let chart = format!("by day:\n1970-01-02     100 {}\n1970-01-04     -10 ░░░░\n\n", "█".repeat(40));
    stet_tests::Run::of(command, "").ok().says("10, against 110").says(&chart);
}
