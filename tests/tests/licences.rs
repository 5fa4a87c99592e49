//! The licences of all that a release holds.

use std::path::Path;
use std::process::Command;

use serde_json::Value;
use spdx::{Expression, ParseMode};
use stet_tests::{Run, corpus, repository};

/// MPL-2.0 binds only its own files, whose source the archive's notices point to.
const ALLOWED: &str = "0BSD Apache-2.0 BlueOak-1.0.0 BSD-2-Clause BSD-3-Clause CC0-1.0 ISC MIT MIT-0 MPL-2.0 Unicode-3.0 Unicode-DFS-2016 Unlicense Zlib";

fn dependencies() -> Vec<Value> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--format-version=1", "--locked"]).current_dir(repository());
    let mut metadata = Run::of(cargo, "").ok().json();
    serde_json::from_value(metadata["packages"].take()).unwrap()
}

fn is_allowed(licence: &str) -> bool {
    let is_listed =
        |each: &spdx::LicenseReq| each.license.id().is_some_and(|id| ALLOWED.split(' ').any(|name| name == id.name));
    Expression::parse_mode(licence, ParseMode::LAX).is_ok_and(|expression| expression.evaluate(is_listed))
}

#[test]
fn every_dependency_has_a_licence_that_lets_stet_be_mit() {
    assert!(is_allowed("MIT OR LGPL-2.1-or-later") && !is_allowed("MIT AND GPL-3.0-only"));
    let mut others = dependencies();
    others.retain(|each| !is_allowed(each["license"].as_str().unwrap_or_default()));
    let others: Vec<String> = others.iter().map(|each| format!("{}: {}", each["name"], each["license"])).collect();
    assert!(others.is_empty(), "{others:#?}");
}

#[test]
fn the_extension_bundles_only_packages_with_such_a_licence() {
    let lock = std::fs::read(repository().join("editors/vscode/package-lock.json")).unwrap();
    let lock: Value = serde_json::from_slice(&lock).unwrap();
    for (folder, package) in lock["packages"].as_object().unwrap().iter().filter(|(_, each)| each["dev"] != true) {
        assert!(is_allowed(package["license"].as_str().unwrap_or_default()), "{folder}: {}", package["license"]);
    }
}

/// A crate's licence field does not cover the C library that it bundles.
#[test]
fn the_one_bundled_gpl_library_is_libgit2_with_its_linking_exception() {
    let mut under_gpl = Vec::new();
    for each in dependencies().iter().filter(|each| each["source"].is_string() && each["links"].is_string()) {
        let files = corpus::files(Path::new(each["manifest_path"].as_str().unwrap()).parent().unwrap());
        let is_licence = |file: &&std::path::PathBuf| {
            let name = file.file_name().unwrap().to_string_lossy();
            name.starts_with("COPYING") || name.starts_with("LICENSE")
        };
        let texts = files.iter().filter(is_licence).filter_map(|file| std::fs::read_to_string(file).ok());
        for text in texts.filter(|text| text.contains("GNU GENERAL PUBLIC LICENSE")) {
            under_gpl.push((each["name"].as_str().unwrap().to_owned(), text.contains("LINKING EXCEPTION")));
        }
    }
    under_gpl.dedup();
    assert_eq!(under_gpl, [("libgit2-sys".to_owned(), true)]);
}
