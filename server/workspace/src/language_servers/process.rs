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
    _group: Group,
}

impl Process {
    pub fn start(mut command: Command) -> io::Result<Self> {
        let (child, group) = Group::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()))?;
        Ok(Self { child, _group: group })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// A shell that leads the server's process group, and kills the group when its input closes. However stet ends, it does.
#[cfg(unix)]
struct Group(Child);

#[cfg(unix)]
impl Group {
    fn spawn(server: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::unix::process::CommandExt;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"]).env_clear().current_dir("/");
        let group =
            Self(shell.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
        Ok((server.process_group(group.0.id().cast_signed()).spawn()?, group))
    }
}

#[cfg(unix)]
impl Drop for Group {
    /// Waiting closes the shell's input.
    fn drop(&mut self) {
        _ = self.0.wait();
    }
}

/// A job, whose processes Windows kills when its handle closes. However stet ends, it does.
#[cfg(windows)]
struct Group {
    _job: win32job::Job,
}

#[cfg(windows)]
impl Group {
    fn spawn(server: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::windows::io::AsRawHandle;
        let job = win32job::Job::create_with_limit_info(win32job::ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let mut child = server.spawn()?;
        job.assign_process(child.as_raw_handle() as isize).inspect_err(|_| _ = child.kill())?;
        Ok((child, Self { _job: job }))
    }
}
