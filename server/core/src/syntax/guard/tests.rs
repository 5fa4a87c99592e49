use crate::edit::Edit;
use crate::syntax::tests::{fixtures, source};
use crate::syntax::{TokenKind, Verdict};

/// `expected` is `LINE: message`, or nothing for an edit that passes.
#[track_caller]
fn check(path: &str, before: &str, after: &str, expected: &str) {
    assert_eq!(verdict(path, before, after), expected);
}

fn verdict(path: &str, before: &str, after: &str) -> String {
    let before = source(path, before);
    let edit = Edit::between(before.text().as_str(), source(path, after).text().as_str());
    let after = before.edited(&edit);
    let error = before.broken_by(&edit, &after);
    error.map(|error| format!("{}: {}", after.text().line_of(error.offset), error.message)).unwrap_or_default()
}

/// Each case of a file in `tests/fixtures/guard`: a line `=== NAME`, then a text of that name.
fn cases(file: &str) -> Vec<(&str, &str)> {
    file.split("=== ").skip(1).map(|case| case.split_once('\n').unwrap()).collect()
}

#[test]
fn valid_code_that_grammars_misread_may_be_added() {
    let cases = cases(include_str!("../../../../../tests/fixtures/guard/valid.txt"));
    let refused = cases.iter().map(|(path, text)| (verdict(path, "", text), text)).filter(|each| !each.0.is_empty());
    let refused: String = refused.map(|(verdict, text)| format!("{verdict}\n{text}\n")).collect();
    assert!(refused.is_empty(), "{refused}");
}

#[test]
fn broken_code_may_not_be_added() {
    let cases = cases(include_str!("../../../../../tests/fixtures/guard/broken.txt"));
    let passed: Vec<_> = cases.iter().filter(|(path, text)| verdict(path, "", text).is_empty()).collect();
    assert!(passed.is_empty(), "{passed:#?}");
}

#[test]
fn no_closing_line_of_a_fixture_may_be_lost_or_doubled() {
    let mut passed = Vec::new();
    for (path, source) in fixtures() {
        let (path, text) = (path.to_str().unwrap(), source.text());
        assert_eq!(verdict(path, "", text.as_str()), "", "{path}");
        let closes =
            |&number: &usize| matches!(text.line(number).trim().trim_end_matches([';', ',', ')']), "}" | "]" | "end");
        for number in (1..=text.line_count()).filter(closes) {
            let (start, end) = (text.line_start(number), text.line_start(number + 1));
            for slip in [[&text[0..start], &text[end..text.len()]], [&text[0..end], &text[start..text.len()]]] {
                if verdict(path, text.as_str(), &slip.concat()).is_empty() {
                    passed.push(format!("{path}:{number}"));
                }
            }
        }
    }
    assert!(passed.is_empty(), "{passed:#?}");
}

#[test]
fn the_error_points_at_the_slip() {
    let rust = "fn f() {\n    if a {\n        b();\n    }\n}\n\nfn g() {}\n";
    check("a.rs", rust, &rust.replace("    }\n", ""), "2: `{` is never closed");
    check("a.rs", rust, &rust.replace("    }\n", "    }\n    }\n"), "5: `}` has nothing to close");
    check("a.rs", rust, &rust.replace("b();", "b(;"), "3: `(` is never closed");
    check("a.rs", rust, &rust.replace("b();", "let c = 1\n        b();"), "3: missing `;`");
    check("a.py", "def f():\n    a()\n    b()", "def f():\n    a()\n        b()", "3: Unexpected indentation");
    check(
        "a.py",
        "def f():\n    a()\n    return",
        "def f():\n    a()\nreturn",
        "3: `return` statement outside of a function",
    );
    check("a.sh", "f() {\n  if a; then\n    b\n  fi\n}", "f() {\n  if a; then\n    b\n}", "2: `if` is never closed");
    check("a.json", "[\n  1\n]", "[\n  1\n  2\n]", "2: missing `,`");
    check("a.toml", "a = 1", "a = 1\na = 2", "2: the key `a` is repeated");
    check("a.json", "{\n  \"a\": 1,\n  \"b\": 2\n}", "{\n  \"a\": 1,\n}", "2: JSON has no comma after the last member");
}

#[test]
fn a_broken_text_may_be_edited() {
    check("a.rs", "fn f( {\n", "fn f( {\n}}\n", "");
    check("a.rs", "fn f() { let = ; }\n", "fn f() { let = ; }\nfn g() { + }\n", "");
    check("a.py", "print 'a'\n", "print 'a'\n  b\n", "");
    check("a.py", "return\n", "return\nreturn\n", "");
    check("a.py", "return\n", "return\nbreak\n", "2: `break` outside loop");
    check("a.yaml", "a: 1\na: 2\n", "a: 1\na: 2\na: 3\n", "");
}

#[test]
fn a_misread_text_is_still_guarded() {
    let c = "API int f(void) {\n#if A\n  if (a) {\n#else\n  if (b) {\n#endif\n    EACH(x, y) { g('}'); }\n  }\n}\n";
    check("a.c", c, &c.replace("g(", "h("), "");
    check("a.c", c, &format!("{c}}}\n"), "10: `}` has nothing to close");
    check("a.c", c, &c.replace("(b) {", "(b)"), "8: `}` has nothing to close");
    let cs = "class A {\n  void F() {\n#if A\n    a();\n#else\n    if (b) {\n      b();\n    }\n#endif\n  }\n}\n";
    check("a.cs", cs, &cs.replace("    }\n", ""), "6: `{` is never closed");
    check("a.json", "// a\n{\"a\": 1}", "// a\n// b\n{\"a\": 1}", "");
    check("a.json", "// a\n{\"a\": 1}", "// a\n{\"a\": 1 \"b\": 2}", "2: missing `,`");
}

#[test]
fn a_prepared_text_is_still_guarded() {
    let before = source("a.cs", "#if B\nclass A : C {\n#else\nclass A : D {\n#endif\n  int e = 1;\n}\n");
    before.prepare();
    assert!(before.sound_tree_at_hand().is_some());
    let is_refused = |old: &str, new: &str| {
        let text = before.text().as_str();
        let edit = Edit::between(text, &text.replace(old, new)).minimal(text);
        before.broken_by(&edit, &before.edited(&edit)).is_some()
    };
    assert_eq!([is_refused("= 1", "= 2"), is_refused("= 1", "= (1")], [false, true]);
}

#[test]
fn one_misread_line_does_not_switch_the_guard_off() {
    let ruby = "class A\n  def b = raise \"no\"\n\n  def c\n    d\n  end\nend\n";
    check("a.rb", ruby, &ruby.replace("    d\n", "    e\n"), "");
    check("a.rb", ruby, &ruby.replace("  end\n", ""), "6: missing `end`");
    check("a.rb", ruby, &format!("{ruby}end\n"), "8: this keyword has nothing to close");
    let php = "<?php\nfunction a() {\n  (void) b();\n}\nfunction c() {\n  d();\n}\n";
    check("a.php", php, &php.replace("d();\n}", "d();"), "7: a `{` is never closed");
}

#[test]
fn what_may_be_new_syntax_is_only_mentioned() {
    for (path, text) in cases(include_str!("../../../../../tests/fixtures/guard/doubtful.txt")) {
        let verdict = source(path, "").check(&Edit::between("", text), &source(path, text));
        assert!(matches!(verdict, Verdict::Doubtful(_)), "{verdict:?} for {text}");
    }
}

#[test]
fn a_slip_among_many_statements_is_found() {
    let function =
        |index| format!("fn f{index}() {{\n    a();\n    if b {{\n        c({index});\n    }}\n    d();\n}}\n\n");
    let text: String = (0..200).map(function).collect();
    check("a.rs", &text, &text.replace("c(100);", "c(100, e);"), "");
    check("a.rs", &text, &text.replace("c(100);", "let e = 1\n        c(100);"), "804: missing `;`");
    check("a.rs", &text, &text.replace("fn f100", "a();\nfn f100"), "801: expected an item");
}

#[test]
fn python_is_judged_by_what_is_far_from_the_edit() {
    let gap = |margin: &str| format!("{margin}pass\n").repeat(5);
    let (one, two) = (gap("    "), gap("        "));
    for (text, old, new) in [
        (format!("for a in b:\n{one}    break\n{one}"), "for a in", "if"),
        (format!("async def f(\n    a,\n):\n{one}    await a\n{one}"), "async ", ""),
        (format!("def f():\n    a = 1\n{one}    def g():\n{two}        nonlocal a\n{two}{one}"), "a = 1", "b = 1"),
        (format!("def f():\n    b = 1\n{one}    global a\n{one}"), "b = 1", "a = 1"),
        (format!("a = 1\nf(\n    a=1,\n{}    z=1,\n)\n", "    **b,\n".repeat(5)), "z=1", "a=2"),
        (format!("def f():\n    a = \"\"\"\n{one}    \"\"\"\n{one}{one}"), "\"\"\"\n", "1\n"),
    ] {
        assert_ne!(verdict("a.py", &text, &text.replacen(old, new, 1)), "", "{text}");
    }
}

#[test]
fn long_yaml_may_grow() {
    let keys = |count| (0..count).map(|index| format!("k{index}:\n  a: 1\n")).collect::<String>();
    check("a.yaml", &keys(16_000), &keys(17_000), "");
}

#[test]
fn a_line_that_is_changed_in_place_is_judged_with_the_lines_that_it_bears_on() {
    let (gap, python) = ("  a();\n".repeat(5), "    pass\n".repeat(5));
    for (path, text, old, new) in [
        ("a.js", format!("{gap}  do {{ b(); }}\n  while (c);\n{gap}"), "while (c)", "d(c)"),
        ("a.js", format!("{gap}  b = c +\n  d\n  * e;\n{gap}"), "  d\n", "  d;\n"),
        ("a.js", format!("{gap}  b = c // note\n  * e;\n{gap}"), "c //", "c; //"),
        ("a.rs", format!("fn f() {{\n  unsafe {{\n    let b = 1;\n    let c = 1;\n  }}\n{gap}}}\n"), "unsafe", "safe"),
        ("a.py", format!("async def f():\n  async for a in b:\n{python}    break\n{python}"), "for a in b", "with b"),
        ("a.py", format!("def f():\n{python}    if a:\n        b\n{python}"), "if a:", "if a: c"),
    ] {
        assert_ne!(verdict(path, &text, &text.replacen(old, new, 1)), "", "{text}");
    }
}

#[test]
fn an_excerpt_of_python_keeps_whole_items() {
    let text = source("a.py", "a = 1\nb = 2\nc = [\n    d\n    for d in e\n    if d\n]\n");
    let short = crate::syntax::excerpt::Excerpt::around(&text, std::slice::from_ref(&(0..1))).text;
    assert_eq!(short.as_str(), "a = 1\nc = [\n    d\n    for d in e\n    if d\n]\n");
}

#[test]
fn a_slip_is_found_in_any_of_many_hunks() {
    let file = |call: &dyn Fn(usize) -> &'static str| {
        let functions: String = (0..40).map(|at| format!("\nfunc f{at}() {{\n\t{}\n}}\n", call(at))).collect();
        format!("package a\n{functions}")
    };
    let before = file(&|_| "b(1)");
    check("a.go", &before, &file(&|_| "c(1)"), "");
    for slip in 0..40 {
        let found = verdict("a.go", &before, &file(&|at| if at == slip { "c(1" } else { "c(1)" }));
        assert!(found.starts_with(&format!("{}: ", 4 * slip + 4)), "{slip}: {found}");
    }
}

#[test]
fn a_word_that_is_no_name_is_still_parsed() {
    let java = |statement: &str| format!("class A {{\n  void b() {{\n    {statement}\n  }}\n}}\n");
    for (before, after, is_sound) in [
        ("c = d(e);", "f = g(h);", true),
        ("c = d(e);", "c = d(int);", false),
        ("return c + d;", "give c + d;", false),
        ("c = d;", "c = 1d1;", false),
        ("c = 1.e3;", "c = 1.x3;", false),
    ] {
        let (before, after) = (source("A.java", &java(before)), source("A.java", &java(after)));
        let edit = Edit::between(before.text().as_str(), after.text().as_str());
        assert_eq!(before.check(&edit, &after) == Verdict::Sound, is_sound, "{}", after.text().as_str());
    }
}

#[test]
fn a_list_of_keywords_has_all_of_its_grammars() {
    for (path, source) in fixtures() {
        let Some(keywords) = source.language().and_then(|language| language.keywords) else { continue };
        let grammar = (source.language().unwrap().grammar)();
        let ids = (0..grammar.node_kind_count() as u16).filter(|&id| grammar.node_kind_is_visible(id));
        let marks = ids.filter(|&id| !grammar.node_kind_is_named(id)).filter_map(|id| grammar.node_kind_for_id(id));
        let tokens = source.tokens().iter().filter(|token| token.kind == TokenKind::Keyword);
        let all = marks.chain(tokens.map(|token| &source.text()[token.range()]));
        for word in all.flat_map(|mark| mark.split(|each: char| !each.is_alphabetic())).filter(|word| !word.is_empty())
        {
            assert!(keywords.split(' ').any(|listed| listed == word), "{}: {word}", path.display());
        }
    }
}
