//! Scripts that create, move or delete files, or change several.

use stet_tests::Project;

#[test]
fn one_script_creates_moves_deletes_and_edits_files() {
    let project = Project::with(&[
        ("a.py", "def f():\n    1\n\n\ndef g():\n    2\n"),
        ("b.py", "B = 1\n"),
        ("old one.txt", "x\ny\n"),
        ("gone", "z\n"),
    ]);
    let [a, b, old, gone] = ["a.py", "b.py", "old one.txt", "gone"].map(|path| project.header(path)[4..].to_owned());
    let script = format!(
        "@@@ {b}\n@@ move {a} g after B\n@@@ create pkg/c.py\nimport re\n\n@@ copy {a} f\n\
         @@@ move {old} \"sub/new one.txt\"\n@@ 2\nY\n@@@ delete {gone}\n@@@ create empty\n"
    );
    project.edit(&script).ok().says("deleted gone").says("@@@ \"sub/new one.txt\" ");
    assert_eq!(project.text("a.py"), "def f():\n    1\n");
    assert_eq!(project.text("b.py"), "B = 1\n\n\ndef g():\n    2\n");
    assert_eq!(project.text("pkg/c.py"), "import re\n\ndef f():\n    1\n");
    assert_eq!((project.text("sub/new one.txt"), project.text("empty")), ("x\nY\n".to_owned(), String::new()));
    assert!(!project.path("gone").exists() && !project.path("old one.txt").exists());
}

#[test]
fn a_new_file_that_does_not_parse_is_made_and_the_receipt_says_so() {
    let project = Project::with(&[]);
    project.edit("@@@ create a.py\nx = 1\n  y = 2\n").ok().says("does not parse at line 2");
    assert!(!project.edit("@@@ create b.py\nx = 1\n").ok().stdout.contains("parse"));
}

#[test]
fn a_fault_in_one_file_changes_no_file() {
    let project = Project::with(&[("a", "1\n"), ("b", "2\n")]);
    let (a, b) = (project.header("a"), project.header("b"));
    for faulty in [
        format!("{b}\n@@ 5\nx\n"),
        "@@@ create b\nx\n".to_owned(),
        format!("@@@ move {} a\n", &b[4..]),
        "@@@ create n/x\n".to_owned(),
    ] {
        project.edit(&format!("{a}\n@@ 1\nchanged\n@@@ create n\nx\n{faulty}")).refused();
        assert_eq!((project.text("a"), project.text("b")), ("1\n".to_owned(), "2\n".to_owned()));
        assert!(!project.path("n").exists());
    }
}

#[test]
fn a_file_that_changed_since_is_not_deleted() {
    let project = Project::with(&[("f", "a\n")]);
    let header = project.header("f");
    project.write("f", "a\nprecious\n");
    project.edit(&format!("@@@ delete {}\n", &header[4..])).refused().says("2\tprecious");
    assert_eq!(project.text("f"), "a\nprecious\n");
}
