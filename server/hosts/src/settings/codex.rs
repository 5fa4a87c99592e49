//! Codex's sandbox, which an MCP server runs outside of.
//!
//! Codex sends a server that asks for it the sandbox's state with each call. Without that, the `deny` entries of the
//! permission profile in its config count.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Context, members, merge, settings_with};
use crate::files::{expand, resolved};
use crate::rule::{Access, Origin, Pattern, Rule, Verdict};

/// Both the capability by which a server asks, and the key in a call's `_meta`.
pub const SANDBOX_STATE: &str = "codex/sandbox-state-meta";

pub(super) fn load(user: &Path, context: &mut Context) {
    let sandbox = &context.agent.host_rules["permissionProfile"];
    let root =
        Path::new(context.agent.host_rules["sandboxCwd"].as_str().unwrap_or_default().trim_start_matches("file://"));
    if sandbox.is_object() {
        let entries = sandbox["file_system"]["entries"].as_array().into_iter().flatten();
        let entries = entries.filter_map(|entry| Some((sent_path(&entry["path"], root)?, entry["access"].as_str()?)));
        let mut entries = Vec::from_iter(entries);
        // What no entry covers is closed. If none covers the root, they are in a form that is not understood here.
        if entries.iter().any(|(path, _)| context.starts[0].starts_with(resolved(path.clone()))) {
            entries.insert(0, (PathBuf::new(), "deny"));
        }
        return context.rules.extend(rules(entries, "Codex's sandbox", true));
    }
    let mut config = Value::Null;
    let projects = context.starts.iter().map(|start| start.join(".codex"));
    for folder in [user.to_owned()].into_iter().chain(projects) {
        merge(&mut config, settings_with(&folder.join("config.toml"), &["permissions"], &mut context.rules));
    }
    let name =
        std::env::var("CODEX_PERMISSION_PROFILE").map_or_else(|_| config["default_permissions"].clone(), Value::from);
    let profile = |name: &Value| config["permissions"].get(name.as_str()?);
    let profiles: Vec<_> = std::iter::successors(profile(&name), |it| profile(&it["extends"])).take(16).collect();
    let mut entries = Vec::new();
    for (key, value) in profiles.iter().rev().flat_map(|profile| members(&profile["filesystem"])) {
        let tops = match key.as_str() {
            ":workspace_roots" | ":project_roots" => context.starts.to_vec(),
            ":root" => vec![PathBuf::new()],
            _ if key.starts_with(':') => continue,
            _ => vec![expand(key)],
        };
        for top in tops {
            entries.extend(value.as_str().map(|access| (top.clone(), access)));
            entries.extend(members(value).filter_map(|(path, access)| Some((top.join(path), access.as_str()?))));
        }
    }
    // The workspace itself is open under every built-in profile, whatever is denied above it.
    entries.splice(..0, context.starts.iter().map(|start| (start.clone(), "read")));
    context.rules.extend(rules(entries, &format!("Codex's permission profile {}", json!(name)), false));
}

fn sent_path(path: &Value, root: &Path) -> Option<PathBuf> {
    let special = &path["value"];
    Some(match special["kind"].as_str() {
        None => path["path"].as_str().or(path["pattern"].as_str())?.into(),
        Some("root") => PathBuf::new(),
        Some("slash_tmp") => "/tmp".into(),
        Some("tmpdir") => std::env::var_os("TMPDIR")?.into(),
        Some("project_roots" | "workspace_roots") => root.join(special["subpath"].as_str().unwrap_or_default()),
        Some(_) => return None,
    })
}

/// The longest path decides, and a glob can only deny.
fn rules(mut entries: Vec<(PathBuf, &str)>, place: &str, limits_writes: bool) -> Vec<Rule> {
    entries.sort_by_key(|(path, _)| path.components().count());
    let [reads, writes] =
        [Access::Read, Access::Write].map(|access| Origin::new("codex", place, Path::new(""), access));
    let globs = Origin::new("codex globs", place, Path::new(""), Access::Read);
    let mut rules = Vec::new();
    for (path, access) in entries {
        let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let written = format!("{} = {access}", if text.is_empty() { "/" } else { &text });
        let read = if matches!(access, "deny" | "none") { Verdict::Deny } else { Verdict::Allow };
        if text.contains(['*', '?']) {
            let rule = Rule::rooted(&globs, PathBuf::new(), &text, read).filter(|_| read == Verdict::Deny);
            rules.extend(rule.map(|rule| Rule { written, ..rule }));
            continue;
        }
        let under = Pattern::under(&resolved(path));
        let write = if access == "write" { Verdict::Allow } else { Verdict::Ask };
        rules.extend(limits_writes.then(|| Rule::new(&writes, under.clone(), write, &written)));
        rules.push(Rule::new(&reads, under, read, written));
    }
    rules
}
