//! Each host's settings, turned into rules.

pub mod claude;
pub mod codex;
mod editors;
mod gemini;
mod opencode;

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::agent::Agent;
use crate::files;
use crate::host::{HOSTS, Host};
use crate::rule::{Access, Origin, Rule, Verdict};

pub(crate) struct Context<'a> {
    pub agent: &'a Agent,
    /// The folders that the host may have been started in, the root first.
    pub starts: &'a [PathBuf],
    pub rules: Vec<Rule>,
    /// The names to look for in every folder.
    pub ignore_files: Vec<&'static str>,
}

pub(crate) fn load(host: &Host, context: &mut Context) {
    let user = host.user_folder();
    match host.name {
        "claude" => claude::load(&user, context),
        "codex" => codex::load(&user, context),
        "gemini" => gemini::load(&user, context),
        "opencode" => opencode::load(&user, context),
        "cursor" => editors::cursor(&user, context),
        "copilot" => editors::vs_code(&user, context),
        "zed" => editors::zed(&user, context),
        "windsurf" => editors::windsurf(&user, context),
        _ => {}
    }
}

/// The rules of a project that lies in `folder`, for a host that has such settings.
pub(crate) fn in_folder(host: &Host, folder: &Path, agent: &Agent) -> Vec<Rule> {
    if host.name == "claude" { claude::in_project(folder, folder, agent) } else { Vec::new() }
}

/// An unknown host may wrap a known one, so the paths that the project keeps from any agent are kept from this one.
pub(crate) fn load_for_unknown_host(context: &mut Context) {
    for start in context.starts {
        context.rules.extend(all_ignore_files().flat_map(|name| ignore_file(name, &start.join(name), start)));
        context.rules.extend(claude::in_project(start, start, context.agent));
    }
}

/// The names that mark a folder as a project with rules for this agent.
pub(crate) fn project_names(agent: &Agent) -> impl Iterator<Item = &'static str> {
    let of_any_host = all_ignore_files().chain([".claude"]).filter(|_| agent.hosts.is_empty());
    agent.hosts.iter().flat_map(|host| host.project_settings).copied().chain(of_any_host)
}

fn all_ignore_files() -> impl Iterator<Item = &'static str> {
    HOSTS.iter().flat_map(|host| host.ignore_files).copied().filter(|name| *name != ".gitignore")
}

pub(crate) fn ignore_file(list: &'static str, file: &Path, base: &Path) -> Vec<Rule> {
    let Some(text) = files::text(file) else { return Vec::new() };
    let origin = Origin::new(list, file.display(), base, Access::Read);
    text.lines().filter_map(|line| Rule::gitignore(&origin, line, Verdict::Deny)).collect()
}

/// A file's settings, in TOML or JSON, if it has one of `keys`. One that does and is broken denies everything.
fn settings_with(file: &Path, keys: &[&str], rules: &mut Vec<Rule>) -> Value {
    let text = files::text(file).filter(|text| keys.iter().any(|key| text.contains(key)));
    let parsed = text.map_or(Ok(Value::Null), |text| files::parse(file, &text));
    parsed.map_err(|why| rules.push(Rule::broken(file, &why))).unwrap_or_default()
}

/// Later settings over earlier ones. A key keeps its place.
fn merge(into: &mut Value, later: Value) {
    match (into, later) {
        (_, Value::Null) => {}
        (Value::Object(into), Value::Object(later)) => {
            later.into_iter().for_each(|(key, value)| merge(into.entry(key).or_insert(Value::Null), value));
        }
        (into, later) => *into = later,
    }
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
