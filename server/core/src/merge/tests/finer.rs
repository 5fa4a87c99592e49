use super::Step::{Layout, Lists, Moved, Words};
use super::*;

#[test]
fn an_edit_follows_a_call_that_was_wrapped_or_joined() {
    let wrapped = "fn f() {\n    call(\n        one,\n        two,\n    );\n}\n";
    let with = |old: &str, new: &str| wrapped.replace(old, new);
    check("rs", "fn f() {\n    call(«one⇒uno», two);\n}\n", wrapped, &with("one", "uno"), &[Layout]);
    check(
        "rs",
        "fn f() {\n    call(one, two«⇒, three»);\n}\n",
        wrapped,
        &with("two,", "two,\n        three,"),
        &[Layout],
    );
    check(
        "rs",
        "fn f() {\n    call(«⇒zero, »one, two);\n}\n",
        wrapped,
        &with("one,", "zero,\n        one,"),
        &[Layout],
    );
    check("rs", "fn f() {\n    call(one«, two⇒»);\n}\n", wrapped, &with("        two,\n", ""), &[Layout]);
    check("rs", "fn f() {\n«    call(one, two);\n⇒»}\n", wrapped, "fn f() {\n}\n", &[Layout]);
    check(
        "py",
        "call(\n    one,\n«⇒    more,\n»    two,\n)\n",
        "call(one, two)\n",
        "call(one, more, two)\n",
        &[Layout],
    );
    check(
        "py",
        "call(\n    one,\n    two,\n«⇒    more,\n»)\n",
        "call(one, two)\n",
        "call(one, two, more)\n",
        &[Layout],
    );
}

#[test]
fn quotes_brackets_and_commas_of_a_formatter_are_layout() {
    check("py", "x = f('a', «'b'⇒'c'»)\n", "x = f(\"a\", \"b\")\n", "x = f(\"a\", \"c\")\n", &[Layout]);
    check("py", "x = a + «b⇒c»\n", "x = (\n    a\n    + b\n)\n", "x = (\n    a\n    + c\n)\n", &[Layout]);
    check("ts", "f(a, «b⇒c»);\n", "f(\n  a,\n  b,\n);\n", "f(\n  a,\n  c,\n);\n", &[Layout]);
    let arm = |body: &str| format!("fn f() {{\n    match x {{\n        A => {body}\n    }}\n}}\n");
    check(
        "rs",
        &arm("g(«a⇒b»),"),
        &arm("{\n            g(a)\n        }"),
        &arm("{\n            g(b)\n        }"),
        &[Layout],
    );
}

#[test]
fn lines_are_retyped_where_the_new_layout_would_change_their_meaning() {
    check(
        "py",
        "x = (\n    a\n    + b\n«⇒    + c\n»)\n",
        "x = a + b\n",
        "x = (\n    a\n    + b\n    + c\n)\n",
        &[Layout],
    );
    check("py", "x = «f⇒»(a)\n", "x = f(\n    a,\n)\n", "x = (a)\n", &[Layout]);
    check("py", "f(\n    a,«⇒  # why»\n    b,\n)\n", "f(a, b)\n", "f(\n    a,  # why\n    b,\n)\n", &[Layout]);
}

#[test]
fn a_line_that_only_looks_unchanged_after_re_wrapping_is_not_trusted() {
    check("py", "f(\n    «x⇒y»,\n)\ng(x)\n", "f(x)\ng(\n    x,\n)\n", "f(y)\ng(\n    x,\n)\n", &[Layout]);
}

#[test]
fn white_space_that_means_something_is_no_layout() {
    refused("py", "x = «'a b'⇒'a c'»\n", "x = 'a  b'\n");
    refused("py", "«x = (a + b) * c\n⇒»y\n", "x = a + b * c\ny\n");
    refused("py", "«x = (a,)\n⇒»y\n", "x = (a)\ny\n");
    refused("txt", "«a b\n⇒c d\n»", "a  b\n");
    refused("py", "if a:\n«    b()\n    c()\n⇒    d()\n»", "if a:\n    b()\nc()\n");
    refused("py", "def f():\n    a()\n«⇒    new()\n»    b()\n", "def f():\n    if x:\n        a()\n    b()\n");
}

#[test]
fn carried_lines_are_indented_to_fit() {
    let marked = "def f():\n    a()\n«⇒    if y:\n        s = '''\n  z'''\n»    b()\n";
    let live = "def f():\n    with x:\n        a()\n        b()\n";
    let expected = "def f():\n    with x:\n        a()\n        if y:\n            s = '''\n  z'''\n        b()\n";
    check("py", marked, live, expected, &[Layout]);
    let marked = "def f():\n    a()\n«⇒    if y:\n        b()\n»\nx = 1\n";
    check("py", marked, "def f():\n  a()\n\nx = 1\n", "def f():\n  a()\n  if y:\n    b()\n\nx = 1\n", &[Layout]);
    check("py", marked, "def f():\n\ta()\n\nx = 1\n", "def f():\n\ta()\n\tif y:\n\t\tb()\n\nx = 1\n", &[Layout]);
    check("yaml", "a:\n  b: «1⇒2»\n", "top:\n  a:\n    b: 1\n", "top:\n  a:\n    b: 2\n", &[Moved]);
}

#[test]
fn an_indent_takes_in_what_others_did_to_the_block() {
    let marked = "«⇒if x:\n    »a()\n«⇒    »b()\nc()\n";
    check(
        "py",
        "if x:\n«⇒    »a()\n«⇒    »b()\n",
        "if x:\na()\nnew()\nb()\n",
        "if x:\n    a()\n    new()\n    b()\n",
        &[Words],
    );
    check("py", marked, "a()\nb(1)\nc()\n", "if x:\n    a()\n    b(1)\nc()\n", &[]);
    refused("py", "«a()\n⇒if x:\n    a()\n»", "if y:\n    a()\n");
}

#[test]
fn an_edit_follows_a_moved_function() {
    let (f, g) = ("def f():\n    a()\n    return 1\n", "def g():\n    b()\n    c()\n    d()\n    return 1\n");
    let live = format!("{g}{f}");
    let expected = |old: &str, new: &str| format!("{g}{}", f.replace(old, new));
    check("py", &format!("def f():\n    a()\n    return «1⇒2»\n{g}"), &live, &expected("1", "2"), &[Moved]);
    check("py", &format!("{f}«⇒    more()\n»{g}"), &live, &expected("1\n", "1\n    more()\n"), &[Moved]);
    check("py", &format!("«⇒@cache\n»{f}{g}"), &live, &expected("def", "@cache\ndef"), &[Moved]);
    check("py", &format!("«{f}⇒»{g}"), &live, g, &[Moved]);
    let method = format!("{g}class C:\n    def f():\n        a()\n        return 1\n");
    check(
        "py",
        &format!("def f():\n    a()\n«⇒    z()\n»    return 1\n{g}"),
        &method,
        &method.replace("a()\n", "a()\n        z()\n"),
        &[Moved],
    );
}

#[test]
fn swapped_twins_keep_their_own_edits() {
    let live = "def h():\n    x = 1\ndef g():\n    x = 1\ndef f():\n    x = 1\n";
    let expected = "def h():\n    x = 1\ndef g():\n    x = 1\ndef f():\n    x = 2\n";
    check("py", "def f():\n    x = «1⇒2»\ndef g():\n    x = 1\ndef h():\n    x = 1\n", live, expected, &[Moved]);
}

#[test]
fn a_block_with_two_places_or_none_conflicts() {
    let (f, rest) = ("def f():\n    a()\n    b()\n", "p\nq\nr\ns\nt\nu\n");
    let marked = format!("def f():\n    «a⇒z»()\n    b()\n{rest}");
    refused("py", &marked, &format!("{rest}{f}{f}"));
    refused("py", &marked, &format!("{rest}def other():\n    a()\n    c()\n"));
    refused("py", &format!("«{f}⇒»{rest}"), &format!("{rest}{f}    more()\n"));
    let conflicts = refused("py", &marked, &format!("{rest}def f():\n    y()\n    b()\n"));
    assert_eq!(conflicts[0].live, Some(Lines::one(8)));
}

#[test]
fn separate_words_of_one_line_merge() {
    check("rs", "fn f(a: u8) -> «u8⇒u32» {}\n", "fn f(a: i8) -> u8 {}\n", "fn f(a: i8) -> u32 {}\n", &[Words]);
    check("txt", "the «quick⇒slow» brown fox\n", "the quick brown dog\n", "the slow brown dog\n", &[Words]);
    check("txt", "one a\n«⇒x\n»two b\n", "one A\ntwo B\n", "one A\nx\ntwo B\n", &[]);
    already_there("py", "call(«foo⇒foo_bar», one, two)\n", "call(foo_bar, one, three)\n");
    already_there("py", "call(«foo⇒bar», one)\n", "call(\n    bar,\n    one,\n)\n");
}

#[test]
fn a_change_may_reach_past_the_region_of_another() {
    let marked = "the «quick⇒slay» brown fox\n\n- a\n);\n »- b\n«⇒- z\n»«a\nb\nc\n⇒»";
    let live = "the quick brown dog\n\n  ?- a\n    );\n »- b\na\nb\nc\n";
    check("txt", marked, live, "the slay brown dog\n\n  ?- a\n    );\n »- b\n- z\n", &[Words]);
}

#[test]
fn the_same_or_touching_tokens_conflict() {
    refused("py", "n = «1⇒2»\n", "n = 3\n");
    refused("py", "n = «a⇒b» + c\n", "n = a - c\n");
    refused("txt", "the «quick⇒slow» brown fox\n", "the quick red fox\n");
    refused("py", "call(«a⇒b»)\nx\n", "# call(a)\nx\n");
    refused("py", "first(one, «two⇒2»)\n", "second(other, two)\n");
}

#[test]
fn items_added_to_one_list_are_all_kept_once() {
    check("rs", "use a::{x, y«⇒, q»};\n", "use a::{x, y, p};\n", "use a::{x, y, p, q};\n", &[Lists]);
    lands("rs", "use a::{x, y«⇒, p, q»};\n", "use a::{p, x, y};\n", "use a::{p, x, y, q};\n");
    lands("rs", "use a::«x⇒{x, q}»;\n", "use a::{x, p};\n", "use a::{x, p, q};\n");
    check(
        "py",
        "from a import x«⇒, q»\n",
        "from a import (\n    x,\n    p,\n)\n",
        "from a import (\n    x,\n    p,\n    q,\n)\n",
        &[Lists],
    );
    check("py", "f(a«⇒, q=1»)\n", "f(a, p=1)\n", "f(a, p=1, q=1)\n", &[Lists]);
    already_there("py", "import a\n«⇒import z\n»import b\n", "import a\nimport b\nimport z\n");
}

#[test]
fn rival_items_conflict() {
    refused("py", "f(a«⇒, p=2»)\n", "f(a, p=1)\n");
    refused("py", "f(a«⇒, 2»)\n", "f(a, 1)\n");
    refused("py", "d = {«⇒'k': 2, »'a': 0}\n", "d = {'a': 0, 'k': 1}\n");
    refused("py", "«⇒def f():\n    a\n»x\ny\n", "x\ny\ndef f():\n    b\n");
}

#[test]
fn a_comment_stays_about_its_own_line() {
    let call = |line: &str| format!("f(\n    one,\n    {line}\n    three,\n)\n");
    lands("py", &call("two,«⇒  # why»"), "f(\n    one, two,\n    three,\n)\n", &call("two,  # why"));
}

#[test]
fn a_macro_call_that_we_shorten_loses_the_braces_that_its_length_got_it() {
    let text = |arm: &str| format!("fn f() {{\n    match a {{\n        A => {arm}\n        B => b(),\n    }}\n}}\n");
    let braced = |call: &str| text(&format!("{{\n            {call}\n        }}"));
    lands("rs", &text("m!(«one, two⇒one»),"), &braced("m!(one, two)"), &text("m!(one),"));
    lands("rs", &text("m!(«one⇒one, two»),"), &braced("m!(one)"), &braced("m!(one, two)"));
}

#[test]
fn a_step_that_they_changed_only_in_places_is_kept() {
    let function = |name: &str, step: &str| format!("void {name}() {{\n{step}x();\n}}\n");
    let text = |step: &str| function("a", step) + &function("b", step) + &function("c", "  ");
    let new = function("d", "  ");
    lands("c", &format!("{}«⇒{new}»", text("  ")), &text("   "), &(text("   ") + &new));
}
