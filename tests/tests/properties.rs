//! Seeded properties of the edit path, on the engine in this process.

use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use stet_core::draft::{Draft, NewText};
use stet_core::place::Place;
use stet_core::script::Side;
use stet_core::{Document, Edit, merge};
use stet_tests::Project;
use stet_workspace::edit::EditRequest;
use stet_workspace::undo::UndoRequest;
use stet_workspace::{Call, Outcome, Request, Response, Settings, Workspace};

const ROUNDS: u64 = 3_000;

fn pick<'a, T: ?Sized>(rng: &mut Rng, items: &[&'a T]) -> &'a T {
    items[rng.usize(..items.len())]
}

/// Lines that are all different, with any mix of endings and bytes.
fn saved_lines(rng: &mut Rng) -> Vec<Vec<u8>> {
    let line = |n: usize| {
        let text = pick::<[u8]>(rng, &[b"", b"\t", b"\xFC", "é😀".as_bytes(), b"\x0c", b"\r "]);
        [format!("line {n}").as_bytes(), text, pick::<[u8]>(rng, &[b"\n", b"\r\n"])].concat()
    };
    (0..8).map(line).collect()
}

fn without_ending(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line)
}

#[test]
fn untouched_bytes_never_change() {
    for seed in 0..ROUNDS {
        let mut rng = Rng::with_seed(seed);
        let mut lines = saved_lines(&mut rng);
        lines.truncate(rng.usize(1..=8));
        let (bom, is_open_ended) = (pick::<[u8]>(&mut rng, &[b"", b"\xEF\xBB\xBF"]), rng.bool());
        let last = lines.len() - 1;
        if is_open_ended {
            lines[last] = without_ending(&lines[last]).to_vec();
        }
        let document = Document::decode(Path::new("f"), [bom, &lines.concat()].concat(), None).unwrap();
        let mut draft = Draft::new(document.source().clone());
        // What each line of the result must be, and whether its ending is fixed too.
        let mut expected: Vec<(Vec<u8>, bool)> = Vec::new();
        for (line, number) in lines.iter().zip(1..) {
            let (place, new) = (Place::line(number), format!("new {number}\n"));
            let mut text = NewText::default();
            text.push(&new, false);
            let (kept, added) = ((line.clone(), line.ends_with(b"\n")), (new.into_bytes(), false));
            match rng.usize(..6) {
                0 => draft.delete(number, &[place]),
                1 => draft.replace(number, &place, text).map(|()| expected.push(added)),
                2 => draft.insert(number, Side::Before, &[place], &text).map(|()| expected.extend([added, kept])),
                3 => draft.insert(number, Side::After, &[place], &text).map(|()| expected.extend([kept, added])),
                _ => Ok(()).map(|()| expected.push(kept)),
            }
            .unwrap();
        }
        let edit = draft.finish().0.edit;
        let merged = merge::merge(document.source(), &edit, &Arc::clone(document.source())).unwrap();
        assert_eq!(merged.edit, edit, "seed {seed}");
        let result = document.edited(Path::new("f"), &edit.minimal(document.text().as_str())).unwrap();
        let body = result.bytes().strip_prefix(bom).unwrap();
        let got: Vec<&[u8]> = body.split_inclusive(|&byte| byte == b'\n').collect();
        assert_eq!(got.len(), expected.len(), "seed {seed}");
        assert!(body.is_empty() || body.ends_with(b"\n") != is_open_ended, "seed {seed}");
        for (got, (line, is_exact)) in got.iter().zip(&expected) {
            assert_eq!(without_ending(got), without_ending(line), "seed {seed}");
            assert!(!is_exact || !got.ends_with(b"\n") || got == line, "seed {seed}");
        }
    }
}

#[test]
fn an_edit_its_minimal_form_its_hunks_and_its_inverse_agree() {
    for seed in 0..ROUNDS {
        let mut rng = Rng::with_seed(seed);
        let mut text =
            || (0..rng.usize(..12)).map(|_| pick(&mut rng, &["a\n", "é\n", "è\n", "\n", "ab\n"])).collect::<String>();
        let (before, after) = (stet_core::Text::new(text()), stet_core::Text::new(text()));
        let edit = Edit::between(before.as_str(), after.as_str()).minimal(before.as_str());
        assert_eq!(edit.apply(before.as_str()), after.as_str(), "seed {seed}");
        assert_eq!(edit.inverse(before.as_str()).apply(after.as_str()), before.as_str(), "seed {seed}");
        let mut lines: Vec<&str> = before.as_str().lines().collect();
        for hunk in edit.hunks(&before, &after).into_iter().rev() {
            lines.splice(hunk.before.start - 1..hunk.before.end - 1, hunk.after.map(|number| after.line(number)));
        }
        assert_eq!(lines, after.as_str().lines().collect::<Vec<_>>(), "seed {seed}");
    }
}

#[test]
fn a_diff_of_long_and_repetitive_texts_rebuilds_the_later_one() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let mut lines: Vec<&str> =
            (0..rng.usize(1..200_000)).map(|_| pick(&mut rng, &["\n", "\n", "\n", "0,é\n"])).collect();
        let before = lines.concat();
        for _ in 0..rng.usize(1..4) {
            lines.insert(rng.usize(..=lines.len()), "new\n");
            lines.remove(rng.usize(..lines.len()));
        }
        assert!(Edit::between(&before, &lines.concat()).apply(&before) == lines.concat(), "seed {seed}");
    }
}

const FILES: [(&str, &str); 4] = [
    (
        "f.rs",
        "/// é\n#[a]\nfn a() {} fn b() { a() }\n\nimpl S {\n\tconst K: u8 = 1;\n\n\tfn c() {\n\t}\n}\nenum E { X, Y }",
    ),
    (
        "f.py",
        "K = 1; X = 2\n@a\ndef a(): pass\n\n\nclass S:\r\n    '''é\n'''\n    def b(s):\n        '''\n'''\n\n    def c(s): a()  # é\n\n",
    ),
    ("f.json", "{\"a\": {}, \"b\": [1],\n  \"S\": {\n    \"c\": \"é\",\n    \"K\": 1\n  }\n}\n"),
    ("f.md", "# a\n## b\né\n\nS\n===\n# c"),
];

fn random_directive(rng: &mut Rng) -> String {
    let place = |rng: &mut Rng| match rng.bool() {
        true => pick(rng, &["0", "1", "2", "3", "5-7", "2-", "$", "9", "4-4"]).to_owned(),
        false => [pick(rng, &["a", "b", "c", "S", "K", "X", "a#1"]), pick(rng, &["", "", ":head", ":body"])].concat(),
    };
    let (one, other, shift) = (place(rng), place(rng), pick(rng, &["+4", "-4", "-1", "+0"]));
    let text = pick(
        rng,
        &["\n", "x\n", "fn z() {}\n", "def z():\n    é\n", "# é\n@b\ndef a(): 1\n", "/// d\n", "\"z\": 1\n", "  }\n\n"],
    );
    let mut directive = match rng.usize(..9) {
        0 | 1 => format!("@@ replace {one}\n{text}"),
        2 => format!("@@ {} {one}\n{text}", pick(rng, &["after", "before"])),
        3 => format!("@@ delete {one}\n"),
        4 => format!("@@ {one} s/{}/é/{}\n", pick(rng, &["a", " ", "é", "a()"]), pick(rng, &["", "g"])),
        5 => format!("@@ rename {} q\n", pick(rng, &["a", "S"])),
        6 => format!("@@ indent {one} {shift}\n"),
        7 => format!("@@ move {one} {} {other}\n", pick(rng, &["after", "before"])),
        _ => format!("@@ replace {one}\n{text}@@ copy {other} {shift}\n"),
    };
    if rng.usize(..10) == 0 {
        let at = directive.floor_char_boundary(rng.usize(..directive.len()));
        directive.insert_str(at, pick(rng, &["\"", "@@", "\n", " <<E", "\\", ",", "é", "#", "\n@@@ "]));
    }
    directive
}

#[test]
fn no_script_panics_and_each_one_that_lands_undoes_exactly() {
    let project = Project::with(&FILES);
    let settings = Settings { root: Some(project.root()), encoding: None };
    let workspace = Workspace::open_with_store(settings, project.store()).unwrap();
    let execute = |request| workspace.execute(&Call::default(), request);
    let mut landed = 0;
    for seed in 0..ROUNDS {
        let mut rng = Rng::with_seed(seed);
        let (path, content) = FILES[rng.usize(..FILES.len())];
        let script = format!(
            "@@@ {path} live\n{}",
            (0..rng.usize(1..4)).map(|_| random_directive(&mut rng)).collect::<String>()
        );
        let edit = EditRequest { script: Some(script.clone()), edits: None, force: rng.bool(), dry_run: seed % 8 != 0 };
        if let Ok(Response::Change(Outcome::Applied(receipt))) = execute(Request::Edit(edit))
            && receipt.id.is_some()
        {
            landed += 1;
            let undone = execute(Request::Undo(UndoRequest { id: receipt.id, ..UndoRequest::default() }));
            assert!(matches!(undone, Ok(Response::Change(Outcome::Applied(_)))), "seed {seed}");
        }
        assert_eq!(project.text(path), content, "seed {seed}:\n{script}");
    }
    assert!(landed > 20, "{landed}");
}
