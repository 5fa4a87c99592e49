//! A scratch project with its own store, and the built binary run inside it.

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

const CALLER_PREFIXES: [&str; 9] =
    ["STET_CALLER", "CLAUDE", "CODEX", "GEMINI", "OPENCODE", "CURSOR", "COPILOT", "CLINE", "WINDSURF"];

/// `STET_BIN`, or the binary built beside the running test or benchmark.
pub fn binary() -> PathBuf {
    std::env::var_os("STET_BIN").map(PathBuf::from).unwrap_or_else(|| {
        let this = std::env::current_exe().unwrap();
        this.ancestors().nth(2).unwrap().join(format!("stet{}", std::env::consts::EXE_SUFFIX))
    })
}

/// The top folder of stet's own source.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub struct Project {
    scratch: TempDir,
    binary: PathBuf,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self { scratch: TempDir::new().unwrap(), binary: binary() };
        fs::create_dir(project.root()).unwrap();
        fs::create_dir(project.user_home()).unwrap();
        files.iter().for_each(|(path, content)| project.write(path, content));
        project
    }

    /// The same project, with another build of stet.
    pub fn running(self, binary: PathBuf) -> Self {
        Self { binary, ..self }
    }

    pub fn root(&self) -> PathBuf {
        self.scratch.path().join("project")
    }

    pub fn store(&self) -> PathBuf {
        self.scratch.path().join("store")
    }

    /// What `HOME` is for the commands run here.
    pub fn user_home(&self) -> PathBuf {
        self.scratch.path().join("home")
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.bytes(path)).unwrap()
    }

    /// Any program, set to run in the project, with the scratch store and home.
    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        // Given a bare name and a new `PATH`, Rust forks to start it, which would add to the time of stet's peers alone.
        let found = std::env::split_paths(&path()).map(|folder| folder.join(&program)).find(|file| file.is_file());
        let mut command = Command::new(found.as_deref().unwrap_or(program.as_ref()));
        command.current_dir(self.root()).env("STET_HOME", self.store()).env("HOME", self.user_home());
        command.env("PATH", path());
        // The tests may well be run by an agent.
        let names_a_caller =
            |name: &OsString| CALLER_PREFIXES.iter().any(|prefix| name.to_string_lossy().starts_with(prefix));
        std::env::vars_os().map(|(name, _)| name).filter(names_a_caller).for_each(|name| _ = command.env_remove(name));
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(&self.binary);
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.pipe(args, "")
    }

    pub fn pipe(&self, args: &[&str], stdin: impl AsRef<[u8]>) -> Run {
        Run::of(self.command(args), stdin)
    }

    pub fn edit(&self, script: &str) -> Run {
        self.pipe(&["edit"], script)
    }

    /// Reads a file, so that its lines count as seen, and gives the `@@@ PATH BLOB` line.
    pub fn header(&self, path: &str) -> String {
        self.run(&["read", "--max-output", "0", path]).ok().header()
    }
}

impl Run {
    pub fn of(mut command: Command, stdin: impl AsRef<[u8]>) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A command may refuse its input before it has read all of it.
        let _ = child.stdin.take().unwrap().write_all(stdin.as_ref());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, 0, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn refused(self) -> Self {
        assert_eq!(self.status, 1, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let found = self.stdout.contains(words) || self.stderr.contains(words);
        assert!(found, "no `{words}` in:\n{}{}", self.stdout, self.stderr);
        self
    }

    /// The first `@@@` line of the reply.
    #[track_caller]
    pub fn header(&self) -> String {
        let header = self.stdout.lines().find(|line| line.starts_with("@@@ "));
        header.unwrap_or_else(|| panic!("no header in:\n{}", self.stdout)).to_owned()
    }

    pub fn blob(&self) -> String {
        self.header().rsplit(' ').next().unwrap().to_owned()
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}{}", self.stdout, self.stderr))
    }
}

/// `PATH`, and then the folders of `sh`, `cp` and the like, which it may lack.
pub fn path() -> String {
    format!("{}:/usr/bin:/bin", std::env::var("PATH").unwrap_or_default())
}
