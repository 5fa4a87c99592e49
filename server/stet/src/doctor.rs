//! `stet doctor`: checks the binary, the store, each agent's set-up and the editors, and says how to mend each fault.
//!
//! It runs nothing that a config names: a project's config may be a stranger's.

use std::path::Path;

use serde::Serialize;
use serde_json::json;
use stet_core::words;
use stet_workspace::store::Store;
use stet_workspace::{Settings, Workspace, bridge};

use crate::init::{self, AGENTS, Agent, File, Piece, Role, Scope};
use crate::render::{Reply, Status};

#[derive(Serialize)]
struct Check {
    name: String,
    level: Level,
    found: String,
    mend: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Ok,
    /// Worth knowing, but maybe as the user wants it.
    Note,
    Fault,
}

impl Check {
    fn ok(name: &str, found: String) -> Self {
        Self { name: name.to_owned(), level: Level::Ok, found, mend: None }
    }

    fn note(name: &str, found: String, mend: &str) -> Self {
        Self { level: Level::Note, ..Self::fault(name, found, mend) }
    }

    fn fault(name: &str, found: String, mend: &str) -> Self {
        Self { name: name.to_owned(), level: Level::Fault, found, mend: Some(mend.to_owned()) }
    }

    fn text(&self) -> String {
        let level = match self.level {
            Level::Ok => "ok",
            Level::Note => "note",
            Level::Fault => "FAULT",
        };
        let mend = self.mend.as_ref().map(|mend| format!("      {mend}\n")).unwrap_or_default();
        format!("{level:5} {}: {}\n{mend}", self.name, self.found)
    }
}

pub fn run(settings: Settings) -> Reply {
    let mut checks = vec![binary()];
    match Workspace::open(settings) {
        Ok(workspace) => {
            checks.push(Check::ok("root", workspace.root().display().to_string()));
            checks.push(store(workspace.store()));
            checks.extend(agents(workspace.root()));
            checks.extend(editors(workspace.store()));
        }
        Err(error) => checks.push(Check::fault("root and store", error.to_string(), MOVE_STORE)),
    }
    let is_well = checks.iter().all(|check| check.level != Level::Fault);
    let status = if is_well { Status::Done } else { Status::Refused };
    Reply::new(status, checks.iter().map(Check::text).collect(), json!({"checks": checks}))
}

const MOVE_STORE: &str = "Mend that folder, or name another: STET_HOME moves the store, and --root the root.";

fn binary() -> Check {
    let this = std::env::current_exe().unwrap_or_default();
    let found = format!("stet {} at {}", env!("CARGO_PKG_VERSION"), this.display());
    match which::which("stet") {
        Ok(path) if init::is_this_binary(&path) => Check::ok("binary", found),
        Ok(other) => {
            let found = format!("{found}, but PATH gives {}", other.display());
            Check::note("binary", found, "Agents and editors will run that one. Replace it, or reorder PATH.")
        }
        Err(_) => {
            Check::note("binary", format!("{found}, not on PATH"), "Add its folder to PATH, for shells and editors.")
        }
    }
}

fn store(store: &Store) -> Check {
    let folder = store.folder().display();
    if let Err(error) = tempfile::tempfile_in(store.folder()) {
        return Check::fault("store", format!("{folder} can't be written: {error}"), MOVE_STORE);
    }
    #[cfg(unix)]
    if store.folder().metadata().is_ok_and(|about| std::os::unix::fs::MetadataExt::mode(&about) & 0o077 != 0) {
        return Check::note("store", format!("{folder} is open to other users"), "It holds your code: chmod 700 it.");
    }
    Check::ok("store", format!("{folder}, {} of {} MiB", store.size().div_ceil(1 << 20), Store::limit() >> 20))
}

fn editors(store: &Store) -> Vec<Check> {
    let check = |attached: bridge::Attached| match attached.fault {
        None => Check::ok(&attached.editor, format!("attached, {} open", words::count(attached.open_files, "file"))),
        Some(fault) => Check::fault(&attached.editor, fault, "Answer any prompt in that editor, or restart it."),
    };
    let mut checks: Vec<_> = bridge::attached(store.folder()).into_iter().map(check).collect();
    if checks.is_empty() {
        checks.push(Check::ok("editors", "none is attached, so edits go straight to disk".to_owned()));
    }
    checks
}

fn agents(root: &Path) -> Vec<Check> {
    let home = dirs::home_dir().unwrap_or_default();
    let scopes = [Scope::Project { root }, Scope::User { home: &home }];
    let pairs = AGENTS.iter().flat_map(|agent| scopes.map(|scope| (agent, scope)));
    let mut checks: Vec<_> = pairs.flat_map(|(agent, scope)| set_up(agent, scope)).collect();
    if checks.is_empty() {
        checks.push(Check::note("agents", "none is set up".to_owned(), "Run `stet init AGENT`."));
    }
    checks
}

/// Says nothing about an agent that has no trace of stet.
fn set_up(agent: &Agent, scope: Scope) -> Vec<Check> {
    let name = format!("{}{}", agent.name, if matches!(scope, Scope::User { .. }) { " --global" } else { "" });
    let pieces = agent.pieces(scope, &init::program(scope).unwrap_or_default(), false);
    let states: Vec<_> = pieces.iter().map(state).collect();
    if states.iter().all(|state| matches!(state, State::Absent)) {
        return Vec::new();
    }
    let (mut checks, mut working) = (Vec::new(), Vec::new());
    for (piece, state) in pieces.iter().zip(states) {
        let (role, file) = (piece.role.name(), init::shown(piece.file(), scope));
        let init = format!("`stet init {name}{}`", if piece.role == Role::Hook { " --hooks" } else { "" });
        let run = format!("Run {init}.");
        checks.push(match (state, piece.role) {
            (State::Working, _) => {
                working.push(format!("{role} in {file}"));
                working.dedup();
                continue;
            }
            (State::Absent, Role::Hook | Role::Approval) => continue,
            (State::Absent, Role::Server | Role::Permissions) => {
                Check::fault(&name, format!("no {role} in {file}"), &run)
            }
            (State::Absent, Role::Rules) => Check::note(&name, format!("no rules in {file}"), &run),
            (State::Outdated, _) => Check::note(&name, format!("the {role} in {file} is out of date"), &run),
            (State::Unreadable(why), _) => {
                Check::fault(&name, format!("{file}: {why}"), &format!("Mend it by hand, then run {init}."))
            }
            (State::Foreign(program), _) => {
                let found = format!("the `stet` entry in {file} runs `{program}`");
                Check::note(&name, found, "Check that this starts `stet mcp`, or rename the entry.")
            }
            (State::Missing { program, is_plain }, _) => {
                let mend = if is_plain { format!("Put stet there, or run {init}.") } else { "Edit that entry.".into() };
                Check::fault(&name, format!("the {role} in {file} runs `{program}`, which can't be found"), &mend)
            }
        });
    }
    checks.splice(..0, (!working.is_empty()).then(|| Check::ok(&name, working.join(", "))));
    checks
}

enum State {
    Absent,
    Working,
    Outdated,
    Unreadable(String),
    Foreign(String),
    Missing { program: String, is_plain: bool },
}

fn state(piece: &Piece) -> State {
    let examine = || {
        let file = File::read(piece.file())?;
        Ok(match piece.entry_in(&file)? {
            Some(found) => match found.program.clone() {
                Some(program) if !found.starts_stet() => State::Foreign(program),
                // A variable is the agent's to expand.
                Some(program) if !program.contains('$') && which::which(&program).is_err() => {
                    State::Missing { is_plain: found.is_plain(), program }
                }
                _ if found.is_outdated => State::Outdated,
                _ => State::Working,
            },
            None if !piece.is_in(&file)? => State::Absent,
            None if piece.is_outdated(&file) => State::Outdated,
            None => State::Working,
        })
    };
    examine().unwrap_or_else(State::Unreadable)
}
