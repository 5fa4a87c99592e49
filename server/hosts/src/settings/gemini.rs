//! Gemini CLI's `context.fileFiltering`, and the rules of its policy files about its own file tools.

use std::path::Path;

use serde_json::Value;

use super::{Context, ignore_file, merge, settings_with};
use crate::files::{self, by_system, strings};
use crate::rule::{Access, Origin, Pattern, Rule, Verdict};

const SYSTEM: &str =
    by_system("/etc/gemini-cli", "/Library/Application Support/GeminiCli", "C:/ProgramData/gemini-cli");

pub(super) fn load(user: &Path, context: &mut Context) {
    let mut settings = Value::Null;
    let projects = context.starts.iter().map(|start| start.join(".gemini"));
    for folder in [user.to_owned()].into_iter().chain(projects).chain([SYSTEM.into()]) {
        merge(&mut settings, settings_with(&folder.join("settings.json"), &["fileFiltering"], &mut context.rules));
    }
    let filtering = &settings["context"]["fileFiltering"];
    for (name, switch) in [(".gitignore", "respectGitIgnore"), (".geminiignore", "respectGeminiIgnore")] {
        context.ignore_files.retain(|it| *it != name || filtering[switch] != false);
    }
    for start in context.starts {
        if context.ignore_files.contains(&".gitignore") {
            context.rules.extend(ignore_file(".gitignore", &start.join(".git/info/exclude"), start));
        }
        let custom = strings(&filtering["customIgnoreFilePaths"]);
        context.rules.extend(custom.flat_map(|file| ignore_file("gemini custom", &start.join(file), start)));
    }
    for folder in [user, Path::new(SYSTEM)] {
        let mut ranked = Vec::new();
        for file in files::with_extension(&folder.join("policies"), "toml") {
            let policy = settings_with(&file, &["read_file", "write_file", "replace"], &mut context.rules);
            for rule in policy["rule"].as_array().into_iter().flatten() {
                let rank = rule["priority"].as_i64();
                ranked.extend(policy_rules(rule, &file, &context.starts[0]).into_iter().map(|it| (rank, it)));
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        context.rules.extend(ranked.into_iter().map(|(_, rule)| rule));
    }
}

/// Only a rule about paths counts, and only if it holds in every mode: stet is not told the mode.
fn policy_rules(rule: &Value, file: &Path, root: &Path) -> Vec<Rule> {
    let is_general = ["modes", "mcpName", "subagent", "interactive"].iter().all(|key| rule[key].is_null());
    let Some(regex) = rule["argsPattern"].as_str().filter(|_| is_general).and_then(|it| regex::Regex::new(it).ok())
    else {
        return Vec::new();
    };
    let verdict = match rule["decision"].as_str() {
        Some("deny") => Verdict::Deny,
        Some("ask_user") => Verdict::Ask,
        _ => Verdict::Allow,
    };
    let accesses = strings(&rule["toolName"]).filter_map(|tool| match tool {
        "read_file" => Some(Access::Read),
        "write_file" | "replace" => Some(Access::Write),
        _ => None,
    });
    let origins = accesses.map(|access| Origin::new("gemini policy", file.display(), root, access));
    origins.map(|origin| Rule::new(&origin, Pattern::Arguments(regex.clone()), verdict, regex.as_str())).collect()
}
