//! Edits sent against a snapshot, after someone else has changed the file.

use stet_tests::{Project, Run};

/// Reads `before`, lets someone write `live`, and sends `directives` against the read.
fn send(path: &str, before: &str, live: &str, directives: &str) -> (Project, Run) {
    let project = Project::with(&[(path, before)]);
    let header = project.header(path);
    project.write(path, live);
    let run = project.edit(&format!("{header}\n{directives}"));
    (project, run)
}

#[track_caller]
fn check(path: &str, before: &str, live: &str, directives: &str, expected: &str) -> Run {
    let (project, run) = send(path, before, live, directives);
    let run = run.ok();
    assert_eq!(project.text(path), expected);
    run
}

#[track_caller]
fn refused(path: &str, before: &str, live: &str, directives: &str) -> Run {
    let (project, run) = send(path, before, live, directives);
    assert_eq!(project.text(path), live);
    run.refused()
}

#[test]
fn an_edit_lands_beside_later_changes() {
    check("a.txt", "a\nb\nc\n", "top\na\nb\nc\n", "@@ after 2\nx\n", "top\na\nb\nx\nc\n").says("merged");
    check("a.txt", "a\nb\nc\n", "A\nb\nc\n", "@@ 2\nB\n", "A\nB\nc\n");
    check("a.txt", "a\nb\nc\n", "\u{feff}a\r\nb\r\nC", "@@ 2\nB\n", "\u{feff}a\r\nB\r\nC");
}

#[test]
fn a_script_sent_twice_changes_nothing() {
    let project = Project::with(&[("a.py", "foo = 1\nx\nx\nx\n\ndef f():\n    a\n\ndef g():\n    b\n")]);
    let script = format!("{}\n@@ 1 s/foo/foo_bar/\n@@ delete 3\n@@ move f after g\n", project.header("a.py"));
    project.edit(&script).ok();
    let live = format!("{}\nlater()\n", project.text("a.py").replace("= 1", "= 2"));
    project.write("a.py", &live);
    project.edit(&script).ok().says("already");
    assert_eq!(project.text("a.py"), live);
}

#[test]
fn a_conflict_shows_the_live_lines_and_its_retry_keeps_the_rest() {
    let (project, run) = send("a.py", "n = 1\n\nm = 1\n", "top\nn = 3\n\nm = 1\n", "@@ 1\nn = 2\n@@ 3\nm = 2\n");
    let run = run.refused().says("changed since").says("2\tn = 3");
    let retry = run.stdout.lines().find_map(|line| Some(&line[line.find("@@@ retry")?..])).unwrap();
    project.edit(&format!("{}\n", retry.trim_end_matches('`'))).ok();
    assert_eq!(project.text("a.py"), "top\nn = 3\n\nm = 2\n");
}

#[test]
fn look_alikes_and_deleted_places_are_refused() {
    refused("a.txt", "f(\n 1,\n)\ng(\n 1,\n)\n", "g(\n 1,\n)\n", "@@ 2\n 2,\n").says("deleted since");
    refused("a.txt", "x\nx\nx\n", "x\nx\n", "@@ 2\ny\n").says("look-alike");
    refused("a.py", "def f():\n    a\nx\n", "def f():\n    b\nx\n", "@@ delete f\n");
    refused("a.py", "def f():\n    a\n\ndef g():\n    b\n", "def g():\n    b\n", "@@ move f after g\n");
}

#[test]
fn the_receipt_names_the_finer_step_and_shows_the_result() {
    let wrapped = "call(\n    one,\n    two,\n)\n";
    check("a.py", "call(one, two)\n", wrapped, "@@ 1 s/two/three/\n", &wrapped.replace("two", "three"))
        .says("layout")
        .says("3\t    three,");
    let (f, g) = ("def f():\n    a()\n", "def g():\n    b()\n    c()\n");
    check("a.py", &format!("{f}{g}"), &format!("{g}{f}"), "@@ after 2\n    z()\n", &format!("{g}{f}    z()\n"))
        .says("moved");
    check(
        "a.rs",
        "fn f(a: u8) -> u8 {}\n",
        "fn f(a: i8) -> u8 {}\n",
        "@@ 1 s/-> u8/-> u32/\n",
        "fn f(a: i8) -> u32 {}\n",
    )
    .says("word");
    check("a.rs", "use a::{x, y};\n", "use a::{x, y, p};\n", "@@ 1\nuse a::{x, y, q};\n", "use a::{x, y, p, q};\n")
        .says("list");
}

#[test]
fn white_space_in_a_makefile_is_no_layout() {
    refused("Makefile", "all:\n\tcc -o a  a.c\n", "all:\n\tcc -o a a.c\n", "@@ delete 2\n");
}

#[test]
fn undo_merges_through_a_formatter() {
    let project = Project::with(&[("a.py", "call(one, two)\n")]);
    project.edit(&format!("{}\n@@ 1 s/two/three/\n", project.header("a.py"))).ok();
    project.write("a.py", "call(\n    one,\n    three,\n)\n");
    project.run(&["undo"]).ok();
    assert_eq!(project.text("a.py"), "call(\n    one,\n    two,\n)\n");
}

#[test]
fn many_edits_from_one_blob_all_land() {
    let line = |number: usize| format!("line {number}\n");
    let project = Project::with(&[("a.txt", &(1..=130).map(line).collect::<String>())]);
    let header = project.header("a.txt");
    let mut order: Vec<usize> = (1..=130).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut order);
    for number in order {
        project.edit(&format!("{header}\n@@ {number}\nnew {number}\nmore\n")).ok();
    }
    assert_eq!(project.text("a.txt"), (1..=130).map(|number| format!("new {number}\nmore\n")).collect::<String>());
}

#[test]
fn many_processes_edit_and_append_at_once() {
    let project = Project::with(&[("a.txt", &(1..=32).map(|number| format!("line {number}\n")).collect::<String>())]);
    let header = project.header("a.txt");
    std::thread::scope(|scope| {
        for number in 1..=32 {
            let (project, script) =
                (&project, format!("{header}\n@@ {number}\nown {number}\n@@ after $\nadded by {number}\n"));
            scope.spawn(move || project.edit(&script).ok());
        }
    });
    let text = project.text("a.txt");
    let mut lines: Vec<&str> = text.lines().collect();
    lines[32..].sort_by_key(|line| line.rsplit(' ').next().unwrap().parse::<usize>().unwrap());
    let expected = ["own", "added by"].iter().flat_map(|words| (1..=32).map(move |number| format!("{words} {number}")));
    assert_eq!(lines, expected.collect::<Vec<_>>());
}

#[test]
fn places_are_carried_exactly_through_logged_edits() {
    // By the texts alone, any of the three `x` could be the one that went, or the new one.
    for (first, expected) in [("@@ delete 1\n", "x\ny\n"), ("@@ after 1\nx\n", "x\nx\nx\ny\n")] {
        let project = Project::with(&[("a.txt", "x\nx\nx\n")]);
        let header = project.header("a.txt");
        project.edit(&format!("{header}\n{first}")).ok();
        project.edit(&format!("{header}\n@@ 3\ny\n")).ok();
        assert_eq!(project.text("a.txt"), expected);
    }
}

#[test]
fn only_what_someone_else_changed_after_them_is_matched() {
    let project = Project::with(&[("a.txt", "x\nx\nx\n")]);
    let header = project.header("a.txt");
    project.edit(&format!("{header}\n@@ delete 3\n")).ok();
    project.write("a.txt", "x\nx\nend\n");
    project.edit(&format!("{header}\n@@ 1\ny\n")).ok();
    assert_eq!(project.text("a.txt"), "y\nx\nend\n");
}

#[test]
fn an_edit_and_its_undo_keep_to_their_line_when_its_block_is_wrapped() {
    let before = "def f(a):\n    if a:\n        close()\n    work(a)\n    close()\n";
    let wrapped = "def f(a):\n    with lock:\n        if a:\n            close()\n        work(a)\n        close()\n";
    let retyped = format!("@@ 2-5\n{}", &wrapped["def f(a):\n".len()..]);
    for wrap in [retyped.as_str(), "@@ before 2\n    with lock:\n@@ indent 2-5 +4\n"] {
        for scripts in [[wrap, "@@ 3 s/close/abort/\n"], ["@@ 3 s/close/abort/\n", wrap]] {
            let project = Project::with(&[("a.py", before)]);
            let header = project.header("a.py");
            scripts.iter().for_each(|script| drop(project.edit(&format!("{header}\n{script}")).ok()));
            let both = wrapped.replacen("close", "abort", 1);
            assert_eq!(project.text("a.py"), both);
            project.run(&["undo", "1"]).ok();
            let left = if scripts[0] == wrap { before.replacen("close", "abort", 1) } else { wrapped.to_owned() };
            assert_eq!(project.text("a.py"), left);
        }
    }
}

#[test]
fn one_callers_edits_of_equal_lines_are_not_taken_for_each_other() {
    for (before, scripts, expected) in [
        ("x\nx\n", ["@@ 1 s/x/y/\n", "@@ 2 s/x/y/\n"], "y\ny\n"),
        ("x\nx\nx\nend\n", ["@@ delete 1\n", "@@ delete 2\n"], "x\nend\n"),
        ("a\nb\nc\n", ["@@ after 1\nlog\n", "@@ after 2\nlog\n"], "a\nlog\nb\nlog\nc\n"),
    ] {
        let project = Project::with(&[("a.txt", before)]);
        let header = project.header("a.txt");
        scripts.iter().for_each(|script| drop(project.edit(&format!("{header}\n{script}")).ok()));
        assert_eq!(project.text("a.txt"), expected);
    }
}
