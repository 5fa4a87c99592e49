//! Each side makes a part of one change.

use super::*;

#[test]
fn two_ends_of_a_new_block_land_though_neither_parses_alone() {
    let whole = "fn f() {\n    for _ in 0..9 {\n        a();\n        b();\n    }\n}\n";
    lands(
        "rs",
        "fn f() {\n    a();\n«    b();\n⇒        b();\n    }\n»}\n",
        "fn f() {\n    for _ in 0..9 {\n        a();\n    b();\n}\n",
        whole,
    );
    lands(
        "py",
        "def f():\n    a()\n«    b()\n⇒        c()\n»",
        "def f():\n    if x:\n    b()\n",
        "def f():\n    if x:\n        c()\n",
    );
}

#[test]
fn a_line_that_git_keeps_once_is_neither_lost_nor_doubled() {
    let head = "def f():\n    if a:\n        return 1\n";
    let after = format!("{head}\n    import b\n\n    return b.c()\n");
    refused("py", &format!("{head}«    else:\n        import b\n⇒»\n        return b.c()\n"), &after);
}

#[test]
fn an_edit_does_not_replace_the_line_that_it_counts_as_already_there() {
    let (moved, body) = ("from . import errors\n", "from a import b\n\n\ndef f():\n    pass\n\n\n# Circular.\n");
    let marked = format!("«⇒{moved}»{body}«{moved}⇒from .http import csp\n»from .http import dump\n");
    let live = format!("{moved}{body}from .http import dump\n");
    refused("py", &marked, &live);
}

#[test]
fn each_clause_has_its_own_names() {
    let text =
        |one: &str, other: &str| format!("try:\n    import ssl\n{one}except ImportError:\n    ssl = None\n{other}");
    let (one, other) = ("    def errors():\n        return 1\n", "    def errors():\n        return 2\n");
    lands("py", &text(&format!("«⇒{one}»"), ""), &text("", other), &text(one, other));
}

#[test]
fn a_block_that_they_split_keeps_our_unwrap_of_a_later_one() {
    let split = "except E:\n    early()\ntry:\n";
    let text =
        |split: &str, last: &str| format!("try:\n    a()\n{split}    b()\nexcept E:\n    late()\nc()\nd()\n{last}");
    lands(
        "py",
        &text("", "«try:\n    e()\nexcept F:\n    f()\n⇒e()\n»"),
        &text(split, "try:\n    e()\nexcept F:\n    f()\n"),
        &text(split, "e()\n"),
    );
}

#[test]
fn a_function_that_we_delete_does_not_stand_in_for_a_lost_line_with_its_words() {
    let helper = "def is_plain(text):\n    kept = LETTERS + extra\n    return text in kept\n\n\n";
    let text = |helper: &str, body: &str| format!("{helper}def quote(text):\n{body}    return join(text, kept)\n");
    let (line, test) = ("    kept = LETTERS + extra\n", "    if is_plain(text):\n        return text\n\n");
    let base = text(helper, &format!("{test}{line}"));
    let ours = text("", &format!("{line}\n    if not text.strip(kept):\n        return text\n\n"));
    let live = source("py", &text(helper, test));
    assert!(merge(&source("py", &base), &Edit::between(&base, &ours), &live).is_err());
}

#[test]
fn git_s_layout_stands_where_structure_gives_the_same_code() {
    let text =
        |test: &str, end: &str| format!("def f():\n    if {test}:\n        import a\n\n        return a.b()\n{end}");
    let [old, new] = ["    else:\n        import c\n\n        return c.b()\n", "\n    import c\n\n    return c.b()\n"];
    let live = text("is_a()", new);
    lands("py", &text("name() == 'a'", &format!("«{old}⇒{new}»")), &live, &live);
}

#[test]
fn a_deeper_line_is_no_part_of_a_statement_that_has_ended() {
    let marked = "fn f() {\n«⇒    loop {\n»    a();\n\n«    old(1);\n⇒        last(x);\n    }\n»}\n";
    let live = "fn f() {\n        a();\n\n        let x = first();\n\n    old(1);\n}\n";
    let result = run("rs", marked, live).unwrap().edit.apply(live);
    assert!(result.find("first") < result.find("last"), "{result}");
}

#[test]
fn a_line_that_we_leave_under_a_new_head_and_type_again_is_in_doubt() {
    let marked =
        "«type A = {\n⇒type B = {\n»  one: X\n«  two: Y\n⇒  two: Z\n»}\n«⇒type A = {\n  one: X\n  two: Y\n}\n»";
    refused("ts", marked, "type A = {\n  one: W\n  two: Y\n}\n");
}

#[test]
fn a_head_that_their_new_block_has_too_is_in_doubt() {
    let live =
        "def f():\n    if ready(a):\n        first()\n        if ready(a):\n            one()\n            two()\n";
    refused("py", "def f():\n    if ready(«a⇒b»):\n        one()\n        two()\n", live);
}
