//! Real files of about 2,000 lines, and small edits spread over them.

use std::fs;

use super::{Registry, fetch};

#[derive(Debug, Clone)]
pub struct Sample {
    pub language: &'static str,
    pub extension: &'static str,
    /// What starts a comment that runs to the line's end.
    pub comment: &'static str,
    pub text: String,
}

/// One word replaced on one line. No other line reads the same, and the word is there once.
#[derive(Debug, Clone)]
pub struct SmallEdit {
    pub number: usize,
    pub line: String,
    pub old: String,
    pub new: String,
}

pub fn samples() -> [Sample; 2] {
    let read = |registry, name, version, path| fs::read_to_string(fetch(registry, name, version).join(path)).unwrap();
    let python = read(Registry::PyPi, "httpx", "0.28.1", "httpx/_client.py");
    // Only a file's first statement may be this one, and the syntax guard would not watch over broken copies.
    let python = python.replace("from __future__ import annotations\n", "");
    let rust = read(Registry::Crates, "serde_json", "1.0.138", "src/ser.rs");
    [
        Sample { language: "Python", extension: "py", comment: "#", text: python },
        Sample { language: "Rust", extension: "rs", comment: "//", text: rust },
    ]
}

/// `count` edits of names, evenly spread over the lines that can take one.
pub fn small_edits(text: &str, count: usize) -> Vec<SmallEdit> {
    let editable = |(line, number): (&str, usize)| {
        let words = line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let is_name = |word: &str| word.len() > 8 && !["interface", "instanceof", "implements"].contains(&word);
        let name = words.filter(|word| is_name(word) && line.matches(word).count() == 1).max_by_key(|w| w.len())?;
        let is_unique = text.lines().filter(|other| other.trim() == line.trim()).count() == 1;
        is_unique.then(|| SmallEdit { number, line: line.into(), old: name.into(), new: format!("value_{number}") })
    };
    let all: Vec<SmallEdit> = text.lines().zip(1..).filter_map(editable).collect();
    assert!(all.len() >= count, "only {} lines can take an edit", all.len());
    (0..count).map(|index| all[index * all.len() / count].clone()).collect()
}

impl SmallEdit {
    pub fn edited_line(&self) -> String {
        self.line.replace(&self.old, &self.new)
    }

    pub fn apply_all(edits: &[Self], text: &str) -> String {
        let mut lines: Vec<String> = text.lines().map(String::from).collect();
        edits.iter().for_each(|edit| lines[edit.number - 1] = edit.edited_line());
        lines.join("\n") + "\n"
    }
}
