//! Commas, optional brackets and comments, where both sides change one list or one line.

use super::*;

#[test]
fn commas_follow_the_items_that_are_left() {
    let object = |keys: &[&str]| {
        format!("{{\n{}\n}}\n", keys.iter().map(|key| format!("  \"{key}\": 1")).collect::<Vec<_>>().join(",\n"))
    };
    let merged = |base: &[&str], ours: &[&str], live: &[&str]| {
        let [base, ours, live] = [base, ours, live].map(object);
        merge(&source("json", &base), &Edit::between(&base, &ours), &source("json", &live)).unwrap().edit.apply(&live)
    };
    assert_eq!(merged(&["a"], &["a", "c"], &["a", "b"]), object(&["a", "b", "c"]));
    assert_eq!(merged(&["a", "b", "c"], &["a", "b"], &["a", "c"]), object(&["a"]));
    assert_eq!(merged(&["a", "b"], &["a"], &["a", "b", "c"]), object(&["a", "c"]));
    assert_eq!(merged(&["a", "b"], &["a", "b", "c"], &["a"]), object(&["a", "c"]));
}

#[test]
fn an_item_goes_after_the_rest_of_their_item() {
    lands("py", "f(a«⇒, x»)\n", "f(a.b)\n", "f(a.b, x)\n");
    lands("js", "f(a, «⇒n, »b);\n", "f(\n  a, // first\n  b,\n);\n", "f(\n  a, // first\n  n,\n  b,\n);\n");
}

#[test]
fn a_tuple_is_not_left_with_one_item() {
    refused("py", "x = (a, b«, c⇒»)\n", "x = (b, c)\n");
    refused("py", "x = a, b«, c⇒»\n", "x = a, c\n");
    refused("rs", "fn f() { let x = (a, b«, c⇒»); }\n", "fn f() { let x = (b, c); }\n");
    lands("py", "f(a, b«, c⇒»)\n", "f(b, c)\n", "f(b)\n");
}

#[test]
fn two_strings_are_not_joined_for_want_of_a_comma() {
    refused("py", "x = [\n«⇒    \"a\"\n»]\n", "x = [\n    \"b\"\n]\n");
    lands("py", "x = [\n«⇒    \"a\",\n»]\n", "x = [\n    \"b\",\n]\n", "x = [\n    \"b\",\n    \"a\",\n]\n");
}

#[test]
fn lines_in_brackets_need_no_commas() {
    let imports = |more: &str| format!("import (\n\t\"a\"\n{more}\t\"z\"\n)\n");
    lands("go", &imports("«⇒\t\"c\"\n»"), &imports("\t\"b\"\n"), &imports("\t\"b\"\n\t\"c\"\n"));
}

#[test]
fn a_list_that_they_wrapped_keeps_its_brackets() {
    let import = |names: &str| format!("from a import (\n    x,\n{names})\n");
    lands("py", "from a import x, y«, z⇒»\n", &import("    y,\n    z,\n"), &import("    y,\n"));
}

#[test]
fn an_item_does_not_follow_its_neighbour_into_another_statement() {
    refused("py", "from m import a, b«⇒, c»\n", "from m import a\nfrom n import b\n");
    refused("js", "p()\nq()\n«⇒  .then(z)\n»r()\n", "p()\nr()\n");
}

#[test]
fn one_thing_is_not_kept_in_two_spellings() {
    refused("yml", "- 0.4\n- 0.6\n«⇒- 0.8\n»", "- \"0.6\"\n- \"0.8\"\n");
    refused("txt", "A\n«Sphinx\nsphinx-issues\n⇒sphinx\n»", "A\nsphinx\nsphinx-issues\n");
    refused("md", "«⇒[k]: 1\n»[a]: x\n[b]: y\n", "[a]: x\n[b]: y\n[k]: 2\n");
    refused(
        "html",
        "<input\n«⇒  id=\"y\"\n»  a=\"1\"\n  b=\"2\"\n>\n",
        "<input\n  a=\"1\"\n  b=\"2\"\n  id=\"x\"\n>\n",
    );
    refused(
        "tsx",
        "x = <A\n«⇒  id=\"y\"\n»  a=\"1\"\n  b=\"2\"\n/>\n",
        "x = <A\n  a=\"1\"\n  b=\"2\"\n  id=\"x\"\n/>\n",
    );
}

#[test]
fn a_comment_stays_with_its_line() {
    lands("py", "a()«⇒  # ours»\n", "a()\nb()\n", "a()  # ours\nb()\n");
    lands("toml", "v = «1⇒2»\n", "v = 1 # why\n", "v = 2 # why\n");
    refused("py", "a()«⇒  # ours»\n", "a()  # theirs\n");
    refused("py", "a()\n«b()\n⇒»c()\n", "a()\n# About b.\nb()\nc()\n");
    refused("js", "f(«a, b⇒b, a»);\n", "f(\n  a, // first\n  b, // second\n);\n");
}

#[test]
fn a_line_is_not_taken_from_under_their_operator_or_out_of_their_block() {
    refused("sh", "a\n«b\n⇒»c\n", "a\nx &&\nb\nc\n");
    refused("js", "«a();\n⇒»b();\n", "try {\n  a();\n} catch (e) {\n  r();\n}\nb();\n");
}

#[test]
fn two_lines_are_not_joined_across_theirs() {
    refused("sh", "echo a«\n⇒ »b\n", "echo a\nrun\nb\n");
}

#[test]
fn two_wrappers_do_not_cross() {
    let marked = "«a();\nb();\nc();\n⇒if (x) {\n  a();\n  b();\n  c();\n}\n»d();\n";
    refused("js", marked, "a();\ntry {\n  b();\n  c();\n  d();\n} finally {}\n");
}
