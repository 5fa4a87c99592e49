//! Renames of names that code may use unseen: from outside the project, or by a lookup at run time.

use stet_tests::Project;
use stet_tests::script::{check, refuse};

#[test]
fn a_key_of_a_literal_that_is_passed_to_foreign_code_keeps_its_name() {
    let file = |call: &str| {
        let own = "function own(a: any) {}\nfunction trap(a: ProxyHandler<A>) {}\nclass Sub extends Base {}\n";
        format!("import {{ Base, use }} from 'lib';\n{own}{}\n", call.replace('_', "{\n  get() {\n  },\n}"))
    };
    for call in [
        "Object.defineProperty(a, 'b', _);",
        "Object.defineProperties(a, {\n b: _ });",
        "new Proxy(a, _);",
        "use(Object.freeze(_));",
        "new Sub(_);",
        "trap(_);",
        "const a: Partial<PropertyDescriptor>[] = [_];",
    ] {
        refuse("a.ts", &file(call), "@@@ rename get read\n", "outside the project");
    }
    for free in ["own(_);", "const a: Array<any> = [_];", "const a = Object.freeze(_);"].map(file) {
        check("a.ts", &free, "@@@ rename get read\n", &free.replace("get", "read"));
    }
}

#[test]
fn a_base_from_outside_the_project_is_a_doubt_and_an_override_of_it_is_refused() {
    let file = |bases: &str, mark: &str, body: &str| {
        let head = "from abc import ABC\nfrom html.parser import HTMLParser\nclass Own(HTMLParser): pass\n";
        format!("{head}class A({bases}):\n{mark}    def feed(self):\n        {body}\nA().feed()\n")
    };
    let script = "@@@ rename A.feed eat only\n";
    for base in ["HTMLParser", "Own"] {
        for (mark, body) in [("", "super().feed()"), ("", "HTMLParser.feed(self)"), ("    @override\n", "pass")] {
            refuse("a.py", &file(base, mark, body), script, "outside the project");
        }
        let project = Project::with(&[("a.py", &file(base, "", "super().close()"))]);
        project.run(&["refs", "A.feed"]).ok().says("through the base HTMLParser");
        let run = project.edit("@@@ rename A.feed eat\n").refused().says("doubtful").says("the base HTMLParser");
        project.edit(&format!("{}\n{script}", run.stdout.lines().last().unwrap())).ok().says("the base HTMLParser");
    }
    let script_class = "class A extends HTMLElement { feed() { super.feed(); } }\nnew A().feed();\n";
    refuse("a.js", script_class, script, "outside the project");
    for plain in ["", "object", "ABC", "Generic[T]", "Protocol"] {
        let run = Project::with(&[("a.py", &file(plain, "", "pass"))]).edit(script).ok();
        assert!(!run.stdout.contains("outside"), "{}", run.stdout);
    }
    let mixed = "from a import A, HTMLParser\nclass B(A, HTMLParser): pass\n";
    let project = Project::with(&[("a.py", &file("", "", "pass")), ("b.py", mixed)]);
    project.edit(script).ok().says("HTMLParser (b.py:2)");
    let inner = file("HTMLParser", "", "pass") + "class B(A):\n    def feed(self): super().feed()\n";
    check("a.py", &inner, script, &inner.replace("feed", "eat"));
}

/// Renames `old` in the only file, which should be refused for that reason, or land if there is none.
fn rename_unless(refusal: Option<&str>, path: &str, code: &str, symbol: &str) {
    let (script, old) = (format!("@@@ rename {symbol} Other\n"), symbol.rsplit('.').next().unwrap());
    match refusal {
        Some(reason) => refuse(path, code, &script, reason),
        None => check(path, code, &script, &code.replace(old, "Other")),
    };
}

#[test]
fn a_base_is_no_doubt_if_its_members_are_known_or_it_cannot_see_the_member() {
    let python = |base: &str, name: &str| {
        let head = "import ast, asyncio, enum\nfrom unittest import TestCase\nfrom typing import Protocol\nfrom lib import Enum\n";
        format!("{head}class A({base}):\n    def {name}(self): self.{name}()\n")
    };
    for (base, name, refusal) in [
        ("ValueError", "explain", None),
        ("enum.Enum", "explain", None),
        ("str", "explain", None),
        ("TestCase", "make_cart", None),
        ("ast.NodeVisitor", "test_func", Some("the base NodeVisitor")),
        ("asyncio.Protocol", "data_received", Some("the base Protocol")),
        ("Protocol", "data_received", None),
        ("*mixins", "explain", Some("the base")),
        ("Enum", "explain", Some("the base Enum")),
        ("TestCase", "setUp", Some("implements something")),
        ("dict[str, int]", "get", Some("implements something")),
        ("ast.NodeVisitor", "visit_Name", Some("looks for a method")),
    ] {
        rename_unless(refusal, "a.py", &python(base, name), &format!("A.{name}"));
    }
    rename_unless(None, "test_a.py", &python("ast.NodeVisitor", "test_cart"), "A.test_cart");
    for (mark, refusal) in [("private", None), ("public", Some("the base Base"))] {
        let script =
            format!("import {{ Base }} from 'lib';\nclass A extends Base {{ {mark} work() {{ this.work(); }} }}\n");
        rename_unless(refusal, "a.ts", &script, "A.work");
        let java = format!("import lib.Base;\nclass A extends Base {{ {mark} void work() {{ work(); }} }}\n");
        rename_unless(refusal, "A.java", &java, "A.work");
    }
    let job = "class A implements Runnable { public void run() { work(); } void work() {} }\n";
    rename_unless(None, "A.java", job, "A.work");
    rename_unless(Some("implements something"), "A.java", job, "A.run");
    rename_unless(Some("looks for a method"), "A.java", "class A { protected void finalize() {} }\n", "A.finalize");
    let merged = "import { P } from 'lib';\nclass A { work() { this.work(); } }\ninterface A extends P {}\n";
    rename_unless(Some("the base P"), "a.ts", merged, "A.work");
}

#[test]
fn a_parameter_is_a_doubt_if_a_base_may_pass_it_by_keyword() {
    for (base, method, refusal) in [
        ("HTMLParser", "feed", Some("the base HTMLParser")),
        ("dict", "get", Some("the base dict")),
        ("dict", "feed", None),
        ("HTMLParser", "__init__", None),
        ("object", "feed", None),
    ] {
        let code =
            format!("from html.parser import HTMLParser\nclass A({base}):\n    def {method}(self, data): data\n");
        rename_unless(refusal, "a.py", &code, &format!("A.{method}.data"));
    }
}

#[test]
fn a_base_that_the_project_computes_is_not_called_foreign() {
    let code = "function mix(b: any): any {}\nconst Base = mix(1);\nclass A extends Base { work() { this.work(); } }\n";
    rename_unless(Some("code that stet can't follow may use `work`, through the base Base"), "a.ts", code, "A.work");
}

#[test]
fn a_name_that_may_be_built_at_run_time_is_a_doubt() {
    let built = Some("may use `on_close`, through the name that is built at a.py:5");
    for (refusal, line) in [
        (built, "getattr(self, f'on_{event}')()"),
        (built, "getattr(self, 'on_' + event)()"),
        (built, "getattr(self, 'on_%s' % event)()"),
        (built, "getattr(self, '%s_close' % event)()"),
        (built, "name = '{}_close'.format(event)\n        getattr(self, name)()"),
        (None, "getattr(self, f'at_{event}')()"),
        (None, "print(f'on_{event}')"),
    ] {
        let code =
            format!("class A:\n    def on_close(self):\n        pass\n    def run(self, event):\n        {line}\n");
        rename_unless(refusal, "a.py", &code, "A.on_close");
    }
    let script = |line: &str| format!("class A {{\n  onClose() {{}}\n  run(event) {{ {line}; }}\n}}\n");
    rename_unless(Some("built at a.js:3"), "a.js", &script("this[`on${event}`]()"), "A.onClose");
    rename_unless(None, "a.js", &script("log('on' + event)"), "A.onClose");

    let base = "def run(plugin, event):\n    getattr(plugin, 'on_' + event)()\n";
    let project = Project::with(&[("a.py", "class A:\n    def on_close(self):\n        pass\n"), ("b.py", base)]);
    project.edit("@@@ rename A.on_close closed\n").refused().says("built at b.py:2");
    project.edit("@@@ rename A.on_close closed only\n").ok().says("If it does, undo this");
}

#[test]
fn a_method_is_a_doubt_if_its_name_is_a_string_that_may_be_looked_up() {
    let project = |lookup: &str, string: &str| {
        let base = format!("class Base:\n    def render(self, kind):\n        return {lookup}\n");
        let own = "from base import Base\nclass A(Base):\n    def link(self):\n        pass\n";
        Project::with(&[("base.py", &base), ("a.py", own), ("kinds.py", &format!("KIND = '{string}'\n"))])
    };
    let script = "@@@ rename A.link anchor\n";
    project("getattr(self, kind)()", "link").edit(script).refused().says("a lookup of the string at kinds.py:1");
    for (lookup, string) in [("getattr(self, kind)()", "a link"), ("getattr(self, 'x')", "link"), ("kind", "link")] {
        project(lookup, string).edit(script).ok();
    }
}

#[test]
fn a_rust_trait_that_cannot_be_found_may_be_foreign() {
    let file = |head: &str, name: &str| format!("{head}\nstruct A;\nimpl {name} for A {{ fn work(self) {{}} }}\n");
    rename_unless(Some("the base Read"), "a.rs", &file("use std::io::prelude::*;", "Read"), "A.work");
    rename_unless(Some("the base Job"), "a.rs", &file("", "::jobs::Job"), "A.work");
    rename_unless(Some("implements something"), "a.rs", &file("", "Into<u8>"), "A.work");
    rename_unless(None, "a.rs", &file("trait Job: std::fmt::Debug { fn work(self); }", "Job"), "A.work");
}

#[test]
fn a_go_method_is_a_doubt_if_it_completes_a_standard_interface_or_may_hide_an_embedded_one() {
    let file = |fields: &str, name: &str| {
        format!(
            "package a\n\nimport \"sync\"\nimport \"example.org/lib\"\n\ntype T struct{{ {fields} }}\n\nfunc (t T) {name}() {{ t.{name}() }}\n"
        )
    };
    rename_unless(Some("a standard interface that has Close"), "a.go", &file("", "Close"), "T.Close");
    rename_unless(Some("the base Hook"), "a.go", &file("lib.Hook", "Fire"), "T.Fire");
    rename_unless(None, "a.go", &file("lib.Hook", "fire"), "T.fire");
    rename_unless(None, "a.go", &file("sync.Mutex", "Len"), "T.Len");
    let writer = |name: &str| file("http.ResponseWriter", name).replace("\"sync\"", "\"net/http\"");
    rename_unless(None, "a.go", &writer("Status"), "T.Status");
    rename_unless(Some("has to keep its name"), "a.go", &writer("WriteHeader"), "T.WriteHeader");
}

#[test]
fn a_go_method_is_a_doubt_if_its_value_reaches_foreign_code_that_may_call_it() {
    let file = |code: &str| {
        let head = "package a\n\nimport (\n\t\"fmt\"\n\t\"io\"\n\t\"net/http\"\n\t\"example.org/lib\"\n)\n\n";
        let methods = "type T struct{}\n\nfunc (t *T) Read() { t.Read(); t.Total(); t.Len() }\nfunc (t *T) Total() {}\nfunc (t *T) Len() {}\n";
        format!("{head}{methods}\n{code}\n")
    };
    let standard = [
        "func f(t *T) {\n\tio.ReadAll(t)\n}",
        "var _ io.Reader = (*T)(nil)",
        "func f() (io.Reader, error) { return &T{}, nil }",
        "func f() { _ = http.Request{Body: new(T)} }",
        "func f(r *http.Request) { t := T{}; r.Body = &t }",
        "type U struct{ in io.Reader }\nfunc f() { _ = U{in: &T{}} }",
        "type U struct{ T }\nfunc (u U) g(a, b int, r io.Reader) { u.g(1, 2, &u) }",
        "func f(all []io.Reader) { all = append(all, &T{}) }",
        "func g(x interface{}) { g(&T{}) }",
        "func g(x any) { g(&T{}) }",
    ];
    for code in standard.map(file) {
        rename_unless(Some("the value"), "a.go", &code, "T.Read");
        rename_unless(None, "a.go", &code, "T.Total");
        rename_unless(None, "a.go", &code, "T.Len");
    }
    for code in [
        "func f() { lib.Add(&T{}) }",
        "func f() { r := lib.New(); r.Group().Add(T{}) }",
        "var x lib.Hook = &T{}",
        "func f(all chan *T) { lib.Add(<-all) }",
        "func f(all chan lib.Hook) { all <- &T{} }",
        "func f(all ...lib.Hook) { f(nil, &T{}) }",
        "func f[H lib.Hook](h H) { f(&T{}) }",
    ] {
        rename_unless(Some("example.org/lib gets (a.go:16)"), "a.go", &file(code), "T.Total");
    }
    for code in [
        "func g(w io.Writer, t *T) { g(w, t); fmt.Println(len(t)); _ = t }",
        "func f() []*T { return []*T{{}, new(T)} }",
    ] {
        rename_unless(Some("through a standard interface that has Read (a.go:12)\n"), "a.go", &file(code), "T.Read");
    }

    let rows = "package rows\n\ntype byName []int\n\nfunc New() byName\nfunc (byName) Len() int\nfunc (byName) Less()\nfunc (byName) Swap()\n";
    let project = Project::with(&[("go.mod", "module m\n"), ("rows/rows.go", rows)]);
    project.pipe(&["edit", "--dry-run"], "@@@ rename byName.Len Size only\n").ok().says("Len, Less, Swap");
    project.write(
        "main.go",
        "package main\n\nimport (\n\t\"m/rows\"\n\t\"sort\"\n)\n\nfunc main() {\n\tsort.Sort(rows.New())\n}\n",
    );
    project.edit("@@@ rename byName.Len Size only\n").refused().says("outside the project").says("@@@ retry");
}

#[test]
fn a_duck_typed_method_is_a_doubt_if_its_value_reaches_foreign_code() {
    let python = |code: &str| {
        format!(
            "import json, lib\nclass A:\n    def write(self): self.own()\n    def own(self): self.write()\n{code}\n"
        )
    };
    for (code, write, own) in [
        ("json.dump(1, A())", true, false),
        ("def f():\n    a = A()\n    print(1, file=a)", true, false),
        ("lib.App(plugins=[A()])", true, true),
        ("app = lib.App()\napp.register(A)", true, true),
        ("@lib.plugin(1)\n@final\nclass B(A): pass", true, true),
        ("def f(app): app.listen(A())", true, false),
        ("import typing\nout = typing.cast(typing.TextIO, A())", true, false),
        ("def f(a: A, all: list[A]) -> A:\n    isinstance(a, A); all.append(a); f(a, [a]); return a", false, false),
    ] {
        rename_unless(write.then_some("the value"), "a.py", &python(code), "A.write");
        rename_unless(own.then_some("the value"), "a.py", &python(code), "A.own");
    }
    for (more, doubt) in [("", None), ("    def __getattr__(self, name): pass\n", Some("the value"))] {
        let stream =
            format!("import io\nclass A:\n    def readable(self): self.readable()\n{more}io.BufferedReader(A())\n");
        rename_unless(doubt, "a.py", &stream, "A.readable");
    }
    let script = |code: &str| format!("import {{ use }} from 'lib';\nclass A {{ own() {{ this.own(); }} }}\n{code}\n");
    rename_unless(Some("lib gets"), "a.ts", &script("use({ plugins: [new A()] });"), "A.own");
    rename_unless(None, "a.ts", &script("console.log(new A()); use(1);"), "A.own");
    for path in ["a.ts", "a.js"] {
        rename_unless(Some("lib gets"), path, &script("@use({}) export class B extends A {}"), "A.own");
        rename_unless(Some("lib gets"), path, &script("class B { size = 1 }\nuse(new B());"), "B.size");
        rename_unless(None, path, &script("class B { next = 1 }\nkeep(new B());"), "B.next");
        let iterator = script("class B { next() { this.next(); } [Symbol.iterator]() { return this; } }");
        rename_unless(Some("the value"), path, &iterator, "B.next");
    }
    let project =
        Project::with(&[("compat.py", "from lib import add\n"), ("a.py", &python("from compat import add\nadd(A())"))]);
    project.edit("@@@ rename A.own other\n").refused().says("lib gets");
}

#[test]
fn props_that_are_spread_or_fetched_may_be_read_by_their_old_name() {
    let types = "interface Props { size?: number; title: string }\ninterface Inner { size?: number; bold: boolean }\n\
        function In(p: Inner) {}\n";
    for (function, reason) in [
        ("function f(p: Props) { return <div {...p} />; }", "the DOM"),
        ("function f({ title, ...rest }: Props) { return <div {...rest} />; }", "the DOM"),
        ("function f(p: Props) { return <In {...p} bold />; }", "Inner, which gets the value"),
        ("function f(p: Props) { In({ ...p, bold: true }); }", "Inner, which gets the value"),
        ("function f(p: Props) { fetch('/', p); }", "fetch"),
    ] {
        refuse("a.tsx", &format!("{types}{function}\n"), "@@@ rename Props.size scale\n", reason);
    }
    let taken =
        "interface Props { size?: number }\nfunction f({ size: n, ...rest }: Props) { return <div {...rest} />; }\n";
    rename_unless(None, "a.tsx", taken, "Props.size");
}

#[test]
fn java_names_that_an_annotation_stands_for_are_not_changed_unasked() {
    let user = |annotation: &str| format!("import lombok.*;\n{annotation} class User {{ private String name; }}\n");
    rename_unless(Some("the methods that @Data names after it"), "User.java", &user("@Data"), "User.name");
    rename_unless(None, "User.java", &user("@RequiredArgsConstructor"), "User.name");
    rename_unless(Some("looks for a method"), "Route.java", "@interface Route { String value(); }\n", "Route.value");
    rename_unless(None, "Route.java", "@interface Route { String path(); }\n", "Route.path");
}
