//! Real code and real changes: pinned packages, fetched at run time and compared release by release.

mod clones;
mod fetch;
pub mod languages;
mod sample;
mod script;

use std::fs;
use std::path::{Path, PathBuf};

use stet_core::diff::line_hunks;
use stet_core::edit::Hunk;

pub use fetch::{Registry, fetch, tools};
pub use sample::{Sample, SmallEdit, samples, small_edits};
pub use script::{directive, script, with_lines};

/// Releases of one package, oldest first. Each is compared with the next.
#[derive(Debug, Clone, Copy)]
pub struct Releases {
    pub registry: Registry,
    pub name: &'static str,
    pub versions: &'static [&'static str],
    /// Of the files to compare, without the dot.
    pub extension: &'static str,
}

/// One file as two releases have it.
#[derive(Debug, Clone)]
pub struct Change {
    /// The package and its two versions, for reports.
    pub origin: String,
    /// Inside the package, with `/` between folders.
    pub path: String,
    pub before: String,
    pub after: String,
}

/// The standard corpus's languages, each with its extension.
pub const LANGUAGES: [(&str, &str); 3] = [("Rust", "rs"), ("Python", "py"), ("TypeScript", "ts")];

/// Close releases, so that a file's change is about one commit.
pub const STANDARD: &[Releases] = &[
    rust("serde_json", &["1.0.132", "1.0.133", "1.0.134", "1.0.135", "1.0.136", "1.0.137", "1.0.138"]),
    rust("clap_builder", &["4.5.20", "4.5.21", "4.5.22", "4.5.23", "4.5.24", "4.5.26", "4.5.27"]),
    rust("tokio", &["1.41.0", "1.41.1", "1.42.0", "1.43.0"]),
    rust("hyper", &["1.5.0", "1.5.1", "1.5.2", "1.6.0"]),
    rust("indexmap", &["2.6.0", "2.7.0", "2.7.1"]),
    python("click", &["8.1.6", "8.1.7", "8.1.8"]),
    python("werkzeug", &["3.0.1", "3.0.2", "3.0.3", "3.0.4", "3.0.6"]),
    python("httpx", &["0.27.0", "0.27.2", "0.28.0", "0.28.1"]),
    python("rich", &["13.9.1", "13.9.2", "13.9.3", "13.9.4"]),
    python("pytest", &["8.3.2", "8.3.3", "8.3.4", "8.3.5"]),
    typescript("@tanstack/query-core", &["5.62.0", "5.62.16", "5.64.2", "5.66.4", "5.67.3", "5.69.0"]),
    typescript("@trpc/server", &["11.4.0", "11.4.1", "11.4.2", "11.4.3", "11.4.4", "11.5.0", "11.5.1", "11.6.0"]),
    typescript("zod", &["4.1.8", "4.1.9", "4.1.10", "4.1.11", "4.1.12"]),
    typescript("rxjs", &["7.5.6", "7.5.7", "7.6.0", "7.7.0", "7.8.0"]),
];

const fn rust(name: &'static str, versions: &'static [&'static str]) -> Releases {
    Releases { registry: Registry::Crates, name, versions, extension: "rs" }
}

const fn python(name: &'static str, versions: &'static [&'static str]) -> Releases {
    Releases { registry: Registry::PyPi, name, versions, extension: "py" }
}

const fn typescript(name: &'static str, versions: &'static [&'static str]) -> Releases {
    Releases { registry: Registry::Npm, name, versions, extension: "ts" }
}

/// Every changed file of the standard corpus, in a fixed order.
pub fn changes() -> Vec<Change> {
    STANDARD.iter().flat_map(Releases::changes).collect()
}

impl Releases {
    /// The files that two neighbouring releases both have, and that differ.
    pub fn changes(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        for pair in self.versions.windows(2) {
            let [old, new] = [pair[0], pair[1]].map(|version| fetch(self.registry, self.name, version));
            for (path, before) in sources(&old, self.extension) {
                let after = fs::read_to_string(new.join(&path)).ok().filter(|after| *after != before);
                let origin = format!("{} {} to {}", self.name, pair[0], pair[1]);
                changes.extend(after.map(|after| Change { origin, path, before, after }));
            }
        }
        changes
    }
}

impl Change {
    pub fn hunks(&self) -> Vec<Hunk> {
        line_hunks(&self.before, &self.after)
    }

    /// The whole change as a line-addressed script, under a `@@@ PATH BLOB` header.
    pub fn script(&self, header: &str) -> String {
        script(header, &self.after, &self.hunks())
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        Path::new(&self.path).extension().is_some_and(|own| own == extension)
    }
}

/// The path and text of each UTF-8 file with that extension, sorted. TypeScript's generated `.d.ts` files are left out.
pub fn sources(folder: &Path, extension: &str) -> Vec<(String, String)> {
    let is_source = |file: &PathBuf| {
        file.extension().is_some_and(|own| own == extension) && !file.to_string_lossy().ends_with(".d.ts")
    };
    let read = |file: PathBuf| {
        let path = file.strip_prefix(folder).ok()?.to_str()?.replace('\\', "/");
        Some((path, fs::read_to_string(&file).ok()?))
    };
    files(folder).into_iter().filter(is_source).filter_map(read).collect()
}

/// Every file under a folder, sorted.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    entries.into_iter().flat_map(|entry| if entry.is_dir() { files(&entry) } else { vec![entry] }).collect()
}
