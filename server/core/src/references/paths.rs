//! Paths of a project's files: from the root, with `/` between folders.

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// `path` without its extension.
pub fn stem(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(stem, _)| stem)
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// The folders round `path`, from its own out to the root.
pub fn folders_round(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder_of(path)), |folder| (!folder.is_empty()).then(|| folder_of(folder)))
}

/// The path by which a file is imported: `a/b` for both `a/b.py` and `a/b/__init__.py`.
pub fn module_name(path: &str) -> &str {
    let own = stem(path);
    if ["__init__", "index", "mod"].contains(&file_name(own)) { folder_of(path) } else { own }
}
