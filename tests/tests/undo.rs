//! `undo` and `log`.

use stet_tests::{Project, Run};

#[test]
fn undo_takes_back_creates_deletes_moves_and_edits_together() {
    let project = Project::with(&[("a", "1\n2\n"), ("b", "\u{FEFF}x\r\ny\n"), ("c", "m\nn\n")]);
    let [a, b, c] = ["a", "b", "c"].map(|path| project.header(path)[4..].to_owned());
    project
        .edit(&format!("@@@ {a}\n@@ 1\nONE\n@@@ delete {b}\n@@@ move {c} sub/deep/d\n@@ 2\nN\n@@@ create sub/e\ne\n"))
        .ok();
    project.run(&["log"]).ok().says("a +1 -1, deleted b, moved c to sub/deep/d, created sub/e");
    project.write("a", "ONE\n2\nlater\n");
    project.write("sub/deep/d", "later\nm\nN\n");

    project.run(&["undo"]).ok().says("undid edit 1");
    assert_eq!(["a", "b", "c"].map(|path| project.text(path)), ["1\n2\nlater\n", "\u{FEFF}x\r\ny\n", "later\nm\nn\n"]);
    assert!(!project.path("sub").exists());
    project.run(&["log"]).ok().says("(undone)").says("undo of 1");
}

#[test]
fn undo_steps_back_through_edits_or_takes_one_by_its_id() {
    let project = Project::with(&[("f", "a\nb\nc\n")]);
    let header = project.header("f");
    for (line, text) in [(1, "A"), (2, "B"), (3, "C")] {
        project.edit(&format!("{header}\n@@ {line}\n{text}\n")).ok().says(&format!("edit {line}"));
    }
    let undo = |arguments: &[&str], expected: &str| {
        project.run(&[&["undo"], arguments].concat()).ok();
        assert_eq!(project.text("f"), expected);
    };
    undo(&["2", "--dry-run"], "A\nB\nC\n");
    undo(&["2"], "A\nb\nC\n");
    project.run(&["undo", "2"]).refused().says("undone already");
    undo(&[], "A\nb\nc\n");
    undo(&[], "a\nb\nc\n");
    project.run(&["undo"]).refused().says("no edit to undo");
    project.run(&["undo", "99"]).refused().says("no edit 99");
    undo(&["4"], "a\nB\nc\n");
    undo(&[], "a\nb\nc\n");
}

#[test]
fn a_clash_is_refused_and_nothing_is_half_undone() {
    for (path, later) in [("a", "n = 3\n"), ("new", "x\nprecious\n"), ("gone", "again\n")] {
        let project = Project::with(&[("a", "n = 1\n"), ("gone", "g\n")]);
        let script = format!(
            "{}\n@@ 1\nn = 2\n@@@ create new\nx\n@@@ delete {}\n",
            project.header("a"),
            &project.header("gone")[4..]
        );
        project.edit(&script).ok();
        project.write(path, later);
        project.run(&["undo"]).refused().says("nothing changed");
        assert_eq!(project.text(path), later);
        assert!(project.path("new").exists() && project.text("a") != "n = 1\n");
    }
}

#[test]
fn a_forced_breakage_and_its_repair_can_both_be_undone() {
    let project = Project::with(&[("f.py", "x = (\n")]);
    project.edit("@@@ f.py live\n@@ 1\nx = ()\n").ok();
    project.run(&["undo"]).ok();
    assert_eq!(project.text("f.py"), "x = (\n");
}

#[test]
fn each_root_has_its_own_history() {
    let project = Project::with(&[("one/f", "a\n"), ("two/f", "a\n")]);
    project.pipe(&["edit", "--root", "one"], "@@@ f\n@@ s/a/b/\n").ok();
    project.run(&["undo", "--root", "two"]).refused();
    assert_eq!(project.run(&["log", "--root", "one", "--json"]).ok().json()["edits"][0]["files"][0], "f");
}

fn as_agent(project: &Project, name: &str, arguments: &[&str], script: &str) -> Run {
    let mut command = project.command(arguments);
    command.env("STET_CALLER", name);
    Run::of(command, script)
}

#[test]
fn an_edit_is_found_however_far_back_it_is_in_the_log() {
    let project = Project::with(&[]);
    for (name, path) in [("a", "first"), ("a", "second"), ("b", "third")] {
        as_agent(&project, name, &["edit"], &format!("@@@ create {path}\ntext\n")).ok();
    }
    as_agent(&project, "a", &["undo"], "").ok();
    let many: String = (0..200).map(|number| format!("@@@ create many/{number}\ntext\n")).collect();
    as_agent(&project, "b", &["edit"], &many).ok();
    as_agent(&project, "b", &["edit"], "@@@ create last\ntext\n").ok();
    project.run(&["undo", "2"]).refused().says("undone already");
    as_agent(&project, "a", &["undo"], "").ok();
    project.run(&["undo"]).ok();
    project.run(&["log", "-n", "3"]).ok().says("created last (undone)").says("and 5 older");
    let exist = ["first", "second", "third", "many", "last"].map(|path| project.path(path).exists());
    assert_eq!(exist, [false, false, true, true, false]);
}

#[test]
fn since_takes_back_one_callers_edits_as_one_and_keeps_the_rest() {
    let project = Project::with(&[("a", "1\n2\n3\n4\n5\n"), ("b", "b\r\n"), ("c", "c\n")]);
    let scripts = [
        ("ann", "@@@ a\n@@ s/5/kept/\n"),
        ("ann", "@@@ a\n@@ s/1/one/\n@@@ create sub/new\nx\n@@@ create brief\nx\n@@@ delete b live\n"),
        ("bob", "@@@ a\n@@ s/3/three/\n"),
        ("ann", "@@@ a\n@@ s/one/uno/\n@@@ sub/new\n@@ s/x/y/\n@@@ move c live d\n@@@ delete brief live\n"),
        ("ann", "@@@ move d live e\n@@ 1\nE\n@@@ create b\nanother\n"),
    ];
    for (name, script) in scripts {
        as_agent(&project, name, &["edit"], script).ok();
    }
    let names = || {
        let mut names = Vec::from_iter(project.root().read_dir().unwrap().map(|each| each.unwrap().file_name()));
        names.sort();
        names
    };
    for undo in
        [&|| as_agent(&project, "ann", &["undo", "--since", "2"], ""), &|| project.run(&["undo", "--since", "2"])]
            as [&dyn Fn() -> Run; 2]
    {
        undo().ok().says("undid edit 2 and 2 after it");
        assert_eq!(names(), ["a", "b", "c"]);
        assert_eq!(["a", "b", "c"].map(|path| project.text(path)), ["1\n2\nthree\n4\nkept\n", "b\r\n", "c\n"]);
        let log = project.run(&["log", "--json"]).json();
        assert!(log["edits"][0]["summary"].as_str().unwrap().starts_with("undo of 2,4,5: "), "{log}");
        project.run(&["undo", &log["edits"][0]["id"].to_string()]).ok();
        assert_eq!(names(), ["a", "b", "e", "sub"]);
    }
}

#[test]
fn since_changes_nothing_if_any_of_the_edits_clashes() {
    let project = Project::with(&[("a", "n = 1\n"), ("b", "m = 1\n")]);
    project.edit("@@@ a\n@@ s/1/2/\n").ok();
    project.edit("@@@ b\n@@ s/1/2/\n").ok();
    project.write("a", "n = 3\n");
    project.run(&["undo", "--since", "1"]).refused().says("conflict in a");
    assert_eq!(project.text("b"), "m = 2\n");
}

#[test]
fn an_edit_whose_copies_are_gone_says_so() {
    let project = Project::with(&[("f", "a\n")]);
    project.edit("@@@ f\n@@ s/a/b/").ok();
    project.run(&["forget"]).ok();
    project.run(&["undo"]).refused().says("f: edit 1 cannot be undone: its copies were forgotten");
    assert_eq!(project.run(&["undo", "--json"]).refused().json()["kind"], "expired");
}

#[test]
fn undo_puts_no_stray_byte_into_a_file_that_is_valid_now() {
    let project = Project::with(&[]);
    project.write("a", b"# caf\xE9\nb\n");
    project.edit(&format!("{}\n@@ 1\n# cafe\n", project.header("a"))).ok();
    project.write("a", "# cafe\nb\nc\n");
    project.run(&["undo"]).refused().says("it is valid text now");
    project.write("a", "# cafe\nb\n");
    project.run(&["undo"]).ok();
    assert_eq!(project.bytes("a"), b"# caf\xE9\nb\n");
}

#[test]
fn undo_does_not_take_another_file_for_one_that_moved() {
    let project = Project::with(&[("a", "one\ntwo\n")]);
    for script in ["@@@ a\n@@ s/one/1/\n", "@@@ move a b\n", "@@@ create a\none\nother\n"] {
        project.edit(script).ok();
    }
    project.run(&["undo", "1"]).refused().says("edit 2 moved it to b");
    project.run(&["undo", "--since", "1"]).ok();
    assert_eq!(project.text("a"), "one\ntwo\n");
}
