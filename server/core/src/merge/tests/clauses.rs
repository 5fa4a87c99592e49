//! Lines whose meaning depends on the clause, label or neighbour above them, and names that may be bound only once.

use super::*;

#[test]
fn their_version_of_the_next_line_is_not_ours() {
    refused("js", "a();\n«b();\n⇒tick();\n»", "tick();\nb();\n");
}

#[test]
fn a_line_stays_in_its_case() {
    lands(
        "go",
        "func f() {\n\tswitch x {\n\tcase 1:\n\t\ta()\n«⇒\t\tmore()\n»\t}\n}\n",
        "func f() {\n\tswitch x {\n\tcase 1:\n\t\ta()\n\tcase 2:\n\t\tb()\n\t}\n}\n",
        "func f() {\n\tswitch x {\n\tcase 1:\n\t\ta()\n\t\tmore()\n\tcase 2:\n\t\tb()\n\t}\n}\n",
    );
}

#[test]
fn a_line_stays_above_their_else() {
    lands(
        "sh",
        "if x; then\n  a\n«⇒  more\n»fi\n",
        "if x; then\n  a\nelse\n  b\nfi\n",
        "if x; then\n  a\n  more\nelse\n  b\nfi\n",
    );
}

#[test]
fn a_member_stays_above_their_access_label() {
    lands(
        "cpp",
        "class A {\npublic:\n  int a;\n«⇒  int c;\n»};\n",
        "class A {\npublic:\n  int a;\nprivate:\n  int b;\n};\n",
        "class A {\npublic:\n  int a;\n  int c;\nprivate:\n  int b;\n};\n",
    );
}

#[test]
fn a_key_stays_in_its_yaml_document() {
    lands("yml", "z: 0\na: 1\n«⇒c: 1\n»", "z: 0\na: 1\n---\nb: 1\n", "z: 0\na: 1\nc: 1\n---\nb: 1\n");
}

#[test]
fn our_else_goes_below_their_line() {
    lands(
        "py",
        "if x:\n    a()\n«⇒else:\n    b()\n»",
        "if x:\n    a()\n    more()\n",
        "if x:\n    a()\n    more()\nelse:\n    b()\n",
    );
}

#[test]
fn a_paragraph_stays_above_their_underlined_heading() {
    lands(
        "rst",
        "A\n===\n\none\n«⇒\nmore\n»",
        "A\n===\n\none\n\nB\n===\n\ntwo\n",
        "A\n===\n\none\n\nmore\n\nB\n===\n\ntwo\n",
    );
}

#[test]
fn our_else_stays_with_its_if() {
    lands(
        "py",
        "if p:\n    a()\n«⇒else:\n    d()\n»",
        "if p:\n    a()\nif q:\n    b()\n",
        "if p:\n    a()\nelse:\n    d()\nif q:\n    b()\n",
    );
}

#[test]
fn a_line_does_not_outlive_its_case() {
    refused(
        "go",
        "func f() {\n\tswitch x {\n\tcase 1:\n\t\ta()\n\tcase 2:\n\t\tb()\n«⇒\t\tmore()\n»\t}\n}\n",
        "func f() {\n\tswitch x {\n\tcase 1:\n\t\ta()\n\t}\n}\n",
    );
}

#[test]
fn their_else_is_not_left_to_another_if() {
    refused("py", "if p:\n    a()\n«if q:\n    b()\n⇒»c()\n", "if p:\n    a()\nif q:\n    b()\nelse:\n    d()\nc()\n");
}

#[test]
fn a_second_line_does_not_go_where_the_braces_went() {
    refused("js", "if (a) {\n  b();\n«⇒  c();\n»}\n", "if (a)\n  b();\n");
}

#[test]
fn their_if_is_not_left_without_its_statement() {
    refused("js", "«a();\n⇒»c();\n", "if (z)\n  a();\nc();\n");
}

#[test]
fn a_line_is_not_indented_into_their_new_block() {
    refused("py", "if p:\n    a()\n«b()\n⇒    b()\n»", "if p:\n    a()\nif q:\n    c()\nb()\n");
}

#[test]
fn a_twin_is_in_doubt_when_the_branches_swap() {
    refused(
        "py",
        "if a:\n    «log⇒warn»()\n    x()\nelse:\n    log()\n    y()\n",
        "if not a:\n    log()\n    y()\nelse:\n    log()\n    x()\n",
    );
}

#[test]
fn a_twin_follows_its_document() {
    lands(
        "yml",
        "kind: A\nspec:\n  n: «1⇒5»\n---\nkind: B\nspec:\n  n: 1\n",
        "kind: B\nspec:\n  n: 1\n---\nkind: A\nspec:\n  n: 1\n",
        "kind: B\nspec:\n  n: 1\n---\nkind: A\nspec:\n  n: 5\n",
    );
}

#[test]
fn one_name_is_not_imported_from_two_places() {
    refused(
        "js",
        "import a from \"a\";\n«⇒import { k } from \"y\";\n»import b from \"b\";\nimport c from \"c\";\n",
        "import a from \"a\";\nimport b from \"b\";\nimport c from \"c\";\nimport { k } from \"x\";\n",
    );
}

#[test]
fn one_name_is_not_imported_twice() {
    refused(
        "js",
        "import { a } from \"a\";\nimport b from \"b\";\n«⇒import { k } from \"a\";\n»",
        "import { a, k } from \"a\";\nimport b from \"b\";\n",
    );
}

#[test]
fn a_local_is_not_declared_twice() {
    refused("go", "func f() {\n«⇒\tk := 9\n»\ta()\n\tb()\n}\n", "func f() {\n\ta()\n\tb()\n\tk := 8\n}\n");
}

#[test]
fn a_case_is_not_labelled_twice() {
    refused(
        "js",
        "switch (x) {\n«⇒  case 2:\n    c();\n    break;\n»  case 1:\n    a();\n    break;\n}\n",
        "switch (x) {\n  case 1:\n    a();\n    break;\n  case 2:\n    b();\n    break;\n}\n",
    );
}

#[test]
fn an_attribute_stays_on_its_item() {
    lands("rs", "«⇒#[test]\n»fn a() {}\n", "fn z() {}\n\nfn a() {}\n", "fn z() {}\n\n#[test]\nfn a() {}\n");
}

#[test]
fn a_comment_stays_on_its_item() {
    lands(
        "go",
        "«⇒// a does it.\n»func a() {}\n",
        "func z() {}\n\nfunc a() {}\n",
        "func z() {}\n\n// a does it.\nfunc a() {}\n",
    );
}

#[test]
fn a_table_in_an_array_is_known_by_its_content() {
    lands(
        "toml",
        "[[bin]]\nname = \"a\"\ntest = «true⇒false»\n",
        "[[bin]]\nname = \"z\"\ntest = true\n\n[[bin]]\nname = \"a\"\ntest = true\n",
        "[[bin]]\nname = \"z\"\ntest = true\n\n[[bin]]\nname = \"a\"\ntest = false\n",
    );
}

#[test]
fn a_word_is_not_extended_at_both_ends() {
    refused("php", "<?php\nfunction f(«⇒?»array $a) {}\n", "<?php\nfunction f(array|null $a) {}\n");
    refused("php", "<?php\nfunction f(array«⇒|null» $a) {}\n", "<?php\nfunction f(?array $a) {}\n");
}

#[test]
fn a_parameter_is_not_added_with_and_without_its_type() {
    refused("php", "<?php\nfunction f($a«⇒, int $depth = 0») {}\n", "<?php\nfunction f($a, $depth = 0) {}\n");
}

#[test]
fn a_wrapped_conditional_is_one_statement() {
    let wrapped = "x = (\n    a\n    if b\n    else c\n)\n";
    refused("py", &format!("{wrapped}«⇒log(1)\n»y()\n"), &format!("{wrapped}log(1, 2)\ny()\n"));
}

#[test]
fn a_docstring_goes_before_their_new_statement() {
    lands(
        "py",
        "def f():\n«⇒    \"\"\"Does it.\"\"\"\n»    a()\n",
        "def f():\n    check()\n    a()\n",
        "def f():\n    \"\"\"Does it.\"\"\"\n    check()\n    a()\n",
    );
}

#[test]
fn an_item_is_found_after_a_rewrap_and_an_insert() {
    lands(
        "py",
        "x = [f(a, «0⇒1»), f(b, 0)]\n",
        "x = [\n    f(n, 0),\n    f(a, 0),\n    f(b, 0),\n]\n",
        "x = [\n    f(n, 0),\n    f(a, 1),\n    f(b, 0),\n]\n",
    );
}

#[test]
fn an_else_is_still_ours_to_add_to_when_they_nest_the_first_branch() {
    let text = |first: &str, more: &str| format!("{first}}} else {{\n  root.lib = lib;\n{more}}}\n");
    let (old, more) = ("if (module && module.out) {\n  module.out = lib;\n  lib.lib = lib;\n", "  define(lib);\n");
    let new = "if (out) {\n  if (module && module.out) {\n    out = module.out = lib;\n  }\n  out.lib = lib;\n";
    lands("js", &text(old, &format!("«⇒{more}»")), &text(new, ""), &text(new, more));
}
