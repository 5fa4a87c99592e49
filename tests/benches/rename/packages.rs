//! The packages, and the programs that know their languages.

use std::path::PathBuf;
use std::process::Command;

use stet_tests::corpus::{Registry, fetch, tools};
use stet_tests::{Project, Run};

pub struct Package {
    pub name: &'static str,
    version: &'static str,
    pub extension: &'static str,
    pub server: &'static [&'static str],
}

const fn package(name: &'static str, version: &'static str, extension: &'static str) -> Package {
    let server: &[&str] = match extension.as_bytes() {
        b"py" => &["ty", "server"],
        b"rs" => &["rust-analyzer"],
        _ => &["tsc", "--lsp", "--stdio"],
    };
    Package { name, version, extension, server }
}

pub const PACKAGES: [Package; 6] = [
    package("click", "8.1.8", "py"),
    package("beautifulsoup4", "4.12.3", "py"),
    package("indexmap", "2.7.1", "rs"),
    package("regex-syntax", "0.8.5", "rs"),
    package("@tanstack/query-core", "5.69.0", "ts"),
    package("rxjs", "7.8.0", "ts"),
];

const TSCONFIG: &str = r#"{
  "compilerOptions": { "strict": true, "noEmit": true, "target": "es2022", "module": "preserve", "types": [] },
  "include": ["src"],
  "exclude": ["**/__tests__"]
}"#;

impl Package {
    pub fn project(&self) -> Project {
        let project = Project::with(&[]);
        match self.extension {
            "ts" => {
                crate::copy(&fetch(Registry::Npm, self.name, self.version).join("src"), &project, "src/");
                _ = std::fs::remove_dir_all(project.path("src/__tests__"));
                project.write("tsconfig.json", TSCONFIG);
            }
            "rs" => _ = crate::copy(&fetch(Registry::Crates, self.name, self.version), &project, ""),
            _ => _ = crate::copy(&self.source_distribution(), &project, ""),
        }
        project
    }

    /// A wheel has no tests.
    fn source_distribution(&self) -> PathBuf {
        let folder = tools().join("corpus/sdist").join(format!("{}-{}", self.name, self.version));
        if !folder.is_dir() {
            let download = "mkdir -p \"$0\" && cd \"$0\" && python3 -m pip download -q --no-deps --no-binary \"$1\" \"$1==$2\" && tar -xzf \"$1-$2.tar.gz\"";
            let mut shell = Command::new("sh");
            shell.args(["-c", download]).arg(folder.parent().unwrap()).args([self.name, self.version]);
            Run::of(shell, "").ok();
        }
        folder
    }
}

/// Puts what `tests/install/language-servers` installs on the command's path, and lets it find Rust.
pub fn with_servers(command: &mut Command) -> &mut Command {
    let path = std::env::var_os("PATH").unwrap();
    let folders = std::iter::once(tools().join("language-servers/bin")).chain(std::env::split_paths(&path));
    for (variable, folder) in [("RUSTUP_HOME", ".rustup"), ("CARGO_HOME", ".cargo")] {
        command.env(
            variable,
            std::env::var_os(variable).unwrap_or_else(|| std::env::home_dir().unwrap().join(folder).into()),
        );
    }
    command.env("RUST_SRC_PATH", tools().join("language-servers/rust/library"));
    command.env("PATH", std::env::join_paths(folders).unwrap())
}
