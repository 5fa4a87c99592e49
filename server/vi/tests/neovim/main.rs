//! Seeded scripts on real code must give the text and cursor that Neovim gives, and fail where it fails.
//!
//! `STET_VI_SCRIPTS` sets how many are run, and `STET_VI_SEED` which.

mod actions;
mod corners;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use fastrand::Rng;
use serde::Deserialize;
use serde_json::json;
use stet_core::{Source, Text};
use stet_tests::corpus::{Registry, fetch, sources};
use stet_vi::{Request, State};

use actions::Maker;

/// Sets all that Neovim keeps from one case to the next: registers, searches, the last change and the last `f`.
const OPENING: &str = "Ozq qz<Esc>0fq/z<CR>:s,z,w,<CR>yw\"ayy\"byedd";

#[derive(Debug, PartialEq, Deserialize)]
struct Step {
    failed: bool,
    text: String,
    cursor: (usize, usize),
}

struct Case {
    source: Source,
    actions: Vec<String>,
    /// What stet gave after each action, with its notes or its refusal.
    steps: Vec<(Step, String)>,
}

/// A difference that docs/vi.md lists. Its example must still differ.
struct Known {
    name: &'static str,
    text: &'static str,
    action: &'static str,
    /// Takes the action that differs, and what Neovim gave for it.
    fits: fn(&Case, usize, &Step) -> bool,
}

const KNOWN: [Known; 11] = [
    Known {
        name: "a tag object past a stray closing tag",
        text: "<body>x\n</ul>\ny</body>\n",
        action: "Gdit",
        fits: |case, index, _| {
            let text = case.steps[index - 1].0.text.to_lowercase();
            let is_stray = |name: &str| {
                name.is_empty()
                    || text.matches(&format!("</{name}")).count() > text.matches(&format!("<{name}")).count()
            };
            ["it", "at"].iter().any(|object| case.actions[index].contains(object))
                && text.split("</").skip(1).filter_map(|rest| rest.split('>').next()).any(is_stray)
        },
    },
    Known {
        name: "a search offset past the last line",
        text: "a\nb\n",
        action: ":/b/+1d",
        fits: |case, index, _| case.actions[index].contains("/+1") && case.steps[index].1.contains("is past the last"),
    },
    Known {
        name: "a group that the pattern lacks",
        text: "a\n",
        action: r":s/a/\1/",
        fits: |case, index, _| case.steps[index].1.contains("which the pattern lacks"),
    },
    Known {
        name: "changing a block to several lines or wide characters",
        text: "ab\ncd\n",
        action: "<C-v>jcx<CR>y",
        fits: |case, index, _| case.steps[index].1.contains("a block cannot be changed"),
    },
    Known {
        name: "a change of case over no text",
        text: "a\nbcd\n",
        action: "GgU0",
        fits: |case, index, _| {
            let (now, before) = (&case.steps[index].0, &case.steps[index - 1].0);
            let recases = ["gu", "gU", "g~", "."].iter().any(|keys| case.actions[index].contains(keys));
            recases && now.text == before.text && now.cursor.1 == 1
        },
    },
    Known {
        name: "a block whose edge splits a character",
        text: "\ta\nbcd\n",
        action: "$<C-v>jhIx",
        fits: |case, index, _| case.steps[index].1.contains("the block's edge splits"),
    },
    Known {
        name: "a repeat of `v$` from the middle of a line",
        text: "ab\ncd\nefgh\n",
        action: "v$U\nG$.",
        fits: |case, index, _| case.steps[index].1.contains("repeats a change of `v$` backwards"),
    },
    Known {
        name: "a cursor that a block's shift left past the line's end",
        text: "\t\n<\n\tc\n",
        action: "G40|\n<C-v>2k<lt>\nix",
        fits: |case, index, _| {
            let (action, Step { text, cursor, .. }) = (&case.actions[index - 1], &case.steps[index - 1].0);
            let is_on_last = text.split('\n').nth(cursor.0 - 1).is_some_and(|line| line.chars().count() == cursor.1);
            action.starts_with("<C-v>") && action.ends_with("<lt>") && is_on_last
        },
    },
    Known {
        name: "the goal column after a block that changed nothing and ended on a tab",
        text: "\ta\nabcdefghij\n",
        action: "$\n<C-v>0y\nj",
        fits: |case, index, _| {
            let (before, Step { text, cursor, .. }) = (&case.steps[index.max(2) - 2].0, &case.steps[index - 1].0);
            let under = text.split('\n').nth(cursor.0 - 1).and_then(|line| line.chars().nth(cursor.1 - 1));
            let goes_up_or_down = case.actions[index].contains(['j', 'k']);
            case.actions[index - 1].contains("<C-v>") && *text == before.text && under == Some('\t') && goes_up_or_down
        },
    },
    Known {
        name: "the goal column after an undo near the end",
        text: "abcdefghij\n\ta\n",
        action: "G0x\nu\nk",
        fits: |case, index, _| case.steps[index].1.contains("the cursor's old screen column"),
    },
    Known {
        name: "a mark that has come to lie inside a character",
        text: "abc\n",
        action: "lma\nIé<Esc>\n$d`a",
        fits: |_, _, theirs| theirs.text.contains(char::REPLACEMENT_CHARACTER),
    },
];

fn here() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/neovim")
}

/// Pinned Rust and Python packages, and a page with tabs and several scripts.
fn samples() -> Vec<String> {
    let packages = [(Registry::Crates, "indexmap", "2.6.0", "rs"), (Registry::PyPi, "click", "8.1.6", "py")];
    let files = packages
        .into_iter()
        .flat_map(|(registry, name, version, extension)| sources(&fetch(registry, name, version), extension));
    let mut samples: Vec<String> = files.map(|(_, text)| text).filter(|text| text.lines().count() > 10).collect();
    samples.extend(vec![include_str!("sample.html").to_owned(); samples.len() / 2]);
    samples
}

fn run(source: &Source, actions: &[String]) -> (Step, String) {
    let script = actions.join("\n");
    let request = Request {
        source,
        state: State::default(),
        script: &script,
        numbers_allowed: true,
        read: &|_| Err(String::new()),
    };
    match stet_vi::run(request) {
        Ok(run) => {
            let mut text = run.edit.apply(source.text().as_str());
            text.pop();
            (Step { failed: false, text, cursor: run.state.cursor().unwrap() }, run.notes.join("; "))
        }
        Err(failure) => (Step { failed: true, text: String::new(), cursor: (0, 0) }, failure.message),
    }
}

fn case(rng: &mut Rng, samples: &[String]) -> Case {
    let lines: Vec<&str> = rng.choice(samples).unwrap().lines().collect();
    let lines: Vec<&str> =
        lines[rng.usize(..lines.len().saturating_sub(10).max(1))..].iter().copied().take(rng.usize(4..25)).collect();
    let text = lines.join("\n") + "\n";
    let words = text.split(|each: char| !each.is_alphanumeric()).filter(|word| word.len() > 1).collect();
    let mut maker = Maker { rng, words, line_count: lines.len() };
    let start = format!("{OPENING}{}Gma{}G{}|", maker.make("line"), maker.make("line"), maker.rng.usize(1..30));
    let source = Source::new(Text::new(&*text), None);
    let mut case = Case { steps: vec![run(&source, std::slice::from_ref(&start))], actions: vec![start], source };
    while case.actions.len() < 7 {
        case.actions.push(maker.make("action"));
        let step = run(&case.source, &case.actions);
        // Most failures are dropped, so that scripts get somewhere.
        if step.0.failed && maker.rng.u8(..4) > 0 {
            case.actions.pop();
            continue;
        }
        case.steps.push(step);
        if case.steps.last().unwrap().0.failed {
            break;
        }
    }
    case
}

fn in_neovim(cases: &[Case]) -> Vec<Vec<Step>> {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("cases"), folder.path().join("results"));
    let line = |case: &Case| {
        let text = case.source.text();
        let keys: Vec<String> = case.actions.iter().map(|action| actions::keys(action)).collect();
        let lines: Vec<&str> = text.as_str().lines().collect();
        json!({ "lines": lines, "indent": stet_core::indent::unit(text), "keys": keys }).to_string() + "\n"
    };
    fs::write(&input, cases.iter().map(line).collect::<String>()).unwrap();
    let status = Command::new("nvim")
        .args(["--headless", "-u", "NONE", "-i", "NONE", "-n", "-S"])
        .arg(here().join("driver.lua"))
        .args(["-c", "cquit"])
        .envs([("CASES", &input), ("RESULTS", &output), ("HOME", &folder.path().to_owned())])
        .stdin(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .expect("nvim is not on PATH: run tests/run");
    assert!(status.success());
    // Neovim can leave half a character behind.
    String::from_utf8_lossy(&fs::read(output).unwrap())
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn changed_lines(text: &str, other: &str) -> Vec<String> {
    let hunks = stet_core::diff::line_hunks(&format!("{other}\n"), &format!("{text}\n"));
    let lines: Vec<&str> = text.split('\n').collect();
    hunks.into_iter().flat_map(|hunk| hunk.after).take(3).map(|line| format!("{line}:{}", lines[line - 1])).collect()
}

/// The first action after which the two differ, or the name of the known difference that it is.
fn disagreement(case: &Case, theirs: &[Step]) -> Option<Result<String, &'static str>> {
    let agrees = |index: usize| {
        let ((ours, said), theirs) = (&case.steps[index], &theirs[index]);
        if ours.failed {
            // Where Neovim only shows a message or a question and changes nothing, stet refuses.
            let is_message = ["no match for", "every line matches", "nothing to undo", "is backwards", "starts above"]
                .iter()
                .any(|words| said.contains(words));
            return theirs.failed || (is_message && index > 0 && theirs.text == case.steps[index - 1].0.text);
        }
        // Keys that get stuck under `:normal` or in a repeated macro fail in Neovim, and stet says so in a note.
        // Neovim also beeps after a `.` that repeats `p` or `~`.
        (&ours.text, ours.cursor) == (&theirs.text, theirs.cursor)
            && (!theirs.failed || said.contains(" stopped ") || case.actions[index].ends_with('.'))
    };
    let index = (0..case.steps.len()).find(|&index| !agrees(index))?;
    if let Some(known) = KNOWN.iter().find(|known| index > 0 && (known.fits)(case, index, &theirs[index])) {
        return Some(Err(known.name));
    }
    let ((ours, said), theirs, before) = (&case.steps[index], &theirs[index], &case.steps[index.max(1) - 1].0);
    let show = |step: &Step, other: &Step| {
        format!("failed {} at {:?} {:?}", step.failed, step.cursor, changed_lines(&step.text, &other.text))
    };
    let line = before.text.split('\n').nth(before.cursor.0.max(1) - 1).unwrap_or_default();
    Some(Ok(format!(
        "{:?} after {:?}\n  from {:?} of {} {line:?}\n  stet {} {said}\n  nvim {}\n  case {}",
        case.actions[index],
        &case.actions[index.min(1)..index],
        before.cursor,
        before.text.split('\n').count(),
        show(ours, theirs),
        show(theirs, if ours.failed { before } else { ours }),
        json!([case.source.text().as_str(), case.actions[..=index]]),
    )))
}

#[test]
#[ignore = "needs Neovim"]
fn scripts_agree_with_neovim() {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (mut rng, samples) = (Rng::with_seed(setting("STET_VI_SEED", 1)), samples());
    let cases: Vec<Case> = (0..setting("STET_VI_SCRIPTS", 400)).map(|_| case(&mut rng, &samples)).collect();
    let theirs = in_neovim(&cases);
    assert_eq!(theirs.len(), cases.len());
    let found: Vec<_> = cases.iter().zip(&theirs).filter_map(|(case, theirs)| disagreement(case, theirs)).collect();
    for known in &KNOWN {
        println!("{} scripts met {}", found.iter().filter(|each| **each == Err(known.name)).count(), known.name);
    }
    let differences: Vec<String> = found.into_iter().flatten().collect();
    assert!(
        differences.is_empty(),
        "{} of {} scripts differ:\n{}",
        differences.len(),
        cases.len(),
        differences.join("\n")
    );
}

/// The disagreement over one script, which has an action a line.
fn compare(text: &str, script: &str) -> Option<Result<String, &'static str>> {
    let source = Source::new(Text::new(text), None);
    let actions: Vec<String> = std::iter::once("gg").chain(script.lines()).map(String::from).collect();
    let steps = (1..=actions.len()).map(|count| run(&source, &actions[..count])).collect();
    let cases = [Case { source, actions, steps }];
    disagreement(&cases[0], &in_neovim(&cases)[0])
}

#[test]
#[ignore = "needs Neovim"]
fn known_differences_still_differ() {
    for known in &KNOWN {
        assert_eq!(compare(known.text, known.action), Some(Err(known.name)));
    }
}
