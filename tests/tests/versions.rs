//! The edit, test, edit loop: a caller who knows several versions of a file, and some of its lines.

use stet_tests::{Project, Run};

const FILE: &str = "def area(w, h):\n    size = w * h\n    check(size)\n    return size\n";

fn retry(run: &Run, word: &str) -> String {
    format!("@@@ retry {} {word}\n", run.stdout.lines().last().unwrap().split(' ').nth(2).unwrap())
}

fn lines(count: usize) -> String {
    (1..=count).map(|n| format!("line {n}\n")).collect()
}

/// The headers from before and after the caller puts a line at the top.
fn after_an_insert() -> (Project, String, String) {
    let project = Project::with(&[("a.py", FILE)]);
    let old = project.header("a.py");
    let new = project.edit(&format!("{old}\n@@ after 0\nimport math\n")).ok().header();
    (project, old, new)
}

#[test]
fn a_compilers_number_under_the_old_blob_is_refused() {
    let (project, old, new) = after_an_insert();
    let run = project.edit(&format!("{old}\n@@ 3\n    size = abs(w * h)\n")).refused();
    run.says(&old).says("3\t    check(size)").says(&new).says("3\t    size = w * h");
    project.edit(&format!("{new}\n@@ 3\n    size = abs(w * h)\n")).ok();
    project.edit(&format!("{old}\n@@ 3\n    check(size, 1)\n")).ok();
}

#[test]
fn an_old_number_under_the_receipts_blob_is_refused() {
    let (project, _, new) = after_an_insert();
    project.header("a.py");
    project.edit(&format!("{new}\n@@ 3\n    check(size, 1)\n")).refused().says("send numbers under the blob");
}

#[test]
fn a_line_that_has_moved_may_be_retyped_at_its_new_number() {
    let (project, _, new) = after_an_insert();
    project.edit(&format!("{new}\n@@ 4\n    check(size, 1)\n")).ok();
    project.edit(&format!("{new}\n@@ 3\n    pass\n")).refused().says("never shown");
}

#[test]
fn lines_from_a_test_run_may_be_retyped_under_the_receipts_blob() {
    let text = "import os\nlow = parse(first)\nhigh = parse(last)\nsave(path)\nwait(1)\nwait(1)\n";
    let start = |changes: bool| {
        let project = Project::with(&[("a.py", text)]);
        let read = project.run(&["read", "a.py:1"]).header();
        let insert = format!("{read}\n@@ after 1\nimport re\n");
        let header = if changes { project.edit(&insert).ok().header() } else { read };
        (project, header)
    };
    // With no edit before it; a line off; with a line too many; and one of two twins.
    let high = "high = parse(last, 10)";
    for (changes, lines, retyped) in
        [(false, "3", high), (true, "3", high), (true, "4-5", high), (true, "6", "wait(12)")]
    {
        let (project, header) = start(changes);
        project.edit(&format!("{header}\n@@ {lines}\n{retyped}\n")).refused().says("never shown");
    }
    let (project, new) = start(true);
    project.edit(&format!("{new}\n@@ 4\nhigh = parse(last, 10)\n")).ok();
    assert_eq!(project.text("a.py"), text.replace("os\n", "os\nimport re\n").replace("last", "last, 10"));
}

#[test]
fn a_line_may_be_changed_back() {
    let project = Project::with(&[("a.py", FILE)]);
    let new = project.edit(&format!("{}\n@@ 3\n    log()\n", project.header("a.py"))).ok().header();
    project.edit(&format!("{new}\n@@ 3\n    check(size, 1)\n")).ok();
}

#[test]
fn lines_that_the_caller_wrote_count_as_seen() {
    let project = Project::with(&[]);
    let created = project.edit(&format!("@@@ create f\n{}", lines(30))).ok().header();
    let new = project.edit(&format!("{created}\n@@ 11-20\ntop\n{}", lines(20).split_off(lines(10).len()))).ok();
    project.edit(&format!("{}\n@@ delete 13-20\n", new.says("wrote 11-21").header())).ok();
}

#[test]
fn blank_lines_beside_what_was_shown_count_as_seen() {
    let project = Project::with(&[("a.py", "a = 1\n\n\ndef f():\n    pass\n\n\nb = 2\n")]);
    let header = project.run(&["read", "a.py:f"]).header();
    project.edit(&format!("{header}\n@@ delete 4-8\n")).refused();
    project.edit(&format!("{header}\n@@ delete 2-5\n")).ok();
}

#[test]
fn text_that_was_never_shown_is_not_removed() {
    let project = Project::with(&[("f", &lines(1000))]);
    let header = project.run(&["read", "f:1-20"]).header();
    let open_end = project.edit(&format!("{header}\n@@ 15-\nx\n")).refused().says("980 lines never shown");
    project.edit(&retry(&open_end, "")).refused();
    project.edit(&format!("{header}\n@@ vi\n:15,$d\n")).refused().says("never shown");
    project.run(&["grep", "^line (100|130)$"]).ok();
    let middle = project.edit(&format!("{header}\n@@ delete 100-130\n")).refused().says("29 lines").says("line 115");
    project.edit(&retry(&middle, "")).ok();
    project.write("f", lines(1000));
    project.edit(&retry(&open_end, "force")).ok();
    assert_eq!(project.text("f"), lines(14) + "x\n");
}

#[test]
fn a_symbols_range_from_an_outline_may_be_removed() {
    let project = Project::with(&[("a.py", &format!("def f():\n{}x = 1\n", "    a()\n".repeat(80)))]);
    project.edit(&format!("{}\n@@ delete 1-81\n", project.run(&["outline", "a.py"]).header())).ok();
}

#[test]
fn what_checks_itself_needs_no_read() {
    let project = Project::with(&[("a.py", FILE)]);
    project.edit("@@@ a.py\n@@ 3 s/size/w/\n").ok().says("3\t    check(w)");
    project.edit("@@@ a.py\n@@ 2 s/check/x/\n").refused().says("it is in line 3");
    project.edit("@@@ a.py\n@@ 3 s/.*/    pass/r\n").refused().says("needs the blob");
    project.edit("@@@ move a.py b.py\n").ok();
    assert_eq!(project.text("b.py"), FILE.replace("check(size", "check(w"));
}

#[test]
fn what_was_written_since_a_blob_is_found_or_shown() {
    let project = Project::with(&[("a.py", FILE)]);
    let old = project.header("a.py");
    project.edit(&format!("{old}\n@@ after $\ndef next(n):\n    return n + 1\n")).ok();
    project.edit(&format!("{old}\n@@ s/+ 1/+ 2/\n@@ 2 s/w * h/h * w/\n")).ok();
    project.edit(&format!("{old}\n@@ replace next\ndef next(n):\n    return n + 3\n")).ok();
    let expected = FILE.replace("w * h", "h * w") + "def next(n):\n    return n + 3\n";
    assert_eq!(project.text("a.py"), expected);
    project.write("a.py", format!("{expected}def theirs():\n    pass\n"));
    let run = project.edit(&format!("{old}\n@@ delete theirs\n")).refused().says("7\tdef theirs():");
    project.edit(&format!("{}\n@@ delete theirs\n", run.header())).ok();
}

#[test]
fn a_line_may_be_changed_twice_by_its_old_number() {
    let (project, old, _) = after_an_insert();
    project.edit(&format!("{old}\n@@ 3 s/check/verify/\n")).ok();
    project.edit(&format!("{old}\n@@ 3 s/verify/assert_ok/\n")).ok().says("4\t    assert_ok(size)");
}

#[test]
fn a_whole_file_pattern_does_not_miss_what_was_written_since() {
    let project = Project::with(&[("a.py", "a = old()\n\nb = 1\n")]);
    let old = project.header("a.py");
    project.write("a.py", "a = old()\n\nb = old() + 1\n");
    let run = project.edit(&format!("{old}\n@@ s/old()/new()/\n")).refused().says("3\tb = old() + 1");
    project.edit(&format!("{}\n@@ s/old()/new()/\n", run.header())).ok();
    project.write("a.py", "import os\na = old()\n\nb = 2\n");
    project.edit(&format!("{old}\n@@ s/old()/new()/\n")).ok();
}

#[test]
fn a_script_with_no_blob_does_not_apply_twice() {
    for script in
        ["@@@ a.py\n@@ s/import os/import os, sys/\n", "@@@ *.py\n@@ s/os/os, sys/\n", "@@@ a.py\n@@ after $\nmain()\n"]
    {
        let project = Project::with(&[("a.py", "import os\n")]);
        project.edit(script).ok();
        let once = project.text("a.py");
        project.edit(script).refused().says("there already");
        assert_eq!(project.text("a.py"), once);
    }
}

#[test]
fn a_new_line_is_no_repeat_of_one_that_only_ends_like_it() {
    let project = Project::with(&[("a.py", "max = 1\n")]);
    project.edit("@@@ a.py\n@@ after $\nx = 1\n").ok();
    project.edit("@@@ a.py\n@@ after $\nx = 1\n").refused().says("there already");
}
