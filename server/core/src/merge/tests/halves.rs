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
