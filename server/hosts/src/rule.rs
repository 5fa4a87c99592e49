//! One form for every host's rules: ordered lists, in each of which the last rule that matches decides.
//!
//! Patterns are matched as text and never compiled: compiling a few would take longer than the rest of a call.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files::resolved;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    /// Needs `Read` too, since an edit's reply shows the file's lines.
    Write,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Allow,
    Ask,
    Deny,
}

/// Why an agent may not have a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Denial {
    /// Names the rule, and where it is.
    pub why: String,
    /// How to go on.
    pub hint: &'static str,
}

/// What the rules from one place share.
#[derive(Debug, Clone)]
pub(crate) struct Origin {
    /// An `Allow` overrules only the earlier rules of its own list.
    pub list: Cow<'static, str>,
    /// For a message: a file's path, or a description.
    pub place: String,
    /// What patterns start from. Empty for anywhere.
    pub base: PathBuf,
    /// The same, as text.
    start: String,
    pub access: Access,
}

#[derive(Debug, Clone)]
pub(crate) struct Rule {
    pub origin: Arc<Origin>,
    pub pattern: Pattern,
    pub verdict: Verdict,
    /// As its user wrote it.
    pub written: String,
    pub hint: Option<&'static str>,
}

#[derive(Debug, Clone)]
pub(crate) enum Pattern {
    /// On the last part of a path, or else on all of it. A folder that matches takes all its files with it.
    Glob { glob: String, is_anchored: bool, only_folders: bool },
    /// On a file's whole path, where `*` crosses folders.
    Wildcard(String),
    /// Every file at or under a path.
    Under(String),
    /// On a built-in tool's arguments, as JSON.
    Arguments(regex::Regex),
}

const FOLDS_CASE: bool = cfg!(any(windows, target_os = "macos"));
/// Stands for `/` where a `*` must match that too.
const NOT_A_SLASH: &str = "\0";

impl Origin {
    pub fn new(list: impl Into<Cow<'static, str>>, place: impl ToString, base: &Path, access: Access) -> Arc<Self> {
        Arc::new(Self {
            list: list.into(),
            place: place.to_string(),
            base: base.to_owned(),
            start: as_start(base),
            access,
        })
    }
}

impl Pattern {
    /// An empty path is above all others.
    pub fn under(path: &Path) -> Self {
        Self::Under(as_start(path))
    }

    pub fn wildcard(pattern: &str) -> Self {
        let mut glob = escape(&folded(pattern).replace(['/', '\\'], NOT_A_SLASH), "[]{}!");
        while glob.contains("**") {
            glob = glob.replace("**", "*");
        }
        Self::Wildcard(glob)
    }

    /// Whether a wildcard takes in a name that is no path.
    pub fn covers(&self, name: &str) -> bool {
        matches!(self, Self::Wildcard(glob) if fast_glob::glob_match(glob, name))
    }
}

impl Rule {
    pub fn new(origin: &Arc<Origin>, pattern: Pattern, verdict: Verdict, written: impl Into<String>) -> Self {
        Self { origin: origin.clone(), pattern, verdict, written: written.into(), hint: None }
    }

    /// A line in `.gitignore`'s syntax.
    pub fn gitignore(origin: &Arc<Origin>, line: &str, verdict: Verdict) -> Option<Self> {
        let line = if line.ends_with("\\ ") { line } else { line.trim_end() };
        let (verdict, pattern) = line.strip_prefix('!').map_or((verdict, line), |rest| (Verdict::Allow, rest));
        let (only_folders, pattern) = pattern.strip_suffix('/').map_or((false, pattern), |rest| (true, rest));
        let glob = escape(&folded(pattern.strip_prefix('/').unwrap_or(pattern)), "{}");
        let glob = if glob.starts_with('!') { format!("\\{glob}") } else { glob };
        let is_a_rule = !glob.is_empty() && !line.starts_with('#');
        let pattern = Pattern::Glob { glob, is_anchored: pattern.contains('/'), only_folders };
        is_a_rule.then(|| Self::new(origin, pattern, verdict, line))
    }

    /// A glob that starts from `top`. Links in the folders before its first wildcard are followed, as in paths.
    pub fn rooted(origin: &Origin, top: PathBuf, glob: &str, verdict: Verdict) -> Option<Self> {
        let literal = &glob[..glob.find(['*', '?', '[', '\\']).unwrap_or(glob.len())];
        let (folders, rest) = glob.split_at(literal.trim_end_matches('/').rfind('/').map_or(0, |at| at + 1));
        let origin = Origin::new(origin.list.clone(), &origin.place, &resolved(top.join(folders)), origin.access);
        Self::gitignore(&origin, &format!("/{rest}"), verdict)
    }

    /// Stands for settings that can't be parsed: what they deny is unknown.
    pub fn broken(file: &Path, why: &str) -> Self {
        let origin = Origin::new("broken", file.display(), Path::new(""), Access::Read);
        let rule = Self::new(&origin, Pattern::under(Path::new("")), Verdict::Deny, why);
        Self { hint: Some("those settings can't be parsed: ask the user to mend them"), ..rule }
    }

    /// The same rule, in a list that only the rules from `folder` share.
    pub fn in_list_of(self, folder: &Path) -> Self {
        let list = format!("{} {}", self.origin.list, folder.display()).into();
        Self { origin: Arc::new(Origin { list, ..(*self.origin).clone() }), ..self }
    }

    /// `text` is the path, folded and with slashes, and `name` its last part.
    fn matches(&self, path: &Path, text: &str, name: &str, is_folder: bool) -> bool {
        let Some(rest) = text.strip_prefix(&self.origin.start) else { return false };
        match &self.pattern {
            Pattern::Glob { only_folders: true, .. } if !is_folder => false,
            Pattern::Glob { glob, is_anchored, .. } => {
                fast_glob::glob_match(glob, if *is_anchored { rest } else { name })
            }
            _ if is_folder => false,
            Pattern::Wildcard(glob) => {
                [rest, text].iter().any(|it| fast_glob::glob_match(glob, it.replace('/', NOT_A_SLASH)))
            }
            Pattern::Under(top) => text.starts_with(top) || top.strip_suffix('/') == Some(text),
            Pattern::Arguments(regex) => {
                path.strip_prefix(&self.origin.base).into_iter().chain([path]).any(|spelling| {
                    regex.is_match(&serde_json::json!({"file_path": spelling.to_string_lossy()}).to_string())
                })
            }
        }
    }

    pub fn denial(&self, root: &Path) -> Denial {
        let place = Path::new(&self.origin.place);
        let (written, place) = (&self.written, place.strip_prefix(root).unwrap_or(place).display());
        let (why, hint) = match (self.verdict, self.origin.access) {
            (Verdict::Ask, _) => ("it needs the user's approval, by", "use your built-in tool, which can ask for it"),
            (_, Access::Read) => ("it is denied by", "leave it, or ask the user"),
            (_, Access::Write) => ("changing it is denied by", "leave it, or ask the user"),
        };
        Denial { why: format!("{why} `{written}` in {place}"), hint: self.hint.unwrap_or(hint) }
    }
}

/// The rule that stops this access to a path, leaving aside the folders above it. A denial comes before a question.
pub(crate) fn stopping<'a>(rules: &'a [Rule], path: &Path, is_folder: bool, access: Access) -> Option<&'a Rule> {
    let text = slashed(path);
    let name = text.rsplit('/').next().filter(|name| !name.is_empty())?;
    let mut deciding: Vec<&Rule> = Vec::new();
    for rule in rules.iter().rev().filter(|rule| rule.origin.access == access) {
        if rule.matches(path, &text, name, is_folder) && deciding.iter().all(|it| it.origin.list != rule.origin.list) {
            deciding.push(rule);
        }
    }
    [Verdict::Deny, Verdict::Ask].iter().find_map(|verdict| deciding.iter().find(|it| it.verdict == *verdict).copied())
}

fn escape(glob: &str, special: &str) -> String {
    let mut escaped = String::with_capacity(glob.len());
    let mut letters = glob.chars();
    while let Some(letter) = letters.next() {
        escaped.extend(special.contains(letter).then_some('\\'));
        escaped.push(letter);
        escaped.extend((letter == '\\').then(|| letters.next()).flatten());
    }
    escaped
}

fn folded(text: &str) -> Cow<'_, str> {
    if FOLDS_CASE { text.to_lowercase().into() } else { text.into() }
}

/// What the text of every path under a folder starts with.
fn as_start(folder: &Path) -> String {
    let text = slashed(&PathBuf::from_iter(folder.components())).into_owned();
    if text.is_empty() || text.ends_with('/') { text } else { text + "/" }
}

fn slashed(path: &Path) -> Cow<'_, str> {
    let text = path.to_string_lossy();
    if FOLDS_CASE { text.to_lowercase().replace(std::path::MAIN_SEPARATOR, "/").into() } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_mean_what_they_do_to_ripgrep() {
        let mut random = fastrand::Rng::with_seed(7);
        let names = ["a", "b", "ab", ".env", "a.b", "é", "a b", "#a", "!a"];
        let globs = ["a", "b", "*", "**", "a*", "*.b", "?b", "[ab]", "[!a]", ".env", "é", "a b", "\\#a", "\\!a"];
        let mut matched = 0;
        for _ in 0..1500 {
            let mut path_of = |parts: &[&str]| {
                Vec::from_iter((0..random.usize(1..4)).map(|_| parts[random.usize(..parts.len())])).join("/")
            };
            let (first, second, path) = (path_of(&globs), path_of(&globs), Path::new("/p").join(path_of(&names)));
            let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
            let lines = [first, second].map(|it| [pick(&["", "", "!", "/"]), &it, pick(&["", "", "/", " "])].concat());
            let origin = Origin::new("", "", Path::new("/p"), Access::Read);
            let rules: Vec<_> = lines.iter().filter_map(|line| Rule::gitignore(&origin, line, Verdict::Deny)).collect();
            let mut reference = ignore::gitignore::GitignoreBuilder::new("/p");
            for line in &lines {
                reference.add_line(None, line).unwrap();
            }
            let reference = reference.build().unwrap();
            for is_folder in [false, true] {
                let is_ignored = reference.matched(&path, is_folder).is_ignore();
                let found = stopping(&rules, &path, is_folder, Access::Read);
                assert_eq!(found.is_some(), is_ignored, "{lines:?} on {path:?}, {is_folder}");
                matched += usize::from(is_ignored);
            }
        }
        assert!(matched > 200, "{matched}");
    }

    #[test]
    fn a_line_that_is_no_glob_matches_nothing_else() {
        let origin = Origin::new("", "", Path::new("/p"), Access::Read);
        for line in ["[", "a[b", "[]", "[!", "a\\", "\\", "{", "{a,b}", "}", "[z-a]", "!", "/", "//", "***/[", "\0"] {
            let rules = Vec::from_iter(Rule::gitignore(&origin, line, Verdict::Deny));
            assert!(stopping(&rules, Path::new("/p/b"), false, Access::Read).is_none(), "{line}");
        }
    }

    #[test]
    fn a_wildcard_crosses_folders_and_all_else_is_text() {
        let origin = Origin::new("", "", Path::new("/p"), Access::Read);
        let matches = |pattern, path| {
            Rule::new(&origin, Pattern::wildcard(pattern), Verdict::Deny, "").matches(Path::new(path), path, "", false)
        };
        assert!(matches("*.env", "/p/a/b/.env") && matches("a/**", "/p/a/b/c") && matches("/p/?", "/p/a"));
        assert!(matches("[id]/{a}*", "/p/[id]/{a}.ts") && !matches("[id]*", "/p/i") && !matches("!a", "/p/b"));
    }
}
