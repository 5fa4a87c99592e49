//! Describes a Rust project to rust-analyzer without Cargo, which runs what `.cargo/config.toml` names.

use std::io::Read;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc;

use serde_json::{Value, json};
use stet_core::references::Files;
use toml_edit::{DocumentMut, Item};

use super::connection::Deadline;
use super::process::{Process, Programs};
use crate::refs::Tree;

/// A project's own settings for the server can name programs to run.
const SETTINGS_FILE: &str = "rust-analyzer.toml";

struct Package<'a> {
    folder: &'a Path,
    name: String,
    manifest: DocumentMut,
}

/// Adds the project's crates, with all their features, to `settings`. `None` if the server must not start.
pub fn describe(
    tree: &Tree,
    programs: &Programs,
    command: &mut Command,
    settings: &mut Value,
    deadline: Deadline,
) -> Option<()> {
    let files = || (0..tree.paths().len()).map(|file| (file, tree.location(file).path.as_path()));
    let package = |(file, path): (usize, &'_ Path)| {
        let manifest: DocumentMut = tree.source(file)?.text().as_str().parse().ok()?;
        let name = ["lib", "package"].iter().find_map(|table| manifest.get(table)?.get("name")?.as_str())?;
        Some(Package {
            folder: tree.location(file).path.parent().filter(|_| path.is_file())?,
            name: name.replace('-', "_"),
            manifest,
        })
    };
    let packages: Vec<Package> = files().filter(|(_, path)| path.ends_with("Cargo.toml")).filter_map(package).collect();
    let has_settings = |folder: &Path| folder.join(SETTINGS_FILE).exists();
    if files().any(|(_, path)| path.ends_with(SETTINGS_FILE))
        || packages.iter().any(|it| it.folder.ancestors().any(has_settings))
    {
        return None;
    }
    let libraries: Vec<&Package> = packages.iter().filter(|package| package.library().is_file()).collect();
    let describe = |package: &Package, root: &Path, is_library: bool| {
        let tables = ["dependencies", "dev-dependencies"].into_iter().take(if is_library { 1 } else { 2 });
        let needed: Vec<String> =
            tables.flat_map(|table| package.keys(table)).map(|name| name.replace('-', "_")).collect();
        let is_needed = |other: &Package| needed.contains(&other.name) || (!is_library && other.name == package.name);
        let dependencies = libraries.iter().enumerate().filter(|(_, other)| is_needed(other));
        let features = package.keys("features").map(|feature| format!("feature=\"{feature}\""));
        let edition = package.manifest.get("package").and_then(|table| table.get("edition")).map(Item::as_str);
        json!({
            "root_module": root,
            "edition": edition.unwrap_or(Some("2015")).unwrap_or("2021"),
            "deps": Vec::from_iter(dependencies.map(|(at, other)| json!({ "crate": at, "name": other.name }))),
            "cfg": Vec::from_iter(features.chain(["test".to_owned(), "debug_assertions".to_owned()])),
            "is_workspace_member": true,
        })
    };
    let mut crates: Vec<Value> = libraries.iter().map(|package| describe(package, &package.library(), true)).collect();
    for package in &packages {
        let roots = files().filter(|(_, path)| path.strip_prefix(package.folder).is_ok_and(is_program));
        crates.extend(roots.map(|(_, root)| describe(package, root, false)));
    }
    // With this set, rustup ignores a `rust-toolchain.toml`, which can name a folder of programs.
    let sysroot = sysroot(programs, deadline);
    command.env("RUSTUP_TOOLCHAIN", sysroot.as_deref().unwrap_or("stable"));
    let installed = sysroot.as_ref().map(|sysroot| format!("{sysroot}/lib/rustlib/src/rust/library"));
    let library = std::env::var("RUST_SRC_PATH")
        .ok()
        .or(installed)
        .filter(|path| programs.allows(Path::new(path)) && Path::new(path).is_dir());
    settings["linkedProjects"] = json!([{ "crates": crates, "sysroot": sysroot, "sysroot_src": library }]);
    Some(())
}

impl Package<'_> {
    fn library(&self) -> std::path::PathBuf {
        let path = self.manifest.get("lib").and_then(|table| table.get("path")?.as_str());
        self.folder.join(path.unwrap_or("src/lib.rs"))
    }

    fn keys(&self, table: &str) -> impl Iterator<Item = &str> {
        self.manifest
            .get(table)
            .and_then(Item::as_table_like)
            .into_iter()
            .flat_map(|table| table.iter().map(|(key, _)| key))
    }
}

/// Whether Cargo takes this path of a package for a binary, a test, an example or a benchmark.
fn is_program(path: &Path) -> bool {
    let is_home =
        |folder: &Path| ["src/bin", "tests", "examples", "benches"].iter().any(|home| folder == Path::new(home));
    let levels = if path.ends_with("main.rs") { 2 } else { 1 };
    path == Path::new("src/main.rs")
        || (path.extension().is_some_and(|it| it == "rs") && path.ancestors().skip(1).take(levels).any(is_home))
}

fn sysroot(programs: &Programs, deadline: Deadline) -> Option<String> {
    let mut rustc = programs.command("rustc")?;
    rustc.args(["--print", "sysroot"]).env("RUSTUP_AUTO_INSTALL", "0");
    let mut process = Process::start(rustc).ok()?;
    let (mut output, (sender, receiver)) = (process.child.stdout.take()?.take(4096), mpsc::channel());
    std::thread::spawn(move || sender.send(std::io::read_to_string(&mut output)));
    let printed = receiver.recv_timeout(deadline.at.saturating_duration_since(std::time::Instant::now())).ok()?.ok()?;
    Some(printed.trim().to_owned()).filter(|path| !path.is_empty())
}
