//! One pattern at many sites: the flags of `s`, and `rewrite`.

use stet_tests::Project;
use stet_tests::script::{check, refuse};

#[test]
fn the_flag_w_takes_whole_words() {
    check("a.sql", "select id, uid from t;\n", "@@ s/id/key/w\n", "select key, uid from t;\n");
    check("f", "f(x) gf(y) f(z) éf(w)\n", "@@ s/f(/g(/wg\n", "g(x) gf(y) g(z) éf(w)\n");
    check("f", "ab a abc\n", "@@ s/a|ab/x/rgw\n", "x x abc\n");
    refuse("f", "uid\n", "@@ s/id/key/w\n", "as a whole word");
    refuse("f", "id id\n", "@@ s/id/key/w\n", "flag g");
}

#[test]
fn the_flag_r_takes_a_regular_expression() {
    check("a.py", "x: Optional[int] = f()\n", "@@ s/Optional\\[(\\w+)\\]/$1 | None/r\n", "x: int | None = f()\n");
    check("f", "a=1\n", "@@ s/(\\w)=(?<n>\\d)/$1st \\1 ${n}\\n$$ $n/r\n", "ast a 1\n$ 1\n");
    check("f", "a\n", "@@ s/a/$HOME ${x}/r\n", "$HOME ${x}\n");
    check("f", "a\n\nb\n", "@@ s/^/# /r\n", "# a\n# \n# b\n");
    check("f", "a|b a\\ /\n", "@@ s|a\\|b|x|r s/\\\\/y/r s/\\//z/r\n", "x ay z\n");
    refuse("f", "a\n", "@@ s/(a/b/r\n", "unclosed group");
    refuse("f", "a\n", "@@ s/(a)/$2/r\n", "no group 2");
    refuse("f", "a\n", "@@ s/b+/c/r\n", "has no match");
}

#[test]
fn a_regular_expression_crosses_lines_only_where_that_is_meant() {
    check("f", "a\nb\nc\n", "@@ s/b\\n//r\n", "a\nc\n");
    check("f", "a\r\nb\r\n", "@@ s/a\\nb/b\\na/r\n", "b\r\na\r\n");
    check("f", "a \n\n\nb\n", "@@ s/\\s+$//r\n", "a\n\n\nb\n");
    check("f", "top\nk=1\n", "@@ s/^[^=]+=/key=/r\n", "top\nkey=1\n");
    check("f", "f(a)\nf(\n  b)\n", "@@ s/f\\(\\s*(\\w)/g($1/r\n", "g(a)\ng(b)\n");
}

#[test]
fn rewrite_goes_by_syntax() {
    let file = "log(fmt(\"a %s\", x))\nlog(\n    fmt(\"b\"))\nlog(y)\n# log(fmt(z))\n";
    let expected = "logf(\"a %s\", x)\nlogf(\"b\")\nlog(y)\n# log(fmt(z))\n";
    check("a.py", file, "@@ rewrite log(fmt($$$A)) => logf($$$A)\n", expected);
    check("a.py", "f(f(a))\n", "@@ rewrite f($X) => g($X, 1)\n", "g(g(a, 1), 1)\n");
    check("a.py", "a == a\na == b\n", "@@ rewrite $X == $X => True\n", "True\na == b\n");
    let two = "def f():\n    a(1)\ndef g():\n    a(2)\n";
    check("a.py", two, "@@ g rewrite a($X) => b($X)\n", &two.replace("a(2", "b(2"));
    check("a.js", "a();\n  log(1);\nb();\n", "@@ rewrite log($$$) =>\n", "a();\nb();\n");
    check("a.js", "xs.map(x => f(x));\n", "@@ rewrite $L.map($X => f($X)) => $L.map(f)\n", "xs.map(f);\n");
    let guarded = "def f():\n    with lock:\n        run(1)\n";
    check("a.py", "def f():\n    go(1)\n", "@@ rewrite go($X) =>\nwith lock:\n    run($X)\n", guarded);
}

#[test]
fn rewrite_takes_calls_statements_and_types_in_each_language() {
    for (path, file) in [
        ("a.rs", "fn f() { let y = m.old(a, 1); }\n"),
        ("a.go", "package p\nfunc f() { m.old(a, 1) }\n"),
        ("a.c", "void f() { m.old(a, 1); }\n"),
        ("a.cpp", "void f() { m.old(a, 1); }\n"),
        ("A.java", "class A { void f() { m.old(a, 1); } }\n"),
        ("A.cs", "class A { void f() { m.old(a, 1); } }\n"),
        ("a.tsx", "const y = <b>{m.old(a, 1)}</b>;\n"),
        ("a.dart", "void f() { m.old(a, 1); }\n"),
        ("a.kt", "fun f() { m.old(a, 1) }\n"),
        ("a.rb", "m.old(a, 1)\n"),
        ("a.lua", "m.old(a, 1)\n"),
    ] {
        check(path, file, "@@ rewrite m.old($A, $B) => m.run($B, $A)\n", &file.replace("old(a, 1", "run(1, a"));
    }
    check("a.tf", "x = list(a, 1)\n", "@@ rewrite list($$$A) => [$$$A]\n", "x = [a, 1]\n");
    check("a.php", "<?php old($_GET, $b);\n", "@@ rewrite old($_GET, $B) => run($B)\n", "<?php run($b);\n");
    check("a.rs", "type T = Vec<Rc<u8>>;\n", "@@ rewrite Rc<$T> => Arc<$T>\n", "type T = Vec<Arc<u8>>;\n");
    check("a.ts", "let a: Array<B>;\n", "@@ rewrite Array<$T> => $T[]\n", "let a: B[];\n");
    check("a.py", "a: Optional[B] = 1\n", "@@ rewrite Optional[$T] => $T | None\n", "a: B | None = 1\n");
    check("a.js", "var a = 1;\n", "@@ rewrite var $A = $B => let $A = $B\n", "let a = 1;\n");
}

#[test]
fn rewrite_keeps_the_layout_of_a_list() {
    let file = "def f():\n    old(\n        a,  # why\n        b,\n    )\n    old()\n";
    let expected = "def f():\n    new(\n        ctx,\n        a,  # why\n        b,\n    )\n    new(ctx)\n";
    check("a.py", file, "@@ rewrite old($$$A) => new(ctx, $$$A)\n", expected);
    let file = "package p\nfunc f() {\n\told(\n\t\ta,\n\t\tg(`x\n\t\ty`),\n\t)\n}\n";
    let expected = "package p\nfunc f() {\n\trun(\n\t\tg(`x\n\t\ty`),\n\t\ta,\n\t\t\"b, c\",\n\t)\n}\n";
    check("a.go", file, "@@ rewrite old($A, $B) => run($B, $A, \"b, c\")\n", expected);
}

#[test]
fn three_dollars_stand_for_any_number_of_items_anywhere_in_a_list() {
    let file = "f(a, t=1, c=2)\nf(t=3)\nf(a, b, t=4)\nf(t=5, c=6)\n";
    check("a.py", file, "@@ rewrite f($$$A, t=$T, $$$B) => f($$$A, w=$T, $$$B)\n", &file.replace('t', "w"));
    check("a.py", "f(a, b, c)\nf(a)\n", "@@ rewrite f($$$A, $B) => g($B, $$$A)\n", "g(c, a, b)\ng(a)\n");
    check("a.py", "f(a, b)\nf(a)\n", "@@ rewrite f($A, $$$B) => g($A, 1, $$$B)\n", "g(a, 1, b)\ng(a, 1)\n");
}

#[test]
fn rewrite_keeps_the_line_breaks_of_a_chain_or_a_block() {
    let file = "fn f() {\n    x\n        .iter()\n        .map(g)\n        .flatten();\n}\n";
    let expected = file.replace("map(g)\n        .flatten()", "flat_map(g)");
    check("a.rs", file, "@@ rewrite $I.map($F).flatten() => $I.flat_map($F)\n", &expected);
    let file = "if a:\n    b()\n    c()\n";
    check("a.py", file, "@@ rewrite if $C: $$$B => while $C: $$$B\n", &file.replace("if", "while"));
}

#[test]
fn rewrite_keeps_what_an_operand_means() {
    check("a.py", "half(a + b)\nhalf(c)\n", "@@ rewrite half($X) => $X / 2\n", "(a + b) / 2\nc / 2\n");
    check(
        "a.js",
        "y = add(a, b) * add(c, d) + 1;\nf(add(a, b));\n",
        "@@ rewrite add($A, $B) => $A + $B\n",
        "y = (a + b) * (c + d) + 1;\nf(a + b);\n",
    );
    check("a.js", "y = half(x = a);\n", "@@ rewrite half($X) => $X / 2\n", "y = (x = a) / 2;\n");
    check("a.js", "set(a, 1);\nset(b, 2) + 1;\n", "@@ rewrite set($A, $B) => $A = $B\n", "a = 1;\n(b = 2) + 1;\n");
    check("a.js", "y = neg(-a) + neg(!b);\n", "@@ rewrite neg($X) => -$X\n", "y = -(-a) + -!b;\n");
    check("a.c", "int y = over(a, *b);\n", "@@ rewrite over($A, $B) => $A/$B\n", "int y = a/(*b);\n");
}

#[test]
fn rewrite_brackets_an_operand_in_each_language() {
    for (path, frame, operands) in [
        ("a.js", "x = X;\n", &["a + b", "typeof a", "++a", "a ? b : c"][..]),
        ("a.py", "x = X\n", &["a + b", "not a", "a if b else c"]),
        ("a.rs", "fn f() { X; }\n", &["a + b", "&a", "a as B", "return a"]),
        ("a.go", "package a\n\nvar x = X\n", &["a + b", "<-a"]),
        ("a.cpp", "int x = X;\n", &["a + b", "sizeof a", "(A)b"]),
        ("A.java", "class A { int x = X; }\n", &["a + b", "a instanceof B", "++a"]),
        ("a.cs", "class A { int x = X; }\n", &["a + b", "-a", "a is B", "a ?? b"]),
        ("a.kt", "val x = X\n", &["a + b", "a ?: b", "-a", "a to b", "if (a) b else c"]),
        ("a.swift", "let x = X\n", &["a + b", "a ?? b", "a && b"]),
        ("a.scala", "val x = X\n", &["a + b", "-a"]),
        ("a.dart", "var x = X;\n", &["a + b", "a ?? b", "a == b", "a && b"]),
        ("a.zig", "const x = X;\n", &["a + b", "try a"]),
        ("a.rb", "x = X\n", &["a + b", "a ? b : c"]),
        ("a.lua", "x = X\n", &["a .. b", "-a"]),
        ("a.tf", "x = X\n", &["a + b", "a ? b : c"]),
    ] {
        let with = |code: String| frame.replace('X', &code);
        let pairs = operands.iter().map(|code| (code, format!("({code}).size")));
        for (code, expected) in pairs.chain(["a", "a.b", "f(a + b)"].iter().map(|code| (code, format!("{code}.size"))))
        {
            check(path, &with(format!("n({code})")), "@@ rewrite n($X) => $X.size\n", &with(expected));
        }
    }
    check("a.r", "x = n(a + b)\n", "@@ rewrite n($X) => $X * 2\n", "x = (a + b) * 2\n");
    check("a.php", "<?php 1 + n($a . $b);\n", "@@ rewrite n($X) => $X->n\n", "<?php 1 + ($a . $b)->n;\n");
    check("a.js", "x = 1 + n(a + b);\n", "@@ rewrite n($X) => $X.n\n", "x = 1 + (a + b).n;\n");
    check("a.js", "x = n(n(a + b)).n;\n", "@@ rewrite n($X) => -$X\n", "x = (-(-(a + b))).n;\n");
    check("a.rs", "const A: B = [two(a), c];\n", "@@ rewrite two($X) => $X, $X\n", "const A: B = [a, a, c];\n");
    for item in ["B | C", "() => void", "keyof T"] {
        let expected = format!("let a: ({item})[];\n");
        check("a.ts", &format!("let a: Array<{item}>;\n"), "@@ rewrite Array<$T> => $T[]\n", &expected);
    }
    check("a.ts", "let a: Array<Map<B, C>>;\n", "@@ rewrite Array<$T> => $T[]\n", "let a: Map<B, C>[];\n");
}

#[test]
fn rewrite_keeps_a_body_with_no_braces_one_statement() {
    let (delete, double) = ("@@ rewrite log($X) =>\n", "@@ rewrite log($X) =>\nlock();\nnote($X)\n");
    let far = "  g();\n".repeat(30);
    for head in ["if (x)", "if (x) g(); else", "while (x) // why", "for (;;)"] {
        let body = format!("{far}  {head}\n    log(1);\n  save();\n{far}");
        for (path, file) in [
            ("a.js", format!("function f() {{\n{body}}}\n")),
            ("a.c", format!("void f() {{\n{body}}}\n")),
            ("a.dart", format!("void f() {{\n{body}}}\n")),
            ("A.java", format!("class A {{ void f() {{\n{body}}} }}\n")),
            ("a.cs", format!("class A {{ void f() {{\n{body}}} }}\n")),
            ("a.php", format!("<?php\n{}", body.replace("(x", "($x"))),
        ] {
            refuse(path, &file, delete, "no braces");
            refuse(path, &file, double, "no braces");
            check(path, &file, "@@ rewrite log($X) => note($X)\n", &file.replace("log", "note"));
        }
    }
    refuse("a.kt", "fun f() {\n    if (x)\n        log(1)\n    save()\n}\n", delete, "no braces");
    refuse("a.js", "f = () =>\n  log(1)\nsave()\n", delete, "no braces");
    refuse("a.py", "if x: log(1)\n", "@@ rewrite log($X) =>\nlock()\nnote($X)\n", "no braces");
    check("a.js", "if (x) log(1);\nsave();\n", delete, "if (x) ;\nsave();\n");
    check("a.js", "if (x) {\n  log(1);\n}\n", delete, "if (x) {\n}\n");
    check("a.js", "if (x)\n  log(1);\nlog(2);\nsave();\n", &format!("{delete}@@ delete 1-2\n"), "save();\n");
}

#[test]
fn rewrite_loses_nothing_that_the_pattern_does_not_name() {
    let file = "async function f() {}\nfunction g() {}\n";
    let script = "@@ rewrite\nfunction $F() {}\n=>\nconst $F = () => {};\n";
    check("a.js", file, script, "async function f() {}\nconst g = () => {};\n");
    check("a.rs", "fn f() { g(&a, &mut b); }\n", "@@ rewrite &$X => r($X)\n", "fn f() { g(r(a), &mut b); }\n");
    let (file, script) = ("f(a,  # why\n  b)\nf(c, d)\n", "@@ rewrite f($A, $B) => g($B, $A)\n");
    refuse("a.py", file, script, "no place for the comment");
    check("a.py", file, &format!("{script}@@ 1-2\ng(b, a)  # why\n"), "g(b, a)  # why\ng(d, c)\n");
}

#[test]
fn rewrite_says_what_it_could_not_match() {
    let file = "fn f() {\n    old(1);\n    m!(old(2) => x);\n    old(3, 4);\n}\n";
    check("a.rs", file, "@@ rewrite old($X) => new($X)\n", &file.replace("old(1", "new(1")).says("line 3-4");
    refuse("a.py", "f(1)\n", "@@ rewrite g($X) => h($X)\n", "no code in the file matches");
    refuse("a.py", "f(1)\n", "@@ rewrite f($X) => h($Y)\n", "does not capture");
    refuse("a.py", "f(1)\n", "@@ rewrite f($X => h($X)\n", "not one whole expression");
    refuse("a.txt", "f(1)\n", "@@ rewrite f($X) => h($X)\n", "no grammar");
    refuse("a.js", "x => 1\n", "@@ rewrite $X => 1 => 2\n", "several `=>`");
}

#[test]
fn two_directives_that_give_the_same_text_do_not_overlap() {
    check("a.py", "a = old(1)\n", "@@ 1 s/old/new/\n@@ s/old(/new(/\n", "a = new(1)\n");
    check("a.py", "a = old(1)\n", "@@ rename old new\n@@ s/old(1/new(2/\n", "a = new(2)\n");
    check("f", "a\nb\n", "@@ 1\nx\n@@ 1\nx\n@@ delete 2\n@@ delete 2\n", "x\n");
    refuse("a.py", "a = old(1)\n", "@@ s/old/new/\n@@ s/old(1/newer(2/\n", "overlaps");
}

#[test]
fn one_directive_rewrites_thirty_five_calls_of_several_lines_in_six_files() {
    let file = |calls: usize, head: &str, tail: &str| -> String {
        (0..calls)
            .map(|n| format!("def f{n}():\n    return {head}(\n        url({n}),\n        {tail},\n    )\n"))
            .collect()
    };
    let (project, counts) = (
        Project::with(&[("notes.txt", "net.get(a, b)\n"), ("z.vue", "<script>net.get(a, b)</script>\n")]),
        [1, 4, 6, 7, 8, 9],
    );
    counts.iter().for_each(|&calls| project.write(&format!("m{calls}.py"), file(calls, "net.get", "30")));
    let run = project.edit("@@@ *\n@@ rewrite net.get($U, $T) => fetch($U, timeout=$T)\n").ok();
    let run = counts.iter().fold(run, |run, calls| {
        assert_eq!(project.text(&format!("m{calls}.py")), file(*calls, "fetch", "timeout=30"));
        run.says(&format!("\n{calls} match"))
    });
    assert_eq!(run.says("no grammar for code, where `s` works: notes.txt\n").stdout.matches("fetch(\n").count(), 1);
    assert_eq!(project.text("z.vue"), "<script>fetch(a, timeout=b)</script>\n");
}

#[test]
fn a_vi_script_runs_over_a_glob() {
    let project = Project::with(&[("a.txt", "x\nold\n"), ("b.txt", "drop\nold\n"), ("c.txt", "none\n")]);
    project.edit("@@@ *.txt\n@@ vi\n:%s/absent/x/\n:%s/old/new/\n").refused().says("vi line 1 has no match in any");
    project.edit("@@@ *.txt\n@@ vi\n/old\ndd\n/drop\ndd\n").refused().says("a.txt: vi line 3");
    project.edit("@@@ *.txt\n@@ vi\n:g/drop/d\n:%s/old/new/\n").ok().says("match");
    project.edit("@@@ *.txt\n@@ vi\n/x\nA!\n").ok();
    assert_eq!(["a.txt", "b.txt", "c.txt"].map(|path| project.text(path)), ["x!\nnew\n", "new\n", "none\n"]);
}

#[test]
fn brackets_that_name_a_folder_are_no_pattern() {
    let paths = ["app/[id]/a.tsx", "app/d/a.tsx", "app/x/[id]/a.tsx", "app/x/i/a.tsx"];
    let project = Project::with(&paths.map(|path| (path, "a\n")));
    project.edit("@@@ app/[id]/*.tsx\n@@ s/a/b/\n@@@ app/*/[id]/*.ts[wx]\n@@ s/a/c/\n").ok();
    assert_eq!(paths.map(|path| project.text(path)), ["b\n", "a\n", "c\n", "a\n"]);
}

#[test]
fn a_rename_over_a_glob_names_the_files_that_it_cannot_read() {
    let project = Project::with(&[("a.py", "load()\n"), ("b.unknown", "load()\n"), ("c.unknown", "loader\n")]);
    project.edit("@@@ *\n@@ rename load fetch\n").ok().says("`load` is left in 1 file").says("b.unknown");
}

#[test]
fn edits_as_data_take_ranges_and_lists_of_lines() {
    let project = Project::with(&[("f", "é😀 a b\r\nc\r\nd\r\ne\r\n")]);
    let at = |line: usize, character: usize| serde_json::json!({ "line": line, "character": character });
    let edits = serde_json::json!([
        { "path": "f", "blob": "live", "range": { "start": at(0, 4), "end": at(0, 5) }, "text": ["x", "y"] },
        { "path": "f", "blob": "live", "range": [0, 8, 0, 10], "op": "delete" },
        { "path": "f", "blob": "live", "place": 2, "text": ["C", ""] },
        { "path": "f", "blob": "live", "range": [2, 0, 3, 0], "op": "indent", "by": 2 },
        { "path": "f", "blob": "live", "range": [at(4, 0), at(4, 0)], "newText": "end\n" },
    ]);
    project.pipe(&["edit"], edits.to_string()).ok();
    assert_eq!(project.text("f"), "é😀 x\r\ny\r\nC\r\n\r\n  d\r\ne\r\nend\r\n");
    let edit = |range: &str| format!(r#"[{{"path": "f", "blob": "live", "range": {range}, "text": ""}}]"#);
    project.pipe(&["edit"], edit("[0, 1, 0, 2]")).refused().says("inside a character");
    project.pipe(&["edit"], edit("[0, 0, 9, 0]")).refused().says("past the end");
    project.pipe(&["edit"], edit("[1, 0, 0, 0]")).refused().says("backwards");
}

#[test]
fn rewrite_reaches_into_rust_macros_that_hold_code() {
    let function = |body: &str| format!("fn t() {{\n    {body}\n}}\n");
    let rewrites = |before: &str, after: &str| {
        check("a.rs", &function(before), "@@ rewrite sum($A, $B) => $A + $B\n", &function(after));
    };
    rewrites("assert_eq!(sum(a, b), 3, \"sum(a, b)\");", "assert_eq!(a + b, 3, \"sum(a, b)\");");
    rewrites("g(std::vec![sum(a, b) * 2; sum(1, 2)]);", "g(std::vec![(a + b) * 2; 1 + 2]);");
    rewrites("assert!(h(vec![sum(sum(a, b), c)]));", "assert!(h(vec![a + b + c]));");

    let project = Project::with(&[("a.rs", &function("sum(a, b);\n    m!(sum(c, d) => e);\n    n!(sum(o!(), f));"))]);
    project.edit("@@@ a.rs\n@@ rewrite sum($A, $B) => $A + $B\n").ok().says("`sum(` did not match at old line 3-4");
    assert_eq!(project.text("a.rs"), function("a + b;\n    m!(sum(c, d) => e);\n    n!(sum(o!(), f));"));
}

#[test]
fn rewrite_leaves_the_end_of_each_statement_where_it_was() {
    let (cast, unwrap, drop) =
        ("@@ rewrite cast($T, $B) => $B\n", "@@ rewrite wrap($A) => $A\n", "@@ rewrite log($$$) =>\n");
    check("a.py", "x = cast(\n    int,\n    a\n    - b,\n)\n", cast, "x = (a\n- b)\n");
    check("a.py", "x = cast(\n    int,\n    a\n    .b(),\n)\n", cast, "x = (a\n.b())\n");
    check("a.py", "x = cast(int, f(\n    a,\n))\n", cast, "x = f(\n    a,\n)\n");
    check("a.js", "f(x => wrap({ id: x }), wrap({ id: 1 }));\n", unwrap, "f(x => ({ id: x }), { id: 1 });\n");
    check("a.js", "f(x => row(x));\n", "@@ rewrite row($A) => { id: $A }\n", "f(x => ({ id: x }));\n");
    check(
        "a.js",
        "const n = 1\neach(a || b, g)\n",
        "@@ rewrite each($A, $F) => $A.each($F)\n",
        "const n = 1\n;(a || b).each(g)\n",
    );
    refuse(
        "a.js",
        "function q() {\n  return wrap(\n    // why\n    a\n  );\n}\n",
        "@@ rewrite wrap($$$A) => $$$A\n",
        "comment",
    );
    for (path, code) in [
        ("a.js", "debug && log(e)\nsave()\n"),
        ("a.js", "const a = log(e)\nsave()\n"),
        ("a.go", "package a\nfunc f() {\n\tdefer log(e)\n\tsave()\n}\n"),
    ] {
        refuse(path, code, drop, "is an operand");
    }
    check("a.js", "log(e)\nsave()\n", drop, "save()\n");
    check("a.tsx", "x = <A></A>;\n", "@@ rewrite <A>$$$C</A> => <B>Hi, $$$C</B>\n", "x = <B>Hi, </B>;\n");
}

#[test]
fn a_rust_macro_in_a_pattern_or_a_template_has_code_for_its_arguments() {
    let function = |body: &str| format!("fn t() {{\n    {body}\n}}\n");
    let script = "@@ rewrite assert_eq!($A, false) => assert!(!$A)\n";
    check("a.rs", &function("assert_eq!(a.b(), false);"), script, &function("assert!(!a.b());"));
    check("a.rs", &function("assert_eq!(a == vec![b], false);"), script, &function("assert!(!(a == vec![b]));"));
}
