//! Links for a quick start on Linux, where every call from a shell is a new process.
//!
//! Loading the C library takes a quarter of a short call, so it is linked in where that works. The binary stays
//! position-independent. `-C target-feature=+crt-static` would do the same, but `cargo install` takes no flags from here.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// What rustc asks the linker for, and the archives that stand in for all of them.
const SHARED: [&str; 7] = ["gcc_s", "util", "rt", "pthread", "m", "dl", "c"];
const ARCHIVES: [&str; 8] = ["gcc_eh", "gcc", "util", "rt", "pthread", "m", "dl", "c"];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=STET_SHARED_LIBC");
    let is = |key: &str, value: &str| env::var(key).is_ok_and(|own| own == value);
    if !is("CARGO_CFG_TARGET_OS", "linux")
        || !is("CARGO_CFG_TARGET_ENV", "gnu")
        || env::var_os("STET_SHARED_LIBC").is_some()
    {
        return;
    }
    for argument in static_link().unwrap_or_default() {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
}

/// The linker's arguments. It looks in their folder first, where each library is a script that names the archives.
fn static_link() -> Option<[String; 2]> {
    let folder = PathBuf::from(env::var_os("OUT_DIR")?);
    let archives = ARCHIVES.iter().map(|name| Some(format!("\"{}\" ", archive(name)?))).collect::<Option<String>>()?;
    for name in SHARED {
        fs::write(folder.join(format!("lib{name}.a")), format!("GROUP({archives})")).ok()?;
    }
    let arguments = ["-static-pie".to_owned(), format!("-L{}", folder.to_str()?)];
    runs_with(&arguments, &folder)?.then_some(arguments)
}

/// Some systems have these only in a package that may not be installed.
fn archive(name: &str) -> Option<String> {
    let found = Command::new("cc").arg(format!("-print-file-name=lib{name}.a")).output().ok()?;
    Some(str::from_utf8(&found.stdout).ok()?.trim_end().to_owned()).filter(|path| Path::new(path).is_absolute())
}

/// Whether a program that unwinds on a thread links and runs. One for another machine does not.
fn runs_with(arguments: &[String], folder: &Path) -> Option<bool> {
    let (source, program) = (folder.join("probe.rs"), folder.join("probe"));
    fs::write(&source, "fn main() { std::thread::spawn(|| panic!()).join().unwrap_err(); }").ok()?;
    let mut rustc = Command::new(env::var_os("RUSTC")?);
    rustc.arg(source).arg("-o").arg(&program).arg("--target").arg(env::var_os("TARGET")?);
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS").ok()?.split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    Some(rustc.output().ok()?.status.success() && Command::new(program).output().ok()?.status.success())
}
