//! Gives a process that has no `HOME` one, on Linux.
//!
//! Libraries would otherwise ask the C library for it. That is linked in, and crashes if it loads one of the system's
//! modules for a user who is not in `/etc/passwd`.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{env, fs};

/// By convention, the home of a user who has none.
const NO_HOME: &str = "/nonexistent";

/// Starts the process again with `HOME` set, if it is not.
pub fn ensure() {
    if env::var_os("HOME").is_none_or(|home| home.is_empty())
        && let Ok(program) = env::current_exe()
    {
        let (mut command, mut arguments) = (Command::new(program), env::args_os());
        let home = of_user(&rustix::process::getuid().as_raw().to_string());
        let _ = command.arg0(arguments.next().unwrap_or_default()).args(arguments).env("HOME", home).exec();
    }
}

fn of_user(id: &str) -> String {
    let home_in = |entries: Vec<u8>| {
        String::from_utf8_lossy(&entries).lines().find_map(|entry| match Vec::from_iter(entry.split(':'))[..] {
            [_, _, user, _, _, home, _] if user == id && !home.is_empty() => Some(home.to_owned()),
            _ => None,
        })
    };
    let from_directory = || home_in(Command::new("/usr/bin/getent").args(["passwd", id]).output().ok()?.stdout);
    fs::read("/etc/passwd").ok().and_then(home_in).or_else(from_directory).unwrap_or_else(|| NO_HOME.to_owned())
}
