//! Both sides make versions of one change. Each case is tried with either side as the edit.

use super::*;

#[test]
fn the_named_parts_of_a_version_are_one_thing() {
    for (extension, line) in [("h", "#define V_{} {}\n"), ("cmake", "set(V_{} {})\n"), ("py", "{} = {}\n")] {
        let version = |numbers: [u8; 3]| -> String {
            let parts = ["MAJOR", "MINOR", "PATCH"].into_iter().zip(numbers);
            parts.map(|(name, number)| line.replacen("{}", name, 1).replace("{}", &number.to_string())).collect()
        };
        conflict(extension, [&version([1, 3, 0]), &version([1, 4, 0]), &version([1, 3, 2])]);
        conflict(extension, [&version([1, 0, 0]), &version([2, 0, 0]), &version([1, 0, 1])]);
    }
    lands("py", "LOW = «3⇒4»\nHIGH = 7\n", "LOW = 3\nHIGH = 8\n", "LOW = 4\nHIGH = 8\n");
}

#[test]
fn the_next_free_number_is_not_taken_twice() {
    rivals("rs", "enum E {\n    A = 1,\n{}}\n", "    B = 2,\n", "    C = 2,\n");
    rivals("proto", "message M {\n  int32 a = 1;\n{}}\n", "  int32 b = 2;\n", "  int32 c = 2;\n");
    lands("py", "a = 5\n«⇒b = 1\n»", "a = 5\nc = 1\n", "a = 5\nc = 1\nb = 1\n");
}

#[test]
fn a_branch_with_no_condition_comes_last() {
    in_order("py", "if a:\n    x()\n{}", "elif b:\n    y()\n", "else:\n    z()\n");
    in_order("kt", "fun f(x: Int) = when (x) {\n    1 -> a()\n{}}\n", "    2 -> b()\n", "    else -> c()\n");
    in_order("sql", "SELECT CASE\n  WHEN a THEN 1\n{}END;\n", "  WHEN b THEN 2\n", "  ELSE 3\n");
    in_order("java", "class A extends B {\n  A() {\n{}    x = 1;\n  }\n}\n", "    super(2);\n", "    y = 2;\n");
    rivals("py", "try:\n    x()\nexcept A:\n    a()\n{}", "except B:\n    b()\n", "except Exception:\n    c()\n");
}

#[test]
fn a_wrapper_that_both_added_is_not_doubled() {
    let inner = "if s := f.Text(); s != \"\" {\n";
    let function = |body: &str| format!("package p\n\nfunc g() {{\n{body}\tend()\n}}\n");
    let base = function(&format!("\t{inner}\t\tuse(s)\n\t}}\n"));
    let wrapped = |first: &str, inner: &str| {
        function(&format!("\tif r, ok := f.(R); !ok {{\n{first}\t\t{inner}\t\t\tuse(s)\n\t\t}}\n\t}}\n"))
    };
    let more = wrapped("\t\tshown := f.Shown()\n", &inner.replace("s != ", "shown && s != "));
    assert_eq!(both_ways("go", [&base, &wrapped("", inner), &more]), [None, None]);
}

#[test]
fn two_versions_of_one_entry_or_statement_are_rivals() {
    let entry = |value: &str| format!("  {{\n    name: \"b\",\n    value: {value},\n  }},\n");
    rivals("js", "x = [\n  {\n    name: \"a\",\n  },\n{}];\n", &entry("one"), &entry("two"));
    let wrapped = "try:\n    mode = stat(path)\nexcept E:\n    pass\n";
    refused("py", &format!("a()\n«⇒{wrapped}»b()\n"), "a()\nmode = stat(path)\nb()\n");
    conflict(
        "java",
        ["B", "B, C", "C, B"].map(|list| format!("class A implements {list} {{\n}}\n")).each_ref().map(String::as_str),
    );
}

#[test]
fn nothing_of_theirs_passes_to_a_neighbour_of_what_we_delete() {
    let cases = "  case 2:\n    b();\n}\n";
    let live = format!("switch (x) {{\n  case 0:\n  case 1:\n    a();\n    break;\n{cases}");
    refused("js", &format!("switch (x) {{\n«  case 1:\n    a();\n    break;\n⇒»{cases}"), &live);
    refused("py", "if a:\n    x()\n«else:\n    y()\n    w()\n⇒»", "if a:\n    x()\nelse:\n    y()\n    w()\n    z()\n");
}

#[test]
fn a_name_is_not_used_once_the_other_side_has_renamed_or_deleted_it() {
    let function = |name: &str, more: &str| {
        format!("def f({name}, n):\n    a = g({name})\n    b()\n    c()\n{more}    return a\n")
    };
    refused("py", &function("text", "«⇒    print(text)\n»"), &function("word", ""));
    let module = |import: &str, more: &str| format!("{import}import sys\n\ndef f():\n    a()\n{more}");
    conflict("py", [&module("import os\n", ""), &module("", ""), &module("import os\n", "    os.sync()\n")]);
    let class =
        |method: &str, more: &str| format!("class A {{\n  {method}() {{}}\n\n  run() {{\n    a();\n{more}  }}\n}}\n");
    refused("js", &class("stop", "«⇒    this.stop();\n»"), &class("halt", ""));
    let (base, one, other) = (class("stop", ""), class("halt", ""), class("stop", "    timer.stop({ stop: 1 });\n"));
    assert_eq!(both_ways("js", [&base, &one, &other]), [(); 2].map(|()| Some(other.replacen("stop", "halt", 1))));
}

#[test]
fn a_top_level_name_is_not_removed_once_the_other_side_has_a_new_use() {
    let module =
        |head: &str, more: &str| format!("{head}var mime = require('mime');\n\nfunction f() {{\n  a();\n{more}}}\n");
    for head in ["var warn = require('depd');\n", "function warn() {}\n\n"] {
        conflict("js", [&module(head, ""), &module("", ""), &module(head, "  warn('old');\n")]);
    }
    // It moved to another file, and is imported from there.
    let (own, imported) = ("function warn() {}\n\n", "import { warn } from './warn';\n");
    let merged = both_ways("js", [&module(own, ""), &module(imported, ""), &module(own, "  warn('old');\n")]);
    assert_eq!(merged, [(); 2].map(|()| Some(module(imported, "  warn('old');\n"))));
}

#[test]
fn a_label_is_part_of_the_section_below_it() {
    for (extension, label, [one, two]) in [
        ("rst", ".. _two:\n\n", ["One\n===\n\nfirst\n", "Two\n===\n\nsecond\n"]),
        ("md", "<a name=\"two\"></a>\n", ["## One\n\nfirst\n", "## Two\n\nsecond\n"]),
    ] {
        let (base, labelled) = (format!("{one}\n{two}"), format!("{one}\n{label}{two}"));
        conflict(extension, [&base, &labelled, one]);
        let merged = both_ways(extension, [&base, &labelled, &format!("{one}\nmore\n\n{two}")]);
        assert_eq!(merged, [(); 2].map(|()| Some(format!("{one}\nmore\n\n{label}{two}"))), "{extension}");
    }
}

#[test]
fn a_name_that_the_new_code_binds_itself_is_not_the_removed_one() {
    let (ours, live) = ("def f():\n    a()\n    import os\n    os.sync()\n", "def f():\n    a()\n");
    lands("py", "import os\n\ndef f():\n    a()\n«⇒    import os\n    os.sync()\n»", live, ours);
    lands("js", "import t from 't';\n\na();\n«⇒b((t) => c(t, 1));\n»", "a();\n", "a();\nb((t) => c(t, 1));\n");
}

#[test]
fn a_closing_line_that_they_changed_is_not_already_deleted() {
    refused("ts", "const e = f(\n  a,\n«) as One<T>;\n⇒»g();\n", "const e = f(\n  a,\n) as Two<T>;\ng();\n");
}

#[test]
fn an_edit_that_gave_the_live_text_is_already_there_however_broken() {
    for (extension, marked) in [
        ("py", ".ef f(\"j\": 1}\nif a:\n«⇒  ( »b()  # c\nA\t\0\0)\n"),
        ("rs", "nn f() {\n    #al(l«⇒\n     rs\nnn f() {\n    #al(l\n       \t\0»\n"),
        ("py", "def h\0)(\\a\n«⇒   @ z()\n»    `return '1'\ndefg ():\n «\n⇒ »"),
        ("rs", "fn f() {,«⇒\npy\ndefts\ncon.t        }»\n\0   }\n   (call(\n"),
    ] {
        let (base, edit) = unmark(marked);
        already_there(extension, marked, Text::new(edit.apply(&base)).as_str());
    }
}

#[test]
fn a_blank_line_that_both_added_is_not_doubled() {
    lands(
        "py",
        "\"\"\"Doc.\"\"\"\n«⇒\nimport re\n»import ssl\n",
        "\"\"\"Doc.\"\"\"\n\nimport ssl\n",
        "\"\"\"Doc.\"\"\"\n\nimport re\nimport ssl\n",
    );
}

#[test]
fn one_section_or_fence_is_not_added_in_two_spellings() {
    rivals("md", "# A\n\n{}## Z\n", "## Chat\n\nAsk there.\n\n", "## [Chat](x)\n\nAsk there.\n\n");
    rivals("md", "Use:\n\n{}run()\n", "```js\n", "```javascript\n");
}

#[test]
fn an_edit_does_not_make_their_fallback_pointless() {
    let live = "try:\n    from a import old as j\nexcept ImportError:\n    from a import new as j\n";
    refused("py", "from a import «old⇒new» as j\n", live);
    in_order("py", "if a:\n    x()\nelse:\n    y()\n{}", "    z()\n", "w()\n");
}

#[test]
fn literal_arguments_are_rivals_in_a_call_with_no_brackets_too() {
    rivals("rb", "s.depend \"rack\"{}\n", ", \"> 1\"", ", \"~> 1.4\"");
}

#[test]
fn a_paragraph_is_not_added_in_two_wordings() {
    let paragraph = |kind: &str| {
        format!(
            "See the folder of examples for a {kind} server. Start it with node,\nand then open its page in any browser that you like.\n\n"
        )
    };
    rivals("md", "# A\n\n{}End.\n", &paragraph("small"), &format!("Note: {}", paragraph("working")));
}

#[test]
fn new_lines_under_a_head_that_they_wrapped_get_the_margin_of_its_lines() {
    let base = "x = {\n  p: q.then(f).catch((e) => {\n«⇒    if (a) {\n      b()\n    }\n»    if (c) {\n      d()\n    }\n  }),\n}\n";
    let live = |more: &str| {
        format!(
            "x = {{\n  p: q\n    .then(f)\n    .catch((e) => {{\n{more}      if (c) {{\n        d()\n      }}\n    }}),\n}}\n"
        )
    };
    lands("ts", base, &live(""), &live("      if (a) {\n        b()\n      }\n"));
}

#[test]
fn a_ruby_branch_does_not_follow_the_else() {
    rivals("rb", "case x\nwhen 1\n  a\n{}end\n", "when 2\n  b\n", "else\n  c\n");
}

#[test]
fn a_title_keeps_its_underline() {
    let live = "Log\n---\n\n0.2\n+++\n\n* b\n\n0.1\n+++\n\n* a\n";
    refused("rst", "Log\n---\n\n«⇒* c\n\n»0.1\n+++\n\n* a\n", live);
}

#[test]
fn their_layout_of_a_list_stands() {
    lands("py", "def f(\n    a«⇒,»\n): pass\n", "def f(b): pass\n", "def f(b): pass\n");
}

#[test]
fn lines_keep_their_place_through_an_unwrap_and_a_continued_line() {
    let live = "def f():\n    with a:\n        x()\n        y()\n        z()\n";
    lands(
        "py",
        "def f():\n«    with a:\n        x()\n        y()\n⇒    x()\n    y()\n»",
        live,
        "def f():\n    x()\n    y()\n    z()\n",
    );
    lands("sh", "run \\\n«⇒  --a \\\n»  end\n", "run \\\n  --b \\\n  end\n", "run \\\n  --b \\\n  --a \\\n  end\n");
}

#[test]
fn a_passage_is_not_added_under_two_titles_in_plain_text() {
    let notes = " * Escape the page of a 404 error.\n * Show dates in local time.\n * Depend on the latest Slim.\n * Fix the logo on error pages.\n\n";
    rivals("txt", "{}= 1.4.5\n", &format!("= 1.4.6 / soon\n\n{notes}"), &format!("= 1.4.6 / March\n\n{notes}"));
}

#[test]
fn a_local_name_is_not_used_once_either_side_has_removed_it() {
    let function = |first: &str, more: &str| format!("def f():\n    {first}\n    a()\n    b()\n{more}    c()\n");
    conflict(
        "py",
        [&function("r, w = pipe()", ""), &function("p = Pipe()", ""), &function("r, w = pipe()", "    close(r)\n")],
    );
}

#[test]
fn one_name_is_not_put_into_a_line_by_both_sides() {
    conflict(
        "py",
        ["go(a, path.strip())\n", "go(a, quote(path.strip(), charset))\n", "go(a, path.strip().encode(charset))\n"],
    );
}

#[test]
fn their_trailing_comma_goes_when_we_join_the_list() {
    lands(
        "py",
        "«def f(\n    a: A\n):\n⇒def f(a: B):\n»    pass\n",
        "def f(\n    a: A,\n):\n    pass\n",
        "def f(a: B):\n    pass\n",
    );
}

#[test]
fn a_comment_on_its_own_line_stays_there_in_a_joined_call() {
    let ours = "x = f(\n    # Any type.\n    str(a),\n    b,\n)\n";
    lands("py", &format!("«x = f(\n    a, b\n)\n⇒{ours}»"), "x = f(a, b)\n", ours);
}

#[test]
fn a_change_that_both_made_is_no_rival_of_the_next_paragraph_s() {
    let text = |check: &str, stop: &str| format!("def f\n  start\n  {check}\n\n{stop}  join\nend\n");
    let [base, one] = ["assert_equal a + 1, b", "assert(a < b, \"more\")"].map(|check| text(check, "  stop\n"));
    let other = text("assert(a < b, \"more\")", "ensure\n  stop if cli\n");
    assert_eq!(both_ways("rb", [&base, &one, &other]), [Some(other.clone()), Some(other)]);
}

#[test]
fn a_comment_that_both_reformatted_is_no_conflict() {
    let text = |example: &str, tool: &str| format!("// Use it so:\n{example}package a\n\n//go:generate {tool}\n");
    let before = "//   func main() {\n//     start()\n//   }\n//\n//     stop()\n";
    let after = "//\n//\tfunc main() {\n//\t\tstart()\n//\t}\n//\n//\t\tstop()\n";
    let [base, one, other] = [text(before, "run"), text(after, "run"), text(after, "make")];
    assert_eq!(both_ways("go", [&base, &one, &other]), [Some(other.clone()), Some(other)]);
}

#[test]
fn a_parameter_is_followed_through_a_rename_of_its_function() {
    let function = |head: &str, name: &str, more: &str| {
        format!("def {head}({name}, n):\n    a = g({name})\n    b()\n    c()\n{more}    return a\n")
    };
    let [base, one] = ["", "    print(text)\n"].map(|more| function("parse", "text", more));
    conflict("py", [&base, &one, &function("parse_word", "word", "")]);
}

#[test]
fn an_edit_does_not_land_on_one_half_of_a_statement_that_they_split() {
    let import = |names: &str, path: &str| format!("import {{ {names} }} from '{path}'\n");
    let split = import("a, b, c", "..") + &import("d", "..");
    conflict("ts", [&import("a, b, c, d", ".."), &import("a, b, c, d", "lib"), &split]);
    lands("ts", &import("«a⇒x», b, c, d", ".."), &split, &split.replace("a,", "x,"));
}

#[test]
fn a_ruby_call_is_not_added_with_and_without_its_mark() {
    rivals("rb", "def f\n  a\n{}  b\nend\n", "  job.stop! if job.alive?\n", "  job.stop if job.alive?\n");
}

#[test]
fn an_assignment_is_a_use_of_a_local_that_the_other_side_renamed() {
    let function =
        |name: &str, more: &str| format!("def f({name}, n):\n{more}    a()\n    b()\n    return g({name}, n)\n");
    let (base, renamed) = (function("text", ""), function("word", ""));
    for assignment in ["    text = text or ''\n", "    if n:\n        text = ''\n"] {
        conflict("py", [&base, &renamed, &function("text", assignment)]);
    }
    let label = "    h(\n        text=1,\n    )\n";
    let landed = Some(function("word", label));
    assert_eq!(both_ways("py", [&base, &renamed, &function("text", label)]), [landed.clone(), landed]);
}

#[test]
fn a_release_does_not_get_two_headings() {
    let log = "# Changes\n\n{}## 1.1\n- Old.\n";
    rivals("md", log, "## 1.2 (unreleased)\n- Faster start.\n\n", "## Unreleased\n- A new flag.\n\n");
    rivals("md", log, "## 1.2\n- Faster start.\n\n", "## 1.2 - 2024-05-01\n- A new flag.\n\n");
    let [one, other] = ["## 2.0\n- Faster start.\n\n", "## 1.2\n- A new flag.\n\n"];
    let [base, live, both] = ["", one, &format!("{one}{other}")].map(|text| log.replace("{}", text));
    assert_eq!(both_ways("md", [&base, &log.replace("{}", other), &live])[0], Some(both));
}

#[test]
fn an_entry_is_not_kept_in_two_wordings() {
    let first = "- Add `depth` option to `walk` command (#12)\n";
    for extension in ["md", "rst"] {
        rivals(extension, "- Old.\n{}", first, "- Added a `depth` option to the `walk` command (#31)\n");
        for other in ["- Add `width` option to `walk` command (#31)\n", &first.replace("12", "31")] {
            let (marked, live) = (format!("- Old.\n«⇒{other}»"), format!("- Old.\n{first}"));
            lands(extension, &marked, &live, &format!("{live}{other}"));
        }
    }
}

#[test]
fn a_passage_that_both_sides_add_does_not_stand_twice() {
    let passage = |word: &str| (0..50).map(|number| format!("{word}{number} ")).collect::<String>();
    for (extension, section) in [("html", "<h2 id=\"{0}\">{0}</h2>\n<p>{1}</p>\n"), ("rst", "{0}\n======\n{1}\n\n")] {
        let section = |title: &str, text: &str| section.replace("{0}", title).replace("{1}", text);
        let [first, middle, last] = ["first", "middle", "last"].map(|title| section(title, "Old."));
        let (new, other) = (section("new", &passage("a")), section("other", &passage("b")));
        let text = |above: &str, below: &str| format!("{first}{above}{middle}{below}{last}");
        conflict(extension, [&text("", ""), &text(&new, ""), &text("", &section("newer", &passage("a")))]);
        let both = Some(text(&new, &other));
        assert_eq!(both_ways(extension, [&text("", ""), &text(&new, ""), &text("", &other)]), [both.clone(), both]);
    }
}

#[test]
fn a_trait_is_not_implemented_twice_under_other_bounds() {
    let block = |head: &str, bound: &str, name: &str| {
        format!("impl<T> {head}\nwhere\n    T: {bound},\n{{\n    fn {name}() {{}}\n}}\n")
    };
    let file = "struct A<T>(T);\n{}struct B;\n";
    rivals("rs", file, &block("Tidy for A<T>", "Copy", "tidy"), &block("Tidy for A<T>", "Eq", "tidy"));
    let texts = added(file, &block("A<T>", "Copy", "one"), &block("A<T>", "Eq", "other"));
    assert!(both_ways("rs", texts.each_ref().map(String::as_str)).iter().all(Option::is_some));
}

#[test]
fn two_versions_of_a_long_item_conflict_anywhere_in_their_list() {
    let hook = |name: &str, more: &str| {
        format!(
            "  - repo: https://a.example/{name}\n    rev: v1 # frozen at one\n    hooks:\n      - id: {name}\n        args: [--fix, all, now]\n        files: src and tests\n        stages: [push, commit]\n{more}"
        )
    };
    let text = |above: &str, below: &str| format!("repos:\n{above}  - repo: b\n  - repo: c\n{below}");
    let (base, first) = (text("", ""), text(&hook("spell", ""), ""));
    conflict("yaml", [&base, &first, &text("", &hook("spell", "        verbose: true\n"))]);
    let both = Some(text(&hook("spell", ""), "  - repo: d\n"));
    assert_eq!(both_ways("yaml", [&base, &first, &text("", "  - repo: d\n")]), [both.clone(), both]);
}

#[test]
fn a_heading_of_plain_text_does_not_stand_twice() {
    let old = "= 1.2.1 / Not Yet Release\n\n * Old.\n";
    let live = format!("= 1.3.0 / Not Yet Release\n\n * A logger.\n\n{old}");
    conflict(
        "txt",
        [old, &live, "= 1.3.0 / Not Yet Released\n\n * Patch requests.\n\n= 1.2.1 / 2011-03-17\n\n * Old.\n"],
    );
    let old = "parameters:\n    level: 8\nother:\n    a: 1\n";
    conflict("neon", [old, &format!("includes:\n    - 'one'\n{old}"), &format!("{old}includes:\n    - two\n")]);
}

#[test]
fn an_import_that_both_sides_add_to_a_group_stands_once() {
    let file =
        |imports: [&str; 2]| format!("package a\n\nimport (\n{}\t\"os\"\n\t\"time\"\n{})\n", imports[0], imports[1]);
    let [first, last] = [["\t\"io\"\n", ""], ["", "\t\"io\"\n"]].map(file);
    let results = both_ways("go", [&file(["", ""]), &first, &last]);
    assert!(results.contains(&Some(first)) && results.contains(&Some(last)), "{results:?}");
}

#[test]
fn code_after_an_import_word_and_a_bracket_is_no_group_of_imports() {
    for (extension, open, close) in [("js", "import('./a').then(() => {", "});"), ("cs", "using (Lock()) {", "}")] {
        let file =
            |above: &str, below: &str| format!("{open}\n{above}  open();\n  load();\n  close();\n{below}{close}\n");
        conflict(extension, [&file("", ""), &file("  tick();\n", ""), &file("", "  tick();\n")]);
    }
}

#[test]
fn a_short_statement_does_not_stand_both_bare_and_wrapped() {
    rivals("rb", "a()\n{}b()\n", "require 'gems'\n", "begin\n  require 'gems'\nrescue LoadError\nend\n");
}
