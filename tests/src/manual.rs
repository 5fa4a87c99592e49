//! The README and the manual, as a source of examples to run.

use std::fs;
use std::path::PathBuf;

use crate::{Machine, binary, corpus, repository};

/// How the pages spell the top folder of stet's source.
pub const CHECKOUT: &str = "/path/to/stet";

/// One fenced block.
pub struct Example {
    /// The page's file name.
    pub page: String,
    /// The word after the opening fence.
    pub kind: String,
    pub text: String,
}

pub fn pages() -> Vec<(PathBuf, String)> {
    let manual = corpus::sources(&repository().join("docs"), "md");
    let readme = repository().join("README.md");
    let manual = manual.into_iter().map(|(name, text)| (repository().join("docs").join(name), text));
    manual.chain([(readme.clone(), fs::read_to_string(readme).unwrap())]).collect()
}

pub fn examples() -> Vec<Example> {
    let mut examples = Vec::new();
    for (path, text) in pages() {
        for block in text.split("\n```").skip(1).step_by(2) {
            let (kind, text) = block.split_once('\n').unwrap();
            let page = path.file_name().unwrap().to_str().unwrap().to_owned();
            examples.push(Example { page, kind: kind.to_owned(), text: format!("{text}\n") });
        }
    }
    examples
}

pub fn examples_of(kind: &str) -> Vec<Example> {
    let found = Vec::from_iter(examples().into_iter().filter(|example| example.kind == kind));
    assert!(!found.is_empty(), "the manual has no `{kind}` example");
    found
}

/// Where every example starts: a project that holds the demo's sample, and a home with nothing in it.
pub fn machine() -> Machine {
    Machine::with(&[("cart.py", &fs::read_to_string(repository().join("server/stet/src/demo/sample.py")).unwrap())])
}

/// An example's text with this machine's paths in it.
pub fn localised(text: &str, machine: &Machine) -> String {
    let paths = [
        ("/home/me/shop", machine.project.root()),
        ("/home/me/.local/state/stet", machine.project.store()),
        ("/home/me/.cargo/bin/stet", binary().canonicalize().unwrap()),
        (CHECKOUT, repository().to_owned()),
    ];
    paths.iter().fold(text.to_owned(), |text, (shown, real)| text.replace(shown, real.to_str().unwrap()))
}
