//! Reading by name alone, and reads that answer although something in them is amiss.

use stet_tests::{Project, Run};

const CORE: &str = "import os\n\n\nclass Context:\n    def fail(self, why):\n        raise Error(why)\n\n    \
                    def invoke(self):\n        self.fail(1)\n\n\nclass Group(Context):\n    pass\n";

fn project() -> Project {
    Project::with(&[
        ("src/click/core.py", CORE),
        ("src/click/types.py", "class Type:\n    def fail(self):\n        return 2\n"),
        ("tests/core.py", "def test_it():\n    Context().fail(0)\n"),
        ("lib/parse.rs", "struct Parser;\nimpl Parser {\n    fn next(&self) {}\n}\n"),
        ("package.json", "{\n  \"fail\": 1\n}\n"),
    ])
}

/// Each header's path, and the numbers shown under it.
fn shown(run: &Run) -> String {
    let word = |line: &'_ str| match line.strip_prefix("@@@ ") {
        Some(header) => header.split(' ').next().map(String::from),
        None => line.split_once('\t').map(|(number, _)| number.to_owned()),
    };
    run.stdout.lines().filter_map(word).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_name_or_a_tail_is_found_anywhere() {
    let project = project();
    for (argument, expected) in [
        ("Context.fail", "src/click/core.py 5 6"),
        ("click.core.Context.fail", "src/click/core.py 5 6"),
        ("click.Context.fail:body", "src/click/core.py 6"),
        ("fail", "src/click/core.py 5 6 src/click/types.py 2 3"),
        ("Group,Type.fail", "src/click/core.py 12 13 src/click/types.py 2 3"),
        ("Parser::next", "lib/parse.rs 3"),
        ("Parser", "lib/parse.rs 1"),
        ("types.py", "src/click/types.py 1 2 3"),
        ("core.py:invoke", "src/click/core.py 8 9"),
        ("click/core.py:1", "src/click/core.py 1"),
        ("core.py:1", "src/click/core.py 1 tests/core.py 1"),
        ("src/click/core.py:~9", "src/click/core.py 8 9"),
        ("src/click/core.py:6:15:", "src/click/core.py 5 6"),
        ("src/click/core.py:6:in", "src/click/core.py 5 6"),
        ("click/core.py(6,15)", "src/click/core.py 5 6"),
        ("src/click/core.py#L5-L6", "src/click/core.py 5 6"),
        ("click.(*Context).fail", "src/click/core.py 5 6"),
        ("invoke()", "src/click/core.py 8 9"),
        ("src/*/*.py:1", "src/click/core.py 1 src/click/types.py 1"),
    ] {
        assert_eq!(shown(&project.run(&["read", argument]).ok()), expected, "{argument}");
    }
    project.run(&["read", "fail"]).says("in Context\n5\t").says("in Type\n2\t");
    project.run(&["outline", "Context"]).ok().says("8-9 def invoke");
    project.run(&["grep", "return", "types.py"]).ok().says("3\t");
    project.run(&["grep", "next", "app/lib/parse.rs"]).ok().says("@@@ lib/parse.rs");
}

#[test]
fn a_glob_narrows_a_search_and_a_folder_says_what_it_holds() {
    let project = project();
    assert_eq!(project.run(&["grep", "-l", "fail", "**/c*.py"]).ok().stdout, "src/click/core.py\ntests/core.py\n");
    project.run(&["read", "src/click"]).refused().says("it holds core.py types.py");
}

#[test]
fn a_file_or_the_project_qualifies_a_name_only_where_no_class_does() {
    let java = "class A {\n  void run() {}\n  class B {\n    void run() {}\n    void stop() {}\n  }\n}\n";
    let project = Project::with(&[("A.java", java)]);
    assert_eq!(shown(&project.run(&["read", "A.run"]).ok()), "A.java 2");
    assert_eq!(shown(&project.run(&["read", "A.stop"]).ok()), "A.java 5");
    let name = format!("{}.B.stop", project.root().file_name().unwrap().to_str().unwrap());
    assert_eq!(shown(&project.run(&["read", &name]).ok()), "A.java 5");
}

#[test]
fn a_real_path_wins_and_what_was_found_can_be_edited() {
    let project = project();
    let header = project.run(&["read", "Type.fail"]).ok().header();
    project.edit(&format!("{header}\n@@ 3\n        return 3\n")).ok();
    project.write("Type.fail", "a file\n");
    project.run(&["read", "Type.fail"]).ok().says("1\ta file");
}

#[test]
fn a_near_miss_says_so_and_shows_its_best_candidate() {
    let project = project();
    for (argument, expected) in [
        ("Context.fial", "src/click/core.py 5 6"),
        ("Contxt.fail", "src/click/core.py 5 6"),
        ("Group.invoke", "src/click/core.py 8 9"),
        ("invkoe", "src/click/core.py 8 9"),
        ("src/click/core.py:invok", "src/click/core.py 8 9"),
        ("src/types.py:1", "src/click/types.py 1"),
        ("src/click/tpyes.py:1", "src/click/types.py 1"),
    ] {
        assert_eq!(shown(&project.run(&["read", argument]).refused().says("nearest")), expected, "{argument}");
    }
    assert_eq!(shown(&project.run(&["read", "nowhere"]).refused().says("no such file or symbol")), "");
}

#[test]
fn a_name_does_not_lead_to_hidden_files_or_out_of_the_root() {
    let project = Project::with(&[(".secret/keys.py", "TOKEN = 1\n"), ("../keys.py", "TOKEN = 2\n")]);
    for argument in ["TOKEN", "keys.py", "../keys.py"] {
        assert_eq!(shown(&project.run(&["read", argument]).refused()), "", "{argument}");
    }
}

#[test]
fn overloads_are_all_shown_a_bad_place_drops_no_other_and_no_line_comes_twice() {
    let project = Project::with(&[("A.java", "class A {\n  void f(int a) {}\n  int x;\n  void f() {}\n}\n")]);
    assert_eq!(shown(&project.run(&["read", "A.java:f"]).ok()), "A.java 2 4");
    assert_eq!(shown(&project.run(&["read", "A.java:1,missing,5"]).refused().says("`missing`")), "A.java 1 5");
    assert_eq!(shown(&project.run(&["read", "A.java:2-4,f", "A.java:1-2", "A"]).ok()), "A.java 1 2 3 4 5");
}

#[test]
fn a_name_with_very_many_definitions_gives_their_heads() {
    let classes: String = (0..20).map(|n| format!("class C{n}:\n    def run(self):\n        return {n}\n")).collect();
    let project = Project::with(&[("a.py", &classes)]);
    let run = project.run(&["read", "run"]).ok().says("20 definitions").says("in C19\n");
    assert!(!run.stdout.contains("return"));
}

#[test]
fn a_types_name_gives_only_the_heads_of_what_other_files_add_to_it() {
    let block = "impl Clone for Parser {\n    fn clone(&self) -> Self {\n        Parser\n    }\n}\n";
    let project = Project::with(&[("clone.rs", block)]);
    project.run(&["read", "Parser"]).ok().says("fn clone");
    project.write("a.rs", "struct Parser;\n");
    assert_eq!(shown(&project.run(&["read", "Parser"]).ok()), "a.rs 1 clone.rs 1");
}

#[test]
fn a_method_on_a_prototype_is_found_and_its_minified_copy_is_clipped() {
    let minified = format!("Ruler.prototype.at=function(){{{}}};\n", "a=b+c;".repeat(500));
    let project = Project::with(&[("ruler.js", "Ruler.prototype.at = function () {}\n"), ("a.min.js", &minified)]);
    let run = project.run(&["read", "Ruler.at"]).ok().says("read a.min.js:1");
    assert_eq!(shown(&run), "ruler.js 1 a.min.js 1");
}
