use std::path::Path;

use serde_json::{Value, json};

use crate::document::Document;
use crate::edit::{Edit, Replacement};

const PATH: &str = "a.ipynb";

fn read(json: impl ToString) -> Document {
    Document::decode(Path::new(PATH), json.to_string().into_bytes(), None).unwrap()
}

/// Code cells, each with its index as its `execution_count`.
fn notebook(sources: &[&str]) -> Document {
    let cell = |(index, source): (usize, &&str)| json!({ "cell_type": "code", "execution_count": index, "metadata": {}, "outputs": [], "source": source });
    let cells: Vec<Value> = sources.iter().enumerate().map(cell).collect();
    read(json!({ "cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4 }))
}

fn cells(document: &Document) -> Vec<Value> {
    serde_json::from_value(serde_json::from_slice::<Value>(document.bytes()).unwrap()["cells"].take()).unwrap()
}

/// As vi and undo make it: by a diff.
fn edit_to(document: &Document, text: &str) -> Edit {
    let old = document.text().as_str();
    Edit::between(old, text).minimal(old)
}

fn rewritten(document: &Document, text: &str) -> Document {
    document.edited(Path::new(PATH), &edit_to(document, text)).unwrap()
}

fn text_of(sources: &[&str]) -> String {
    notebook(sources).text().as_str().to_owned()
}

#[test]
fn a_cell_is_known_through_a_diff() {
    let check = |old: &[&str], new: &[&str], expected: Value| {
        let result = rewritten(&notebook(old), &text_of(new));
        let counts: Value = cells(&result).iter().map(|cell| cell["execution_count"].clone()).collect();
        assert_eq!(counts, expected, "{old:?} -> {new:?}");
    };
    check(&["a()", "b()"], &["b()"], json!([1]));
    check(&["a()", "b()"], &["new()", "a()", "b()"], json!([null, 0, 1]));
    check(&["f(a)\nshow()", "f(b)\nshow()"], &["f(b)\nshow()", "f(a)\nshow()"], json!([1, 0]));
    check(&["a()", "b()"], &["other", "b()"], json!([0, 1]));
    check(&["a()\nb()"], &["a()", "b()"], json!([0, null]));
    check(&["a()", "b()"], &["a()\nb()"], json!([0]));
    check(&["p\nq\nr\ns", "a\nb\nc\nd\ne"], &["a\nb\nc\nd\ne", "p\nq\nr\nz"], json!([1, 0]));
    check(&["p\nplot\nq", "a\nb\nc\nd\ne"], &["a\nb\nc\nd\ne", "p\nhist\nq"], json!([1, null]));
    check(&["print(x)", "a\nb\nc"], &["a\nb\nc", "print(y)"], json!([1, null]));
    check(&["a(1)\nshow()", "a(2)\nshow()"], &["now()", "a(1)\nshow()"], json!([null, 0]));
    check(&["", "a()"], &["", "b()"], json!([0, 1]));
}

#[test]
fn a_source_keeps_its_spelling_but_for_what_changes() {
    let check = |source: &str, text: &str, expected: &str| {
        let json = |source| format!(r#"{{"cells": [{{"cell_type": "raw", "source": {source}}}], "nbformat": 4}}"#);
        let result = rewritten(&read(json(source)), &format!("# %% [raw]\n{text}"));
        assert_eq!(result.saved_text(), json(expected));
    };
    check(r#""a\/b\nc""#, "a/b!\nc\nd\n", r#""a\/b!\nc\nd""#);
    check(r#"["a\n", "b"]"#, "a\nb\nc\n", r#"["a\n", "b\n", "c"]"#);
    check(r#"["a\n", "b"]"#, "a\n", r#"["a"]"#);
    check(r#"["a\n", "b"]"#, "a\n\n", r#"["a\n"]"#);
    check(r#"["a\n"]"#, "a\nb\n", r#"["a\n", "b"]"#);
    check(r#"["a\n", "b"]"#, "", "[]");
    check("[]", "\"\\\t\n", r#"["\"\\\t"]"#);
    check(r#"["a", "b\nc", ""]"#, "ab\nd\n", r#"["a", "b\nd", ""]"#);
    check(r#"["a\r\n", "b"]"#, "a\nb\nc\n", r#"["a\r\n", "b\r\n", "c"]"#);
    check(r#"["\u00E9"]"#, "é😀\n", r#"["\u00E9\ud83d\ude00"]"#);
    check(r#"["é"]"#, "éü\n", r#"["éü"]"#);
    check(r#"["\ud83d a \ud83d\ude00"]"#, "\u{FFFD} b 😀\n", r#"["\ud83d b \ud83d\ude00"]"#);
    check(r##"["# %%\n", "a"]"##, "\\# %%\n\\\\# %% b\n", r##"["# %%\n", "\\# %% b"]"##);
}

#[test]
fn the_guard_knows_ipython() {
    let is_refused = |source: &str| {
        let before = notebook(&["x = 1", "broken ("]);
        let edit = edit_to(&before, &text_of(&[source, "broken ("]));
        before.source().broken_by(&edit, &before.source().edited(&edit)).is_some()
    };
    let valid = [
        "%matplotlib inline\n!pip install a==1 \\\n  'b\nx = 1",
        "if x:\n    !echo it's (\n    files = !ls\n    t = %timeit -o f()",
        "len?\n??len\nnp.*load*?",
        "%%bash\nfor i in 1; do\n  echo $i\ndone",
        "%%time\nx = 1",
        "pip install numpy",
        "x = await f()\nasync with a as b:\n    await(b)",
        "x = (5\n% 3\n!= 2)\nprint('x=%d' % x, y\n)",
        "x = '''\n# %%\n%a '''",
        "# %%\nx = 1",
    ];
    let broken = ["x = (", "%ls\nx = (", "%%time\nx = (", "print('x=%d' % x", "def f():\n%ls", "x = 1\n    y = 2"];
    valid.iter().for_each(|source| assert!(!is_refused(source), "{source}"));
    broken.iter().for_each(|source| assert!(is_refused(source), "{source}"));
}

#[test]
fn a_broken_cell_may_be_edited() {
    let before = notebook(&["x = 1", "broken (\na"]);
    let edit = edit_to(&before, &text_of(&["x = 2", "still broken (\na"]));
    assert_eq!(before.source().broken_by(&edit, &before.source().edited(&edit)), None);
}

/// The same notebook as each of its writers would save it.
fn saved(notebook: &Value, writer: usize) -> String {
    match writer {
        0 => format!("{notebook}"),
        1 => format!("{notebook:#}\n"),
        2 => format!("\u{FEFF}{notebook:#}").replace('\n', "\r\n"),
        _ => format!("{notebook:#}").replace("  ", "\t").replace('é', "\\u00e9"),
    }
}

#[test]
fn random_edits_give_the_bytes_of_the_same_change_to_the_cells() {
    for seed in 0..1500 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (writer, is_list, has_ids) = (random.usize(..4), random.bool(), random.bool());
        let lines = ["show()", "", "# %%", "\\# %% [raw]", "s = \"é\\n\"", "\tx", "%time f()"];
        let source = |random: &mut fastrand::Rng| {
            let rest = (0..random.usize(..4)).map(|_| format!("\n{}", lines[random.usize(..lines.len())]));
            let rest: String = rest.collect();
            // Two lines of its own, so that no new cell is an old one moved and edited.
            format!("v{0} = 'é'\nuse(v{0}){rest}", random.u32(..))
        };
        let spelled = |source: &str| if is_list { source.split_inclusive('\n').collect() } else { json!(source) };
        let cell = |count: Value, id: Value, source: &str| {
            let outputs: Value = count.as_u64().map(|count| json!({ "text": count })).into_iter().collect();
            let mut cell = json!({ "cell_type": "code", "execution_count": count, "id": id, "metadata": {},
                                   "outputs": outputs, "source": spelled(source) });
            cell.as_object_mut().unwrap().retain(|name, _| has_ids || name != "id");
            cell
        };
        let whole = |cells: &[Value]| {
            let minor = 4 + usize::from(has_ids);
            saved(&json!({ "cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": minor }), writer)
        };
        let sources: Vec<String> = (0..random.usize(1..6)).map(|_| source(&mut random)).collect();
        let old: Vec<Value> = sources
            .iter()
            .enumerate()
            .map(|(index, source)| cell(json!(index), json!(format!("c{index}")), source))
            .collect();
        let before = read(whole(&old));

        // Each cell stays, gains a line, goes, or moves to the end, and may have a new one put before it.
        let (mut expected, mut moved, mut changes, mut at) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for (index, own) in sources.iter().enumerate() {
            let (start, end) = (at, at + text_of(&[own]).len());
            if random.usize(..4) == 0 {
                let new = source(&mut random);
                changes.push(Replacement::new(start..start, text_of(&[&new])));
                expected.push(cell(Value::Null, Value::Null, &new));
            }
            match random.usize(..4) {
                0 => expected.push(old[index].clone()),
                1 => {
                    changes.push(Replacement::new(end..end, "more(\"é\")\n"));
                    expected.push(cell(json!(index), json!(format!("c{index}")), &format!("{own}\nmore(\"é\")")));
                }
                fate => {
                    changes.push(Replacement::new(start..end, ""));
                    moved.extend((fate == 2).then_some(index));
                }
            }
            at = end;
        }
        for index in moved.into_iter().rev() {
            changes.push(Replacement::new(at..at, text_of(&[&sources[index]])));
            expected.push(old[index].clone());
        }
        let edit = Edit::new(changes).unwrap();
        let after = before.edited(Path::new(PATH), &edit).unwrap();
        assert_eq!(after.text().as_str(), edit.apply(before.text().as_str()), "seed {seed}");

        let written: Value = serde_json::from_str(&after.saved_text()).unwrap();
        for (index, cell) in expected.iter_mut().enumerate().filter(|(_, cell)| cell.get("id") == Some(&Value::Null)) {
            cell["id"] = json!(written["cells"][index]["id"].as_str().unwrap());
        }
        assert_eq!(String::from_utf8_lossy(after.bytes()), whole(&expected), "seed {seed}");

        let back =
            after.edited_back(Some([&before, &after]), Path::new(PATH), &edit_to(&after, before.text().as_str()));
        assert_eq!(back.unwrap().saved_text(), before.saved_text(), "seed {seed}: undo");
    }
}

#[test]
fn random_merges_keep_each_line_in_its_own_cell() {
    let seeds = 0..600;
    let landed = seeds.clone().filter(|&seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let sources: Vec<String> = (0..random.usize(2..7)).map(|index| format!("v{index} = 1\nshow()")).collect();
        let base = notebook(&sources.iter().map(String::as_str).collect::<Vec<_>>());

        // One side or the other changes each cell, or puts a new one after it.
        let (mut live, mut expected, mut changes) = (Vec::new(), Vec::new(), Vec::new());
        for (index, source) in sources.iter().enumerate() {
            let line = |nth: usize| base.text().line_start(3 * index + nth);
            let new = format!("new{index}()");
            let (change, result) = match random.usize(..6) {
                0 => (Replacement::new(line(4)..line(4), format!("{new}\n")), vec![format!("{source}\n{new}")]),
                1 => (Replacement::new(line(2)..line(2), format!("{new}\n")), vec![format!("{new}\n{source}")]),
                2 => (Replacement::new(line(3)..line(4), format!("{new}\n")), vec![source.replace("show()", &new)]),
                3 => (Replacement::new(line(4)..line(4), text_of(&[&new])), vec![source.clone(), new]),
                4 => (Replacement::new(line(1)..line(4), ""), Vec::new()),
                _ => (Replacement::new(0..0, ""), vec![source.clone()]),
            };
            let is_ours = random.bool();
            changes.extend(is_ours.then_some(change));
            live.extend(if is_ours { vec![source.clone()] } else { result.clone() });
            expected.extend(result);
        }
        let [live, expected] =
            [live, expected].map(|cells| notebook(&cells.iter().map(String::as_str).collect::<Vec<_>>()));
        let edit = Edit::new(changes).unwrap();
        let Ok(edit) = base.merge_cells(&edit, &live).map_or(Ok(edit), |merged| merged.map(|merged| merged.edit))
        else {
            return false;
        };
        assert_eq!(edit.apply(live.text().as_str()), expected.text().as_str(), "seed {seed}");
        true
    });
    let landed = landed.count();
    assert!(landed * 100 >= seeds.count() * 95, "{landed} landed");
}
