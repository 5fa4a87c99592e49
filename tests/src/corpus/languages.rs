//! Real files and changes for every language, beyond the standard corpus's three.

use std::process::Command;

use serde::Serialize;
use serde::de::DeserializeOwned;
use stet_core::{Source, Text, detect_language};

use super::Registry::{self, Crates, Npm, PyPi};
use super::clones;
pub use super::clones::Sample;
use super::{Change, Releases, STANDARD, fetch, sources};
use crate::Run;

const REACT_NATIVE: &[&str] = &["0.72.0", "0.73.0"];
const WORDPRESS: &[&str] = &["8.28.0", "9.0.0"];

const MORE: &[Releases] = &[
    releases("js", Npm, "undici", &["6.13.0", "6.21.0"]),
    releases("tsx", Npm, "@tanstack/react-router", &["1.81.0", "1.97.0", "1.114.3"]),
    releases("go", Crates, "aws-lc-fips-sys", &["0.12.15", "0.13.3"]),
    releases("c", Crates, "libz-sys", &["1.1.8", "1.1.20"]),
    releases("cpp", Npm, "react-native", REACT_NATIVE),
    releases("h", Npm, "react-native", REACT_NATIVE),
    releases("java", Npm, "react-native", REACT_NATIVE),
    releases("cs", Npm, "com.cysharp.unitask", &["2.2.5"]),
    releases("cs", Crates, "z3-sys", &["0.7.1", "0.8.1"]),
    releases("cs", Crates, "protobuf-src", &["2.0.1+26.1", "2.1.1+27.1"]),
    releases("php", Npm, "@wordpress/block-library", WORDPRESS),
    releases("rb", Npm, "react-native", REACT_NATIVE),
    releases("lua", Npm, "bullmq", &["4.0.0", "5.0.0"]),
    releases("sh", Npm, "react-native", REACT_NATIVE),
    releases("sh", Crates, "libz-sys", &["1.1.8", "1.1.20"]),
    releases("md", Npm, "undici", &["6.13.0", "6.21.0"]),
    releases("json", Npm, "@wordpress/block-library", WORDPRESS),
    releases("toml", Crates, "tokio", &["1.41.0", "1.41.1", "1.42.0", "1.43.0"]),
    releases("toml", Crates, "clap_builder", &["4.5.20", "4.5.21", "4.5.22", "4.5.23"]),
    releases("yml", PyPi, "ansible-core", &["2.15.0", "2.17.0"]),
];

const fn releases(
    extension: &'static str,
    registry: Registry,
    name: &'static str,
    versions: &'static [&'static str],
) -> Releases {
    Releases { registry, name, versions, extension }
}

/// The extension of each kind of file that the corpus has.
pub fn extensions() -> Vec<&'static str> {
    let mut extensions: Vec<&str> = STANDARD.iter().chain(MORE).map(|releases| releases.extension).collect();
    extensions.dedup();
    extensions
}

/// A title and a sample for each language: from the clones that `STET_CLONES` names, or else from the packages.
pub fn by_language() -> Vec<(String, Sample)> {
    let packaged =
        |extension| (format!("`.{extension}`"), Sample { files: latest(extension), changes: changes(extension) });
    clones::samples().map_or_else(|| extensions().into_iter().map(packaged).collect(), Vec::from_iter)
}

fn packages(extension: &str) -> impl Iterator<Item = &'static Releases> {
    STANDARD.iter().chain(MORE).filter(move |releases| releases.extension == extension)
}

/// The path and text of each such file in the packages' last releases.
pub fn latest(extension: &str) -> Vec<(String, String)> {
    let last = |releases: &Releases| fetch(releases.registry, releases.name, releases.versions.last().unwrap());
    packages(extension).flat_map(|releases| sources(&last(releases), extension)).collect()
}

/// A release that was only packed with other line endings has changed nothing.
pub fn changes(extension: &str) -> Vec<Change> {
    let is_real = |change: &Change| change.before.lines().ne(change.after.lines());
    packages(extension).flat_map(Releases::changes).filter(is_real).collect()
}

/// A saved file's text as stet sees it.
pub fn source(path: &str, saved: &str) -> Source {
    let text = saved.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    Source::new(Text::new(text), detect_language(path.as_ref(), ""))
}

/// What a Python program prints as JSON, given `input` as JSON on its standard input.
pub fn ask_cpython<T: DeserializeOwned>(program: &str, input: &impl Serialize) -> T {
    let mut python = Command::new("python3");
    python.args(["-W", "ignore", "-c", program]);
    serde_json::from_str(&Run::of(python, serde_json::to_vec(input).unwrap()).ok().stdout).unwrap()
}
