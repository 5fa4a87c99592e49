//! What a model types and does not mean, beside text that only looks like it.

use stet_tests::Project;
use stet_tests::script::{check, refuse};

const FUNCTION: &str = "function f() {\n  a();\n  b();\n  c();\n  d();\n}\n";

#[test]
fn pasted_line_numbers_are_refused_but_a_table_is_text() {
    refuse("f.md", "a\nb\nc\n", "@@ 1-3\n1\ta\n2\tB\n3\tc\n", "line number");
    refuse("f.md", "a\nb\nc\n", "@@ 2\n     2→B\n", "line number");
    refuse("f.md", "a\nb\nc\n", "@@ 1-2\n1: a\nnew\n", "line number");
    Project::with(&[]).edit("@@@ create a.py\n1\timport os\n").refused().says("line number");
    refuse("f.js", FUNCTION, "@@ 2-3\n2\t  if (x) {\n3\t    y();\n\t  }\n", "line number");
    check("a.tsv", "1\ta\n2\tb\n3\tc\n", "@@ 2\n2\tB\n", "1\ta\n2\tB\n3\tc\n");
    check("a.tsv", "id\tname\n", "@@ after 1\n1\ta\n", "id\tname\n1\ta\n");
    check("f.md", "a\n", "@@ after 1\n```\n1\ta\n```\n", "a\n```\n1\ta\n```\n");
    Project::with(&[]).edit("@@@ create a.tsv\n1\ta\n2\tb\n").ok();
}

#[test]
fn a_diffs_marks_are_refused_but_a_patch_or_a_bullet_is_text() {
    refuse("a.js", FUNCTION, "@@ 2\n-  a();\n+  a(2);\n", "diff's mark");
    refuse("a.js", FUNCTION, "@@ after 2\n+  z();\n", "diff's mark");
    refuse("a.cfg", "k=1\n", "@@ 1\n-k=1\n+k=2\n", "diff's mark");
    refuse("a.md", "old\n", "@@ 1\n- old\n+ new\n", "diff's mark");
    check("a.md", "apples\npears\n", "@@ 1-2\n- apples\n+ pears\n", "- apples\n+ pears\n");
    check("a.txt", "5\n", "@@ 1\n-5\n", "-5\n");
    check("a.patch", " k=1\n", "@@ 1\n-k=1\n+k=2\n", "-k=1\n+k=2\n");
    check("a.js", "x = a\n  + b;\n", "@@ after 1\n  + c\n", "x = a\n  + c\n  + b;\n");
    check("a.py", "P = '''\nk\n'''\n", "@@ 2\n-k\n+j\n", "P = '''\n-k\n+j\n'''\n");
}

#[test]
fn a_note_in_place_of_code_is_refused_but_a_comment_is_text() {
    for note in ["// ... rest of the code unchanged ...", "/* ... */", "// rest stays the same", "// … other calls"] {
        refuse(
            "f.js",
            FUNCTION,
            &format!("@@ replace f\nfunction f() {{\n  z();\n  {note}\n}}\n"),
            "in place of the code",
        );
    }
    refuse("f.md", "a\nb\nc\nd\n", "@@ 1-4\nA\n… rest unchanged …\n", "in place of the code");
    for note in ["// the rest is handled by the caller", "// wait for it...", "f(...rest);"] {
        let new = format!("function f() {{\n  {note}\n}}\n");
        check("f.js", FUNCTION, &format!("@@ replace f\n{new}"), &new);
    }
    check("f.py", "def f():\n    a\n    b\n    c\n", "@@ 1-4\ndef f():\n    ...\n", "def f():\n    ...\n");
}

#[test]
fn a_directive_or_an_end_word_with_spaces_is_not_written_into_the_file() {
    refuse("f", "a\nb\nc\n", "@@ 1\nX\n  @@ 3\nY\n", "indented directive");
    check("f", "a\n", "@@ 1 <<END\n  @@ 3\nEND\n", "  @@ 3\n");
    check("f", "a\n", "@@ 1\n  @@ -1 +1 @@\n", "  @@ -1 +1 @@\n");
    check("f", "a\nb\nc\n", "@@ 1 <<END\nX\nEND \n@@ 3 <<END\nY\nEND\n", "X\nb\nY\n");
    check("f", "a\n", "@@ 1 <<END\nEND \nEND\n", "END \n");
    refuse("f", "a\nb\nc\n", "@@ 1 <<END\nX\n END\n@@ 3 <<END\nY\nEND\n", "end word");
    refuse("f", "a\n", "@@ 1\nX\nSTET \n", "end word");
}

#[test]
fn a_recipe_needs_its_tab() {
    refuse("Makefile", "all:\n\ta\n\tb\n", "@@ 2\n    c\n", "needs a tab");
    refuse("a.mk", "X = 1\n", "@@ after 1\nall: b\n    cc -DX=1 b.c\n", "needs a tab");
    for new in ["\ta \\\n    b\n", "ifdef X\n  Y = 1\nendif\n", "L = a \\\n    b\n", "  # why\n"] {
        check("Makefile", "all:\n\ta\n", &format!("@@ after 2\n{new}"), &format!("all:\n\ta\n{new}"));
    }
}

#[test]
fn a_code_fence_round_a_script_never_reaches_the_file() {
    let project = Project::with(&[("f", "a\n")]);
    let run = project.edit(&format!("```text\n{}\n@@ 1\nX\n```\n", project.header("f"))).refused().says("code fence");
    project.edit(run.stdout.lines().last().unwrap()).ok();
    assert_eq!(project.text("f"), "X\n");
    refuse("f.md", "a\n", "@@ 1\nX\n```\n", "code fence");
    check("f.md", "a\n", "@@ before 1\n```sh\n@@ after 1\n```\n", "```sh\na\n```\n");
    check("f.md", "```\na\n```\n", "@@ 2-3\nb\n```\n", "```\nb\n```\n");
}

#[test]
fn force_writes_what_looks_like_a_slip() {
    let project = Project::with(&[("f", "a\n")]);
    let run = project.edit(&format!("{}\n@@ 1\n1\ta\n", project.header("f"))).refused().says(" force`");
    project.edit(&run.stdout.lines().last().unwrap().replace("without 2", "force")).ok();
    assert_eq!(project.text("f"), "1\ta\n");
}

#[test]
fn a_pattern_does_not_cut_a_character_of_an_unknown_encoding() {
    let project = Project::with(&[]);
    project.write("f.txt", b"#\x83A\nA=1\n\x82\xA0A\n");
    project.edit("@@@ f.txt\n@@ s/A/B/\n").refused().says("--encoding");
    project.edit("@@@ *.txt\n@@ s/A/B/\n").refused().says("--encoding");
    project.edit("@@@ f.txt\n@@ 2-3 s/A/B/\n").ok();
    assert_eq!(project.bytes("f.txt"), b"#\x83A\nB=1\n\x82\xA0B\n");
}

#[test]
fn a_path_that_only_a_shell_or_windows_understands_makes_no_folder() {
    let project = Project::with(&[("f", "a\n")]);
    for path in ["~/n.txt", "C:/p/n.txt", "C:\\p\\n.txt", "$HOME/n.txt"] {
        project.edit(&format!("@@@ create {path}\nx\n")).refused();
        project.edit(&format!("@@@ move f {path}\n")).refused();
    }
    assert_eq!(project.root().read_dir().unwrap().count(), 1);
    project.edit("@@@ create $id/a\nx\n@@@ create ~a\nx\n@@@ move f ./~/g\n").ok();
    assert_eq!(project.text("~/g"), "a\n");
}

#[test]
fn a_new_file_is_saved_as_its_project_declares() {
    let project = Project::with(&[
        (
            ".editorconfig",
            "root = true\n[*.cs]\nend_of_line = crlf\ncharset = utf-8-bom\n[*.properties]\ncharset = latin1\n",
        ),
        (".gitattributes", "*.bat text eol=crlf\n*.ps1 working-tree-encoding=UTF-16LE-BOM\n"),
        ("unix/.gitattributes", "*.bat eol=lf\n"),
    ]);
    for (path, bytes) in [
        ("src/a.cs", &b"\xEF\xBB\xBF\xC3\xA9\r\n"[..]),
        ("a.properties", b"\xE9\n"),
        ("win/a.bat", b"\xC3\xA9\r\n"),
        ("unix/a.bat", b"\xC3\xA9\n"),
        ("a.ps1", b"\xFF\xFE\xE9\0\n\0"),
        ("a.txt", b"\xC3\xA9\n"),
    ] {
        project.edit(&format!("@@@ create {path}\né\n")).ok();
        assert_eq!(project.bytes(path), bytes, "{path}");
    }
    project.edit("@@@ create b.properties\n文\n").refused().says("cannot be written");
}
