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
