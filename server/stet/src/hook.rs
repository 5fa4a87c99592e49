//! `stet hook AGENT`: what `stet init --hooks` has an agent run before its built-in edit tool.
//!
//! It turns down a change to an existing file of the project, and says to use stet. On all else, bad input too, it has
//! no opinion: it never allows anything, and never leaves an agent with no way to edit.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use stet_workspace::work_tree;

use crate::init::Agent;

/// The built-in tools that change part of a file.
pub fn edit_tools(agent: Agent) -> &'static [&'static str] {
    match agent {
        Agent::Claude => &["Edit", "MultiEdit"],
        Agent::Codex => &["apply_patch"],
        Agent::Cursor => &["Write"],
        Agent::Gemini => &["replace"],
        Agent::Copilot => {
            &["replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file", "apply_patch"]
        }
        Agent::Opencode => &["edit", "apply_patch"],
        Agent::AgentsMd => &[],
    }
}

pub fn run(agent: Agent) -> Value {
    let call: Value = serde_json::from_reader(std::io::stdin().lock()).unwrap_or_default();
    let Some(file) = file_for_stet(agent, &call) else { return json!({}) };
    let reason = format!(
        "Edit with stet here: call its `read` tool on {}, then send all your changes to its `edit` tool in one script. \
         With no stet tools, run `stet guide`.",
        file.display()
    );
    match agent {
        Agent::Cursor => json!({"permission": "deny", "agent_message": reason}),
        Agent::Gemini | Agent::Opencode => json!({"decision": "deny", "reason": reason}),
        _ => json!({"hookSpecificOutput": {
            "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason,
        }}),
    }
}

/// The first file that the call changes, if stet could change them all.
fn file_for_stet(agent: Agent, call: &Value) -> Option<PathBuf> {
    call["tool_name"].as_str().filter(|tool| edit_tools(agent).contains(tool))?;
    let named =
        [&call["cwd"], &call["workspace_roots"][0]].into_iter().filter_map(Value::as_str).find(|it| !it.is_empty());
    let folder = dunce::canonicalize(named.unwrap_or(".")).ok()?;
    // Claude Code's server stays where the session began, wherever the agent goes.
    let start = std::env::var_os("CLAUDE_PROJECT_DIR").filter(|_| agent == Agent::Claude);
    let root = start.map_or(Ok(folder.clone()), dunce::canonicalize).ok()?;
    if work_tree(&root) != work_tree(&folder) {
        return None;
    }
    let files: Option<Vec<_>> =
        paths(&call["tool_input"]).iter().map(|path| dunce::canonicalize(folder.join(path)).ok()).collect();
    let is_in_reach = |file: &PathBuf| file.starts_with(&root) && file.iter().all(|part| part != ".git");
    files.filter(|files| files.iter().all(is_in_reach))?.into_iter().next()
}

/// The files that a tool's arguments name, directly or as a patch.
fn paths(input: &Value) -> Vec<&Path> {
    match input {
        Value::Object(fields) => match ["file_path", "filePath", "path"].iter().find_map(|key| input[key].as_str()) {
            Some(path) => vec![Path::new(path)],
            None => fields.values().flat_map(paths).collect(),
        },
        Value::Array(list) => list.iter().flat_map(paths).collect(),
        Value::String(patch) => {
            patch.lines().filter_map(|line| line.strip_prefix("*** Update File: ")).map(Path::new).collect()
        }
        _ => Vec::new(),
    }
}
