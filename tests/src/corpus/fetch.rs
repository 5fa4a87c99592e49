//! Fetches one pinned package with its registry's own client, once.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::Run;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Registry {
    Crates,
    /// Wheels only, so that fetching runs none of the package's code.
    PyPi,
    Npm,
}

/// Where the tests' tools and downloads are kept.
pub fn tools() -> PathBuf {
    folder_from("STET_TOOLS", ".cache/stet-tools")
}

/// The folder that holds a package's unpacked files. It is shared: copy what you mean to change.
pub fn fetch(registry: Registry, name: &str, version: &str) -> PathBuf {
    let cache = tools().join("corpus").join(format!("{registry:?}").to_lowercase());
    let release = format!("{}-{version}", name.replace('/', "+"));
    let folder = cache.join(&release);
    if folder.is_dir() {
        return folder;
    }
    fs::create_dir_all(&cache).unwrap();
    let lock = File::create(cache.join(format!("{release}.lock"))).unwrap();
    lock.lock().unwrap();
    if !folder.is_dir() {
        // The rename comes last, so that a folder which exists is whole.
        let scratch = TempDir::new_in(&cache).unwrap();
        fs::rename(download(registry, name, version, scratch.path()), &folder).unwrap();
    }
    folder
}

fn download(registry: Registry, name: &str, version: &str, scratch: &Path) -> PathBuf {
    let run = |program: &str, args: &[&str]| {
        let mut command = Command::new(program);
        command.args(args).current_dir(scratch);
        Run::of(command, "").ok().stdout
    };
    let unpacked = scratch.join("unpacked");
    fs::create_dir(&unpacked).unwrap();
    let untar = |archive: &str| run("tar", &["-xzf", archive, "-C", "unpacked", "--strip-components=1"]);
    match registry {
        Registry::Crates => {
            // Unlike `cargo fetch`, this downloads the one crate and none of its dependencies.
            run("cargo", &["info", &format!("{name}@{version}")]);
            untar(cached_crate(name, version).to_str().unwrap())
        }
        Registry::PyPi => {
            let pip = ["-m", "pip", "install", "--no-deps", "--no-compile", "--only-binary=:all:", "--target=unpacked"];
            run("python3", &[&pip[..], &["--ignore-requires-python", &format!("{name}=={version}")]].concat())
        }
        Registry::Npm => untar(run("npm", &["pack", "--ignore-scripts", &format!("{name}@{version}")]).trim()),
    };
    unpacked
}

fn cached_crate(name: &str, version: &str) -> PathBuf {
    let registries = fs::read_dir(folder_from("CARGO_HOME", ".cargo").join("registry/cache")).unwrap();
    let mut archives = registries.map(|registry| registry.unwrap().path().join(format!("{name}-{version}.crate")));
    archives.find(|archive| archive.is_file()).unwrap_or_else(|| panic!("cargo did not download {name} {version}"))
}

fn folder_from(variable: &str, under_home: &str) -> PathBuf {
    std::env::var_os(variable).map_or_else(|| std::env::home_dir().unwrap().join(under_home), PathBuf::from)
}
