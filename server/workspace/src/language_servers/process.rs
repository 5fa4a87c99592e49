//! Starts a server so that it runs nothing of the project's, and never outlives stet.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// These make an interpreter load code, perhaps the project's.
const LOADERS: [&str; 4] = ["PYTHONPATH", "PYTHONSTARTUP", "NODE_OPTIONS", "NODE_PATH"];

/// Where programs may come from.
pub struct Programs {
    /// Nothing in this folder is run. `None` if the user trusts the project.
    forbidden: Option<PathBuf>,
    path: OsString,
}

impl Programs {
    pub fn for_root(root: &Path) -> Self {
        let folders =
            |variable| std::env::var_os(variable).map_or_else(Vec::new, |all| std::env::split_paths(&all).collect());
        let covers =
            |folder: &PathBuf| folder.is_absolute() && dunce::canonicalize(folder).is_ok_and(|it| root.starts_with(it));
        let is_trusted = folders("STET_TRUST").iter().any(covers);
        let mut programs =
            Self { forbidden: (!is_trusted).then(|| crate::work_tree(root).to_owned()), path: OsString::new() };
        let allowed = folders("PATH").into_iter().filter(|folder| programs.allows(folder));
        programs.path = std::env::join_paths(allowed).unwrap_or_default();
        programs
    }

    pub fn is_trusted(&self) -> bool {
        self.forbidden.is_none()
    }

    pub fn allows(&self, path: &Path) -> bool {
        let is_inside =
            |project| path.starts_with(project) || dunce::canonicalize(path).is_ok_and(|it| it.starts_with(project));
        path.is_absolute() && !self.forbidden.as_ref().is_some_and(is_inside)
    }

    /// It starts outside the project, where no version manager finds a file that picks another program.
    pub fn command(&self, program: &str) -> Option<Command> {
        let found = which::which_in_global(program, Some(&self.path)).ok()?.find(|path| self.allows(path))?;
        let mut command = Command::new(&found);
        command.current_dir(found.ancestors().last()?).env("PATH", &self.path).stderr(Stdio::null());
        if !self.is_trusted() {
            LOADERS.iter().for_each(|variable| _ = command.env_remove(variable));
        }
        Some(command)
    }
}

/// A program and all that it starts, which end when this is dropped or stet dies.
pub struct Process {
    pub child: Child,
    watchdog: Option<Child>,
}

impl Process {
    pub fn start(mut command: Command) -> io::Result<Self> {
        let mut watchdog = watchdog(&mut command)?;
        match command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn() {
            Ok(child) => Ok(Self { child, watchdog }),
            Err(error) => {
                watchdog.as_mut().map(Child::wait);
                Err(error)
            }
        }
    }
}

/// A shell that leads the server's process group, and kills the group when its input closes. However stet ends, it does.
#[cfg(unix)]
fn watchdog(server: &mut Command) -> io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"]).env_clear().current_dir("/").process_group(0);
    let watchdog = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    server.process_group(watchdog.id().cast_signed());
    Ok(Some(watchdog))
}

/// Here a server ends because its input closes, or because it watches the `processId` that it was given.
#[cfg(not(unix))]
fn watchdog(_: &mut Command) -> io::Result<Option<Child>> {
    Ok(None)
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes the watchdog's input.
        self.watchdog.as_mut().map(Child::wait);
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
