//! A receipt tells what its caller could not know, and no more.

use stet_tests::script::{FIVE, check};
use stet_tests::{Project, Run};

fn receipt(path: &str, file: &str, directives: &str) -> Run {
    let project = Project::with(&[(path, file)]);
    project.edit(&format!("{}\n{directives}", project.header(path))).ok()
}

#[test]
fn it_gives_the_new_blob_the_new_numbers_and_what_a_number_removed() {
    let after = "1\n2\n3\n4\n5\nc\nx\ne\n";
    let run = check("f", FIVE, "@@ 1\n1\n2\n3\n4\n5\n@@ delete 2\n@@ 4 s/d/x/\n", after);
    assert_eq!(run.stdout, format!("{}\n1-5 was: a\ndeleted: b\nwrote 7\ndone: edit 1\n", run.header()));
    assert_eq!(run.blob(), stet_core::document::blob_id(after.as_bytes())[..7]);
}

#[test]
fn of_many_numbered_places_it_shows_the_one_that_is_unlike_its_new_text() {
    let file: String = (1..=20).map(|n| format!("value_{n} = compute({n})\n")).collect();
    let directive =
        |n: usize| if n == 15 { "@@ 15\nimport os\n".to_owned() } else { format!("@@ {n}\nvalue_{n} = compute(0)\n") };
    receipt("a.py", &file, &(1..=20).step_by(2).map(directive).collect::<String>()).says("15 was: value_15");
}

#[test]
fn a_bulk_change_shows_each_kind_of_line_once_wherever_the_odd_one_is() {
    let project = Project::with(&[("z.py", "preload(1)\n# load it\ndb.load(2)\n")]);
    (0..400).for_each(|n| project.write(&format!("m{n}.py"), format!("a{n} = load({n})\nprint(load({n}))\n")));
    let run = project.edit("@@@ *.py\n@@ s/load/fetch/\n").ok();
    let run = run
        .says("1\tprefetch(1)")
        .says("2\t# fetch it")
        .says("3\tdb.fetch(2)")
        .says("399 files more too (798 matches)");
    assert_eq!(run.stdout.matches("fetch").count(), 5, "{}", run.stdout);
}

#[test]
fn a_line_that_breaks_the_form_of_the_others_is_shown() {
    let usual = "timeout = 30\n".repeat(20);
    let run = receipt("a.cfg", &format!("{usual}port = 30\n{usual}timeout = 30 * n\n{usual}"), "@@ s/30/60/\n");
    let lines = "62 matches\n1\ttimeout = 60\n21\tport = 60\n42\ttimeout = 60 * n\ndone";
    run.says(lines);
}

#[test]
fn it_names_what_was_left_behind() {
    let conflict = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n";
    receipt("f", conflict, "@@ delete 1,3-4\n").says("conflict markers are left at 2");
    receipt("a.ts", "export function f() {}\n", "@@ replace f\nfunction f(a) {}\n").says("line 1 lost its `export`");
    let file = "import os, re\ndef old():\n    pass\ndef main():\n    old(os.sep)\n";
    receipt("a.py", file, "@@ delete old\n").says("`old` is gone but still used").says("3\t    old(os.sep)");
    receipt("a.py", file, "@@ 1\nimport re\n").says("`os` is gone");
    for directives in ["@@ 1\nimport os\n", "@@ move old after main\n", "@@ delete old\n@@ 5\n    x.old()  # old\n"] {
        assert!(!receipt("a.py", file, directives).stdout.contains("gone"), "{directives}");
    }
    for (path, file, directives) in [
        ("a.rs", "struct A;\nfn f(a: A) {}\n", "@@ 1\npub use b::A;\n"),
        ("a.rs", "impl A {\n    fn escape() {}\n}\nfn f() {\n    B::escape();\n}\n", "@@ delete 1-3\n"),
        ("a.py", "def old():\n    pass\ndef f():\n    \"\"\"\n    Not old.\n    \"\"\"\n", "@@ delete old\n"),
        ("a.ts", "class A {\n  f(a) {\n    this.f(a);\n  }\n}\n", "@@ 2\n  f(\n    a,\n  ) {\n"),
    ] {
        assert!(!receipt(path, file, directives).stdout.contains("gone"), "{file}");
    }
}

#[test]
fn a_class_is_no_use_of_a_variable() {
    let script = "<script setup>\nconst open = 1\n</script>\n";
    let page = format!(
        "{script}<template>\n<p class=\"open\">{{{{ open }}}}</p>\n</template>\n<style>\n.open {{}}\n</style>\n"
    );
    assert!(!receipt("a.vue", &page, "@@ rename open shown\n").stdout.contains("gone"));
    receipt("a.vue", &page, "@@ delete 2\n").says("`open` is gone but still used");
}

#[test]
fn a_key_that_a_rename_keeps_is_not_called_a_use() {
    let project = Project::with(&[("a.js", "const user = 1;\nconst all = { user };\n")]);
    let run = project.edit("@@@ rename user who\n").ok().says("{ user: who }");
    assert!(!run.stdout.contains("still used"), "{}", run.stdout);
}

#[test]
fn a_field_is_not_called_a_use_of_its_deleted_getter() {
    let getter = "    fn size(&self) -> u8 {\n        self.size\n    }\n";
    let project =
        Project::with(&[("a.rs", &format!("impl A {{\n{getter}{}}}\n", getter.replace("fn size", "fn len")))]);
    let run = project.edit(&format!("{}\n@@ delete A.size\n", project.header("a.rs"))).ok();
    assert!(!run.stdout.contains("still used"), "{}", run.stdout);
}

#[test]
fn a_dry_run_names_each_file_that_has_only_a_note() {
    let project = Project::with(&[("a.txt", "one\n"), ("b.txt", "one\n")]);
    project.edit("@@@ *.txt\n@@ s/one/two/\n").ok();
    project.write("a.txt", "one\n");
    project.run(&["undo", "--dry-run"]).ok().says("a.txt: already there").says("+++ b/b.txt");
}
