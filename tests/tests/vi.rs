//! `stet vi` and `@@ vi`, end to end.

use stet_tests::{Project, Run};

const NOTES: &str = "alpha one\nbeta two\ngamma three\n";

fn notes() -> Project {
    Project::with(&[("notes.txt", NOTES)])
}

fn vi(project: &Project, script: &str) -> Run {
    project.pipe(&["vi", "notes.txt"], script)
}

#[test]
fn renames_substitutes_and_inserts_in_php() {
    let before = "<?php\nfunction total($old_name) {\n    $kind = TYPE_A;\n    $result = $old_name + TYPE_A;\n    \
        log($old_name);\n    check($old_name);\n}\n";
    let project = Project::with(&[("a.php", before)]);
    let script = "/old_name\nciw new_name\nn.n.n.\n:s/TYPE_A/TYPE_B/g\nG\nO    return $result;\n";
    project.pipe(&["vi", "a.php"], script).ok().says("whole file").says("cursor at line 7, column 19");
    let after =
        before.replace("old_name", "new_name").replace("TYPE_A", "TYPE_B").replace("}", "    return $result;\n}");
    assert_eq!(project.text("a.php"), after);
}

#[test]
fn a_receipt_shows_only_the_start_of_typed_lines() {
    vi(&notes(), "ofirst<CR>second<CR>third").ok().says("\n2\tfirst\n… to 4\ndone");
}

#[test]
fn state_lasts_between_processes() {
    let project = notes();
    vi(&project, "ma\"ayw/t[wh]\nciw 2").ok();
    vi(&project, "A!").ok();
    vi(&project, "n.`a\"aP").ok();
    assert_eq!(project.text("notes.txt"), "alpha alpha one\nbeta 2!\ngamma three!\n");
}

#[test]
fn the_cursor_and_marks_follow_other_peoples_edits() {
    let project = notes();
    vi(&project, "Gma/two").ok().says("cursor at line 2, column 6");
    project.write("notes.txt", format!("new\nlines\n{NOTES}"));
    vi(&project, "D'aI> ").ok();
    assert_eq!(project.text("notes.txt"), "new\nlines\nalpha one\nbeta \n> gamma three\n");
}

#[test]
fn a_script_that_needs_a_gone_cursor_is_refused() {
    let project = notes();
    vi(&project, "/two").ok();
    project.write("notes.txt", "alpha one\ngamma three\n");
    vi(&project, "dd").refused().says("has gone");
    vi(&project, "ggdd").ok();
    assert_eq!(project.text("notes.txt"), "gamma three\n");
}

#[test]
fn a_dry_run_and_a_refusal_leave_the_file_and_the_state_alone() {
    let project = notes();
    vi(&project, "/two").ok();
    project.pipe(&["vi", "notes.txt", "--dry-run"], ":%s/three/3/").ok().says("+gamma 3");
    vi(&project, "ggdd\n/gamma tree").refused().says("vi line 2").says("3\tgamma three");
    assert_eq!(project.text("notes.txt"), NOTES);
    vi(&project, "D").ok();
    assert_eq!(project.text("notes.txt"), "alpha one\nbeta \ngamma three\n");
}

#[test]
fn line_numbers_need_a_blob_and_merge_from_it() {
    let project = notes();
    vi(&project, ":2d").refused().says("needs a blob");
    vi(&project, "2Gdd").refused().says("needs a blob");
    let header = project.header("notes.txt");
    project.write("notes.txt", format!("new\n{NOTES}"));
    project.edit(&format!("{header}\n@@ vi\n:2\nA!\n")).ok();
    vi(&project, "A?").ok();
    assert_eq!(project.text("notes.txt"), "new\nalpha one\nbeta two!?\ngamma three\n");
}

#[test]
fn a_numbered_line_must_have_been_seen() {
    let project = Project::with(&[("notes.txt", &NOTES.repeat(20))]);
    let blob = project.run(&["read", "notes.txt:1-3"]).ok().blob();
    project.pipe(&["vi", "notes.txt", &blob], ":40d").refused();
    project.pipe(&["vi", "notes.txt", &blob], ":3d").ok();
}

#[test]
fn guards_and_undo_apply() {
    let project = Project::with(&[("a.py", "def f():\n    return (1)\n")]);
    project.run(&["vi", "a.py", "-c", "G$x"]).refused();
    project.run(&["vi", "a.py", "-c", "G$x", "--force"]).ok();
    project.run(&["undo"]).ok();
    assert_eq!(project.text("a.py"), "def f():\n    return (1)\n");
}

#[test]
fn line_endings_a_bom_and_a_missing_final_newline_stay() {
    let project = Project::with(&[("notes.txt", "\u{feff}one\r\ntwo")]);
    vi(&project, ":%s/$/;/\r\nggonew\r\nGolast\r\n").ok();
    assert_eq!(project.text("notes.txt"), "\u{feff}one;\r\nnew\r\ntwo;\r\nlast");
}

#[test]
fn reads_files_within_the_root_and_standard_input() {
    let project = Project::with(&[("notes.txt", "a\n"), ("more.txt", "b\r\n")]);
    vi(&project, ":r more.txt").ok();
    project.pipe(&["vi", "notes.txt", "-c", ":$r -"], "c").ok();
    project.write("../outside.txt", "secret\n");
    vi(&project, ":r ../outside.txt").refused();
    vi(&project, ":r missing.txt").refused();
    vi(&project, ":r -").refused().says("-c");
    assert_eq!(project.text("notes.txt"), "a\nb\nc\n");
}

#[test]
fn the_receipt_says_how_each_lenient_reading_was_taken() {
    for (script, after, note) in [
        (r":%s/b\)/x)/", "f(a, x)\ng(c)\n", "stray backslashes"),
        (r":%s/g\(c\)/x/", "f(a, b)\nx\n", "as parentheses"),
        ("%s/a/x/", "f(x, b)\ng(c)\n", "as `:%s/a/x/`"),
        ("g/g/d", "f(a, b)\n", "as `:g/g/d`"),
        ("/c/d", "f(a, b)\n", "as `:/c/d`"),
        (r":%s/(\w+), (\w+)/\2, $1/", "f(b, a)\ng(c)\n", "extended regex"),
        ("dd\n:wq", "g(c)\n", "do nothing"),
        (":s/c/x/g", "f(a, b)\ng(x)\n", "whole file"),
    ] {
        let project = Project::with(&[("notes.txt", "f(a, b)\ng(c)\n")]);
        vi(&project, script).ok().says(note);
        assert_eq!(project.text("notes.txt"), after, "{script}");
    }
}

#[test]
fn unsafe_and_runaway_scripts_change_nothing() {
    let project = notes();
    for (action, words) in [
        (":!touch made", "shell"),
        (":%!sort", "shell"),
        (":r !touch made", "shell"),
        (":w made", "its own file"),
        (r":s/a/\=system('touch made')/", "expression"),
        (":s/a/a && b/", r"\&\&"),
        ("qq0@qq@q", "macro runs"),
        ("2000000p", "for a count"),
        ("1000Ax<Esc>yy1000000p", "MiB"),
    ] {
        vi(&project, &format!("x\n{action}")).refused().says(words);
    }
    assert_eq!(project.text("notes.txt"), NOTES);
    assert!(!project.path("made").exists());
}

#[test]
fn a_refusal_offers_force_only_where_that_helps() {
    let project = Project::with(&[("a.py", "f(1)\n")]);
    project.run(&["vi", "a.py", "-c", "$x"]).refused().says("--force");
    assert!(!project.run(&["vi", "a.py", "-c", "/g"]).refused().stdout.contains("force"));
    project.run(&["vi", "a.py", "-c", "$x", "--force"]).ok();
}
