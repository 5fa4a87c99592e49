//! A scratch project on a machine of its own: nothing of the real user's environment reaches the commands run here.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Project, Run, binary};

pub struct Machine {
    pub project: Project,
}

impl Machine {
    /// With stet on PATH. A path that starts `~/` is in the scratch home.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let machine = Self { project: Project::with(&[]) };
        fs::create_dir(machine.bin()).unwrap();
        symlink(binary(), machine.bin().join("stet")).unwrap();
        files.iter().for_each(|(path, content)| machine.write(path, content));
        machine
    }

    /// The one folder on PATH.
    pub fn bin(&self) -> PathBuf {
        self.project.root().with_file_name("bin")
    }

    pub fn path(&self, path: &str) -> PathBuf {
        path.strip_prefix("~/").map_or_else(|| self.project.path(path), |rest| self.project.user_home().join(rest))
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        self.project.write(self.path(path).to_str().unwrap(), content);
    }

    pub fn text(&self, path: &str) -> String {
        self.project.text(self.path(path).to_str().unwrap())
    }

    pub fn json(&self, path: &str) -> serde_json::Value {
        serde_json::from_str(&self.text(path)).unwrap()
    }

    pub fn program(&self, program: impl AsRef<Path>, args: &[&str]) -> Command {
        let mut command = self.project.program(program);
        command.args(args).env_clear().env("PATH", self.bin());
        command.env("HOME", self.project.user_home()).env("STET_HOME", self.project.store());
        command
    }

    /// One of the real machine's programs, which finds stet first on PATH and the other programs after it.
    pub fn tool(&self, program: &str, args: &[&str]) -> Command {
        let mut command = self.program(program, args);
        command.env("PATH", format!("{}:{}", self.bin().display(), crate::project::path()));
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(self.program(binary(), args), "")
    }

    /// Every file, link and folder of the project and the home, with its mode and bytes.
    pub fn state(&self) -> BTreeMap<PathBuf, String> {
        let mut state = BTreeMap::new();
        let mut folders = vec![self.project.root(), self.project.user_home()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
                let about = entry.metadata().unwrap();
                let bytes = fs::read(entry.path()).unwrap_or_default();
                state.insert(entry.path(), format!("{:o} {}", about.mode(), bytes.escape_ascii()));
                folders.extend(about.is_dir().then(|| entry.path()));
            }
        }
        state
    }
}
