//! The root, and the one check that keeps every path inside it and within an agent's rights.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

pub use stet_hosts::files::work_tree;
use stet_hosts::{Access, Agent, Policy};

use crate::error::{Context, Error, ErrorKind, Result};

#[derive(Clone)]
pub struct Root {
    path: PathBuf,
    /// The current folder, where it is below a root that was found from it.
    here: Option<PathBuf>,
    /// Further roots that the caller's client has named.
    pub further: Vec<PathBuf>,
    /// During an agent's call.
    policy: Option<Arc<Policy>>,
}

/// A path inside the root, or a further one. The file need not exist.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    /// Absolute, with every symlink resolved.
    pub path: PathBuf,
    /// As replies spell it: from the root, or whole if it is in a further one.
    pub name: String,
}

impl Root {
    pub fn find(given: Option<&Path>) -> Result<Self> {
        let start = given.unwrap_or(Path::new("."));
        let start = dunce::canonicalize(start).cannot("use the root", start)?;
        if !start.is_dir() {
            return Err(Error::system(format!("the root {} is not a folder", start.display())));
        }
        let top = if given.is_none() { work_tree(&start) } else { &start };
        Ok(Self { path: top.to_owned(), here: (top != start).then_some(start), further: Vec::new(), policy: None })
    }

    /// The root as an agent has it for one call. Settings are read afresh, so a new rule holds at once.
    pub fn for_agent(&self, agent: &Agent, stores: Vec<PathBuf>) -> Self {
        let policy = Policy::new(agent.clone(), &self.path).with_roots(&self.further).hiding(stores);
        Self { policy: Some(Arc::new(policy)), ..self.clone() }
    }

    /// A link is checked by its own name and by its target's.
    pub fn check(&self, location: &Location, access: Access) -> Result<()> {
        let Some(policy) = &self.policy else { return Ok(()) };
        let (named, is_folder) = (self.path.join(&location.name), location.path.is_dir());
        let by_name =
            Some(&named).filter(|it| **it != location.path && !it.components().any(|it| it == Component::ParentDir));
        let checked =
            [&location.path].into_iter().chain(by_name).try_for_each(|it| policy.check(it, is_folder, access));
        checked.map_err(|it| Error::about(&location.name, it.why).with_kind(ErrorKind::Denied).with_hint(it.hint))
    }

    /// For a file that a walk has found.
    pub fn may_read(&self, file: &Path) -> bool {
        self.policy.as_ref().is_none_or(|policy| policy.check(file, false, Access::Read).is_ok())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The caller's current folder.
    pub fn here(&self) -> &Path {
        self.here.as_deref().unwrap_or(&self.path)
    }

    /// What a relative path starts from: the current folder, unless more of the path exists under the root.
    /// So both what a person types and what a reply printed work from a subfolder.
    ///
    /// ```text
    /// in shop/src:    cart.py        is shop/src/cart.py
    ///                 src/cart.py    is too, since there is no shop/src/src
    /// ```
    pub fn base_for(&self, typed: &str) -> &Path {
        let existing = |base: &Path| {
            Path::new(typed).ancestors().filter(|part| base.join(part).symlink_metadata().is_ok()).count()
        };
        self.here.as_deref().filter(|here| existing(here) >= existing(&self.path)).unwrap_or(&self.path)
    }

    pub fn locate(&self, typed: &str) -> Result<Location> {
        self.locate_from(self.base_for(typed), typed)
    }

    pub fn locate_from(&self, base: &Path, typed: &str) -> Result<Location> {
        if typed.is_empty() {
            return Err(Error::refused("a path is empty"));
        }
        let joined = base.join(typed);
        let path = resolve(&joined).map_err(|why| Error::about(typed, why))?;
        if !self.holds(&path) {
            return Err(Error::about(typed, format!("it is outside the root, {}", self.path.display()))
                .with_kind(ErrorKind::Denied));
        }
        let is_plain = self.is_near(&joined, &path) && !joined.components().any(|part| part == Component::ParentDir);
        let location = Location { name: self.name(if is_plain { &joined } else { &path }), path };
        self.check(&location, Access::Read)?;
        Ok(location)
    }

    fn holds(&self, path: &Path) -> bool {
        let is_under = |root: &PathBuf| path.starts_with(root);
        is_under(&self.path) || self.further.iter().any(is_under) || linked_trees(&self.path).iter().any(is_under)
    }

    /// Whether a path as it was typed will do as the name of what it resolves to.
    fn is_near(&self, typed: &Path, resolved: &Path) -> bool {
        typed.starts_with(&self.path) || (!resolved.starts_with(&self.path) && self.holds(typed))
    }

    /// For a path that is known to be resolved and inside the root.
    pub fn location(&self, path: PathBuf) -> Location {
        Location { name: self.name(&path), path }
    }

    /// From the root, with `/` between the parts on every system.
    pub fn name(&self, path: &Path) -> String {
        let Ok(inside) = path.strip_prefix(&self.path) else {
            return path.components().collect::<PathBuf>().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        };
        let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
        if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
    }

    /// Wherever the root is. A work tree that is itself kept under `.git` is no part of it.
    pub fn is_in_git_folder(&self, location: &Location) -> bool {
        let has_git = |path: &Path| path.iter().any(|part| part.eq_ignore_ascii_case(".git"));
        let in_its_tree = || {
            let tree = location.path.ancestors().skip(1).find(|folder| folder.join(".git").exists());
            tree.and_then(|tree| location.path.strip_prefix(tree).ok()).unwrap_or(&location.path)
        };
        let name = Path::new(&location.name);
        (name.is_relative() && has_git(name)) || (has_git(&location.path) && has_git(in_its_tree()))
    }

    /// The name of the symlink to `location` that `typed` means, if it means one.
    pub fn symlink_name(&self, typed: &str, location: &Location) -> Option<String> {
        let is_its_link = |path: &PathBuf| path.is_symlink() && resolve(path).is_ok_and(|it| it == location.path);
        [self.path(), self.base_for(typed)]
            .iter()
            .map(|base| base.join(typed))
            .find(is_its_link)
            .map(|it| self.name(&it))
    }

    /// Whether the last part of the name is a symlink, so that `path` is another file's.
    pub fn is_symlink(&self, location: &Location) -> bool {
        self.path.join(&location.name).is_symlink()
    }
}

/// The counterpart of `root` in each linked work tree of its repository. The repository's own list decides.
fn linked_trees(root: &Path) -> Vec<PathBuf> {
    let top = work_tree(root);
    let Ok(repository) = git2::Repository::open(top) else { return Vec::new() };
    let Ok(names) = repository.worktrees() else { return Vec::new() };
    let trees = names.iter_bytes().filter_map(|name| repository.find_worktree(str::from_utf8(name).ok()?).ok());
    let trees = trees.filter(|tree| tree.path().join(".git").is_file());
    let inside = root.strip_prefix(top).unwrap_or(Path::new(""));
    trees.filter_map(|tree| Some(dunce::canonicalize(tree.path()).ok()?.join(inside))).collect()
}

/// Resolves the part of `path` that exists, and appends the rest.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut missing = Vec::new();
    for part in path.ancestors() {
        match dunce::canonicalize(part) {
            Ok(found) => return Ok(missing.iter().rev().fold(found, |path, name| path.join(name))),
            Err(_) if part.is_symlink() => {
                return Err(io::Error::other("it leads through a symlink that points nowhere"));
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => missing.push(part.file_name().ok_or(error)?),
            Err(error) => return Err(error),
        }
    }
    Err(io::ErrorKind::NotFound.into())
}
