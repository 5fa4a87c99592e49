//! The packages, and the programs that know their languages.

use std::path::PathBuf;
use std::process::Command;

use stet_tests::corpus::{Registry, fetch, sources, tools};
use stet_tests::{Project, Run};

pub struct Package {
    pub name: String,
    origin: Origin,
    pub extension: &'static str,
}

enum Origin {
    Version(&'static str),
    Folder(PathBuf),
}

const PUBLISHED: [(&str, &str, &str); 6] = [
    ("click", "8.1.8", "py"),
    ("beautifulsoup4", "4.12.3", "py"),
    ("indexmap", "2.7.1", "rs"),
    ("regex-syntax", "0.8.5", "rs"),
    ("@tanstack/query-core", "5.69.0", "ts"),
    ("rxjs", "7.8.0", "ts"),
];

/// The published ones, and the projects in the folder that `STET_PROJECTS` names.
pub fn all() -> Vec<Package> {
    let published = PUBLISHED.map(|(name, version, extension)| (name.to_owned(), Origin::Version(version), extension));
    let folders = std::env::var_os("STET_PROJECTS").into_iter().flat_map(|all| std::fs::read_dir(all).unwrap());
    let mut folders: Vec<PathBuf> = folders.map(|entry| entry.unwrap().path()).collect();
    folders.sort();
    let own = folders.into_iter().map(|folder| {
        let extension =
            ["go", "java", "js", "py", "rs", "ts"].into_iter().max_by_key(|each| sources(&folder, each).len());
        let extension = extension.unwrap();
        (folder.file_name().unwrap().display().to_string(), Origin::Folder(folder), extension)
    });
    published.into_iter().chain(own).map(|(name, origin, extension)| Package { name, origin, extension }).collect()
}

const TSCONFIG: &str = r#"{
  "compilerOptions": { "strict": true, "noEmit": true, "target": "es2022", "module": "preserve", "types": [] },
  "include": ["src"],
  "exclude": ["**/__tests__"]
}"#;

const JSCONFIG: &str = r#"{
  "compilerOptions": { "checkJs": true, "strict": false, "noEmit": true, "target": "es2022", "module": "preserve", "types": [] }
}"#;

impl Package {
    /// Its program and arguments. Java has none.
    pub fn server(&self) -> &'static [&'static str] {
        match self.extension {
            "py" => &["ty", "server"],
            "rs" => &["rust-analyzer"],
            "go" => &["gopls"],
            "java" => &[],
            _ => &["tsc", "--lsp", "--stdio"],
        }
    }

    pub fn project(&self) -> Project {
        let project = Project::with(&[]);
        match (&self.origin, self.extension) {
            (Origin::Folder(folder), extension) => {
                crate::copy(folder, &project, "");
                (extension == "js").then(|| project.write("tsconfig.json", JSCONFIG));
                (extension == "ts").then(|| project.write("tsconfig.json", TSCONFIG));
            }
            (Origin::Version(version), "ts") => {
                crate::copy(&fetch(Registry::Npm, &self.name, version).join("src"), &project, "src/");
                _ = std::fs::remove_dir_all(project.path("src/__tests__"));
                project.write("tsconfig.json", TSCONFIG);
            }
            (Origin::Version(version), "rs") => {
                _ = crate::copy(&fetch(Registry::Crates, &self.name, version), &project, "")
            }
            (Origin::Version(version), _) => _ = crate::copy(&self.source_distribution(version), &project, ""),
        }
        project
    }

    /// A wheel has no tests.
    fn source_distribution(&self, version: &str) -> PathBuf {
        let folder = tools().join("corpus/sdist").join(format!("{}-{version}", self.name));
        if !folder.is_dir() {
            let download = "mkdir -p \"$0\" && cd \"$0\" && python3 -m pip download -q --no-deps --no-binary \"$1\" \"$1==$2\" && tar -xzf \"$1-$2.tar.gz\"";
            let mut shell = Command::new("sh");
            shell.args(["-c", download]).arg(folder.parent().unwrap()).args([&self.name, version]);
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
    command.env("GOCACHE", tools().join("language-servers/go-cache")).env("GOPROXY", "off");
    command.env("RUST_SRC_PATH", tools().join("language-servers/rust/library"));
    command.env("PATH", std::env::join_paths(folders).unwrap())
}
