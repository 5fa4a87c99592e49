//! The files that grant agents their rights or run their hooks. No agent changes one through stet, whatever its host.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::Value;

use crate::files::{self, expand};
use crate::host::Host;
use crate::rule::{Access, Origin, Pattern, Rule, Verdict};

/// In `.gitignore`'s syntax. Hosts keep their agents' work trees among their settings.
const NAMES: &str = "**/.claude/* .claude.json .mcp.json **/.codex/* **/.agents/* **/.gemini/* **/.cursor/* \
    **/.opencode/* opencode.json opencode.jsonc **/.copilot/* **/.github/hooks **/.github/copilot **/.github/mcp.json \
    **/.vscode/* *.code-workspace **/.zed/* **/.cline/* **/.clinerules/hooks **/.windsurf/* **/.codeium/* .husky \
    .stetignore .cursorignore .geminiignore .clineignore .codeiumignore .windsurfignore !**/.*/worktrees";

/// People link these to files with other names, often in a repository of dotfiles.
const LINKABLE: &str = ".stetignore .mcp.json .claude .codex .gemini .cursor .opencode .vscode .zed opencode.json \
    opencode.jsonc";
const IN_FOLDERS: [&str; 9] = [
    "settings.json",
    "settings.local.json",
    "hooks",
    "hooks.json",
    "config.toml",
    "opencode.json",
    "mcp.json",
    "cli.json",
    "cli-config.json",
];

const PLACE: &str = "the files that set agents' rights and hooks";
const HINT: &str = "stet changes those only for a person: use your built-in tool, or ask the user";

/// The same in every project.
pub(crate) static BY_NAME: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let named = Origin::new("protected", PLACE, Path::new(""), Access::Write);
    NAMES.split(' ').filter_map(|line| Rule::gitignore(&named, line, Verdict::Deny)).map(with_hint).collect()
});

fn with_hint(rule: Rule) -> Rule {
    Rule { hint: Some(HINT), ..rule }
}

/// What those files are links to, and the scripts that their hooks run.
pub(crate) fn linked(root: &Path, hosts: &[&Host]) -> Vec<Rule> {
    let (linked, mut rules) = (Origin::new("linked", PLACE, Path::new(""), Access::Write), Vec::new());
    let ignore_files = hosts.iter().flat_map(|host| host.ignore_files).copied().filter(|name| *name != ".gitignore");
    let tops = LINKABLE
        .split(' ')
        .chain(ignore_files)
        .map(|name| root.join(name))
        .chain(hosts.iter().map(|host| host.user_folder()));
    for top in tops {
        let Ok(about) = top.metadata() else { continue };
        let inside = IN_FOLDERS.iter().map(|name| top.join(name));
        let paths = if about.is_dir() { inside.filter(|path| path.exists()).collect() } else { vec![top] };
        for path in paths {
            let scripts = hook_scripts(&path, root);
            let rule = |path: PathBuf| {
                let written = path.strip_prefix(root).unwrap_or(&path).display().to_string();
                Rule::new(&linked, Pattern::under(&files::resolved(path)), Verdict::Deny, written)
            };
            rules.extend([path].into_iter().chain(scripts).map(rule).map(with_hint));
        }
    }
    rules
}

/// The files that the hooks in some settings run: a command's first word, or the second after an interpreter.
///
/// ```text
/// "$CLAUDE_PROJECT_DIR"/tools/guard.sh --strict    tools/guard.sh
/// python3 tools/guard.py src/app.py                tools/guard.py
/// ```
fn hook_scripts(settings: &Path, root: &Path) -> Vec<PathBuf> {
    let text = settings.extension().filter(|it| *it == "json").and_then(|_| files::text(settings));
    let parsed = text.filter(|text| text.contains("\"hooks\"")).and_then(|text| files::parse_json(&text).ok());
    let mut words = Vec::new();
    parsed.inspect(|settings| programs(&settings["hooks"], &mut words));
    let path = |word: &String| match word.split_once('/') {
        Some((start, rest)) if start.contains("HOME") || start == "~" => expand("~").join(rest),
        Some((start, rest)) if start.starts_with('$') => root.join(rest),
        _ => root.join(word),
    };
    words.iter().map(path).filter(|path| path.is_file()).collect()
}

fn programs(hooks: &Value, found: &mut Vec<String>) {
    if let Some(command) = hooks["command"].as_str() {
        let words = shlex::split(command).unwrap_or_default().into_iter();
        let words = words.chain(files::strings(&hooks["args"]).map(str::to_owned));
        found.extend(words.filter(|word| !word.starts_with('-') && word != "run").take(2));
    }
    let inner = hooks.as_array().into_iter().flatten().chain(hooks.as_object().into_iter().flat_map(|it| it.values()));
    inner.for_each(|each| programs(each, found));
}
