//! Where hosts keep their settings, and reading them.

use std::path::{Path, PathBuf};

use serde_json::Value;

/// Expands the start of a path: `~`, `${VARIABLE:-FALLBACK}`, or `{config}` for the system's folder of settings.
pub fn expand(template: &str) -> PathBuf {
    let below = |top: PathBuf, rest: &str| rest.split('/').filter(|it| !it.is_empty()).fold(top, |a, b| a.join(b));
    if let Some((choice, rest)) = template.strip_prefix("${").and_then(|inside| inside.rsplit_once('}')) {
        let (name, fallback) = choice.split_once(":-").unwrap_or((choice, ""));
        let set = std::env::var_os(name).and_then(|value| std::path::absolute(value).ok());
        below(set.unwrap_or_else(|| expand(fallback)), rest)
    } else if let Some(rest) = template.strip_prefix("{config}") {
        below(dirs::config_dir().unwrap_or_default(), rest)
    } else if let Some(rest) = template.strip_prefix('~') {
        below(dirs::home_dir().unwrap_or_default(), rest)
    } else {
        template.into()
    }
}

/// The value for Linux, macOS or Windows.
pub const fn by_system(linux: &'static str, macos: &'static str, windows: &'static str) -> &'static str {
    match (cfg!(windows), cfg!(target_os = "macos")) {
        (true, _) => windows,
        (_, true) => macos,
        _ => linux,
    }
}

/// The enclosing git work tree, or else the folder itself.
pub fn work_tree(folder: &Path) -> &Path {
    // In a submodule or a linked work tree, `.git` is a file.
    folder.ancestors().find(|each| each.join(".git").exists()).unwrap_or(folder)
}

/// A linked work tree's `.git` is a file that points to `MAIN/.git/worktrees/NAME`.
pub fn main_checkout(tree: &Path) -> Option<PathBuf> {
    let link = text(&tree.join(".git"))?;
    let target = dunce::canonicalize(tree.join(link.strip_prefix("gitdir:")?.trim())).ok()?;
    let trees = target.parent().filter(|folder| folder.ends_with(".git/worktrees"))?;
    trees.ancestors().nth(2).map(Path::to_owned)
}

/// A sandbox may put a device in the place of a settings file, so only a regular file is opened.
pub fn text(path: &Path) -> Option<String> {
    let bytes = path.is_file().then(|| std::fs::read(path).ok())??;
    Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// TOML if the file is named so, and else JSON.
pub fn parse(file: &Path, text: &str) -> Result<Value, String> {
    if file.extension().is_some_and(|it| it == "toml") { parse_toml(text) } else { parse_json(text) }
}

/// JSON, with or without comments.
pub fn parse_json(text: &str) -> Result<Value, String> {
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default());
    Ok(parsed.map_err(|error| error.to_string())?.value.map(Value::from).unwrap_or_default())
}

/// `Null` for a file that is missing or broken.
pub fn settings(path: &Path) -> Value {
    text(path).and_then(|text| parse(path, &text).ok()).unwrap_or_default()
}

/// The strings of a list, or one string.
pub fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

/// A folder's files of one kind, in order.
pub(crate) fn with_extension(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect();
    paths.sort();
    paths
}

pub(crate) fn resolved(path: PathBuf) -> PathBuf {
    dunce::canonicalize(&path).unwrap_or(path)
}

/// TOML, as the same kind of value as JSON.
fn parse_toml(text: &str) -> Result<Value, String> {
    fn plain(item: toml_edit::Item) -> Value {
        match item.into_value() {
            Ok(toml_edit::Value::InlineTable(table)) => {
                table.into_iter().map(|(key, value)| (key.to_string(), plain(value.into()))).collect()
            }
            Ok(toml_edit::Value::Array(list)) => list.into_iter().map(|value| plain(value.into())).collect(),
            Ok(toml_edit::Value::String(text)) => text.into_value().into(),
            Ok(toml_edit::Value::Integer(number)) => number.into_value().into(),
            Ok(toml_edit::Value::Boolean(flag)) => flag.into_value().into(),
            _ => Value::Null,
        }
    }
    let document = text.parse::<toml_edit::DocumentMut>().map_err(|error| error.message().trim().to_owned())?;
    Ok(plain(document.into_item()))
}
