use super::*;

#[track_caller]
fn cut_off(extension: &str, marked: &str, live: &str) {
    assert_eq!(refused(extension, marked, live)[0].reason, Reason::Unreachable.to_string());
}

#[test]
fn our_lines_never_land_behind_their_exit() {
    let marked = "def f():\n    a(x)\n«⇒    ours()\n»";
    cut_off("py", marked, "def f():\n    a(x)\n    return 1\n");
    cut_off("py", marked, "def f():\n    a(x)\n    b()\n    raise E(\n        1,\n    )\n");
    cut_off("py", marked, "def f():\n    return a(x)\n");
    cut_off("py", "def f():\n    a(x)\n    # Then.\n«⇒    ours()\n»", "def f():\n    return a(x)\n    # Then.\n");
    cut_off("py", "def f():\n    a()\n«⇒    return 2\n»", "def f():\n    a()\n    return 1\n");
    cut_off("py", "def f():\n«    a(x, y)\n⇒    a(x, z)\n    ours()\n»", "def f():\n    return a(x, y)\n");
    cut_off("rs", "loop {\n    a();\n«⇒    ours();\n»}\n", "loop {\n    a();\n    break;\n}\n");
    cut_off("sh", "a\n«⇒ours\n»", "a\nexit 0\n");
}

#[test]
fn our_exit_never_lands_before_their_lines() {
    cut_off("py", "def f():\n    «⇒return »a()\n", "def f():\n    a()\n    theirs()\n");
}

#[test]
fn an_exit_that_cuts_nothing_off_merges() {
    let lands = |extension, marked, live: &str, added: &str| {
        assert_eq!(run(extension, marked, live).unwrap().edit.apply(live), format!("{live}{added}"));
    };
    lands("py", "def f():\n    a()\n«⇒    ours()\n»", "def f():\n    a()\n    if x:\n        return\n", "    ours()\n");
    lands("py", "def f():\n    a()\n«⇒    return 1\n»", "def f():\n    a()\n    theirs()\n", "    return 1\n");
    lands("py", "def f():\n    a()\n«⇒def g(): b\n»", "def f():\n    a()\n    return 1\n", "def g(): b\n");
    lands("py", "def f():\n    return\n«⇒    yield\n»", "x = 1\ndef f():\n    return\n", "    yield\n");
    lands("py", "a()\n«⇒ours()\n»", "a()\nexit = 1\n", "ours()\n");
    lands("rb", "a\n«⇒ours\n»", "a\nreturn if done\n", "ours\n");
    lands("md", "a\n«⇒ours\n»", "a\nreturn the book\n", "ours\n");
}
