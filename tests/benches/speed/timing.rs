//! Races contenders in turns, so that a busy machine slows them alike.

use std::fs::File;
use std::io::Read;
use std::process::Command;
use std::time::Instant;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};
use stet_tests::report::median;
use stet_tests::{Project, Run};

pub type Milliseconds = f64;

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Milliseconds) {
    let start = Instant::now();
    let result = work();
    (result, start.elapsed().as_secs_f64() * 1000.0)
}

pub fn program(project: &Project, name: &str, args: &[&str]) -> Command {
    let mut command = project.program(name);
    command.args(args);
    command
}

/// Runs a whole process, which must succeed, and gives what it printed.
pub fn process(command: Command, stdin: &str) -> (String, Milliseconds) {
    timed(|| Run::of(command, stdin).ok().stdout)
}

/// The same, with a terminal for its output that is too tall for a pager to start.
pub fn process_on_terminal(mut command: Command) -> (String, Milliseconds) {
    let ours = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&ours).and_then(|()| unlockpt(&ours)).unwrap();
    let theirs = File::options().write(true).open(ptsname(&ours, Vec::new()).unwrap().to_str().unwrap()).unwrap();
    tcsetwinsize(&theirs, Winsize { ws_row: 10_000, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
    timed(|| {
        let mut child = command.stdout(theirs).spawn().unwrap();
        drop(command);
        let mut output = Vec::new();
        // Linux ends a terminal's output with an error.
        let _ = File::from(ours).read_to_end(&mut output);
        assert!(child.wait().unwrap().success());
        String::from_utf8(output).unwrap()
    })
}

/// Each contender's median. A contender sets up, times and checks one run. The first round is a warm-up.
pub fn race<const N: usize>(rounds: usize, contenders: [&dyn Fn() -> Milliseconds; N]) -> [Milliseconds; N] {
    let times: Vec<[Milliseconds; N]> = (0..=rounds).map(|_| contenders.map(|run| run())).collect();
    std::array::from_fn(|index| median(times[1..].iter().map(|round| round[index])))
}

pub fn shown(time: Milliseconds) -> String {
    if time < 100.0 { format!("{time:.1}") } else { format!("{time:.0}") }
}

/// In bold if it misses the target.
pub fn judged(ratio: f64, target: f64) -> String {
    if ratio >= target { format!("{ratio:.2}") } else { format!("**{ratio:.2}**") }
}
