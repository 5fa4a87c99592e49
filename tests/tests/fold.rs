//! What a read leaves out of a large file, how it shares its budget, and the first look at a large folder.

use std::collections::BTreeSet;

use stet_tests::Project;

/// A licence, an import, and a class of one short method and `count` long ones.
fn long_file(count: usize) -> String {
    let body: String = (0..20).map(|n| format!("        total += weight_of(item, {n})\n")).collect();
    let methods: String = (0..count).map(|n| format!("\n    def long_{n}(self, item):\n{body}")).collect();
    format!("# Copyright\n# a\n# b\n# c\nimport os\nclass Big:\n    def short(self):\n        return 1\n{methods}")
}

#[test]
fn a_long_file_or_class_keeps_its_heads_and_short_members() {
    let project = Project::with(&[("a.py", &long_file(30)), ("small.py", &long_file(3))]);
    let start = "6\tclass Big:\n7\t    def short(self):\n8\t        return 1\n";
    let run = project.run(&["read", "a.py"]).ok().says("1-4\t… Copyright\n5\timport os\n").says(start);
    assert!(!run.says("\n\n10\t    def long_0(self, item):\n11-30\t…\n").stdout.contains("weight_of"));
    assert!(!project.run(&["read", "a.py:Big"]).ok().says("long_29").stdout.contains("import os"));
    assert!(!project.run(&["read", "small.py"]).ok().stdout.contains('…'));
    let opened = project.run(&["read", "a.py", "a.py:long_1"]).ok().says("11-30\t…");
    assert_eq!(opened.stdout.matches("weight_of").count(), 20);
}

#[test]
fn ranges_programs_and_an_unlimited_budget_get_every_line() {
    let project = Project::with(&[("a.py", &long_file(30))]);
    let roomy = "--max-output=100000";
    for arguments in [&["a.py", "--max-output=0"][..], &["a.py:1-", roomy], &["a.py", "--json", roomy]] {
        let run = project.run(&[&["read"], arguments].concat()).ok();
        assert_eq!(run.stdout.matches("weight_of").count(), 600, "{arguments:?}");
    }
}

#[test]
fn a_fold_can_be_edited_whole_but_its_lines_are_not_seen() {
    let project = Project::with(&[("a.py", &long_file(30))]);
    let header = project.run(&["read", "a.py"]).ok().header();
    project.edit(&format!("{header}\n@@ delete 20\n")).refused().says("never shown");
    project.edit(&format!("{header}\n@@ delete 1-4\n@@ 33-52\n        pass\n")).ok();
    assert!(project.text("a.py").starts_with("import os") && project.text("a.py").contains("item):\n        pass\n\n"));
}

#[test]
fn a_dense_line_is_clipped_until_it_is_asked_for_but_prose_is_not() {
    let (data, prose, chinese) = ("QUJD".repeat(500), "some words ".repeat(100), "文字".repeat(200));
    let project = Project::with(&[("f", &format!("top\n{data}\n{prose}\n{chinese}\n"))]);
    let run = project.run(&["read", "f"]).ok().says("2000 bytes; read f:2").says(&prose).says(&chinese);
    assert!(!run.stdout.contains(&data));
    project.edit(&format!("{}\n@@ 2\nnew\n", run.header())).refused();
    project.run(&["read", "f:2"]).ok().says(&data);
    project.edit(&format!("{}\n@@ 2\nnew\n", run.header())).ok();
}

#[test]
fn a_blank_line_has_a_number_only_at_an_edge() {
    let project = Project::with(&[("f", "\na\n\n \nb\n\n")]);
    let run = project.run(&["read", "f"]).ok();
    assert_eq!(run.stdout, format!("{}\n1\t\n2\ta\n\n4\t \n5\tb\n6\t\n", run.header()));
    assert_eq!(project.run(&["read", "f", "--json"]).json()["files"][0]["lines"][2]["line"], 3);
}

#[test]
fn marks_straight_below_a_number_need_none_and_count_as_seen() {
    let project = Project::with(&[("a.js", "f(() => {\n  if (a) {\n\tg([\n\t]);\n  }\n});\n\n{\n}\n")]);
    let run = project.run(&["read", "a.js"]).ok();
    let rows = "1\tf(() => {\n2\t  if (a) {\n3\t\tg([\n\t\t]);\n5\t  }\n\t});\n\n8\t{\n9\t}\n";
    assert_eq!(run.stdout, format!("{}\n{rows}", run.header()));
    assert_eq!(project.run(&["read", "a.js", "--json"]).json()["files"][0]["lines"][3]["text"], "\t]);");
    project.run(&["grep", "-C1", r"\]"]).ok().says("4\t\t]);");
    project.edit(&format!("{}\n@@ 4\n\t], 1);\n", run.header())).ok();
}

#[test]
fn a_large_part_does_not_starve_small_ones() {
    let project = Project::with(&[("a.py", &long_file(60)), ("b.txt", "small\n")]);
    let run = project.run(&["read", "a.py:1-,long_59", "b.txt"]).ok().says("def long_59").says("1\tsmall");
    assert!(run.says("5\timport os").says("more: read a.py:").stdout.len() <= 24_000);
}

#[test]
fn a_first_look_goes_inside_namespaces() {
    let methods: String = (0..60).map(|n| format!("    def method_number_{n}\n      Session.new\n    end\n")).collect();
    let module = |name: &str| format!("module App\n  class {name}\n{methods}  end\nend\n");
    let project = Project::with(&[("lib/session.rb", &module("Session")), ("lib/page.html", "<body></body>\n")]);
    (0..8).for_each(|n| project.write(&format!("lib/part{n}.rb"), module(&format!("Part{n}"))));
    let run = project.run(&["outline", "lib"]).ok().says("class Session\n");
    assert!(run.header().contains("session.rb") && !run.stdout.contains("module App") && !run.stdout.contains("html"));
}

#[test]
fn a_listing_of_a_large_tree_leaves_most_of_the_budget() {
    let project = Project::with(&[]);
    (0..900).for_each(|n| project.write(&format!("d{}/a_rather_long_name_{n}", n % 30), ""));
    assert!(project.run(&["ls"]).ok().says("(30 files)").stdout.len() <= 6_000);
    assert_eq!(project.run(&["ls", "--max-output", "0"]).ok().stdout.lines().count(), 930);
}

#[test]
fn a_large_folder_gives_its_most_used_symbols() {
    let project = Project::with(&[("z/core.py", "def unused():\n    pass\nclass Engine:\n    pass\n")]);
    for n in 0..300 {
        project.write(
            &format!("a/m{n}.py"),
            format!("from z.core import Engine\ndef helper_{n}(first, second):\n    pass\n"),
        );
    }
    let run = project.run(&["outline", "."]).ok().says("301 files").says("3-4 class Engine");
    assert!(run.header().starts_with("@@@ z/core.py") && run.stdout.len() < 3_500, "{}", run.stdout);
    assert_eq!(project.run(&["outline", ".", "--max-output=0"]).ok().stdout.matches("def helper_").count(), 300);
}

#[test]
fn a_long_signature_keeps_every_parameter() {
    let project = Project::with(&[
        (
            "a.py",
            "def wrap(text: str, width: Dict[int, str] = {1: 2}, indent: str = ', )', *more: int, last=None) -> str:\n    pass\n",
        ),
        (
            "a.rs",
            "fn fit<'a>(first: &'a HashMap<String, usize>, test: impl Fn(u8, u8) -> bool, last: std::ops::Range<u8>) {}\n",
        ),
        (
            "A.java",
            "class A {\n  public static void send(Map<String, Integer> headers, java.util.List<String> names, int last) {}\n}\n",
        ),
    ]);
    let run = project.run(&["outline", "."]).ok().says("def wrap(text, width, indent, *more, last) -> str\n");
    run.says("fn fit<'a>(first, test, last)\n").says("List<String> names, int last)\n");
}

#[test]
fn following_the_last_lines_shows_all_that_was_asked_for_and_no_reply_repeats_a_line() {
    let mut random = fastrand::Rng::with_seed(16);
    let text = |random: &mut fastrand::Rng| -> Vec<String> {
        (1..=120).map(|n| format!("line {n}{}", " word".repeat(random.usize(..40).saturating_sub(25)))).collect()
    };
    let files = ["a", "b", "c"].map(|name| (name, text(&mut random)));
    let project = Project::with(&[]);
    files.iter().for_each(|(name, lines)| project.write(name, lines.join("\n")));
    for _ in 0..12 {
        let (mut arguments, mut wanted) = (Vec::new(), BTreeSet::new());
        for _ in 0..random.usize(1..6) {
            let ((name, lines), first) = (&files[random.usize(..3)], random.usize(1..=120));
            let last = random.usize(first..=120);
            arguments.push(format!("{name}:{first}-{last}"));
            wanted.extend((first..=last).map(|number| format!("{name} {number}\t{}", lines[number - 1])));
        }
        let (budget, mut shown) = (random.usize(700..5_000), BTreeSet::new());
        while !arguments.is_empty() {
            let limit = format!("--max-output={budget}");
            let words = ["read", &limit].into_iter().chain(arguments.iter().map(String::as_str));
            let reply = project.run(&words.collect::<Vec<_>>()).ok().stdout;
            let (mut name, mut page) = ("", BTreeSet::new());
            for line in reply.lines() {
                name = line.strip_prefix("@@@ ").map_or(name, |header| &header[..1]);
                assert!(!line.contains('\t') || page.insert(format!("{name} {line}")), "twice in:\n{reply}");
            }
            assert!(reply.len() <= budget && !page.is_empty(), "{reply}");
            shown.extend(page);
            let more = reply.lines().last().unwrap().strip_prefix("more: read ").unwrap_or_default();
            arguments = more.split_whitespace().map(String::from).collect();
        }
        assert_eq!(shown, wanted);
    }
}
