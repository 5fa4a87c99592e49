//! Symbols, `rename` and the syntax guard in each language, through the binary.

use std::fs;

use stet_tests::{Project, repository};

/// A fixture, a symbol as that language's users would write it, and the first line that reading it shows.
const SYMBOLS: &[(&str, &str, &str)] = &[
    ("sample.rs", "Config::port", "8\t    /// The port."),
    ("sample.py", "Parser.parse", "18\t    @property"),
    ("sample.js", "go", "2\texport const go = async (old) => {"),
    ("sample.js", "\"draws v1.2\"", "27\t  it.only(\"draws v1.2\", async () => {"),
    ("sample.ts", "Store.load", "20\t  @Input()"),
    ("sample.tsx", "Card:body", "6\t  return <p title=\"old\">old {old}</p>;"),
    ("sample.go", "S.Method", "24\t// Method does it."),
    ("sample.c", "old", "25\tstatic int old(int n) { return n; }"),
    ("sample.hpp", "A::go", "16\ttemplate <typename T>"),
    ("Sample.java", "Sample.toString:head", "12\t    public String toString() {"),
    ("Sample.cs", "Sample.Show", "15\t        [Obsolete]"),
    ("sample.php", "Sample::show", "13\t    public function show(int $old): string"),
    ("sample.rb", "Core::Sample#show", "12\t    def show(old)"),
    ("sample.lua", "M:method", "16\tfunction M:method() end"),
    ("sample.sh", "build", "5\t# Builds it."),
    ("sample.md", "\"From source\"", "11\t### From source"),
    ("sample.json", "scripts.build", "4\t    \"build\": \"make\","),
    ("sample.toml", "package.name", "5\tname = \"stet\" # trailing"),
    ("sample.yaml", "jobs.build.steps.1.run", "8\t        run: |"),
    ("Sample.kt", "Shape.area", "16\t    @Deprecated(\"old\")"),
    ("Sample.swift", "Shape.draw", "34\t    func draw() {"),
    ("sample.ex", "App.Shape.area", "7\t  # The area."),
    ("sample.ps1", "Get-Area", "3\t# The area."),
    ("sample.html", "menu", "13\t    <!-- The menu. -->"),
    ("sample.scss", ".card", "14\t.card {"),
    ("sample.sql", "users.old", "4\t  old text DEFAULT 'old'"),
    ("sample.tf", "aws_instance.web", "6\tresource \"aws_instance\" \"web\" {"),
    ("sample.xml", "target.build", "4\t  <!-- The targets. -->"),
    ("Makefile", "build", "12\t# Builds it."),
];

fn with_fixture(name: &str) -> Project {
    Project::with(&[(name, &fs::read_to_string(repository().join("tests/fixtures/languages").join(name)).unwrap())])
}

/// `expected` is the file afterwards, or the words of the refusal.
#[track_caller]
fn check(path: &str, before: &str, directives: &str, expected: Result<&str, &str>) {
    let project = Project::with(&[(path, before)]);
    let run = project.edit(&format!("{}\n{directives}", project.header(path)));
    match expected {
        Ok(_) => run.ok(),
        Err(words) => run.refused().says(words),
    };
    assert_eq!(project.text(path), expected.unwrap_or(before));
}

#[test]
fn symbols_are_named_as_their_users_would() {
    for (fixture, symbol, first_line) in SYMBOLS {
        let read = with_fixture(fixture).run(&["read", &format!("{fixture}:{symbol}")]).ok();
        assert_eq!(read.stdout.lines().nth(1), Some(*first_line), "{fixture}:{symbol}");
    }
}

#[test]
fn outlines_leave_fields_out() {
    let outline = with_fixture("sample.go").run(&["outline", "sample.go"]).ok().says("15-18 type S[T any] struct\n");
    assert!(!outline.stdout.contains("Name"), "{}", outline.stdout);
}

#[test]
fn a_shebang_gives_the_language() {
    check(
        "run",
        "#!/usr/bin/env bash\nf() {\n  a\n}\n",
        "@@ replace f:body\nb\n",
        Ok("#!/usr/bin/env bash\nf() {\n  b\n}\n"),
    );
}

#[test]
fn rename_follows_interpolations_and_nothing_else() {
    let rename = |path, before, after| check(path, before, "@@ rename a b\n", Ok(after));
    rename("f.py", "a = f'a {a}'  # a\n", "b = f'a {b}'  # a\n");
    rename("f.ts", "const a = `a ${a}` + $a; // a\n", "const b = `a ${b}` + $a; // a\n");
    rename("f.rs", "fn a() { print!(\"a {a}\"); f(\"{a}\") }\n", "fn b() { print!(\"a {b}\"); f(\"{a}\") }\n");
    rename("f.cs", "#if X\nF(a);\n#else\nG(a, \"a\");\n#endif\n", "#if X\nF(b);\n#else\nG(b, \"a\");\n#endif\n");
    rename("f.sh", "a=1; echo a \"$a\" '$a'\n", "b=1; echo a \"$b\" '$a'\n");
}

#[test]
fn the_guard_refuses_a_retyped_closing_line() {
    for (path, head, closer) in [
        ("f.rs", "fn f() {", "}"),
        ("f.ts", "function f() {", "}"),
        ("f.go", "func f() {", "}"),
        ("f.c", "API(int) f(void) {", "}"),
        ("f.cs", "void F() {", "}"),
        ("f.php", "<?php function f() {", "}"),
        ("f.rb", "def f", "end"),
        ("f.lua", "function f()", "end"),
        ("f.sh", "f() {", "}"),
    ] {
        check(
            path,
            &format!("{head}\n  a;\n{closer}\n").replace("a;", if path == "f.sh" { "a" } else { "a();" }),
            &format!("@@ after 2\n{closer}\n"),
            Err("no longer parse"),
        );
    }
}

#[test]
fn the_guard_lets_macros_and_new_syntax_in() {
    check(
        "f.c",
        "void f(void) {\n}\n",
        "@@ after 1\n  each(a, b) { g(int, a); }\n",
        Ok("void f(void) {\n  each(a, b) { g(int, a); }\n}\n"),
    );
    check("f.ts", "let a;\n", "@@ 1\nexport type * from \"a\";\n", Ok("export type * from \"a\";\n"));
}

#[test]
fn a_file_past_the_limits_is_still_edited_by_line() {
    let deep = format!("{}a{} = 1\n", "[".repeat(5000), "]".repeat(5000));
    check("f.py", &format!("b = 1\n{deep}"), "@@ 1\nb = 2\n", Ok(&format!("b = 2\n{deep}")));
}

#[test]
fn a_rust_rename_reaches_into_macros_and_tells_their_variables_apart() {
    let project = Project::with(&[("a.rs", "macro_rules! m { ($x:expr) => { n!(x, $x, A::default()) } }\n")]);
    project.edit("@@@ a.rs\n@@ rename x a\n@@ rename $x $b\n@@ rename default new\n").ok();
    assert_eq!(project.text("a.rs"), "macro_rules! m { ($b:expr) => { n!(a, $b, A::new()) } }\n");
}

#[test]
fn a_member_takes_in_what_annotates_it() {
    check(
        "f.cs",
        "class E\n{\n#if X\n    [Obsolete]\n#endif\n    void M() {}\n\n    void N() {}\n}\n",
        "@@ delete M\n",
        Ok("class E\n{\n    void N() {}\n}\n"),
    );
    check(
        "f.cs",
        "class E\n{\n#if X\n    [Obsolete]\n#endif\n    void M() {}\n\n    void N() {}\n}\n",
        "@@ replace M\nvoid M() { G(); }\n",
        Ok("class E\n{\n#if X\n    [Obsolete]\n#endif\n    void M() { G(); }\n\n    void N() {}\n}\n"),
    );
    check(
        "f.h",
        "class A {\n  UPROPERTY(EditAnywhere)\n  int life;\n\n  int seed;\n};\n",
        "@@ delete life\n",
        Ok("class A {\n  int seed;\n};\n"),
    );
    check(
        "f.h",
        "class A {\n  UPROPERTY(EditAnywhere)\n  int life;\n\n  int seed;\n};\n",
        "@@ replace life\nUPROPERTY(Transient)\nint life;\n",
        Ok("class A {\n  UPROPERTY(Transient)\n  int life;\n\n  int seed;\n};\n"),
    );
}

#[test]
fn a_rename_leaves_the_words_of_markup_alone() {
    check(
        "f.tsx",
        "export function Chat() {\n  return <p>Docs & Chat</p>;\n}\n",
        "@@ rename Chat Talk\n",
        Ok("export function Talk() {\n  return <p>Docs & Chat</p>;\n}\n"),
    );
    check(
        "f.tsx",
        "const label = 1;\nconst a = <label>{label}</label>;\n",
        "@@ rename label text\n",
        Ok("const text = 1;\nconst a = <label>{text}</label>;\n"),
    );
    let vue = "<script setup>\nconst on = 1;\n</script>\n<template><p class=\"on big\">on {{ on }}</p></template>\n<style>.on, .big {}</style>\n";
    check("f.vue", vue, "@@ rename on lit\n", Ok(&vue.replace("const on", "const lit").replace("{{ on", "{{ lit")));
    check("f.vue", vue, "@@ rename big wide\n", Ok(&vue.replace("big", "wide")));
}

#[test]
fn a_span_ends_where_its_definition_does() {
    check(
        "f.ts",
        "interface Item {\n  id: number\n  in_stock: boolean\n}\n",
        "@@ after Item\nconst z = 1\n",
        Ok("interface Item {\n  id: number\n  in_stock: boolean\n}\nconst z = 1\n"),
    );
    check(
        "f.ts",
        "const m = 1, n = 2;\n[1].map(f);\n",
        "@@ replace n\nn = 3\n",
        Ok("const m = 1, n = 3;\n[1].map(f);\n"),
    );
    check("f.md", "# A\n   ```\nx\n   ```\n\n# B\n", "@@ replace A:body\nnew\n", Ok("# A\nnew\n\n# B\n"));
    check("f.md", "# A\n\n## B ##\nb\n", "@@ delete B\n", Ok("# A\n"));
    check(
        "f.vue",
        "<script setup>\nfunction go() {}\nfunction stop() {}\n</script>\n",
        "@@ delete go\n",
        Ok("<script setup>\nfunction stop() {}\n</script>\n"),
    );
    check("f.ts", "const m = 1, n = 2;\n", "@@ delete n\n", Ok("const m = 1;\n"));
}

#[test]
fn what_a_grammar_misreads_or_accepts_is_still_guarded() {
    check("f.tsx", "const a = <p>Q&A</p>;\nconst n = 1;\n", "@@ 2\nconst n = 1 +;\n", Err("no longer parse"));
    check("a.css", "a {\n  color: red;\n}\np {\n  margin: 0;\n}\n", "@@ delete 3\n", Err("no longer parse"));
    check("a.py", "A = 1\n", "@@ after 1\ndef f():\n    def g():\n        nonlocal q\n", Err("no longer parse"));
}

#[test]
fn a_symbol_with_no_clear_end_is_refused() {
    check(
        "c.py",
        "def f(\n<<<<<<< HEAD\n    w: int = 100,\n=======\n    w: int = 80,\n>>>>>>> A\n) -> int:\n    x = w + 1\n    return x\n\n\ndef g():\n    return 2\n",
        "@@ replace f\ndef f(w: int = 90) -> int:\n    return w\n",
        Err("not clear where `f` ends"),
    );
    check("f.js", "function f() {\n  a();\n  }\n  b();\n}\n", "@@ delete f\n", Err("not clear where `f` ends"));
    check("f.rs", "fn f() {\n    a();\n\nfn g() {}\n", "@@ delete f\n", Err("not clear where `f` ends"));
    check("f.md", "# A\na\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> d\n", "@@ delete A\n", Err("merge conflict"));
}

#[test]
fn a_symbol_with_an_error_inside_may_be_mended() {
    check("f.rs", "fn f() {\n    let = ;\n}\n", "@@ replace f\nfn f() {}\n", Ok("fn f() {}\n"));
    let torn = "function f() {\n<<<<<<< HEAD\n  a();\n=======\n  b();\n>>>>>>> c\n}\n";
    check("f.js", torn, "@@ replace f\nfunction f() {}\n", Ok("function f() {}\n"));
}

#[test]
fn the_receipt_says_what_was_not_checked() {
    for (path, before, note) in [
        ("f.hs", "a = 1\n", "not checked: stet does not know its language"),
        ("f.py", "print 'a'\n", "not checked: it did not parse before, and fails at line 1"),
        ("f.go", "package p\n", "check line 2 ("),
    ] {
        let project = Project::with(&[(path, before)]);
        project.edit(&format!("{}\n@@ after 1\nvar b = = 2\n", project.header(path))).ok().says(note);
    }
}

#[test]
fn a_value_on_its_line_stays_there() {
    check("f.scss", "$a: #fff;\n", "@@ replace $a:body\n#000\n", Ok("$a: #000;\n"));
    check("f.css", "a { b: c }\n", "@@ replace a:body\n--d: #000\n", Ok("a { --d: #000 }\n"));
    check("f.js", "function f() { a }\n", "@@ replace f:body\nb // c\n", Ok("function f() {\n    b // c\n}\n"));
}

#[test]
fn an_edit_lands_in_a_stylesheet_that_was_laid_out_anew() {
    let project = Project::with(&[("c.css", "a { color: red }\n")]);
    let header = project.header("c.css");
    project.write("c.css", "a {\n  color: red;\n}\n");
    project.edit(&format!("{header}\n@@ 1\na {{ color: blue }}\n")).ok();
    assert_eq!(project.text("c.css"), "a {\n  color: blue;\n}\n");
}

#[test]
fn rewrite_reaches_the_script_of_a_page_and_its_markup() {
    let page = "<template>\n  <b>{{ f(1) }}</b>\n</template>\n<script>\nf(f(2));\n</script>\n";
    let project = Project::with(&[("a.vue", page), ("a.html", "<b>x</b>\n<script>f(1)</script>\n")]);
    let edit = |path: &str, directive: &str| project.edit(&format!("{}\n{directive}\n", project.header(path)));
    edit("a.vue", "@@ rewrite f($X) => g($X, 0)").ok().says("2 matches").says("template or a magic, at old line 2");
    assert_eq!(project.text("a.vue"), page.replace("f(f(2))", "g(g(2, 0), 0)"));
    edit("a.html", "@@ rewrite <b>$X</b> => <i>$X</i>").ok();
    assert_eq!(project.text("a.html"), "<i>x</i>\n<script>f(1)</script>\n");
}

#[test]
fn a_function_in_dollar_quotes_ends_with_them() {
    let sql = "CREATE FUNCTION @s@.f() RETURNS int AS $$\nDECLARE\n  a int;\nb int;\nBEGIN\n  RETURN a;\nEND\n$$;\n";
    let project = Project::with(&[("a.sql", &format!("{sql}\nSELECT 1;\n"))]);
    project.edit(&format!("{}\n@@ delete f\n", project.header("a.sql"))).ok();
    assert_eq!(project.text("a.sql").trim(), "SELECT 1;");
}

#[test]
fn a_middle_branch_of_an_if_is_guarded() {
    let branches = "#if A\nint a;\n#elif B\nint b(void) {\n  return 1;\n}\n#else\nint c;\n#endif\n";
    let project = Project::with(&[("a.c", branches)]);
    project.edit(&format!("{}\n@@ delete 6\n", project.header("a.c"))).refused().says("`{` is never closed");
}
