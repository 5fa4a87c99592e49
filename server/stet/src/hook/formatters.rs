//! After an edit through stet, runs the hooks that Claude Code would have run after its own `Edit`.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use stet_hosts::files::{expand, strings};
use stet_hosts::settings::claude;
use stet_workspace::{Settings, Workspace, history};

use super::Call;

/// The user's hook runs only the user's: Claude Code may have been told to leave a project's settings unread.
pub fn run(call: &Call, is_global: bool) -> Option<Value> {
    let mut settings = vec![expand(stet_hosts::Host::named("claude")?.user_folder).join("settings.json")];
    settings.extend(claude::project_files(&call.root).into_iter().filter(|_| !is_global));
    let hooks = Vec::from_iter(settings.iter().flat_map(|file| claude::edit_hooks(file, "PostToolUse")));
    hooks.first()?;
    let reply = call.json["tool_response"].to_string();
    let id: u64 = reply.rsplit_once("done: edit ")?.1.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()?;
    let root = call.other_tree().unwrap_or(&call.root);
    let workspace = Workspace::open(Settings { root: Some(root.to_owned()), ..Settings::default() }).ok()?;
    let record = history::find(&workspace.log(), id).ok()?.clone();
    let mut said = Vec::new();
    for file in record.files.iter().filter(|file| file.after.is_some()) {
        let path = root.join(file.moved_to.as_ref().unwrap_or(&file.path));
        let tool = if file.before.is_some() { "Edit" } else { "Write" };
        let mut event = call.json.clone();
        event["tool_name"] = tool.into();
        (event["tool_input"], event["tool_response"]) = (json!({"file_path": path}), json!({"filePath": path}));
        let due = hooks.iter().filter(|hook| hook.is_for(tool, &path, root));
        said.extend(due.filter_map(|hook| run_one(&hook.entry, &event, &call.root)));
    }
    let context = Some(said.join("\n")).filter(|it| !it.is_empty())?;
    Some(json!({"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": context}}))
}

/// Gives what the hook had to say to the model.
fn run_one(hook: &Value, event: &Value, project: &Path) -> Option<String> {
    let written = hook["command"].as_str()?;
    let filled = |word: &str| word.replace("${CLAUDE_PROJECT_DIR}", &project.to_string_lossy());
    let words = match hook["shell"].as_str() {
        _ if hook["args"].is_array() => [written].into_iter().chain(strings(&hook["args"])).map(filled).collect(),
        Some("powershell") => ["powershell", "-Command", written].map(str::to_owned).to_vec(),
        _ => [if cfg!(windows) { "bash" } else { "/bin/sh" }, "-c", written].map(str::to_owned).to_vec(),
    };
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().ok()?;
    // A hook need not read its input.
    let _ = child.stdin.take()?.write_all(event.to_string().as_bytes());
    let output = child.wait_with_output().ok()?;
    if output.status.code() == Some(2) {
        return Some(String::from_utf8_lossy(&output.stderr).trim().to_owned());
    }
    let answer: Value = serde_json::from_slice(&output.stdout).ok()?;
    answer["reason"].as_str().or(answer["hookSpecificOutput"]["additionalContext"].as_str()).map(str::to_owned)
}
