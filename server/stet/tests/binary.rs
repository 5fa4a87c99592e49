//! Cargo builds a package's binary for that package's own tests only, so this one makes `cargo test` build it for all.

use std::process::Command;

#[test]
fn it_gives_its_version() {
    let output = Command::new(env!("CARGO_BIN_EXE_stet")).arg("--version").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim_end(), concat!("stet ", env!("CARGO_PKG_VERSION")));
}
