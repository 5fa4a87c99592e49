//! OpenCode's `permission`: wildcards under `read` and `edit`, of which the last that matches decides.
//!
//! Each of its agents has rules of its own too, and only a plugin knows which agent is calling. stet's plugin sends
//! those along. They add to the config's, so a model that writes them itself gains nothing.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Context, members, merge, settings_with};
use crate::files::{self, by_system, expand};
use crate::rule::{Access, Origin, Pattern, Rule, Verdict};

const MANAGED: &str = by_system("/etc/opencode", "/Library/Application Support/opencode", "C:/ProgramData/opencode");

/// A tool, a path and an action. The first two may be wildcards.
type Entry<'a> = [&'a str; 3];

const DEFAULTS: [Entry; 3] = [["read", "*.env", "ask"], ["read", "*.env.*", "ask"], ["read", "*.env.example", "allow"]];

pub(super) fn load(user: &Path, context: &mut Context) {
    let mut permission = json!({});
    for config in configs(user, context) {
        let written = &config["permission"];
        merge(&mut permission, if written.is_string() { json!({"*": written}) } else { written.clone() });
    }
    let mut entries = DEFAULTS.to_vec();
    for (tool, value) in members(&permission) {
        entries.extend(value.as_str().map(|action| [tool, "*", action]));
        entries.extend(members(value).filter_map(|(path, action)| Some([tool, path, action.as_str()?])));
    }
    add(&entries, "OpenCode's permissions", true, context);

    let variable = |name| std::env::var(name).ok().and_then(|text| files::parse_json(&text).ok());
    let sent = variable("STET_HOST_RULES").unwrap_or_else(|| context.agent.host_rules.clone());
    let sent = sent.as_array().into_iter().flatten();
    let sent = sent.filter_map(|entry| Some([entry[0].as_str()?, entry[1].as_str()?, entry[2].as_str()?]));
    let mut own = Vec::from_iter(sent);
    // They include the config's. Its rules for all files have been weighed above, where stet may be exempt from them.
    for entry in
        entries.iter().filter(|[name, path, action]| !name.starts_with("stet") && *path == "*" && *action == "deny")
    {
        if let Some(at) = own.iter().rposition(|it| it == entry) {
            own.remove(at);
        }
    }
    add(&own, "the permissions of this OpenCode agent", false, context);
}

/// In the order in which OpenCode merges them.
fn configs(user: &Path, context: &mut Context) -> Vec<Value> {
    let pair = |folder: &Path| ["opencode.json", "opencode.jsonc"].map(|name| folder.join(name));
    let variable = |name| std::env::var_os(name).map(PathBuf::from);
    let mut projects = Vec::new();
    for start in context.starts {
        let top = files::work_tree(start);
        projects.extend(start.ancestors().take_while(|folder| folder.starts_with(top)));
    }
    projects.sort();
    projects.dedup();
    let mut paths = vec![user.join("config.json")];
    paths.extend(pair(user).into_iter().chain(variable("OPENCODE_CONFIG")));
    paths.extend(projects.iter().flat_map(|folder| pair(folder)));
    let folders = projects.iter().map(|folder| folder.join(".opencode")).chain(variable("OPENCODE_CONFIG_DIR"));
    paths.extend(folders.chain([MANAGED.into()]).flat_map(|folder| pair(&folder)));
    let mut configs = Vec::from_iter(paths.iter().map(|file| settings_with(file, &["permission"], &mut context.rules)));
    let inline = |name| std::env::var(name).ok().and_then(|text| files::parse_json(&text).ok());
    configs.extend(inline("OPENCODE_CONFIG_CONTENT"));
    configs.extend(inline("OPENCODE_PERMISSION").map(|permission| json!({"permission": permission})));
    configs
}

/// `may_exempt` is false for an agent's rules: allowing stet's tools in general must not let the Plan agent edit.
fn add(entries: &[Entry], place: &'static str, may_exempt: bool, context: &mut Context) {
    for (tool, access) in [("read", Access::Read), ("edit", Access::Write)] {
        let own = entries.iter().rfind(|[name, ..]| Pattern::wildcard(name).covers(&format!("stet_{tool}")));
        // A rule for all files gives way where OpenCode has just asked about this very call, or names stet to allow it.
        let is_waived = |action: &str| match own.filter(|_| context.agent.over_mcp) {
            Some([_, _, "ask"]) if action == "ask" => true,
            Some([name, _, "ask" | "allow"]) => name.starts_with("stet") && (action == "ask" || may_exempt),
            _ => false,
        };
        let origin = Origin::new(place, place, files::work_tree(&context.starts[0]), access);
        for [name, path, action] in entries.iter().filter(|[name, ..]| Pattern::wildcard(name).covers(tool)) {
            let verdict = match *action {
                _ if *path == "*" && is_waived(action) => Verdict::Allow,
                "deny" => Verdict::Deny,
                "ask" => Verdict::Ask,
                _ => Verdict::Allow,
            };
            let in_home = path.strip_prefix("$HOME").or(path.strip_prefix('~')).map(|rest| expand(&format!("~{rest}")));
            let pattern = Pattern::wildcard(&in_home.map_or((*path).into(), |it| it.to_string_lossy().into_owned()));
            context.rules.push(Rule::new(&origin, pattern, verdict, format!("{name}: {path}: {action}")));
        }
    }
}
