//! Directives that go by a symbol or a name.

use stet_tests::Project;
use stet_tests::script::{FIVE, check, refuse};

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
    check("f.h", "#define F(x) 0\n", "@@ F:body\nx // why\n", "#define F(x) x // why\n");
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
fn the_new_text_shows_whether_a_value_s_brackets_are_meant() {
    check("a.json", "{\n  \"l\": [1, 2]\n}\n", "@@ l:body\n[3]\n", "{\n  \"l\": [3]\n}\n");
    check("a.json", "{\n  \"l\": [1, 2]\n}\n", "@@ l:body\n3\n", "{\n  \"l\": [3]\n}\n");
    check("a.json", "{\n  \"l\": [[1]]\n}\n", "@@ l:body\n[3]\n", "{\n  \"l\": [[3]]\n}\n");
    check("a.py", "L = [\n    1,\n]\n", "@@ L:body\n2,\n3,\n", "L = [\n    2,\n    3,\n]\n");
    check("a.py", "L = [\n    1,\n]\n", "@@ L:body\n[2]\n", "L = [2]\n");
}

#[test]
fn an_empty_key_or_section_gets_a_body_of_its_own() {
    let script = |body: &str| format!("@@ on.push:body\n{body}\n");
    check("a.yaml", "on:\n  push:\n", &script("branches: [main]"), "on:\n  push:\n    branches: [main]\n");
    check("a.yaml", "on:\n  push:\n", &script("yes"), "on:\n  push: yes\n");
    check("a.ini", "[a]\n[b]\n", "@@ a:body\nx = 1\n", "[a]\nx = 1\n[b]\n");
}

#[test]
fn a_new_head_replaces_the_attributes_only_if_it_has_them_all() {
    let file = "@app.get(\"/a\")\ndef f(a):\n    pass\n";
    check("a.py", file, "@@ f:head\n@app.get(\"/b\")\ndef f(b):\n", "@app.get(\"/b\")\ndef f(b):\n    pass\n")
        .says("replaced the attributes");
    let twice = format!("@app.get(\"/z\")\n{file}");
    check("a.py", &twice, "@@ f:head\n@app.get(\"/b\")\ndef f(a):\n", &twice.replace("def", "@app.get(\"/b\")\ndef"));
    check("a.py", file, "@@ f:head\n@cache\ndef f(a):\n", &file.replace("def", "@cache\ndef"));
    check("a.rs", "/// Doc.\n#[test]\nfn f() {}\n", "@@ f:head\n#[test]\nfn g()\n", "/// Doc.\n#[test]\nfn g() {}\n");
}

#[test]
fn a_symbol_takes_just_its_own_marks_and_comments_along() {
    check("a.py", "def f(a):\n    return eval(a)  # noqa\n", "@@ f:body\nreturn a\n", "def f(a):\n    return a\n");
    check("a.ts", "interface I { a: A; b: B }\n", "@@ I.a\na: C\n", "interface I { a: C; b: B }\n");
    check("a.ts", "// @ts-nocheck\nfunction a() {}\n", "@@ delete a\n", "// @ts-nocheck\n");
    check(
        "a.json",
        "{\n\"s\": {\n  \"a\": 1,\n  \"b\": 2\n}\n}\n",
        "@@ delete s.b\n",
        "{\n\"s\": {\n  \"a\": 1\n}\n}\n",
    );
    refuse("a.sh", "[ -z \"$A\" ] && A=1\necho x\n", "@@ delete A\n", "no symbol");
}
