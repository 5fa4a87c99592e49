//! Both sides' text can be kept, and yet mean what neither side wrote.

use super::*;

#[test]
fn their_line_stays_in_a_clause_that_we_empty() {
    for (extension, template) in [
        ("js", "if (q) {\n{}} else {\n  other();\n}\n"),
        ("java", "class A { void f() {\ntry {\n{}} finally {\n  other();\n}\n} }\n"),
        ("rs", "fn f() {\nif q {\n{}} else if r {\n  other();\n}\n}\n"),
    ] {
        let [base, ours, live, expected] =
            ["  a();\n", "", "  log();\n  a();\n", "  log();\n"].map(|lines| template.replacen("{}", lines, 1));
        assert_eq!(both_ways(extension, [&base, &ours, &live])[0], Some(expected));
    }
}

#[test]
fn a_line_under_their_new_condition_is_not_our_unconditional_one() {
    rivals(
        "go",
        "package a\nfunc f() {\n\tlock()\n{}\tb()\n}\n",
        "\tmu.Unlock()\n",
        "\tif bad {\n\t\tmu.Unlock()\n\t\treturn\n\t}\n",
    );
    rivals("c", "#include <a.h>\n{}int x;\n", "#include <b.h>\n", "#ifdef DEBUG\n#include <b.h>\n#endif\n");
    rivals("py", "import os\n{}x = 1\n", "from a import A\n", "if TYPE_CHECKING:\n    from a import A\n");
    refused(
        "py",
        "try:\n    a()\nexcept A:\n    b()\n«⇒    raise\n»",
        "try:\n    a()\nexcept A:\n    b()\nexcept B:\n    c()\n    raise\n",
    );
}

#[test]
fn a_statement_is_not_added_under_a_head_that_has_lost_its_braces() {
    let braced = |more: &str| format!("if (x) {{\n{more}  a();\n}}\nc();\n");
    conflict("js", [&braced(""), &braced("  b();\n"), "if (x) a();\nc();\n"]);
    let nested = |more: &str| format!("if (a) {{\n  x();\n}} else {{\n{more}  if (b) {{\n    y();\n  }}\n}}\n");
    conflict("js", [&nested(""), &nested("  pre();\n"), "if (a) {\n  x();\n} else if (b) {\n  y();\n}\n"]);
}

#[test]
fn an_attribute_stays_with_its_statement() {
    in_order("rs", "use a::A;\n{}use c::C;\n", "use b::B;\n", "#[cfg(unix)]\n");
    let function = |middle: &str| format!("fn f() {{\n    a();\n{middle}    c();\n}}\n");
    conflict("rs", [&function("    b();\n"), &function(""), &function("    #[cfg(unix)]\n    b();\n")]);
}

#[test]
fn equal_items_of_an_ordered_list_may_be_two() {
    rivals("py", "run([\"docker\", {}image])\n", "\"-e\", \"A=1\", ", "\"-e\", \"B=2\", ");
    rivals("py", "x = d.get(\"k\"{})\n", ", None", ", []");
    let insert =
        |column: &str, value: &str| format!("INSERT INTO t (\n{column}  a,\n  b\n) VALUES (\n{value}  1,\n  2\n);\n");
    conflict("sql", [&insert("", ""), &insert("  c,\n", "  0,\n"), &insert("  d,\n", "  0,\n")]);
}

#[test]
fn a_head_is_another_once_its_statements_have_left_it() {
    let guarded = |condition: &str| format!("def f(u):\n    if {condition}:\n        x()\n        y()\n");
    let inverted = "def f(u):\n    if not u.active:\n        return\n    x()\n    y()\n";
    conflict("py", [&guarded("u.active"), &guarded("u.active and u.paid"), inverted]);
}

#[test]
fn a_function_that_became_two_may_be_either() {
    let function = |name: &str, wait: &str| format!("function {name}(u) {{\n  a(u);\n  wait({wait});\n  b(u);\n}}\n");
    refused("js", &function("save", "«1⇒2»"), &(function("saveUser", "1") + &function("saveAll", "1")));
}

#[test]
fn a_delete_is_not_already_there_in_an_open_string_or_a_longer_selector() {
    let arms = |quote: &str, arm: &str| {
        format!("fn f() {{\n  match x {{\n    A => g(\"a{quote}),\n{arm}    C => g(\"c\"),\n  }}\n}}\n")
    };
    let arm = "    B => {\n      g(\"b\")\n    }\n";
    refused("rs", &arms("\"", &format!("«{arm}⇒»")), &arms("", arm));
    refused("css", "a.x,\n«a.old,\n⇒»a.y {\n  top: 0;\n}\n", "a.x,\na.old:hover,\na.y {\n  top: 0;\n}\n");
}

#[test]
fn a_line_that_goes_on_from_the_one_above_still_does() {
    rivals("txt", "install \\\n  curl{}\n", " \\\n  jq", " \\\n  vim");
    rivals("sql", "SELECT a\nFROM t{};\n", "\nWHERE x = 1", "\nWHERE y = 2");
}

#[test]
fn a_name_is_used_by_a_go_import_s_path_and_in_a_string_s_braces() {
    let file = |import: &str, one: &str, other: &str| {
        format!("package a\n\n{import}func f() {{\n{one}\tx()\n}}\n\nfunc g() {{\n\ta()\n{other}}}\n")
    };
    let (import, call) = ("import \"net/http\"\n\n", "\thttp.Get(u)\n");
    conflict("go", [&file(import, call, ""), &file("", "", ""), &file(import, call, call)]);
    let function = |name: &str, more: &str| format!("def f({name}):\n    a({name})\n    b()\n{more}");
    conflict("py", [&function("n", ""), &function("m", ""), &function("n", "    print(f\"{n}\")\n")]);
}

#[test]
fn two_inserts_get_the_only_order_that_works_or_none() {
    rivals(
        "go",
        "package a\nfunc f() {\n\terr := a()\n{}\tb()\n}\n",
        "\terr = c()\n",
        "\tif err != nil {\n\t\tfail()\n\t}\n",
    );
    in_order("py", "def a():\n    pass\n{}", "\ndef b():\n    pass\n", "\nif __name__ == \"__main__\":\n    a()\n");
    in_order("py", "{}import a\n", "from __future__ import annotations\n", "import _b\n");
    in_order("rs", "fn f() {\n    a();\n{}}\n", "    b();\n", "    Ok(())\n");
}

#[test]
fn a_branch_is_known_by_its_condition_and_not_by_its_place() {
    let chain =
        |first: &str, second: &str| format!("if (a) {{\n  one(n);\n{first}}} else if (b) {{\n  two(n);\n{second}}}\n");
    let rest = |more: &str| format!("if (b) {{\n  two(n);\n{more}}}\n");
    conflict("js", [&chain("", ""), &chain("  log();\n", ""), &rest("")]);
    lands("js", &chain("", "«⇒  log();\n»"), &rest(""), &rest("  log();\n"));
    refused("js", "if (n.a) {\n  one(n);\n«⇒  log();\n»} else {\n  two(n);\n}\n", "if (!n.a) {\n  two(n);\n}\n");
    let longer = |more: &str| format!("if n is None:\n    nil()\nelif n < 0:\n{more}    neg()\n");
    lands("py", "if n < 0:\n«⇒    pre()\n»    neg()\n", &longer(""), &longer("    pre()\n"));
}

#[test]
fn a_statement_is_not_added_to_a_block_that_is_now_part_of_a_line() {
    for (extension, template, line, joined) in [
        ("sh", "if ok; then\n{}  run\nfi\n", "  cd x\n", "if ok; then run; fi\n"),
        ("sh", "if [ -f x ]; then\n  rm x\n{}fi\n", "  exit 1\n", "[ -f x ] && rm x\n"),
        ("rb", "if z\n{}  last\nend\n", "  pre\n", "last if z\n"),
        ("rb", "items.each do |i|\n  put i\n{}end\n", "  tick\n", "items.each { |i| put i }\n"),
    ] {
        conflict(extension, [&template.replace("{}", ""), &template.replace("{}", line), joined]);
    }
    let function = |body: &str| {
        format!("package p\nfunc f() {{\n{body}; err != nil {{\n\t\tfail()\n\t}}\n}}\n").replace("if ;", "if")
    };
    refused("go", &function("\terr = save(a)\n«⇒\tstop()\n»\tif "), &function("\tif err := save(a)"));
}

#[test]
fn a_table_of_an_array_is_deleted_whole_from_whichever_line() {
    let table = |name: &str| format!("[[bin]]\nname = \"{name}\"\n");
    let marked = format!("{}\n[[bin]]\n«name = \"b\"\n\n[[bin]]\n⇒»name = \"c\"\n", table("a"));
    lands("toml", &marked, &format!("{}\n{}", table("a"), table("b")), &table("a"));
    refused("toml", &marked, &format!("{}\n{}path = \"b.rs\"\n\n{}", table("a"), table("b"), table("c")));
}

#[test]
fn an_emptied_list_keeps_no_comma() {
    lands("js", "const v = [\n  one,\n«  two,\n⇒»];\n", "const v = [\n  two,\n];\n", "const v = [\n];\n");
}

#[test]
fn what_starts_a_text_or_a_section_keeps_its_place() {
    in_order("py", "def f(p):\n{}    go(p)\n", "    \"\"\"Doc.\"\"\"\n", "    p = str(p)\n");
    in_order("sh", "{}echo a\n", "#!/bin/sh\n", "set -e\n");
    in_order("php", "<?php\n{}go();\n", "declare(strict_types=1);\n", "require \"x.php\";\n");
    in_order("c", "#ifdef A\n#include <a.h>\n{}#endif\n", "#include <b.h>\n", "#elif C\n#include <c.h>\n");
    in_order(
        "toml",
        "[[bin]]\nname = \"a\"\n\n{}[[bin]]\nname = \"z\"\n",
        "[bin.more]\nn = 1\n\n",
        "[[bin]]\nname = \"b\"\n\n",
    );
}

#[test]
fn a_block_that_they_reshaped_is_not_removed_as_it_was() {
    let (a, b) = ("function a() {\n  send();\n  check();\n}\n", "function b() {\n  one();\n  two();\n  three();\n}\n");
    let reordered = "function a() {\n  check();\n  send();\n}\n";
    let live = format!("{reordered}{b}");
    let moved = run("js", &format!("«{a}⇒»{b}«⇒{a}»"), &live);
    assert!(moved.map_or(true, |merged| merged.edit.apply(&live) == format!("{b}{reordered}")));
    refused(
        "py",
        "«class A:\n    def f(self):\n        a()\n\n    def g(self):\n        b()\n\n⇒»x = 1\n",
        "class A:\n    def f(self):\n        a()\n\ndef g(self):\n    b()\n\nx = 1\n",
    );
    refused(
        "js",
        "function g() {\n«  if (p) {\n    q();\n  }\n⇒»  s();\n}\n",
        "function g() {\n  if (p) {\n    q();\n    s();\n  }\n}\n",
    );
}

#[test]
fn a_twin_out_of_place_is_not_our_change_already_made() {
    refused(
        "py",
        "try:\n    a()\nexcept KeyError:\n    log()\n«    raise\n⇒»except OSError:\n    log()\n    raise\n",
        "try:\n    a()\nexcept OSError:\n    log()\n    raise\nexcept KeyError:\n    log()\n    raise\n",
    );
    let function = |name: &str, line: &str| format!("def {name}():\n    c = mk()\n{line}    assert c.ok\n\n");
    let open = "    c.open()\n";
    refused(
        "py",
        &[function("a", open), function("b", &format!("«⇒{open}»")), function("c", "")].concat(),
        &[function("b", ""), function("a", open), function("c", "")].concat(),
    );
}

#[test]
fn an_indent_of_lines_that_are_gone_is_not_already_there() {
    refused("py", "def a():\n    for x in d:\n        put(x)\n«⇒    »    flush()\n    z()\n", "def a():\n    z()\n");
}

#[test]
fn a_bound_and_its_version_are_not_taken_from_two_sides() {
    conflict("txt", ["twisted>=11.1\n", "twisted==11.1\n", "twisted>=12.0\n"]);
    conflict("txt", ["twisted==11.1\n", "twisted>=11.1\n", "twisted==12.0\n"]);
}

#[test]
fn a_new_use_needs_the_dotted_import_that_they_removed() {
    let class = |import: &str, first: &str, second: &str| {
        format!("{import}class A {{\n  void f() {{\n    {first};\n  }}\n\n  void g() {{\n    a();\n{second}  }}\n}}\n")
    };
    let import = "import static x.Utils.check;\n\n";
    let texts = [class(import, "check(b)", ""), class(import, "check(b)", "    check(c);\n"), class("", "b.go()", "")];
    conflict("java", texts.each_ref().map(String::as_str));
}

#[test]
fn a_twin_is_in_doubt_when_the_conditions_above_it_swap() {
    refused(
        "c",
        "#if A\n#define N «1⇒2»\n#elif B\n#define N 1\n#endif\n",
        "#if B\n#define N 1\n#elif A\n#define N 1\n#endif\n",
    );
    refused(
        "j2",
        "{% if a %}\nx = «1⇒2»\n{% elif b %}\nx = 1\n{% endif %}\n",
        "{% if b %}\nx = 1\n{% elif a %}\nx = 1\n{% endif %}\n",
    );
    refused(
        "rb",
        "case x\nwhen 1\n«  log\n⇒»  go\nwhen 2\n  log\n  go\nend\n",
        "case x\nwhen 2\n  log\n  go\nwhen 1\n  log\n  go\nend\n",
    );
}
