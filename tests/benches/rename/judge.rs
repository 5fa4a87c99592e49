//! What a package's compiler or tests make of a rename that left every doubtful use as it was.

use std::collections::BTreeSet;

use stet_core::references::words;
use stet_tests::{Project, Run};

use crate::Sites;
use crate::packages::{Package, with_servers};

/// One error can hide another, so true uses are mended and the package checked again, so many times at most.
const ROUNDS: usize = 5;

/// Puts each error on one line, with the column of its caret and the name that it can't find.
const JAVAC: &str = r#"javac -Xmaxerrs 1000 -d "$HOME" $(find * -name '*.java') 2>&1 | awk '
    function flush() { if (place) print place ":" column ": error" message; place = "" }
    /: error: / { flush(); split($0, parts, ": error:"); place = parts[1]; message = parts[2] }
    /^[ \t]*\^$/ { column = length($0) }
    /^  symbol:/ { message = message $0 }
    END { flush() }'"#;

/// Its own output, and then the uses that `sitecustomize.py` logged.
const PYTEST: &str = r#"(export PROJECT="$PWD" USES="$HOME/uses"; : > "$USES"
    pytest -q -p no:cacheprovider --tb=no -rfE -W ignore; status=$?; sort -u "$USES"; exit $status)"#;

#[derive(Default)]
pub struct Verdict {
    /// The doubtful lines that turned out to be true uses.
    pub doubted: BTreeSet<(String, usize)>,
    pub wrong: Vec<String>,
    pub missed: Vec<String>,
    /// Errors on lines that have neither name, such as a value that no longer fits a type.
    pub indirect: Vec<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Error {
    /// A failed test has its name here, and line 0.
    at: (String, usize),
    column: usize,
    message: String,
}

pub struct Judge<'a> {
    package: &'a Package,
    project: &'a Project,
    known: BTreeSet<(String, usize)>,
}

impl<'a> Judge<'a> {
    pub fn new(package: &'a Package, project: &'a Project) -> Self {
        let mut judge = Self { package, project, known: BTreeSet::new() };
        judge.known = judge.errors("no_old_name", "no_new_name").into_iter().map(|error| error.at).collect();
        assert!(judge.known.len() < 100, "{} is broken as it is: {:?}", package.name, judge.known);
        judge
    }

    pub fn verdict(&self, old: &str, new: &str, sure: &Sites, doubtful: &Sites) -> Verdict {
        let (mut verdict, is_tested) = (Verdict::default(), self.package.extension == "py");
        let mut errors = Vec::new();
        for _ in 0..ROUNDS {
            errors = self.errors(old, new);
            let listed: Vec<Error> = errors.extract_if(.., |error| doubtful.contains_key(&error.at)).collect();
            verdict.doubted.extend(listed.iter().map(|error| error.at.clone()));
            if is_tested || listed.iter().rev().filter(|error| self.mend(error, old, new)).count() == 0 {
                break;
            }
        }
        for Error { at, message, .. } in errors {
            let text = std::fs::read_to_string(self.project.path(&at.0)).unwrap_or_default();
            let line = text.lines().nth(at.1.wrapping_sub(1)).unwrap_or_default();
            let list = match () {
                () if !words(line, old).is_empty() && message.contains(old) => &mut verdict.missed,
                () if at.1 == 0 || (sure.contains_key(&at) && message.contains(new)) => &mut verdict.wrong,
                () => &mut verdict.indirect,
            };
            list.push(format!("{}:{}: {message}", at.0, at.1));
        }
        verdict
    }

    /// Renames the member or key that an error points at.
    fn mend(&self, error: &Error, old: &str, new: &str) -> bool {
        let mut text = self.project.text(&error.at.0);
        let start: usize = text.split_inclusive('\n').take(error.at.1 - 1).map(str::len).sum();
        let line = text[start..].lines().next().unwrap_or_default();
        let Some(word) = words(line, old).into_iter().find(|word| word.end >= error.column) else { return false };
        let is_shorthand = !matches!(self.package.extension, "go" | "java")
            && !line[..word.start].ends_with(['.', ':', '#', '\''])
            && !line[word.end..].starts_with(['(', ':', '?', '<']);
        let spelled = if is_shorthand { format!("{new}: {old}") } else { new.to_owned() };
        text.replace_range(start + word.start..start + word.end, &spelled);
        self.project.write(&error.at.0, text);
        true
    }

    fn errors(&self, old: &str, new: &str) -> Vec<Error> {
        let outside = self.project.user_home();
        let words = match self.package.extension {
            "rs" => "cargo check --quiet --message-format=short",
            "ts" | "js" => "tsc --pretty false",
            "go" => r"go build -gcflags=-e ./... 2>&1 | sed -E 's,^\./,,; s,^([^ ]+:[0-9]+:[0-9]+): ,\1: error ,'",
            "java" => JAVAC,
            _ => PYTEST,
        };
        std::fs::write(outside.join("sitecustomize.py"), include_str!("sitecustomize.py")).unwrap();
        let mut command = self.project.program("sh");
        with_servers(&mut command)
            .args(["-c", &format!("{words} 2>&1")])
            .env("CARGO_TARGET_DIR", outside.join("target"));
        command.env("PYTHONPATH", format!("{}:src:.", outside.display())).env("PYTHONDONTWRITEBYTECODE", "1");
        command.env("OLD_NAME", old).env("NEW_NAME", new);
        let run = Run::of(command, "");
        let mut errors: Vec<Error> = run.stdout.lines().filter_map(parse).collect();
        assert!(run.status == 0 || !errors.is_empty(), "{}", run.stdout);
        errors.retain(|error| !self.known.contains(&error.at));
        errors.sort();
        errors
    }
}

/// `a.rs:1:2: error…`, `a.ts(1,2): error…`, `a.py:1:1: uses…` or `FAILED test`.
fn parse(line: &str) -> Option<Error> {
    if let Some(test) = line.strip_prefix("FAILED ").or(line.strip_prefix("ERROR ")) {
        return Some(Error { at: (test.split(" - ").next()?.to_owned(), 0), column: 0, message: test.to_owned() });
    }
    let (place, message) =
        line.split_once(": ").filter(|(_, message)| message.starts_with("error") || message.starts_with("uses"))?;
    let mut parts = place.trim_end_matches(')').split([':', '(', ',']);
    let at = (parts.next()?.to_owned(), parts.next()?.parse().ok()?);
    Some(Error { at, column: parts.next()?.parse().ok()?, message: message.to_owned() })
}
