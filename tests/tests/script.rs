//! Each directive of the edit script, through the built binary.

use stet_tests::{Project, Run};

fn run(path: &str, file: &str, directives: &str) -> (Project, Run) {
    let project = Project::with(&[(path, file)]);
    let run = project.edit(&format!("{}\n{directives}", project.header(path)));
    (project, run)
}

#[track_caller]
fn check(path: &str, file: &str, directives: &str, expected: &str) -> Run {
    let (project, run) = run(path, file, directives);
    let run = run.ok();
    assert_eq!(project.text(path), expected);
    run
}

#[track_caller]
fn refuse(path: &str, file: &str, directives: &str, cause: &str) -> Run {
    let (project, run) = run(path, file, directives);
    assert_eq!(project.text(path), file);
    run.refused().says("nothing changed").says(cause)
}

const FIVE: &str = "a\nb\nc\nd\ne\n";

#[test]
fn every_place_means_the_snapshot() {
    check(
        "f",
        FIVE,
        "@@ after 0\ntop\n@@ 2-3\nX\n@@ delete 4\n@@ after $\nend\n@@ before 5\nY\n",
        "top\na\nX\nY\ne\nend\n",
    );
    check("f", FIVE, "@@ replace 4-\nX\n@@ delete 1, 3\n", "b\nX\n");
    check("f", FIVE, "@@ $\nZ\n", "a\nb\nc\nd\nZ\n");
}

#[test]
fn inserts_at_one_point_keep_the_scripts_order() {
    check("f", FIVE, "@@ before 2\n1\n@@ 2\nB\n@@ after 1\n2\n@@ after 2\n3\n", "a\n1\n2\nB\n3\nc\nd\ne\n");
}

#[test]
fn one_insert_may_go_to_many_places() {
    check("f", FIVE, "@@ after 0,2, 4-5\nX\n@@ copy 1\n", "X\na\na\nb\nX\na\nc\nd\ne\nX\na\n");
    let two = "def f():\n    pass\nclass A:\n    def g(self):\n        pass\n";
    let cached = "@cache\ndef f():\n    pass\nclass A:\n    @cache\n    def g(self):\n        pass\n";
    check("a.py", two, "@@ before f,A.g\n@cache\n", cached);
    refuse("f", FIVE, "@@ after 2,1-2\nX\n", "two of its places are the same");
    refuse("f", FIVE, "@@ after 2,9\nX\n", "past the end");
    // To ed and vi this is a range, so it must not be taken for two places.
    refuse("f", FIVE, "@@ 2,4\nX\n", "a range is written 12-14");
}

#[test]
fn a_copy_may_be_changed_and_its_source_stays() {
    let one = "def one():\n    return one_or(one)\n";
    check("a.py", one, "@@ after $\n@@ copy one s/one/two/g\n", &format!("{one}def two():\n    return two_or(two)\n"));
    check("f", "  a b\n", "@@ after 1\n@@ copy 1 +2 s/  a/  c/\nend\n", "  a b\n    c b\nend\n");
    check("a.py", "def copy():\n    a\n", "@@ copy s/a/b/\n", "def copy():\n    b\n");
    refuse("a.py", one, "@@ after $\n@@ copy one s/one/two/\n", "`one` is in line 2 more than once");
    refuse("f", FIVE, "@@ after $\n@@ copy 1-2 s/c/x/\n", "`c` is not in line 1-2");
    refuse("f", "    a\n", "@@ after 1\n@@ copy 1 -2 s/    a/b/\n", "change the same text");
    check("f", "Ab ab\n", "@@ after 1\n@@ copy 1 s/Ab/Xy/ s|ab|xy|g\n", "Ab ab\nXy xy\n");
    refuse("f", "abc\n", "@@ after 1\n@@ copy 1 s/ab/xb/ s/bc/by/\n", "change the same text");
}

#[test]
fn chained_substitutions_each_mean_the_snapshot() {
    check("f", "a b\nb b\n", "@@ s/a/b/ s/b/a/g\n", "b a\na a\n");
    check("f", "a b c\n", "@@ 1 s/a/ s/;s|b|/|; s/c/g/\n", " s / g\n");
    refuse("f", "a\n", "@@ 1 s/a/b/ s/b/c/\n", "`b` is not in");
    refuse("f", "abc\n", "@@ 1 s/ab/x/ s/bc/y/\n", "its own parts overlap at line 1");
    refuse("f", "a\n", &format!("@@ 1{}\n", " s/a/b/".repeat(101)), "at most 100");
    refuse("f", "a b\n", "@@ 1 s/a/x/ s/b/y\n", "write `s/old/new/`");
    let project = Project::with(&[("a.txt", "a\n"), ("b.txt", "a b\n")]);
    project.edit("@@@ *.txt\n@@ s/a/x/ s/b/y/\n").ok();
    assert_eq!([project.text("a.txt"), project.text("b.txt")], ["x\n", "x y\n"]);
}

#[test]
fn new_lines_are_taken_as_they_are() {
    check("f", "x\n", "@@ 1\n\n  say(\"a\\n\")  \n\n", "\n  say(\"a\\n\")  \n\n");
    check("f", "x\n", "@@ 1 <<END\n@@ -1 +1 @@\n@@@ f\n.\nEND\n\n@@ after 1\ny\n", "@@ -1 +1 @@\n@@@ f\n.\ny\n");
    check("f", "x\n", "@@ 1 s/x/$& $1 & \\1 \\\\n/\n", "$& $1 & \\1 \\\\n\n");
}

#[test]
fn substitution_is_literal_and_takes_any_delimiter() {
    check("f", "a/b.c\n", "@@ 1 s|a/b|x|\n", "x.c\n");
    check("f", "a/b.c\n", "@@ s/a\\/b./ s /\n", " s c\n");
    check("f", "a a\nb a\n", "@@ 1-2 s/a/é/g\n", "é é\nb é\n");
    check("f", "a\na\na\n", "@@ 1,3 s/a//\n", "\na\n\n");
    check("f", "x << END\n", "@@ 1 s/x/y <<END/\n", "y <<END << END\n");
}

#[test]
fn substitution_refuses_to_choose_or_to_miss() {
    refuse("f", "a a\n", "@@ 1 s/a/b/\n", "flag g");
    refuse("f", "aaa\n", "@@ 1 s/aa/b/\n", "more than once");
    refuse("f", "a\nb\n", "@@ 1,2 s/a/x/\n", "is not in line 2");
    refuse("f", "a\n", "@@ 1 s/a/b\n", "s/old/new/");
    refuse("f", "a/b\n", "@@ 1 s/a/b/c/\n", "another delimiter");
    refuse("f", "a\n", "@@ 1 s//b/\n", "text to find");
}

#[test]
fn a_miss_names_its_near_miss() {
    refuse("f", "it’s x\n", "@@ 1 s/it's x/y/\n", "curly quote");
    refuse("f", "a\u{A0}b\nz\n", "@@ s/a b/y/\n", "no-break space");
    refuse("f", "\tgo()\n", "@@ 1 s/    go()/y/\n", "a tab where you sent a space");
    refuse("f", "a\u{200B}b\n", "@@ 1 s/ab/y/\n", "invisible");
    refuse("f", "a\nb\nc\n", "@@ 1 s/c/y/\n", "but it is in line 3").says("3\tc");
    refuse("f", "f(x)\n", "@@ 1 s/f\\(x\\)/y/\n", "literal");
}

#[test]
fn small_changes_combine_on_a_line_and_give_way_to_a_replace() {
    let file = "def f(old):\n    g(old, 1)\n    return old\n";
    let script =
        "@@ rename old new\n@@ 2 s/g(old, 1)/g(old, 2)/\n@@ after 1\n    if new:\n@@ indent 2 +4\n@@ 3\n    return 0\n";
    check("f.py", file, script, "def f(new):\n    if new:\n        g(new, 2)\n    return 0\n");
    check("f", "a a\nb a\n", "@@ s/a/x/\n@@ delete 1\n", "b x\n");
}

#[test]
fn any_other_overlap_is_refused() {
    refuse("f", FIVE, "@@ 1-3\nX\n@@ delete 3\n", "overlaps script line 2");
    refuse("f", FIVE, "@@ 1-3\nX\n@@ after 2\nY\n", "overlaps");
    refuse("f", FIVE, "@@ delete 2-3\n@@ delete 3-4\n@@ delete 1-5\n", "without 3,4");
    refuse("f", "abcd\n", "@@ s/abc/x/\n@@ s/bcd/y/\n", "overlaps");
    refuse("f", FIVE, "@@ indent 1-2 +2\n@@ indent 2-3 +2\n", "overlaps");
    refuse("f", FIVE, "@@ move 1-3 after 2\n", "overlap");
    refuse("f", FIVE, "@@ move 1-2 after 4\n@@ 2 s/b/x/\n", "both moved and changed");
    refuse("f", FIVE, "@@ move 1-2 after 4\n@@ indent 1 +4\n", "both moved and changed");
}

#[test]
fn malformed_scripts_are_refused_not_guessed_at() {
    refuse("f", FIVE, "@@ 9\nx\n", "past the end");
    refuse("f", FIVE, "@@ delete 4-9\n", "past the end");
    refuse("f", FIVE, "@@ 3-1\nx\n", "backwards");
    refuse("f", FIVE, "@@ 0\nx\n", "numbered from 1");
    refuse("f", FIVE, "@@ 99999999999999999999999\nx\n", "not a place");
    refuse("f", FIVE, "@@ 1,3\nx\n", "12-14");
    refuse("f", FIVE, "@@ 2\n", "delete");
    refuse("f", FIVE, "@@ frobnicate 2\n", "unknown directive");
    refuse("f", FIVE, "stray\n@@ 2\nx\n", "stray text");
    refuse("f", FIVE, "@@ delete 2\nstray\n", "takes no lines");
    refuse("f", FIVE, "@@ 2 <<END\nx\n", "no line `END`");
    refuse("f", FIVE, "@@ -1,2 +1,2 @@\n-a\n+b\n", "unified diff");
    refuse("f", FIVE, "@@ 1\nclass A\n@@count = 0\n", "<<END");
    refuse("f", FIVE, "@@ copy 1\n", "among new lines");
    refuse("f", FIVE, "@@ 1\na\0b\n", "NUL");
    Project::with(&[]).edit("").refused().says("empty");
    Project::with(&[]).edit("@@ 1\nx\n").refused().says("@@@ PATH BLOB");
}

#[test]
fn a_refusal_lists_every_fault_at_once() {
    let script = "@@ 1\nA\n@@ 9\nx\n@@ 2 s/z/y/\n@@ nonsense\n";
    let run = refuse("f", FIVE, script, "script line 4").says("script line 6").says("script line 7").says("2\tb");
    assert!(run.stdout.lines().last().unwrap().ends_with(" without 4,6,7"), "{}", run.stdout);
}

#[test]
fn indent_uses_the_files_own_characters_and_spares_strings() {
    check("f", "a {\n\tb\n\n\t  c\n}\n", "@@ indent 1-5 +4\n", "\ta {\n\t\tb\n\n\t\t  c\n\t}\n");
    check("f", "\t\ta\n\tb\n", "@@ indent 1-2 -4\n", "\ta\nb\n");
    let file = "def f():\n    \"\"\"Doc.\n    More.\"\"\"\n    return '''\n  kept\n'''\n";
    let expected = "if x:\n    def f():\n        \"\"\"Doc.\n        More.\"\"\"\n        return '''\n  kept\n'''\n";
    check("f.py", file, "@@ before 1\nif x:\n@@ indent f +4\n", expected);
    refuse("f", "\t\ta\n", "@@ indent 1 -1\n", "a tab is 4 columns");
    refuse("f", "    a\n  b\n", "@@ indent 1-2 -4\n", "line 2 is indented by less than 4");
}

#[test]
fn copy_reuses_snapshot_lines_even_removed_ones() {
    check("f", FIVE, "@@ 2-3\nif:\n@@ copy 2-3 +2\nelse:\n@@ copy 5\n@@ delete 5\n", "a\nif:\n  b\n  c\nelse:\ne\nd\n");
    let file = "class C:\n    def m(s):\n        a()\n";
    check(
        "f.py",
        file,
        "@@ replace m\ndef m(s, x):\n    b()\n@@ copy m:body\n",
        "class C:\n    def m(s, x):\n        b()\n        a()\n",
    );
}

#[test]
fn a_replaced_symbol_keeps_the_docs_and_attributes_that_the_text_lacks() {
    let file = "impl S {\n    /// Old.\n    #[inline]\n    fn f() {}\n}\n";
    let within = |item: &str| format!("impl S {{\n{item}}}\n");
    check(
        "f.rs",
        file,
        "@@ replace S::f\nfn f() {\n    g()\n}\n",
        &within("    /// Old.\n    #[inline]\n    fn f() {\n        g()\n    }\n"),
    )
    .says("kept the doc comment and attributes of S.f");
    check("f.rs", file, "@@ replace f\n/// New.\nfn f() {}\n", &within("    /// New.\n    #[inline]\n    fn f() {}\n"));
    check("f.rs", file, "@@ replace f\n#[cold]\nfn f() {}\n", &within("    /// Old.\n    #[cold]\n    fn f() {}\n"));
    check(
        "f.rs",
        file,
        "@@ replace f\n/// New.\n#[cold]\nfn f() {}\n",
        &within("    /// New.\n    #[cold]\n    fn f() {}\n"),
    );
    let expected = within("    fn helper() {}\n\n    /// Old.\n    #[inline]\n    fn f() { helper() }\n");
    check("f.rs", file, "@@ replace f\nfn helper() {}\n\nfn f() { helper() }\n", &expected);
    let java = "class C {\n  /** Doc. */\n  @Override\n  void m() {}\n}\n";
    check(
        "C.java",
        java,
        "@@ replace m\n@Deprecated\nvoid m() { }\n",
        "class C {\n  /** Doc. */\n  @Deprecated\n  void m() { }\n}\n",
    );
    check(
        "f.py",
        "@cache\ndef f():\n    pass\n",
        "@@ replace f\ndef f():\n    return 1\n",
        "@cache\ndef f():\n    return 1\n",
    );
}

#[test]
fn flush_left_text_is_indented_to_fit_a_symbol() {
    let file = "class C:\n    def m(s):\n        pass\n";
    check(
        "f.py",
        file,
        "@@ after m\n\ndef n(s):\n    return '''\nkept'''\n",
        &format!("{file}\n    def n(s):\n        return '''\nkept'''\n"),
    );
    check(
        "f.py",
        file,
        "@@ replace m\n    def m(s):\n        return 1\n",
        "class C:\n    def m(s):\n        return 1\n",
    );
    check("f.py", file, "@@ C.m\ndef m(s): ...\n", "class C:\n    def m(s): ...\n");
    refuse("f.py", file, "@@ m\ndef m(s): ...\n", "`@@ replace m`");
    check("f.py", file, "@@ after m:head\nlog()\n", "class C:\n    def m(s):\n        log()\n        pass\n");
    check("f.py", "K = [\n    1,\n]\n", "@@ after K\nJ = 2\n", "K = [\n    1,\n]\nJ = 2\n");
}

#[test]
fn head_and_body_select_a_part() {
    let file = "/// Doc.\nfn f(a: u8) {\n    one();\n}\n";
    check("f.rs", file, "@@ replace f:body\ntwo();\n", "/// Doc.\nfn f(a: u8) {\n    two();\n}\n");
    check("f.rs", file, "@@ replace f:head\nfn f(a: u16) {\n", "/// Doc.\nfn f(a: u16) {\n    one();\n}\n");
    check("f.rs", file, "@@ replace f:head\nfn f(a: u16)\n", "/// Doc.\nfn f(a: u16) {\n    one();\n}\n");
    check("f.rs", "fn f() {}\n", "@@ replace f:body\ng();\n", "fn f() {\n    g();\n}\n");
    check("f.rs", "fn f() { a() }\n", "@@ replace f:body\nb()\n", "fn f() { b() }\n");
    check("f.rs", "fn f() { a() }\n", "@@ f:body\nb() // why\n", "fn f() {\n    b() // why\n}\n");
    check("f.py", "def f():  # why\n    a()\n", "@@ after f:head\nb()\n", "def f():  # why\n    b()\n    a()\n");
    check("f.py", "def f(): pass\n", "@@ replace f:body\na()\nb()\n", "def f():\n    a()\n    b()\n");
    check("f.py", "def f(a: int):\n    pass\n", "@@ replace f:head\ndef f(a: str)\n", "def f(a: str):\n    pass\n");
}

#[test]
fn a_part_that_starts_within_a_line_keeps_its_own_layout() {
    let class = |value: &str| format!("class C:\n    x = {value}\n");
    check("f.py", &class("1"), "@@ x:body\nf(\n    2,\n)\n", &class("f(\n        2,\n    )"));
    check("f.py", &class("1"), "@@ x:body\nf(\n        2,\n    )\n", &class("f(\n        2,\n    )"));
    check("f.py", &class("1"), "@@ x:body\n\'\'\'a\nb\'\'\'\n", &class("\'\'\'a\nb\'\'\'"));
    check("f.rs", "struct S {\n    a: u8,\n}\n", "@@ S.a\na: u16, // (x)\n", "struct S {\n    a: u16, // (x)\n}\n");
    check(
        "f.yaml",
        "a:\n  run: |-\n    x\n",
        "@@ run:body\nmake # c\nmake test\n",
        "a:\n  run: |-\n    make # c\n    make test\n",
    );
}

#[test]
fn what_a_symbol_does_not_own_alone_is_not_lost_with_it() {
    let go = |doc: &str| format!("package a\n\n// A {doc}\n//go:noinline\nfunc A() {{}}\n");
    check("f.go", &go("old"), "@@ replace A\n// A new\nfunc A() {}\n", &go("new"));
    refuse("f.py", "A = B = 1\n", "@@ delete A\n", "no symbol");
    check("f.rs", "fn f(a: u8) -> u8 { r#a }\n", "@@ rename a z\n", "fn f(z: u8) -> u8 { r#z }\n");
}

#[test]
fn a_symbol_that_shares_its_line_leaves_its_neighbours_alone() {
    check("f.rs", "fn a() {} fn b() {} fn c() {}\n", "@@ delete b\n", "fn a() {} fn c() {}\n");
    check("f.rs", "fn a() {} fn b() {}\n", "@@ replace a\nfn z() {}\n", "fn z() {} fn b() {}\n");
    refuse("f.rs", "fn a() {} fn b() {}\n", "@@ after a\nfn z() {}\n", "shares line 1");
}

#[test]
fn json_members_keep_their_commas_right() {
    let file = "{\n  \"a\": 1,\n  \"b\": 2\n}\n";
    check("f.json", file, "@@ replace a\n\"a\": 5\n", "{\n  \"a\": 5,\n  \"b\": 2\n}\n");
    check("f.json", "{\"a\": {\"b\": 1}}\n", "@@ b:body\n\"x://y\"\n", "{\"a\": {\"b\": \"x://y\"}}\n");
    check("f.json", file, "@@ delete b\n", "{\n  \"a\": 1\n}\n");
}

#[test]
fn deleting_a_symbol_leaves_the_blank_lines_tidy() {
    let file = "def a():\n    1\n\n\ndef b():\n    2\n\n\ndef c():\n    3\n";
    check("f.py", file, "@@ delete a\n", "def b():\n    2\n\n\ndef c():\n    3\n");
    check("f.py", file, "@@ delete b\n", "def a():\n    1\n\n\ndef c():\n    3\n");
    check("f.py", file, "@@ delete c,b\n", "def a():\n    1\n");
    check("f.py", file, "@@ delete b\n@@ after b\nB = 2\n", "def a():\n    1\n\n\nB = 2\n\n\ndef c():\n    3\n");
    let members = "impl S {\n    fn a() {}\n\n    fn b() {}\n}\n";
    check("f.rs", members, "@@ delete a\n", "impl S {\n    fn b() {}\n}\n");
    check("f.rs", members, "@@ delete b\n", "impl S {\n    fn a() {}\n}\n");
}

#[test]
fn moving_a_symbol_fits_it_to_its_new_place() {
    let (a, b, c) = ("def a():\n    1\n", "def b():\n    2\n", "def c():\n    3\n");
    let file = [a, b, c].join("\n\n");
    check("f.py", &file, "@@ move a after c\n", &[b, c, a].join("\n\n"));
    check("f.py", &file, "@@ move c before a\n", &[c, a, b].join("\n\n"));
    check("f.py", &file, "@@ move a after b\n", &[b, a, c].join("\n\n"));
    check("f.py", &file, "@@ move c after 0\n", &[c, a, b].join("\n\n"));
    check("f.py", &file, "@@ move a after c\n@@ move b after c\n", &[c, a, b].join("\n\n"));
    check("f.py", &file, "@@ move b after a\n", &file);
    let class = "class C:\n    def m(s):\n        1\n\n    def n(s):\n        2\n";
    check("f.py", &format!("{class}\n\n{a}"), "@@ move a after n\n", &format!("{class}\n    def a():\n        1\n"));
    check("f", FIVE, "@@ move 4-5 before 1\n", "d\ne\na\nb\nc\n");
}

#[test]
fn an_ambiguous_name_lists_a_selector_for_each_match() {
    let file = "struct P;\nimpl A for P {\n    fn fmt() {}\n}\nimpl B for P {\n    fn fmt() {}\n}\nfn new() {}\nimpl P {\n    fn new() {}\n}\n";
    refuse("f.rs", file, "@@ delete P.fmt\n", "P.fmt#1").says("P.fmt#2").says("impl B for P");
    check("f.rs", file, "@@ delete P.fmt#2\n", &file.replace("B for P {\n    fn fmt() {}\n", "B for P {\n"));
    check("f.rs", file, "@@ delete new\n", &file.replace("}\nfn new() {}\n", "}\n"));
    check("f.rs", file, "@@ replace P\nstruct P(u8);\n", &file.replace("struct P;", "struct P(u8);"));
    refuse("f.rs", file, "@@ delete P.nwe\n", "P.new");
    refuse("C.java", "class C {\n  void m() {}\n  void m(int i) {}\n}\n", "@@ delete C.m\n", "C.m#2");
    check("f.ts", "export const k = 1;\n", "@@ replace k\nexport const k = 2;\n", "export const k = 2;\n");
    check("f.md", "# A, b\nx\n# C\ny\n", "@@ delete \"A, b\"\n", "# C\ny\n");
}

#[test]
fn rename_changes_identifiers_only_and_will_not_join_two_names() {
    let file = "def old(x):  # old\n    return x.old, 'old', older\n\n\ndef taken(): ...\n";
    check("f.py", file, "@@ rename old new\n", &file.replace("def old", "def new").replace("x.old", "x.new"));
    refuse("f.py", file, "@@ rename old taken\n", "already defines `taken`").says("force");
    check("f.py", "def a(): b()\ndef b(): a()\n", "@@ rename a b\n@@ rename b a\n", "def b(): a()\ndef a(): b()\n");
    refuse("f.py", "def a(): 1\ndef b(): 2\n", "@@ rename a c\n@@ rename b c\n", "also renames to `c`");
    refuse("f.py", "def f():\n    a = 1\n    b = 2\n", "@@ rename a b\n", "already defines `b`");
    refuse("f.rs", "fn f(b: u8) {\n    let a = b;\n}\n", "@@ rename a b\n", "already defines `b`");
    check(
        "f.py",
        "def f(a):\n    g(b=a.b)\ndef h(b): 1\n",
        "@@ rename a b\n",
        "def f(b):\n    g(b=b.b)\ndef h(b): 1\n",
    );
    refuse("f.py", file, "@@ rename absent x\n", "no identifier");
    refuse("f.txt", "old\n", "@@ rename old new\n", "use `s`");
}

#[test]
fn a_rename_looks_at_what_others_have_added_since() {
    let project = Project::with(&[("f.py", "def a():\n    go()\n")]);
    let script = format!("{}\n@@ rename a z\n", project.header("f.py"));
    project.write("f.py", "def a():\n    go()\n\ndef z():\n    pass\n");
    project.edit(&script).refused().says("`z`");
    project.write("f.py", "def a():\n    go()\n\nprint(a())\n");
    project.edit(&script).ok().says("`a` has 1 use from after your read");
    assert_eq!(project.text("f.py"), "def z():\n    go()\n\nprint(a())\n");
    project.edit(&script).ok().says("already there");
}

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

#[test]
fn without_a_blob_only_what_cannot_hit_unseen_text_is_allowed() {
    let file = "def f():\n    old()\n";
    for directives in [
        "@@ 2\n    x()\n",
        "@@ delete f\n",
        "@@ replace f\nx = 1\n",
        "@@ 2 s/old/x/\n",
        "@@ after 1\n    x()\n",
        "@@ indent f +4\n",
        "@@ $\n    x()\n",
    ] {
        let project = Project::with(&[("f.py", file)]);
        project.edit(&format!("@@@ f.py\n{directives}")).refused().says("needs the blob");
        assert_eq!(project.text("f.py"), file);
    }
    let project = Project::with(&[("f.py", file)]);
    project.edit("@@@ f.py\n@@ f s/old()/old(1)/\n@@ rename old new\n@@ before f\nX = 1\n").ok();
    assert_eq!(project.text("f.py"), "X = 1\ndef f():\n    new(1)\n");
}

#[test]
fn live_addresses_the_text_as_it_is_now() {
    let project = Project::with(&[("f", FIVE)]);
    project.edit("@@@ f live\n@@ delete 2-4\n").ok();
    assert_eq!(project.text("f"), "a\ne\n");
}

#[test]
fn a_dry_run_prints_a_unified_diff_and_changes_nothing() {
    let project = Project::with(&[("f", FIVE)]);
    let script = format!("{}\n@@ 4\nD\n@@@ create g\nx\n", project.header("f"));
    let diff = "--- a/f\n+++ b/f\n@@ -2,4 +2,4 @@\n b\n c\n-d\n+D\n e\n--- /dev/null\n+++ b/g\n@@ -0,0 +1,1 @@\n+x\n";
    project.pipe(&["edit", "--dry-run"], script).ok().says(diff);
    assert_eq!(project.text("f"), FIVE);
    assert!(!project.path("g").exists());
    project.run(&["log"]).ok().says("no edits");
}

#[test]
fn a_receipt_gives_the_new_blob_and_the_new_lines_under_their_new_numbers() {
    let run = check("f", FIVE, "@@ 1\n1\n2\n3\n4\n5\n@@ 4 s/d/x/\n", "1\n2\n3\n4\n5\nb\nc\nx\ne\n");
    assert_eq!(run.stdout, format!("{}\n-a\n1\t1\n…\n5\t5\n-d\n8\tx\ndone: edit 1\n", run.header()));
    assert_eq!(run.blob(), stet_core::document::blob_id(b"1\n2\n3\n4\n5\nb\nc\nx\ne\n")[..7]);
}

#[test]
fn edits_as_data_do_what_a_script_does() {
    let project = Project::with(&[("f", FIVE)]);
    let blob = project.run(&["read", "f"]).blob();
    let edits = serde_json::json!({ "edits": [
        { "path": "f", "blob": blob, "place": 1, "text": "A" },
        { "path": "f", "blob": blob, "op": "after", "place": "5", "text": "@@ f\n" },
        { "path": "f", "old": "b\nc", "new": "BC" },
        { "path": "g", "op": "create", "text": "new" },
    ]});
    let reply = project.pipe(&["edit", "--json"], edits.to_string()).ok().json();
    assert_eq!((&reply["applied"], &reply["files"][1]["path"]), (&true.into(), &"g".into()));
    assert_eq!((project.text("f"), project.text("g")), ("A\nBC\nd\ne\n@@ f\n".to_owned(), "new\n".to_owned()));

    let twice = r#"[{"path": "f", "old": "\n", "new": ""}, {"path": "f", "op": "indent"}]"#;
    let reply = project.pipe(&["edit", "--json"], twice).refused().json();
    assert_eq!(
        (&reply["applied"], &reply["faults"][0]["line"], &reply["faults"][1]["line"]),
        (&false.into(), &1.into(), &2.into())
    );
}

#[test]
fn the_demo_merges_an_edit_with_a_later_change_and_leaves_no_trace() {
    let project = Project::with(&[]);
    project
        .run(&["demo"])
        .ok()
        .says("merged")
        .says("TAX = 0.2")
        .says("11\t        self.items.append((name, price * count))");
    assert!(!project.store().exists() && project.root().read_dir().unwrap().next().is_none());
}
