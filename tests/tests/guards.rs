//! The two guards, and the way back from a refusal.

use stet_tests::{Project, Run};

fn lines(count: usize) -> String {
    (1..=count).map(|n| format!("line {n}\n")).collect()
}

fn retry_line(run: &Run) -> &str {
    let line = run.stdout.lines().last().unwrap();
    assert!(line.starts_with("@@@ retry "), "{}", run.stdout);
    line
}

fn retry_id(run: &Run) -> &str {
    retry_line(run).split(' ').nth(2).unwrap()
}

#[test]
fn unseen_lines_are_refused_and_shown_so_that_the_next_try_passes() {
    let project = Project::with(&[("f", &lines(50))]);
    let header = project.run(&["read", "f:1-10"]).header();
    let run = project
        .edit(&format!("{header}\n@@ delete 8-30\n"))
        .refused()
        .says("line 30 was never shown")
        .says("30\tline 30");
    assert_eq!(project.text("f"), lines(50));
    project.edit(&format!("@@@ retry {}\n", retry_id(&run))).ok();
    assert_eq!(project.text("f").lines().count(), 27);
}

#[test]
fn a_new_blob_keeps_only_the_numbers_that_did_not_move() {
    let project = Project::with(&[("f", &lines(50))]);
    let new = project.edit(&format!("{}\n@@ after 20\nadded\n@@ 5\nfive\n", project.header("f"))).ok().header();
    project.edit(&format!("{new}\n@@ 40\nx\n")).refused().says("40\tline 39");
    project.edit(&format!("{new}\n@@ 45 s/line/x/\n")).refused().says("it also matches line 45");
    project.edit(&format!("{new}\n@@ after 0\n@@ copy 30\n")).refused().says("never shown");
    project.edit(&format!("{new}\n@@ delete 3-20\n@@ 21\nADDED\n@@ after $\nend\n")).ok();
}

#[test]
fn numbers_that_someone_else_moved_are_unseen_under_the_merged_blob() {
    let project = Project::with(&[("f", &lines(50))]);
    let header = project.header("f");
    project.write("f", lines(50).replace("line 10\n", "line 10\ntheirs\n"));
    let new = project.edit(&format!("{header}\n@@ 40\nforty\n")).ok().says("merged").says("41 was: line 40").header();
    project.edit(&format!("{new}\n@@ 20\nx\n")).refused();
    project.edit(&format!("{new}\n@@ 5\nx\n")).ok();
}

#[test]
fn a_blob_still_works_after_many_edits_that_each_shift_the_lines_below() {
    let project = Project::with(&[("f", &lines(130))]);
    let header = project.header("f");
    let mut order: Vec<usize> = (1..=130).collect();
    fastrand::Rng::with_seed(7).shuffle(&mut order);
    for n in order {
        project.edit(&format!("{header}\n@@ {n}\nfirst {n}\nsecond {n}\n")).ok();
    }
    assert_eq!(project.text("f"), (1..=130).map(|n| format!("first {n}\nsecond {n}\n")).collect::<String>());
}

#[test]
fn an_edit_that_breaks_a_file_is_refused_unless_forced() {
    for (path, file, directives, forced) in [
        ("f.rs", "fn f() {\n    a();\n}\n", "@@ 2\n    b();\n}\n", "fn f() {\n    b();\n}\n}\n"),
        ("f.py", "def f():\n    a()\n    b()\n", "@@ 3\n        c()\n", "def f():\n    a()\n        c()\n"),
    ] {
        let project = Project::with(&[(path, file)]);
        let script = format!("{}\n{directives}", project.header(path));
        let run = project.edit(&script).refused().says("would no longer parse");
        assert_eq!(project.text(path), file);
        project.edit(&format!("@@@ retry {} force\n", retry_id(&run))).ok();
        assert_eq!(project.text(path), forced);
        project.edit(&format!("{}\n@@ after $\n(\n", project.header(path))).ok();
        project.write(path, file);
        project.pipe(&["edit", "--force"], &script).ok();
    }
}

#[test]
fn fifty_directives_with_one_fault_are_mended_by_sending_that_one() {
    let file: String = (1..=50).map(|n| format!("fn f{n}() {{\n    old({n});\n}}\n")).collect();
    for fault in ["@@ 80 s/absent/new/\n", "@@ 80\n    if x {\n", "@@ 80 s/old/new\n", "@@ 80\n    new(\n@@ copy 999\n"]
    {
        let project = Project::with(&[("f.rs", &file)]);
        let header = project.header("f.rs");
        let directive = |n: usize| if n == 27 { fault.to_owned() } else { format!("@@ {} s/old/new/\n", n * 3 - 1) };
        let run = project.edit(&format!("{header}\n{}", (1..=50).map(directive).collect::<String>())).refused();
        assert!(retry_line(&run).ends_with(" without 28"), "{}", run.stdout);
        project.edit(&format!("{}\n{header}\n@@ 80 s/old/new/\n", retry_line(&run))).ok();
        assert_eq!(project.text("f.rs"), file.replace("old", "new"));
    }
}

#[test]
fn a_slip_is_found_wherever_it_is_among_many_changes() {
    let file: String = (1..=20).map(|n| format!("fn f{n}() {{\n    old({n});\n}}\n")).collect();
    let project = Project::with(&[("f.rs", &file)]);
    let header = project.header("f.rs");
    for slip in 1..=20 {
        let directive = |n: usize| format!("@@ {} s/old/{}/\n", n * 3 - 1, if n == slip { "new +* =" } else { "new" });
        let run = project.edit(&format!("{header}\n{}", (1..=20).map(directive).collect::<String>())).refused();
        assert!(retry_line(&run).ends_with(&format!(" without {}", slip + 1)), "{}", run.stdout);
    }
}

#[test]
fn a_conflict_is_mended_under_the_live_blob_and_the_rest_is_kept() {
    let project = Project::with(&[("f", &lines(9))]);
    let header = project.header("f");
    project.write("f", format!("top\n{}", lines(9).replace("line 5", "line five")));
    let run =
        project.edit(&format!("{header}\n@@ 1\nONE\n@@ 5\nline 55\n")).refused().says("conflict").says("6\tline five");
    project.edit(&format!("{}\n{}\n@@ 6\nline five five\n", retry_line(&run), run.header())).ok();
    assert_eq!(
        project.text("f"),
        format!("top\n{}", lines(9).replace("line 1", "ONE").replace("line 5", "line five five"))
    );
}

#[test]
fn a_retry_that_is_refused_can_be_retried() {
    let project = Project::with(&[("f", &lines(3))]);
    let header = project.header("f");
    let first = project.edit(&format!("{header}\n@@ 1\nA\n@@ 9\nx")).refused();
    let second = project.edit(&format!("{}\n{header}\n@@ 8\nx\n", retry_line(&first))).refused();
    project
        .edit(&format!("@@@ retry {} without 3\n", retry_id(&first)))
        .refused()
        .says("no directive starts on line 3");
    project.edit("@@@ retry abcdef\n").refused().says("no refused script");
    project.edit(&format!("{}\n{header}\n@@ 3\nC\n", retry_line(&second))).ok();
    assert_eq!(project.text("f"), "A\nline 2\nC\n");
}

#[test]
fn the_receipt_says_when_a_file_is_too_large_to_guard() {
    let project = Project::with(&[("a.py", &format!("a = 1\n# {}\n", "x".repeat(17 << 20)))]);
    project.edit("@@@ a.py\n@@ s/a = 1/a = (/\n").ok().says("its syntax was not checked: it is too large to parse");
}

#[test]
fn a_retry_from_another_folder_is_refused() {
    let project = Project::with(&[("a", "old\n"), ("sub/a", "old\n"), (".git/HEAD", "")]);
    let in_sub = |script: &str| {
        let mut command = project.command(&["edit"]);
        command.current_dir(project.path("sub"));
        Run::of(command, script)
    };
    let retry = format!("{}\n", retry_line(&in_sub("@@@ a\n@@ s/old/new/\n@@ s/zz/y/\n").refused()));
    project.edit(&retry).refused().says("send the retry from that folder");
    in_sub(&retry).ok();
    assert_eq!(["a", "sub/a"].map(|path| project.text(path)), ["old\n", "new\n"]);
}

#[test]
fn a_refused_header_is_asked_for_with_its_directives() {
    let project = Project::with(&[("a", "a\n"), ("b", "one\n")]);
    project.edit("@@@ move b a\n@@ s/one/1/\n").refused().says("each refused header with all its directives");
}
