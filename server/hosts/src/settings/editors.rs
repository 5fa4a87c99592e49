//! The lists of globs in the settings of Cursor, VS Code, Zed and Windsurf.

use std::path::{Path, PathBuf};

use super::{Context, ignore_file, members, settings_with};
use crate::files::{expand, strings};
use crate::rule::{Access, Origin, Pattern, Rule, Verdict};

/// `Read(GLOB)` and `Write(GLOB)` under `permissions.deny`, as its command-line agent has them.
pub(super) fn cursor(user: &Path, context: &mut Context) {
    for (file, start) in files(context, user.join("cli-config.json"), ".cursor/cli.json") {
        let settings = settings_with(&file, &["\"deny\""], &mut context.rules);
        for written in strings(&settings["permissions"]["deny"]) {
            let (access, glob) = match written.strip_suffix(')').and_then(|call| call.split_once('(')) {
                Some(("Read", glob)) => (Access::Read, glob),
                Some(("Write", glob)) => (Access::Write, glob),
                _ => continue,
            };
            let rule = glob_rule(&Origin::new("cursor", file.display(), &start, access), glob, Verdict::Deny);
            context.rules.extend(rule.map(|rule| Rule { written: written.to_owned(), ..rule }));
        }
    }
}

/// The globs for which edits are not approved automatically.
pub(super) fn vs_code(user: &Path, context: &mut Context) {
    const KEY: &str = "chat.tools.edits.autoApprove";
    for (file, start) in files(context, user.join("settings.json"), ".vscode/settings.json") {
        let settings = settings_with(&file, &[KEY], &mut context.rules);
        let origin = Origin::new("vs code", file.display(), &start, Access::Write);
        for (glob, is_approved) in members(&settings[KEY]) {
            let verdict = if *is_approved == false { Verdict::Ask } else { Verdict::Allow };
            context.rules.extend(glob_rule(&origin, glob, verdict));
        }
    }
}

pub(super) fn zed(user: &Path, context: &mut Context) {
    const KEYS: [&str; 2] = ["private_files", "file_scan_exclusions"];
    for (file, start) in files(context, user.join("settings.json"), ".zed/settings.json") {
        let settings = settings_with(&file, &KEYS, &mut context.rules);
        let origin = Origin::new("zed settings", file.display(), &start, Access::Read);
        let globs = KEYS.iter().flat_map(|key| strings(&settings[key]));
        context.rules.extend(globs.filter_map(|glob| glob_rule(&origin, glob, Verdict::Deny)));
    }
}

pub(super) fn windsurf(user: &Path, context: &mut Context) {
    let file = user.with_file_name(".codeiumignore");
    context.rules.extend(context.starts.iter().flat_map(|start| ignore_file(".codeiumignore", &file, start)));
}

/// The user's settings and the project's, each with a folder that its globs start from.
fn files(context: &Context, user: PathBuf, project: &str) -> Vec<(PathBuf, PathBuf)> {
    context.starts.iter().flat_map(|it| [(user.clone(), it.clone()), (it.join(project), it.clone())]).collect()
}

/// Unlike a line of an ignore file, these may be absolute and have `{a,b}`.
fn glob_rule(origin: &std::sync::Arc<Origin>, glob: &str, verdict: Verdict) -> Option<Rule> {
    let mut rule = match glob.strip_prefix("~/") {
        Some(rest) => Rule::rooted(origin, expand("~"), rest, verdict),
        None if Path::new(glob).is_absolute() => Rule::rooted(origin, PathBuf::new(), glob, verdict),
        None => Rule::gitignore(origin, glob.strip_prefix("./").unwrap_or(glob), verdict),
    }?;
    if let Pattern::Glob { glob, .. } = &mut rule.pattern {
        *glob = glob.replace("\\{", "{").replace("\\}", "}");
    }
    Some(rule)
}
