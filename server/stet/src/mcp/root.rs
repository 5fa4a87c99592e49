//! Which folder a call works in, when `--root` doesn't say.

use std::path::{Path, PathBuf};

/// Of the client's roots, the one that holds the working folder, or else the first. `None`: use the working folder.
pub fn choose(roots: &[PathBuf], working_folder: &Path) -> Option<PathBuf> {
    let holding =
        roots.iter().filter(|root| working_folder.starts_with(root)).max_by_key(|root| root.as_os_str().len());
    let root = holding.or(roots.first())?;
    // A client started in a linked work tree may still name the main checkout.
    let is_main_checkout = main_checkout(work_tree(working_folder)).is_some_and(|main| main == work_tree(root));
    (!is_main_checkout).then(|| root.clone())
}

/// The enclosing git work tree, or else the folder itself.
pub fn work_tree(folder: &Path) -> &Path {
    folder.ancestors().find(|each| each.join(".git").exists()).unwrap_or(folder)
}

/// A linked work tree's `.git` is a file that points to `MAIN/.git/worktrees/NAME`.
fn main_checkout(tree: &Path) -> Option<PathBuf> {
    let link = std::fs::read_to_string(tree.join(".git")).ok()?;
    let target = tree.join(link.strip_prefix("gitdir:")?.trim()).canonicalize().ok()?;
    let trees = target.parent().filter(|folder| folder.ends_with(".git/worktrees"))?;
    trees.ancestors().nth(2).map(Path::to_owned)
}

/// The folder that a root's URI names. One that has gone is kept, so that calls fail instead of working elsewhere.
pub fn folder(uri: &str) -> Option<PathBuf> {
    let written = uri.strip_prefix(if cfg!(windows) { "file:///" } else { "file://" }).unwrap_or(uri);
    let decoded = percent_encoding::percent_decode_str(written).decode_utf8_lossy();
    let path = Some(Path::new(&*decoded)).filter(|path| path.is_absolute())?;
    Some(path.canonicalize().unwrap_or_else(|_| path.to_owned()))
}
