//! Jupyter notebooks, through the built binary.

use serde_json::{Value, json};
use stet_tests::lsp::{Lsp, uri};
use stet_tests::{Project, Run};

const PATH: &str = "a.ipynb";

const LINES: &str = "\
1\t# %% [markdown]
2\t# load
3\tIt's `load` (that reads.
4\t# %%
5\t%matplotlib inline
6\tdef load(name):
7\t    return open(name)
8\t# %%
9\t%time data = load(\"é\")
10\t\\# %% not a cell
11\t# %%
12\tdata.head()
13\t# %%
14\tdata.head()
";

fn code(id: &str, source: &[&str]) -> Value {
    let output = json!({ "name": "stdout", "output_type": "stream", "text": [format!("printed by {id}\n")] });
    json!({ "cell_type": "code", "execution_count": 1, "id": id, "metadata": {}, "outputs": [output], "source": source })
}

fn sample() -> Value {
    let prose = ["# load\n", "It's `load` (that reads."];
    let cells = [
        json!({ "cell_type": "markdown", "id": "intro", "metadata": {}, "source": prose }),
        code("define", &["%matplotlib inline\n", "def load(name):\n", "    return open(name)"]),
        code("call", &["%time data = load(\"é\")\n", "# %% not a cell"]),
        code("first", &["data.head()"]),
        code("second", &["data.head()"]),
    ];
    json!({ "cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5 })
}

/// As Jupyter saves it, with one space for a level.
fn saved(notebook: &Value) -> String {
    let halved = |line: &str| format!("{}\n", &line[(line.len() - line.trim_start().len()) / 2..]);
    format!("{notebook:#}").lines().map(halved).collect()
}

/// A project with `notebook` in it, and a function that runs directives under the header of its read.
fn with(notebook: &Value) -> (Project, impl Fn(&Project, &str) -> Run + use<>) {
    let project = Project::with(&[(PATH, &saved(notebook))]);
    let header = project.header(PATH);
    (project, move |project: &Project, directives: &str| project.edit(&format!("{header}\n{directives}")))
}

fn notebook(project: &Project) -> Value {
    serde_json::from_str(&project.text(PATH)).unwrap()
}

fn cells(notebook: &mut Value) -> &mut Vec<Value> {
    notebook["cells"].as_array_mut().unwrap()
}

/// Runs a cell again, as Jupyter would.
fn rerun(notebook: &mut Value, index: usize) {
    notebook["cells"][index]["execution_count"] = json!(9);
    notebook["cells"][index]["outputs"][0]["text"] = json!(["fresh\n", "output\n"]);
}

#[test]
fn a_read_has_the_source_and_no_outputs() {
    let (project, _) = with(&sample());
    let read = project.run(&["read", PATH]).ok();
    assert!(read.stdout.ends_with(LINES) && !read.stdout.contains("printed"), "{}", read.stdout);
    assert!(
        project.run(&["read", "a.ipynb:load"]).ok().stdout.ends_with("6\tdef load(name):\n7\t    return open(name)\n")
    );
}

#[test]
fn every_kind_of_edit_changes_only_its_line_of_the_json() {
    let scripts = [
        "@@ 7\n    return read(name)\n",
        "@@ s/open/read/\n",
        "@@ replace load\ndef load(name):\n    return read(name)\n",
        "@@ replace load:body\nreturn read(name)\n",
        "@@ rename open read\n",
        "@@ vi\n/open\nciw read\n",
    ];
    let forms: [fn(String) -> String; 3] = [
        |json| json,
        |json| format!("\u{FEFF}{}", json.trim_end().replace('\n', "\r\n")),
        |json| json.replace('\n', "").replace('é', "\\u00E9"),
    ];
    for (script, form) in scripts.iter().flat_map(|script| forms.map(|form| (script, form))) {
        let before = form(saved(&sample()));
        let project = Project::with(&[(PATH, &before)]);
        project.edit(&format!("{}\n{script}", project.header(PATH))).ok();
        assert_eq!(project.text(PATH), before.replace("open(", "read("), "{script}");
    }
}

#[test]
fn a_rename_reaches_code_in_magics_and_leaves_prose() {
    let (project, edit) = with(&sample());
    edit(&project, "@@ rename load fetch\n").ok();
    assert_eq!(project.text(PATH), saved(&sample()).replace("load(", "fetch("));
}

#[test]
fn outputs_stay_with_their_cells() {
    let check = |directives: &str, order: &[usize]| {
        let (project, edit) = with(&sample());
        edit(&project, directives).ok();
        let mut expected = sample();
        expected["cells"] = order.iter().map(|&index| sample()["cells"][index].take()).collect();
        assert_eq!(project.text(PATH), saved(&expected), "{directives}");
    };
    check("@@ delete 11-12\n", &[0, 1, 2, 4]);
    check("@@ delete 13-14\n", &[0, 1, 2, 3]);
    check("@@ delete 5-8\n", &[0, 2, 3, 4]);
    check("@@ move 13-14 after 0\n", &[4, 0, 1, 2, 3]);
    check("@@ move 11-12 before 4\n", &[0, 3, 1, 2, 4]);
    check("@@ vi\n:4,7m10\n", &[0, 2, 1, 3, 4]);
    check("@@ delete 1-14\n", &[]);
}

#[test]
fn a_run_between_read_and_edit_stands_and_so_does_a_change_of_source() {
    let (project, edit) = with(&sample());
    let mut live = sample();
    rerun(&mut live, 1);
    project.write(PATH, saved(&live));
    edit(&project, "@@ 7 s/open/read/\n").ok();
    assert_eq!(project.text(PATH), saved(&live).replace("open(", "read("));

    cells(&mut live).insert(0, code("theirs", &["import os"]));
    project.write(PATH, saved(&live));
    edit(&project, "@@ 14 s/head/tail/\n").ok();
    live["cells"][5]["source"] = json!(["data.tail()"]);
    assert_eq!(project.text(PATH), saved(&live));
}

#[test]
fn a_line_lands_in_its_own_cell_or_not_at_all() {
    let (project, edit) = with(&sample());
    let mut live = sample();
    cells(&mut live).push(code("theirs", &["done()"]));
    live["cells"][1]["source"].as_array_mut().unwrap().push(json!("\nload('a')"));
    project.write(PATH, saved(&live));
    edit(&project, "@@ delete 4-7\n").refused().says("conflict").says("8\tload('a')");
    edit(&project, "@@ after $\nmore()\n").ok();
    live["cells"][4]["source"] = json!(["data.head()\n", "more()"]);
    assert_eq!(project.text(PATH), saved(&live));

    for _ in 0..2 {
        edit(&project, "@@ after 7\n# %%\nonce()\n").ok();
    }
    assert_eq!(project.text(PATH).matches("once()").count(), 1);
}

#[test]
fn undo_brings_a_cell_back_with_its_outputs_after_a_run() {
    for directives in ["@@ delete 8-10\n", "@@ delete 11-12\n", "@@ delete 13-14\n", "@@ 11\n# %% [markdown]\n"] {
        let (project, edit) = with(&sample());
        edit(&project, directives).ok().says("removed the outputs of 1 cell");
        let (mut live, mut expected) = (notebook(&project), sample());
        rerun(&mut live, 1);
        rerun(&mut expected, 1);
        project.write(PATH, saved(&live));
        project.run(&["undo"]).ok();
        assert_eq!(project.text(PATH), saved(&expected), "{directives}");
    }
}

#[test]
fn undo_leaves_the_new_outputs_of_the_cell_that_it_changes() {
    let mut old = sample();
    old["nbformat_minor"] = json!(4);
    cells(&mut old).iter_mut().for_each(|cell| _ = cell.as_object_mut().unwrap().shift_remove("id"));
    for mut expected in [sample(), old] {
        let (project, edit) = with(&expected);
        edit(&project, "@@ 7 s/open/read/\n").ok();
        let mut live = notebook(&project);
        rerun(&mut live, 1);
        rerun(&mut expected, 1);
        project.write(PATH, saved(&live));
        project.run(&["undo"]).ok();
        assert_eq!(project.text(PATH), saved(&expected));
    }
}

#[test]
fn a_notebook_that_was_run_since_is_not_deleted() {
    let (project, _) = with(&sample());
    let (header, mut live) = (project.header(PATH), sample());
    rerun(&mut live, 1);
    project.write(PATH, saved(&live));
    project.edit(&header.replace("@@@", "@@@ delete")).refused().says("has changed since");
}

#[test]
fn the_guard_judges_each_cell() {
    let (project, edit) = with(&sample());
    edit(&project, "@@ 7 s/)//\n").refused().says("would no longer parse");
    edit(&project, "@@ after 6\n# %%\n").refused().says("would no longer parse");
    edit(&project, "@@ after 14\n# %% Results\n").refused().says("script line 2").says("is no cell marker");
    assert_eq!(project.text(PATH), saved(&sample()));
    edit(&project, "@@ after 3\nif (\n@@ after 14\n!ls (\n# %%\n%%sql\nselect * from t\n").ok();
}

#[test]
fn a_cell_of_a_compiled_language_is_no_whole_program() {
    let mut go = sample();
    go["metadata"] = json!({ "language_info": { "name": "go" } });
    go["cells"] = json!([code("a", &["func f() int {\n", "\treturn 1\n", "}"])]);
    let (project, edit) = with(&go);
    edit(&project, "@@ rename f g\n@@ after 4\n# %%\nfmt.Println(f())\n").ok();
}

#[test]
fn a_search_sees_the_source_and_not_the_json() {
    let (project, _) = with(&sample());
    project.run(&["grep", "-F", "load(\"é\")"]).ok().says("9\t%time data");
    project.run(&["grep", "^def load"]).ok().says("6\tdef load");
    assert!(!project.run(&["grep", "-l", "printed|cell_type"]).stdout.contains(PATH));
    project.run(&["outline", "."]).ok().says("def load(name)");
}

#[test]
fn what_is_no_notebook_is_plain_lines() {
    let (project, edit) = with(&sample());
    let conflicted = saved(&sample()).replacen('\n', "\n<<<<<<< ours\n", 1);
    project.write(PATH, &conflicted);
    edit(&project, "@@ 7 s/open/read/\n").refused().says("not valid JSON");
    assert_eq!(project.text(PATH), conflicted);

    let header = project.run(&["read", "a.ipynb:1-3"]).ok().says("not valid JSON").says("2\t<<<<<<< ours").header();
    project.edit(&format!("{header}\n@@ delete 2\n")).ok();
    assert_eq!(project.text(PATH), saved(&sample()));
    project.run(&["read", PATH]).ok().says(LINES);
    project.run(&["undo"]).ok();
    assert_eq!(project.text(PATH), conflicted);
}

#[test]
fn a_buffer_that_holds_the_json_takes_the_edit() {
    let (project, edit) = with(&sample());
    let (mut lsp, file, on_disk) = (Lsp::start(&project), uri(&project.path(PATH)), saved(&sample()));
    lsp.open(&file, &on_disk);
    lsp.settle();
    lsp.serve(|| edit(&project, "@@ 7 s/open/read/\n")).ok();
    assert_eq!(lsp.text(&file), on_disk.replace("open(", "read("));

    let typed = on_disk.replace("inline", "widget").replace('\n', "\r\n");
    lsp.change(&file, &typed);
    lsp.settle();
    lsp.serve(|| edit(&project, "@@ 7 s/open/read/\n")).ok();
    assert_eq!((lsp.text(&file), project.text(PATH)), (&*typed.replace("open(", "read("), on_disk));

    // The editor's own line numbers are the JSON's.
    lsp.command("stet.vi", json!({ "path": file, "blob": "live", "script": ":5s/intro/start/" }));
    assert_eq!(lsp.text(&file), typed.replace("open(", "read(").replace("intro", "start"));
    let range = lsp.command("stet.resolve", json!({ "path": file, "place": "12" }))["range"].take();
    let first = typed.lines().position(|line| line.contains("data.head")).unwrap();
    assert_eq!((&range["start"]["line"], &range["end"]["line"]), (&json!(first - 1), &json!(first + 1)));
}

/// Release 0.1 read a notebook as lines under its git blob id, as a file of any other name is still read.
#[test]
fn line_numbers_from_a_read_of_the_json_still_mean_the_json() {
    let project = Project::with(&[("a.json", &saved(&sample()))]);
    let of_json =
        project.edit(&format!("{} {PATH}\n", project.header("a.json").replace("@@@", "@@@ move"))).ok().header();
    assert_ne!(project.header(PATH), of_json);
    let mut live = sample();
    rerun(&mut live, 1);
    project.write(PATH, saved(&live));

    project.edit(&format!("{of_json}\n@@ 5\n   \"id\": \"start\",\n")).ok();
    assert_eq!(project.text(PATH), saved(&live).replace("intro", "start"));
    rerun(&mut live, 2);
    project.write(PATH, saved(&live).replace("intro", "start"));
    project.run(&["undo"]).ok();
    assert_eq!(project.text(PATH), saved(&live));

    let both = format!("{of_json}\n@@ 5 s/intro/a/\n{}\n@@ 7 s/open/read/\n", project.header(PATH));
    project.edit(&both).refused().says("read it again");
}

#[test]
fn a_new_notebook_is_made_of_cells_or_of_json() {
    let project = Project::with(&[("empty.ipynb", "")]);
    let text = "# %% [markdown]\n# Title\n\n# %%\nx = 1\n";
    project
        .edit(&format!(
            "@@@ create {PATH}\n{text}@@@ create b.ipynb\n{}@@@ empty.ipynb\n@@ after 0\n{text}",
            saved(&sample())
        ))
        .ok();
    let sources: Value =
        cells(&mut notebook(&project)).iter().map(|cell| json!([cell["cell_type"], cell["source"]])).collect();
    assert_eq!(sources, json!([["markdown", ["# Title"]], ["code", ["x = 1"]]]));
    assert_eq!(project.text(PATH), saved(&notebook(&project)));
    assert_eq!((project.text("b.ipynb"), project.text("empty.ipynb")), (saved(&sample()), project.text(PATH)));
}

#[test]
#[ignore = "needs nbformat"]
fn results_pass_jupyters_validator() {
    // `validate` would mend missing and repeated ids in silence.
    const VALIDATE: &str = "
import json, sys, nbformat
notebook = json.load(open(sys.argv[1], encoding='utf-8'))
ids = [cell['id'] for cell in notebook['cells'] if 'id' in cell]
sys.exit(len(ids) != len(set(ids)) or next(nbformat.validator.iter_validate(notebook), None))";
    let validated = |project: &Project| {
        let mut python = project.program("nbformat-python");
        python.args(["-c", VALIDATE, PATH]);
        Run::of(python, "")
    };
    let directives = "@@ 1\n# %%\n@@ delete 3\n@@ 4\n# %% [raw]\n@@ 8\n# %% [markdown]\n\
                      @@ after 14\n# %%\n@@ copy 13-14\n@@ copy 13-14\n# %% [markdown]\n# %% [raw]\ntext\n";
    for minor in [5, 4] {
        let mut before = sample();
        before["nbformat_minor"] = json!(minor);
        before["cells"][0]["attachments"] = json!({ "a.png": { "image/png": "AAAA" } });
        if minor == 4 {
            validated(&with(&before).0).refused().says("'id' was unexpected");
            cells(&mut before).iter_mut().for_each(|cell| _ = cell.as_object_mut().unwrap().shift_remove("id"));
        }
        let (project, edit) = with(&before);
        edit(&project, directives).ok();
        assert_eq!(cells(&mut notebook(&project)).len(), 10);
        validated(&project).ok();
    }
    let project = Project::with(&[]);
    project.edit(&format!("@@@ create {PATH}\nx = 1\n# %% [markdown]\ntext\n")).ok();
    validated(&project).ok();
}

#[test]
fn rewrite_works_in_cells_and_leaves_magics() {
    let mut notebook = sample();
    notebook["cells"][4] = code("second", &["data = load(a + b)"]);
    let (project, edit) = with(&notebook);
    edit(&project, "@@ rewrite load($X) => read($X, 1)\n")
        .ok()
        .says("use `s` for the matches in a template or a magic, at old line 9");
    notebook["cells"][4]["source"] = json!(["data = read(a + b, 1)"]);
    assert_eq!(project.text(PATH), saved(&notebook));
}

#[test]
fn a_listing_counts_the_lines_of_cells() {
    with(&sample()).0.run(&["ls"]).ok().says(&format!("{PATH} {}\n", LINES.lines().count()));
}

#[test]
fn the_receipt_says_that_a_go_cell_is_not_checked() {
    let mut notebook = sample();
    notebook["metadata"] = json!({ "language_info": { "name": "go" } });
    let (project, edit) = with(&notebook);
    edit(&project, "@@ after $\nx := f(\n").ok().says("its syntax was not checked: it is in a cell");
}

#[test]
fn a_pattern_passes_over_markers_unless_it_is_meant_for_them() {
    let project = Project::with(&[(PATH, &saved(&sample()))]);
    let read = || project.run(&["read", PATH]).ok();
    project.edit("@@@ *.ipynb\n@@ s/^# /## /r\n").ok();
    read().says(&LINES.replace("# load", "## load"));
    project.edit(&format!("{}\n@@ 1 s/markdown/raw/\n", project.header(PATH))).ok();
    read().says("1\t# %% [raw]\n");
}
