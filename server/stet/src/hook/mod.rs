//! `stet hook AGENT`: what `stet init --hooks` has an agent run round its tools.
//!
//! On all that it does not know, bad input too, it has no opinion: it never approves anything, and never leaves an
//! agent with no way to edit.

mod formatters;
mod steer;

use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use stet_hosts::files::{main_checkout, work_tree};
use stet_hosts::settings::claude;

use crate::init::Agent;

#[derive(Debug, clap::Args)]
pub struct Args {
    agent: Agent,
    /// The hook is in the user's settings, not the project's
    #[arg(long)]
    global: bool,
    /// cmd.exe passes on the `; exit 0` that ends the command
    ignored: Vec<String>,
}

/// A tool call, as a host describes it to a hook.
struct Call {
    json: Value,
    /// Where the agent is.
    folder: PathBuf,
    /// Where its server is. Claude Code's stays where the session began, wherever the agent goes.
    root: PathBuf,
}

pub fn run(args: &Args) -> Value {
    let mut input = String::new();
    let _ = std::io::stdin().read_to_string(&mut input);
    // Cursor on Windows sends a BOM.
    let json: Value = serde_json::from_str(input.trim_start_matches('\u{feff}')).unwrap_or_default();
    // Cursor runs Claude Code's hooks too, and stops a tool whose hook does not say `permission`.
    let is_cursor = args.agent.name == "cursor" || json["cursor_version"].is_string();
    let answer = Call::new(json, &args.agent).and_then(|call| match call.json["tool_name"].as_str()? {
        _ if call.json["hook_event_name"] == "PostToolUse" => formatters::run(&call, args.global),
        tool if tool.starts_with("mcp__stet__") && args.agent.name == "claude" => name_the_root(&call),
        _ => steer::reason(&args.agent, &call).map(|reason| denial(&args.agent, &reason)),
    });
    answer.unwrap_or_else(|| if is_cursor { json!({"permission": "allow"}) } else { json!({}) })
}

impl Call {
    fn new(json: Value, agent: &Agent) -> Option<Self> {
        let named = [&json["cwd"], &json["workspace_roots"][0]].into_iter().filter_map(Value::as_str);
        let folder = dunce::canonicalize(named.into_iter().find(|it| !it.is_empty()).unwrap_or(".")).ok()?;
        let start = std::env::var_os("CLAUDE_PROJECT_DIR").filter(|_| agent.name == "claude");
        let root = start.map_or(Ok(folder.clone()), dunce::canonicalize).ok()?;
        Some(Self { json, folder, root })
    }

    /// The linked work tree that the agent has gone into.
    fn other_tree(&self) -> Option<&Path> {
        Some(work_tree(&self.folder)).filter(|tree| *tree != work_tree(&self.root) && main_checkout(tree).is_some())
    }
}

fn denial(agent: &Agent, reason: &str) -> Value {
    match agent.name {
        "cursor" => json!({"permission": "deny", "agent_message": reason}),
        "gemini" | "opencode" => json!({"decision": "deny", "reason": reason}),
        _ => json!({"hookSpecificOutput": {
            "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason,
        }}),
    }
}

/// Tells the server which work tree is calling, which it would otherwise have to ask.
fn name_the_root(call: &Call) -> Option<Value> {
    let is_in_doubt = || !claude::subagent_trees(work_tree(&call.root)).is_empty();
    let root = call.other_tree().or_else(|| is_in_doubt().then_some(&call.root))?;
    let mut input = call.json["tool_input"].as_object()?.clone();
    input.insert("root".to_owned(), root.to_str()?.into());
    Some(json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": input}}))
}
