//! Each agent's set-up, for the project and for the user.

use std::path::Path;

use stet_hosts::settings::claude;
use stet_hosts::{Access, Policy, files};

use super::Check;
use crate::init::{self, AGENTS, Agent, File, Piece, Program, Role, Scope};

enum State {
    Absent,
    /// It is no file, or can't be opened.
    Hidden(String),
    Working,
    Outdated,
    Broken(String),
    Foreign(String),
    Missing {
        program: String,
        is_plain: bool,
    },
}

/// A sandbox hides or masks some of the agents' files, which is no fault of theirs.
pub fn check(root: &Path, is_sandboxed: bool) -> Vec<Check> {
    let home = files::expand("~");
    let mut checks = Vec::new();
    for agent in &AGENTS {
        let scopes = [Scope::Project { root }, Scope::User { home: &home }];
        let found = Vec::from_iter(scopes.into_iter().flat_map(|scope| set_up(agent, scope, is_sandboxed)));
        let is_set_up = !found.is_empty();
        checks.extend(found);
        checks.extend(is_set_up.then(|| settings(agent, root, scopes)).into_iter().flatten());
    }
    if checks.is_empty() {
        checks.push(Check::note("agents", "none is set up".to_owned(), "Run `stet init`, or `stet init AGENT`."));
    }
    checks
}

fn pieces(agent: &Agent, scope: Scope) -> Vec<Piece> {
    agent.pieces(scope, &Program::find(scope).map(|program| program.command).unwrap_or_default(), false)
}

/// Says nothing about an agent that has no trace of stet.
fn set_up(agent: &Agent, scope: Scope, is_sandboxed: bool) -> Vec<Check> {
    let name = format!("{}{}", agent.name, if matches!(scope, Scope::User { .. }) { " --global" } else { "" });
    let pieces = pieces(agent, scope);
    let states: Vec<_> = pieces.iter().map(state).collect();
    let is_set_up = |(piece, state): (&Piece, &State)| {
        // Copilot CLI reads Claude Code's entry, which says nothing about its own set-up.
        let is_borrowed = agent.name == "copilot-cli" && piece.file().ends_with(".mcp.json");
        let is_its_own = piece.role != Role::Approval && !is_borrowed && !agent.shares(piece, scope);
        is_its_own && !matches!(state, State::Absent | State::Hidden(_))
    };
    if !pieces.iter().zip(&states).any(is_set_up) {
        return Vec::new();
    }
    let (mut checks, mut working) = (Vec::new(), Vec::new());
    for (piece, state) in pieces.iter().zip(states) {
        let (role, file) = (piece.role.name(), init::shown(piece.file(), scope));
        let init = format!("`stet init {name}{}`", if piece.role == Role::Hook { " --hooks" } else { "" });
        let run = format!("Run {init}.");
        let text = files::text(piece.file()).unwrap_or_default();
        let dropped = dropped_variable(agent, &text).filter(|_| piece.role == Role::Server);
        checks.push(match (state, piece.role, dropped) {
            (state @ (State::Working | State::Outdated), _, Some(variable)) => {
                let mend = if matches!(state, State::Outdated) { &run } else { "Add it to that entry's `env_vars`." };
                Check::fault(
                    &name,
                    format!("{file} does not pass on {variable}, so the agent gets a second store"),
                    mend,
                )
            }
            (State::Working, ..) => {
                working.push(format!("{role} in {file}"));
                continue;
            }
            (State::Absent | State::Hidden(_), Role::Hook | Role::Approval, _) => continue,
            (State::Hidden(_), ..) if is_sandboxed => continue,
            (State::Absent, Role::Rules, _) => Check::note(&name, format!("no rules in {file}"), &run),
            (State::Absent, ..) => Check::fault(&name, format!("no {role} in {file}"), &run),
            (State::Outdated, ..) if text.find("stet:end").is_some_and(|end| end > agent.rules_bytes) => {
                Check::fault(&name, format!("the agent stops reading {file} before it gets to the rules"), &run)
            }
            (State::Outdated, ..) => Check::note(&name, format!("out of date: the {role} in {file}"), &run),
            (State::Broken(why) | State::Hidden(why), ..) => {
                Check::fault(&name, format!("{file}: {why}"), &format!("Mend it by hand, then run {init}."))
            }
            (State::Foreign(program), ..) => {
                let found = format!("the `stet` entry in {file} runs `{program}`");
                Check::note(&name, found, "Check that this starts `stet mcp`, or rename the entry.")
            }
            (State::Missing { program, is_plain }, ..) => {
                let mend = if is_plain { format!("Put stet there, or run {init}.") } else { "Edit that entry.".into() };
                Check::fault(&name, format!("the {role} in {file} runs `{program}`, which can't be found"), &mend)
            }
        });
    }
    working.dedup();
    checks.dedup_by(|a, b| a.found == b.found);
    checks.splice(..0, (!working.is_empty()).then(|| Check::ok(&name, working.join(", "))));
    checks
}

/// Codex starts a server with only the variables that its entry names.
fn dropped_variable(agent: &Agent, config: &str) -> Option<&'static str> {
    let moves_the_store = ["STET_HOME", "XDG_STATE_HOME"].into_iter().find(|name| std::env::var_os(name).is_some());
    moves_the_store.filter(|name| agent.name == "codex" && !config.contains(name))
}

/// What in the agent's own settings bears on stet.
fn settings(agent: &Agent, root: &Path, scopes: [Scope; 2]) -> Vec<Check> {
    let Some(host) = agent.host() else { return Vec::new() };
    let mut checks = Vec::new();
    let is_hooked = |scope: &Scope| {
        pieces(agent, *scope).iter().any(|piece| piece.role == Role::Hook && matches!(state(piece), State::Working))
    };
    let [in_project, for_user] = scopes.each_ref().map(is_hooked);
    if let Some(how) = agent.missing_approval(root).filter(|_| in_project || for_user) {
        checks.push(Check::ok(agent.name, format!("it asks before stet's edits; to run unattended, {how}")));
    }
    let policy = Policy::new(stet_hosts::Agent { hosts: vec![host], over_mcp: true, ..Default::default() }, root);
    if let Err(denial) = policy.check(&root.join("any file"), false, Access::Write) {
        let mend = format!("The agent is told: {}.", denial.hint);
        checks.push(Check::note(agent.name, format!("stet can change no file for it: {}", denial.why), &mend));
    }
    let project = claude::project_files(root).map(|file| (file, in_project, ""));
    let user = (host.user_folder().join("settings.json"), in_project || for_user, " --global");
    for (file, is_hooked, flag) in project.into_iter().chain([user]).filter(|_| agent.name == "claude") {
        let skipped = |event| {
            let found = format!("the {event} hooks on Edit in {} don't run for stet's edits", file.display());
            (!claude::edit_hooks(&file, event).is_empty()).then_some(found)
        };
        let run = format!("Run `stet init claude{flag} --hooks`.");
        checks.extend(skipped("PostToolUse").filter(|_| !is_hooked).map(|found| Check::note(agent.name, found, &run)));
        let mend = "If they guard files, list those under `permissions.deny` too.";
        checks.extend(skipped("PreToolUse").map(|found| Check::note(agent.name, found, mend)));
    }
    checks
}

fn state(piece: &Piece) -> State {
    let examine = |file: File| {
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
    File::read(piece.file()).map_or_else(State::Hidden, |file| examine(file).unwrap_or_else(State::Broken))
}
