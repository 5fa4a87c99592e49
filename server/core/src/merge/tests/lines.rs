use super::*;

#[test]
fn ranges_follow_their_lines() {
    check("txt", "a\nb\n«⇒x\n»c\n", "top\na\nb\nc\n", "top\na\nb\nx\nc\n", &[]);
    check("txt", "a\n«b\n⇒»c\n", "c0\na\nb\nc\n", "c0\na\nc\n", &[]);
    check("txt", "«⇒x\n»", "", "x\n", &[]);
    check("txt", "«a⇒x» «b⇒y»\nc\n", "top\na b\nc\n", "top\nx y\nc\n", &[]);
    check("txt", "a«\n⇒ »b\nc\n", "a\nb\nC\n", "a b\nC\n", &[]);
}

#[test]
fn neighbours_merge() {
    check("txt", "a\n«b\n⇒B\n»c\n", "A\nb\nC\n", "A\nB\nC\n", &[]);
    check("txt", "a\n«⇒x\n»b\n", "A\nb\n", "A\nx\nb\n", &[]);
    check("txt", "a\n«⇒x\n»b\n", "a\nB\n", "a\nx\nB\n", &[]);
    check("txt", "a\n«b\n⇒B\n»", "a\np\nb\nq\n", "a\np\nB\nq\n", &[]);
    check("txt", "«a\n⇒»b\nc\n", "a\nc\n", "c\n", &[]);
}

#[test]
fn retyped_lines_keep_the_live_bytes() {
    check("txt", "«a\nb\nc\n⇒A\nb\nc\n»", "a\nb\nC\n", "A\nb\nC\n", &[]);
}

#[test]
fn a_change_in_a_run_of_equal_lines_stays_where_it_was_made() {
    check("txt", "x\nx\nx\n«x\n⇒b\n»x\n", "x\na\nx\nx\nx\n", "x\na\nx\nb\nx\n", &[]);
    refused("txt", "x\n«x\n⇒b\n»x\n", "x\nx\n");
    refused("txt", "x\n«x\n⇒b\n»x\n", "x\nx\nx\nx\n");
}

#[test]
fn a_new_block_that_ends_like_its_neighbour_is_no_riddle() {
    let marked = "fn a() {\n    one();\n«⇒    two();\n»}\n";
    let live = "fn a() {\n    one();\n}\n\nfn b() {\n    one();\n}\n";
    check("rs", marked, live, "fn a() {\n    one();\n    two();\n}\n\nfn b() {\n    one();\n}\n", &[]);
}

#[test]
fn look_alike_blocks_conflict() {
    refused("txt", "f(\n «1⇒2»,\n)\ng(\n 1,\n)\n", "g(\n 1,\n)\n");
    refused("txt", "a\n«⇒x\n»b\n", "a\nb\na\nb\n");
    refused("txt", "f(\n «1⇒2»,\n)\n", "f(\n 1,\n)\nf(\n 1,\n)\n");
    refused("py", "def f():\n    x = «1⇒3»\n", "def f():\n    x = 2\ndef g():\n    x = 1\n");
}

#[test]
fn what_is_gone_or_changed_conflicts() {
    assert_eq!(refused("txt", "a\nb\n«⇒x\n»c\nd\n", "a\nd\n")[0].reason, "deleted since");
    refused("txt", "a\n«b = 1\n⇒»c\n", "a\nb = 2\nc\n");
    refused("txt", "«a\nb\n⇒»c\n", "a\nnew\nb\nc\n");
    refused("txt", "«a\n⇒»«b\n⇒»c\n", "a\nnew\nb\nc\n");
    refused("py", "def f():\n    a()\n«⇒    b()\n»def g():\n    c()\n", "def g():\n    c()\n");
    refused("py", "x = 0\n«def f():\n    a()\n⇒»", "x = 0\ndef f():\n    a()\n    b()\n");
    refused("rs", "«fn f() {}\n⇒»fn g() {}\n", "#[cold]\nfn f() {}\nfn g() {}\n");
    refused("rs", "«⇒#[cold]\n»fn f() {}\nfn g() {}\n", "fn g() {}\n");
}

#[test]
fn a_delete_does_not_chase_a_single_line() {
    refused("txt", "a\n«b\n⇒»c\nd\ne\n", "a\nc\nd\ne\nb\n");
    refused("txt", "x\na\n«b\n⇒»c\nx\n", "x\nb\nnew\na\nc\nx\n");
    refused("py", "«import b\n⇒»import a\n", "import a\nimport b\n");
    refused(
        "py",
        "def f():\n    a()\n«    b()\n⇒»def g():\n    c()\n",
        "def f():\n    a()\ndef g():\n    c()\n    b()\n",
    );
}

#[test]
fn lines_that_others_add_too_are_no_repeat() {
    check("txt", "«a\n⇒A\nmore\n»-\nb\n", "a\n-\nB\nmore\n", "A\nmore\n-\nB\nmore\n", &[]);
    check("txt", "a\n«⇒added by 2\n»", "a\nadded by 21\n", "a\nadded by 21\nadded by 2\n", &[Step::Lists]);
}

#[test]
fn a_conflict_names_its_replacements_and_the_live_lines() {
    let conflicts = refused("txt", "«a⇒A»\nb\nn = «1⇒2»\n", "top\na\nb\nn = 3\n");
    let expected = Conflict { replacements: vec![1], live: Some(Lines::one(4)), reason: "changed since".to_owned() };
    assert_eq!(conflicts, [expected]);
    assert_eq!(refused("txt", "«a⇒A»\n", "")[0].live, None);
}

#[test]
fn an_edit_sent_twice_is_already_there() {
    already_there("txt", "a\n«⇒b\n»", "a\nb\n");
    already_there("txt", "a\n«⇒b\n»", "a\np\nb\nq\n");
    // One `x` went and `top` came, or the first `x` became `top`.
    refused("txt", "x\n«x\n⇒»x\nend\n", "top\nx\nx\nend\n");
    already_there("txt", "x\n«x\n⇒»x\n", "top\nx\nx\nend\n");
    already_there("txt", "a\n«⇒a\n»b\n", "a\na\nB\n");
    already_there("txt", "a\n«foo⇒foo_bar»\nc\n", "A\nfoo_bar\nC\n");
    already_there("txt", "«a\nb\nc\n⇒»d\n«⇒a\nb\nc\n»e\nf\n", "d\na\nb\nc\ne\nF\n");
}

#[test]
fn an_edit_is_already_there_beside_other_changes_unless_its_lines_live_on() {
    already_there("txt", "«a\n⇒A\n»«b\n⇒B\n»c\n", "top\nA\nB\nc\n");
    already_there("py", "f(a)\n«g(b)\n⇒»end\n", "f(c)\nend\n");
    refused("py", "«f(a)\n⇒g(b)\n»end\n", "f(c)\ng(b)\nend\n");
    refused("py", "f(a)\n«g(b)\n⇒»end\n", "g(c)\nend\n");
    refused("py", "f(a)\n«g(b)\n⇒»end\n", "f(a, g(b))\nend\n");
    refused("py", "f(a)\n«g(b)\n⇒»end\n", "f(c)\nh(d)\nend\n");
}

#[test]
fn an_edit_sent_in_part_lands_the_rest() {
    let live = "A\nb\nx\n";
    let merged = run("txt", "«a\n⇒A\n»«b\n⇒B\n»«⇒w\n»«⇒x\n»", live).unwrap();
    assert_eq!(merged.edit.apply(live), "A\nB\nw\nx\n");
    let live = "A\n-\nb\n";
    let merged = run("txt", "«a⇒A»\n-\n«b⇒B»\n", live).unwrap();
    assert_eq!((merged.edit.apply(live).as_str(), merged.already_there), ("A\n-\nB\n", vec![0]));
}

#[test]
fn inserts_at_one_point_keep_both() {
    let lists = &[Step::Lists];
    check("txt", "a\n«⇒worker 2 done\n»", "a\nworker 1 done\n", "a\nworker 1 done\nworker 2 done\n", lists);
    check("py", "«⇒import c\nimport b\n»x\n", "import b\nimport d\nx\n", "import b\nimport d\nimport c\nx\n", lists);
    check(
        "py",
        "def f():\n    a\n«⇒    b\n»",
        "def f():\n    a\ndef g(): c\n",
        "def f():\n    a\n    b\ndef g(): c\n",
        &[],
    );
    check("rs", "«⇒fn g() {}\n»fn f() {}\n", "#[cold]\nfn f() {}\n", "fn g() {}\n#[cold]\nfn f() {}\n", &[]);
}

#[test]
fn rival_inserts_conflict() {
    assert!(refused("py", "«⇒LIMIT = 1\n»x\n", "LIMIT = 2\nx\n")[0].reason.contains("LIMIT"));
    refused("py", "«⇒def f():\n    a\n»x\n", "def f():\n    b\nx\n");
    refused("py", "«⇒log(a)\n»x\n", "log(a, b)\nx\n");
    refused("py", "«⇒lock()\na()\nunlock()\n»x\n", "lock()\nb()\nunlock()\nx\n");
    refused(
        "ts",
        "class A {\n  a() {}\n«⇒\n  b(\n    x,\n  ) {}\n»\n  c() {}\n}\n",
        "class A {\n  a() {}\n\n  b(\n    y,\n  ) {}\n\n  c() {}\n}\n",
    );
    refused("py", "x = 1\n«⇒y = 1\n»", "x = 2\ny = 2\n");
}
