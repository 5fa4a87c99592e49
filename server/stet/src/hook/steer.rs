//! Turns down a built-in edit that stet could make, and says to use stet.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use serde_json::Value;
use stet_hosts::files::work_tree;
use stet_hosts::{Access, Policy};
use stet_workspace::{Settings, Workspace};

use super::Call;
use crate::init::Agent;

pub fn reason(agent: &Agent, call: &Call) -> Option<String> {
    let file = file_for_stet(agent, call)?;
    if is_unattended(agent, &call.json) && agent.missing_approval(&call.root).is_some() || is_repeated(call) {
        return None;
    }
    Some(format!(
        "Edit with stet here: call its `read` tool on {}, then send all your changes to its `edit` tool in one script. \
         If stet is missing or refuses, repeat this exact call and it will run.",
        file.display()
    ))
}

/// The first file that the call changes, if stet could change them all.
fn file_for_stet(agent: &Agent, call: &Call) -> Option<PathBuf> {
    call.json["tool_name"].as_str().filter(|tool| agent.edit_tools.contains(tool))?;
    if work_tree(&call.root) != work_tree(&call.folder) {
        return None;
    }
    let named = paths(&call.json["tool_input"]);
    let files: Option<Vec<_>> = named.iter().map(|path| dunce::canonicalize(call.folder.join(path)).ok()).collect();
    let hosts = Vec::from_iter(agent.host());
    let policy = Policy::new(stet_hosts::Agent { hosts, over_mcp: true, host_rules: Value::Null }, &call.root);
    let is_in_reach = |file: &PathBuf| {
        let is_inside = file.starts_with(&call.root) && file.iter().all(|part| part != ".git");
        is_inside && policy.check(file, false, Access::Write).is_ok()
    };
    files.filter(|files| files.iter().all(is_in_reach))?.into_iter().next()
}

/// Whether a tool that needs approval is sure to be refused. Other hosts don't say.
fn is_unattended(agent: &Agent, call: &Value) -> bool {
    match (agent.name, call["permission_mode"].as_str()) {
        ("claude", Some("bypassPermissions" | "auto")) => false,
        ("claude", mode) => {
            mode == Some("dontAsk") || std::env::var_os("CLAUDE_CODE_SESSION_ATTENDED").is_some_and(|it| it == "0")
        }
        ("codex", _) => {
            let transcript = call["transcript_path"].as_str().and_then(|path| std::fs::File::open(path).ok());
            let first = transcript.and_then(|file| BufReader::new(file).lines().next()?.ok()).unwrap_or_default();
            serde_json::from_str::<Value>(&first).is_ok_and(|session| session["payload"]["source"] == "exec")
        }
        _ => false,
    }
}

/// stet can be out of reach for reasons that no hook sees, so an agent that insists has its way.
fn is_repeated(call: &Call) -> bool {
    let Some(session) = call.json["session_id"].as_str().or(call.json["conversation_id"].as_str()) else {
        return false;
    };
    let key = format!("hook {session} {}", call.json["tool_input"]);
    let workspace = Workspace::open(Settings { root: Some(call.root.clone()), ..Settings::default() });
    !workspace.is_ok_and(|workspace| workspace.is_first_time(&key))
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
