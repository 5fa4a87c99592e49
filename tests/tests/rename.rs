//! `refs` and the renames that go by meaning, with no language server.

use serde_json::json;
use stet_tests::mcp::McpClient;
use stet_tests::script::{check, refuse};
use stet_tests::{Project, Run};

const CORE: &str = "class Context:\n    def invoke(self):\n        \"\"\"Unlike Command.invoke.\"\"\"\n\n    def forward(self):\n        self.invoke()\n\n\nclass Command:\n    def invoke(self, ctx: Context):\n        ctx.invoke()\n";
const TEST: &str = "def test(runner, ctx):\n    runner.invoke(1)\n    runner.invoke(2)\n    ctx.invoke()\n";

fn project() -> Project {
    Project::with(&[("core.py", CORE), ("test.py", TEST), ("README.md", "Call `invoke`.\n")])
}

/// Its header in a reply.
fn header_of(run: &Run, path: &str) -> String {
    run.stdout.lines().rfind(|line| line.starts_with(&format!("@@@ {path} "))).unwrap().to_owned()
}

#[test]
fn refs_shows_sure_uses_ready_to_edit_and_counts_doubts() {
    let project = project();
    let run = project.run(&["refs", "Context.invoke"]).ok().says("doubtful: 1 ctx.invoke, 2 runner.invoke");
    let run = run.says("3 sure, 3 doubtful; 2 in strings, comments, docs or other languages");
    assert!(!run.stdout.contains("10\t"), "{}", run.stdout);
    project.edit(&format!("{}\n@@ 6\n        pass\n", header_of(&run, "core.py"))).ok();
    let data = project.run(&["refs", "core.py:Command.invoke", "--json"]).ok().json();
    assert_eq!(data["files"][0]["uses"], json!([{ "line": 10, "column": 9 }]));
    assert_eq!(data["doubtful"][1], json!({ "receiver": "runner", "count": 2 }));
    assert!(McpClient::start(&project).call("refs", json!({ "symbol": "Context.forward" })).ok().contains("1 sure"));
}

#[test]
fn refs_says_what_is_wrong_with_a_symbol() {
    let project = project();
    project.run(&["refs", "invoke"]).refused().says("core.py:Context.invoke").says("core.py:Command.invoke");
    project.run(&["refs", "Context.nothing"]).refused().says("no definition");
    project.run(&["refs", "gone.py:invoke"]).refused().says("no such file");
    project.run(&["refs", "a b"]).refused().says("not a symbol");
}

#[test]
fn refs_stays_small_and_within_its_budget() {
    let calls = "def f(runner):\n    load()\n    runner.load()\n".repeat(3000);
    let project = Project::with(&[("a.py", &format!("def load(): pass\n{calls}"))]);
    let run = project.run(&["refs", "load"]).ok().says("3000 runner.load").says("3001 sure");
    assert!(run.stdout.len() < 7_000, "{}", run.stdout.len());
    for json in [&[][..], &["--json"]] {
        let run = project.run(&[&["refs", "load", "--max-output", "900"], json].concat()).ok();
        assert!(run.stdout.len() <= 900, "{}", run.stdout);
    }
}

#[test]
fn doubts_refuse_a_rename_until_they_are_settled() {
    let project = project();
    let run = project.edit("@@@ create new.txt\nhello\n@@@ rename Context.invoke call\n").refused();
    let run = run.says("1 ctx.invoke, 2 runner.invoke").says("4\t    ctx.invoke()");
    assert_eq!((project.text("core.py").as_str(), project.path("new.txt").exists()), (CORE, false));
    let retry = run.stdout.lines().last().unwrap();
    project.edit(&format!("{retry}\n@@@ rename Context.invoke call also cxt\n")).refused().says("`cxt`");

    let run = project.edit(&format!("{retry}\n@@@ rename Context.invoke call also ctx\n")).ok().says("2 runner.invoke");
    let expected = CORE.replace("f invoke(self)", "f call(self)").replace(".invoke()", ".call()");
    assert_eq!((project.text("core.py"), project.text("test.py")), (expected, TEST.replace("ctx.invoke", "ctx.call")));
    project.edit(&format!("{}\n@@ 1\nCall `call`.\n", header_of(&run, "README.md"))).ok();

    project.run(&["undo", "1"]).ok();
    assert_eq!([project.text("core.py"), project.text("test.py")], [CORE, TEST]);
    assert!(!project.path("new.txt").exists());
}

#[test]
fn a_rename_shares_lines_with_the_rest_of_its_script_and_keeps_later_work() {
    let project = project();
    let header = project.header("core.py");
    project.edit(&format!("{header}\n@@ rename Context.invoke call only\n@@ 6 s/()/(1)/\n")).ok();
    assert!(project.text("core.py").contains("self.call(1)"));
    assert_eq!(project.text("test.py"), TEST);

    let header = project.header("core.py");
    project.write("core.py", project.text("core.py") + "\n\nContext().call()\n");
    project.edit(&format!("{header}\n@@ 3\n        pass\n@@@ rename Context.call run\n")).ok();
    let text = project.text("core.py");
    assert!(text.contains("def run(self):\n        pass") && text.ends_with("Context().run()\n"), "{text}");
}

#[test]
fn files_as_people_save_them_keep_their_form() {
    let project = Project::with(&[("a.py", "\u{feff}def größe(): pass\r\nx = 'é'; größe()")]);
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    project.write("b.py", wide("\u{feff}from a import größe\n"));
    project.edit("@@@ rename größe size\n").ok();
    assert_eq!(project.text("a.py"), "\u{feff}def size(): pass\r\nx = 'é'; size()");
    assert_eq!(project.bytes("b.py"), wide("\u{feff}from a import size\n"));
}

#[test]
fn a_name_that_is_taken_or_imposed_is_refused() {
    refuse("a.py", CORE, "@@ rename Context.invoke forward\n", "already defined");
    refuse("a.py", CORE, "@@ rename Context.invoke a-b\n", "not a name");
    refuse("a.py", CORE, "@@ rename Context.invoke x\n@@ rename Context.forward x\n", "another symbol");
    let hook = "from html.parser import HTMLParser\nclass A(HTMLParser):\n    def handle_data(self, data): pass\n";
    refuse("a.py", hook, "@@ rename A.handle_data on_data\n", "may override");
    let called = format!("{hook}A().handle_data(1)\n");
    check("a.py", &called, "@@ rename A.handle_data on_data only\n", &called.replace("handle_data", "on_data"));
    let untyped = format!("{hook}def f(parser): parser.handle_data(1)\n");
    refuse("a.py", &untyped, "@@ rename A.handle_data on_data\n", "1 parser.handle_data");
    refuse("a.py", &untyped, "@@ rename A.handle_data on_data only\n", "may override");
    check(
        "a.py",
        &untyped,
        "@@ rename A.handle_data on_data also parser\n",
        &untyped.replace("handle_data", "on_data"),
    );
    let display = "struct A;\nimpl std::fmt::Display for A { fn fmt(&self) {} }\n";
    refuse("a.rs", display, "@@ rename A.fmt show\n", "outside the project");
    let traps = "const traps: ProxyHandler<A> = { get() {} };\n";
    refuse("a.ts", traps, "@@ rename traps.get read\n", "outside the project");
    let free = traps.replace("ProxyHandler<", "Record<string, ");
    check("a.ts", &free, "@@ rename traps.get read\n", &free.replace("get", "read"));
}

#[test]
fn a_key_of_a_literal_with_a_computed_type_is_not_renamed_alone() {
    let types = "interface Options { wait: number }\ninterface Other { wait: string }\n\
        type Loose<T, K extends keyof T> = Omit<T, K> & Partial<Pick<T, K>>;\ntype Mapped<T> = { [K in keyof T]: T[K] };\n\
        type Same<T> = T;\ntype Table<V> = Record<string, V>;\ninterface Sub extends Same<Options> {}\n";
    let file = |annotation: &str| format!("{types}const defaults: {annotation} = {{\n  wait: 1,\n}};\n");
    let script = "@@@ rename defaults.wait delay only\n";
    for computed in [
        "Loose<Required<Options>, never>",
        "Mapped<Options> | undefined",
        "Same<Options>",
        "Sub",
        "Options | Other",
        "typeof base",
        "Record<keyof Options, number>",
        "Options extends Other ? Other : Options",
    ] {
        refuse("a.ts", &file(computed), script, "Rename that member");
    }
    for free in ["any", "object", "Table<number>", "{ [key: string]: number }", "Record<string, number> | null"] {
        check("a.ts", &file(free), script, &file(free).replace("wait: 1", "delay: 1"));
    }
    let loose = file("Loose<Options, never>");
    let expected = loose.replace("wait: 1", "delay: 1").replace("wait: n", "delay: n");
    refuse("a.ts", &loose, "@@@ rename Options.wait delay\n", "doubtful");
    check("a.ts", &loose, "@@@ rename Options.wait delay also {}\n", &expected);
}

#[test]
fn a_use_is_not_called_hidden_because_a_file_without_the_new_name_explains_it() {
    let project = Project::with(&[
        ("Cargo.toml", "[package]\nname = \"a\"\n"),
        ("src/lib.rs", "mod load;\npub struct A;\nimpl A { pub fn size(&self) {} }\nfn f() { A::load().size(); }\n"),
        ("src/load.rs", "impl crate::A { pub fn load() -> Self { let size = 1; Self } }\n"),
    ]);
    project.edit("@@@ rename A.size length\n").ok();
    assert!(project.text("src/lib.rs").contains("A::load().length()"));

    let interface = |name: &str| format!("export interface {name} {{ reset(): void }}\n");
    let both = "import { A } from './a';\nimport { B } from './b';\nexport interface C extends A, B {}\n";
    let project = Project::with(&[("a.ts", &interface("A")), ("b.ts", &interface("B")), ("c.ts", both)]);
    project.edit("@@@ rename A.reset clear\n").ok();
    assert_eq!(project.text("b.ts"), interface("B").replace("reset", "clear"));
}

#[test]
fn a_java_class_takes_its_file_along() {
    let project = Project::with(&[("Cart.java", "public class Cart { Cart() {} }\n")]);
    project.edit("@@@ rename Cart Basket\n").ok();
    assert_eq!(project.text("Basket.java"), "public class Basket { Basket() {} }\n");
}

#[test]
fn a_rename_by_spelling_reaches_strings_that_are_code() {
    let all = "__all__ = [\"load\"]\n\ndef load():\n    return \"load\"\n";
    check("f.py", all, "@@ rename load fetch\n", "__all__ = [\"fetch\"]\n\ndef fetch():\n    return \"load\"\n");
    let quoted = "class Node:\n    def nxt(self) -> \"Node\":\n        pass\n";
    check("f.py", quoted, "@@ rename Node Item\n", &quoted.replace("Node", "Item"));
}

#[test]
fn a_rename_within_places_keeps_other_meanings() {
    let two = "def f(n):\n    return n\n\n\ndef g(n):\n    return n\n";
    check("a.py", two, "@@ f rename n size\n", "def f(size):\n    return size\n\n\ndef g(n):\n    return n\n");
    let keyword = "def f(timeout):\n    return get(u, timeout=timeout)\n";
    check("a.py", keyword, "@@ f rename timeout wait\n", "def f(wait):\n    return get(u, timeout=wait)\n");
    check(
        "a.js",
        "function f(user) { send({ user }); }\n",
        "@@ f rename user who\n",
        "function f(who) { send({ user: who }); }\n",
    );
    refuse("a.py", keyword, "@@ f rename timeout u\n", "would come to mean");
    refuse("a.py", two, "@@ f rename size n\n", "no identifier");
}

#[test]
fn a_parameter_lists_its_callers_or_renames_them() {
    let project = Project::with(&[("a.py", "def f(n):\n    return n\n"), ("b.py", "from a import f\nf(n=1)\n")]);
    project.edit("@@@ rename f.n size\n").ok();
    assert_eq!(project.text("b.py"), "from a import f\nf(size=1)\n");
    project.edit("@@@ a.py\n@@ f rename size count\n").ok().says("2\tf(size=1)");
}

#[test]
fn a_move_or_a_delete_lists_what_dangles() {
    let files = [
        ("shop/cart.py", "from .tax import vat\n\n\ndef total():\n    pass\n"),
        ("shop/tax.py", "def vat():\n    pass\n\n\ndef rate():\n    pass\n"),
        ("main.py", "from shop.cart import total\nfrom shop import tax\ncart = tax.rate()\n"),
    ];
    let run = Project::with(&files).edit("@@@ move shop/cart.py basket.py\n").ok();
    let run = run.says("1\tfrom shop.cart import total").says("1\tfrom .tax import vat");
    assert!(!run.stdout.contains("3\t"), "{}", run.stdout);

    let run = Project::with(&files)
        .edit("@@@ move shop/cart.py shop/basket.py\n@@@ main.py\n@@ s/shop.cart/shop.basket/\n")
        .ok();
    assert!(!run.stdout.contains("still"), "{}", run.stdout);

    let aliased = [("src/cart.ts", "export const a = 1;\n"), ("src/use.ts", "import { a } from '@app/cart';\n")];
    let project = Project::with(&aliased);
    project.edit(&project.header("src/cart.ts").replace("@@@", "@@@ delete")).ok().says("1\timport { a }");

    let project = Project::with(&files);
    project.edit(&format!("{}\n@@ delete rate\n", project.header("shop/tax.py"))).ok().says("3\tcart = tax.rate()");
    project.edit(&project.header("shop/tax.py").replace("@@@", "@@@ delete")).ok().says("2\tfrom shop import tax");
}

#[test]
fn a_subtype_far_away_ties_a_method_to_an_interface() {
    let project = Project::with(&[
        ("go.mod", "module m\n"),
        ("job/job.go", "package job\n\ntype Job interface {\n\tName()\n\tRun()\n}\n"),
        ("a/a.go", "package a\n\ntype Base struct{}\n\nfunc (Base) Name() {}\nfunc (Base) String() string\n"),
        ("b/b.go", "package b\n\nimport \"m/a\"\n\ntype Middle struct{ a.Base }\n"),
    ]);
    project.pipe(&["edit", "--dry-run"], "@@@ rename Job.Name Title\n").ok();
    project
        .write("c/c.go", "package c\n\nimport \"m/b\"\n\ntype Backup struct{ b.Middle }\n\nfunc (Backup) Run() {}\n");
    project.edit("@@@ rename Job.Name Title\n").refused().says("doubtful: 1 Base.Name");
    project.edit("@@@ rename Base.Name Title\n").refused().says("doubtful: 1 Job.Name");
    project.edit("@@@ rename Base.String Text\n").refused().says("looks for a method of that name");
}
