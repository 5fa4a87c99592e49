//! The edit script by line, its headers and its replies, through the built binary.

use stet_tests::Project;
use stet_tests::script::{FIVE, check, refuse};

#[test]
fn every_place_means_the_snapshot() {
    check(
        "f",
        FIVE,
        "@@ after 0\ntop\n@@ 2-3\nX\n@@ delete 4\n@@ after $\nend\n@@ before 5\nY\n",
        "top\na\nX\nY\ne\nend\n",
    );
    check("f", FIVE, "@@ replace 4-\nX\n@@ delete 1, 3\n", "b\nX\n");
    check("f", FIVE, "@@ $\nZ\n", "a\nb\nc\nd\nZ\n");
}

#[test]
fn inserts_at_one_point_keep_the_scripts_order() {
    check("f", FIVE, "@@ before 2\n1\n@@ 2\nB\n@@ after 1\n2\n@@ after 2\n3\n", "a\n1\n2\nB\n3\nc\nd\ne\n");
}

#[test]
fn one_insert_may_go_to_many_places() {
    check("f", FIVE, "@@ after 0,2, 4-5\nX\n@@ copy 1\n", "X\na\na\nb\nX\na\nc\nd\ne\nX\na\n");
    let two = "def f():\n    pass\nclass A:\n    def g(self):\n        pass\n";
    let cached = "@cache\ndef f():\n    pass\nclass A:\n    @cache\n    def g(self):\n        pass\n";
    check("a.py", two, "@@ before f,A.g\n@cache\n", cached);
    refuse("f", FIVE, "@@ after 2,1-2\nX\n", "two of its places are the same");
    refuse("f", FIVE, "@@ after 2,9\nX\n", "past the end");
    // To ed and vi this is a range, so it must not be taken for two places.
    refuse("f", FIVE, "@@ 2,4\nX\n", "a range is written 12-14");
}

#[test]
fn a_copy_may_be_changed_and_its_source_stays() {
    let one = "def one():\n    return one_or(one)\n";
    check("a.py", one, "@@ after $\n@@ copy one s/one/two/g\n", &format!("{one}def two():\n    return two_or(two)\n"));
    check("f", "  a b\n", "@@ after 1\n@@ copy 1 +2 s/  a/  c/\nend\n", "  a b\n    c b\nend\n");
    check("a.py", "def copy():\n    a\n", "@@ copy s/a/b/\n", "def copy():\n    b\n");
    refuse("a.py", one, "@@ after $\n@@ copy one s/one/two/\n", "`one` is in line 2 more than once");
    refuse("f", FIVE, "@@ after $\n@@ copy 1-2 s/c/x/\n", "`c` is not in line 1-2");
    refuse("f", "    a\n", "@@ after 1\n@@ copy 1 -2 s/    a/b/\n", "change the same text");
    check("f", "Ab ab\n", "@@ after 1\n@@ copy 1 s/Ab/Xy/ s|ab|xy|g\n", "Ab ab\nXy xy\n");
    refuse("f", "abc\n", "@@ after 1\n@@ copy 1 s/ab/xb/ s/bc/by/\n", "change the same text");
}

#[test]
fn chained_substitutions_each_mean_the_snapshot() {
    check("f", "a b\nb b\n", "@@ s/a/b/ s/b/a/g\n", "b a\na a\n");
    check("f", "a b c\n", "@@ 1 s/a/ s/;s|b|/|; s/c/g/\n", " s / g\n");
    refuse("f", "a\n", "@@ 1 s/a/b/ s/b/c/\n", "`b` is not in");
    refuse("f", "abc\n", "@@ 1 s/ab/x/ s/bc/y/\n", "its own parts overlap at line 1");
    refuse("f", "a\n", &format!("@@ 1{}\n", " s/a/b/".repeat(101)), "at most 100");
    refuse("f", "a b\n", "@@ 1 s/a/x/ s/b/y\n", "write `s/old/new/`");
    let project = Project::with(&[("a.txt", "a\n"), ("b.txt", "a b\n")]);
    project.edit("@@@ *.txt\n@@ s/a/x/ s/b/y/\n").ok();
    assert_eq!([project.text("a.txt"), project.text("b.txt")], ["x\n", "x y\n"]);
}

#[test]
fn new_lines_are_taken_as_they_are() {
    check("f", "x\n", "@@ 1\n\n  say(\"a\\n\")  \n\n", "\n  say(\"a\\n\")  \n\n");
    check("f", "x\n", "@@ 1 <<END\n@@ -1 +1 @@\n@@@ f\n.\nEND\n\n@@ after 1\ny\n", "@@ -1 +1 @@\n@@@ f\n.\ny\n");
    check("f", "x\n", "@@ 1 s/x/$& $1 & \\1 \\\\n/\n", "$& $1 & \\1 \\\\n\n");
}

#[test]
fn substitution_is_literal_and_takes_any_delimiter() {
    check("f", "a/b.c\n", "@@ 1 s|a/b|x|\n", "x.c\n");
    check("f", "a/b.c\n", "@@ s/a\\/b./ s /\n", " s c\n");
    check("f", "a a\nb a\n", "@@ 1-2 s/a/é/g\n", "é é\nb é\n");
    check("f", "a\na\na\n", "@@ 1,3 s/a//\n", "\na\n\n");
    check("f", "x << END\n", "@@ 1 s/x/y <<END/\n", "y <<END << END\n");
}

#[test]
fn substitution_refuses_to_choose_or_to_miss() {
    refuse("f", "a a\n", "@@ 1 s/a/b/\n", "flag g");
    refuse("f", "aaa\n", "@@ 1 s/aa/b/\n", "more than once");
    refuse("f", "a\nb\n", "@@ 1,2 s/a/x/\n", "is not in line 2");
    refuse("f", "a\n", "@@ 1 s/a/b\n", "s/old/new/");
    refuse("f", "a/b\n", "@@ 1 s/a/b/c/\n", "another delimiter");
    refuse("f", "a\n", "@@ 1 s//b/\n", "text to find");
}

#[test]
fn a_miss_names_its_near_miss() {
    refuse("f", "it’s x\n", "@@ 1 s/it's x/y/\n", "curly quote");
    refuse("f", "a\u{A0}b\nz\n", "@@ s/a b/y/\n", "no-break space");
    refuse("f", "\tgo()\n", "@@ 1 s/    go()/y/\n", "a tab where you sent a space");
    refuse("f", "a\u{200B}b\n", "@@ 1 s/ab/y/\n", "invisible");
    refuse("f", "a\nb\nc\n", "@@ 1 s/c/y/\n", "but it is in line 3").says("3\tc");
    refuse("f", "f(x)\n", "@@ 1 s/f\\(x\\)/y/\n", "literal");
}

#[test]
fn small_changes_combine_on_a_line_and_give_way_to_a_replace() {
    let file = "def f(old):\n    g(old, 1)\n    return old\n";
    let script =
        "@@ rename old new\n@@ 2 s/g(old, 1)/g(old, 2)/\n@@ after 1\n    if new:\n@@ indent 2 +4\n@@ 3\n    return 0\n";
    check("f.py", file, script, "def f(new):\n    if new:\n        g(new, 2)\n    return 0\n");
    check("f", "a a\nb a\n", "@@ s/a/x/\n@@ delete 1\n", "b x\n");
}

#[test]
fn any_other_overlap_is_refused() {
    refuse("f", FIVE, "@@ 1-3\nX\n@@ delete 3\n", "overlaps script line 2");
    refuse("f", FIVE, "@@ 1-3\nX\n@@ after 2\nY\n", "overlaps");
    refuse("f", FIVE, "@@ delete 2-3\n@@ delete 3-4\n@@ delete 1-5\n", "without 3,4");
    refuse("f", "abcd\n", "@@ s/abc/x/\n@@ s/bcd/y/\n", "overlaps");
    refuse("f", FIVE, "@@ indent 1-2 +2\n@@ indent 2-3 +2\n", "overlaps");
    refuse("f", FIVE, "@@ move 1-3 after 2\n", "overlap");
    refuse("f", FIVE, "@@ move 1-2 after 4\n@@ 2 s/b/x/\n", "both moved and changed");
    refuse("f", FIVE, "@@ move 1-2 after 4\n@@ indent 1 +4\n", "both moved and changed");
}

#[test]
fn malformed_scripts_are_refused_not_guessed_at() {
    refuse("f", FIVE, "@@ 9\nx\n", "past the end");
    refuse("f", FIVE, "@@ delete 4-9\n", "past the end");
    refuse("f", FIVE, "@@ 3-1\nx\n", "backwards");
    refuse("f", FIVE, "@@ 0\nx\n", "numbered from 1");
    refuse("f", FIVE, "@@ 99999999999999999999999\nx\n", "not a place");
    refuse("f", FIVE, "@@ 1,3\nx\n", "12-14");
    refuse("f", FIVE, "@@ 2\n", "delete");
    refuse("f", FIVE, "@@ frobnicate 2\n", "unknown directive");
    refuse("f", FIVE, "stray\n@@ 2\nx\n", "stray text");
    refuse("f", FIVE, "@@ delete 2\nstray\n", "takes no lines");
    refuse("f", FIVE, "@@ 2 <<END\nx\n", "no line `END`");
    refuse("f", FIVE, "@@ -1,2 +1,2 @@\n-a\n+b\n", "unified diff");
    refuse("f", FIVE, "@@ 1\nclass A\n@@count = 0\n", "<<END");
    refuse("f", FIVE, "@@ copy 1\n", "among new lines");
    refuse("f", FIVE, "@@ 1\na\0b\n", "NUL");
    Project::with(&[]).edit("").refused().says("empty");
    Project::with(&[]).edit("@@ 1\nx\n").refused().says("@@@ PATH BLOB");
}

#[test]
fn a_refusal_lists_every_fault_at_once() {
    let script = "@@ 1\nA\n@@ 9\nx\n@@ 2 s/z/y/\n@@ nonsense\n";
    let run = refuse("f", FIVE, script, "script line 4").says("script line 6").says("script line 7").says("2\tb");
    assert!(run.stdout.lines().last().unwrap().ends_with(" without 4,6,7"), "{}", run.stdout);
}

#[test]
fn indent_uses_the_files_own_characters_and_spares_strings() {
    check("f", "a {\n\tb\n\n\t  c\n}\n", "@@ indent 1-5 +4\n", "\ta {\n\t\tb\n\n\t\t  c\n\t}\n");
    check("f", "\t\ta\n\tb\n", "@@ indent 1-2 -4\n", "\ta\nb\n");
    let file = "def f():\n    \"\"\"Doc.\n    More.\"\"\"\n    return '''\n  kept\n'''\n";
    let expected = "if x:\n    def f():\n        \"\"\"Doc.\n        More.\"\"\"\n        return '''\n  kept\n'''\n";
    check("f.py", file, "@@ before 1\nif x:\n@@ indent f +4\n", expected);
    refuse("f", "\t\ta\n", "@@ indent 1 -1\n", "a tab is 4 columns");
    refuse("f", "    a\n  b\n", "@@ indent 1-2 -4\n", "line 2 is indented by less than 4");
}

#[test]
fn copy_reuses_snapshot_lines_even_removed_ones() {
    check("f", FIVE, "@@ 2-3\nif:\n@@ copy 2-3 +2\nelse:\n@@ copy 5\n@@ delete 5\n", "a\nif:\n  b\n  c\nelse:\ne\nd\n");
    let file = "class C:\n    def m(s):\n        a()\n";
    check(
        "f.py",
        file,
        "@@ replace m\ndef m(s, x):\n    b()\n@@ copy m:body\n",
        "class C:\n    def m(s, x):\n        b()\n        a()\n",
    );
}

#[test]
fn without_a_blob_only_what_cannot_hit_unseen_text_is_allowed() {
    let file = "def f():\n    old()\n";
    for directives in [
        "@@ 2\n    x()\n",
        "@@ delete f\n",
        "@@ replace f\nx = 1\n",
        "@@ after 1\n    x()\n",
        "@@ indent f +4\n",
        "@@ $\n    x()\n",
    ] {
        let project = Project::with(&[("f.py", file)]);
        project.edit(&format!("@@@ f.py\n{directives}")).refused().says("needs the blob");
        assert_eq!(project.text("f.py"), file);
    }
    let project = Project::with(&[("f.py", file)]);
    project.edit("@@@ f.py\n@@ f s/old()/old(1)/\n@@ rename old new\n@@ before f\nX = 1\n").ok();
    assert_eq!(project.text("f.py"), "X = 1\ndef f():\n    new(1)\n");
}

#[test]
fn live_addresses_the_text_as_it_is_now() {
    let project = Project::with(&[("f", FIVE)]);
    project.edit("@@@ f live\n@@ delete 2-4\n").ok();
    assert_eq!(project.text("f"), "a\ne\n");
}

#[test]
fn a_dry_run_prints_a_unified_diff_and_changes_nothing() {
    let project = Project::with(&[("f", FIVE)]);
    let script = format!("{}\n@@ 4\nD\n@@@ create g\nx\n", project.header("f"));
    let diff = "--- a/f\n+++ b/f\n@@ -2,4 +2,4 @@\n b\n c\n-d\n+D\n e\n--- /dev/null\n+++ b/g\n@@ -0,0 +1,1 @@\n+x\n";
    project.pipe(&["edit", "--dry-run"], script).ok().says(diff);
    assert_eq!(project.text("f"), FIVE);
    assert!(!project.path("g").exists());
    project.run(&["log"]).ok().says("no edits");
}

#[test]
fn edits_as_data_do_what_a_script_does() {
    let project = Project::with(&[("f", FIVE)]);
    let blob = project.run(&["read", "f"]).blob();
    let edits = serde_json::json!({ "edits": [
        { "path": "f", "blob": blob, "place": 1, "text": "A" },
        { "path": "f", "blob": blob, "op": "after", "place": "5", "text": "@@ f\n" },
        { "path": "f", "old": "b\nc", "new": "BC" },
        { "path": "g", "op": "create", "text": "new" },
    ]});
    let reply = project.pipe(&["edit", "--json"], edits.to_string()).ok().json();
    assert_eq!((&reply["applied"], &reply["files"][1]["path"]), (&true.into(), &"g".into()));
    assert_eq!((project.text("f"), project.text("g")), ("A\nBC\nd\ne\n@@ f\n".to_owned(), "new\n".to_owned()));

    let twice = r#"[{"path": "f", "old": "\n", "new": ""}, {"path": "f", "op": "indent"}]"#;
    let reply = project.pipe(&["edit", "--json"], twice).refused().json();
    assert_eq!(
        (&reply["applied"], &reply["faults"][0]["line"], &reply["faults"][1]["line"]),
        (&false.into(), &1.into(), &2.into())
    );
}

#[test]
fn the_demo_merges_an_edit_with_a_later_change_and_leaves_no_trace() {
    let project = Project::with(&[]);
    project.run(&["demo"]).ok().says("merged").says("TAX = 0.2").says("self.items.append((name, price * count))");
    assert!(!project.store().exists() && project.root().read_dir().unwrap().next().is_none());
}
