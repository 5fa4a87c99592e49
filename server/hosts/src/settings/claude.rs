//! Claude Code's `Read(PATH)` and `Edit(PATH)` under `deny` and `ask`, its hooks on edits, and its subagents' trees.

use std::path::{Path, PathBuf};

use regex::Regex;
use serde_json::Value;

use super::{Context, settings_with};
use crate::agent::Agent;
use crate::files::{self, by_system, expand, strings};
use crate::rule::{Access, Origin, Pattern, Rule, Verdict, stopping};

const MANAGED: &str = by_system(
    "${CLAUDE_CODE_MANAGED_SETTINGS_PATH:-/etc/claude-code}",
    "${CLAUDE_CODE_MANAGED_SETTINGS_PATH:-/Library/Application Support/ClaudeCode}",
    "${CLAUDE_CODE_MANAGED_SETTINGS_PATH:-C:/Program Files/ClaudeCode}",
);

pub fn project_files(project: &Path) -> [PathBuf; 2] {
    ["settings.json", "settings.local.json"].map(|name| project.join(".claude").join(name))
}

/// The user's settings and the organisation's.
fn machine_files(user: &Path) -> Vec<PathBuf> {
    let managed = expand(MANAGED);
    let mut paths = vec![user.join("settings.json"), managed.join("managed-settings.json")];
    paths.extend(files::with_extension(&managed.join("managed-settings.d"), "json"));
    paths
}

pub(super) fn load(user: &Path, context: &mut Context) {
    for (index, file) in machine_files(user).iter().enumerate() {
        let top = if index == 0 { user } else { &context.starts[0] };
        context.rules.extend(in_file(file, top, context.starts, context.agent));
    }
    // A session in a linked work tree keeps the main checkout's settings, and applies them to its own files.
    for start in context.starts {
        let main = files::main_checkout(start);
        context.rules.extend(main.iter().flat_map(|main| in_project(main, start, context.agent)));
    }
}

pub(super) fn in_project(project: &Path, start: &Path, agent: &Agent) -> Vec<Rule> {
    let paths = project.join(".claude").exists().then(|| project_files(project));
    paths.iter().flatten().flat_map(|file| in_file(file, start, &[start.to_owned()], agent)).collect()
}

/// `/PATH` starts at `top`, and a relative path at each of `starts`.
fn in_file(file: &Path, top: &Path, starts: &[PathBuf], agent: &Agent) -> Vec<Rule> {
    let mut rules = Vec::new();
    let settings = settings_with(file, &["\"deny\"", "\"ask\""], &mut rules);
    for (key, verdict) in [("ask", Verdict::Ask), ("deny", Verdict::Deny)] {
        for written in strings(&settings["permissions"][key]) {
            let call = written.strip_suffix(')').and_then(|call| call.split_once('('));
            let (tool, path) = call.filter(|(_, path)| !path.is_empty()).unwrap_or((written, "*"));
            let (access, own_tool) = match tool {
                "Read" => (Access::Read, "mcp__stet__read"),
                "Edit" => (Access::Write, "mcp__stet__edit"),
                // Claude Code never consults these two, but their author meant to keep the files as they are.
                "Write" | "MultiEdit" if path != "*" => (Access::Write, "mcp__stet__edit"),
                _ => continue,
            };
            let list = format!("{key} {}", file.display());
            let origin = |base: &Path| Origin::new(list.clone(), file.display(), base, access);
            if path != "*" {
                let found = starts.iter().filter_map(|start| path_rule(&origin(start), top, path, verdict));
                rules.extend(found.map(|rule| Rule { written: written.to_owned(), ..rule }));
            } else if !agent.hosts.is_empty() && !strings(&settings["permissions"]["allow"]).any(|it| it == own_tool) {
                // People also turn a built-in tool off to make an agent use stet's, which they then allow by name.
                let rule = Rule::new(&origin(top), Pattern::under(Path::new("")), verdict, written);
                let hint = "ask the user: allowing `mcp__stet__read` or `mcp__stet__edit` in that file exempts stet";
                rules.push(Rule { hint: Some(hint), ..rule });
            }
        }
    }
    rules
}

fn path_rule(origin: &std::sync::Arc<Origin>, top: &Path, path: &str, verdict: Verdict) -> Option<Rule> {
    let (verdict, path) = path.strip_prefix('!').map_or((verdict, path), |rest| (Verdict::Allow, rest));
    // So `secrets/**` is the folder `secrets`, at any depth.
    let path = path.strip_suffix("/**").filter(|rest| !matches!(*rest, "" | "/" | "." | "~")).unwrap_or(path);
    if let Some(absolute) = path.strip_prefix("//") {
        // On Windows, `//c/x` is `C:\x`, and `//**/x` is on any drive.
        return match absolute.split_once('/').filter(|_| cfg!(windows)) {
            Some(("**", _)) => Rule::rooted(origin, PathBuf::new(), absolute, verdict),
            Some((drive, rest)) => Rule::rooted(origin, format!("{drive}:/").into(), rest, verdict),
            None => Rule::rooted(origin, "/".into(), absolute, verdict),
        };
    }
    match (path.strip_prefix("~/"), path.strip_prefix('/')) {
        (Some(rest), _) => Rule::rooted(origin, expand("~"), rest, verdict),
        (_, Some(rest)) => Rule::rooted(origin, top.to_owned(), rest, verdict),
        _ if path.starts_with("../") => Rule::rooted(origin, origin.base.clone(), path, verdict),
        _ => Rule::gitignore(origin, path.strip_prefix("./").unwrap_or(path), verdict),
    }
}

/// The work trees of subagents that are running: Claude Code locks each for that long.
pub fn subagent_trees(tree: &Path) -> Vec<PathBuf> {
    let main = files::main_checkout(tree).unwrap_or_else(|| tree.to_owned());
    let entries = std::fs::read_dir(main.join(".git/worktrees")).into_iter().flatten().flatten();
    let tree_of = |entry: std::fs::DirEntry| {
        files::text(&entry.path().join("locked")).filter(|reason| reason.starts_with("claude agent"))?;
        let link = entry.path().join(files::text(&entry.path().join("gitdir"))?.trim());
        dunce::canonicalize(link.parent()?).ok()
    };
    entries.filter_map(tree_of).filter(|other| other != tree).collect()
}

/// A command that Claude Code runs round its own `Edit` or `Write`, and not round stet's tools.
pub struct EditHook {
    matcher: Regex,
    pub entry: Value,
}

pub fn edit_hooks(settings: &Path, event: &str) -> Vec<EditHook> {
    let mut hooks = Vec::new();
    for group in files::settings(settings)["hooks"][event].as_array().into_iter().flatten() {
        let written = group["matcher"].as_str().unwrap_or_default();
        let is_a_list = written.chars().all(|it| it.is_alphanumeric() || "_- ,|".contains(it));
        let pattern =
            if is_a_list { format!("^({})$", written.replace(' ', "").replace(',', "|")) } else { written.into() };
        let Ok(matcher) = Regex::new(&pattern) else { continue };
        if (matcher.is_match("Edit") || matcher.is_match("Write")) && !matcher.is_match("mcp__stet__edit") {
            let commands =
                group["hooks"].as_array().into_iter().flatten().filter(|entry| {
                    entry["type"] == "command" && !entry["command"].to_string().contains(" hook claude")
                });
            hooks.extend(commands.map(|entry| EditHook { matcher: matcher.clone(), entry: entry.clone() }));
        }
    }
    hooks
}

impl EditHook {
    /// Its `if`, where it has one, is a permission rule: `Edit(*.ts)`.
    pub fn is_for(&self, tool: &str, file: &Path, root: &Path) -> bool {
        let condition = self.entry["if"].as_str().and_then(|rule| rule.strip_suffix(')')?.split_once('('));
        let holds = |(named, path): (&str, &str)| {
            let rules = Vec::from_iter(path_rule(&Origin::new("", "", root, Access::Write), root, path, Verdict::Deny));
            let is_named = file.ancestors().any(|part| stopping(&rules, part, part != file, Access::Write).is_some());
            is_named && (named == "Edit" || named == tool)
        };
        self.matcher.is_match(tool) && condition.is_none_or(holds)
    }
}
