//! Links for a quick start on Linux, where every call from a shell is a new process. The binary stays position-independent.
//!
//! Each step is taken only if a small program links and runs with it, so any toolchain still builds stet.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// What rustc asks the linker for, and the archives that stand in for all of them.
const SHARED: [&str; 7] = ["gcc_s", "util", "rt", "pthread", "m", "dl", "c"];
const ARCHIVES: [&str; 8] = ["gcc_eh", "gcc", "util", "rt", "pthread", "m", "dl", "c"];

/// tree-sitter compares no bytes of this constant thousands of times. With AVX-512 that is slow unless its page is
/// mapped, and it maps none. So it shares a page with the function that compares it.
const EMPTY_SCANNER_STATE: &str = "*(.rodata.empty_state*) *(.text.ts_subtree_external_scanner_state_eq)";

fn main() {
    println!("cargo::rerun-if-changed=hot-functions.txt");
    println!("cargo::rerun-if-env-changed=STET_SHARED_LIBC");
    let is = |key: &str, value: &str| env::var(key).is_ok_and(|own| own == value);
    if !is("CARGO_CFG_TARGET_OS", "linux") || !is("CARGO_CFG_TARGET_ENV", "gnu") {
        return;
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    let steps = [
        env::var_os("STET_SHARED_LIBC").is_none().then(|| static_libraries(&folder)),
        is("PROFILE", "release").then(|| hot_functions_first(&folder)),
    ];
    let mut arguments = Vec::new();
    for step in steps.into_iter().flatten().flatten() {
        let more = [&arguments[..], &step].concat();
        if runs_with(&more, &folder) == Some(true) {
            arguments = more;
        }
    }
    arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
}

/// Spares loading the C library. `-C target-feature=+crt-static` would too, but `cargo install` takes no flags from here.
/// The linker looks in `folder` first, where each library is a script that names the archives.
fn static_libraries(folder: &Path) -> Option<[String; 2]> {
    let archives = ARCHIVES.iter().map(|name| Some(format!("\"{}\" ", archive(name)?))).collect::<Option<String>>()?;
    for name in SHARED {
        fs::write(folder.join(format!("lib{name}.a")), format!("GROUP({archives})")).ok()?;
    }
    Some(["-static-pie".to_owned(), format!("-L{}", folder.to_str()?)])
}

/// Some systems have these only in a package that may not be installed.
fn archive(name: &str) -> Option<String> {
    let found = Command::new("cc").arg(format!("-print-file-name=lib{name}.a")).output().ok()?;
    Some(str::from_utf8(&found.stdout).ok()?.trim_end().to_owned()).filter(|path| Path::new(path).is_absolute())
}

/// Spares page faults: a call runs a tenth of the code, which is otherwise spread over all of it.
/// `tests/hot-functions` writes the list.
fn hot_functions_first(folder: &Path) -> Option<[String; 2]> {
    let (list, script) = (fs::read_to_string("hot-functions.txt").ok()?, folder.join("hot.ld"));
    let sections: String = list.lines().map(|name| format!("*(.text.{name} .text.unlikely.{name})\n")).collect();
    let hot = format!(".text.hot : ALIGN(1024) {{\n{EMPTY_SCANNER_STATE}\n{sections}}}");
    fs::write(&script, format!("SECTIONS {{ {hot} }} INSERT BEFORE .text;\n")).ok()?;
    Some(["-T".to_owned(), script.to_str()?.to_owned()])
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
    let is_linked = rustc.output().ok()?.status.success();
    Some(is_linked && Command::new(program).current_dir(folder).output().ok()?.status.success())
}
